import { lazy, memoize } from "../base/memo.js";
import type { Check, Test } from "../model/facts.js";
import { rankOf } from "./checks.js";
import { literalsOf, type Sketch, shareIn, sketchOf, tokensOf, type Version } from "./tokens.js";

/** What a change adds to its tests. A check or row that left its place may live on there: split, merged or folded. */

export interface Gain {
  test: Test;
  /** The checks and rows that the test did not have. */
  checks: Check[];
  rows: string[];
}

/** Messages and labels need not survive, so most of the data is enough. */
const MOST = 0.75;

export const textOfRow = (row: string): string => row.slice(row.indexOf(" ") + 1);
export const digestOfRow = (row: string): string => row.slice(0, row.indexOf(" "));
const textOfCheck = ({ subject, expected = "" }: Check): string => `${subject}\n${expected}`;
/** A quotation that was cut short ends in part of a token. */
const uncut = (text: string): string => text.replace(/("[^"\n]*|'[^'\n]*|[\w.]*)…$/gm, "");

interface Holder extends Sketch {
  rank: number;
  hasNewCheck: boolean;
  /** The values that occur together in one run of it. */
  cases: Set<string>[];
}

function holderOf(after: Version, inFile: (file: string) => string[], { test, checks, rows }: Gain): Holder {
  const sketch = sketchOf(after, test);
  const inChecks = test.checks.flatMap((check) => literalsOf(textOfCheck(check)));
  const inRows = new Set(test.rows.flatMap((row) => literalsOf(textOfRow(row))));
  const unseen = test.uncountedRows || rows.some((row) => row.endsWith("…"));
  const data = new Set([...sketch.data, ...inChecks, ...inRows, ...(unseen ? inFile(test.location.file) : [])]);
  const shared = [...inChecks, ...[...sketch.data].filter((value) => !inRows.has(value))];
  const perRow = rows.map((row) => new Set([...shared, ...literalsOf(textOfRow(row))]));
  return {
    ...sketch,
    hasNewCheck: checks.length > 0,
    data,
    rank: (rows.length > 0 ? test.checks : checks).reduce((best, check) => Math.max(best, rankOf(check)), 0),
    cases: rows.length > 0 && !unseen ? perRow : [data],
  };
}

function shareTarget(a: Test, b: Test): boolean {
  const names = new Set(a.targets.map(({ name }) => name));
  return names.size === 0 || b.targets.length === 0 || b.targets.some(({ name }) => names.has(name));
}

export class Gains {
  readonly #holders: () => Holder[];
  readonly #rows: Set<string>;

  constructor(after: Version, gains: Gain[]) {
    const inFile = memoize((file) => literalsOf(after.lines(file).join("\n")));
    this.#holders = lazy(() => gains.map((gain) => holderOf(after, inFile, gain)));
    this.#rows = new Set(gains.flatMap(({ rows }) => rows.map(digestOfRow)));
  }

  #near(test: Test, rank: number): Holder[] {
    return this.#holders().filter(
      (holder) => holder.rank >= rank && holder.test.language === test.language && shareTarget(test, holder.test),
    );
  }

  /** Whether the tests that gained something as strong as `rank` hold most of the earlier test's data between them. */
  holdData({ test, data }: Sketch, rank: number): boolean {
    const near = this.#near(test, rank);
    const held = [...data].filter((value) => near.some((holder) => holder.data.has(value)));
    return near.length > 0 && held.length >= data.size * MOST;
  }

  /** The sketch's data is what the earlier test had, and has no more. */
  holdCheck(old: Sketch, check: Check): boolean {
    const text = uncut(textOfCheck(check));
    const [values, near] = [literalsOf(text), this.#near(old.test, rankOf(check))];
    if (values.length > 0) return near.some(({ cases }) => cases.some((held) => shareIn(values, held) === 1));
    // Its values stand elsewhere in the test, so they must have gone along.
    const takesOver = ({ test, tokens, hasNewCheck }: Holder): boolean =>
      (hasNewCheck && shareIn(tokensOf(text), tokens) === 1) ||
      (old.data.size > 0 && (test.rows.length > 0 || test.checks.some(({ helper }) => helper)));
    return near.some(takesOver) && this.holdData(old, rankOf(check));
  }

  /** Whether the row went to another table, or was written out as a test. */
  holdRow(old: Test, row: string): boolean {
    const values = literalsOf(uncut(textOfRow(row)));
    // A row's label may have become the test's name.
    const holds = ({ cases, test }: Holder): boolean =>
      cases.some(
        (held) =>
          shareIn(values, held) === 1 ||
          (values.length > 2 && test.rows.length === 0 && shareIn(values.slice(1), held) === 1),
      );
    return this.#rows.has(digestOfRow(row)) || (values.length > 0 && this.#near(old, 2).some(holds));
  }
}
