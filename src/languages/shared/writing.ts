import type { Seen, Setting } from "../../core/model/fix.js";

/** What the writers of assertions have in common. */

/** Formatters differ, but this is too long for few of them. */
const WIDTH = 80;
const ESCAPES: Record<string, string> = { "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** A string literal. `coded` spells a character that should not stand in source code as it is. */
export function quoted(text: string, quote: string, coded: (code: number) => string = unicodeEscape): string {
  const inner = text.replace(/[\\"'\p{C}\p{Zl}\p{Zp}]/gu, (character) => {
    if (character === '"' || character === "'") return character === quote ? `\\${character}` : character;
    return ESCAPES[character] ?? coded(character.codePointAt(0) as number);
  });
  return quote + inner + quote;
}

function unicodeEscape(code: number): string {
  const digits = code.toString(16);
  return code > 0xffff ? `\\U${digits.padStart(8, "0")}` : `\\u${digits.padStart(4, "0")}`;
}

export function bracedEscape(code: number): string {
  return `\\u{${code.toString(16)}}`;
}

/** The quote that the file uses more, unless the other saves an escape. */
export function quoteFor(text: string, { source }: Setting): string {
  const count = (quote: string): number => source.split(new RegExp(`[(\\[ ]${quote}(?!${quote})`)).length;
  const [usual, other] = count("'") > count('"') ? ["'", '"'] : ['"', "'"];
  return text.includes(usual) && !text.includes(other) ? other : usual;
}

export function fits(line: string, { column }: Setting, width = WIDTH): boolean {
  return column + line.length <= width;
}

/** On one line if it fits, and otherwise with an item on each line. */
export function listed(
  opening: string,
  items: string[],
  closing: string,
  setting: Setting,
  { pad = "", width = WIDTH } = {},
): string[] {
  const line = items.length > 0 ? opening + pad + items.join(", ") + pad + closing : opening + closing;
  return fits(line, setting, width) || items.length === 0
    ? [line]
    : [opening, ...items.map((item) => `${setting.indent}${item},`), closing];
}

export function scalarOf(seen: Seen): string {
  return String((seen as { value?: unknown }).value);
}

export function mentions(code: string, name: string): boolean {
  return new RegExp(`(?<![\\w$])${name}(?![\\w$])`).test(code);
}

export function snakeResult(callee?: string): string {
  return callee ? `${callee.replace(/^_+|\W/g, "").toLowerCase()}_result` : "result";
}
