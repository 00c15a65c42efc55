import type * as Es from "oxc-parser";
import {
  assign,
  block,
  branch,
  collection,
  literal,
  member,
  name,
  opaque,
  operator,
} from "../../../core/model/build.js";
import type { Entry, Node } from "../../../core/model/tree.js";
import { binaryOperator, computedEntry } from "../../shared/nodes.js";
import { lowerCall, lowerImport, lowerTaggedTemplate } from "./calls.js";
import {
  type Context,
  commonExportOf,
  commonExportVariable,
  identifier,
  isModuleExports,
  keyOf,
  MODULE_EXPORTS,
} from "./context.js";
import { lowerClass, lowerFunction, lowerNamed } from "./functions.js";
import { lowerJsx } from "./jsx.js";
import { lowerPattern } from "./patterns.js";

function lowerLiteral(node: Extract<Es.Expression, { type: "Literal" }>): Node {
  const { value } = node;
  if (typeof value === "string" || typeof value === "number" || typeof value === "boolean") return literal(node, value);
  if (typeof value === "bigint") return literal(node, Number(value));
  return literal(node, "regex" in node ? node.raw : null);
}

function lowerMember(context: Context, node: Es.MemberExpression): Node {
  if (context.commonExports.size > 0) {
    const exported = commonExportOf(node);
    if (exported !== undefined && context.commonExports.has(exported))
      return name(node, commonExportVariable(exported));
  }
  if (isModuleExports(node)) {
    context.usesModuleExports = true;
    return name(node, MODULE_EXPORTS);
  }
  const key = keyOf(node.property, node.computed) ?? lowerExpression(context, node.property as Es.Expression);
  return member(node, lowerExpression(context, node.object), key);
}

function lowerProperty(context: Context, node: Es.ObjectPropertyKind): Entry {
  if (node.type === "SpreadElement") return { key: undefined, value: lowerExpression(context, node) };
  const key = keyOf(node.key, node.computed);
  const value = lowerNamed(context, node.value, key);
  if (node.kind === "get" && value.kind === "function") value.getter = true;
  if (key !== undefined) return { key: node.kind === "set" ? `set ${key}` : key, value };
  return computedEntry(node, lowerExpression(context, node.key as Es.Expression), value);
}

function lowerTemplate(context: Context, node: Es.TemplateLiteral): Node {
  const parts: Node[] = [];
  node.quasis.forEach(({ value }, index) => {
    const expression = node.expressions[index];
    if (value.raw !== "" || node.quasis.length === 1) parts.push(literal(node, value.cooked ?? value.raw));
    if (expression) parts.push(lowerExpression(context, expression));
  });
  return node.quasis.length === 1 ? (parts[0] as Node) : operator(node, "concat", parts);
}

function lowerUnary(context: Context, node: Es.UnaryExpression): Node {
  const operand = lowerExpression(context, node.argument);
  switch (node.operator) {
    case "!":
      return operator(node, "not", [operand]);
    case "typeof":
      return operator(node, "type-of", [operand]);
    case "void":
      return operand.kind === "literal" ? literal(node, null) : block(node, [operand, literal(node, null)]);
    case "delete":
      return operand.kind === "member" ? assign(node, operand, literal(node, null), false) : opaque(node, [operand]);
    default:
      return node.operator === "-" && operand.kind === "literal" && typeof operand.value === "number"
        ? literal(node, -operand.value)
        : operator(node, "compute", [operand]);
  }
}

function lowerAssignment(context: Context, node: Es.AssignmentExpression): Node {
  const defaults: Node[] = [];
  const target = lowerPattern(context, node.left, defaults);
  const key = target.kind === "member" && typeof target.key === "string" ? target.key : undefined;
  const right = lowerNamed(
    context,
    node.right,
    target.kind === "name" ? (commonExportOf(node.left) ?? target.name) : key,
  );
  const value =
    node.operator === "=" ? right : operator(node, binaryOperator(node.operator.slice(0, -1)), [target, right]);
  const assignment = assign(node, target, value, false);
  return defaults.length > 0 ? block(node, [assignment, ...defaults]) : assignment;
}

export function lowerExpression(context: Context, node: Es.Argument): Node {
  switch (node.type) {
    case "Identifier":
      return node.name === "undefined" ? literal(node, null) : identifier(node);
    case "CallExpression":
    case "NewExpression":
      return lowerCall(context, node);
    case "MemberExpression":
      return lowerMember(context, node);
    case "Literal":
      return lowerLiteral(node);
    case "ArrowFunctionExpression":
    case "FunctionExpression":
      return lowerFunction(context, node);
    case "ObjectExpression": {
      const entries: Entry[] = [];
      for (const property of node.properties) entries.push(lowerProperty(context, property));
      return collection(node, entries);
    }
    case "ArrayExpression": {
      const entries: Entry[] = [];
      for (const element of node.elements) {
        entries.push({ key: undefined, value: element ? lowerExpression(context, element) : literal(node, null) });
      }
      return collection(node, entries);
    }
    case "AwaitExpression":
    case "YieldExpression":
      return operator(node, "await", [node.argument ? lowerExpression(context, node.argument) : literal(node, null)]);
    case "BinaryExpression":
    case "LogicalExpression": {
      const left = node.left.type === "PrivateIdentifier" ? opaque(node.left) : lowerExpression(context, node.left);
      const right = lowerExpression(context, node.right);
      if (node.operator === "in") return operator(node, "has-member", [right, left]);
      return operator(node, binaryOperator(node.operator), [left, right]);
    }
    case "TemplateLiteral":
      return lowerTemplate(context, node);
    case "TSAsExpression":
    case "TSNonNullExpression":
    case "TSTypeAssertion":
    case "TSInstantiationExpression":
      return lowerExpression(context, node.expression);
    case "ChainExpression": {
      const last = lowerExpression(context, node.expression);
      if (last.kind === "call") last.optional = true;
      return last;
    }
    case "UnaryExpression":
      return lowerUnary(context, node);
    case "AssignmentExpression":
      return lowerAssignment(context, node);
    case "ThisExpression":
      return name(node, "this");
    case "SpreadElement":
      return operator(node, "spread", [lowerExpression(context, node.argument)]);
    case "ConditionalExpression":
      return branch(
        node,
        lowerExpression(context, node.test),
        [lowerExpression(context, node.consequent)],
        [lowerExpression(context, node.alternate)],
      );
    case "UpdateExpression": {
      const target = lowerExpression(context, node.argument);
      return assign(node, target, operator(node, "+", [target, literal(node, node.operator === "++" ? 1 : -1)]), false);
    }
    case "TSSatisfiesExpression":
      return operator(node, "type-check", [lowerExpression(context, node.expression)]);
    case "TaggedTemplateExpression":
      return lowerTaggedTemplate(context, node);
    case "JSXElement":
    case "JSXFragment":
      return lowerJsx(context, node);
    case "ClassExpression":
      return lowerClass(context, node);
    case "SequenceExpression":
      return block(
        node,
        node.expressions.map((expression) => lowerExpression(context, expression)),
      );
    case "ImportExpression":
      return lowerImport(context, node, node.source);
    case "MetaProperty":
      return name(node, `${node.meta.name}.${node.property.name}`);
    case "Super":
      return name(node, "super");
    default:
      return opaque(node, [], `it uses syntax that is not supported (${node.type})`);
  }
}
