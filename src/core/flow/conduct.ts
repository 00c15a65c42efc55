import { newFates } from "./fates.js";
import { invoke } from "./invoke.js";
import { apart, type Machine } from "./machine.js";
import { originOf, unaliased } from "./origin.js";
import { functionOf, shapeOf } from "./returns.js";
import { newTrace, type Trace } from "./trace.js";
import { type Closure, constantOf, PRODUCTION, type Result, unknown, type Value, valuesOf } from "./values.js";

/**
 * What a production function does besides returning. One that `acts` prints, stores something or calls for an effect.
 * One that `judges` only chooses what to return, as a validator does. One that `relays` only calls a method whose definition
 * is not found, as that of an interface.
 */
export type Conduct = "acts" | "judges" | "relays" | "unclear";

const MAX_DEPTH = 3;

export function conductOf(m: Machine, call: Result): Conduct {
  const called = functionOf(m, call.callee);
  return called ? conduct(m, called, 0) : "unclear";
}

/** Where errors are values: whether the call may give nil for its answer and for its error alike. */
export function mayGiveNeither(m: Machine, call: Result, depth = 0): boolean {
  const called = functionOf(m, call.callee);
  if (!called || depth > MAX_DEPTH) return false;
  const returned = inspect(m, called, newTrace());
  return (returned.kind === "choice" ? returned.options : [returned]).some((answer) =>
    answer.kind === "structure"
      ? answer.items.length > 1 && answer.items.every((item) => constantOf(item) === null)
      : answer.kind === "result" && mayGiveNeither(m, answer, depth + 1),
  );
}

/** For a call that is known to give a number: whether that only says yes or no, as one, zero or a masked bit does. */
export function givesFlag(m: Machine, call: Result): boolean {
  const returned = inspect(m, functionOf(m, call.callee) as Closure, newTrace());
  const isFlag = (answer: Value): boolean => {
    if (answer.kind === "constant") return answer !== returned && (answer.value === 0 || answer.value === 1);
    const [left, right] = answer.kind === "operation" ? answer.operands : [];
    return !!right && m.project.snapshot.read(right.file)?.slice(left?.node.end, right.node.start).trim() === "&";
  };
  return (returned.kind === "choice" ? returned.options : [returned]).every(isFlag);
}

function inspect(m: Machine, called: Closure, trace: Trace): Value {
  const supply = (): Value => unknown(PRODUCTION);
  return apart(m, trace, "inspect", () => invoke(m, called, [], undefined, { callback: true, supply }));
}

function callIn(value: Value): Value {
  const inner = unaliased(value);
  return inner.kind === "operation" && inner.op === "unwrap" ? (inner.operands[0]?.value as Value) : inner;
}

/** A list or a map that the function makes for its own use. */
function isLocal(value: Value, called: Closure): boolean {
  if (value.kind === "choice") return value.options.every((option) => isLocal(option, called));
  const { node, scope } = called;
  const written = value.kind === "structure" && !value.type ? value.written : undefined;
  return written?.file === scope.module.file && written.node.start >= node.start && written.node.end <= node.end;
}

function isOfOwnValue({ callee }: Result): boolean {
  return callee.kind === "read" && (callee.origin & PRODUCTION) !== 0;
}

/** Many tests of a file call one function, and many functions call one another. */
function conduct(m: Machine, called: Closure, depth: number): Conduct {
  const known = m.conducts.get(called.node) ?? [];
  m.conducts.set(called.node, known);
  known[depth] ??= readConduct(m, called, depth);
  return known[depth];
}

function readConduct(m: Machine, called: Closure, depth: number): Conduct {
  const trace = newTrace();
  const fates = newFates();
  trace.fates = fates;
  const returned = inspect(m, called, trace);
  const prints = [...fates.printed.keys()].some((value) => fates.dropped.has(value));
  if (prints || [...fates.changed].some((value) => value.origin & PRODUCTION && !isLocal(value, called))) return "acts";
  const answers = returned.kind === "choice" ? returned.options : [returned];
  const dropped = new Set([...fates.dropped].map(callIn));
  const parts = new Set<Conduct>();
  for (const value of valuesOf(trace.calls).filter((call) => call.kind === "result")) {
    const inner = depth < MAX_DEPTH ? functionOf(m, value.callee) : undefined;
    // A call whose value is used is a question. Any other is there for what it does, or for its error.
    if (inner) {
      if (shapeOf(m, value)?.shape === "nothing") parts.add(conduct(m, inner, depth + 1));
    } else if (dropped.has(value)) parts.add("acts");
    else if (answers.includes(value) && answers.length === 1) parts.add(isOfOwnValue(value) ? "relays" : "unclear");
    if (parts.has("acts")) return "acts";
  }
  if (parts.has("relays")) return "relays";
  const chooses = answers.length > 1 || trace.observations.length > 0 || parts.has("judges");
  // A function that only reports success has no effect to leave unread.
  const isIdle = called.node.body.length === 1 && called.node.body[0]?.kind === "exit" && originOf(returned) === 0;
  return (chooses || isIdle) && !parts.has("unclear") ? "judges" : "unclear";
}
