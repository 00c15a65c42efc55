import { baseName, directoryOf, joinPath } from "../../../core/base/paths.js";
import { isResolved } from "../../../core/ci/words.js";
import type { Filter, Selection } from "../../../core/model/ci.js";
import { escapeRegex, wildcard } from "../../../repo/globs.js";
import type { Arguments } from "../../../shell/arguments.js";
import { exactly } from "../../../shell/patterns.js";
import { argumentsOf, RUNNERS, type Runner, type RunnerName } from "../../../shell/runners.js";
import type { Status } from "../../../shell/status.js";
import { brief, type Call, enter, resolvePath } from "../../../shell/survey.js";
import { anyOf, matching, noneOf, optionsOf, recordRun, rejectAny, selectAny, UNKNOWN, under } from "./run.js";

/** How a runner chooses tests. */
interface Choice {
  /** What an operand is. Without it, we do not know which tests a run with operands chooses. */
  operands?: "substring" | "regex" | "path";
  /** The options that keep, and that drop, tests by their title. */
  titles?: [string, string?];
}

const CHOICES: Record<string, Choice> = {
  vitest: { operands: "substring", titles: ["-t --testNamePattern"] },
  jest: { operands: "regex", titles: ["-t --testNamePattern"] },
  mocha: { operands: "path", titles: ["-g --grep"] },
  "node:test": { operands: "path", titles: ["--test-name-pattern", "--test-skip-pattern"] },
  playwright: { operands: "regex", titles: ["-g --grep", "--grep-invert"] },
};

/** Options that change which files are tests, so that the configuration no longer says. */
const REDEFINING =
  "--testMatch --testRegex --roots --projects --rootDir --workspace --mode --dir --spec --file --browser";

/** Gives nothing if the command may start tests in a way that we do not read. */
export function runJavaScriptRunner(outer: Call, words: string[], name: RunnerName): Status | undefined {
  const { language, starts: placed = name }: Runner = RUNNERS[name];
  if (language !== "javascript") return undefined;
  const args = argumentsOf(name, words);
  if (!args) return name === "deno" || !words.every(isResolved) ? undefined : [];
  const { operands } = args;
  // These two have options of their own, and pass nothing on.
  const choice = (name === "hardhat" || name === "borp" ? undefined : CHOICES[placed]) ?? {};
  if (args.has("--version --help --listTests --list --showConfig --clearCache --merge-reports --mergeReports"))
    return [];
  if (name === "vitest" && /^(bench|list|init)$/.test(operands[0] ?? "")) return [];
  if (name === "vitest" && /^(run|watch|dev)$/.test(operands[0] ?? "")) operands.shift();
  const call = name === "vitest" ? enter(outer, args.last("-r --root")) : outer;
  const owner = call.survey.findUp(call.directory, "package.json");
  const config = args.last("-c --config");
  const configured: Filter[] = config ? [{ is: "config", pattern: exactly(resolvePath(call.directory, config)) }] : [];
  const paths = choice.operands === "path" ? operands.map((path) => under(resolvePath(call.directory, path))) : [];
  const near = anyOf([
    under(owner === undefined ? call.directory : directoryOf(owner)),
    ...configured,
    ...paths,
    ...startedHere(call),
  ]);
  const isItsTest = Object.hasOwn(CHOICES, placed)
    ? { is: "runner" as const, name: placed }
    : anyOf([{ is: "runner", name: placed }, UNKNOWN]);
  const redefined = args.has(REDEFINING) || operands[0] === "related" || args.rest.length > 0;
  const lenient =
    args.last("--testFailureExitCode") === "0"
      ? "--testFailureExitCode=0"
      : args.options.find((option) => option.name === "--pass-on-failing-test-suite")?.name;
  return recordRun(call, "javascript", {
    scope: { is: "all", of: [near, isItsTest] },
    selections: redefined
      ? selectAny([UNKNOWN], "")
      : [
          ...configSelections(call, args, placed),
          ...fileSelections(call, args, choice, operands),
          ...titleSelections(args, choice),
        ],
    options: optionsOf(args),
    lenientOption: lenient,
  });
}

function startedHere({ directory }: Call): Filter[] {
  return isResolved(directory)
    ? [{ is: "config", pattern: `^${escapeRegex(directory && `${directory}/`)}[^/]*$` }]
    : [];
}

