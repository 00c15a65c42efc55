import type { Lookup } from "../flow/lookup.js";
import { involves } from "../flow/origin.js";
import { outwards } from "../flow/regions.js";
import type { Declared } from "../flow/suite.js";
import { lostIn } from "../flow/tasks.js";
import type { Observation, Trace } from "../flow/trace.js";
import { nameOf, PRODUCTION, type Result, type Value } from "../flow/values.js";
import type { Strength } from "../model/facts.js";
import type { ReasonId } from "../model/reasons.js";
import { eitherOf, hasFallback, withFallbacks } from "./alternatives.js";
import { fateOf, pathFrom } from "./answer.js";
import { type Atom, clausesOf, isSuccessCheck } from "./claims.js";
import { isConditional } from "./conditional.js";
import { dependsOnKind } from "./matchers.js";
import { onPlatformAlone } from "./platform.js";
import { type Grade, gradeAtom } from "./strength.js";
import { gradeSuccess, isParsed, relaysVerdict } from "./success.js";
import { callBehind, unitOf } from "./unit.js";

/** From what was observed in one test to its checks and their worth. */

export interface Graded extends Grade {
  seen: Observation;
  atom: Atom;
  conditional: boolean;
}

export type Settled = Graded & { strength: Strength };

export function gradeChecks(lookup: Lookup, trace: Trace, unabridged = false): Settled[] {
  markLost(trace);
  const counted = trace.observations.filter((seen) => counts(trace, seen));
  const observed = counted.length > 0 ? counted : trace.logged;
  function grade(curious: boolean): Graded[] {
    const graded: Graded[] = [];
    for (const seen of observed) graded.push(...gradeObservation(lookup, trace, seen, curious));
    return graded;
  }
  const quick = grade(false);
  const plainlyReal = quick.some(
    ({ strength, atom }) => strength === "real" && isPlain(atom) && !dependsOnKind(lookup, atom),
  );
  const graded = settleSuccess(
    lookup,
    trace,
    plainlyReal && !unabridged && !observed.some(hasFallback) ? quick : withFallbacks(grade(true)),
  );
  const checks = withoutMarkers(trace, onPlatformAlone(lookup, trace, graded));
  for (const check of checks) check.conditional = isConditional(trace, check.seen);
  return checks;
}

/** Whether a claim is real whatever production code returns. */
function isPlain({ claim, negated }: Atom): boolean {
  return claim === "truthy" ? negated : claim !== "type" && claim !== "at-least" && claim !== "present";
}

function markLost(trace: Trace): void {
  for (const task of trace.tasks) for (const seen of lostIn(trace, task)) seen.lost ??= task.reason;
  for (const [index, seen] of trace.observations.entries()) {
    // A failure skips the check after it, which a plan then misses.
    const isMissed = trace.countsChecks && trace.observations[index + 1]?.capture === seen.capture;
    for (let capture = seen.capture; capture && !seen.lost && !isMissed; capture = capture.parent)
      if (capture.spares !== seen.library) seen.lost = capture.loses;
    // The compiler checks it whether or not it runs.
    if (seen.claim === "compiles") seen.lost = undefined;
  }
}

/** A check on setup that cannot fail is no loss. */
function isMerelyPrecondition(trace: Trace, seen: Observation): boolean {
  if (seen.incidental) return true;
  return isSuccessCheck(seen) && seen.claim !== "present" && trace.observations.some((other) => !other.lost);
}

/** A bare panic that is lost in one of these ways was put there on purpose, as to poison a lock. */
const STAGED = new Set<ReasonId | undefined>(["unjoined", "outcome-dropped", "after-return"]);

/** A helper refuses to go on, for a reason of its own, before any production code has run. */
function guardsSetup({ calls }: Trace, seen: Observation): boolean {
  const { helper, byFailure, after, origin, region, subject, library } = seen;
  const raisesAgain = library === "globals" && subject.value.kind === "unknown" && subject.value.caught;
  const isOnOwnWork = byFailure ? !(origin & PRODUCTION) : raisesAgain;
  if (!helper || !isOnOwnWork || after > 0 || calls.length === 0) return false;
  return !outwards(region).some(({ kind }) => kind === "callback");
}

