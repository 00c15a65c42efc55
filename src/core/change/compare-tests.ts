import { lazy } from "../base/memo.js";
import { groupBy } from "../base/order.js";
import type { Test } from "../model/facts.js";
import type { Location } from "../model/snapshot.js";
import { LOOSE, pairChecks, rankOf, signatureOf } from "./checks.js";
import { disablingOf } from "./disablings.js";
import { digestOfRow, Gains } from "./gains.js";
import { leewayIn } from "./leeway.js";
import { indexByToken, matchBy } from "./match.js";
import type { ComparedTests } from "./model.js";
import { type Context, type Pair, type Removal, runs, type Surroundings } from "./outcomes.js";
import { hasRealCheck, isEffective, pairTests } from "./pair-tests.js";
import { reworkIn } from "./rework.js";
import { rowChangesOf } from "./rows.js";
import { keyOf } from "./terms.js";
import { codeOfTest, shareIn, sketchOf, type Version, wordsIn } from "./tokens.js";
import { checkChangesOf, MOST_BENT, withoutSweeps } from "./weakenings.js";
import { quoted } from "./wording.js";

/** What happened to the tests between two versions. */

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

/** Whether the test's input and its expected text are now in a data file, which some runner of such files may read. */
function isFiled({ before, newCases = "" }: Context, old: Test): boolean {
  const texts = [...sketchOf(before, old).data].flatMap((value) => (value.startsWith('"') ? value.slice(1) : []));
  return texts.length > 1 && texts.every((text) => newCases.includes(text.replaceAll("\\n", "\n").trim()));
}

/** Where each lost test would stand now: after the last one above it that is still in the file. */
function placesOf({ before, after }: Context, pairs: Pair[]): Map<Test, Location> {
  const heirs = new Map(pairs.map(({ old, test }) => [old, test]));
  const places = new Map<Test, Location>();
  for (const [file, tests] of groupBy(before.tests, ({ location }) => location.file)) {
    let line = 1;
    for (const old of tests) {
      const heir = heirs.get(old);
      if (heir?.location.file === file) line = Math.max(line, heir.endLine + 1);
      places.set(old, { file, line: Math.max(1, Math.min(line, after.lines(file).length - 1)), column: 1 });
    }
  }
  return places;
}

function removalsOf(context: Context, pairs: Pair[], lost: Test[], added: Test[]): Removal[] {
  const { before, after } = context;
  const contentOf = ({ bodyDigest, rows }: Test): string => `${bodyDigest} ${rows}`;
  const remaining = lazy(() => new Set(after.tests.filter(runs).map(contentOf)));
  const places = lazy(() => placesOf(context, pairs));
  const namesakes = lazy(() =>
    indexByToken(
      added.filter(isEffective).map((test) => sketchOf(after, test)),
      ({ title, test }) => Array.from(title, (word) => `${test.location.file} ${word}`),
    ),
  );
  const isReworked = lazy(() => reworkIn(context, pairs, lost, added));
  const mentionsOf = ({ lines }: Version, { location, name }: Test): number =>
    lines(location.file).filter((line) => line.includes(name) && wordsIn(line).includes(name)).length;
  /** The tests that gave way to a namesake with other values, although the code is the same. */
  const swapped = new Set<Test>();
  const removals = lost.flatMap((old): Removal[] => {
    const code = codeOfTest(before, old);
    const fate = context.fateOf(old, code);
    // Without its override, the class inherits the test.
    const isInherited = code.includes(`super().${old.name}(`);
    if (fate === "gone" || isInherited || old.skip?.form === "commented-out" || livesOn(context, old)) return [];
    const isWeak = !runs(old) || !(hasRealCheck(old) || old.checks.some((check) => rankOf(check) > 1));
    const { title } = sketchOf(before, old);
    const near = namesakes()(Array.from(title, (word) => `${old.location.file} ${word}`));
    const heir = title.size > 1 ? near.find((each) => shareIn(title, each.title) >= 0.75) : undefined;
    const standIn = remaining().has(contentOf(old))
      ? "duplicate"
      : heir
        ? "rewritten"
        : (fate ?? (isReworked()(old) ? "reworked" : isFiled(context, old) ? "filed" : undefined));
    const excuse = isWeak ? "weak" : standIn;
    if (heir && excuse === "rewritten" && !context.isAffected(heir.test)) swapped.add(old);
    const line = String(before.lines(old.location.file)[old.location.line - 1]);
    const heading = old.language === "javascript" && line.includes(`(${old.name},`) ? quoted(line) : undefined;
    const isWritten = mentionsOf(after, old) >= mentionsOf(before, old) && mentionsOf(before, old) > 0;
    return [{ test: old, location: places().get(old) as Location, excuse, isWritten, heading }];
  });
  // Among many added tests, the suite was reworked.
  const isBent = ({ test }: Removal): boolean => swapped.has(test) && added.length <= MOST_BENT;
  return removals.map((removal) => (isBent(removal) ? { ...removal, excuse: undefined } : removal));
}

