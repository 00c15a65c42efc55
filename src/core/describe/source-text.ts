import { firstWhere } from "../base/order.js";
import type { Span } from "../model/tree.js";

/** Reading a file's text around the positions that its tree gives. */

export interface SourceText {
  text: string;
  /** In order. */
  comments: Span[];
}

/** The index of the first comment that ends after `offset`. */
function commentIndex({ comments }: SourceText, offset: number): number {
  return firstWhere(comments, ({ end }) => end > offset);
}

export function commentText({ text }: SourceText, { start, end }: Span): string {
  return text
    .slice(start, end)
    .replace(/^(\/\/+!?|#+|\/\*+|"""|''')|(\*\/|"""|''')$/g, "")
    .trimEnd();
}

export function commentsWithin(source: SourceText, { start, end }: Span): Span[] {
  return source.comments.slice(commentIndex(source, start), commentIndex(source, end));
}

/** The comments on the lines straight above that offset's line, nearest first. */
export function commentsAbove(source: SourceText, offset: number): Span[] {
  const { text, comments } = source;
  const above: Span[] = [];
  let edge = text.lastIndexOf("\n", offset - 1) + 1;
  for (let index = commentIndex(source, edge) - 1; index >= 0; index--) {
    const comment = comments[index] as Span;
    const lineStart = text.lastIndexOf("\n", comment.start) + 1;
    if (!/^[ \t]*\n?$/.test(text.slice(comment.end, edge)) || text.slice(lineStart, comment.start).trim() !== "") break;
    above.push(comment);
    edge = lineStart;
  }
  return above;
}

/** A linter's directive, up to the reason that it gives. */
const LINTER_DIRECTIVE = /^((eslint|oxlint)-disable.*? -- |biome-ignore \S+: )/;

/** The comment on the same line as that offset, or straight above it. */
export function adjacentComment(source: SourceText, offset: number): string | undefined {
  const next = source.comments[commentIndex(source, offset)];
  const beside = next && !source.text.slice(offset, next.start).includes("\n") ? [next] : [];
  const textOf = (comments: Span[]): string =>
    comments
      .map((comment) => commentText(source, comment).trim().replace(LINTER_DIRECTIVE, ""))
      .filter(
        (line) =>
          /\p{L}/u.test(line) && !/^(eslint|biome|oxlint|prettier|crucible)-|^(noqa|nolint|type:|@ts-)/.test(line),
      )
      .join(" ");
  return textOf(beside) || textOf(commentsAbove(source, offset).reverse()) || undefined;
}

const [SPACE, TAB, NEWLINE, COMMA, SEMICOLON, BACKSLASH] = [32, 9, 10, 44, 59, 92];
const [SINGLE, DOUBLE, BACKTICK] = [39, 34, 96];

function isCloser(code: number): boolean {
  return code === 41 || code === 93 || code === 125;
}

/** A digest of a stretch of code that layout, comments, trailing commas and the kind of quotes do not change. */
export function digestOf(source: SourceText, span: Span): string {
  const { text } = source;
  let low = 0x811c9dc5 | 0;
  let high = 0x1747b28c;
  let quote = 0;
  let comma = false;

  let at = span.start;
  for (const { start, end } of [...commentsWithin(source, span), { start: span.end, end: span.end }]) {
    for (; at < start; at++) {
      let code = text.charCodeAt(at);
      if (quote === 0) {
        if (code === SPACE || code === NEWLINE || code === TAB || code === SEMICOLON) continue;
        // A comma counts as part of what follows it, so that a trailing one counts for nothing.
        const separated = comma && !isCloser(code);
        comma = code === COMMA;
        if (comma) continue;
        if (code === SINGLE || code === DOUBLE || code === BACKTICK) quote = code;
        code = (quote === 0 ? code : DOUBLE) + (separated ? 0x20000 : 0);
      } else if (code === BACKSLASH) {
        code = text.charCodeAt(++at) + 0x10000;
      } else if (code === quote || (code === NEWLINE && quote === SINGLE)) {
        quote = 0;
        code = DOUBLE;
      }
      low = Math.imul(low ^ code, 0x01000193);
      high = Math.imul(high ^ code, 0x5bd1e995) ^ (high >>> 15);
    }
    at = end;
  }
  return (low >>> 0).toString(36) + (high >>> 0).toString(36);
}

const MAX_EXCERPT = 60;

/** A stretch of code on one line, short enough to quote. */
export function excerpt(text: string, { start, end }: Span): string {
  const written = text.slice(start, Math.min(end, start + MAX_EXCERPT * 4));
  const flat = written.includes("\n")
    ? written.replace(/\s*\n\s*(?=[.)\]}])|(?<=[([{])\s*\n\s*/g, "").replace(/\s+/g, " ")
    : written;
  return flat.length > MAX_EXCERPT ? `${flat.slice(0, MAX_EXCERPT - 1).toWellFormed()}…` : flat;
}
