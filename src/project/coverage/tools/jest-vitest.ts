import { isWithin, joinPath, relativeTo } from "../../../core/base/paths.js";
import {
  jestProjects,
  ROOT,
  repositoryPath,
  runnerSetups,
  settingAt,
  UNKNOWN,
} from "../../../languages/javascript/project.js";
import { type Document, isTable, type KeyPath, valueAt } from "../../../repo/formats/document.js";
import { globMatcher } from "../../../repo/globs.js";
import { isNegation, METRICS, regexMatcher, SOMEWHERE, treeMatcher, unless, withoutDot } from "../patterns.js";
import type { Entry, Filter, Matcher, Survey } from "../survey.js";

type Setup = ReturnType<typeof runnerSetups>[number];

export function readJestAndVitest(survey: Survey): void {
  const setups = runnerSetups(survey.snapshot);
  const seen = new Set<string>();
  for (const setup of setups) {
    const key = `${setup.runner}:${setup.directory}:${setup.document?.file}`;
    if (seen.has(key)) continue;
    seen.add(key);
    if (setup.runner === "jest") readJest(survey, setup);
    else if (setup.runner === "vitest" && !isOnlyProject(survey, setup, setups)) readVitest(survey, setup);
  }
}

/** The lists that command lines in the setup's folder give for an option. */
function overrides(survey: Survey, { runner, directory }: Setup, option: string): Entry[][] {
  return survey
    .invocations(new RegExp(`^${runner}$`))
    .filter((run) => run.directory === directory)
    .map((run) => survey.options(run, new RegExp(`^--${option}$`)))
    .filter((entries) => entries.length > 0);
}

function entriesOf(survey: Survey, document: Document | undefined, path: KeyPath): Entry[] | undefined {
  if (!document) return undefined;
  const entries = survey.entries(document, path);
  if (entries) survey.count(document.file);
  return entries;
}

/** Thresholds for the whole, and under any other key for a path. */
function readThresholds(survey: Survey, tool: string, document: Document | undefined, path: KeyPath): void {
  const table = valueAt(document?.data, ...path);
  if (!document || !isTable(table)) return;
  survey.count(document.file);
  const read = (at: KeyPath, prefix: string): void => {
    if (valueAt(document.data, ...at, "100") !== true) survey.thresholdsIn(tool, document, at, METRICS, prefix);
    else for (const metric of METRICS) survey.threshold(tool, prefix + metric, 100, document.locate([...at, "100"]));
  };
  read(path, "");
  for (const key of Object.keys(table)) if (isTable(table[key])) read([...path, key], `${key}.`);
}

function readJest(survey: Survey, setup: Setup): void {
  const { document, at, directory } = setup;
  readThresholds(survey, "jest", document, [...at, "coverageThreshold"]);
  const projects = jestProjects(survey.snapshot, setup);
  const rootDir = valueAt(document?.data, ...at, "rootDir");
  const home = document ? joinPath(document.file, "..") : directory;
  const root = typeof rootDir === "string" ? repositoryPath(rootDir, home) : home;
  const collected = entriesOf(survey, document, [...at, "collectCoverageFrom"]);
  for (const project of projects) {
    const ignored = [
      entriesOf(survey, project.document, [...project.at, "coveragePathIgnorePatterns"]) ?? [],
      ...overrides(survey, setup, "coveragePathIgnorePatterns"),
    ].flat();
    const base = isWithin(project.rootDir, root) ? project.rootDir : root;
    const absolute = (path: string): string => `/${joinPath(SOMEWHERE, path)}`;
    const regexes = survey.excludes(ignored, (source) =>
      regexMatcher(
        source.replaceAll("<rootDir>", absolute(project.rootDir)).replace(ROOT, SOMEWHERE),
        `${absolute(base)}/`,
      ),
    );
    for (const globs of [collected ?? [], ...overrides(survey, setup, "collectCoverageFrom")]) {
      const fromRoot = collectFilters(survey, globs).map((filter) => ({
        ...filter,
        hides: (path: string) => filter.hides(relativeTo(joinPath(base, path), root)),
      }));
      const filters = [...regexes, ...fromRoot];
      if (filters.length === 0 && projects.length === 1) continue;
      survey.measurements.push({
        tool: "jest",
        language: "javascript",
        directory: base,
        filters,
        partial: projects.length > 1,
      });
    }
  }
}

