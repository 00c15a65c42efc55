import { type Guard, type Machine, outwards } from "../flow/machine.js";
import { involves, originOf, unaliased } from "../flow/origin.js";
import type { Observation, Trace } from "../flow/trace.js";
import { constantOf, PRODUCTION, type Result, type Value } from "../flow/values.js";
import type { Strength } from "../model/facts.js";
import { type Atom, clausesOf } from "./claims.js";
import { type Grade, gradeAtom } from "./strength.js";
import { callBehind, gradeSuccess, unitOf } from "./success.js";

/** From what was observed in one test to its checks and their worth. */

export interface Graded extends Grade {
  seen: Observation;
  atom: Atom;
  conditional: boolean;
}

export type Settled = Graded & { strength: Strength };

const WEAKEST_FIRST: Grade["strength"][] = [
  "inert",
  "tautology",
  "mocked",
  "hollow",
  "success",
  "called",
  "ran",
  "real",
];

export function gradeChecks(m: Machine, trace: Trace): Settled[] {
  markLost(trace);
  const counted = trace.observations.filter((seen) => counts(trace, seen));
  const observed = counted.length > 0 ? counted : trace.logged;
  const grade = (curious: boolean): Graded[] => observed.flatMap((seen) => gradeObservation(m, trace, seen, curious));
  const quick = grade(false);
  const plainlyReal = quick.some(({ strength, atom }) => strength === "real" && isPlain(atom));
  const graded = settleSuccess(m, trace, plainlyReal ? quick : grade(true));
  const checks = withoutMarkers(trace, graded);
  for (const check of checks) check.conditional = isConditional(trace, check.seen);
  return checks;
}

/** Whether a claim is real whatever production code returns. */
function isPlain({ claim, negated }: Atom): boolean {
  return claim !== "truthy" && claim !== "type" && claim !== "at-least" && claim !== "present"
    ? true
    : negated && claim === "truthy";
}

function markLost(trace: Trace): void {
  // A test that waits for something else may well outlast the promise.
  const held = trace.planned || trace.waits;
  for (const { observations, awaits, why } of trace.floating) {
    if (!held && awaits === trace.awaits) for (const seen of observations) seen.lost ??= why;
  }
  for (const seen of trace.observations) {
    seen.lost ??= outwards(seen.capture).find((capture) => capture.loses)?.loses;
    // The compiler checks it whether or not it runs.
    if (seen.claim === "compiles") seen.lost = undefined;
  }
}

function counts(trace: Trace, seen: Observation): boolean {
  // `satisfies` and `@ts-expect-error` are mostly about a test's input, and are its claim only if it has no other.
  if (seen.claim === "compiles" && seen.incidental)
    return !seen.helper && trace.observations.every(({ claim }) => claim === "compiles");
  if (seen.claim === "verified") return !trace.observations.some((other) => other.expectation);
  if (
    seen.unverified ||
    (seen.lost &&
      (seen.incidental ||
        (isSuccessGuard(seen) && seen.claim !== "present" && trace.observations.some((other) => !other.lost))))
  )
    return false;
  if (seen.phase === "body") return true;
  if (seen.lost || seen.incidental) return false;
  // A hook counts for a test only where it looks at what that test worked on.

  const worked = (part: Value): boolean => trace.touched.has(part);
  // A trap that a hook lays in a callback is the check of a test that has no other.
  const trap = (): boolean =>
    seen.guard?.kind === "callback" && trace.observations.every(({ phase }) => phase !== "body");
  if (seen.phase === "setup") return seen.expectation === true || (seen.claim === "satisfies" && trap());
  return involves(seen.subject.value, worked);
}

function gradeObservation(m: Machine, trace: Trace, seen: Observation, curious: boolean): Graded[] {
  const grading = { m, trace, seen, curious };
  return clausesOf(seen).map((alternatives) => {
    const graded = alternatives.map((atom): Graded => {
      if (seen.phase === "teardown") atom.origin |= PRODUCTION;
      const { strength, why } = gradeAtom(grading, atom);
      return { strength, why, seen, atom, conditional: false };
    });
    return graded.length === 1 ? (graded[0] as Graded) : eitherOf(graded);
  });
}

/** `a or b` is as weak as its weakest side, except that a side about the test's own data only picks the case. */
function eitherOf(sides: Graded[]): Graded {
  const whole = sides.filter(({ atom }) => !atom.joint);
  const always = whole.find(
    ({ atom }) =>
      atom.subject.node.kind === "literal" &&
      atom.claim === "truthy" &&
      Boolean(constantOf(atom.subject.value)) !== atom.negated,
  );
  if (always)
    return {
      ...always,
      strength: always.seen.lost ? "inert" : "tautology",
      why: always.seen.lost ?? "makes the whole condition true",
    };
  const opposed = whole.find(({ atom }, index) =>
    whole
      .slice(0, index)
      .some(
        ({ atom: other }) =>
          other.claim === atom.claim &&
          other.subject.value === atom.subject.value &&
          !other.expected &&
          other.negated !== atom.negated,
      ),
  );
  if (opposed && !opposed.seen.lost) return { ...opposed, strength: "tautology", why: "is allowed to go either way" };
  const about = sides.filter(({ atom }) => atom.origin & PRODUCTION);
  const [weakest] = (about.length > 0 ? about : sides).toSorted(
    (a, b) => WEAKEST_FIRST.indexOf(a.strength) - WEAKEST_FIRST.indexOf(b.strength),
  );
  const real = sides.find(({ strength }) => strength === "real");
  // `x is None or x > 0` and `err != nil && !wanted` still pin something.
  return real && (weakest as Graded).strength !== "tautology" ? real : (weakest as Graded);
}

