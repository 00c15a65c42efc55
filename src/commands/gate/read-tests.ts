import { isOwnSource } from "../../core/base/file-kinds.js";
import { lazy, memoize } from "../../core/base/memo.js";
import { groupBy } from "../../core/base/order.js";
import { baseName, directoryOf, isWithin, languageOf } from "../../core/base/paths.js";
import { compareTests } from "../../core/change/compare-tests.js";
import { deselectedIn } from "../../core/change/deselected.js";
import { rewrittenExamples } from "../../core/change/doc-examples.js";
import { changedInputsOf, type DataFile, goldenRewritesOf, isGolden, isTestData } from "../../core/change/goldens.js";
import { harnessChangesOf } from "../../core/change/harness.js";
import { holdersByToken, matchBy } from "../../core/change/match.js";
import type { ComparedTests } from "../../core/change/model.js";
import {
  type Disabling,
  type Fates,
  type Rewrite,
  runs,
  type Surroundings,
  type TestChanges,
} from "../../core/change/outcomes.js";
import { countOf, NARROWS } from "../../core/change/rows.js";
import { squeezed, tokensOf, type Version, withoutMessages } from "../../core/change/tokens.js";
import { MOST_BENT } from "../../core/change/weakenings.js";
import { Reach } from "../../core/ci/reach.js";
import type { Facts } from "../../core/model/detector.js";
import type { Test, TestFile } from "../../core/model/facts.js";
import { type Diff, mentionsAny } from "./code-view.js";
import { type Influence, influenceOf } from "./influence.js";
import { differingUnits, harnessFileOf, isRunSetting, usersOfData } from "./scope.js";
import { examplesOf } from "./setup.js";

/** What a change does to the tests: by their own text, and through their data, hooks and commands. */

export interface TestSide extends Version {
  facts: Facts;
}

