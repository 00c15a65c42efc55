import type { Span } from "../../core/model/tree.js";

/** A stretch of source that is not code. A `text` has no quotes of its own, as in JSX or after a template's `${}`. */
export interface Prose extends Span {
  is: "comment" | "docstring" | "string" | "text";
}

/** One imported module or name. */
export interface ScannedImport {
  /** In full: `from a import b` gives `a.b`, and `use a::{b}` gives `a::b`. */
  specifier: string;
  at: number;
  /** The module after Python's `from`. */
  from?: string;
  /** It loads nothing when the code runs. */
  typeOnly?: boolean;
  /** The name is only the start of one that is computed, or it is given to a method such as `vi.importActual`. */
  inexact?: boolean;
}

/** The prose of a language in which one pattern finds it all. */
export function proseMatching(text: string, pattern: RegExp, kindOf: (token: string) => Prose["is"]): Prose[] {
  return Array.from(text.matchAll(pattern), ({ 0: token, index: start }) => ({
    start,
    end: start + token.length,
    is: kindOf(token),
  }));
}

export function blank(text: string): string {
  return text.includes("\n") ? text.replace(/[^\n]+/g, (line) => " ".repeat(line.length)) : " ".repeat(text.length);
}

/** Blanks the stretches, but for a `"` where a string starts. Offsets and lines stay as they were. */
export function masked(text: string, prose: (Span & Partial<Prose>)[]): string {
  let code = "";
  let done = 0;
  for (const { start, end, is } of prose) {
    code += text.slice(done, start);
    code += is === "string" ? `"${blank(text.slice(start + 1, end))}` : blank(text.slice(start, end));
    done = end;
  }
  return code + text.slice(done);
}

/** The next match of a global pattern at or after an offset, or the match of a sticky one at it. */
export function search(pattern: RegExp, text: string, from: number): RegExpExecArray | null {
  pattern.lastIndex = from;
  return pattern.exec(text);
}
