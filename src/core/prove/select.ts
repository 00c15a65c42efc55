import { groupBy } from "../base/order.js";
import { baseName, directoryOf, isWithin, languageOf } from "../base/paths.js";
import type { Test, TestFile } from "../model/facts.js";
import type { Observed } from "../model/prove.js";
import { isSuspect } from "./candidates.js";

export interface Shard {
  /** From 1. */
  index: number;
  count: number;
}

export interface Selection {
  /** The tests to run on unbroken code. */
  tests: Test[];
  /** Whether one of them is to be proven, now that it is known what it runs. */
  keeps(test: Test, cases: Observed[]): boolean;
}

export function everyTest(files: TestFile[]): Selection {
  return { tests: files.flatMap((file) => file.tests), keeps: () => true };
}

/** The tests whose file or helpers changed, and those that run a function of a changed file. */
export function selectChanged(
  files: TestFile[],
  changed: string[],
  isProduction: (path: string) => boolean,
): Selection {
  const code = changed.filter(languageOf);
  const product = new Set(code.filter(isProduction));
  const languages = new Set([...product].map(languageOf));
  const serves = (path: string, file: TestFile): boolean =>
    file.imports.includes(path) || (baseName(path) === "conftest.py" && isWithin(file.path, directoryOf(path)));
  const isTouched = (file: TestFile): boolean =>
    code.some((path) => path === file.path || (!product.has(path) && serves(path, file)));
  const touched = new Set(files.filter(isTouched).flatMap((file) => file.tests));
  return {
    tests: everyTest(files).tests.filter((test) => touched.has(test) || languages.has(test.language)),
    keeps: (test, cases) =>
      touched.has(test) ||
      test.targets.some(({ file }) => product.has(file)) ||
      cases.some(({ reaches }) => reaches.some((reach) => product.has(reach.function.file))),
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
