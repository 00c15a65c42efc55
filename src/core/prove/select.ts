import { groupBy } from "../base/order.js";
import { baseName, directoryOf, isWithin, languageOf } from "../base/paths.js";
import type { Test, TestFile } from "../model/facts.js";
import type { Account } from "../model/prove.js";
import { isSuspect } from "./claims.js";

export interface Shard {
  /** From 1. */
  index: number;
  count: number;
}

export interface Selection {
  /** The tests to run on unbroken code. */
  tests: Test[];
  /** Whether one of them is to be proven, now that it is known what it runs. */
  keeps(test: Test, seen: Pick<Account, "ran" | "run">): boolean;
}

export function everyTest(files: TestFile[]): Selection {
  return { tests: files.flatMap((file) => file.tests), keeps: () => true };
}

/** Some tests need no runner to be found inconclusive. */
export function whyNotRun(test: Test): string | undefined {
  if (test.skip && test.skip.form !== "xfail") return "did not run: it is skipped";
  if (test.checks.length > 0 && test.checks.every(({ claim }) => claim === "compiles")) {
    return "no suitable mutation: only the compiler checks it";
  }
  return test.uncollected && `did not run: ${test.uncollected.why}`;
}

/**
 * The JavaScript test files that lie outside a suite whose extent is known, such as examples. mocha loads any file that
 * it is given, into the process of all the others.
 */
export function straysAmong(files: TestFile[]): Set<string> {
  const own = files.filter(({ language }) => language === "javascript");
  const placed = new Set(own.flatMap(({ placements }) => placements.map(({ runner }) => runner)));
  const isStray = ({ placements, configs, tests }: TestFile): boolean =>
    placements.length + configs.length === 0 &&
    tests.every(({ runner }) => (runner ? placed.has(runner) : placed.size > 0));
  return new Set(own.filter(isStray).map(({ path }) => path));
}

/** What a change did, as far as it bears on which tests to prove. */
export interface Difference {
  /** The tests as they were, in the files that changed. */
  earlier: Map<string, Test[]>;
  /** The production files whose code changed. */
  production: string[];
  /** The keys of the functions that changed, or that use a changed constant. */
  functions: Set<string>;
  /** The changed functions and constants, by their last names. */
  names: Set<string>;
  /** The helper files that changed, and the test files in which something changed around the tests. */
  support: string[];
}

export function isNamesake(a: Test, b: Test): boolean {
  return a.name === b.name && String(a.suite) === String(b.suite);
}

function gistOf({ bodyDigest, setupDigest, rows, skip, uncollected }: Test): string {
  return String([bodyDigest, setupDigest, rows, skip?.form, uncollected?.why]);
}

/** Whether the change added or edited the test. */
export function isEdited(test: Test, { earlier }: Pick<Difference, "earlier">): boolean {
  const before = earlier.get(test.location.file);
  return before !== undefined && !before.some((old) => isNamesake(old, test) && gistOf(old) === gistOf(test));
}

/** The tests that changed or whose helpers did, and those that run a changed function. */
export function selectChanged(files: TestFile[], difference: Difference): Selection {
  const { production, functions, names, support } = difference;
  const languages = new Set(production.map(languageOf));
  const serves = (path: string, file: TestFile): boolean =>
    path === file.path ||
    file.imports.includes(path) ||
    (baseName(path) === "conftest.py" && isWithin(file.path, directoryOf(path)));
  const touched = new Set(
    files.flatMap((file) =>
      support.some((path) => serves(path, file)) ? file.tests : file.tests.filter((test) => isEdited(test, difference)),
    ),
  );
  return {
    tests: everyTest(files).tests.filter((test) => touched.has(test) || languages.has(test.language)),
    keeps: (test, { ran, run }) =>
      touched.has(test) ||
      ran.some((key) => functions.has(key)) ||
      // What it reads without a call, or runs out of our sight.
      test.targets.some(({ file, name }) => names.has(name) || (run !== "followed" && production.includes(file))),
  };
}

/** Equal runs of neighbours, so that few files are loaded by two shards. */
export function shardOf(tests: Test[], { index, count }: Shard): Test[] {
  const boundary = (shards: number): number => Math.ceil((tests.length * shards) / count);
  return tests.slice(boundary(index - 1), boundary(index));
}

/** The order of work when time is short: the suspects, then the rest, in ever larger groups of files. */
export function wavesOf(tests: Test[], firstSize: number): Test[][] {
  const inWaves = (some: Test[]): Test[][] => {
    const files = [...groupBy(some, (test) => test.location.file).values()];
    const waves: Test[][] = [];
    for (let size = firstSize; files.length > 0; size *= 2) waves.push(files.splice(0, size).flat());
    return waves;
  };
  return [...inWaves(tests.filter(isSuspect)), ...inWaves(tests.filter((test) => !isSuspect(test)))];
}
