import { baseName, directoryOf, joinPath } from "../../../core/base/paths.js";
import { type Document, type KeyPath, stringsOf, valueAt } from "../../../repo/formats/document.js";
import { wildcard } from "../../../repo/globs.js";
import { regexMatcher, withoutDot } from "../patterns.js";
import { linesIfAllAreHidden } from "../pragmas.js";
import type { Entry, Invocation, Matcher, Survey } from "../survey.js";

const TOOL = "coverage.py";

/** In order of precedence, each with the text without which it is passed over. */
const CONFIGS: [string, RegExp][] = [
  [".coveragerc", /^/],
  [".coveragerc.toml", /^/],
  ["setup.cfg", /^\[coverage:\w+\]/m],
  ["tox.ini", /^\[coverage:\w+\]/m],
  ["pyproject.toml", /^[ \t]*(\[\s*tool\s*\.\s*"?coverage\b|(tool\.)?coverage\.\w+)/m],
];
const PYTEST_CONFIGS: [string, RegExp, ...KeyPath[]][] = [
  ["pytest.toml", /^/, ["pytest"]],
  [".pytest.toml", /^/, ["pytest"]],
  ["pytest.ini", /^/, ["pytest"]],
  [".pytest.ini", /^/, ["pytest"]],
  ["pyproject.toml", /^[ \t]*\[tool\.pytest\b/m, ["tool", "pytest", "ini_options"], ["tool", "pytest"]],
  ["tox.ini", /^\[pytest\]/m, ["pytest"]],
  ["setup.cfg", /^\[tool:pytest\]/m, ["tool:pytest"]],
];

type Arguments = Pick<Invocation, "args" | "location">;

function isReport({ args }: Arguments): boolean {
  return /^(report|xml|json|lcov)$/.test(args[0] ?? "");
}

export function readCoveragePy(survey: Survey): void {
  const pytest = survey.invocations(/^(pytest|py\.test)$/);
  const coverage = survey.invocations(/^coverage3?$/).filter((run) => run.args[0] === "run" || isReport(run));
  const files = survey.named(/^(\.coveragerc(\.toml)?|setup\.cfg|tox\.ini|pyproject\.toml|\.?pytest\.(ini|toml))$/);
  for (const directory of new Set([
    ...files.map(directoryOf),
    ...[...pytest, ...coverage].map((run) => run.directory),
  ])) {
    const addopts = addoptsOf(survey, directory);
    const here = (run: Invocation): boolean => run.directory === directory;
    const runs = [
      ...pytest.filter(here).filter(({ args }) => args.some((word) => word.startsWith("--cov"))),
      ...coverage.filter(here),
    ];
    for (const run of runs) measure(survey, directory, pytest.includes(run) ? [...addopts, run] : [run], !run.inCi);
    if (addopts.length > 0 || runs.every(isReport)) {
      measure(survey, directory, addopts, false);
    }
  }
}

/** pytest's `addopts`, when they ask for coverage. */
function addoptsOf(survey: Survey, directory: string): Arguments[] {
  const [name, , ...tables] =
    PYTEST_CONFIGS.find(([file, mark]) => survey.mentions(joinPath(directory, file), mark)) ?? [];
  if (!name || !survey.mentions(joinPath(directory, name), /--cov/)) return [];
  const document = survey.open(joinPath(directory, name));
  return tables.flatMap((table) => {
    const words = stringsOf(valueAt(document.data, ...table, "addopts")).flatMap((text) => text.split(/\s+/));
    const args = words.map((word) => word.replace(/["']/g, ""));
    return args.some((word) => word.startsWith("--cov"))
      ? [{ args, location: document.locate([...table, "addopts"]) }]
      : [];
  });
}

function measure(survey: Survey, directory: string, runs: Arguments[], manual: boolean): void {
  const option = (name: RegExp): Entry[] | undefined => {
    const entries = runs.flatMap((run) => survey.options(run, name, /,/));
    return entries.length > 0 ? entries : undefined;
  };
  const named = option(/^--(cov-config|rcfile)$/)?.at(-1)?.pattern;
  const file =
    named && named !== ".coveragerc"
      ? joinPath(directory, named.replace(/^\{tox_?(inidir|root)\}/, "."))
      : CONFIGS.map(([name, mark]) => [joinPath(directory, name), mark] as const).find(([path, mark]) =>
          survey.mentions(path, mark),
        )?.[0];
  if (file === undefined && runs.length === 0) return;
  const document = file !== undefined && survey.snapshot.has(file) ? survey.open(file) : undefined;
  const setting = (section: string, key: string, separator = /[,\n]/): Entry[] | undefined =>
    document && survey.entries(document, [...sectionOf(document, section), key], separator);

  for (const run of runs) survey.thresholdsOf(TOOL, run, ["--cov-fail-under", "--fail-under"]);
  if (document) survey.thresholdsIn(TOOL, document, sectionOf(document, "report"), ["fail_under"]);

  const reports = runs.some(isReport);
  const configured = ["source", "source_pkgs", "source_dirs"].flatMap((key) => setting("run", key) ?? []);
  const omits = [option(/^--omit$/) ?? setting("run", "omit"), setting("report", "omit")];
  const source = option(/^--(cov|source)$/) ?? configured;
  const excluded = ["exclude_lines", "exclude_also"].flatMap((key) => setting("report", key, /\n/) ?? []);
  // A report only sees what some run measured, so it speaks for nothing but its own options.
  const filters = reports
    ? survey.excludes(option(/^--omit$/), fileMatcher)
    : [
        ...omits.flatMap((entries) => survey.excludes(entries, fileMatcher)),
        ...survey.excludes(excluded, (pattern) => textMatcher(survey, directory, pattern)),
        ...(source.length > 0
          ? survey.includes(source, sourceMatcher)
          : survey.includes(option(/^--include$/) ?? setting("run", "include"), fileMatcher)),
        ...survey.includes(setting("report", "include"), fileMatcher),
      ];
  survey.measurements.push({ tool: TOOL, language: "python", directory, filters, manual, reportOnly: reports });
}

function sectionOf({ file, data }: Document, section: string): KeyPath {
  const isOwn = !/^(setup\.cfg|tox\.ini|pyproject\.toml)$/.test(baseName(file));
  if (isOwn && valueAt(data, section) !== undefined) return [section];
  return file.endsWith(".toml") ? ["tool", "coverage", section] : [`coverage:${section}`];
}

function fileMatcher(written: string): Matcher {
  const pattern = withoutDot(written.replaceAll("\\", "/"));
  const source = wildcard(pattern, "coverage.py");
  return regexMatcher(written.includes("/") ? source : `(^|/)${source.slice(1)}`);
}

/** A folder, or the name of a package or module. */
function sourceMatcher(source: string): Matcher {
  const folder = joinPath(source);
  if (folder === "" || folder.startsWith("..") || source.startsWith("/")) return () => true;
  const name = folder.includes("/") ? folder : folder.replace(/\.py$/, "").replaceAll(".", "/");
  return (path) => `/${path}`.includes(`/${name}/`) || `/${path}`.endsWith(`/${name}.py`);
}

/** An exclusion by text hides a file when it spans it, or catches each of its definitions. */
function textMatcher(survey: Survey, directory: string, pattern: string): Matcher {
  const flags = `m${/\(\?\w*s/.test(pattern) ? "s" : ""}${/\(\?\w*i/.test(pattern) ? "i" : ""}`;
  const source = pattern
    .replace(/\(\?[aimsx]+\)/g, "")
    .replace(/\(\?[aimsx]+:/g, "(?:")
    .replaceAll("(?P<", "(?<")
    .replaceAll("\\A", "(?<![^])")
    .replace(/\\[Zz]/g, "(?![^])");
  const regex = new RegExp(source, pattern.startsWith("\\A") ? `${flags}y` : flags);
  const spansLines = flags.includes("s") || /\\n|\\s\\S/.test(pattern);
  const catchesDefinitions = ["def total(x):", "async def total(x):", "class Cart:"].some((line) => regex.test(line));
  if (!spansLines && !catchesDefinitions) return () => false;
  return (path) => {
    const text = survey.snapshot.read(joinPath(directory, path)) ?? "";
    regex.lastIndex = 0;
    const matched = regex.exec(text)?.[0].length ?? 0;
    return (
      matched > text.length * 0.9 ||
      (catchesDefinitions && linesIfAllAreHidden(text, (header) => regex.test(header)) > 0)
    );
  };
}
