import type { Check, Test } from "../model/facts.js";
import type { Change, Reach, Trial, Verdict } from "../model/prove.js";
import { verdictOf } from "../verdict/judge.js";
import { type Candidate, isOwn, subjectsOf } from "./candidates.js";
import {
  asksForTruth,
  boundedActs,
  claimsAbsence,
  excludesOneValue,
  isCircular,
  isConditional,
  isExact,
  isLenient,
  isSuspect,
  readBy,
  readsDeclared,
  realChecks,
} from "./claims.js";
import { type Entry, isIdleFailure, keyOf, MAX_RESTARTS, unconfirmed, untried, withResult } from "./ledger.js";

export const OUT_OF_TIME = "the time budget ran out";
export const TIMED_OUT = "timed out on broken code";
const EXHAUSTED = {
  memory: "used too much memory on broken code; see --max-memory",
  disk: "wrote too much to the disk on broken code",
};
export const FLAKY = "flaky: it passed, then failed on the same code";
export const OUT_OF_RESTARTS = `timed out: it needs a new process for each mutant, and ${MAX_RESTARTS} were not enough`;
export const TOO_SLOW = "timed out: it is too slow to be run with every mutant";
/** These may come of the machine, so another run may give a verdict. */
export const TRANSIENT_REASONS = new Set([OUT_OF_TIME, TIMED_OUT, FLAKY, OUT_OF_RESTARTS, ...Object.values(EXHAUSTED)]);
const NO_FIT = "no suitable mutation";
const ELSEWHERE = "a condition, such as the platform, kept its assertions from running";
const MISSES_SHOWN = 3;

const NOT_GREEN = { failed: "fails on unchanged code", broken: "did not build or load", absent: "did not run" };

export function inconclusive(test: Test, reason: string, trials = 0): Verdict {
  return { test, outcome: "inconclusive", reason, changes: [], trials };
}

function changeOf({ reach }: Candidate, trial: Trial): Change {
  return { function: reach.function, change: trial.change ?? "was broken" };
}

/** The mutants that it may be accused of missing. */
function missedBy({ records }: Entry): Candidate[] {
  return records.flatMap((record) => withResult(record, "passed")).filter(({ sharp }) => sharp);
}

/** Why the test may never have seen a wrong result of this function. */
function gapIn(reach: Reach, { records }: Entry): string | undefined {
  const gave = (result: Trial["result"]): boolean =>
    records.some((record) =>
      withResult(record, result).some((found) => found.reach === reach && found.sharp && !found.mutant.effect),
    );
  const { name } = reach.function;
  if (reach.opaque) return `there is no wrong value for what \`${name}\` gives`;
  return gave("crashed") && !gave("passed") ? `every wrong result of \`${name}\` crashed other code` : undefined;
}

function subjectsIn({ test, records }: Entry): Reach[] {
  return records.flatMap(({ item }) => subjectsOf(test, item));
}

function nearestTo(check: Check, { test, records }: Entry): Reach[][] {
  // A field may have the name of a function that the test never calls.
  const isCalled = (reach: Reach): boolean => reach.caller !== "inside" && isOwn(test, reach);
  return readBy(
    test,
    check,
    records.flatMap(({ item }) => item.reaches.filter(isCalled)),
  );
}

function asksForTruthOfCall(check: Check, reaches: Reach[]): boolean {
  return asksForTruth(check, reaches) && check.terms?.subject.is === "call";
}

/** It passes without the effect that its bounds are about, or without the error that it asks about. */
function missedItsPoint(entry: Entry): boolean {
  const acts = boundedActs(entry.test, subjectsIn(entry));
  return (
    missedBy(entry).some(({ mutant, reach }) => mutant.effect && acts.includes(reach)) ||
    entry.records.some((record) => withResult(record, "failed").some((found) => isIdleFailure(record, found)))
  );
}

