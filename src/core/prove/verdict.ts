import type { Check, Test } from "../model/facts.js";
import type { Change, Reach, Trial, Verdict } from "../model/prove.js";
import {
  type Candidate,
  claimsAbsence,
  isLenient,
  isOwn,
  isSuspect,
  resultReader,
  shortName,
  subjectsOf,
  unquoted,
} from "./candidates.js";
import { type CaseRecord, type Entry, keyOf, unconfirmed, untried, withResult } from "./ledger.js";

export const OUT_OF_TIME = "the time budget ran out";
export const TIMED_OUT = "timed out on broken code";
const OUT_OF_MEMORY = "used too much memory on broken code; see --max-memory";
const NO_FIT = "no suitable mutation";
const ELSEWHERE = "a condition, such as the platform, kept its assertions from running";
const MISSES_SHOWN = 3;

const NOT_GREEN = { failed: "fails on unchanged code", broken: "did not build or load", absent: "did not run" };
/** No mutant of a constructor changes the class. */
const CLASS_OF = /^(constructor|prototype|__class__)$/;

const EARLIER_STATE = /^(orig|before|prev|initial|saved|old)|before$/i;

export function inconclusive(test: Test, reason: string, trials = 0): Verdict {
  return { test, outcome: "inconclusive", reason, changes: [], trials };
}

function changeOf({ reach }: Candidate, trial: Trial): Change {
  return { function: reach.function, change: trial.change ?? "was broken" };
}

