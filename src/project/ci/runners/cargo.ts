import { directoryOf, joinPath } from "../../../core/base/paths.js";
import { compiled, isResolved } from "../../../core/ci/words.js";
import type { Filter, Selection } from "../../../core/model/ci.js";
import type { CargoPackage, CargoWorkspace } from "../../../languages/rust/project.js";
import { stringsOf, valueAt } from "../../../repo/formats/document.js";
import { escapeRegex, wildcard } from "../../../repo/globs.js";
import { Arguments } from "../../../shell/arguments.js";
import { blind, speaksOfIgnored } from "../../../shell/doubt.js";
import { exactly } from "../../../shell/patterns.js";
import { runOpaque, runProgramFile, runProgramFolder } from "../../../shell/programs/opaque.js";
import type { Status } from "../../../shell/status.js";
import { brief, type Call, resolvePath } from "../../../shell/survey.js";
import { splitWords } from "../../../shell/words.js";
import { cargoOf, cfgOptions, featuresOf } from "./cargo-features.js";
import { readExpression } from "./expression.js";
import { anyOf, EVERYTHING, matching, noneOf, optionsOf, recordRun, rejectAny, selectAny, UNKNOWN } from "./run.js";

const VALUED =
  "-p --package --exclude --exclude-from-test --features -F --test --bin --example --bench --target --target-dir " +
  "--manifest-path --profile -P --cargo-profile -j --jobs -Z --config --color --message-format -E --filterset " +
  "--filter-expr --run-ignored --partition --retries --test-threads --output-path --output-dir -o --out --engine " +
  "--ignore-filename-regex --fail-under-lines --fail-under --timeout -t --exclude-files --skip --depth --run-types " +
  "--exclude-features --group-features --archive-file --test-runner --unreferenced --packages --config-file";
const RUNS_NO_TEST =
  /^(b|build|c|check|clippy|fmt|doc|install|uninstall|binstall|publish|package|update|clean|fetch|tree|metadata|audit|deny|machete|udeps|shear|semver-checks|fuzz|rustc|rustdoc|generate-lockfile|set-version|add|remove|login|version|vendor|zigbuild|outdated|sort|msrv|mutants|codspeed|bench|)$/;
/** These run a cargo command that follows their own options. */
const DRIVERS = /^(hack|miri|careful|minimal-versions|all-features|insta|valgrind|wasi|auditable)$/;

export function runCargo(call: Call, words: string[], aliases = 0): Status {
  const plain = words.filter((word) => !word.startsWith("+"));
  const args = new Arguments(plain, { valued: VALUED });
  const verbs = [...args.operands];
  const driver = DRIVERS.test(verbs[0] ?? "") ? verbs.shift() : undefined;
  const verb = verbs.shift() ?? "";
  if (args.has("--no-run --help -h --version -V") || args.rest.includes("--list")) return [];
  if (/^(t|test|tarpaulin|test-all-features)$/.test(verb))
    return runTests(call, args, verbs, { varies: /hack|all-features/.test(driver + verb) });
  if (verb === "llvm-cov" && /^(report|clean|show-env|run|nextest-archive)$/.test(verbs[0] ?? "")) return [];
  if (verb === "llvm-cov" || verb === "nextest") {
    const nextest = verb === "nextest" || verbs[0] === "nextest";
    if (verb === "nextest" && !/^(r|run)$/.test(verbs[0] ?? "")) return [];
    if (args.has("--archive-file")) return blind(call, "an archive of tests", { languages: ["rust"] });
    return runTests(
      call,
      args,
      verbs.filter((word, index) => index > 0 || !/^(r|run|test|nextest)$/.test(word)),
      { nextest, varies: driver === "hack" },
    );
  }
  if (verb === "run" || verb === "r") return runBinary(call, args);
  if (verb === "" && args.wild)
    return blind(call, "a cargo command that is only known when it runs", { languages: ["rust"] });
  if (RUNS_NO_TEST.test(verb) || driver) return [];
  const config = call.survey.findUp(call.directory, ".cargo/config.toml", ".cargo/config");
  const alias = valueAt(config === undefined ? {} : call.survey.document(config)?.data, "alias", verb);
  const expansion = typeof alias === "string" ? splitWords(alias) : stringsOf(alias);
  if (expansion.length > 0 && aliases < 4)
    return runCargo(call, [...expansion, ...plain.slice(plain.indexOf(verb) + 1)], aliases + 1);
  return /^(make|x|xtask|xfeatures|matrix|fc)$/.test(verb)
    ? blind(call, `\`cargo ${verb}\``, { languages: ["rust"] })
    : runOpaque(call, ["cargo", ...(/^(check|build|doc)/.test(verb) ? [verb] : plain)], "cargo");
}