/** Why a check that the audit accepts may be sound, although it held for every mutant. */
function excuseFor(check: Check, entry: Entry): string | undefined {
  const { test } = entry;
  const { claim } = check;
  if (claim === "compiles") return "the compiler checks it";
  const missed = missedBy(entry).filter(({ mutant }) => !mutant.effect);
  const missedSuccess = missed.some(({ mutant }) => mutant.operator === "swallow");
  if ((missedSuccess && isConditional(test)) || missedItsPoint(entry)) return undefined;
  if (claimsAbsence(check) && !isLenient(test)) return "it checks that something does not happen";
  const sides = nearestTo(check, entry);
  if (readsDeclared(check) && sides.length === 0) return "it checks something that is not a function of the project";
  if (isLenient(test)) return undefined;
  // A mutant that changed the class would have failed it.
  if (claim === "type") return "it checks a class, and no mutant gave another";
  if (claim === "throws") return missedSuccess ? undefined : "no mutant took its error away";
  const read = sides.flat();
  // Any wrong result will do for this. A function that hands back what it was given has only its effect to break.
  const isTruth = asksForTruthOfCall(check, read);
  if (isTruth && missed.some(({ reach }) => read.includes(reach))) return undefined;
  const gap = subjectsIn(entry)
    .map((reach) => read.includes(reach) && gapIn(reach, entry))
    .find(Boolean);
  if (gap || isTruth) return gap || undefined;
  const changed = sides.filter((side) => missed.some(({ reach }) => side.includes(reach))).length;
  if (changed > 0 && isCircular(check, test, subjectsIn(entry))) return undefined;
  if (changed === 2) return "it compares two values that every mutant changes alike";
  const unchanged = changed === 0 ? sides.length > 0 || !excludesOneValue(check) : isExact(check);
  return unchanged ? "no mutant changed the value that it checks" : undefined;
}

/** Why a test that may pin a value could miss every mutant and still be sound. */
function benefitOfDoubt(entry: Entry): string | undefined {
  const real = realChecks(entry.test);
  // Without one, its checks are in code that the audit could not read, and may look at any result.
  const excuses =
    real.length > 0
      ? real.map((check) => excuseFor(check, entry))
      : subjectsIn(entry).map((reach) => gapIn(reach, entry));
  return excuses.find(Boolean);
}

/** Each of its checks looks at a result that was made wrong, so code that we do not see cannot be what it is about. */
function sawOnlyMisses(entry: Entry): boolean {
  const { test } = entry;
  const wrong = missedBy(entry).flatMap(({ mutant, reach }) => (mutant.effect ? [] : reach));
  return (
    test.checks.length > 0 &&
    test.checks.every((check) =>
      nearestTo(check, entry)
        .flat()
        .some((reach) => wrong.includes(reach)),
    )
  );
}

/** Its checks are of a kind that may say little on purpose, or that the audit only warns of. */
function saysLittle(entry: Entry): boolean {
  const { test } = entry;
  const [real, subjects] = [realChecks(test), subjectsIn(entry)];
  if (real.length === 0) return verdictOf(test) === "unverified-output";
  // A value that we cannot see into may be a handle, or a match that might not have been found.
  const opaque = subjects.filter((reach) => reach.opaque);
  const isIdle = (check: Check): boolean => isCircular(check, test, subjects) || asksForTruthOfCall(check, opaque);
  return isLenient(test) || isConditional(test) || missedItsPoint(entry) || real.every(isIdle);
}