/** The audit puts a constant's value in its place, so it is not always among the test's targets. */
function namesConstant({ test, lines }: Entry, code = ""): boolean {
  const isOwnValue = (name: string): boolean => {
    const declares = new RegExp(`^((const|let|var) )?${name} ?= ?(.*[^([{,])$`);
    const value = lines.map((line) => declares.exec(line)?.[3]).find(Boolean);
    return (
      value !== undefined &&
      !/\brequire\(|\b[A-Z]\w*\b(?!\()/.test(unquoted(value)) &&
      !test.targets.some((target) => value.includes(target.name))
    );
  };
  return (unquoted(code).match(/\b([A-Z][A-Z\d_]{2,}|__\w+__)\b/g) ?? []).some((name) => !isOwnValue(name));
}

/** What the test calls to fill a variable, where no function of that name ran: a dataclass has no constructor to break. */
function makersOf(variable: string, { test, lines, records }: Entry): string[] {
  const reached = new Set(
    records.flatMap(({ item }) => item.reaches.flatMap((reach) => reach.function.name.split(/\W+/))),
  );
  return lines.slice(test.startLine - 1, test.endLine).flatMap((line) => {
    const [, filled, maker = ""] = /(\w+) :?= (?:new |&)?(?:\w+\.)*(\w+) ?[({]/.exec(line) ?? [];
    return filled === variable && !reached.has(maker) ? [maker] : [];
  });
}

/** Whether it looks at something of the product that no mutant touches: a constant, or a re-exported function. */
function readsConstant({ subject }: Check, entry: Entry): boolean {
  const { test, records } = entry;
  const [path = ""] = subject.split("(");
  const reached = new Set(records.flatMap(({ item }) => item.reaches.map(shortName)));
  const names = path.split(/[.[]/).filter((name) => !reached.has(name));
  if (subject.split(".").some((name) => CLASS_OF.test(name))) return true;
  const named = [...names, ...makersOf(path.replace(/[.[].*/, ""), entry)];
  return names.some((name) => namesConstant(entry, name)) || test.targets.some((target) => named.includes(target.name));
}

/** As after `want := got`. */
function comparesWithAlias({ subject, expected }: Check, { test, lines }: Entry): boolean {
  return lines.slice(test.startLine - 1, test.endLine).some((line) => {
    const names = /(\w+) :?= (\w+);?\s*$/.exec(line)?.slice(1) ?? [];
    return [subject, expected].every((name) => names.some((each) => each === name));
  });
}

/** Why a test that may pin a value could miss every mutant and still be sound. */
function benefitOfDoubt(entry: Entry): string | undefined {
  const { test, records, lines } = entry;
  const real = test.checks.filter((check) => check.strength === "real");
  if (real.some((check) => check.claim === "compiles")) return "the compiler checks it";
  if (real.some(claimsAbsence)) {
    return "it checks that something does not happen";
  }
  // A mutant that changed the class would have failed it.
  if (real.some(({ claim }) => claim === "type") && !isLenient(test))
    return "it checks a class, and no mutant gave another";
  if (real.some(({ expected }) => EARLIER_STATE.test(String(expected)))) return "it may check that nothing changes";
  if (real.some((check) => readsConstant(check, entry)))
    return "it checks something that is not a function of the project";
  if (real.length > 0 && !isLenient(test) && records.some(({ item }) => item.program))
    return "it may check what a program does outside its functions";
  const pinsValue = real.length === 0 || real.some(({ claim, negated }) => negated || claim !== "present");
  for (const record of records) {
    const readsResult = resultReader(test, record.item, lines);
    // What lies between them is no function of ours: a derived serializer, say.
    const relates = ({ subject, expected = "" }: Check): boolean => readsResult(subject) && readsResult(expected);
    if (real.some((check) => relates(check) && !comparesWithAlias(check, entry)))
      return "it compares two values that every mutant changes alike";
    const needsEffect = withResult(record, "crashed").some(({ sharp, mutant }) => sharp && mutant.effect);
    if (needsEffect && pinsValue && real.some(({ subject }) => !readsResult(subject)))
      return "it may check an effect, and it crashed without that effect";
    for (const reach of subjectsOf(test, record.item)) {
      const ofIt = (result: Trial["result"]): boolean =>
        withResult(record, result).some((found) => found.reach === reach && found.sharp && !found.mutant.effect);
      if (reach.opaque && !isLenient(test)) return `there is no wrong value for what \`${reach.function.name}\` gives`;
      if (pinsValue && ofIt("crashed") && !ofIt("passed"))
        return `every wrong result of \`${reach.function.name}\` crashed other code`;
    }
  }
  const missedValue = (record: CaseRecord): boolean =>
    withResult(record, "passed").some(({ sharp, mutant }) => sharp && !mutant.effect);
  return real.length > 0 && !records.some(missedValue) ? "it may check that nothing changes" : undefined;
}

/** Why a test that has noticed nothing cannot be accused. */
function obstacleTo(entry: Entry): string | undefined {
  const { test, records } = entry;
  if (records.some(({ trials }) => [...trials.values()].some((trial) => trial.outOfMemory))) return OUT_OF_MEMORY;
  const stuck = records.find((record) => record.stuck)?.stuck;
  if (stuck) return stuck;
  const blind = records.find(({ item }) => item.blind)?.item.blind;
  if (blind) return `${blind}, which crucible cannot follow`;
  if (records.some((record) => withResult(record, "timed-out").length > 0)) return TIMED_OUT;
  if (entry.execution.elsewhere) return `${NO_FIT}: ${ELSEWHERE}`;
  if (records.every(({ item }) => !item.reaches.some((reach) => isOwn(test, reach)))) {
    const named = test.checks.some(
      ({ subject, expected }) => namesConstant(entry, subject) || namesConstant(entry, expected),
    );
    const usesProduct =
      !isSuspect(test) &&
      (test.targets.length > 0 || named || records.some(({ item }) => item.touches || item.reaches.length > 0));
    return usesProduct ? `${NO_FIT}: it uses production code, but calls no function that can be broken` : undefined;
  }
  if (entry.strays > 0 && !isSuspect(test)) return "it failed on broken code, but not in one of its own assertions";
  if (missesOf(entry).length === 0) return NO_FIT;
  const doubt = isSuspect(test) ? undefined : benefitOfDoubt(entry);
  return doubt && `${NO_FIT}: ${doubt}`;
}

/** One miss for each function: a wrong value before a dropped effect, and what a check looks at before the rest. */
function missesOf({ test, records }: Entry): Change[] {
  const checked = (reach: Reach): boolean => test.checks.some(({ subject }) => subject.includes(shortName(reach)));
  const weight = ({ mutant, reach }: Candidate): number => (mutant.effect ? 2 : 0) + (checked(reach) ? 0 : 1);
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
    lenient: changes.length > 0 && isLenient(test),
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
