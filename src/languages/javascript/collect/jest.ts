import { baseName, directoryOf, joinPath } from "../../../core/base/paths.js";
import type { Snapshot } from "../../../core/model/snapshot.js";
import { type Document, isTable, type KeyPath } from "../../../repo/formats/document.js";
import type { Arguments } from "../../../shell/arguments.js";
import { JEST_TEST_MATCH } from "../config/builtins.js";
import { findFile } from "../config/files.js";
import { ROOT, repositoryPath, UNKNOWN } from "../config/index.js";
import { packagesOf } from "../config/packages.js";
import {
  allOf,
  anyOf,
  type Collector,
  cannotTell,
  glob,
  isNegation,
  listOf,
  type Matcher,
  regexes,
  unless,
  within,
} from "./collector.js";
import { type Setup, settingOf } from "./setups.js";

interface JestProject {
  document?: Document;
  at: KeyPath;
  rootDir: string;
  name?: string;
  /** Its settings, or its folder, cannot be worked out. */
  unknown?: boolean;
}

/** Presets that leave the search for tests as it is. */
const NEUTRAL_PRESET =
  /^(ts-jest|react-native|@react-native\/|jest-expo|jest-preset-angular|@testing-library\/|@shelf\/|jest-puppeteer)/;

function underRoot(path: string, rootDir: string): string {
  return repositoryPath(path.replace(/^<rootDir>\/?/, ""), rootDir);
}

/** An inline project's relative `rootDir` starts from where jest is run, `from`, and not from the file's folder. */
function projectAt(
  document: Document | undefined,
  at: KeyPath,
  directory: string,
  args?: Arguments,
  from = directory,
): JestProject {
  const rootDir = args?.last("--rootDir") ?? settingOf({ document, at }, "rootDir");
  const display = settingOf({ document, at }, "displayName");
  const name = isTable(display) ? display.name : display;
  return {
    document,
    at,
    rootDir:
      typeof rootDir === "string" ? underRoot(rootDir, rootDir.startsWith("<rootDir>") ? directory : from) : directory,
    name: typeof name === "string" ? name : undefined,
    unknown: document?.problem !== undefined || rootDir === UNKNOWN,
  };
}

/** A glob in `projects` names configuration files, or folders that hold one. */
function projectsMatching(snapshot: Snapshot, pattern: string, rootDir: string): JestProject[] {
  const packages = packagesOf(snapshot);
  const matches = glob(`${ROOT}/${underRoot(pattern, rootDir)}`, "");
  const configs = packages.named(/^(jest\.config\.\w+|package\.json)$/);
  const files = [
    ...packages.own().filter((file) => matches(file)),
    ...configs.filter((file) => matches(directoryOf(file))),
  ];
  return files
    .filter(
      (file, at) =>
        at === 0 ||
        baseName(file) !== "package.json" ||
        !files.some((other) => other.startsWith(joinPath(directoryOf(file), "jest.config."))),
    )
    .map((file) =>
      projectAt(packages.document(file), baseName(file) === "package.json" ? ["jest"] : [], directoryOf(file)),
    );
}

/** The projects that a run of jest searches; without `projects`, the configuration itself. */
export function jestProjects(snapshot: Snapshot, setup: Setup): JestProject[] {
  const { document, at, args } = setup;
  const home = document ? directoryOf(document.file) : setup.directory;
  const root = projectAt(document, at, home, args);
  const entries = listOf(settingOf(setup, "projects"));
  if (entries.length === 0) return [root];
  return entries.flatMap((entry, index) => {
    if (isTable(entry)) return [projectAt(document, [...at, "projects", index], home, undefined, setup.directory)];
    const found = typeof entry === "string" ? projectsMatching(snapshot, entry, root.rootDir) : [];
    return found.length > 0 ? found : [{ ...root, unknown: true }];
  });
}

/** Of the globs that match the absolute path, the last decides. */
function testMatch(patterns: unknown[]): Matcher {
  const rules = patterns.map((pattern) => {
    const negated = isNegation(pattern);
    const text = negated ? pattern.slice(1) : pattern;
    const anchored = typeof text === "string" && (text.startsWith(ROOT) || text.startsWith("**"));
    return { negated, matches: anchored ? glob(text, "") : cannotTell };
  });
  return (file) => {
    const last = rules.findLast(({ matches }) => matches(file) !== false);
    return last ? last.matches(file) && !last.negated : rules.every(({ negated }) => negated);
  };
}

function presetSetting(snapshot: Snapshot, project: JestProject, key: string): unknown {
  const preset = settingOf(project, "preset");
  if (preset === undefined || (typeof preset === "string" && NEUTRAL_PRESET.test(preset))) return undefined;
  const path = typeof preset === "string" && /^[.<]/.test(preset) ? underRoot(preset, project.rootDir) : undefined;
  const file = path === undefined ? undefined : (findFile(snapshot, `${path}/jest-preset`) ?? findFile(snapshot, path));
  const document = file === undefined ? undefined : packagesOf(snapshot).document(file);
  return document && !document.problem ? settingOf({ document, at: [] }, key) : UNKNOWN;
}

function search(snapshot: Snapshot, project: JestProject, args: Arguments): Pick<Collector, "collects" | "setting"> {
  const { rootDir } = project;
  const absolute = `${ROOT}/${rootDir}`.replace(/\/$/, "");
  const setting = (key: string): unknown[] => {
    const given = args.all(`--${key}`);
    const value = given.length > 0 ? given : (settingOf(project, key) ?? presetSetting(snapshot, project, key));
    return listOf(value).map((item) => (typeof item === "string" ? item.replaceAll("<rootDir>", absolute) : item));
  };
  const roots = setting("roots").map((root) =>
    typeof root === "string" ? within(repositoryPath(root, rootDir)) : cannotTell,
  );
  const [patterns, expressions] = [setting("testMatch"), setting("testRegex")];
  const byRegex = expressions.length > 0 && !expressions.includes(UNKNOWN);
  const named = byRegex ? regexes(expressions) : testMatch(patterns.length > 0 ? patterns : JEST_TEST_MATCH);
  const ignored = regexes([...setting("testPathIgnorePatterns"), ...setting("modulePathIgnorePatterns")]);
  return {
    collects: allOf(roots.length > 0 ? anyOf(...roots) : within(rootDir), named, unless(ignored)),
    setting: `\`${byRegex ? "testRegex" : "testMatch"}\`, \`roots\` or \`testPathIgnorePatterns\``,
  };
}

export function jestCollectors(snapshot: Snapshot, setup: Setup): Collector[] {
  return jestProjects(snapshot, setup).map((project) => ({
    placement: { runner: "jest", directory: setup.directory, config: setup.document?.file, project: project.name },
    configs: project.document && [project.document.file],
    ...(project.unknown || setup.args.has("--projects")
      ? { collects: allOf(within(setup.directory), cannotTell), setting: "`projects`" }
      : search(snapshot, project, setup.args)),
  }));
}
