import { linesBetween } from "../core/base/order.js";
import type { Finding } from "../core/findings/report.js";
import { visible } from "./escape.js";
import type { View } from "./formats.js";

export interface FrameLine {
  number: number;
  /** Printable, with tabs expanded and the shared indentation removed. */
  text: string;
  /** On the finding's own line: where in `text` it points. */
  caret?: number;
}

/** Everything between a test's heading and its finding is shown when it is this close. */
const NEAR = 4;
const LEAD_IN = 30;

function printable(text: string): string {
  return visible(text.replaceAll("\t", "  "));
}

function numbersFor({ line, test }: Finding, lines: string[]): number[] {
  const first = test && test.line < line ? test.line : line;
  // A finding on a heading is about the body, and one on an unfinished statement about its rest, so that follows.
  const isHeading = test && test.line >= line && test.line - line < NEAR;
  const isUnfinished = /[([{]$/.test(lines[line - 1]?.trimEnd() ?? "");
  const last = isHeading ? test.line + 2 : line + (isUnfinished ? 2 : 0);
  return line - first > NEAR ? [first, ...linesBetween(line - 1, last)] : linesBetween(first, last);
}

/** Makes code frames no wider than `width`. Findings come sorted by file, so only one file's lines are kept. */
export function framer(view: View, width: number): (finding: Finding) => FrameLine[] {
  let held = { file: "", lines: [] as string[] };
  return (finding) => {
    const { file, line, column } = finding;
    if (held.file !== file) held = { file, lines: view.read(file)?.split("\n") ?? [] };
    const rows = numbersFor(finding, held.lines).map((number) => ({ number, raw: held.lines[number - 1] ?? "" }));
    const shown = rows.filter(({ raw }) => /\S/.test(raw));
    const indent = Math.min(...shown.map(({ raw }) => raw.search(/\S/)));
    return shown.map(({ number, raw }) => {
      const isMarked = number === line;
      const start = isMarked && column - indent > width - LEAD_IN ? column - LEAD_IN : indent;
      const lead = start > indent ? "…" : "";
      const whole = lead + printable(raw.slice(start, start + width + 1).trimEnd());
      const text = whole.length > width ? `${whole.slice(0, width - 1).replace(/\p{Cs}$/u, "")}…` : whole;
      return { number, text, caret: isMarked ? (lead + printable(raw.slice(start, column - 1))).length : undefined };
    });
  };
}
