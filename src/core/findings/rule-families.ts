/**
 * Rules that say the same of a test in different ways. An upgrade may move a test from one to another, or change how
 * severe its finding is, and what was accepted under the old name stays accepted.
 */

export const CANNOT_FAIL = [
  "no-assertion",
  "hollow-assertion",
  "unverified-output",
  "tautology",
  "inert-assertion",
  "conditional-assertion",
  "self-mock",
  "mock-only-assertion",
];
const DOES_NOT_RUN = ["skipped-test", "uncollected-test", "never-run-test"];

/** Whether accepting a finding of `earlier` in a test accepts one of `later` in the same test. */
export function standsFor(earlier: string, later: string): boolean {
  if (CANNOT_FAIL.includes(later)) return CANNOT_FAIL.includes(earlier) || earlier === "uncollected-test";
  if (later === "uncollected-test" && CANNOT_FAIL.includes(earlier)) return true;
  // A skip's reason stands outside the body, so one that became more severe has most likely lost it.
  return earlier !== later && DOES_NOT_RUN.includes(earlier) && DOES_NOT_RUN.includes(later);
}