function selected(call: Call, args: Arguments): { workspace: CargoWorkspace; packages: CargoPackage[] } | undefined {
  const manifest = resolvePath(call.directory, args.last("--manifest-path") ?? "Cargo.toml");
  const cargo = call.survey.remember(cargoOf);
  const folder = directoryOf(manifest);
  const workspace = isResolved(manifest) ? cargo.workspaceOf(folder) : undefined;
  if (!workspace) return undefined;
  const named = (options: string): CargoPackage[] =>
    workspace.members.filter(({ name }) =>
      args.all(options).some((spec) => !isResolved(spec) || compiled(wildcard(spec.replace(/@.*/, ""))).test(name)),
    );
  const own = folder === workspace.directory ? undefined : cargo.packageOf(folder);
  const chosen =
    args.has("--workspace --all") || args.wild
      ? workspace.members
      : args.has("-p --package --packages")
        ? named("-p --package --packages")
        : own
          ? [own]
          : workspace.defaultMembers;
  const excluded = args.all("--exclude").every(isResolved) ? named("--exclude --exclude-from-test") : [];
  return { workspace, packages: chosen.filter((member) => !excluded.includes(member)) };
}

function runBinary(call: Call, args: Arguments): Status {
  const { workspace, packages = [] } = selected(call, args) ?? {};
  const name = args.last("--bin --example");
  const targets = (name ? (workspace?.members ?? []) : packages).flatMap((owner) => owner.targets);
  const target = targets.find((each) => (name ? each.name === name && each.kind !== "lib" : each.kind === "bin"));
  const rest = [...args.operands.slice(1), ...args.rest];
  if (!target) return [];
  // Only the folder of a build tool, such as xtask, is read whole: the product itself may mention anything.
  return /task|(^|\/)(ci|tools?|x)\//.test(target.path)
    ? runProgramFolder(call, directoryOf(target.path), "rust", rest)
    : runProgramFile(call, target.path, rest);
}

function runTests(call: Call, args: Arguments, names: string[], { nextest = false, varies = false }): Status {
  const chosen = selected(call, args);
  const harness = new Arguments(args.rest, { valued: "--skip --test-threads --format --color -Z --logfile" });
  const isTarpaulin = args.operands.includes("tarpaulin");
  if (!chosen || (isTarpaulin && call.survey.findUp(call.directory, "tarpaulin.toml", ".tarpaulin.toml"))) {
    return blind(call, "a Cargo run whose settings cannot be read", { languages: ["rust"] });
  }
  const project = (packages: CargoPackage[]): Filter => ({
    is: "project",
    pattern: exactly(...packages.map(({ name }) => name)),
  });
  const filters = [...names.filter((name) => !args.doubtful.has(name) || !isTarpaulin), ...harness.operands];
  const wild = args.wild || harness.wild;
  const ignored =
    args.last("--run-ignored") ??
    (harness.has("--ignored")
      ? "only"
      : harness.has("--include-ignored") || (isTarpaulin && args.has("-i --ignored"))
        ? "all"
        : "default");
  const mayIgnored = !isResolved(ignored) || (wild && speaksOfIgnored(call));
  const selections: Selection[] = [
    {
      keeps: args.all("-p --package").every(isResolved) ? project(chosen.packages) : UNKNOWN,
      otherwise: "does not select its package",
    },
    { keeps: targetsOf(args, chosen.packages), otherwise: "does not select its target" },
    ...selectAny(
      filters.map((name) =>
        /^-[^-]|^--(?!(lib|all|release|locked|workspace|verbose|no-))/.test(args.doubtful.get(name) ?? "")
          ? UNKNOWN
          : containing(name),
      ),
      `only runs tests named like \`${brief(filters.join(" "))}\``,
    ),
    ...rejectAny(harness.all("--skip").map(containing), "leaves it out with `--skip`"),
    ...(nextest ? nextestSelections(call, args, chosen.workspace) : []),
  ];
  const asksFor: Filter =
    /only/.test(ignored) && !wild
      ? { is: "ignored" }
      : ignored === "default" && !mayIgnored
        ? { is: "not", of: { is: "ignored" } }
        : EVERYTHING;
  return recordRun(call, "rust", {
    scope: { is: "all", of: [project(chosen.workspace.members), asksFor] },
    selections,
    options: [...optionsOf(args, harness), ...call.survey.remember(cfgOptions)],
    features: featuresOf(call.survey, chosen.packages, args, varies),
    lenientOption: args.has("--ignore-run-fail") ? "--ignore-run-fail" : undefined,
  });
}

