import { literal, operator } from "../../../core/model/build.js";
import type { Node } from "../../../core/model/tree.js";
import { unescaped } from "../../shared/escapes.js";
import { field, type Syntax } from "../../tree-sitter/syntax.js";
import { type Context, textOf } from "./context.js";
import { lowerExpression } from "./expressions.js";

export function lowerString(context: Context, node: Syntax): Node {
  if (node.type === "concatenated_string") {
    return joined(
      node,
      node.children.map((part) => lowerString(context, part)),
    );
  }
  if (node.children.length === 0) return literal(node, contentOf(textOf(context, node)));
  const parts: Node[] = [];
  for (const part of node.children) {
    if (part.type === "interpolation") parts.push(lowerExpression(context, field(part, "expression") ?? part));
    else if (part.type === "string_content") {
      parts.push(literal(part, unescaped(textOf(context, part)).replace(/([{}])\1/g, "$1")));
    }
  }
  return joined(node, parts);
}

function joined(node: Syntax, parts: Node[]): Node {
  const texts = parts.map((part) => (part.kind === "literal" && typeof part.value === "string" ? part.value : null));
  return texts.includes(null) ? operator(node, "concat", parts) : literal(node, texts.join(""));
}

function contentOf(source: string): string {
  const quote = source.at(-1) as string;
  const opening = source.indexOf(quote);
  const width = source.length - opening >= 6 && source[opening + 1] === quote && source[opening + 2] === quote ? 3 : 1;
  const content = source.slice(opening + width, -width);
  return opening > 0 && /r/i.test(source.slice(0, opening)) ? content : unescaped(content);
}
