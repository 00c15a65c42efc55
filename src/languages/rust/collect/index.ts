import { locator } from "../../../core/base/lines.js";
import { lazy, perObject } from "../../../core/base/memo.js";
import { distinct } from "../../../core/base/order.js";
import { baseName, directoryOf, isWithin, joinPath, relativeTo } from "../../../core/base/paths.js";
import type { Condition, Requirement, Uncollected } from "../../../core/model/facts.js";
import type { Snapshot } from "../../../core/model/snapshot.js";
import type { FileCollection } from "../../../core/model/workspace.js";
import { valueAt } from "../../../repo/formats/document.js";
import { Arguments } from "../../../shell/arguments.js";
import { readStarts } from "../../../shell/starts.js";
import type { CargoPackage } from "../config/manifest.js";
import { type Crates, type Link, stepsOf } from "../resolve/crates.js";
import { chainOf } from "../scan/outline.js";
import { runConditionsOf } from "./declarations.js";

const INPUT_FOLDER =
  /(^|\/)(ui|ui[-_]\w+|\w+[-_]ui|(compile|run|build)[-_]?(fail|pass|tests?)|trybuild|try_build|expand|expanded|expected|pass|fail|templates?|snapshots?|inputs?|data|resources|samples?|corpus|assets|golden)\//;
/** A harness of the target's own may read `#[test]` itself. */
const OWN_HARNESS =
  /\buse\s[^;]*\btest\b[^;]*;|#\[\w+::tests?\b|custom_test_frameworks|\bwasm_bindgen_test\b|#\[macro_use\]/;

const READS_TESTS = "trybuild|compiletest|ui_test|macrotest|include_str!|read_dir|glob";
const READS_SOURCES = "include_(str|bytes)!";

