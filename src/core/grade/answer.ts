import type { Fates } from "../flow/fates.js";
import type { Lookup, Shape } from "../flow/lookup.js";
import { involves, unaliased } from "../flow/origin.js";
import type { Trace } from "../flow/trace.js";
import type { Result, Sourced, Value } from "../flow/values.js";

/** What the unit gave, and what the test did with it. */

export type Answer =
  | "nothing"
  /** An object to call methods on, which the unit has just made or fetched. */
  | "object"
  /** Data that was computed from the test's input or fixtures. */
  | "content"
  /** We cannot tell what it is, or nothing that the test chose went into it. */
  | "opaque";

export function isScalar(shape: Shape | undefined): boolean {
  return shape?.shape === "text" || shape?.shape === "number" || shape?.shape === "unsigned";
}

/** An item of a list that production code itself supplies. */
function isOwnItem({ value }: Sourced): boolean {
  return value.kind === "read" && value.key === "" && value.object.kind === "reference";
}

function isComputedFromInput(
  { writes, doubles, observations, unasked, ...trace }: Trace,
  unit: Result,
  shape: Shape,
): boolean {
  if (!unit.args.every(isOwnItem)) return true;
  const [calls, otherCalls] = [trace.calls.slice(unasked?.calls), trace.otherCalls.slice(unasked?.otherCalls)];
  // A question that takes no argument, and whose answer is checked in its turn, sets nothing up.
  const setsUp = ({ value, phase }: Trace["calls"][number]): boolean =>
    value !== unit &&
    // What a hook does for every test is no input to a plain function.
    (phase === "body" || unit.callee.kind !== "reference") &&
    (value.kind !== "result" ||
      value.args.length > 0 ||
      value.callee.kind !== "reference" ||
      !observations.some(
        ({ subject }) => involves(subject.value, (part) => part === value) && !involves(unit, (part) => part === value),
      ));
  // A string, number or flag that takes no argument may be a generated id, a time, a version or a setting.
  if (isScalar(shape) || shape.shape === "boolean") return false;
  const takesInput = ({ value }: Sourced): boolean => value.kind !== "result" || value.args.length > 0;
  const isPrepared = calls.some(setsUp) && (calls.some(takesInput) || otherCalls.length > 0 || writes > 0);
  return isPrepared || doubles.length > 0;
}

/** `stated` is what the test's own check says the value is, for where the code does not say. */
export function answerOf(lookup: Lookup, trace: Trace, unit: Result, stated?: Shape): Answer {
  const evident = lookup.shapeOf(unit);
  const shape = evident && evident.shape !== "abstract" ? evident : (stated ?? evident);
  if (!shape || shape.shape === "abstract") return "opaque";
  if (shape.shape === "nothing") return "nothing";
  if (shape.definition || shape.constructed || lookup.hasMethods(shape)) return "object";
  const type = shape.shape === "named" ? shape.type?.() : undefined;
  // A class that holds nothing is a marker, with no content to ignore.
  if (type?.kind === "class" && !lookup.dialect.compiled && type.node.members.length === 0 && !type.node.fields?.length)
    return "object";
  const known = shape.shape !== "named" || type?.kind === "class";
  return known && isComputedFromInput(trace, unit, shape) ? "content" : "opaque";
}

/** The members that lead from a call's result to this value, or undefined if it is no part of that result. */
export function pathFrom(call: Result, value: Value): string[] | undefined {
  const inner = unaliased(value);
  if (inner === call) return [];
  if (inner.kind === "choice") return inner.options.map((option) => pathFrom(call, option)).findLast(Boolean);
  if (inner.kind === "operation" && (inner.op === "unwrap" || inner.op === "payload"))
    return pathFrom(call, inner.operands[0]?.value as Value);
  const above = inner.kind === "read" && !inner.argument ? pathFrom(call, inner.object) : undefined;
  return above && [...above, (inner as Value & { key: string }).key];
}

export type Fate = "unread" | "discarded" | "printed";

/** How the test came to ignore a value for which `isIt` holds, if it took hold of one. */
export function fateOf(
  { blanked, named, read, printed, dropped }: Fates,
  isIt: (value: Value) => boolean,
): Fate | undefined {
  const shown = [...printed].flatMap(([result, values]) => (dropped.has(result) ? values : []));
  if (shown.some((value) => involves(value, isIt))) return "printed";
  const kept = [...named].filter(isIt);
  if (kept.some((value) => !read.has(value) || blanked.has(value))) return "unread";
  return kept.length === 0 && [...blanked].some(isIt) ? "discarded" : undefined;
}
