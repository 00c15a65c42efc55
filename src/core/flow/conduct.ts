import { newFates } from "./fates.js";
import { invoke } from "./invoke.js";
import { apart, type Machine } from "./machine.js";
import { unaliased } from "./origin.js";
import { functionOf, shapeOf } from "./returns.js";
import { newTrace } from "./trace.js";
import { type Closure, PRODUCTION, type Result, unknown, type Value } from "./values.js";

/**
 * What a production function does besides returning. One that `acts` prints, stores something or calls for an effect.
 * One that `judges` only chooses what to return, as a validator does.
 */
export type Conduct = "acts" | "judges" | "unclear";

const MAX_DEPTH = 3;

export function conductOf(m: Machine, call: Result): Conduct {
  const called = functionOf(m, call.callee);
  return called ? conduct(m, called, 0) : "unclear";
}

function callIn(value: Value): Value {
  const inner = unaliased(value);
  return inner.kind === "operation" && inner.op === "unwrap" ? (inner.operands[0]?.value as Value) : inner;
}

function conduct(m: Machine, called: Closure, depth: number): Conduct {
  const trace = newTrace();
  const fates = newFates();
  trace.fates = fates;
  const supply = (): Value => unknown(PRODUCTION);
  const returned = apart(m, trace, "inspect", () => invoke(m, called, [], undefined, { callback: true, supply }));
  const prints = [...fates.printed.keys()].some((value) => fates.dropped.has(value));
  if (prints || [...fates.changed].some(({ origin }) => origin & PRODUCTION)) return "acts";
  const answers = returned.kind === "choice" ? returned.options : [returned];
  const dropped = new Set([...fates.dropped].map(callIn));
  const parts = trace.calls.flatMap(({ value }): Conduct[] => {
    if (value.kind !== "result") return [];
    const inner = depth < MAX_DEPTH ? functionOf(m, value.callee) : undefined;
    // A call whose value is used is a question. Any other is there for what it does, or for its error.
    if (inner) return shapeOf(m, value)?.shape === "nothing" ? [conduct(m, inner, depth + 1)] : [];
    if (dropped.has(value)) return ["acts"];
    return answers.includes(value) && answers.length === 1 ? ["unclear"] : [];
  });
  if (parts.includes("acts")) return "acts";
  const chooses = answers.length > 1 || trace.observations.length > 0 || parts.includes("judges");
  return chooses && !parts.includes("unclear") ? "judges" : "unclear";
}
