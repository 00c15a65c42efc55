import {
  assign,
  branch,
  call,
  collection,
  literal,
  member,
  name,
  opaque,
  operator,
} from "../../../core/model/build.js";
import type { Entry, Node, Span } from "../../../core/model/tree.js";
import { binaryOperator, computedEntry, listOf, loopOf } from "../../shared/nodes.js";
import { field, type Syntax } from "../../tree-sitter/syntax.js";
import { type Context, TEST_INSTANCE, textOf } from "./context.js";
import { lowerLambda } from "./definitions.js";
import { asSyntax } from "./idioms.js";
import { keyOf, memberKey } from "./nodes.js";
import { lowerString } from "./strings.js";

export function lowerExpression(context: Context, node: Syntax): Node {
  switch (node.type) {
    case "identifier":
      return lowerName(context, node, textOf(context, node));
    case "attribute":
      if (node.children.length === 0) return lowerDottedName(context, node);
      return member(
        node,
        lowerField(context, node, "object"),
        memberKey(textOf(context, field(node, "attribute") ?? node)),
      );
    case "call":
      return lowerCall(context, node);
    case "string":
    case "concatenated_string":
      return lowerString(context, node);
    case "integer":
    case "float":
      return lowerNumber(context, node);
    case "true":
      return literal(node, true);
    case "false":
      return literal(node, false);
    case "none":
      return literal(node, null);
    case "comparison_operator":
      return lowerComparison(context, node);
    case "subscript":
      return lowerSubscript(context, node);
    case "list":
    case "tuple":
    case "set":
    case "expression_list":
    case "pattern_list":
    case "tuple_pattern":
    case "list_pattern":
      return lowerSequence(context, node);
    case "dictionary":
      return collection(
        node,
        node.children.map((entry) => lowerEntry(context, entry)),
      );
    case "parenthesized_expression":
    case "as_pattern_target":
      return node.children[0] ? lowerExpression(context, node.children[0]) : name(node, textOf(context, node));
    case "not_operator":
      return operator(node, "not", lowerAll(context, node.children));
    case "boolean_operator":
    case "binary_operator":
      return lowerBinary(context, node);
    case "unary_operator":
      return lowerUnary(context, node);
    case "conditional_expression": {
      const [consequent, condition, otherwise] = lowerAll(context, node.children);
      return consequent && condition && otherwise ? branch(node, condition, [consequent], [otherwise]) : opaque(node);
    }
    case "named_expression":
      return bind(context, node, lowerField(context, node, "name"), lowerField(context, node, "value"));
    case "lambda":
      return lowerLambda(context, node);
    case "await":
    case "yield":
      return operator(node, node.type, lowerAll(context, node.children));
    case "list_splat":
    case "dictionary_splat":
    case "list_splat_pattern":
      return operator(node, "spread", lowerAll(context, node.children));
    case "list_comprehension":
    case "set_comprehension":
    case "dictionary_comprehension":
      return lowerComprehension(context, node);
    case "generator_expression":
      return Object.assign(lowerComprehension(context, node), { lazy: true });
    case "pair":
    case "slice":
      return operator(node, "compute", lowerAll(context, node.children));
    default:
      return opaque(node, lowerAll(context, node.children));
  }
}

function lowerName(context: Context, span: Span, text: string): Node {
  return context.classScope?.get(text) ?? name(span, text);
}

export function lowerDottedName(context: Context, span: Span): Node {
  const { start } = span;
  let node: Node | undefined;
  let end = start - 1;
  for (const part of textOf(context, span).split(".")) {
    end += part.length + 1;
    const isInstance =
      context.inFixture && node?.kind === "name" && node.name === "request" && /^(instance|cls)$/.test(part);
    if (isInstance) node = name({ start, end }, TEST_INSTANCE);
    else node = node ? member({ start, end }, node, memberKey(part)) : lowerName(context, { start, end }, part);
  }
  return node as Node;
}

export function lowerAll(context: Context, nodes: Syntax[]): Node[] {
  return nodes.map((node) => lowerExpression(context, node));
}

/** A field is missing only where the parser recovered from an error. */
export function lowerField(context: Context, node: Syntax, key: string): Node {
  const child = field(node, key);
  return child ? lowerExpression(context, child) : opaque(node);
}

export function lowerSequence(context: Context, node: Syntax): Node {
  return listOf(node, lowerAll(context, node.children));
}

