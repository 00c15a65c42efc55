import { distinct } from "../base/order.js";
import type { Test } from "../model/facts.js";
import type { Mutant, Observed, Route, Trial } from "../model/prove.js";
import { type Candidate, candidatesOf } from "./candidates.js";
import { type Execution, executionOf } from "./execution.js";
import type { TestResult } from "./match.js";

/** How many times a runner is started for the sake of one case. */
export const MAX_RESTARTS = 24;

/** What is known so far about one case. */
export interface CaseRecord {
  item: Observed;
  entry: Entry;
  candidates: Candidate[];
  /** By `keyOf` the mutant. */
  trials: Map<string, Trial>;
  /** Dropped effects that it missed in a process where no earlier run had left those effects behind. */
  confirmed: Set<string>;
  /** Mutants under which a check has failed. One that has done so only once is not yet in `trials`. */
  failedOnce: Set<string>;
  /** It passes when it is run again in the same process. */
  repeatable: boolean;
  /** Fresh runs with no mutant that must pass before it is trusted. */
  controlsOwed: number;
  /** Rounds that gave nothing for it. */
  stumbles: number;
  /** How many of its trials took a process of their own. */
  restarts: number;
  /** Why nothing more can be tried, as a clause. */
  stuck?: string;
}

/** What is known so far about one test. */
export interface Entry {
  test: Test;
  group: number;
  green: TestResult<Observed>;
  /** Empty unless the green run passed. */
  records: CaseRecord[];
  execution: Execution;
  /** How often it failed on broken code, but in none of its checks. */
  strays: number;
  proof?: { trial: Trial; candidate: Candidate };
}

export function keyOf(mutant: Mutant): string {
  return `${mutant.operator} ${mutant.function}`;
}

export function openEntry(test: Test, group: number, green: TestResult<Observed>, routes: Route[]): Entry {
  const passed = green.status === "passed" ? green.cases.filter((item) => item.status === "passed") : [];
  const execution = executionOf(test, routes, passed);
  const entry: Entry = { test, group, green, records: [], execution, strays: 0 };
  // Cargo lists a function twice if it has `#[test]` twice.
  entry.records = distinct(passed, ({ id }) => id).map((item) => ({
    item,
    entry,
    candidates: execution.vacuous ? [] : candidatesOf(test, item),
    trials: new Map(),
    confirmed: new Set(),
    failedOnce: new Set(),
    repeatable: true,
    controlsOwed: 0,
    stumbles: 0,
    restarts: 0,
  }));
  return entry;
}

export function untried(record: CaseRecord): Candidate[] {
  return record.candidates.filter(({ mutant }) => !record.trials.has(keyOf(mutant)));
}

export function withResult(record: CaseRecord, result: Trial["result"]): Candidate[] {
  return record.candidates.filter(({ mutant }) => record.trials.get(keyOf(mutant))?.result === result);
}

/** Another error fails a test that passes with none, so it asks about the error only if there is one. */
export function isIdleFailure(record: CaseRecord, { mutant }: Candidate): boolean {
  const swallowed = record.trials.get(keyOf({ ...mutant, operator: "swallow" }));
  // Where it does demand an error, other code must have raised one too.
  const demands = record.entry.test.checks.some(({ claim, negated }) => /^(throws|present)$/.test(claim) && !negated);
  return mutant.operator === "reword" && swallowed?.result === "passed" && !demands;
}

/** An effect that an earlier run left behind hides that it was dropped, so such a miss is tried again. */
export function unconfirmed(record: CaseRecord): Candidate[] {
  return withResult(record, "passed").filter(
    ({ mutant, sharp }) => sharp && mutant.effect && !mutant.replays && !record.confirmed.has(keyOf(mutant)),
  );
}
