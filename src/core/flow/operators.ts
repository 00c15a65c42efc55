import type * as Tree from "../model/tree.js";
import { callValue } from "./calls.js";
import { evaluate, sourced, sourcedAll } from "./evaluate.js";
import { type Machine, newRegion, type Scope, under } from "./machine.js";
import { operation, originOf, unaliased } from "./origin.js";
import { observe } from "./record.js";
import { join, runBeside } from "./tasks.js";
import {
  type Closure,
  constant,
  constantOf,
  OUTSIDE,
  PRODUCTION,
  type Sourced,
  standingAt,
  unknown,
  type Value,
} from "./values.js";

export function applyOperator(m: Machine, node: Tree.Operator, scope: Scope): Value {
  const first = node.operands[0];
  if (first && node.op === "defer") return defer(m, first, scope);
  if (first && node.op === "background") return runBeside(m, "background", () => sourced(m, first, scope))[0].value;
  if (first && (node.op === "and" || node.op === "or")) {
    const left = sourced(m, first, scope);
    // The right side may not run, as in `ok || fail()`.
    const region = newRegion(m, "branch", originOf(left.value));
    region.condition = left;
    region.holds = node.op === "and";
    region.callsBefore = m.trace.calls.length;
    // A check on the left is no way around one on the right.
    if (left.value.kind !== "library") region.other = newRegion(m, "branch", region.origin);
    return operation(node.op, [left, ...under(m, region, () => sourcedAll(m, node.operands.slice(1), scope))]);
  }
  return operate(m, node.op, sourcedAll(m, node.operands, scope), node, scope);
}

function defer(m: Machine, call: Tree.Node, scope: Scope): Value {
  const { region } = m;
  const run =
    call.kind === "call"
      ? callValue.bind(null, m, sourced(m, call.callee, scope), sourcedAll(m, call.args, scope), call, scope)
      : () => evaluate(m, call, scope);
  m.frame.deferred.push(() => {
    m.region = region;
    run();
  });
  return constant(null);
}

/** What an operator, or a library function that amounts to one, makes of its operands. */
export function operate(m: Machine, op: Tree.OperatorName, operands: Sourced[], node: Tree.Node, scope: Scope): Value {
  const place = { node, file: scope.module.file };
  // A bare `yield` has no operand, and nor has a claim about types alone.
  const subject = operands[0] ?? standingAt(place, constant(null));
  switch (op) {
    case "await":
      return join(m, subject.value);
    case "yield":
      return yieldValue(m, subject.value);
    case "type-check":
      m.trace.namesTypes ||= operands.length === 0 && m.phase === "body";
      observe(m, { claim: "compiles", subject, library: "types", incidental: true }, place);
      return subject.value;
    case "unwrap":
      observe(m, { claim: "succeeds", subject, library: "globals", incidental: true }, place);
      break;
    case "concat":
    case "+":
    case "*":
      return folded(op, operands) ?? operation(op, operands);
  }
  return operation(op, operands);
}

const MAX_FOLDED_LENGTH = 1000;

/** Titles, paths and ports are often put together from literals. */
function folded(op: "concat" | "+" | "*", operands: Sourced[]): Value | undefined {
  const parts = operands.map((operand) => constantOf(unaliased(operand.value)));
  if (parts.includes(undefined)) return undefined;
  const origin = operands.reduce((all, operand) => all | operand.value.origin, 0);
  if (op !== "concat" && parts.every((part) => typeof part === "number")) {
    return constant(op === "+" ? parts.reduce((a, b) => a + b, 0) : parts.reduce((a, b) => a * b, 1), origin);
  }
  const text = parts.join("");
  return op === "*" || text.length > MAX_FOLDED_LENGTH ? undefined : constant(text, origin);
}

function yieldValue(m: Machine, value: Value): Value {
  const { frame } = m;
  frame.yielded ??= value;
  const { onYield } = frame;
  frame.onYield = undefined;
  // A decorator of production code decides what the block is given.
  onYield?.((frame.closure as Closure).origin & PRODUCTION ? unknown(PRODUCTION) : value);
  return unknown(originOf(value) | OUTSIDE);
}
