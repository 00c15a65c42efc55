import * as build from "../../../core/model/build.js";
import type { Node, Span } from "../../../core/model/tree.js";
import { unescaped } from "../../shared/escapes.js";

/** The value of a string or rune literal. */
export function unquote(text: string): string {
  const inner = text.slice(1, -1);
  return text[0] === "`" ? inner : unescaped(inner);
}

export function lowerNumber(span: Span, text: string): Node {
  const digits = text.replaceAll("_", "");
  const value = /^0[0-7]+$/.test(digits) ? Number.parseInt(digits, 8) : Number(digits);
  // Two large integers must not become equal by rounding.
  if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return build.literal(span, value);
  return build.operator(span, "compute", [build.literal(span, digits)]);
}
