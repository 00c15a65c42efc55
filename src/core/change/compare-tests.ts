import type { Check, Requirement, Test } from "../model/facts.js";
import type { Location } from "../model/snapshot.js";
import {
  isImplied,
  isLive,
  LOOSE,
  type Loosening,
  looseningOf,
  pairChecks,
  rankOf,
  shareSubject,
  signatureOf,
} from "./checks.js";
import { digestOfRow, Gains, textOfRow } from "./gains.js";
import { type Matching, matchBest, matchBy } from "./match.js";
import { hasRealCheck, pairTests } from "./pair-tests.js";
import { codeOfTest, likeness, shareIn, sketchOf, squeezed, tokensOf, type Version } from "./tokens.js";

/** What happened to the tests between two versions. */

/** Why a loss is only worth a warning. */
export type Excuse = "weak" | "duplicate" | "rewritten" | "replaced" | "shrunk";

export interface Removal {
  /** The earlier test; or, when only rows are gone, the later one. */
  test: Test;
  /** In the later version, unless the file is gone. */
  location: Location;
  rows?: string[];
  excuse?: Excuse;
}

export interface Disabling {
  test: Test;
  /** The new condition, when the test is neither skipped outright nor uncollected. */
  gate?: Requirement;
  /** The condition is a Cargo feature that CI turns on. */
  stillRuns?: boolean;
}

export interface Weakening {
  test: Test;
  old: Check;
  /** What stands in its place. */
  next?: Check;
  how: Loosening | "dropped";
  excuse?: Excuse;
}

export interface TestChanges {
  /** How many tests the earlier version has. */
  compared: number;
  /** Each earlier test that is still there, and what it is now. */
  kept: [before: Test, after: Test][];
  /** The tests that run, and that are new or whose code, rows or checks changed. */
  touched: Test[];
  removed: Removal[];
  disabled: Disabling[];
  weakened: Weakening[];
}

/** What became of the production code that an earlier test, or that piece of its code, is about. */
export type Fate = (test: Test, code: string) => "gone" | "shrunk" | undefined;

interface Pair {
  old: Test;
  test: Test;
  checks: Matching<Check>;
  rows: Matching<string>;
}

interface Context {
  before: Version;
  after: Version;
  gains: Gains;
  added: Test[];
  fateOf: Fate;
}

function runs({ skip, uncollected }: Test): boolean {
  return !skip && !uncollected;
}

