import type * as Es from "oxc-parser";
import { call, collection, literal, member, name, operator } from "../../../core/model/build.js";
import type { Entry, Node } from "../../../core/model/tree.js";
import { listOf } from "../../shared/nodes.js";
import type { Context } from "./context.js";
import { lowerExpression } from "./expressions.js";

function lowerTag(node: Es.JSXIdentifier | Es.JSXMemberExpression): Node {
  return node.type === "JSXIdentifier"
    ? name(node, node.name)
    : member(node, lowerTag(node.object), node.property.name);
}

function lowerContent(context: Context, node: Es.JSXChild | Es.JSXAttributeValue): Node[] {
  if (node.type === "JSXText") return /\S/.test(node.value) ? [literal(node, (node.raw ?? "").trim())] : [];
  const inner = node.type === "JSXExpressionContainer" || node.type === "JSXSpreadChild" ? node.expression : node;
  return inner.type === "JSXEmptyExpression" ? [] : [lowerExpression(context, inner)];
}

function lowerAttribute(context: Context, node: Es.JSXAttributeItem): Entry {
  if (node.type === "JSXSpreadAttribute") {
    return { key: undefined, value: operator(node, "spread", [lowerExpression(context, node.argument)]) };
  }
  const key = node.name.type === "JSXIdentifier" ? node.name.name : node.name.name.name;
  return { key, value: (node.value && lowerContent(context, node.value)[0]) ?? literal(node, true) };
}

export function lowerJsx(context: Context, node: Es.JSXElement | Es.JSXFragment): Node {
  const opening = node.type === "JSXElement" ? node.openingElement : undefined;
  const entries = opening?.attributes.map((attribute) => lowerAttribute(context, attribute)) ?? [];
  const children = node.children.flatMap((child) => lowerContent(context, child));
  const [first] = children;
  if (first) entries.push({ key: "children", value: children.length === 1 ? first : listOf(node, children) });
  const props = collection(node, entries);
  const tag = opening?.name;
  const isComponent =
    tag?.type === "JSXMemberExpression" || (tag?.type === "JSXIdentifier" && !/^[a-z]/.test(tag.name));
  // What an element comes to is up to the JSX runtime, which may be the code under test.
  if (!isComponent) return call(node, name(node, "$element"), [props]);
  const element = call(node, lowerTag(tag), [props]);
  element.element = true;
  return element;
}
