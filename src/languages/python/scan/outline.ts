import type { Span } from "../../../core/model/tree.js";
import { search } from "../../shared/prose.js";
import type { Cut } from "../../tree-sitter/excerpt.js";
import { PROSE } from "./mask.js";

/** Comments, strings and joined lines, which are passed over; brackets; and the start of each line of code. */
const TOKEN = new RegExp(String.raw`${PROSE.source}|\\\n|[()[\]{}]|\n[ \t]*(?=[^\s#])`, "g");
const DEFINITION = /(?:async[ \t]+)?def[ \t]/y;
const SHORTEST_HIDDEN = 60;

/** The function bodies that are kept from the parser until they are looked into. */
export function hiddenBodies(source: string): Cut[] {
  return functionBodies(source)
    .filter(({ start, end }) => end - start >= SHORTEST_HIDDEN)
    .map(({ start, end }) => ({ start, end, standIn: "()" }));
}

/** The indented bodies of the outermost functions; none if the brackets do not add up. */
function functionBodies(source: string): Span[] {
  const bodies: Span[] = [];
  let open: { indent: number; start?: number } | undefined;
  let depth = 0;
  const close = (at: number): void => {
    const start = open?.start;
    if (start !== undefined) bodies.push({ start, end: start + source.slice(start, at).trimEnd().length });
  };
  for (const { 0: token, index } of source.matchAll(TOKEN)) {
    if ("([{".includes(token)) depth++;
    else if (")]}".includes(token)) depth--;
    if (depth !== 0 || token[0] !== "\n") continue;
    const indent = token.length - 1;
    const start = index + token.length;
    if (open && indent > open.indent) {
      open.start ??= start;
      continue;
    }
    close(index);
    open = search(DEFINITION, source, start) ? { indent } : undefined;
  }
  close(source.length);
  return depth === 0 ? bodies : [];
}

const JOINABLE = new RegExp(String.raw`${PROSE.source}|\\?\n|[()[\]{}]`, "g");

/** Makes spaces of the line breaks inside brackets, and of the comments there. Undefined if the brackets do not add up. */
export function joinBracketedLines(source: string): { text: string; comments: Span[] } | undefined {
  const comments: Span[] = [];
  let depth = 0;
  const text = source.replace(JOINABLE, (token: string, start: number) => {
    if ("([{".includes(token)) depth++;
    else if (")]}".includes(token)) depth--;
    if (depth <= 0 || !/^[#\\\n]/.test(token)) return token;
    if (token[0] === "#") comments.push({ start, end: start + token.length });
    return " ".repeat(token.length);
  });
  return depth === 0 ? { text, comments } : undefined;
}
