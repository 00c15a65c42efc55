import { groupBy } from "../../core/base/order.js";
import type { Test, TestFile } from "../../core/model/facts.js";
import type { LanguageId } from "../../core/model/snapshot.js";
import { resultsOf, type TestResult } from "../../core/prove/match.js";
import type { Runner, RunOptions, Suite } from "./runner.js";
import type { Scratch } from "./scratch.js";

const RUNNERS: Record<LanguageId, () => Promise<{ runner: Runner }>> = {
  javascript: () => import("./javascript/index.js"),
  python: () => import("./python/index.js"),
  go: () => import("./go/index.js"),
  rust: () => import("./rust/index.js"),
};

function placeOf(file: TestFile): Omit<Suite, "files"> {
  const { runner = file.tests[0]?.runner ?? "", directory = "", config } = file.placements[0] ?? {};
  return { language: file.language, runner, directory, config };
}

/** Groups the files that hold any of `tests` by how their runner is started. */
export function suitesOf(files: TestFile[], tests: Test[]): Suite[] {
  const wanted = new Set(tests);
  const holding = files.filter((file) => file.tests.some((test) => wanted.has(test)));
  const groups = groupBy(holding, (file) => JSON.stringify(placeOf(file)));
  return [...groups.values()].map((group) => ({ ...placeOf(group[0] as TestFile), files: group }));
}

/** Every declaration in the suite's files. Results are matched against them all, so that none goes to a neighbour. */
export function testsOf(suite: Suite): Test[] {
  return suite.files.flatMap((file) => file.tests);
}

/** Runs `tests`, which `files` declare, in the copy as it stands, and says how each fared. */
export async function runTests(
  scratch: Scratch,
  files: TestFile[],
  tests: Test[],
  options: RunOptions,
): Promise<Map<Test, TestResult>> {
  const wanted = new Set(tests);
  const results = new Map<Test, TestResult>();
  for (const suite of suitesOf(files, tests)) {
    const chosen = testsOf(suite).filter((test) => wanted.has(test));
    const { runner } = await RUNNERS[suite.language]();
    const all = resultsOf(testsOf(suite), await runner.run(scratch, suite, chosen, options));
    for (const test of chosen) results.set(test, all.get(test) as TestResult);
  }
  return results;
}
