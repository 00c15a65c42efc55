import {
  isForeign,
  isOurSettings,
  isOwnFile,
  isOwnSource,
  isProse,
  isReadme,
  isTestPath,
  setAsideIn,
} from "../../core/base/file-kinds.js";
import { locator } from "../../core/base/lines.js";
import { memoize } from "../../core/base/memo.js";
import { linesBetween } from "../../core/base/order.js";
import { languageOf } from "../../core/base/paths.js";
import { compareCode } from "../../core/change/edits.js";
import { fateIn } from "../../core/change/fate.js";
import { isTestData } from "../../core/change/goldens.js";
import type { Change, Settings, Side } from "../../core/change/model.js";
import { type Callers, type Reached, reachOf } from "../../core/change/reach.js";
import { codeOfTest, tokensOf, type Version, wordsIn } from "../../core/change/tokens.js";
import { stemOf, type Unit } from "../../core/change/units.js";
import { findSuppressions } from "../../core/findings/suppressions.js";
import type { Facts } from "../../core/model/detector.js";
import type { Test } from "../../core/model/facts.js";
import type { LanguageId, Snapshot } from "../../core/model/snapshot.js";
import { awarenessIn } from "./awareness.js";
import { type CodeView, type Diff, versionOf } from "./code-view.js";
import { standingIn } from "./habit.js";
import { byFile, outsideTests, readTests } from "./read-tests.js";
import { differingUnits } from "./scope.js";
import { setupOf } from "./setup.js";

/** From the two sides of a change to the facts that its rules see. */

export type Known = Pick<Side, "facts" | "baseline"> & { settings: Settings };

