import * as build from "../../../core/model/build.js";
import type { Node, Span } from "../../../core/model/tree.js";

const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };
const ESCAPE = /\\(?:([0-7]{3})|(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4})|(.))/g;

/** The value of a string or rune literal. */
export function unquote(text: string): string {
  const inner = text.slice(1, -1);
  if (text[0] === "`" || !inner.includes("\\")) return inner;
  return inner.replace(ESCAPE, (_, octal?: string, hex?: string, letter = "") => {
    if (octal) return String.fromCodePoint(Number.parseInt(octal, 8));
    return hex ? String.fromCodePoint(Number.parseInt(hex.slice(1), 16)) : (ESCAPES[letter] ?? letter);
  });
}

export function lowerNumber(span: Span, text: string): Node {
  const digits = text.replaceAll("_", "");
  const value = /^0[0-7]+$/.test(digits) ? Number.parseInt(digits, 8) : Number(digits);
  // Two large integers must not become equal by rounding.
  if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return build.literal(span, value);
  return build.operator(span, "compute", [build.literal(span, digits)]);
}
