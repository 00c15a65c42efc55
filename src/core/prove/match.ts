import { groupBy } from "../base/order.js";
import { isWithin, joinPath } from "../base/paths.js";
import type { Test } from "../model/facts.js";
import type { Case, Run, Status } from "../model/prove.js";

export const PASSED_OVER = "its runner did not run it";

export interface TestResult<Item extends Case = Case> {
  /** `failed` if any instance failed; `passed` only on the runner's word that one ran and passed. */
  status: Status;
  /** For any status but `passed`. */
  detail?: string;
  /** The sandbox is why it did not pass. */
  blocked?: boolean;
  cases: Item[];
}

function declarationOf(item: Case, byFile: Map<string, Test[]>): Test | undefined {
  const around = item.sites.flatMap(({ file, line }) =>
    (byFile.get(file) ?? [])
      .filter((test) => test.startLine <= line && line <= test.endLine)
      .sort((a, b) => b.startLine - a.startLine),
  );
  const named = (test: Test): boolean => test.name === item.name;
  const namesakes = (byFile.get(item.file) ?? []).filter(named);
  // A compiler that leaves no source map shifts lines, so a name that only one test has counts for more.
  return around.find(named) ?? (namesakes.length === 1 ? namesakes[0] : around[0]);
}

function fold<Item extends Case>(test: Test, cases: Item[], run: Run<Item>): TestResult<Item> {
  for (const status of ["failed", "broken", "passed"] as const) {
    const found = cases.find((item) => item.status === status);
    if (found) return { status, detail: found.detail, blocked: found.blocked, cases };
  }
  const broken = run.broken.find(({ file }) => isWithin(test.location.file, joinPath(file)));
  if (broken) return { status: "broken", detail: broken.detail, blocked: broken.blocked, cases };
  const detail = cases[0] ? (cases[0].detail ?? "it was skipped") : (run.trouble ?? PASSED_OVER);
  return { status: "absent", detail, cases };
}

/** Folds what a runner reported into the declarations that it came from. */
export function resultsOf<Item extends Case>(tests: Test[], run: Run<Item>): Map<Test, TestResult<Item>> {
  const byFile = groupBy(tests, (test) => test.location.file);
  const casesOf = new Map(tests.map((test): [Test | undefined, Item[]] => [test, []]));
  for (const item of run.cases) casesOf.get(declarationOf(item, byFile))?.push(item);
  return new Map(tests.map((test) => [test, fold(test, casesOf.get(test) as Item[], run)]));
}
