import { groupBy } from "../base/order.js";
import type { Test } from "../model/facts.js";
import type {
  Attempt,
  Mode,
  Mutant,
  Observed,
  Plan,
  ProductionFunction,
  Round,
  Route,
  Verdict,
} from "../model/prove.js";
import type { Candidate } from "./candidates.js";
import { isSuspect } from "./claims.js";
import {
  type CaseRecord,
  type Entry,
  isIdleFailure,
  keyOf,
  MAX_RESTARTS,
  openEntry,
  unconfirmed,
  untried,
  withResult,
} from "./ledger.js";
import type { TestResult } from "./match.js";
import { type Finding, Sweep } from "./sweep.js";
import { FLAKY, judge, OUT_OF_RESTARTS, TIMED_OUT, TOO_SLOW } from "./verdict.js";

/** A plan holds no more than this, so that it stays small where the first mutant will do. */
const MUTANTS_PER_PLAN = 200;
/** A few ride along, which spares a small project a round. More would hold the verdicts up. */
const EXTRAS_PER_PLAN = 8;
const CASES_PER_TEST = 100;
/** Two, so that a test which passes every other time shows itself. */
const FRESH_CONTROLS = 2;
/** Each round costs a start of the runner, so one that ended on a false lead is followed by a longer one. */
const WANTED_PER_STRAY = 8;
/** How long the trials of one case may take, going by its green run. Even a very slow one gets `MAX_RESTARTS`. */
const MILLISECONDS_PER_CASE = 30_000;
const MAX_STUMBLES = 2;
const MAX_TIME_OUTS = 3;

function isShared({ reach }: Candidate): boolean {
  return reach.caller === "shared";
}

function progressOf({ trials, confirmed, failedOnce, controlsOwed }: CaseRecord): number {
  return trials.size + confirmed.size + failedOnce.size - controlsOwed;
}

function trialsLeft({ item, trials }: CaseRecord): number {
  return Math.max(MAX_RESTARTS, Math.floor(MILLISECONDS_PER_CASE / item.milliseconds)) - trials.size;
}

/** A suspect has no check that a further mutant is likely to fail, so it is judged by those that it has met. */
function giveUp(record: CaseRecord, reason: string): void {
  if (isSuspect(record.entry.test) && record.failedOnce.size === 0)
    record.candidates = record.candidates.filter(({ mutant }) => record.trials.has(keyOf(mutant)));
  else record.stuck = reason;
}

function planOf(record: CaseRecord, mutants: Mutant[], extras: Mutant[] = []): Plan {
  return {
    case: record.item,
    group: record.entry.group,
    mutants,
    extras,
    wanted: 1 + WANTED_PER_STRAY * record.entry.strays,
    dependent: !record.repeatable,
    suspect: isSuspect(record.entry.test),
  };
}

/** Decides which mutants each test of one suite meets, round by round, and keeps the score. */
export class Schedule {
  private readonly entries = new Map<Test, Entry>();
  private readonly records = new Map<string, CaseRecord>();
  private readonly sweep: Sweep;

  /**
   * `isolated`: the engine gives every trial a process of its own, so none can leave anything behind for the next.
   * `focus`: only the functions that it accepts are searched for unnoticed mutants, and from the first round on.
   */
  constructor(
    private readonly isolated: boolean,
    private readonly focus?: (found: ProductionFunction) => boolean,
  ) {
    this.sweep = new Sweep(focus);
  }

  /** Takes a test's green run. */
  add(test: Test, green: TestResult<Observed>, routes: Route[] = []): void {
    const entry = openEntry(test, this.entries.size, green, routes);
    this.entries.set(test, entry);
    for (const record of entry.records) {
      this.records.set(record.item.id, record);
      this.sweep.add(record);
    }
  }

  /** The next round for the tests' verdicts, if any is needed. */
  next(): Round | undefined {
    const open = [...this.entries.values()]
      .filter((entry) => !entry.proof)
      .map((entry) => entry.records.filter((record) => !record.stuck));
    return this.warm(open) ?? this.fresh(open) ?? this.early(open);
  }

  /** The next round for the list of functions that nothing notices. */
  nextSweep(): Round | undefined {
    const plans = [...this.sweep.extras(true)].map(([record, extras]) => planOf(record, [], extras));
    return this.round("warm", plans);
  }

  private round(mode: Mode, plans: Plan[]): Round | undefined {
    return plans.length > 0 ? { mode, plans } : undefined;
  }