function targetsOf(args: Arguments, packages: CargoPackage[]): Filter {
  if (args.has("--all-targets --run-types")) return EVERYTHING;
  const target = (pattern: string): Filter => ({ is: "target", pattern });
  const flagged = (value: boolean): Filter[] =>
    packages.flatMap(({ name: owner, targets }) =>
      targets
        .filter(({ test }) => test === value)
        .map(
          ({ kind, name }): Filter => ({
            is: "all",
            of: [{ is: "project", pattern: exactly(owner) }, target(exactly(`${kind}:${name}`))],
          }),
        ),
    );
  // The manifest's `test` key puts a target among those that are tested by default, or takes it out.
  const ordinary = anyOf([{ is: "all", of: [target("^(lib|bin|test):"), noneOf(flagged(false))] }, ...flagged(true)]);
  const filters = ["bin", "test", "example", "bench"].flatMap((kind) => [
    ...args.all(`--${kind}`).map((name) => (isResolved(name) ? target(wildcard(`${kind}:${name}`)) : UNKNOWN)),
    ...(args.has(kind === "bench" ? "--benches" : `--${kind}s`)
      ? [kind === "test" ? ordinary : target(`^${kind}:`)]
      : []),
  ]);
  if (args.has("--lib")) filters.push(target("^lib:"));
  return filters.length > 0 || args.has("--doc") ? anyOf(filters) : ordinary;
}

/** A filter is a substring of the test's whole path, of which the file's modules can only be guessed from its name. */
function containing(name: string): Filter {
  if (!isResolved(name)) return UNKNOWN;
  const pieces = name.split("::").filter(Boolean).map(escapeRegex);
  const inFile = (piece: string): Filter => ({
    is: "all",
    of: [{ is: "path", pattern: `(^|/)(src|tests)/.*${piece}` }, UNKNOWN],
  });
  return { is: "all", of: pieces.map((pattern) => anyOf([{ is: "title", pattern }, inFile(pattern)])) };
}

function nextestSelections({ survey, environment }: Call, args: Arguments, workspace: CargoWorkspace): Selection[] {
  const config = survey.document(joinPath(workspace.directory, ".config/nextest.toml"))?.data;
  const profile = args.last("-P --profile") ?? environment.values.NEXTEST_PROFILE ?? "default";
  const defaults = [profile, "default"].flatMap((name) =>
    stringsOf(valueAt(config, "profile", name, "default-filter")),
  );
  const lifted = args.has("--ignore-default-filter --config-file") || !isResolved(profile);
  const read = (text: string): Filter => readExpression(text, filtersetTerm);
  return [
    ...selectAny(args.all("-E --filterset --filter-expr").map(read), "leaves it out with `-E`"),
    ...selectAny(lifted ? [] : defaults.slice(0, 1).map(read), "leaves it out through nextest's `default-filter`"),
  ];
}

function filtersetTerm(term: string): Filter {
  const [, kind, how = "", text = ""] = /^(\w+)\(\s*([=~#/]?)(.*?)\/?\s*\)$/.exec(term) ?? [];
  if (kind === "all" || kind === "none") return { is: kind === "all" ? "all" : "any", of: [] };
  if (kind === "test" && how === "/")
    return /^[\w|]+$/.test(text) ? anyOf(text.split("|").map(containing)) : anyOf([matching("name", text), UNKNOWN]);
  if (how === "/" || how === "#") return UNKNOWN;
  if (kind === "test") return containing(text);
  const name = how === "~" ? `*${text}*` : text;
  if (kind === "package") return { is: "project", pattern: wildcard(name) };
  if (kind === "binary") return { is: "target", pattern: wildcard(`*:${name}`) };
  return kind === "kind" && text !== "proc-macro" ? { is: "target", pattern: wildcard(`${name}:*`) } : UNKNOWN;
}
