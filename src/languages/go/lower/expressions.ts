import * as build from "../../../core/model/build.js";
import type { Node, OperatorName } from "../../../core/model/tree.js";
import { binaryOperator } from "../../shared/nodes.js";
import { field, type Syntax } from "../../tree-sitter/syntax.js";
import { lowerCall, lowerConversion } from "./calls.js";
import { lowerComposite } from "./composite.js";
import { lowerFunction } from "./declarations.js";
import { lowerNumber, unquote } from "./literals.js";
import { plainName, type Source, textOf } from "./source.js";
import { basicType, typeExpression } from "./types.js";

const UNARY: Record<string, OperatorName> = { "!": "not", "&": "reference", "*": "same", "+": "same" };

/** Lowers a field, which a syntax error may have left out. */
export function lowerField(source: Source, node: Syntax, name: string): Node {
  const child = field(node, name);
  return child ? lowerExpression(source, child) : build.opaque(node);
}

export function lowerAll(source: Source, nodes: Syntax[]): Node[] {
  return nodes.map((node) => lowerExpression(source, node));
}

export function indexed(span: Syntax, object: Node, key: Node): Node {
  return build.member(span, object, key.kind === "literal" ? String(key.value) : key);
}

function lowerUnary(source: Source, node: Syntax): Node {
  const token = field(node, "operator")?.type ?? "";
  const operand = lowerField(source, node, "operand");
  if (token === "<-") return build.opaque(node, [operand]);
  if (token === "-" && operand.kind === "literal") return build.literal(node, 0 - Number(operand.value));
  return build.operator(node, UNARY[token] ?? "compute", [operand]);
}

export function lowerExpression(source: Source, node: Syntax): Node {
  switch (node.type) {
    case "identifier":
      return build.name(node, textOf(source, node));
    case "nil":
      return build.literal(node, null);
    case "true":
    case "false":
      return build.literal(node, node.type === "true");
    case "iota":
      return build.literal(node, source.iota);
    case "interpreted_string_literal":
    case "raw_string_literal":
      return build.literal(node, unquote(textOf(source, node)));
    case "rune_literal":
      return build.literal(node, unquote(textOf(source, node)).codePointAt(0) ?? 0);
    case "int_literal":
    case "float_literal":
    case "imaginary_literal":
      return lowerNumber(node, textOf(source, node));
    case "call_expression":
      return lowerCall(source, node);
    case "type_conversion_expression":
      return lowerConversion(source, node);
    case "selector_expression":
      return build.member(node, lowerField(source, node, "operand"), textOf(source, field(node, "field") ?? node));
    case "composite_literal":
      return lowerComposite(source, node, field(node, "body") ?? node, field(node, "type"));
    case "binary_expression": {
      const operands = [lowerField(source, node, "left"), lowerField(source, node, "right")];
      return build.operator(node, binaryOperator(field(node, "operator")?.type ?? ""), operands);
    }
    case "unary_expression":
      return lowerUnary(source, node);
    case "index_expression": {
      const operand = lowerField(source, node, "operand");
      const instantiates = basicType(plainName(source, field(node, "index")));
      return instantiates ? operand : indexed(node, operand, lowerField(source, node, "index"));
    }
    case "slice_expression":
      return build.operator(node, "compute", lowerAll(source, node.children));
    case "type_assertion_expression":
      return build.operator(node, "same", [lowerField(source, node, "operand")]);
    case "func_literal":
      return lowerFunction(source, node);
    case "variadic_argument":
      return build.operator(node, "spread", lowerAll(source, node.children));
    case "parenthesized_expression":
      return node.children[0] ? lowerExpression(source, node.children[0]) : build.opaque(node);
    case "type_instantiation_expression":
      return typeExpression(source, field(node, "type") ?? node);
    case "ERROR":
      return build.opaque(node, [], "a syntax error");
    default:
      return typeExpression(source, node);
  }
}
