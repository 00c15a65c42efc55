import { sumOf } from "../base/order.js";
import type { Omit } from "../model/coverage.js";

export function linesOf(omit: Omit): number {
  return sumOf(omit.hidden, (file) => file.lines);
}

/** Without the code that itself shows why it is left out. */
export function unexplainedLinesOf(omit: Omit): number {
  return linesOf(omit) - (omit.explainedLines ?? 0);
}
