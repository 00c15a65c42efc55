import { groupBy } from "../base/order.js";
import type { Judged } from "../findings/assess.js";
import type { Test } from "../model/facts.js";
import { FIXABLE_RULES } from "./report.js";

/** Which findings `fix` takes on. */

export interface Selection {
  rule?: string[];
  warnings?: boolean;
}

/** One finding to clear. */
export interface Task {
  test: Test;
  rule: string;
}

export const FOCUSED = "focused-test";

/** A test has one task for its checks, and may have another for its focus marker. */
export function tasksOf(findings: Judged[], { rule: rules = FIXABLE_RULES, warnings }: Selection): Task[] {
  const tasks = findings.flatMap(({ test, finding: { rule, severity } }) =>
    test && rules.includes(rule) && (warnings || severity === "error") ? { test, rule } : [],
  );
  const rank = ({ rule }: Task): number => FIXABLE_RULES.indexOf(rule);
  const keyOf = ({ test, rule }: Task): string =>
    JSON.stringify([test.location, test.suite, test.name, rule === FOCUSED]);
  return [...groupBy(tasks, keyOf).values()].map((own) => own.sort((a, b) => rank(a) - rank(b))[0] as Task);
}
