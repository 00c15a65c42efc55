import type { Lookup } from "../flow/lookup.js";
import { involves, rootOf, unaliased } from "../flow/origin.js";
import { outwards } from "../flow/regions.js";
import type { Trace } from "../flow/trace.js";
import { PRODUCTION, type Result, type Sourced, type Value } from "../flow/values.js";

/** Which call a test is about. */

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

function takesInput(lookup: Lookup, { callee, args }: Result): boolean {
  const { contextType } = lookup.dialect;
  const method = contextType && args.length === 1 ? lookup.functionOf(callee) : undefined;
  const type = method?.node.params[0]?.type?.name;
  if (!contextType || !method || !type) return args.length > 0;
  return !contextType.test(lookup.sourceOf({ node: type, file: method.scope.module.file }));
}

/** A method that takes and gives nothing, called last on an object that earlier calls have worked on. */
function closesUp(lookup: Lookup, call: Result, earlier: Result[]): boolean {
  const { callee } = call;
  if (callee.kind !== "read" || takesInput(lookup, call)) return false;
  const worksOnIt = (other: Result): boolean =>
    other !== callBehind(callee.object) && involves(other, (part) => part === callee.object);
  return earlier.some(worksOnIt) && (lookup.shapeOf(call)?.shape ?? "nothing") === "nothing";
}

/** A method of a field of what a program left, such as `output.status.code()`, runs none of that program. */
function readsOutcome({ callee }: Result, { spawns }: Trace): boolean {
  return spawns === true && callee.kind === "read" && callee.object.kind === "read" && !rootOf(callee);
}

/** The unit: the body's last call of production code, other than cleanup. */
export function unitOf(lookup: Lookup, trace: Trace): Result | undefined {
  // A call with no context is that of a decorated helper, which was followed.
  const isNoUnit = (value: Value): boolean => {
    const context = trace.fates?.calls.get(value);
    // A method of the test's own object may never be called.
    if (context) return context.cleanup || outwards(context.region).some(({ given }) => given === "method");
    return trace.fates !== undefined;
  };
  const calls = trace.calls.flatMap(({ phase, value }) =>
    phase === "body" && callBehind(value) === value && !isNoUnit(value) && !readsOutcome(value as Result, trace)
      ? [value as Result]
      : [],
  );
  return calls.findLast((call, index) => !closesUp(lookup, call, calls.slice(0, index)));
}

/** Whether the body ends with two calls, written in two places, that are spelt alike. */
export function endsWithRepeat({ calls }: Trace, spell: (call: Sourced) => string): boolean {
  const [before, last] = calls.filter(({ phase }) => phase === "body").slice(-2);
  return !!before && !!last && before.node !== last.node && spell(before) === spell(last);
}
