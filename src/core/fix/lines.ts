import type { Span } from "../model/tree.js";

/** Text that is being edited, and that remembers which of its lines are still the file's own. */

export interface Line {
  text: string;
  /** Its number in the file as it was read. A new or changed line has none. */
  from?: number;
}

export interface Edit extends Span {
  text: string;
}

export function linesOf(text: string): Line[] {
  return text.split("\n").map((line, index) => ({ text: line, from: index + 1 }));
}

export function textOf(lines: Line[]): string {
  return lines.map(({ text }) => text).join("\n");
}

function startsOf(lines: Line[]): number[] {
  let next = 0;
  return lines.map(({ text }) => {
    next += text.length + 1;
    return next - text.length - 1;
  });
}

/** The edits must not overlap. Their offsets count from `base` characters before the first line. */
export function edited(lines: Line[], edits: Edit[], base = 0): Line[] {
  const ordered = edits.toSorted((a, b) => a.start - b.start || a.end - b.end);
  const text = ordered.reduceRight(
    (whole, edit) => whole.slice(0, edit.start - base) + edit.text + whole.slice(edit.end - base),
    textOf(lines),
  );
  const moved = new Map<number, Line>();
  for (const [index, start] of startsOf(lines).entries()) {
    const at = start + base;
    if (ordered.some((edit) => edit.start <= at && at < edit.end)) continue;
    const earlier = ordered.filter(({ end }) => end <= at);
    const shift = earlier.reduce((sum, edit) => sum + edit.text.length - (edit.end - edit.start), 0);
    moved.set(start + shift, lines[index] as Line);
  }
  const fresh = text.split("\n").map((line): Line => ({ text: line }));
  return startsOf(fresh).map((start, index) => {
    const [old, line] = [moved.get(start), fresh[index] as Line];
    return old?.text === line.text ? old : line;
  });
}

export function lineStart(text: string, offset: number): number {
  return text.slice(0, offset).lastIndexOf("\n") + 1;
}

/** Where the line's own characters end. */
export function lineEnd(text: string, offset: number): number {
  return `${text}\n`.indexOf("\n", offset);
}

export function offsetOf(text: string, { line, column }: { line: number; column: number }): number {
  let start = 0;
  for (let passed = 1; passed < line; passed++) start = text.indexOf("\n", start) + 1;
  return start + column - 1;
}

export function indentAt(text: string, offset: number): string {
  return (/^[ \t]*/.exec(text.slice(lineStart(text, offset), lineEnd(text, offset))) as string[])[0] as string;
}

export function insertion(at: number, text: string): Edit {
  return { start: at, end: at, text };
}

/** Adds statements below the line on which `after` ends, indented like the one on which it starts. */
export function linesBelow(text: string, after: Span, lines: string[]): Edit {
  const indent = indentAt(text, after.start);
  return insertion(lineEnd(text, after.end), lines.map((line) => `\n${indent}${line}`).join(""));
}

/** Takes out whole lines, with the line end before them. */
export function withoutLines(text: string, { start, end }: Span): Edit {
  return { start: lineStart(text, start) - 1, end: lineEnd(text, end), text: "" };
}
