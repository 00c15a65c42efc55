import type { Lookup } from "../flow/lookup.js";
import { contentsOf, involves, originOfAll, rootOf, unaliased } from "../flow/origin.js";
import type { Trace } from "../flow/trace.js";
import { PRODUCTION, type Result, type Value } from "../flow/values.js";
import type { Atom } from "./claims.js";
import { isNamedAs } from "./kinds.js";
import type { Grade } from "./strength.js";
import { callBehind, endsWithRepeat, unitOf } from "./unit.js";

/** A check that a call succeeded is worth what the call returns. */

function isUsedLater(trace: Trace, call: Result): boolean {
  return trace.calls
    .slice(trace.calls.findIndex((other) => other.value === call) + 1)
    .some(
      ({ value }) =>
        value.kind === "result" && value.callee.origin & PRODUCTION && involves(value, (part) => part === call),
    );
}

/** A function of the test's own that the call was given chooses its answer by what production code passes to it. */
function isJudgedByCallback(trace: Trace, call: Result): boolean {
  const chooses = (part: Value): boolean =>
    part.kind === "choice" && (part.origin & PRODUCTION) !== 0 && part.options.length > 1;
  const root = rootOf(call.callee);
  const stored = root === undefined ? [] : trace.callbackAnswers;
  return [...(call.returned ? [call.returned] : []), ...stored].some((answer) => involves(answer, chooses));
}

/** A function that the call was given looks at what production code passes to it, and may return an error of its own. */
export function relaysVerdict({ returned }: Result): boolean {
  const isOwnError = (option: Value): boolean =>
    option.kind === "unknown" || (option.kind === "result" && option.callee.kind === "library");
  const judges = (answer: Value): boolean =>
    answer.kind === "choice" && (answer.origin & PRODUCTION) !== 0 && answer.options.some(isOwnError);
  return returned !== undefined && contentsOf(returned).some(judges);
}

/** A library's parser accepts what production code gave, which is a claim about its content. */
export function isParsed(lookup: Lookup, { subject }: Atom): boolean {
  const error = unaliased(subject.value);
  const call = error.kind === "read" ? error.object : error;
  return call.kind === "result" && isNamedAs({ lookup }, call, "parsed") && (originOfAll(call.args) & PRODUCTION) !== 0;
}

export function gradeSuccess(lookup: Lookup, trace: Trace, call: Result): Grade {
  if (isJudgedByCallback(trace, call)) return { strength: "real" };
  const shape = lookup.shapeOf(call);
  const payload = shape && shape.shape !== "nothing" && (shape.fallible || shape.optional);
  // How many bytes or rows an action dealt with is not what the action is for.
  const count = (shape?.shape === "number" || shape?.shape === "unsigned") && lookup.conductOf(call) === "acts";
  if (payload && !count && !isUsedLater(trace, call)) return { strength: "hollow", reason: { is: "result-unread" } };
  // To be accepted a second time is the claim of a test that repeats its call.
  const judges = !payload && (lookup.conductOf(call) === "judges" || endsWithRepeat(trace, lookup.sourceOf));
  return judges ? { strength: "real" } : { strength: "ran", reason: { is: "only-succeeds" } };
}

export function isOnSuccess({ reason }: Pick<Grade, "reason">): boolean {
  return reason?.is === "only-succeeds" || reason?.is === "result-unread";
}

/** Where failure is a value, success may be all that a function gives. Only its definition, and that of what it relays to, can tell. */
export function isOnUnreadUnit(lookup: Lookup, trace: Trace, { reason, atom }: Grade & { atom: Atom }): boolean {
  const call = lookup.dialect.compiled && reason?.is === "only-succeeds" && callBehind(atom.subject.value);
  if (!call || trace.spawns || call !== unitOf(lookup, trace)) return false;
  return !lookup.functionOf(call.callee) || lookup.conductOf(call) === "relays";
}