/** The last glob that matches decides, and negations alone mean "all the rest". */
function collectFilters(survey: Survey, entries: Entry[]): Filter[] {
  // `!(a)` is an extended glob.
  const isNegated = ({ pattern }: Entry): boolean => /^!(?!\()/.test(pattern);
  const compile = (pattern: string): Matcher =>
    globMatcher(withoutDot(pattern.replace(/^!(?!\()/, "").replace(/^<rootDir>\//, "")));
  const positives = entries.filter((entry) => !isNegated(entry));
  const narrowed = survey.includes(positives, compile);
  const negations = entries.flatMap((entry, index) => {
    const later = entries
      .slice(index + 1)
      .filter((other) => !isNegated(other))
      .map(({ pattern }) => compile(pattern));
    return survey.excludes(isNegated(entry) ? [entry] : [], (pattern) => unless(compile(pattern), later));
  });
  return [...negations, ...narrowed];
}

/** vitest ignores a project's own `coverage`, which then counts only if the package runs vitest by itself. */
function isOnlyProject(survey: Survey, { directory }: Setup, setups: Setup[]): boolean {
  const hasProjects = ({ document }: Setup): boolean =>
    ["projects", "workspace"].some((key) => valueAt(document?.data, "test", key) !== undefined);
  const above = setups.filter(
    (other) => other.runner === "vitest" && other.directory !== directory && isWithin(directory, other.directory),
  );
  return above.some(hasProjects) && !survey.mentions(joinPath(directory, "package.json"), /:\s*"[^"]*\bvitest\b/);
}

function readVitest(survey: Survey, setup: Setup): void {
  const { document, major = 4 } = setup;
  const at = ["test", "coverage"];
  if (document && valueAt(document.data, ...at) === UNKNOWN) {
    survey.doubt(document.locate(at), "the coverage settings cannot be evaluated without running code");
  }
  readThresholds(survey, "vitest", document, [...at, "thresholds"]);
  if (document) survey.thresholdsIn("vitest", document, at, METRICS);
  for (const run of survey.invocations(/^vitest$/)) {
    survey.thresholdsOf(
      "vitest",
      run,
      METRICS.map((metric) => `--coverage.thresholds.${metric}`),
    );
  }
  const root = [settingAt(document?.data, "test", "root"), settingAt(document?.data, "root")].find(
    (value) => typeof value === "string",
  );
  const directory = root === undefined ? setup.directory : repositoryPath(root, setup.directory);
  const compile = (written: string): Matcher => {
    const pattern = withoutDot(written.replace(`/${joinPath(ROOT, directory)}/`, ""));
    if (major < 4) return treeMatcher(pattern);
    // From version 4, a pattern may match any part of the absolute path.
    const matches = globMatcher(pattern, { contains: true });
    return (path) => matches(`${SOMEWHERE}/${path}`);
  };
  const lists = (key: string): Entry[][] => [
    entriesOf(survey, document, [...at, key]) ?? [],
    ...overrides(survey, setup, `coverage\\.${key}`),
  ];
  const included = lists("include").flat();
  const excluded = lists("exclude").flat();
  const restored = major < 4 ? excluded.filter(isNegation).map(({ pattern }) => compile(pattern.slice(1))) : [];
  const filters = [
    ...survey.excludes(
      excluded.filter((entry) => !isNegation(entry)),
      (pattern) => unless(compile(pattern), restored),
    ),
    ...survey.excludes(major < 4 ? included.filter(isNegation) : [], (pattern) => compile(pattern.slice(1))),
    ...survey.includes(
      included.filter((entry) => !isNegation(entry)),
      compile,
    ),
  ];
  if (filters.length > 0 || isTable(valueAt(document?.data, ...at))) {
    survey.measurements.push({ tool: "vitest", language: "javascript", directory, filters });
  }
}
