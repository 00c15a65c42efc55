import * as build from "../../../core/model/build.js";
import type { Node, Span, TypeNote } from "../../../core/model/tree.js";
import { after, binaryOperator, listOf } from "../../shared/nodes.js";
import { field, type Syntax } from "../../tree-sitter/syntax.js";
import { indexed, lowerAll, lowerExpression, lowerField } from "./expressions.js";
import type { Source } from "./source.js";
import { typeExpression } from "./types.js";

/** Several values as one. */
export function tuple(span: Span, values: Node[]): Node {
  const [first] = values;
  return first && values.length === 1 ? first : listOf(span, values);
}

/** Lets a value be used twice and computed once. What must run first is added to `setup`. */
export function held(value: Node, setup: Node[]): Node {
  let root = value;
  while (root.kind === "member" && typeof root.key === "string") root = root.object;
  if (root.kind === "name" || root.kind === "literal") return value;
  const name = build.name(value, "$held");
  setup.push(build.assign(value, name, value, true));
  return name;
}

/** A value that nobody uses. A type assertion is then there for its panic. */
export function lowerDiscarded(source: Source, node: Syntax): Node {
  if (node.type !== "type_assertion_expression") return lowerExpression(source, node);
  const operands = [lowerField(source, node, "operand"), typeExpression(source, field(node, "type") ?? node)];
  return build.operator(node, "unwrap", [build.operator(node, "instance-of", operands)]);
}

/** The right side of `value, ok := …`. */
function lowerWithOk(source: Source, node: Syntax): Node {
  const asserts = node.type === "type_assertion_expression";
  if (!asserts && node.type !== "index_expression") return lowerExpression(source, node);
  const setup: Node[] = [];
  const operand = held(lowerField(source, node, "operand"), setup);
  const other = asserts ? typeExpression(source, field(node, "type") ?? node) : lowerField(source, node, "index");
  const pair = tuple(node, [
    asserts ? operand : indexed(node, operand, other),
    build.operator(node, asserts ? "instance-of" : "lookup", [operand, other]),
  ]);
  return after(node, setup, pair);
}

export function lowerBinding(
  source: Source,
  span: Span,
  targets: Node[],
  values: Syntax[],
  declares: boolean,
  type?: TypeNote,
): Node {
  const target = tuple(span, targets);
  const only = values.length === 1 ? values[0] : undefined;
  let value: Node;
  if (only && targets.length === 2) value = lowerWithOk(source, only);
  else if (only && target.kind === "name" && target.name === "_") value = lowerDiscarded(source, only);
  else value = tuple(span, lowerAll(source, values));
  return build.assign(span, target, value, declares, type);
}

function lowerTarget(source: Source, node: Syntax): Node {
  const target = lowerExpression(source, node);
  // `*p = v` writes into what p points to; it does not rebind p.
  return target.kind === "operator" && target.operands[0] ? build.member(target, target.operands[0], "*") : target;
}

export function lowerTargets(source: Source, node: Syntax): Node[] {
  return (field(node, "left")?.children ?? []).map((target) => lowerTarget(source, target));
}

export function lowerAssignment(source: Source, node: Syntax): Node {
  const targets = lowerTargets(source, node);
  const values = field(node, "right")?.children ?? [];
  const token = field(node, "operator")?.type ?? ":=";
  if (token === "=" || token === ":=") return lowerBinding(source, node, targets, values, token === ":=");
  const value = build.operator(node, binaryOperator(token.slice(0, -1)), [...targets, ...lowerAll(source, values)]);
  return build.assign(node, tuple(node, targets), value, false);
}

export function lowerStep(source: Source, node: Syntax, step: number): Node {
  const targets = node.children.map((target) => lowerTarget(source, target));
  const value = build.operator(node, "+", [...targets, build.literal(node, step)]);
  return build.assign(node, tuple(node, targets), value, false);
}