function counts(trace: Trace, seen: Observation): boolean {
  // `satisfies` and `@ts-expect-error` are mostly about a test's input, and are its claim only if it has no other.
  const isOnTypes = ({ claim, lost }: Observation): boolean => claim === "compiles" || lost?.is === "answer-dropped";
  if (seen.claim === "compiles" && seen.incidental) return !seen.helper && trace.observations.every(isOnTypes);
  // A comparison may be written only for the compiler to refuse it.
  if (seen.lost?.is === "answer-dropped" && trace.observations.some(({ claim }) => claim === "compiles")) return false;
  if (seen.lastResort && trace.observations.some((other) => other.phase === "body" && !other.lastResort)) return false;
  if (seen.claim === "verified") return !trace.observations.some((other) => other.expectation);
  if (seen.unverified || (seen.lost && isMerelyPrecondition(trace, seen))) return false;
  // A fake refuses its input, and the test's own handler of requests or events deals with that.
  const isHandled = seen.lost?.is === "swallowed" && outwards(seen.region).some(({ given }) => given);
  if (isHandled && seen.byFailure && seen.library === "globals") return false;
  if (seen.outright && STAGED.has(seen.lost?.is)) return false;
  if (seen.phase === "body") return !guardsSetup(trace, seen);
  if (seen.lost || seen.incidental) return false;
  // A hook counts for a test only where it looks at what that test worked on.
  const worked = (part: Value): boolean => trace.touched.has(part);
  // A trap that a hook lays in a callback is the check of a test that has no other.
  const trap = (): boolean =>
    seen.region?.kind === "callback" && trace.observations.every(({ phase }) => phase !== "body");
  // An empty spec only names what the hooks around it check.
  const { body, declaration } = trace.test as Declared;
  if (!declaration && body?.kind === "closure" && body.node.body.length === 0) return true;
  if (seen.phase === "setup") return seen.expectation === true || (seen.claim === "satisfies" && trap());
  return involves(seen.subject.value, worked);
}

function gradeObservation(lookup: Lookup, trace: Trace, seen: Observation, curious: boolean): Graded[] {
  const grading = { lookup, trace, seen, curious };
  return clausesOf(seen).map((alternatives) => {
    const graded = alternatives.map((atom): Graded => {
      if (seen.phase === "teardown") atom.origin |= PRODUCTION;
      const { strength, reason } = gradeAtom(grading, atom);
      return { strength, reason, seen, atom, conditional: false };
    });
    return graded.length === 1 ? (graded[0] as Graded) : eitherOf(graded);
  });
}

/** It guards something that production code is yet to be given. */
function isOnInput({ calls, fates }: Trace, { atom, seen }: Graded): boolean {
  const later = calls.slice(seen.after).some(({ value }) => fates?.calls.get(value)?.cleanup === false);
  return later && (seen.incidental || !(seen.origin & PRODUCTION)) && atom.subject.value.kind !== "choice";
}

