import { comparePlaces } from "../base/order.js";
import type { Location } from "../model/snapshot.js";

/** What `crucible fix` did and found. Plain data, which `--format json` prints as it is. */

/** Where a test has findings of several, the first names its task. */
export const FIXABLE_RULES = [
  "hollow-assertion",
  "no-assertion",
  "inert-assertion",
  "tautology",
  "self-mock",
  "focused-test",
  "duplicate-test",
];

export const OUTCOMES = [
  "hides-a-failure",
  "repaired",
  "deleted",
  "safe-to-delete",
  "tests-a-copy",
  "needs-a-person",
  "not-run",
] as const;

export type FixOutcome = (typeof OUTCOMES)[number];

export interface Fixing {
  outcome: FixOutcome;
  /** Why, as a clause. A repaired test has none. */
  reason?: string;
  /** What was done to checks that could not fail. */
  revived?: string[];
  /** The new assertions. Their values are today's behaviour. */
  pinned?: string[];
  /** With `hides-a-failure`: what the runner says of it. */
  failure?: string[];
  /** The change to production code that the test now fails on. */
  notices?: { function: string; file: string; line: number; change: string };
}

export interface FixedTest extends Location, Fixing {
  name: string;
  suite: string[];
  /** The rule of its finding. */
  rule: string;
}

export interface FixedFile {
  file: string;
  diff: string;
  written: boolean;
  /** With `--write`: why it was left alone. */
  reason?: string;
}

export interface FixReport {
  schemaVersion: 1;
  /** `tests` were audited, and `fix` took on this many of their `findings`. */
  examined: { tests: number; findings: number };
  counts: Record<FixOutcome, number>;
  tests: FixedTest[];
  files: FixedFile[];
}

export function fixReport(examined: number, tests: FixedTest[], files: FixedFile[]): FixReport {
  const counts = OUTCOMES.map((outcome) => [outcome, tests.filter((test) => test.outcome === outcome).length]);
  return {
    schemaVersion: 1,
    examined: { tests: examined, findings: tests.length },
    counts: Object.fromEntries(counts),
    tests: tests.toSorted(comparePlaces),
    files,
  };
}