  private warm(open: CaseRecord[][]): Round | undefined {
    const work = open.flatMap((records) =>
      records
        .filter((record) => record.repeatable && record.controlsOwed === 0)
        .map((record) => ({ record, candidates: untried(record).filter((candidate) => !isShared(candidate)) }))
        .filter(({ candidates }) => candidates.length > 0)
        .slice(0, CASES_PER_TEST),
    );
    const extras = this.sweep.extras(this.focus !== undefined);
    const plans = work.map(({ record, candidates }) => {
      const mutants = candidates.slice(0, Math.min(MUTANTS_PER_PLAN, trialsLeft(record))).map(({ mutant }) => mutant);
      return planOf(record, mutants, extras.get(record)?.slice(0, this.focus ? undefined : EXTRAS_PER_PLAN));
    });
    return this.round("warm", plans);
  }

  private fresh(open: CaseRecord[][]): Round | undefined {
    // A control shows nothing beside a mutant that may disturb it, so controls have rounds of their own.
    const controls = open.flat().filter((record) => record.controlsOwed > 0);
    if (controls.length > 0) return { mode: "fresh", plans: controls.map((record) => planOf(record, [])) };
    const plans = open.flatMap((records) => {
      const exhausted = records.every((record) => untried(record).length === 0);
      return records.flatMap((record) => {
        const own = untried(record).filter((candidate) => !isShared(candidate));
        const [first] = [...own, ...(exhausted ? unconfirmed(record) : [])];
        return first ? [planOf(record, [first.mutant])] : [];
      });
    });
    return this.round("fresh", plans);
  }

  private early(open: CaseRecord[][]): Round | undefined {
    const waiting = open.flat().filter((record) => untried(record).length > 0);
    const plans = [...groupBy(waiting, (record) => record.item.file).values()].flatMap((records) => {
      const { mutant } = untried(records[0] as CaseRecord)[0] as Candidate;
      const wants = (record: CaseRecord): boolean =>
        untried(record).some((found) => keyOf(found.mutant) === keyOf(mutant));
      return records.filter(wants).map((record) => planOf(record, [mutant]));
    });
    return this.round("early", plans);
  }

  /** Takes what came of a round. `complete` is false when it was cut short from outside. */
  record(round: Round, attempts: Attempt[], complete: boolean): void {
    const polluted = attempts.some((attempt) => attempt.red === "after");
    let advanced = false;
    for (const attempt of attempts) {
      const record = this.records.get(attempt.case) as CaseRecord;
      const before = progressOf(record);
      if (attempt.red) this.noteRed(record, round.mode, attempt.red === "before" && polluted);
      else this.noteTrials(record, round.mode, attempt);
      advanced ||= attempt.red !== undefined || progressOf(record) > before;
    }
    for (const plan of complete && !advanced ? round.plans : []) {
      const record = this.records.get(plan.case.id) as CaseRecord;
      if (++record.stumbles >= MAX_STUMBLES) record.stuck = "did not run: its runner did not run it a second time";
    }
  }

  private noteRed(record: CaseRecord, mode: Mode, byAnother: boolean): void {
    if (mode !== "warm") record.stuck = FLAKY;
    record.repeatable = byAnother && ++record.stumbles < MAX_STUMBLES;
    record.controlsOwed = FRESH_CONTROLS;
  }

  private noteTrials(record: CaseRecord, mode: Mode, { trials }: Attempt): void {
    if (mode === "fresh" && trials.length === 0) record.controlsOwed--;
    for (const trial of trials) {
      const key = keyOf(trial.mutant);
      const candidate = record.candidates.find(({ mutant }) => keyOf(mutant) === key);
      this.sweep.note(trial);
      if (trial.stray) record.entry.strays++;
      // One failure may be chance, so the mutant stays to be tried.
      if (candidate && trial.result === "failed" && !record.failedOnce.has(key)) {
        record.failedOnce.add(key);
        // A miss that a new process has put in doubt is tried again in one.
        if (mode === "warm") record.trials.delete(key);
        continue;
      }
      if (mode !== "warm" || this.isolated) record.confirmed.add(key);
      if (trial.result !== "unapplied" || !record.trials.has(key)) record.trials.set(key, trial);
      if (candidate && trial.result === "failed" && !isIdleFailure(record, candidate))
        record.entry.proof ??= { trial, candidate };
      if (mode !== "warm" && !this.isolated && ++record.restarts >= MAX_RESTARTS) giveUp(record, OUT_OF_RESTARTS);
    }
    if (trialsLeft(record) <= 0 && untried(record).length > 0) giveUp(record, TOO_SLOW);
    if (withResult(record, "timed-out").length >= MAX_TIME_OUTS) record.stuck = TIMED_OUT;
  }

  testOf(attempt: Attempt): Test {
    return (this.records.get(attempt.case) as CaseRecord).entry.test;
  }

  verdicts(quick = false): Verdict[] {
    return [...this.entries.values()].map((entry) => judge(entry, quick));
  }

  findings(): Finding[] {
    return this.sweep.findings();
  }
}
