import { MAX_NESTING } from "../../../core/base/limits.js";
import type { Span } from "../../../core/model/tree.js";
import { type Prose, search } from "../../shared/prose.js";

/** Rust text, and a copy of the same length in which brackets and words can be trusted. */
export interface Source {
  text: string;
  /** Comments are spaces, and every string or character literal is a plain string of spaces. */
  code: string;
}

const OPENING = /\/[/*]|"|\b[bc]?r#*"|'(?:[^'\\\n]|\\(?:x\w\w|u\{\w+\}|.))'/gu;
const STRING_PART = /["\\]/g;
const COMMENT_PART = /\/\*|\*\//g;

function endOf(opening: string, text: string, from: number): number {
  if (opening[0] === "'") return from;
  if (opening === '"') {
    let part = search(STRING_PART, text, from);
    while (part?.[0] === "\\") part = search(STRING_PART, text, part.index + 2);
    return part ? part.index + 1 : text.length;
  }
  if (opening === "/*") {
    let at = from;
    for (let depth = 1; depth > 0; ) {
      const part = search(COMMENT_PART, text, at);
      if (!part) return text.length;
      depth += part[0] === "/*" ? 1 : -1;
      at = part.index + 2;
    }
    return at;
  }
  const closer = opening === "//" ? "\n" : `"${opening.replace(/[^#]/g, "")}`;
  const at = text.indexOf(closer, from);
  return at < 0 ? text.length : at + (opening === "//" ? 0 : closer.length);
}

export function proseOf(text: string): Prose[] {
  const prose: Prose[] = [];
  for (let found = search(OPENING, text, 0); found; ) {
    const end = endOf(found[0], text, found.index + found[0].length);
    prose.push({ start: found.index, end, is: found[0][0] === "/" ? "comment" : "string" });
    found = search(OPENING, text, end);
  }
  return prose;
}

/** The form that the parser is given, in which a string keeps both of its quotes. */
export function mask(text: string): Source & { comments: Span[] } {
  const comments: Span[] = [];
  const parts: string[] = [];
  let done = 0;
  for (const { start, end, is } of proseOf(text)) {
    if (is === "comment") comments.push({ start, end });
    const blank = is === "comment" || end - start < 2 ? " ".repeat(end - start) : `"${" ".repeat(end - start - 2)}"`;
    parts.push(text.slice(done, start), blank);
    done = end;
  }
  parts.push(text.slice(done));
  return { text, code: parts.join(""), comments };
}

export function isOpening(character: string | undefined): boolean {
  return character === "(" || character === "[" || character === "{";
}

const PAIRS: Record<string, RegExp> = { "(": /[()]/g, "[": /[[\]]/g, "{": /[{}]/g };

/** The offset of the bracket that closes the one at `open`, or the end of the code. */
export function closing(code: string, open: number): number {
  const pair = PAIRS[code[open] as string] as RegExp;
  pair.lastIndex = open + 1;
  for (let depth = 1; pair.test(code); ) {
    depth += code[pair.lastIndex - 1] === code[open] ? 1 : -1;
    if (depth === 0) return pair.lastIndex - 1;
  }
  return code.length;
}

export function nestsTooDeeply(code: string): boolean {
  let depth = 0;
  for (let at = 0; at < code.length; at++) {
    const character = code.charCodeAt(at);
    if (character === 41 || character === 93 || character === 125) depth = Math.max(0, depth - 1);
    else if ((character === 40 || character === 91 || character === 123) && ++depth > MAX_NESTING) return true;
  }
  return false;
}

/** What lies between the bracket at `open` and its partner. */
export function inside(code: string, open: number): Span {
  return { start: open + 1, end: closing(code, open) };
}

export function trim(code: string, { start, end }: Span): Span {
  while (start < end && code.charCodeAt(start) <= 32) start++;
  while (start < end && code.charCodeAt(end - 1) <= 32) end--;
  return { start, end };
}

export function slice(text: string, { start, end }: Span): string {
  return text.slice(start, end);
}

/** The first offset in the span, outside brackets, at which a sticky pattern matches; else the span's end. */
export function findOutside(code: string, { start, end }: Span, pattern: RegExp): number {
  for (let at = start; at < end; at++) {
    pattern.lastIndex = at;
    if (pattern.test(code)) return at;
    if (isOpening(code[at])) at = closing(code, at);
  }
  return end;
}

/** The trimmed, non-empty stretches between the separators (a sticky pattern) that stand outside brackets. */
export function split(code: string, span: Span, separator = /,/y): Span[] {
  const pieces: Span[] = [];
  for (let start = span.start; start < span.end; ) {
    const end = findOutside(code, { start, end: span.end }, separator);
    const piece = trim(code, { start, end });
    if (piece.start < piece.end) pieces.push(piece);
    start = end < span.end ? separator.lastIndex : end;
  }
  return pieces;
}

const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t", 0: "\0" };

/** The value of a string or character literal, given as written. */
export function stringValue(written: string): string {
  const raw = /^[bc]?r(#*)"/.exec(written);
  if (raw) return written.slice(raw[0].length, -1 - (raw[1] as string).length);
  const body = written.slice(written[0] === "b" || written[0] === "c" ? 2 : 1, -1);
  if (!body.includes("\\")) return body;
  return body.replace(
    /\\(?:x([\da-f]{2})|u\{((?:10|0)?[\da-f]{1,4}|0?[\da-f]{5})\}|\n\s*|(.))/gi,
    (_, byte, point, other = "") =>
      byte || point ? String.fromCodePoint(Number.parseInt(byte ?? point, 16)) : (ESCAPES[other] ?? other),
  );
}

/** The value of the first string literal in the span. */
export function firstString({ text, code }: Source, span: Span): string | undefined {
  const found = /" *"/.exec(slice(code, span));
  return found ? stringValue(text.substr(span.start + found.index, found[0].length)) : undefined;
}