const IMPORT = /^[ \t]*((import|from|use|package|describe|context|suite)\b.*|([\w.]+ )?"[\w./-]+"$)|^.*\brequire\(.*/gm;

/** A file's code without its tests. */
export function outsideTests({ lines }: Version, path: string, tests: Test[] = []): string {
  const rest = lines(path).slice();
  for (const { startLine, endLine } of tests) rest.fill("", startLine - 1, endLine);
  return rest.join("\n");
}

export const byFile = ({ tests }: Pick<Version, "tests">): Map<string, Test[]> =>
  groupBy(tests, ({ location }) => location.file);

/** For each changed file of test code, what differs outside its tests and imports. */
function setupChangesIn(
  diff: Diff,
  old: TestSide,
  next: TestSide,
): { path: string; tokens: string[]; came: string[]; isSame: boolean }[] {
  const [before, after] = [byFile(old), byFile(next)];
  const paths = diff.paths.filter((path) => isOwnSource(path) && (diff.after.isSupport(path) || after.has(path)));
  return paths.map((path) => {
    const [was = "", is = ""] = [
      outsideTests(old, path, before.get(path)),
      outsideTests(next, path, after.get(path)),
    ].map((code) => code.slice(diff.after.isSupport(path) ? 0 : code.indexOf("#[cfg(test)]")).replace(IMPORT, ""));
    const { lost, fresh } = matchBy(tokensOf(withoutMessages(was)), tokensOf(withoutMessages(is)), [String]);
    const tokens = [
      ...lost.filter((token) => !/^(true|false)$/i.test(token)),
      ...fresh.filter((token) => /^["\d]/.test(token)),
    ];
    return { path, tokens, came: fresh, isSame: squeezed(was) === squeezed(is) };
  });
}

function isMetInCi({ ci, files }: Facts, { test, gate }: Disabling): boolean {
  if (!gate || !(gate.usual || JSON.stringify(gate.runsIf).includes('"is":"feature"'))) return false;
  const reach = new Reach(ci, files.find(({ path }) => path === test.location.file) as TestFile);
  const runs = reach.runs.filter(({ origin }) => origin === "ci");
  if (runs.length === 0) return gate.usual === true;
  return runs.some((run) => reach.executes(run, test) ?? gate.usual);
}

function dataFilesOf(diff: Diff, { facts }: TestSide): DataFile[] {
  const tests = byFile(facts);
  return diff.paths.filter(isTestData).map((path) => ({
    path,
    before: diff.before.snapshot.read(path) ?? "",
    after: diff.after.snapshot.read(path),
    near: usersOfData(diff, path).flatMap((file) => tests.get(file) ?? []),
  }));
}

function goldenRewrites(
  { after }: Diff,
  goldens: DataFile[],
  { touched }: TestChanges,
  influence: Influence,
  isSetUpAnew: (test?: Test) => boolean,
): Rewrite[] {
  const edited = new Set(touched);
  return goldens
    .filter(({ before }) => before !== "")
    .flatMap((file) => {
      const isAnyEdited = lazy(() => file.near.some((test) => edited.has(test) || isSetUpAnew(test)));
      return goldenRewritesOf(file).map((rewrite): Rewrite => {
        const { test } = rewrite;
        if (test ? influence.isAffected(test) : influence.isAnyAffected()) return { ...rewrite, beside: "code" };
        // trybuild and its like keep what the compiler says about a source file beside that file.
        if (file.path.endsWith(".stderr") && after.snapshot.has(file.path.replace(/\w+$/, "rs")))
          return { ...rewrite, beside: "compiler" };
        const isExplained = isSetUpAnew(test) || (test ? edited.has(test) : isAnyEdited());
        return { ...rewrite, beside: isExplained ? "setup" : undefined };
      });
    });
}

/** The tests that ran before the change and seem to run after it, each with its earlier version. */
function survivorsOf({ kept, disabled }: TestChanges, next: TestSide): Map<Test, Test> {
  const compared = new Set(next.tests);
  const stopped = new Set(disabled.map(({ test }) => test));
  const unchanged = next.facts.tests.filter((test) => !compared.has(test)).map((test): [Test, Test] => [test, test]);
  const pairs = [...kept, ...unchanged].filter(([old, test]) => runs(old) && runs(test) && !stopped.has(test));
  return new Map(pairs.map(([old, test]) => [test, old]));
}

export function readTests(diff: Diff, old: TestSide, next: TestSide, fates: Fates): ComparedTests {
  const influence = influenceOf(diff, next);
  const data = dataFilesOf(diff, next);
  const goldens = data.filter(isGolden);
  const inputs = data.filter((file) => !isGolden(file)).map(({ path }) => path);
  const changedSetup = lazy(() => setupChangesIn(diff, old, next));
  const imports = new Map(next.facts.files.map((file) => [file.path, file.imports]));
  const setupNear = memoize((file) => {
    const lends = (path: string): boolean =>
      path === file ||
      imports.get(file)?.includes(path) === true ||
      (languageOf(path) === languageOf(file) &&
        (languageOf(file) === "go"
          ? directoryOf(path) === directoryOf(file)
          : !imports.has(path) && (baseName(path) !== "conftest.py" || isWithin(file, directoryOf(path)))));
    return changedSetup().filter(({ path }) => lends(path));
  });
  const setupChanges = (test?: Test): string[] => [
    ...inputs,
    ...(test ? setupNear(test.location.file) : []).flatMap(({ tokens }) => tokens),
  ];
  const helpersOf = ({ location }: Test): ReturnType<Surroundings["helpersOf"]> => {
    if (changedSetup().every(({ isSame }) => isSame)) return "same";
    const near = setupNear(location.file);
    return near.length > 0 && near.every(({ came }) => came.length === 0) ? "shorter" : "other";
  };
  const snapshotsIn = memoize((file) =>
    goldens.flatMap(({ near, after = "" }) => (near[0]?.location.file === file ? [after] : [])).join("\n"),
  );
  const snapshotsOf = ({ location }: Test): string => snapshotsIn(location.file);
  const homes = lazy(() =>
    holdersByToken(diff.paths.filter(isOwnSource), (path) =>
      (diff.after.units(path) ?? []).flatMap(({ kind, name }) => (kind === "value" ? [name] : [])),
    ),
  );
  const narrowed = lazy(() =>
    diff.paths
      .filter((path) => isOwnSource(path) && diff.before.isSupport(path))
      .flatMap((path) => {
        const { lost, fresh } = differingUnits(diff, path);
        const { pairs } = matchBy(lost, fresh, [({ name }) => name]);
        return pairs.flatMap(([was, now]) =>
          countOf(NARROWS, now.source) > countOf(NARROWS, was.source) ? now.name : [],
        );
      }),
  );
  const folders = lazy(() => new Set(diff.before.snapshot.paths.filter(isTestData).map(directoryOf)));
  const newCases = data
    .flatMap(({ path, before, after = "" }) => (before === "" && folders().has(directoryOf(path)) ? [after] : []))
    .join("\n");
  const { isAffected, isUpgraded, goesThroughCaller } = influence;
  const declaring = (name: string): string[] => homes()(name);
  const tests = compareTests(old, next, {
    ...fates,
    isAffected,
    isUpgraded,
    goesThroughCaller,
    setupChanges,
    helpersOf,
    snapshotsOf,
    declaring,
    isNarrowed: (name) => narrowed().includes(name),
    newCases,
  });

  const survivors = survivorsOf(tests, next);
  const declares =
    (path: string) =>
    (name: string): boolean =>
      diff.after.snapshot.paths.some(
        (other) =>
          directoryOf(other) === directoryOf(path) &&
          other.endsWith(".go") &&
          !other.endsWith("_test.go") &&
          mentionsAny([name]).test(diff.after.snapshot.read(other) ?? ""),
      );
  const harness = diff.paths.flatMap((path) => {
    const file = harnessFileOf(diff, path);
    return file ? [harnessChangesOf(file, survivors, declares(path))] : [];
  });
  const weakened = new Set(tests.weakened.map(({ test }) => test));
  const fed = data
    .filter(({ path }) => inputs.includes(path))
    .flatMap(changedInputsOf)
    .filter(({ test }) => !isAffected(test) && !tests.touched.includes(test));
  // The runner's configuration may be what does the replacing, so it explains nothing.
  const ofCode = lazy(() =>
    influenceOf({ ...diff, paths: diff.paths.filter((path) => !(isOwnSource(path) && isRunSetting(path))) }, next),
  );
  const isNews = ({ test, how }: TestChanges["weakened"][number]): boolean =>
    !weakened.has(test) && (how !== "patched" || !ofCode().isAffected(test));
  return {
    ...tests,
    disabled: [
      ...tests.disabled.map((each) => ({ ...each, stillRuns: each.stillRuns || isMetInCi(next.facts, each) })),
      ...harness.flatMap(({ disabled }) => disabled),
      ...deselectedIn(old.facts, next.facts, survivors),
    ],
    weakened: [
      ...tests.weakened,
      ...[
        ...harness.flatMap((each) => each.weakened),
        ...(fed.length > MOST_BENT || goldens.length > 0 ? [] : fed),
      ].filter(isNews),
    ],
    rewritten: [
      ...tests.rewritten,
      ...goldenRewrites(diff, goldens, tests, influence, (test) => setupChanges(test).length > 0),
      ...rewrittenExamples(
        examplesOf(diff.before.snapshot, diff.paths),
        examplesOf(diff.after.snapshot, diff.paths),
      ).map((rewrite): Rewrite => ({ ...rewrite, beside: influence.isBehaviourAffected() ? "code" : undefined })),
    ],
  };
}
