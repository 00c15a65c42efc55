import { assign, call, collection, exit, literal, member, opaque, operator } from "../../../core/model/build.js";
import type { Entry, Member, Node, Span } from "../../../core/model/tree.js";
import { binaryOperator, listOf } from "../../shared/nodes.js";
import { field, type Syntax } from "../../tree-sitter/syntax.js";
import { slice, stringValue } from "../scan/mask.js";
import { lowerControl, lowerResult } from "./control.js";
import { lowerClosure } from "./functions.js";
import { lowerMacro, lowerMacroCall } from "./macros.js";
import { lowerPath, pathNode, segmentsOf } from "./paths.js";
import { type Scope, textOf, wordOf } from "./scope.js";

const WRAPPER = /^([\w:]*(Option|Result)::)?(Some|Ok)\b/;
/** What `.err()` and then each of these amounts to. */
const ON_ERROR: Record<string, string> = {
  is_some: "is_err",
  is_none: "is_ok",
  unwrap: "unwrap_err",
  expect: "expect_err",
};
const EXIT_STATUS = /(status|exit\w*|\.(status|wait)\(\)(\s*\.await)?\s*(\?|\.unwrap\(\)|\.expect\(" *"\)))$/;
const NOWHERE: Span = { start: 0, end: 0 };

export function lowerAll(scope: Scope, nodes: Syntax[]): Node[] {
  const lowered: Node[] = [];
  for (const node of nodes) if (node.type !== "attribute_item") lowered.push(lowerExpression(scope, node));
  return lowered;
}

export function lowerNumber(span: Span, written: string): Node {
  const digits = written
    .replace(/[_\s]/g, "")
    .replace(/^-?0x/.test(written) ? /[iu](\d+|size)$/ : /[iuf](\d+|size)$/, "");
  const value = digits[0] === "-" ? -Number(digits.slice(1)) : Number(digits);
  // Past 2^53, two different integers could be read as one.
  return Number.isInteger(value) && !Number.isSafeInteger(value)
    ? operator(span, "compute", [literal(span, digits)])
    : literal(span, value);
}

export function lowerExpression(scope: Scope, node: Syntax | undefined): Node {
  if (!node) return opaque(NOWHERE);
  const { children } = node;
  switch (node.type) {
    case "identifier":
    case "scoped_identifier":
    case "self":
      return lowerPath(scope, node);
    case "string_literal":
      return literal(node, stringValue(slice(scope.text, node)));
    case "integer_literal":
    case "float_literal":
    case "negative_literal":
      return lowerNumber(node, textOf(scope, node));
    case "boolean_literal":
      return literal(node, scope.code[node.start] === "t");
    case "unit_expression":
      return literal(node, null);
    case "call_expression":
      return lowerCall(scope, node);
    case "macro_invocation":
      return lowerMacro(scope, node);
    case "field_expression":
      return member(node, lowerExpression(scope, children[0]), wordOf(scope, children.at(-1) as Syntax));
    case "index_expression": {
      const key = lowerExpression(scope, children[1]);
      const object = lowerExpression(scope, children[0]);
      if (children[1]?.type === "range_expression") return operator(node, "compute", [object, key]);
      return member(node, object, key.kind === "literal" ? String(key.value) : key);
    }
    case "generic_function":
    case "parenthesized_expression":
      return lowerExpression(scope, children[0]);
    case "reference_expression":
      return operator(node, children.length > 1 ? "reference" : "same", [lowerExpression(scope, children.at(-1))]);
    case "type_cast_expression":
      return operator(node, "same", [lowerExpression(scope, children[0])]);
    case "try_expression":
      return operator(node, "unwrap", [lowerExpression(scope, children[0])]);
    case "await_expression":
      return operator(node, "await", [lowerExpression(scope, children[0])]);
    case "unary_expression":
      return lowerUnary(scope, node);
    case "binary_expression":
      return lowerBinary(scope, node);
    case "assignment_expression":
      return assign(node, lowerPlace(scope, children[0]), lowerExpression(scope, children.at(-1)), false);
    case "compound_assignment_expr":
      return assign(node, lowerPlace(scope, children[0]), lowerBinary(scope, node), false);
    case "range_expression":
      return operator(node, "compute", lowerAll(scope, children));
    case "array_expression": {
      const span = scope.text.startsWith("vec!", node.start - 4) ? { start: node.start - 4, end: node.end } : node;
      const values = lowerAll(scope, children);
      return field(node, "length") ? operator(span, "compute", values) : listOf(span, values);
    }
    case "tuple_expression":
      return listOf(node, lowerAll(scope, children));
    case "struct_expression":
      return lowerStruct(scope, node);
    case "closure_expression":
      return lowerClosure(scope, node);
    case "return_expression":
      return lowerResult(scope, node, children[0] && lowerExpression(scope, children[0]));
    case "break_expression":
    case "continue_expression": {
      const value = children.find((child) => child.type !== "label");
      return exit(
        node,
        node.type === "break_expression" ? "break" : "continue",
        value && lowerExpression(scope, value),
      );
    }
    default:
      return lowerControl(scope, node, false) ?? opaque(node, lowerAll(scope, children));
  }
}

/** What is assigned to. `*x = 1` writes to `x`. */
function lowerPlace(scope: Scope, node: Syntax | undefined): Node {
  const target = lowerExpression(scope, node);
  return target.kind === "operator" && target.op === "same" ? (target.operands[0] as Node) : target;
}