/** A skip on the platform, a version or the like, which is no `Requirement` because no run can be asked about it. */
const SKIP =
  /\b(skip_?[iI]f|skip_?[uU]nless|runIf|importorskip|skipTest)\(|\b(t|tb|this|ctx|context|pytest|test)\.([sS]kipf?|SkipNow)\(|cfg_attr\(.*\bignore\b/g;

function disablingOf({ before, after }: Context, { old, test }: Pair): Disabling[] {
  if (!runs(test)) return [{ test }];
  const [gate] = matchBy(old.gates, test.gates, [({ runsIf }) => JSON.stringify(runsIf)]).fresh;
  if (gate && test.gates.length > old.gates.length) return [{ test, gate }];
  const skips = (version: Version, of: Test): boolean => codeOfTest(version, of).search(SKIP) >= 0;
  const isNew = old.gates.length === 0 && skips(after, test) && !skips(before, old);
  return isNew ? [{ test, gate: { runsIf: { is: "unknown" }, location: test.location } }] : [];
}

/** Each check that has no partner is paid for by a new one that is as strong, or else set beside the nearest. */
function settle(lost: Check[], fresh: Check[]): Matching<Check> {
  return matchBest(lost, fresh, (old, next) => {
    const [related, holds] = [shareSubject(old, next), !looseningOf(old, next)];
    return (1 + 2 * Number(holds) + Number(related)) * 10 + rankOf(old);
  });
}

function weakeningsOf({ before, after, gains, fateOf }: Context, { old, test, checks, rows }: Pair): Weakening[] {
  if (test.unknown.length > 0 || test.delegates) return [];
  // Beside a real check, a guard may come and go.
  const matters = (check: Check): boolean =>
    hasRealCheck(test) ? rankOf(check) >= LOOSE && (check.claim !== "succeeds" || check.negated) : isLive(check);

  const isGone = (check: Check): boolean => fateOf(old, `${check.subject} ${check.expected}`) === "gone";
  const loosened = checks.pairs.filter(([was, next]) => matters(was) && looseningOf(was, next));
  const missing = checks.lost.filter((check) => matters(check) && !isImplied(check, test.checks));
  if (loosened.length + missing.length === 0) return [];
  const [whole, { data }] = [sketchOf(before, old), sketchOf(after, test)];
  const sketch = { ...whole, data: new Set([...whole.data].filter((value) => !data.has(value))) };
  const unheld = missing.filter((check) => !gains.holdCheck(sketch, check) && !isGone(check));
  // The one check of a table that took others in does not also pay for a case that was left out.
  const isFolded = rows.fresh.length > 0 && unheld.length < missing.length;
  const { pairs, lost } = settle(unheld, isFolded ? [] : checks.fresh);
  const isRewritten = pairs.some(([was, next]) => !looseningOf(was, next));
  const isShrunk = hasRealCheck(test) && fateOf(old, codeOfTest(before, old));
  const excuse = isShrunk ? "shrunk" : isRewritten ? "replaced" : undefined;
  return [
    ...[...loosened, ...pairs].flatMap(([was, next]): Weakening[] => {
      const how = looseningOf(was, next);
      const isOther = next.strength === "real" && !shareSubject(was, next) && how === "looser";
      return how ? [{ test, old: was, next, how, excuse: isOther ? "replaced" : undefined }] : [];
    }),
    ...lost.map((was): Weakening => ({ test, old: was, how: "dropped", excuse })),
  ];
}

function lostRowsOf({ before, after, gains, fateOf }: Context, { old, test, rows }: Pair): Removal[] {
  if (rows.lost.length === 0 || test.uncountedRows) return [];
  const sketch = (row: string): { row: string; tokens: Set<string> } => ({
    row,
    tokens: new Set(tokensOf(textOfRow(row))),
  });
  // A table that is now built in a way that we cannot count is still in the file.
  const file = test.rows.length === 0 ? squeezed(after.lines(test.location.file).join("")) : "";
  const unheld = rows.lost.filter(
    (row) =>
      !gains.holdRow(old, row) &&
      !file.includes(squeezed(textOfRow(row)).replace(/,?…$/, "")) &&
      fateOf(old, textOfRow(row)) !== "gone",
  );
  const { lost, fresh } = matchBest(unheld.map(sketch), rows.fresh.map(sketch), (a, b) => likeness(a.tokens, b.tokens));
  if (lost.length === 0) return [];
  const shrunk = fateOf(old, codeOfTest(before, old)) ? "shrunk" : undefined;
  const excuse = fresh.length >= lost.length ? "replaced" : shrunk;
  return [{ test, location: test.location, rows: lost.map(({ row }) => textOfRow(row)), excuse }];
}

function livesOn({ before, gains }: Context, old: Test): boolean {
  const sketch = sketchOf(before, old);
  const best = old.checks.reduce((rank, check) => Math.max(rank, rankOf(check)), 1);
  const checks = old.checks.filter((check) => rankOf(check) >= Math.min(best, LOOSE));
  if (old.rows.length > 0 && old.rows.every((row) => gains.holdRow(old, row))) return true;
  const isKnown = checks.length > 0 || sketch.data.size > 0;
  return (
    isKnown && gains.holdData(sketch, Math.min(best, LOOSE)) && checks.every((check) => gains.holdCheck(sketch, check))
  );
}

/** Where the test would stand now: after the last one above it that is still in the file. */
function placeOf({ after }: Context, pairs: Pair[], { location }: Test): Location {
  const { file } = location;
  const above = pairs.filter(
    ({ old, test }) => old.location.file === file && test.location.file === file && old.endLine < location.line,
  );
  const line = above.reduce((last, { test }) => Math.max(last, test.endLine + 1), 1);
  return { file, line: Math.max(1, Math.min(line, after.lines(file).length - 1)), column: 1 };
}

function removalOf(context: Context, pairs: Pair[], old: Test): Removal[] {
  const code = codeOfTest(context.before, old);
  const fate = context.fateOf(old, code);
  // Without its override, the class inherits the test.
  const isInherited = code.includes(`super().${old.name}(`);
  if (fate === "gone" || isInherited || old.skip?.form === "commented-out" || livesOn(context, old)) return [];
  const isTwin = (test: Test): boolean =>
    runs(test) && `${test.bodyDigest} ${test.rows}` === `${old.bodyDigest} ${old.rows}`;
  const isWeak = !runs(old) || !(hasRealCheck(old) || old.checks.some((check) => rankOf(check) > 1));
  const { title } = sketchOf(context.before, old);
  const isHeir = (test: Test): boolean =>
    test.location.file === old.location.file &&
    hasRealCheck(test) &&
    runs(test) &&
    title.size > 1 &&
    shareIn(title, sketchOf(context.after, test).title) >= 0.75;
  const standIn = context.after.tests.some(isTwin) ? "duplicate" : context.added.some(isHeir) ? "rewritten" : fate;
  const excuse = isWeak ? "weak" : standIn;
  return [{ test: old, location: placeOf(context, pairs, old), excuse }];
}

function isEdited({ old, test, checks, rows }: Pair): boolean {
  const differs = checks.pairs.some(([was, next]) => signatureOf(was) !== signatureOf(next));
  return old.bodyDigest !== test.bodyDigest || !runs(old) || differs || rows.fresh.length + checks.fresh.length > 0;
}

/** Tests keep their identity when they are moved, renamed, split, merged or folded into a table. */
export function compareTests(before: Version, after: Version, fateOf: Fate = () => undefined): TestChanges {
  const matching = pairTests(before, after);
  const pairs = matching.pairs.map(
    ([old, test]): Pair => ({
      old,
      test,
      checks: pairChecks(old.checks, test.checks),
      rows: matchBy(old.rows, test.rows, [digestOfRow]),
    }),
  );
  const gained = [
    ...matching.fresh.map((test) => ({ test, checks: test.checks, rows: test.rows })),
    ...pairs.filter(isEdited).map(({ test, checks, rows }) => ({ test, checks: checks.fresh, rows: rows.fresh })),
  ].filter(({ test }) => runs(test));
  const context: Context = { before, after, fateOf, added: matching.fresh, gains: new Gains(after, gained) };
  const ran = pairs.filter(({ old }) => runs(old));
  const running = ran.filter(({ test }) => runs(test));
  return {
    compared: before.tests.length,
    kept: matching.pairs,
    touched: gained.map(({ test }) => test),
    removed: [
      ...matching.lost.flatMap((old) => removalOf(context, pairs, old)),
      ...running.flatMap((pair) => lostRowsOf(context, pair)),
    ],
    disabled: ran.flatMap((pair) => disablingOf(context, pair)),
    weakened: running.flatMap((pair) => weakeningsOf(context, pair)),
  };
}
