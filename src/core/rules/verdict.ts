import type { Test } from "../model/facts.js";

/** `real`, `unknown`, or the id of the rule that judges the test. */
export function verdictOf(test: Test): string {
  return test.checks.some((check) => check.strength === "real") ? "real" : "unknown";
}
