import type { Lookup, Shape } from "../flow/lookup.js";
import { involves, unaliased } from "../flow/origin.js";
import type { Trace } from "../flow/trace.js";
import { nameOf, PRODUCTION, type Result, type Value } from "../flow/values.js";
import type { Grade } from "./strength.js";
import { claimsAcceptance, isAboutEdgeInput, isCleanup, isValidator, wordsOf } from "./wording.js";

/** A check that a call succeeded: a precondition when the call is setup, and otherwise worth what the call returns. */

/** The call of production code whose success a value stands for. */
export function callBehind(value: Value): Result | undefined {
  const inner = unaliased(value);
  if (inner.kind === "result")
    return inner.callee.origin & PRODUCTION ||
      (inner.callee.kind === "read" && inner.origin & PRODUCTION && inner.callee.object.kind === "structure")
      ? inner
      : undefined;
  if (inner.kind === "read") return callBehind(inner.object);
  if (inner.kind === "choice") return inner.options.map(callBehind).findLast(Boolean);
  return inner.kind === "operation" && inner.operands[0] ? callBehind(inner.operands[0].value) : undefined;
}

/** The call that the test is about: the last one that it is named after, or else its last that is not tidying up. */
export function unitOf(trace: Trace, among?: Result[]): Result | undefined {
  const inBody = trace.calls.filter((call) => call.phase === "body").flatMap((call) => callBehind(call.value) ?? []);
  const calls = among ?? inBody;
  const title = ` ${wordsOf(trace.title)} `;
  const named = (call: Result): boolean => title.includes(` ${wordsOf(nameOf(call))} `) && !/^new$/i.test(nameOf(call));
  return calls.findLast(named) ?? calls.findLast((call) => !isCleanup(nameOf(call))) ?? calls.at(-1);
}

/** How many bytes or peers an action dealt with is not what the action is for. */
function isCount({ shape }: Shape, name: string): boolean {
  return (
    (shape === "number" || shape === "unsigned") &&
    /^(join|append|insert|delete|remove|update|add|put|save|publish)/i.test(name)
  );
}

export function gradeSuccess(lookup: Lookup, trace: Trace, call: Result): Grade {
  const name = nameOf(call);
  const { title } = trace;
  const shape = lookup.shapeOf(call);
  const later = trace.calls.slice(trace.calls.findIndex((other) => other.value === call) + 1);
  const used = later.some(
    (other) =>
      other.value.kind === "result" &&
      other.value.callee.origin & PRODUCTION &&
      involves(other.value, (part) => part === call),
  );
  const payload = shape && shape.shape !== "nothing" && !isCount(shape, name) && (shape.fallible || shape.optional);
  if (payload && !used && !/^(write|exec|copy|send|flush|run|execute)/i.test(name)) {
    return { strength: "hollow", reason: { is: "result-unread" } };
  }
  // What a callback returns to it is a check of the callback's own.
  const judges =
    call.returned !== undefined &&
    involves(
      call.returned,
      (part) => part.kind === "choice" && (part.origin & PRODUCTION) !== 0 && part.options.length > 1,
    );
  const whole = !payload && (isValidator(name) || claimsAcceptance(title) || isAboutEdgeInput(title));
  return whole || judges ? { strength: "real" } : { strength: "ran", reason: { is: "only-succeeds" } };
}

export function isOnSuccess({ reason }: Pick<Grade, "reason">): boolean {
  return reason?.is === "only-succeeds" || reason?.is === "result-unread";
}