function configSelections({ survey, directory }: Call, args: Arguments, runner: string): Selection[] {
  if (!/^(vitest|jest|playwright)$/.test(runner)) return [];
  const given = args.last("-c --config");
  const file = given && resolvePath(directory, given);
  const usual = "(^|/)((vitest|vite|jest|playwright)\\.(config|workspace|projects)\\.\\w+|package\\.json)$";
  const isRead = file && survey.snapshot.has(file) && /^(vitest|jest|playwright)\b.*\bconfig\b/.test(baseName(file));
  const config: Filter = file
    ? anyOf([{ is: "config", pattern: exactly(file) }, ...(isRead ? [] : [UNKNOWN])])
    : { is: "config", pattern: `${usual}|^$` };
  const listed = runner === "vitest" ? [] : args.operands.filter((word) => !/[/.]|^test$/.test(word));
  const project = (pattern: string): Filter =>
    isResolved(pattern) ? { is: "project", pattern: wildcard(pattern).replace(/\$$/, "( \\(.*\\))?$") } : UNKNOWN;
  const asked = args.all("--project --selectProjects");
  const wanted = asked.filter((name) => !name.startsWith("!"));
  const unwanted = [
    ...args.all("--ignoreProjects"),
    ...asked.filter((name) => name.startsWith("!")).map((name) => name.slice(1)),
  ];
  // Playwright also runs the projects that the chosen ones depend on.
  const needed = runner === "playwright" ? [matching("path", "setup|teardown")] : [];
  return [
    { keeps: config, otherwise: "uses a configuration that does not collect it" },
    ...selectAny(
      wanted.length > 0 ? [...[...wanted, ...listed].map(project), ...needed] : [],
      `only runs the project \`${brief(wanted.join(", "))}\``,
    ),
    ...rejectAny(unwanted.map(project), "leaves its project out"),
  ];
}

function fileSelections(call: Call, args: Arguments, choice: Choice, operands: string[]): Selection[] {
  const { directory } = call;
  const continuesList =
    args.has("--selectProjects --testPathIgnorePatterns --reporters --coverageReporters") ||
    (choice === CHOICES.playwright && args.has("--project"));
  const filterOf = (word: string): Filter => {
    const path = resolvePath(directory, word.replace(/:\d+$/, ""));
    const option = args.doubtful.get(word);
    const unsure =
      continuesList ||
      (option !== undefined &&
        !/^--(no-|run|coverage$|ci$|test$|recursive|exit|verbose|silent|passWith|force|detect|bail|experimental|enable)|^-\w$/.test(
          option,
        ));
    if (!choice.operands || !isResolved(word)) return UNKNOWN;
    if (choice.operands === "path")
      return anyOf([under(path), under(`${path}.js`), ...(unsure || loadsOthers(call, path, choice) ? [UNKNOWN] : [])]);
    const text = word.replace(/^\.\/|:\d+$/g, "");
    const own = matching("path", choice.operands === "regex" ? text.replace(/^\^/, "") : escapeRegex(text));
    return anyOf([under(path), own, ...(unsure ? [UNKNOWN] : [])]);
  };
  const patterns = args.all("--testPathPattern --testPathPatterns");
  const dropped = [
    ...args.all("--exclude --ignore").map((glob) => under(resolvePath(directory, glob))),
    ...args.all("--testPathIgnorePatterns").map((pattern) => matching("path", pattern.replace(/^\//, "(^|/)"))),
  ];
  return [
    ...selectAny(
      [...operands.map(filterOf), ...patterns.map((pattern) => matching("path", pattern.replace(/^\.?\//, "")))],
      `only runs \`${brief([...operands, ...patterns].join(" "))}\``,
    ),
    ...(dropped.length > 0 ? [{ keeps: noneOf(dropped), otherwise: "excludes its file" }] : []),
  ];
}

/** An entry file may load other suites, and mocha adds the files of its own settings to those that it is given. */
function loadsOthers({ survey, directory }: Call, path: string, choice: Choice): boolean {
  const entries = [path, `${path}.js`, joinPath(path, "index.js")].map((file) => survey.text(file) ?? "");
  if (
    entries.some(
      (text) => /(require\(|import\(|import |from )["']\.|readdir|glob/.test(text) && !/\.(test|spec)\./.test(path),
    )
  )
    return true;
  const settings = [...survey.named(/^\.mocharc/), joinPath(directory, "package.json")];
  return choice === CHOICES.mocha && settings.some((file) => /\bspec["']?\s*:/.test(survey.text(file) ?? ""));
}

function titleSelections(args: Arguments, { titles: [keep, drop = ""] = [""] }: Choice): Selection[] {
  // A tag may be given as an option of the test, where we do not see it.
  const filters = (options: string): Filter[] =>
    args
      .all(options)
      .map((text) =>
        anyOf([matching("title", text.replace(/^\/(.*)\/\w*$/, "$1")), ...(/@|\/i$|\^/.test(text) ? [UNKNOWN] : [])]),
      );
  const inverted = args.has("--invert") || (keep.includes("--grep") && args.has("-i"));
  const otherwise = "leaves it out by its title";
  return [...(inverted ? rejectAny : selectAny)(filters(keep), otherwise), ...rejectAny(filters(drop), otherwise)];
}
