import { join } from "node:path";
import { groupBy } from "../../core/base/order.js";
import type { Test, TestFile } from "../../core/model/facts.js";
import type { LanguageId } from "../../core/model/snapshot.js";
import { resultsOf, type TestResult } from "../../core/prove/match.js";
import { compiledRunner } from "./compiled.js";
import { type FindLauncher, ordersFor, runGreen } from "./green-run.js";
import { packageFolder } from "./javascript/script.js";
import type { Runner, RunOptions, Suite } from "./runner.js";
import type { Scratch } from "./scratch.js";

/** Whole files are run, since a test may need those before it. */
function agentRunner({ findLauncher }: { findLauncher: FindLauncher }): Runner {
  return (scratch, suite, tests, options) => {
    const files = ordersFor(suite, tests, options.narrow ?? false);
    return runGreen(scratch, findLauncher(scratch, suite, options), { mode: "plain", files }, options);
  };
}

const RUNNERS: Record<LanguageId, () => Promise<Runner>> = {
  javascript: async () => agentRunner(await import("./javascript/launcher.js")),
  python: async () => agentRunner(await import("./python/launcher.js")),
  go: async () => compiledRunner((await import("./go/build.js")).goBuilder),
  rust: async () => compiledRunner((await import("./rust/build.js")).cargoBuilder),
};

/** In a workspace, the root may name a runner that only its packages have installed. */
function placeOf(root: string, { language, placements, tests }: TestFile): Omit<Suite, "files"> {
  const installed = placements.find(({ runner, directory }) => packageFolder(join(root, directory), runner));
  const isSame = language === "javascript" && installed?.runner === placements[0]?.runner;
  const { runner = tests[0]?.runner ?? "", directory = "", config } = (isSame ? installed : placements[0]) ?? {};
  return { language, runner, directory, config };
}

/** Groups the files that hold any of `tests` by how their runner is started. */
export function suitesOf({ root }: Scratch, files: TestFile[], tests: Test[]): Suite[] {
  const wanted = new Set(tests);
  const holding = files.filter((file) => file.tests.some((test) => wanted.has(test)));
  const groups = groupBy(holding, (file) => JSON.stringify(placeOf(root, file)));
  return [...groups.values()].map((group) => ({ ...placeOf(root, group[0] as TestFile), files: group }));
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
  for (const suite of suitesOf(scratch, files, tests)) {
    const chosen = testsOf(suite).filter((test) => wanted.has(test));
    const run = await RUNNERS[suite.language]();
    const all = resultsOf(testsOf(suite), await run(scratch, suite, chosen, options));
    for (const test of chosen) results.set(test, all.get(test) as TestResult);
  }
  return results;
}
