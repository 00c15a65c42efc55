import type { Location } from "../model/snapshot.js";
import { firstWhere } from "./order.js";

export type Locator = (offset: number) => Location;

/** The offset at which each line starts. */
export function lineStartsOf(text: string): number[] {
  const starts = [0];
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) starts.push(at + 1);
  return starts;
}

/** Turns offsets in one file's text into lines and columns. */
export function locator(file: string, text: string): Locator {
  const starts = lineStartsOf(text);
  return (offset) => {
    const line = Math.max(
      1,
      firstWhere(starts, (start) => start > offset),
    );
    return { file, line, column: offset - (starts[line - 1] as number) + 1 };
  };
}

/** Blanks the lines that start with `#` or `//`, in a file whose language has no lexer here. Offsets stay. */
export function withoutCommentLines(text: string): string {
  return text.replace(/^[ \t]*(#|\/\/).*/gm, (line) => " ".repeat(line.length));
}
