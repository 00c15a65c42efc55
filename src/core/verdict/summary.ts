import { compareText } from "../base/order.js";
import type { Facts } from "../model/detector.js";
import type { Condition, FileSummary, Test, TestFile } from "../model/facts.js";

/** What the rules about the whole suite need to know of each test file. */

/** Whether the test runs at all. One that does not has a worse fault than any of style. */
export function runs(test: Test): boolean {
  return !test.skip && !test.uncollected;
}

/** The variables, tags, features and options that a test's conditions ask about. */
export function switchesOf({ gates }: Test): Extract<Condition, { name: string }>[] {
  const within = (condition: Condition): ReturnType<typeof switchesOf> =>
    "of" in condition ? [condition.of].flat().flatMap(within) : "name" in condition ? [condition] : [];
  return gates.flatMap(({ runsIf }) => within(runsIf));
}

export function summaryOf({ path, language, configs, imports, placements, unreadable, tests }: TestFile): FileSummary {
  const counts = { tests: tests.length, checks: 0, running: 0, mocked: 0, results: 0, uncounted: unreadable ? 1 : 0 };
  const variables = new Set<string>();
  for (const test of tests) {
    counts.checks += test.checks.length;
    counts.results += Math.max(1, placements.length) * Math.max(1, test.cases);
    if (test.uncountedRows) counts.uncounted++;
    if (runs(test)) counts.running++;
    if (runs(test) && test.doubles.some(({ replaces }) => replaces !== undefined)) counts.mocked++;
    for (const { is, name } of test.gates.length > 0 ? switchesOf(test) : [])
      if (is === "environment") variables.add(name);
  }
  return { path, language, configs, imports, variables: [...variables], ...counts };
}

/** The files that were examined, and those that a change left alone, by path. */
export function summariesOf({ files, untouched = [] }: Pick<Facts, "files" | "untouched">): FileSummary[] {
  return [...files.map(summaryOf), ...untouched].sort((a, b) => compareText(a.path, b.path));
}

/** Empty when only a part of the suite is known. */
export function suiteOf(facts: Facts): FileSummary[] {
  return facts.whole ? summariesOf(facts) : [];
}
