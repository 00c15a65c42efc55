import { involves, originOf, unaliased } from "../flow/origin.js";
import { outwards, type Region } from "../flow/regions.js";
import type { Observation, Trace } from "../flow/trace.js";
import { constantOf, PRODUCTION, type Sourced, type Value } from "../flow/values.js";
import { type Atom, clausesOf, isSuccessCheck } from "./claims.js";
import { callBehind } from "./unit.js";

/** Checks that a wrong result can get round. */

export function isConditional(trace: Trace, seen: Observation): boolean {
  if (trace.planned || trace.waits) return false;
  return isInIdleListener(trace, seen) || outwards(seen.region).some((region) => isOpen(trace, region, seen));
}

export function isInListener({ region, reached }: Observation): boolean {
  return !reached && outwards(region).some(({ listens }) => listens);
}

/** Whether it checks what production code passes to a callback, while nothing shows that the callback is called. */
function isInIdleListener(trace: Trace, seen: Observation): boolean {
  return (
    isInListener(seen) &&
    !seen.helper &&
    !seen.marker &&
    !isSuccessCheck(seen) &&
    involves(seen.subject.value, (part) => part.kind === "read" && part.argument === true) &&
    trace.observations.slice(trace.observations.indexOf(seen)).every(isInListener) &&
    !endsIn(trace, seen.region as Region)
  );
}

function endsIn({ observations }: Trace, outer: Region): boolean {
  return observations.some(({ reached, region }) => reached && outwards(region).includes(outer));
}

/** Whether it shows that nothing has happened. No event can be awaited for that, so time must pass. */
export function claimsAbsence(seen: Observation): boolean {
  const isAbsence = ({ claim, negated, expected }: Atom): boolean => {
    if (claim === "truthy" || claim === "present") return negated;
    const wanted = expected && constantOf(unaliased(expected.value));
    if (claim === "called" && !expected) return negated;
    return !negated && (claim === "empty" || (COUNTS.has(claim) && (wanted === 0 || wanted === false)));
  };
  return clausesOf(seen).flat().every(isAbsence);
}

const COUNTS = new Set<Atom["claim"]>(["equals", "identical", "called"]);

/** Whether a region lets a wrong result choose a path on which nothing is checked. */
function isOpen(trace: Trace, region: Region, seen: Observation): boolean {
  // A helper's branches pick the kind of comparison.
  if (seen.helper || region.alwaysFails || !region.condition || !region.other || region.other.closed) return false;
  // On the other path the test never ends.
  if (endsIn(trace, region)) return false;
  const condition = unaliased(region.condition.value);
  if (!(originOf(condition, true) & PRODUCTION) || (region.holds && restates(seen, condition))) return false;
  // The row of a table says which path is the right one.
  if (involves(condition, isRowFlag)) return false;
  return region.kind === "handler" || (!isRepeated(region) && isAboutTheResult(trace, region, condition, seen));
}

function isRowFlag(part: Value): boolean {
  const isOwn = ({ value }: Sourced): boolean =>
    (value.origin & PRODUCTION) === 0 && involves(value, ({ kind }) => kind === "choice");
  return part.kind === "operation" && part.op === "and" && part.operands.some(isOwn);
}

/** A mismatch that is looked for and then asserted on is one check. */
function restates({ claim }: Observation, condition: Value): boolean {
  const mismatch = condition.kind === "operation" && condition.op === "!=";
  return mismatch && claim === "equals" && constantOf(condition.operands[1]?.value) !== null;
}

/** In a loop over results, or in a callback, a condition picks out the items that matter. */
function isRepeated(region: Region): boolean {
  return outwards(region).some(({ kind, origin }) => (kind === "loop" && origin & PRODUCTION) || kind === "callback");
}

/** A condition on something else than what is checked, such as the driver or the platform, only picks the case. */
function isAboutTheResult(trace: Trace, region: Region, condition: Value, seen: Observation): boolean {
  const calls = new Set<Value>();
  involves(seen.subject.value, (part) => part.kind === "result" && !calls.add(part));
  // A condition on what the unit is then given is about the input.
  const calledUnderIt = trace.calls
    .slice(region.callsBefore)
    .some(({ value }) => calls.has(value) && value.kind === "result" && value.callee.kind === "reference");
  const comparedUnderIt = trace.calls.slice(region.callsBefore).some(({ value }) => value === seen.expected?.value);
  const decides = (part: Value): boolean =>
    calls.has(part) && trace.calls.some((call) => call.value === part && call.phase === "body");
  const isInCondition = (atom: Atom): boolean => involves(condition, (part) => part === unaliased(atom.subject.value));
  // A helper that fails unless its setup succeeds has made sure of the value that it gives.
  const isProvided = ({ subject }: Atom): boolean => involves(condition, (part) => part === callBehind(subject.value));
  const rulesOut = (other: Observation): boolean =>
    (other.helper !== undefined && isSuccessCheck(other) && clausesOf(other).flat().some(isProvided)) ||
    (!other.incidental &&
      other.region === region.parent &&
      (isSuccessCheck(other) ? clausesOf(other).flat().some(isInCondition) : involves(other.subject.value, decides)));
  const earlier = trace.observations.slice(0, trace.observations.indexOf(seen));
  return !calledUnderIt && !comparedUnderIt && involves(condition, decides) && !earlier.some(rulesOut);
}
