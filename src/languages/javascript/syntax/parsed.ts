import type { Program } from "oxc-parser";
import type { Span } from "../../../core/model/tree.js";

export type Parsed = { program: Program; comments: Span[]; damaged: Span[] } | { unreadable: string };

/** Gives TS-ESTree with `start` and `end` on every node. It may throw a RangeError on a very deep tree. */
export type Parser = (file: string, text: string) => Parsed;

export function isTypeScript(file: string): boolean {
  return /\.[cm]?tsx?$/.test(file);
}

export function syntaxError(text: string, at: number, message: string): Parsed {
  const line = text.slice(0, at).split("\n").length;
  return { unreadable: `it has a syntax error on line ${line} (${message.replace(/\.$/, "")})` };
}