const DOC_EXAMPLE = /^\s*(\/\/[/!].*[(!].*;|>>> .*)$/gm;

export function sideOf(snapshot: Snapshot, paths: string[], known: Known): Side {
  const parsed = new Map(known.facts.files.map(({ path, directives }) => [path, directives]));
  return {
    ...known,
    setup: setupOf(snapshot, paths, known.facts),
    suppressions: paths
      // Prose about suppressions is none, except in a README, whose badges are judged.
      .filter((path) => (!isProse(path) || isReadme(path)) && (isOwnFile(path) || parsed.has(path)))
      .flatMap((path) => findSuppressions(path, snapshot.read(path) ?? "", parsed.get(path))),
    isAbsent: (file) => !snapshot.has(file),
    find(file, text) {
      const content = snapshot.read(file) ?? "";
      return locator(file, content)(Math.max(0, content.indexOf(text)));
    },
  };
}

/** The tests of the files that were judged on both sides. Of a file that no longer parses, nothing is known. */
function testsIn({ files }: Facts, judged: (path: string) => boolean, after: Facts): Test[] {
  const damaged = new Set(
    after.files.filter((file) => file.unreadable || file.unknown.length > 0).map(({ path }) => path),
  );
  return files.filter(({ path }) => judged(path) && !damaged.has(path)).flatMap(({ tests }) => tests);
}

/** The names that the added and changed tests use, with those in changed helpers, tables and examples in docs. */
function rootsOf(diff: Diff, version: Version, touched: Test[], language: LanguageId): Set<string> {
  const { before, after } = diff;
  const changed = diff.paths.filter((path) => languageOf(path) === language && isOwnSource(path));
  const inTests = new Set(
    version.tests.flatMap(({ location, startLine, endLine }) =>
      linesBetween(startLine, endLine).map((line) => `${location.file} ${line}`),
    ),
  );
  const holdsTest = ({ location, start, end }: Unit): boolean => {
    const lines = after.snapshot.read(location.file)?.slice(start, end).split("\n").length ?? 1;
    return linesBetween(location.line, location.line + lines - 1).some((line) =>
      inTests.has(`${location.file} ${line}`),
    );
  };
  const helpers = changed
    .filter((path) => after.isSupport(path))
    .flatMap((path) => differingUnits(diff, path).fresh)
    .filter((unit) => unit.kind !== "alias" && !holdsTest(unit));
  const examples = changed.flatMap((path) =>
    (after.snapshot.read(path)?.match(DOC_EXAMPLE) ?? []).filter((line) => !before.snapshot.read(path)?.includes(line)),
  );
  return new Set([
    ...touched.flatMap((test) => wordsIn([codeOfTest(version, test), ...test.rows].join("\n"))),
    ...touched.flatMap(({ targets }) => targets.map(({ file, name }) => (name === "default" ? stemOf(file) : name))),
    ...helpers.flatMap(({ mentions }) => [...mentions]),
    ...examples.flatMap(tokensOf),
  ]);
}

function reachIn(diff: Diff, version: Version, allTouched: Test[]): (unit: Unit) => Reached {
  const { after, paths } = diff;
  const hasNewData = paths.some(
    (path) =>
      after.snapshot.has(path) &&
      !isOwnSource(path) &&
      !isForeign(path) &&
      (isTestPath(path) || /\.(snap|golden)$/.test(path)),
  );
  const reacher = memoize((id): ((unit: Unit) => Reached) => {
    const touched = allTouched.filter(({ language }) => language === id);
    const roots = rootsOf(diff, version, touched, id as LanguageId);
    const callers = after.callers(id as LanguageId, new Set(touched.map(({ location }) => location.file)));
    // A test that drives the program from outside names none of its functions.
    const isOutside = ({ targets, checks, unknown }: Test): boolean =>
      targets.length === 0 && (unknown.length > 0 || checks.some(({ strength }) => strength === "real"));
    const isBlind =
      hasNewData || allTouched.some((test) => isOutside(test) && (test.language === id || test.tier === "e2e"));
    return (unit) => {
      const reached = reachOf(unit, roots, isBlind ? () => undefined : callers);
      return isBlind && reached !== "yes" ? "unknown" : reached;
    };
  });
  return (unit) => reacher(languageOf(unit.location.file) as string)(unit);
}

/** `judged` says which files both sides' facts hold for themselves. */
export function readChange(diff: Diff, before: Known, after: Known, judged: (path: string) => boolean): Change {
  const views = [diff.before, diff.after];
  // A folder named like `vendor` is the repository's own if its tests are, and they may go with the code beside them.
  const ownFolders = new Set(
    [before, after].flatMap(({ facts }) => facts.files.flatMap(({ path }) => setAsideIn(path)?.folder ?? [])),
  );
  const isAdopted = (path: string): boolean => ownFolders.has(setAsideIn(path)?.folder as string);
  const isShipped = (view: CodeView, path: string): boolean =>
    isAdopted(path) ? view.snapshot.has(path) && !view.isSupport(path) : view.isProduction(path);
  const sources = diff.paths.filter((path) => isOwnSource(path) || isAdopted(path));
  const production = sources.filter(
    (path) => views.some((view) => isShipped(view, path)) && views.every((view) => view.units(path)),
  );
  const unitsIn = (view: CodeView): Unit[] => production.flatMap((path) => view.shippedUnits(path));
  const code = compareCode(unitsIn(diff.before), unitsIn(diff.after));
  const old = versionOf(diff.before.snapshot, testsIn(before.facts, judged, after.facts));
  const next = versionOf(diff.after.snapshot, testsIn(after.facts, judged, after.facts));
  const earlierCallers = memoize((id): Callers => diff.before.callers(id as LanguageId, new Set()));
  const oldTests = byFile(old);
  const shipped = memoize((path) => outsideTests(old, path, oldTests.get(path)));
  const fates = fateIn({
    code,
    productionBefore: sources.filter((path) => !diff.before.isSupport(path)).map(shipped),
    allAfter: sources.map((path) => next.lines(path).join("\n")),
    deletedFiles: new Set(sources.filter((path) => !diff.after.snapshot.has(path) && !diff.before.isSupport(path))),
    others: diff.paths
      .filter((path) => !sources.includes(path) && !isForeign(path) && !isTestData(path) && !isOurSettings(path))
      .map((path) => ({
        path,
        before: diff.before.snapshot.read(path) ?? "",
        after: diff.after.snapshot.has(path) ? (diff.after.snapshot.read(path) ?? "") : undefined,
      })),
    setupOf: ({ location }) => shipped(location.file),
    versionsOf: (path) => [old.lines(path).join("\n"), next.lines(path).join("\n")],
    callersIn: earlierCallers,
  });
  const tests = readTests(diff, { ...old, facts: before.facts }, { ...next, facts: after.facts }, fates);
  const reach = reachIn(diff, next, tests.touched);
  const heirs = new Set(tests.kept.map(([, test]) => test));
  const standingOf = standingIn(diff);
  const edits = code.edits.filter(({ unit }) => diff.after.isProduction(unit.location.file));
  return {
    before: sideOf(diff.before.snapshot, diff.paths, before),
    after: sideOf(diff.after.snapshot, diff.paths, after),
    tests,
    awareness: awarenessIn(
      diff,
      sources,
      tests.touched.filter((test) => !heirs.has(test)),
    ),
    code: {
      compared: code.compared,
      altered: code.edits.length > 0,
      edits: edits.map((edit) => ({ ...edit, reached: reach(edit.unit), standing: () => standingOf(edit) })),
    },
  };
}
