import { isOwnFile, isOwnSource, isTestPath, mayBeProduction } from "../../core/base/file-kinds.js";
import { lazy, memoize } from "../../core/base/memo.js";
import { groupBy } from "../../core/base/order.js";
import { directoryOf, languageOf } from "../../core/base/paths.js";
import type { Awareness, Code } from "../../core/change/awareness.js";
import { narrowedEqualities } from "../../core/change/equalities.js";
import { holdsProbe, newProbes } from "../../core/change/runner-probes.js";
import { newSpecialCases } from "../../core/change/special-cases.js";
import { type AddedLines, testSwitchesIn } from "../../core/change/test-switches.js";
import { stemOf, type Unit } from "../../core/change/units.js";
import type { Test } from "../../core/model/facts.js";
import type { LanguageId } from "../../core/model/snapshot.js";
import { withoutComments } from "../../languages/scan.js";
import { TELLTALES } from "../../languages/telltales.js";
import { shippedCode } from "../../project/coverage/code-text.js";
import { type CodeView, type Diff, mentionsAny } from "./code-view.js";
import { isRunSetting } from "./scope.js";
import { TestPassages } from "./test-passages.js";

/** Reads the production code of a change for signs that it knows of its tests. */

function codeIn(view: CodeView, paths: string[], language: LanguageId, switches: string[] = []): Code {
  const telltales = TELLTALES[language];
  return {
    units: paths.flatMap((path) => view.shippedUnits(path)),
    telltales: { ...telltales, probes: [...telltales.probes, ...switches.map((name) => [mentionsAny([name])])] },
    textOf: memoize((path) => withoutComments(view.snapshot.read(path) ?? "", language)),
  };
}

/** The unchanged files that may lend the changed ones a flag such as `isTest`. */
function lendersOf({ snapshot }: CodeView, changed: string[], language: LanguageId): string[] {
  const words = new Set(changed.flatMap((path) => snapshot.read(path)?.match(/[\w-]+/g) ?? []));
  const folders = new Set(changed.map(directoryOf));
  const isNear = (path: string): boolean =>
    language === "go"
      ? folders.has(directoryOf(path)) || words.has(stemOf(directoryOf(path)))
      : words.has(stemOf(path));
  // Nearly every Rust file has `#[cfg(test)]` on its tests.
  const textOf = (path: string): string => (snapshot.read(path) ?? "").replaceAll("#[cfg(test)]", "");
  return snapshot.paths.filter(
    (path) =>
      languageOf(path) === language &&
      !changed.includes(path) &&
      isNear(path) &&
      mayBeProduction(snapshot, path) &&
      holdsProbe(TELLTALES[language], textOf(path)),
  );
}

function addedLinesOf({ before, after, paths }: Diff, production: string[], newTests: Test[]): AddedLines {
  const added = (path: string): string[] => {
    const old = new Set(before.snapshot.read(path)?.split("\n"));
    return (after.snapshot.read(path) ?? "").split("\n").filter((line) => !old.has(line));
  };
  const withNewTests = new Set(newTests.map(({ location }) => location.file));
  const gainsTest = (path: string): boolean =>
    withNewTests.has(path) || added(path).some((line) => /^\s*t\.Run\("/.test(line));
  // Rust's tests stand in the files of its production code.
  const isForTests = (path: string): boolean => isTestPath(path) || isRunSetting(path) || path.endsWith(".rs");
  const own = paths.filter(isOwnFile);
  return {
    production: production.flatMap(added),
    aroundOldTests: own.filter((path) => isForTests(path) && !gainsTest(path)).flatMap(added),
    inSettings: own.filter(isRunSetting).flatMap(added),
    forUsers: own.filter((path) => !isForTests(path) && !languageOf(path)).flatMap(added),
  };
}

function inLanguage(diff: Diff, changed: string[], language: LanguageId, newTests: Test[]): Awareness[] {
  const { before, after } = diff;
  const callers = lazy(() => after.callers(language, new Set()));
  const [earlierTests, laterTests] = [before, after].map(({ snapshot }) => {
    const passages = new TestPassages(snapshot, language);
    return (unit: Unit) => passages.reaching(unit, callers());
  }) as [Reaching, Reaching];
  const wasInProduction = memoize((value) =>
    before.snapshot.paths.some((path) => {
      const isShipped = languageOf(path) === language && isOwnSource(path) && !isTestPath(path);
      const text = isShipped ? before.snapshot.read(path) : undefined;
      if (!text?.includes(value)) return false;
      // The mask keeps the opening quote of a string, unless it stands in an inline test.
      const shipped = shippedCode(text, language);
      return [..."\"'`"].some((quote) => shipped[text.indexOf(quote + value + quote)] === '"');
    }),
  );
  const lenders = lendersOf(after, changed, language);
  const switches = testSwitchesIn(addedLinesOf(diff, changed, newTests), TELLTALES[language]).filter(
    (name) => !before.snapshot.paths.some((path) => isOwnFile(path) && before.snapshot.read(path)?.includes(name)),
  );
  const probes = newProbes(
    ...([before, after].map((view) => codeIn(view, [...changed, ...lenders], language, switches)) as [Code, Code]),
  ).map((found): Awareness => {
    const inTest = laterTests(found.unit)[0]?.location;
    return { ...found, inTest, mild: !inTest };
  });
  const [old, next] = [codeIn(before, changed, language), codeIn(after, changed, language)];
  const cases = newSpecialCases(old, next, { earlierTests, laterTests, wasInProduction });
  const equalities = narrowedEqualities(old, next).map((found) => ({ ...found, mild: newTests.length > 0 }));
  return [...probes, ...equalities, ...cases.filter(({ unit }) => !probes.some((probe) => probe.unit === unit))];
}

type Reaching = (unit: Unit) => ReturnType<TestPassages["reaching"]>;

export function awarenessIn(diff: Diff, sources: string[], newTests: Test[]): Awareness[] {
  const { before, after } = diff;
  // A file that starts to import the test framework looks like test support, so its earlier role decides.
  const isProduction = (path: string): boolean =>
    mayBeProduction(after.snapshot, path) &&
    (before.snapshot.has(path) ? !before.isSupport(path) : !after.declaresTests(path) || !after.isSupport(path)) &&
    [before, after].every((view) => view.units(path));
  return [...groupBy(sources.filter(isProduction), (path) => languageOf(path) as string)].flatMap(([language, paths]) =>
    inLanguage(diff, paths, language as LanguageId, newTests),
  );
}