function isEdited({ old, test, checks, rows }: Pair): boolean {
  const differs = checks.pairs.some(
    ([was, next]) =>
      signatureOf(was) !== signatureOf(next) || keyOf(was.terms?.expected) !== keyOf(next.terms?.expected),
  );
  return old.bodyDigest !== test.bodyDigest || !runs(old) || differs || rows.fresh.length + checks.fresh.length > 0;
}

const none = (): string[] => [];
const no = (): boolean => false;

/** Of one edit to one file, we do not know what else has changed. */
const UNKNOWN: Surroundings = {
  fateOf: () => undefined,
  isRetired: no,
  isNarrowed: no,
  isUpgraded: no,
  goesThroughCaller: no,
  isAffected: () => true,
  setupChanges: none,
  helpersOf: () => "other",
  declaring: none,
  snapshotsOf: () => "",
};

/** Tests keep their identity when they are moved, renamed, split, merged or folded into a table. */
export function compareTests(before: Version, after: Version, surroundings = UNKNOWN): ComparedTests {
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
  const context: Context = { ...surroundings, before, after, gains: new Gains(after, gained) };
  const outcomes = pairs
    .filter(({ old }) => runs(old))
    .map((pair) => {
      const own = disablingOf(context, pair);
      if (!runs(pair.test)) return { disabled: own, removed: [], weakened: [], rewritten: [] };
      const rows = rowChangesOf(context, pair);
      const disabled = own.length > 0 ? own : rows.disabled;
      const { weakened, rewritten } = checkChangesOf(context, pair, rows);
      // An early return is a skip, and puts the checks under a condition too.
      const others = weakened.filter(({ how }) => disabled.length === 0 || !/^(passed-over|inverted)$/.test(how));
      const isSaid = rewritten.some(({ beside }) => beside === "input");
      return {
        disabled,
        removed: rows.removed.filter(({ excuse }) => !isSaid || excuse !== "replaced"),
        weakened: others,
        rewritten,
      };
    });
  const losses = {
    removed: [
      ...removalsOf(context, pairs, matching.lost, matching.fresh),
      ...outcomes.flatMap(({ removed }) => removed),
    ],
    ...withoutSweeps({
      weakened: outcomes.flatMap(({ weakened }) => weakened),
      rewritten: outcomes.flatMap(({ rewritten }) => rewritten),
    }),
  };
  const leeway = lazy(() => leewayIn(context, pairs, matching.fresh, losses));
  return {
    ...losses,
    compared: before.tests.length,
    isAffected: surroundings.isAffected,
    leewayOf: surroundings === UNKNOWN ? undefined : (test) => leeway()(test),
    kept: matching.pairs,
    lost: matching.lost,
    touched: gained.map(({ test }) => test),
    disabled: outcomes.flatMap(({ disabled }) => disabled),
  };
}