/** Binding a name makes it local, unless the function said `global` or `nonlocal`. */
export function bind(context: Context, span: Span, target: Node, value: Node): Node {
  return assign(span, target, value, declares(context, target));
}

export function declares(context: Context, target: Node): boolean {
  if (target.kind === "collection") return !target.entries.some(({ value }) => isOuter(context, value));
  return target.kind === "name" && !isOuter(context, target);
}

function isOuter(context: Context, node: Node): boolean {
  return node.kind === "name" && context.outer?.has(node.name) === true;
}

function lowerNumber(context: Context, node: Syntax): Node {
  const value = Number(textOf(context, node).replaceAll("_", ""));
  // An imaginary number, or an integer that a double would round, is a constant whose value is not kept.
  const exact = node.type === "integer" ? Number.isSafeInteger(value) : Number.isFinite(value);
  return exact ? literal(node, value) : operator(node, "compute", [literal(node, textOf(context, node))]);
}

function lowerCall(context: Context, node: Syntax): Node {
  const callee = lowerField(context, node, "function");
  const list = field(node, "arguments");
  if (list?.type !== "argument_list") return call(node, callee, list ? [lowerExpression(context, list)] : []);
  let names: (string | undefined)[] | undefined;
  const args = list.children.map((argument, index) => {
    if (argument.type !== "keyword_argument") return lowerExpression(context, argument);
    names ??= list.children.map(() => undefined);
    names[index] = textOf(context, field(argument, "name") ?? argument);
    return lowerField(context, argument, "value");
  });
  return asSyntax(call(node, callee, args, names));
}

function lowerSubscript(context: Context, node: Syntax): Node {
  const [object = opaque(node), ...keys] = lowerAll(context, node.children);
  const [key] = keys;
  if (!key || keys.length > 1 || node.children[1]?.type === "slice")
    return operator(node, "compute", [object, ...keys]);
  return member(node, object, keyOf(key) ?? key);
}

function lowerEntry(context: Context, entry: Syntax): Entry {
  if (entry.type !== "pair") return { key: undefined, value: lowerExpression(context, entry) };
  const keyNode = lowerField(context, entry, "key");
  const value = lowerField(context, entry, "value");
  const key = keyOf(keyNode);
  return key === undefined ? computedEntry(entry, keyNode, value) : { key, value };
}

export function arithmetic(span: Span, symbol: string, operands: Node[]): Node {
  return operator(span, binaryOperator(symbol), operands);
}

function lowerBinary(context: Context, node: Syntax): Node {
  const operands = [lowerField(context, node, "left"), lowerField(context, node, "right")];
  return arithmetic(node, field(node, "operator")?.type ?? "", operands);
}

function lowerUnary(context: Context, node: Syntax): Node {
  const operand = lowerField(context, node, "argument");
  if (field(node, "operator")?.type === "-" && operand.kind === "literal" && typeof operand.value === "number") {
    return literal(node, -operand.value);
  }
  return operator(node, "compute", [operand]);
}

function lowerComparison(context: Context, node: Syntax): Node {
  let result: Node | undefined;
  let left: Node | undefined;
  let symbol = "==";
  for (const child of node.children) {
    if (child.field === "operators") {
      symbol = child.type;
      continue;
    }
    const right = lowerExpression(context, child);
    if (left) {
      const link = comparison(node, symbol, left, right);
      result = result ? operator(node, "and", [result, link]) : link;
    }
    left = right;
  }
  return result ?? opaque(node);
}

function comparison(span: Span, symbol: string, left: Node, right: Node): Node {
  switch (symbol) {
    case "in":
      return operator(span, "contains", [right, left]);
    case "not in":
      return operator(span, "not", [comparison(span, "in", left, right)]);
    case "is not":
      return operator(span, "not", [operator(span, "is", [left, right])]);
    default:
      return operator(span, binaryOperator(symbol), [left, right]);
  }
}

function lowerComprehension(context: Context, node: Syntax): Node {
  return node.children.slice(1).reduceRight(
    (inner: Node, clause): Node => {
      if (clause.type === "if_clause") {
        return branch(node, lowerAll(context, clause.children)[0] ?? opaque(clause), [inner], []);
      }
      const over = lowerField(context, clause, "right");
      return loopOf(node, { over, target: lowerField(context, clause, "left"), body: [inner] });
    },
    lowerField(context, node, "body"),
  );
}