/** Whether a file that no target compiles is there to be read: by trybuild, by a generator, by a test. */
export function isInput(crates: Crates, file: string): boolean {
  if (crates.linksOf(file).length > 0) return false;
  const owner = crates.ownerOf(file);
  const path = relativeTo(file, owner?.directory ?? "");
  if (INPUT_FOLDER.test(path) && !/^src\/(?!templates?\/)/.test(path)) return true;
  // A sample project, with sources of its own.
  if (/^tests\/.+\/src\//.test(path)) return true;
  if (!owner) return false;
  const folder = directoryOf(path);
  const names = [`${baseName(file)}"`, ...(/^tests\/./.test(folder) ? [`"${folder}`, `/${folder}`] : [])];
  const reads = (line: string): boolean =>
    !/^\s*(\/\/|#\[path)/.test(line) && names.some((name) => line.includes(name));
  const mentions = (text: string): boolean =>
    names.some((name) => text.includes(name)) &&
    text.split("\n").some((line) => reads(line) && (path.startsWith("tests/") || line.includes("include_")));
  const readers = path.startsWith("tests/") ? READS_TESTS : READS_SOURCES;
  return crates
    .matching(readers)
    .some((other) => other !== file && isWithin(other, owner.directory) && mentions(crates.textOf(other)));
}

function unreached(crates: Crates, file: string, owner: CargoPackage): Uncollected | undefined {
  const path = relativeTo(file, owner.directory);
  const script = crates.textOf(joinPath(owner.directory, "build.rs"));
  const generates = [/read_dir|glob|walkdir/i, /\b(src|tests)\b/, /"[^"\n]*\b(mod |include!)/].every((sign) =>
    sign.test(script),
  );
  if (owner.manifest.problem || owner.targets.length === 0 || crates.isUncertain(owner) || generates) return undefined;
  if (/^tests\/[^/]+(\/main)?\.rs$/.test(path)) {
    const off = valueAt(owner.manifest.data, "package", "autotests") === false;
    return {
      why: `${off ? "`autotests` is off" : "Cargo does not discover it"}, and no \`[[test]]\` or \`mod\` names this file`,
      fix: `Add a \`[[test]]\` with \`path = "${path}"\` to Cargo.toml, or declare it with \`mod\` in a listed test.`,
    };
  }
  if (!/^(src|tests)\//.test(path)) return undefined;
  const name = baseName(path.replace(/(\/mod)?\.rs$/, ""));
  return {
    why: "no `mod` leads from a Cargo target to this file, so it is never compiled",
    fix: path.startsWith("src/")
      ? `Declare it in its parent module with \`mod ${name};\`.`
      : `Declare it with \`mod ${name};\` in a test target, or move it to the top of tests/.`,
  };
}

/** A `tests` folder beside a manifest that has only a `[workspace]` belongs to no package. */
function ownerless({ cargo, isUncertain }: Crates, file: string): Uncollected | undefined {
  const workspace = cargo.workspaceOf(directoryOf(file));
  if (!workspace || !isWithin(file, joinPath(workspace.directory, "tests")) || workspace.members.some(isUncertain))
    return undefined;
  return {
    why: "the Cargo.toml beside its `tests` folder declares a workspace but no package",
    fix: "Move it to the tests/ folder of a member, or name it in a member's `[[test]]`.",
  };
}

const cargoTests = perObject<Snapshot, Arguments[]>();

function readCargoTests(snapshot: Snapshot): Arguments[] {
  return readStarts(snapshot)
    .filter(
      ({ program, args }) =>
        /^(cargo|cross)$/.test(program) && args.some((word) => /^(t|test|nextest|llvm-cov|tarpaulin)$/.test(word)),
    )
    .map(({ args }) => new Arguments(args));
}

/** Why the target never runs a `#[test]`. */
function silenced(crates: Crates, { target }: Link, file: string): Uncollected | undefined {
  if (!target.harness && ![file, target.path].some((path) => OWN_HARNESS.test(crates.textOf(path)))) {
    return {
      why: `the target \`${target.name}\` has \`harness = false\`, under which \`#[test]\` functions are not run`,
      fix: "Remove `harness = false` from Cargo.toml, or move the tests to a target that has the harness.",
    };
  }
  if (target.test !== false || (target.kind !== "lib" && target.kind !== "bin")) return undefined;
  // Cargo does test such a target when a command names it.
  const naming = `--all-targets --${target.kind} --${target.kind}s`;
  if (cargoTests(crates.snapshot, readCargoTests).some((args) => args.has(naming))) return undefined;
  return { why: `the target \`${target.name}\` has \`test = false\``, fix: "Remove `test = false` from Cargo.toml." };
}

function conditionsOn(crates: Crates, link: Link, file: string): Requirement[] {
  const { owner, target } = link;
  const required = target.requiredFeatures.map(
    (name): Requirement => ({
      runsIf: name.includes("/") ? { is: "unknown" } : { is: "feature", name },
      location: owner.manifest.locate([...(target.key ?? []), "required-features"]),
    }),
  );
  const declared = [...stepsOf(link), { file, item: undefined }].flatMap((step) =>
    runConditionsOf(
      [...crates.outlineOf(step.file).attributes, ...chainOf(step.item).flatMap(({ attributes }) => attributes)],
      lazy(() => locator(step.file, crates.textOf(step.file))),
    ),
  );
  return [...required, ...declared];
}

export function collectionOf(crates: Crates, file: string): FileCollection {
  const links = crates.linksOf(file);
  const owner = crates.ownerOf(file);
  const configs = owner ? [owner.manifest.file] : [];
  const live = links.filter((link) => !silenced(crates, link, file));
  if (live.length === 0) {
    const uncollected = links[0]
      ? silenced(crates, links[0], file)
      : owner
        ? unreached(crates, file, owner)
        : ownerless(crates, file);
    return { runner: "cargo", placements: [], uncollected, configs };
  }
  const placements = distinct(live, (link) => link.target).map(({ owner, target }) => ({
    runner: "cargo",
    directory: owner.directory,
    config: owner.manifest.file,
    project: owner.name,
    target: { kind: target.kind, name: target.name },
  }));
  // A file that is compiled in several ways runs if any of them does.
  const ways = live.map((link) => conditionsOn(crates, link, file));
  const [first = []] = ways;
  const options = ways.map((requirements): Condition => ({ is: "all", of: requirements.map(({ runsIf }) => runsIf) }));
  const either = ways.some((requirements) => requirements.length === 0)
    ? []
    : [{ ...(first[0] as Requirement), runsIf: { is: "any" as const, of: options } }];
  return { runner: "cargo", placements, requirements: ways.length === 1 ? first : either, configs };
}
