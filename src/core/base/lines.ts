import type { Location } from "../model/snapshot.js";
import { firstWhere } from "./order.js";

export type Locator = (offset: number) => Location;

/** Turns offsets in one file's text into lines and columns. */
export function locator(file: string, text: string): Locator {
  const starts = [0];
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) starts.push(at + 1);
  return (offset) => {
    const line = Math.max(
      1,
      firstWhere(starts, (start) => start > offset),
    );
    return { file, line, column: offset - (starts[line - 1] as number) + 1 };
  };
}