function lowerUnary(scope: Scope, node: Syntax): Node {
  const operand = lowerExpression(scope, node.children[0]);
  const sign = scope.code[node.start];
  if (sign === "-" && operand.kind === "literal" && typeof operand.value === "number")
    return literal(node, -operand.value);
  return operator(node, sign === "!" ? "not" : sign === "*" ? "same" : "compute", [operand]);
}

function lowerBinary(scope: Scope, node: Syntax): Node {
  const sign = field(node, "operator")?.type ?? "";
  const operands = [lowerExpression(scope, field(node, "left")), lowerExpression(scope, field(node, "right"))];
  // The sign is kept, so that `a - b` and `a / b` are not taken for the same value.
  const op = binaryOperator(sign === "+=" || sign === "*=" ? sign.charAt(0) : sign);
  return operator(node, op, op === "compute" ? [...operands, literal(node, sign)] : operands);
}

function lowerCall(scope: Scope, node: Syntax): Node {
  const head = node.children[0] as Syntax;
  const given = (node.children.at(-1) as Syntax).children;
  if (scope.text[head.end] === "!") return lowerMacroCall(scope, node, segmentsOf(textOf(scope, head)), given);
  const callee = lowerExpression(scope, head);
  const args = lowerAll(scope, given);
  if (callee.kind === "member") {
    const wanted = head.type === "generic_function" ? head.children.at(-1) : undefined;
    const value = lowerMethod(scope, node, callee, args);
    return wanted ? builtAs(scope, value, { start: wanted.start + 1, end: wanted.end - 1 }) : value;
  }
  if (callee.kind !== "collection" || !callee.type) return call(node, callee, args);
  return WRAPPER.test(textOf(scope, head)) ? operator(node, "same", args) : listOf(node, args, callee.type);
}

function methodCalled(node: Node, key: string): Member | undefined {
  return node.kind === "call" && node.callee.kind === "member" && node.callee.key === key ? node.callee : undefined;
}

const ONLY_PANICS = /^\|[^|]*\|\s*\{?\s*panic!/;

function lowerMethod(scope: Scope, span: Span, callee: Member, args: Node[]): Node {
  const { object, key } = callee;
  if (key === "to_string" && object.kind === "literal" && typeof object.value === "string")
    return literal(span, object.value);
  // Only a process's status has this `success`; a logger or a builder has one of its own.
  if (key === "success" && args.length === 0 && EXIT_STATUS.test(textOf(scope, object)))
    return operator(span, "succeeded", [object]);
  if (key === "unwrap_or_else" && args[0] && ONLY_PANICS.test(textOf(scope, args[0])))
    return operator(span, "unwrap", [object]);
  const result = methodCalled(object, "err")?.object;
  const onError = result && typeof key === "string" && Object.hasOwn(ON_ERROR, key) ? ON_ERROR[key] : undefined;
  return call(span, result && onError ? member(callee, result, onError) : callee, args);
}

/** `Default::default()` and `value.into()` run code of the type that is wanted. */
export function converted(value: Node, type: Node | undefined): Node {
  if (!type) return value;
  const trait = methodCalled(value, "default")?.object;
  if (trait?.kind === "name" && trait.name === "Default") return call(value, member(value, type, "default"), []);
  const given = methodCalled(value, "into")?.object;
  return given ? call(value, member(value, type, "from"), [given]) : value;
}

/** The function of the wanted type that each of these methods calls. */
const BUILDERS = new Map([
  ["collect", "from_iter"],
  ["sum", "sum"],
  ["product", "product"],
  ["parse", "from_str"],
]);
const OF_PRELUDE = /^(_|Vec|String|Option|Result|Box|[iuf](\d+|size)|char|bool)$/;
const OF_STD = /^(VecDeque|(Hash|BTree)(Map|Set))$/;

/** `items.collect::<Route>()` runs the code of `Route`, so its result is not made of the items alone. */
export function builtAs(scope: Scope, value: Node, type: Span): Node {
  const method = value.kind === "call" && value.callee.kind === "member" ? value.callee : undefined;
  const builder = method && BUILDERS.get(String(method.key));
  const written = builder && /^\s*([\w:]+)/.exec(textOf(scope, type))?.[1];
  if (!method || !builder || !written) return value;
  const segments = segmentsOf(written);
  const [root = ""] = scope.paths.get(segments[0] as string) ?? segments;
  if (/^(std|core|alloc)$/.test(root) || OF_PRELUDE.test(root) || OF_STD.test(root)) return value;
  return call(value, member(value, pathNode(scope, type, segments), builder), [method.object]);
}

function lowerStruct(scope: Scope, node: Syntax): Node {
  const written = node.children[0] as Syntax;
  const type = pathNode(scope, written, segmentsOf(textOf(scope, written)));
  const entries: Entry[] = [];
  for (const part of field(node, "body")?.children ?? []) {
    const value = lowerExpression(scope, part.children.at(-1));
    const key = field(part, "field") ?? part.children.at(-1);
    const text = methodCalled(value, "into")?.object;
    // The base comes first, because the fields that are written out replace its own.
    if (part.type === "base_field_initializer")
      entries.unshift({ value: operator(part, "spread", [converted(value, type)]) });
    else if (key) entries.push({ key: wordOf(scope, key), value: text?.kind === "literal" ? text : value });
  }
  return collection(node, entries, type);
}
