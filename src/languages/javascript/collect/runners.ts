import { directoryOf, joinPath } from "../../../core/base/paths.js";
import type { Snapshot } from "../../../core/model/snapshot.js";
import { stringsOf } from "../../../repo/formats/document.js";
import { RUNNERS, type Runner, runnerNamed } from "../../../shell/runners.js";
import { findFile } from "../config/files.js";
import { settingAt, UNKNOWN } from "../config/index.js";
import { packagesOf } from "../config/packages.js";
import {
  allOf,
  anyOf,
  type Collector,
  cannotTell,
  folderOf,
  globs,
  listOf,
  type Matcher,
  regexes,
  trees,
  unless,
  within,
} from "./collector.js";
import { jestCollectors } from "./jest.js";
import { type Setup, settingOf } from "./setups.js";
import { vitestCollectors } from "./vitest.js";

const SCRIPT = "?(c|m)[jt]s?(x)";
const NODE_TEST_FILES = [`**/{test,test-*,*[._-]test}.${SCRIPT}`, `**/test/**/*.${SCRIPT}`];

function operandsOf({ args }: Setup): unknown[] {
  return [...args.operands, ...args.rest, ...(args.wild ? [UNKNOWN] : [])];
}

/** Files, globs and folders named to a runner. A name that stands for nothing here may be build output. */
function specs(snapshot: Snapshot, names: unknown[], directory: string, inFolder: string): Matcher {
  const { own } = packagesOf(snapshot);
  const exact = new Set<string>();
  const matchers = names.flatMap((name): Matcher[] => {
    if (typeof name !== "string") return [cannotTell];
    const path = joinPath(directory, name);
    const file = findFile(snapshot, path);
    if (file !== undefined) exact.add(file);
    if (file === path) return [];
    const matches = globs([name, `${name}/${inFolder}`], directory);
    return [file !== undefined || own().some(matches) ? matches : cannotTell];
  });
  return anyOf((file) => exact.has(file), ...matchers);
}

function mocha(snapshot: Snapshot, setup: Setup): Matcher {
  const { args, directory } = setup;
  const manifest = { document: packagesOf(snapshot).manifest(directory), at: ["mocha"] };
  const setting = (key: string): unknown[] => [
    ...args.all(`--${key}`),
    ...listOf(settingOf(setup, key)),
    ...listOf(settingOf(manifest, key)),
  ];
  const stated = setting("extension");
  if (stated.includes(UNKNOWN) || snapshot.has(joinPath(directory, "test/mocha.opts"))) return cannotTell;
  const extensions = stringsOf(stated).flatMap((list) => list.split(",").map((item) => item.replace(/^\./, "")));
  const recursive =
    args.has("--recursive") || Boolean(settingOf(setup, "recursive") ?? settingOf(manifest, "recursive"));
  const inFolder = `${recursive ? "**/" : ""}*.@(${extensions.join("|") || "js|cjs|mjs"})`;
  const named = [...operandsOf(setup), ...setting("spec")];
  const found = specs(snapshot, named.length > 0 ? named : ["test"], directory, inFolder);
  const ignored = globs([...setting("ignore"), ...setting("exclude")], directory);
  return anyOf(allOf(found, unless(ignored)), globs(setting("file"), directory));
}

function caseless(pattern: string): Matcher {
  const matches = globs(pattern.toLowerCase(), "");
  return (file) => matches(file.toLowerCase());
}

function playwright(setup: Setup): Collector[] {
  const { directory, document } = setup;
  const home = document ? directoryOf(document.file) : directory;
  const projects = listOf(settingOf(setup, "projects"));
  const patterns = (setting: unknown): Matcher =>
    anyOf(
      ...listOf(setting).map((item) =>
        typeof item === "string" ? caseless(item.startsWith("**/") ? item : `**/${item}`) : regexes(item),
      ),
    );
  return (projects.length > 0 ? projects : [{}]).map((project) => {
    const stated = (key: string): unknown => settingAt(project, key) ?? settingOf(setup, key);
    const testDir = folderOf(stated("testDir"), home);
    const named = patterns(stated("testMatch") ?? `**/*.@(spec|test).${SCRIPT}`);
    return {
      placement: {
        runner: "playwright",
        directory,
        config: document?.file,
        project: stringsOf(settingAt(project, "name"))[0],
      },
      collects: allOf(
        testDir === undefined ? allOf(within(home), cannotTell) : within(testDir),
        named,
        unless(patterns(stated("testIgnore"))),
      ),
      setting: "`testDir`, `testMatch` or `testIgnore`",
    };
  });
}

