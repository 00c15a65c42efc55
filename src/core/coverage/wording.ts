import type { SourceSize } from "../model/coverage.js";
import type { Detection } from "../model/detector.js";

const NAMED_FILES = 3;

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** The largest few by name, and how many others there are. */
export function nameFiles(files: SourceSize[]): string {
  const names = files.toSorted((a, b) => b.lines - a.lines).map(({ file }) => `\`${file}\``);
  const others = names.length > NAMED_FILES ? ` and ${names.length - NAMED_FILES} more` : "";
  return names.slice(0, NAMED_FILES).join(", ") + others;
}

export function evidenceOf(files: SourceSize[], state: string): NonNullable<Detection["evidence"]> {
  return files
    .toSorted((a, b) => b.lines - a.lines)
    .map(({ file, lines }) => ({ location: { file, line: 1, column: 1 }, note: `${counted(lines, "line")} ${state}` }));
}