function settleSuccess(lookup: Lookup, trace: Trace, graded: Graded[]): Settled[] {
  const real = graded.some(({ strength }) => strength === "real");
  if (real) return graded.filter((check): check is Settled => check.strength !== "success");
  const calls = new Map<Graded, Result | undefined>();
  for (const check of graded) if (check.strength === "success") calls.set(check, callBehind(check.atom.subject.value));
  const unit = calls.size === 0 ? undefined : unitOf(lookup, trace);
  const unitIsChecked = [...calls.values()].includes(unit);
  // A check on an earlier call never clears a test, but it does show that the call ran, unless the unit is ignored.
  const ignoresUnit = unit && trace.fates && fateOf(trace.fates, (value) => pathFrom(unit, value) !== undefined);
  // An `unwrap`, or a helper's check, on an earlier call only guards the setup.
  const checked = [...calls].flatMap(([{ seen }, call]) => (call && !seen.incidental && !seen.helper ? [call] : []));
  const last = checked.findLast((call) => trace.fates?.calls.get(call)?.cleanup === false) ?? checked.at(-1);
  const order = (call: Result | undefined): number => trace.calls.findIndex(({ value }) => value === call);
  // As a scanner's `Err` does, a later call may tell how the unit's work ended.
  const endsWork = ignoresUnit !== "printed" && order(last) > order(unit);
  // It holds the function to account, and only logs how one more call ends.
  const isSameUnit = ignoresUnit === "printed" && !!last && !!unit && nameOf(last) === nameOf(unit);
  // Go checks every error as a matter of course. A last call with no input may only close what the test is about.
  const guardsInput =
    lookup.dialect.errorValues && unit && unit.args.length > 0 && involves(unit, (part) => part === last);
  const lastChecked = unitIsChecked || guardsInput || (ignoresUnit && !endsWork && !isSameUnit) ? undefined : last;
  const closing = graded.findLast(({ seen }) => !seen.deferred && seen.phase === "body");
  return graded.flatMap((check) => {
    if (check.strength !== "success") return [check as Settled];
    const call = calls.get(check);
    check.seen.call = trace.calls.find((other) => other.value === call);
    const stated = !check.seen.incidental && !check.seen.helper;
    const ran: Grade = { strength: "ran", reason: { is: "only-succeeds" } };
    let grade: Grade | undefined;
    if (call && call === unit) grade = gradeSuccess(lookup, trace, call);
    else if (call ? relaysVerdict(call) : stated && check === closing && isParsed(lookup, check.atom))
      grade = { strength: "real" };
    else if (call && unit && call === lastChecked) grade = ran;
    else if (!call && isOnInput(trace, check)) grade = undefined;
    else if (
      !call &&
      !lastChecked &&
      !(unit && (unitIsChecked || ignoresUnit)) &&
      (stated ||
        ((check.atom.origin & PRODUCTION || (trace.calls.length === 0 && !check.seen.incidental)) &&
          calls.size === graded.length))
    )
      grade = ran;
    return grade ? [{ ...check, ...grade } as Settled] : [];
  });
}

/** Production code has no part in it. */
function isIdle({ strength }: Settled): boolean {
  return strength === "tautology" || strength === "mocked";
}

/** A constant check may only mark that a place was reached, and a helper's check on its own arguments is no verdict. */
function withoutMarkers(trace: Trace, checks: Settled[]): Settled[] {
  if (checks.every(({ strength, seen }) => strength === "real" && !seen.reached)) return checks;
  const stated = checks.filter(({ seen }) => !seen.reached);
  const markerOf = (check: Settled): Settled | undefined =>
    trace.planned ? asPlannedMarker(check, stated.length === 1) : undefined;
  const live = checks.some((check) =>
    isIdle(check) ? markerOf(check)?.strength === "real" : check.strength !== "inert",
  );
  const saysMore = stated.some((check) => !isIdle(check) && (trace.planned || check.strength === "real"));
  return checks.flatMap((check) => {
    const { seen, strength } = check;
    if (seen.reached && saysMore) return [];
    // An `unwrap` or `?` on the test's own value only gets at that value.
    if (seen.incidental && (strength === "tautology" || check.reason?.is === "copy-in-test")) return [];
    // A helper that looks at its arguments only guards the setup, if the test goes on to something else.
    const goesOn = seen.after < trace.calls.length || checks.some((other) => !other.seen.helper);
    if (seen.helper && check.reason?.is === "own-literals" && goesOn) return [];
    const excusable = strength === "inert" && live && (seen.helper || trace.planned);
    if (!isIdle(check) && !excusable) return [check];
    const marker = markerOf(check);
    if (marker) return [marker];
    return live && (trace.planned || isBeside(check)) ? [] : [check];
  });
}

/** Under a plan, any check shows that other code took the test to the place where it stands. */
function asPlannedMarker(check: Settled, alone: boolean): Settled | undefined {
  const regions = outwards(check.seen.region);
  const called = regions.some((region) => region.kind === "callback");
  const chosen = regions.some((region) => region.origin & PRODUCTION && region.condition);
  if (!called && !chosen) return undefined;
  return alone && !chosen && !regions.some((region) => region.event)
    ? { ...check, strength: "ran", reason: { is: "only-callback-ran" } }
    : { ...check, strength: "real", reason: undefined };
}

const ABOUT_SETUP = new Set<ReasonId | undefined>(["own-literals", "read-back", "fresh-mock", "checked-too-early"]);

/** Whether an idle check, next to a live one, is a look at the setup or a marker, and not a claim gone wrong. */
function isBeside({ seen, strength, reason }: Settled): boolean {
  const onItsOwn = !seen.helper && !seen.byFailure && !seen.region;
  return !onItsOwn || strength === "mocked" || ABOUT_SETUP.has(reason?.is);
}
