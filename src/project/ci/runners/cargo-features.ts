import { isResolved, optionName } from "../../../core/ci/words.js";
import type { TestRun } from "../../../core/model/ci.js";
import {
  type Cargo,
  type CargoPackage,
  crateName,
  enabledFeatures,
  readCargo,
} from "../../../languages/rust/project.js";
import { isTable, stringsOf, tableOf, valueAt } from "../../../repo/formats/document.js";
import type { Arguments } from "../../../shell/arguments.js";
import { scriptFiles } from "../../../shell/starts.js";
import type { Survey } from "../../../shell/survey.js";

export function cargoOf({ snapshot }: Survey): Cargo {
  return readCargo(snapshot);
}

/** For each crate name, the features that some manifest asks of it. Cargo unifies those with what a run asks for. */
function requestedByDependents(survey: Survey): Map<string, string[]> {
  const requested = new Map<string, string[]>();
  const add = (name: string, features: string[]): void => {
    requested.set(crateName(name), [...(requested.get(crateName(name)) ?? []), ...features]);
  };
  const visit = (table: unknown): void => {
    for (const [key, value] of Object.entries(tableOf(table))) {
      if (key === "target" || key === "workspace" || key.startsWith("cfg")) visit(value);
      if (!/dependencies$/.test(key) || !isTable(value)) continue;
      for (const [name, entry] of Object.entries(value)) {
        const defaults = valueAt(entry, "default-features") === false ? [] : ["default"];
        add(stringsOf(valueAt(entry, "package"))[0] ?? name, [...defaults, ...stringsOf(valueAt(entry, "features"))]);
      }
    }
  };
  for (const file of survey.named(/^Cargo\.toml$/)) {
    const data = survey.document(file)?.data;
    visit(data);
    for (const implied of Object.values(valueAt(data, "features") ?? {}).flatMap(stringsOf)) {
      const [name = "", feature] = implied.split(/\??\//);
      if (feature) add(name, [feature]);
    }
  }
  return requested;
}

/** With `varies`, the run tries other sets of features too, as `cargo hack` does. */
export function featuresOf(
  survey: Survey,
  packages: CargoPackage[],
  args: Arguments,
  varies = false,
): TestRun["features"] {
  const asked = args.all("--features -F").flatMap((list) => list.split(/[\s,]+/));
  const entries = packages
    .filter(({ manifest }) => !manifest.problem)
    .map((owner) => {
      const declared = [...owner.features.keys()];
      if (varies || args.wild || !asked.every(isResolved)) return [owner.directory, { on: [], maybe: declared }];
      const own = asked.map((name) => name.replace(`${owner.name}/`, ""));
      const on = enabledFeatures(
        owner,
        args.has("--all-features") ? declared : [...own, ...(args.has("--no-default-features") ? [] : ["default"])],
      );
      const maybe = enabledFeatures(owner, survey.remember(requestedByDependents).get(crateName(owner.name)) ?? []);
      return [owner.directory, { on: [...on], maybe: [...maybe] }];
    });
  return Object.fromEntries(entries);
}

/** The `cfg` keys that a build script, a manifest or a command may set, as options of a run. */
export function cfgOptions(survey: Survey): string[] {
  const files = [...survey.named(/^(build\.rs|Cargo\.toml|config(\.toml)?)$/), ...scriptFiles(survey.snapshot)];
  const lines = files.flatMap((file) => {
    const text = survey.text(file) ?? "";
    return /cfg=\{|cfg_aliases|autocfg/.test(text) ? text : (text.match(/^.*-cfg\b.*/gm) ?? []);
  });
  return [...new Set(lines.join(" ").match(/\w+/g))].map((key) => optionName(`--cfg ${key}`));
}
