import { baseName, directoryOf, joinPath } from "../../../core/base/paths.js";
import { isResolved } from "../../../core/ci/words.js";
import type { Filter, Selection } from "../../../core/model/ci.js";
import { escapeRegex, wildcard } from "../../../repo/globs.js";
import type { Arguments } from "../../../shell/arguments.js";
import { exactly } from "../../../shell/patterns.js";
import { argumentsOf, RUNNERS, type Runner, type RunnerName } from "../../../shell/runners.js";
import type { Status } from "../../../shell/status.js";
import { brief, type Call, enter, resolvePath } from "../../../shell/survey.js";
import { beforeTitle, neededProjects, type PlaywrightProject, playwrightProjects } from "./playwright.js";
import { anyOf, matching, optionsOf, recordRun, rejectAny, selectAny, UNKNOWN, under } from "./run.js";

/** How a runner chooses tests. */
interface Choice {
  /** What an operand is. Without it, we do not know which tests a run with operands chooses. */
  operands?: "substring" | "regex" | "path";
  /** The options that keep, and that drop, tests by their title. */
  titles?: [string, string?];
  /** Which of its filters ignore letter case. */
  caseless?: { paths?: boolean; titles?: boolean; projects?: boolean };
  /** A title may be written as `/pattern/flags`. */
  slashes?: boolean;
}

const CHOICES: Record<string, Choice> = {
  vitest: { operands: "substring", titles: ["-t --testNamePattern"], caseless: { paths: true, projects: true } },
  jest: { operands: "regex", titles: ["-t --testNamePattern"], caseless: { paths: true, titles: true } },
  mocha: { operands: "path", titles: ["-g --grep -f --fgrep"], slashes: true },
  "node:test": { operands: "path", titles: ["--test-name-pattern", "--test-skip-pattern"], slashes: true },
  playwright: {
    operands: "regex",
    titles: ["-g --grep", "-G --grep-invert"],
    caseless: { paths: true, titles: true, projects: true },
    slashes: true,
  },
};

const NARROWED = " (the shell reads `**` as `*` unless the pattern is in quotes)";

/** Options that change which files are tests, so that the configuration no longer says. */
const REDEFINING =
  "--testMatch --testRegex --roots --projects --rootDir --workspace --mode --dir --spec --file --browser --findRelatedTests --test-list";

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
  const projects = placed === "playwright" ? playwrightProjects(call) : [];
  const needed = placed === "playwright" && !args.has("--no-deps") ? neededProjects(projects, args) : [];
  const chosen = [
    ...projectSelections(args, choice),
    ...fileSelections(call, args, choice, operands),
    ...titleSelections(args, choice, projects),
  ].map((selection) => ({ ...selection, keeps: anyOf([selection.keeps, ...needed]) }));
  return recordRun(call, "javascript", {
    scope: { is: "all", of: [near, isItsTest] },
    selections: redefined ? selectAny([UNKNOWN], "") : [...configSelections(call, args, placed), ...chosen],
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
  return [{ keeps: config, otherwise: "uses a configuration that does not collect it" }];
}

function projectSelections(args: Arguments, { caseless }: Choice): Selection[] {
  if (!caseless) return [];
  const project = (name: string): Filter =>
    isResolved(name)
      ? { is: "project", pattern: wildcard(name).replace(/\$$/, "( \\(.*\\))?$"), ignoreCase: caseless.projects }
      : UNKNOWN;
  const asked = args.all("--project --selectProjects");
  const wanted = asked.filter((name) => !name.startsWith("!"));
  const unwanted = [
    ...args.all("--ignoreProjects"),
    ...asked.filter((name) => name.startsWith("!")).map((name) => name.slice(1)),
  ];
  return [
    ...selectAny(wanted.map(project), `only runs the project \`${brief(wanted.join(", "))}\``),
    ...rejectAny(unwanted.map(project), "leaves its project out"),
  ];
}

function fileSelections(call: Call, args: Arguments, choice: Choice, operands: string[]): Selection[] {
  const { directory } = call;
  const ignoreCase = choice.caseless?.paths;
  const filterOf = (word: string): Filter => {
    const path = resolvePath(directory, word.replace(/:\d+$/, ""));
    const option = args.doubtful.get(word);
    const unsure =
      option !== undefined &&
      !/^--(no-|run|coverage$|ci$|test$|recursive|exit|verbose|silent|passWith|force|detect|bail|experimental|enable)|^-\w$/.test(
        option,
      );
    if (!choice.operands || !isResolved(word)) return UNKNOWN;
    if (choice.operands === "path")
      return anyOf([under(path), under(`${path}.js`), ...(unsure || loadsOthers(call, path, choice) ? [UNKNOWN] : [])]);
    const text = word.replace(/^\.\/|:\d+$/g, "");
    const own = matching("path", choice.operands === "regex" ? text.replace(/^\^/, "") : escapeRegex(text), ignoreCase);
    return anyOf([under(path), own, ...(unsure ? [UNKNOWN] : [])]);
  };
  const isNarrowed = operands.some((word) => call.survey.narrowedGlobs.has(word));
  const patterns = args.all("--testPathPattern --testPathPatterns");
  const dropped = [
    ...args.all("--exclude --ignore").map((glob) => under(resolvePath(directory, glob))),
    ...args.all("--testPathIgnorePatterns").map((pattern) => matching("path", pattern.replace(/^\//, "(^|/)"))),
  ];
  return [
    ...selectAny(
      [
        ...operands.map(filterOf),
        ...patterns.map((pattern) => matching("path", pattern.replace(/^\.?\//, ""), ignoreCase)),
      ],
      `only runs \`${brief([...operands, ...patterns].join(" "))}\`${isNarrowed ? NARROWED : ""}`,
    ),
    ...rejectAny(dropped, "excludes its file"),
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

function titleSelections(args: Arguments, choice: Choice, projects: PlaywrightProject[]): Selection[] {
  const [keep = "", drop = ""] = choice.titles ?? [];
  const filterOf = (written: string): Filter => {
    const [, inner, flags] = (choice.slashes && /^\/(.*)\/([a-z]*)$/.exec(written)) || [];
    const pattern = args.all("-f --fgrep").includes(written) ? escapeRegex(written) : (inner ?? written);
    const ignoreCase = flags?.includes("i") ?? choice.caseless?.titles;
    // A tag may be given as an option of the test, where we do not see it.
    const unsure = /@|\^/.test(written) ? [UNKNOWN] : [];
    const outside = choice === CHOICES.playwright ? beforeTitle(pattern, ignoreCase, projects) : [];
    return anyOf([matching("title", pattern, ignoreCase), ...outside, ...unsure]);
  };
  const inverted = choice === CHOICES.mocha && args.has("-i --invert");
  const otherwise = "leaves it out by its title";
  return [
    ...(inverted ? rejectAny : selectAny)(args.all(keep).map(filterOf), otherwise),
    ...rejectAny(args.all(drop).map(filterOf), otherwise),
  ];
}