/** Why a test that has noticed nothing cannot be accused. */
function obstacleTo(entry: Entry): string | undefined {
  const { test, records } = entry;
  const [exhausted] = records.flatMap(({ trials }) => [...trials.values()].flatMap((trial) => trial.exhausted ?? []));
  if (exhausted) return EXHAUSTED[exhausted];
  const stuck = records.find((record) => record.stuck)?.stuck;
  if (stuck) return stuck;
  const blind = records.find(({ item }) => item.blind)?.item.blind;
  if (blind && !sawOnlyMisses(entry)) return `${blind}, which crucible cannot follow`;
  if (records.some((record) => withResult(record, "timed-out").length > 0)) return TIMED_OUT;
  if (entry.execution.elsewhere) return `${NO_FIT}: ${ELSEWHERE}`;
  if (records.every(({ item }) => !item.reaches.some((reach) => isOwn(test, reach)))) {
    const usesProduct =
      (!isSuspect(test) || (test.grounds?.modesty !== undefined && test.checks.some(readsDeclared))) &&
      (test.targets.length > 0 ||
        test.checks.some(readsDeclared) ||
        records.some(({ item }) => item.touches || item.reaches.length > 0));
    return usesProduct ? `${NO_FIT}: it uses production code, but calls no function that can be broken` : undefined;
  }
  if (entry.strays > 0 && !isSuspect(test) && !saysLittle(entry))
    return "it failed on broken code, but not in one of its own assertions";
  if (missedBy(entry).length === 0) return NO_FIT;
  const doubt = isSuspect(test) ? undefined : benefitOfDoubt(entry);
  return doubt && `${NO_FIT}: ${doubt}`;
}

/** One miss for each function: a wrong value before a dropped effect, and what a check looks at before the rest. */
function missesOf(entry: Entry): Change[] {
  const { test, records } = entry;
  const read = test.checks.flatMap((check) => nearestTo(check, entry).flat());
  // With no check to go by, the last call is the one under test.
  const [unit] = test.checks.length === 0 ? subjectsIn(entry) : [];
  const weight = ({ mutant, reach }: Candidate): number =>
    (mutant.effect ? 2 : 0) + (read.includes(reach) ? 0 : 1) - (reach === unit ? 3 : 0);
  const misses = records
    .flatMap((record) => withResult(record, "passed").map((candidate) => ({ candidate, record })))
    .filter(({ candidate }) => candidate.sharp)
    .sort((a, b) => weight(a.candidate) - weight(b.candidate));
  const firsts = new Map<string, Change>();
  for (const { candidate, record } of misses) {
    const { mutant } = candidate;
    if (!firsts.has(mutant.function)) {
      firsts.set(mutant.function, changeOf(candidate, record.trials.get(keyOf(mutant)) as Trial));
    }
  }
  return [...firsts.values()].slice(0, MISSES_SHOWN);
}

function outcomeOf(entry: Entry, quick: boolean): Verdict {
  const { test, green, records, proof, execution } = entry;
  const trials = records.reduce((sum, record) => sum + record.trials.size, 0);
  if (green.status !== "passed") {
    return inconclusive(test, [NOT_GREEN[green.status], green.detail].filter(Boolean).join(": "));
  }
  if (execution.vacuous) return { test, outcome: "unreached", changes: [], trials };
  if (quick && execution.elsewhere) return inconclusive(test, ELSEWHERE);
  if (quick && !execution.watched) return inconclusive(test, "it has no assertion that crucible can watch");
  if (quick) return { test, outcome: "executed", changes: [], trials };
  if (proof) {
    const { candidate, trial } = proof;
    return { test, outcome: "proven", changes: [changeOf(candidate, trial)], check: trial.check, trials };
  }
  if (records.some((record) => !record.stuck && untried(record).length > 0)) {
    return inconclusive(test, OUT_OF_TIME, trials);
  }
  const obstacle = obstacleTo(entry);
  if (obstacle) return inconclusive(test, obstacle, trials);
  if (records.some((record) => unconfirmed(record).length > 0)) return inconclusive(test, OUT_OF_TIME, trials);
  const changes = missesOf(entry);
  return {
    test,
    outcome: changes.length > 0 ? "survived" : "unreached",
    changes,
    lenient: changes.length > 0 && saysLittle(entry),
    trials,
  };
}

/** `quick`: no code was to be broken. */
export function judge(entry: Entry, quick = false): Verdict {
  const verdict = { ...outcomeOf(entry, quick), quick };
  const { unexecuted, vacuous } = entry.execution;
  // Where it ran no production code, that is the defect.
  const shown = unexecuted.length > 0 && (vacuous || verdict.outcome !== "unreached");
  return shown ? { ...verdict, unexecuted } : verdict;
}