function cypress(setup: Setup): Matcher {
  if (setup.document?.file.endsWith(".json")) return allOf(trees("cypress", setup.directory), cannotTell);
  const kind = (key: string, fallback: string): Matcher =>
    allOf(
      trees(settingOf(setup, key, "specPattern") ?? fallback, setup.directory),
      unless(globs(settingOf(setup, key, "excludeSpecPattern"), setup.directory)),
    );
  return anyOf(kind("e2e", `cypress/e2e/**/*.cy.${SCRIPT}`), kind("component", `**/*.cy.${SCRIPT}`));
}

/** Finds what matches, and says nothing of the rest: for runners whose search we know only in part. */
function atLeast(matcher: Matcher): Matcher {
  return anyOf(matcher, cannotTell);
}

function matcherOf(snapshot: Snapshot, setup: Setup): Matcher {
  const { runner, directory, args } = setup;
  const named = operandsOf(setup);
  const namedOr = (fallback: unknown, inFolder = `**/*.${SCRIPT}`): Matcher =>
    named.length > 0 ? specs(snapshot, named, directory, inFolder) : globs(fallback, directory);
  switch (runner) {
    case "mocha":
      return mocha(snapshot, setup);
    case "cypress":
      return cypress(setup);
    case "node:test":
      return namedOr(NODE_TEST_FILES);
    case "borp":
      return namedOr(args.last("--pattern -p") ?? settingOf(setup, "files") ?? `**/*.test.${SCRIPT}`);
    case "tape":
      return namedOr([]);
    case "ava":
      return namedOr(
        settingOf(setup, "files") ?? [
          `**/{test,test-*,*.spec,*.test}.${SCRIPT}`,
          `**/{test,tests,__tests__}/**/*.${SCRIPT}`,
        ],
      );
    case "jasmine": {
      const specDir = folderOf(settingOf(setup, "spec_dir"), directory);
      const files = settingOf(setup, "spec_files");
      return specDir === undefined || !setup.document
        ? atLeast(namedOr([]))
        : anyOf(namedOr([]), globs(files, specDir));
    }
    case "hardhat": {
      const tests = folderOf(settingOf(setup, "paths", "tests"), directory, joinPath(directory, "test"));
      return tests === undefined ? cannotTell : anyOf(within(tests), globs(named, directory));
    }
    case "bun":
      // An operand that starts with `./` is a path, and any other is a filter.
      return globs(
        [`**/*[._]{test,spec}.${SCRIPT}`, ...args.operands.filter((word) => /^\.\.?\//.test(word))],
        directory,
      );
    case "deno":
      return atLeast(globs([`**/{test,*[._]test}.${SCRIPT}`, "**/__tests__/**"], directory));
    case "react-scripts":
      return globs(
        [
          `src/**/__tests__/**/*.${SCRIPT}`,
          `src/**/*.{spec,test}.${SCRIPT}`,
          ...listOf(settingAt(packagesOf(snapshot).manifest(directory).data, "jest", "testMatch")).map(() => UNKNOWN),
        ],
        directory,
      );
    default:
      return cannotTell;
  }
}

export function collectorsOf(snapshot: Snapshot, setup: Setup): Collector[] {
  const { runner, directory, document } = setup;
  if (runner === "jest") return jestCollectors(snapshot, setup);
  if (runner === "vitest") return vitestCollectors(snapshot, setup);
  if (runner === "playwright" && !document?.problem) return playwright(setup);
  const known = runnerNamed(runner);
  const behind: Runner | undefined = known && RUNNERS[known];
  const matcher = document?.problem ? cannotTell : matcherOf(snapshot, setup);
  return [
    {
      placement: { runner: behind?.starts ?? runner, directory, config: document?.file },
      // Only a file that is named outright lies outside the folder that the runner is started in.
      collects: (file) => matcher(file) ?? (within(directory)(file) ? undefined : false),
      setting: `the files that ${runner} is given`,
    },
  ];
}
