import { distinct } from "../base/order.js";
import type { Test } from "../model/facts.js";
import type { Writer } from "../model/fix.js";
import { edited, insertion, type Line, textOf } from "./lines.js";

/** A file in which each test's lines can be exchanged without a thought for the others. */

/** What stands in the place of one test. */
export interface Version {
  /** Empty if the test is deleted. */
  lines: Line[];
  imports: string[];
}

export interface Sheet {
  lines: Line[];
  text: string;
  /** The first and last line that a test of the original has now. */
  rangeOf(test: Test): [first: number, last: number];
}

export function versionOf(lines: Line[], { startLine, endLine }: Test): Version {
  return { lines: lines.slice(startLine - 1, endLine), imports: [] };
}

/** A deleted test takes the comments directly above it along, and the blank lines above those. */
function withoutLeadIn(lines: Line[], below: Line | undefined): Line[] {
  const kept = lines.slice(0, lines.findLastIndex(({ text }) => !/^\s*(\/\/(?!!)|#( |$))/.test(text)) + 1);
  const lastCode = kept.findLastIndex(({ text }) => text.trim() !== "");
  return lastCode < kept.length - 1 && below ? kept.slice(0, lastCode + 1) : kept;
}

export function sheetOf(original: Line[], versions: Map<Test, Version>, writer: Pick<Writer, "importing">): Sheet {
  let lines: Line[] = [];
  let passed = 0;
  const own = new Map<Test, Line[]>();
  for (const [test, version] of [...versions].sort(([a], [b]) => a.startLine - b.startLine)) {
    lines.push(...original.slice(passed, test.startLine - 1));
    passed = test.endLine;
    if (version.lines.length === 0) {
      const before = lines.length;
      lines = withoutLeadIn(lines, original[passed]);
      // The first test of a block has no blank line above it, so the one below goes.
      if (lines.length === before && original[passed]?.text === "" && passed + 1 < original.length) passed++;
    }
    lines.push(...version.lines);
    own.set(test, version.lines);
  }
  lines.push(...original.slice(passed));
  for (const name of distinct([...versions.values()].flatMap(({ imports }) => imports))) {
    const needed = writer.importing(name, textOf(lines));
    if (needed) lines = edited(lines, [insertion(needed.at, needed.text)]);
  }
  const numbers = new Map(lines.map((line, index) => [line, index + 1]));
  return {
    lines,
    text: textOf(lines),
    rangeOf(test) {
      const mine = own.get(test) ?? versionOf(original, test).lines;
      return [numbers.get(mine[0] as Line) ?? 0, numbers.get(mine.at(-1) as Line) ?? 0];
    },
  };
}
