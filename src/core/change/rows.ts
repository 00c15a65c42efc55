import { lazy } from "../base/memo.js";
import type { Test } from "../model/facts.js";
import type { Reading } from "./accepts.js";
import { digestOfRow, textOfRow } from "./gains.js";
import { matchAlike } from "./match.js";
import type { CheckChanges, Context, Disabling, Pair, Removal, Rewrite } from "./outcomes.js";
import { within } from "./terms.js";
import { codeOfTest, likeness, sketchOf, squeezed, tokensOf, type Version, valuesIn } from "./tokens.js";

/** What an edit did to the table of one test. */

export interface RowChanges {
  table: Reading["table"];
  edited: [was: string, now: string][];
  removed: Removal[];
  disabled: Disabling[];
}

/** What takes some of a list and leaves the rest. */
export const NARROWS =
  /\.(filter|slice|splice|skip|take|step_by|(skip|take)_while)\(|\bfilter\(|\[[-\w() ]*:[-\w() ]*\]|\[\w*\.\.=?\w*\]|\bfor\b[^\n:]+\bin\b[^\n:]+\bif\b/g;
const MARKED = /\bmarks\s*=[^\n]*\b(skip|xfail)|#\[ignore\b[^\n]*\n\s*#\[case/g;

const OVER_ROWS = /^\s*for\b|\.(each|forEach|parametrize)\(/;

export const countOf = (pattern: RegExp, code: string): number => [...code.matchAll(pattern)].length;

/** The first line that says what the test goes through: one of its own, or the line above it. */
function sourceOfRows(version: Version, test: Test): string {
  const lines = codeOfTest(version, { ...test, startLine: Math.max(1, test.startLine - 1) }).split("\n");
  return lines
    .filter((line) => OVER_ROWS.test(line))
    .slice(0, 1)
    .join();
}

export function rowChangesOf(
  { before, after, gains, fateOf, declaring, isNarrowed, isAffected }: Context,
  { old, test, rows, checks }: Pair,
): RowChanges {
  const gainsOne = (pattern: RegExp): boolean =>
    countOf(pattern, codeOfTest(after, test)) > countOf(pattern, codeOfTest(before, old));
  const size =
    rows.lost.length === rows.fresh.length && (!test.uncountedRows || old.uncountedRows) ? "edited" : "resized";
  const isCut = (): boolean => {
    const [was, now] = [sourceOfRows(before, old), sourceOfRows(after, test)];
    return countOf(NARROWS, now) > countOf(NARROWS, was) || tokensOf(now).some(isNarrowed);
  };
  const isUnseenLoss = old.uncountedRows && test.uncountedRows && isCut() && !isAffected(test);
  if (rows.lost.length === 0 && !isUnseenLoss) return { table: size, edited: [], removed: [], disabled: [] };
  const { location } = test;
  const isUncounted = test.uncountedRows || test.rows.length === 0;
  const clause =
    isUnseenLoss || (isUncounted && gainsOne(NARROWS))
      ? "runs for only a part of its table"
      : gainsOne(MARKED) && "has a row that is skipped or allowed to fail";
  if (clause) return { table: "moved", edited: [], removed: [], disabled: [{ test, cause: { location, clause } }] };
  // A table that is now built in a way that we cannot count is still in the file.
  const own = test.rows.length === 0 || gains.hasUncountedIn(location.file) ? [location.file] : [];
  // Or it is in another file, under a name that the test has begun to use.
  const known = sketchOf(before, old).tokens;
  const lenders = [...sketchOf(after, test).tokens].filter((name) => !known.has(name)).flatMap(declaring);
  const homes = new Set([...own, ...lenders.filter((path) => path !== location.file)]);
  const file = squeezed([...homes].flatMap((path) => after.lines(path)).join(""));
  const isIn = (code: string, row: string): boolean => code.includes(squeezed(textOfRow(row)).replace(/,?…$/, ""));
  // What a helper loops over goes with the helper's checks, which are judged themselves.
  const earlier = lazy(() => squeezed(before.lines(old.location.file).join("")));
  const isHelpers = checks.lost.some(({ helper }) => helper) && rows.lost.some((row) => !isIn(earlier(), row));
  const left = new Set(test.rows.map(digestOfRow));
  const unheld = rows.lost.filter(
    (row) =>
      !isHelpers &&
      !left.has(digestOfRow(row)) &&
      !test.uncountedRows &&
      !gains.holdRow(old, row) &&
      !isIn(file, row) &&
      fateOf(old, textOfRow(row)) !== "gone",
  );
  const sketch = (row: string): { row: string; tokens: Set<string> } => ({
    row: textOfRow(row),
    tokens: new Set(tokensOf(textOfRow(row))),
  });
  const { pairs, lost, fresh } = matchAlike(unheld.map(sketch), rows.fresh.map(sketch), (a, b) =>
    likeness(a.tokens, b.tokens),
  );
  const textsOf = (all: typeof lost): string[] => all.map(({ row }) => row);
  const shrunk = lost.length > 0 && fateOf(old, codeOfTest(before, old)) ? "shrunk" : undefined;
  const excuse = fresh.length >= lost.length ? "replaced" : shrunk;
  return {
    table: isUncounted || rows.lost.every((row) => gains.hasRow(digestOfRow(row))) ? "moved" : size,
    edited: pairs.map(([was, now]) => [was.row, now.row]),
    removed: lost.length > 0 ? [{ test, location, rows: textsOf(lost), newRows: textsOf(fresh), excuse }] : [],
    disabled: [],
  };
}

/** A rewrite in a table is shown by its rows. Where no check shows the columns, an edit of their values counts too. */
export function rowRewritesOf(
  { isAffected }: Context,
  { test }: Pair,
  { edited }: RowChanges,
  { rewritten, weakened }: CheckChanges,
): Rewrite[] {
  const seesColumns = test.checks.some(({ terms }) =>
    [terms?.subject, terms?.expected].flatMap(within).some(({ is }) => is === "choice"),
  );
  const changed = edited.filter(([was, now]) => valuesIn(was) !== valuesIn(now) && !`${was}${now}`.includes("…"));
  const isUnseen = !seesColumns && weakened.length === 0 && test.language === "rust" && test.terms;
  const [
    first = isUnseen
      ? { test, location: test.location, beside: isAffected(test) ? ("code" as const) : undefined }
      : undefined,
  ] = rewritten;
  if (!first || changed.length === 0 || changed.length < edited.length) return rewritten;
  return changed.map(([was, now]) => ({ ...first, subject: "", was, now }));
}