function settleSuccess(m: Machine, trace: Trace, graded: Graded[]): Settled[] {
  const real = graded.some(({ strength }) => strength === "real");
  if (real) return graded.filter((check): check is Settled => check.strength !== "success");
  const calls = new Map<Graded, Result | undefined>();
  for (const check of graded) if (check.strength === "success") calls.set(check, callBehind(check.atom.subject.value));
  const explicit = [...calls].flatMap(([{ seen }, call]) => (call && !seen.incidental && !seen.helper ? [call] : []));
  const checked = [...calls.values()].filter((call) => call !== undefined);
  const natural = calls.size === 0 ? undefined : unitOf(trace);
  const unit =
    natural && (checked.includes(natural) ? natural : unitOf(trace, explicit.length > 0 ? explicit : checked));
  return graded.flatMap((check) => {
    if (check.strength !== "success") return [check as Settled];
    const call = calls.get(check);
    check.seen.call = trace.calls.find((other) => other.value === call);
    const stated = !check.seen.incidental && !check.seen.helper;
    const ran: Grade = { strength: "ran", why: "is only checked to succeed" };
    let grade: Grade | undefined;
    if (call && call === unit) grade = call === natural || stated ? gradeSuccess(m, trace, call) : ran;
    else if (!call && !unit && (stated || (check.atom.origin & PRODUCTION && calls.size === graded.length)))
      grade = ran;
    return grade ? [{ ...check, ...grade } as Settled] : [];
  });
}

/** A constant check may only mark that a place was reached, and a helper's check on its own arguments is no verdict. */
function withoutMarkers<Check extends Graded>(trace: Trace, checks: Check[]): Check[] {
  const idle = (check: Check): boolean => check.strength === "tautology" || check.strength === "mocked";
  if (checks.every(({ strength, seen }) => strength === "real" && !seen.reached)) return checks;
  const live = checks.some((check) => !idle(check) && check.strength !== "inert");
  return checks.flatMap((check) => {
    const { seen } = check;
    if (
      seen.reached &&
      checks.some((other) => !other.seen.reached && !idle(other) && (trace.planned || other.strength === "real"))
    )
      return [];
    if (!idle(check) && !(check.strength === "inert" && live && (seen.helper || trace.planned))) return [check];
    const guards = outwards(seen.guard);
    const called = guards.some((guard) => guard.kind === "callback" && guard.origin & PRODUCTION);
    const chosen = guards.some((guard) => guard.origin & PRODUCTION && guard.condition);
    const alone =
      !chosen && !guards.some((guard) => guard.event) && checks.filter((other) => !other.seen.reached).length === 1;
    if (trace.planned && called && alone) return [{ ...check, strength: "ran", why: "only marks that a callback ran" }];
    if (trace.planned && (called || chosen)) return [{ ...check, strength: "real", why: undefined }];
    // Beside a real check, a literal read back is a look at the setup.
    if (live && /literal|just made/.test(check.why as string)) return [];
    if (live && (seen.helper || seen.byFailure || guards.length > 0 || check.strength === "mocked" || trace.planned))
      return [];
    return [check];
  });
}

/** Whether a guard lets a wrong result choose a path on which nothing is checked. */
function isOpen(trace: Trace, guard: Guard, seen: Observation): boolean {
  const condition = guard.condition && unaliased(guard.condition.value);
  // A helper's branches pick the kind of comparison, and a mismatch that is looked for and then asserted on is one check.
  const restated =
    guard.holds &&
    condition?.kind === "operation" &&
    condition.op === "!=" &&
    seen.claim === "equals" &&
    constantOf(condition.operands[1]?.value) !== null;
  if (seen.helper || guard.alwaysFails || restated) return false;
  if (!condition || !guard.other || guard.other.closed || !(originOf(condition, true) & PRODUCTION)) return false;
  if (guard.kind === "handler") return true;
  // A condition on something else than what is checked, such as the driver or the platform, only picks the case.
  const calls = new Set<Value>();
  involves(seen.subject.value, (part) => part.kind === "result" && !calls.add(part));
  const inBody = (part: Value): boolean => trace.calls.some((call) => call.value === part && call.phase === "body");
  // A condition on what the unit is then given is about the input.
  const made = trace.calls
    .slice(guard.callsBefore)
    .some(({ value }) => calls.has(value) && value.kind === "result" && value.callee.kind === "reference");
  const inLoop = outwards(guard).some(
    (outer) => (outer.kind === "loop" && outer.origin & PRODUCTION) || outer.kind === "callback",
  );
  const decides = (part: Value): boolean => calls.has(part) && inBody(part);
  const earlier = trace.observations.slice(0, trace.observations.indexOf(seen));
  const ruledOut = (other: Observation): boolean =>
    !other.incidental &&
    other.guard === guard.parent &&
    (isSuccessGuard(other)
      ? clausesOf(other)
          .flat()
          .some((atom) => involves(condition, (part) => part === unaliased(atom.subject.value)))
      : involves(other.subject.value, decides));
  return !inLoop && !made && involves(condition, decides) && !earlier.some(ruledOut);
}

function isSuccessGuard(seen: Observation): boolean {
  return clausesOf(seen)
    .flat()
    .every(({ claim, negated }) => (claim === "succeeds" && !negated) || (claim === "present" && negated));
}

function isConditional(trace: Trace, seen: Observation): boolean {
  return !trace.planned && !trace.waits && outwards(seen.guard).some((guard) => isOpen(trace, guard, seen));
}
