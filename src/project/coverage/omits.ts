import { packageOf } from "../../core/base/file-kinds.js";
import { lazy, memoize } from "../../core/base/memo.js";
import { distinct, sumOf } from "../../core/base/order.js";
import { directoryOf, isWithin, joinPath, languageOf, relativeTo } from "../../core/base/paths.js";
import { unexplainedLinesOf } from "../../core/coverage/hidden-lines.js";
import type { CiFacts } from "../../core/model/ci.js";
import type { Omit } from "../../core/model/coverage.js";
import type { LanguageId, Snapshot } from "../../core/model/snapshot.js";
import { importsOf } from "../../languages/scan.js";
import { productionLines } from "./production.js";
import { reasonBeside } from "./reasons.js";
import type { Filter, Measurement, Survey } from "./survey.js";
import { explainsItsOmission, parallelVersions } from "./unmeasurable.js";

const CORNER = 20;
const SLIGHT_SHARE = 10;

/** Works out which production files each filter hides. `sources` are the paths that may be production code. */
export function omitsOf(survey: Survey, sources: string[]): Omit[] {
  const { snapshot, context } = survey;
  // Many commands come to the same measurement.
  const measurements = distinct(survey.measurements);
  const linesOf = memoize((path) => productionLines(snapshot, path));
  const copies = lazy(() => parallelVersions(sources));
  const isExplained = (file: string): boolean => copies().has(directoryOf(file)) || explainsItsOmission(snapshot, file);
  const omits = new Map<string, Omit>();
  const listed = new Set<string>();
  for (const measurement of measurements.filter(({ implied }) => !implied)) {
    const filters = measurement.filters.filter(({ location }) => context.reported(location.file));
    const scope = filters.length > 0 ? scopeOf(snapshot, measurement, sources) : [];
    const rivals = measurements.filter(
      (other) => other !== measurement && !other.reportOnly && sameKind(other, measurement),
    );
    const made: Omit[] = [];
    let previous: Omit | undefined;
    let shared: string | undefined;
    // An entry that names a file is the text to change, sooner than a list that fails to name it.
    for (const filter of filters.toSorted((a, b) => Number(a.kind === "include") - Number(b.kind === "include"))) {
      const { kind, pattern, location } = filter;
      const key = `${location.file}:${location.line}:${pattern}`;
      const omit = omits.get(key) ?? { tool: measurement.tool, kind, pattern, location, hidden: [] };
      omits.set(key, omit);
      omit.tentative =
        omit.tentative !== false && kind === "include" && mayHaveWiderRun(context.ci, measurement, location.file);
      const own = reasonBeside(snapshot.read(location.file) ?? "", location);
      if (own || !follows(previous, omit)) shared = undefined;
      const reason = own ?? shared;
      if (reason) omit.reason = reason;
      for (const file of scope.filter((path) => filter.hides(relativeTo(path, measurement.directory)))) {
        const listing = `${measurement.tool}:${location.file}:${file}`;
        const isMeasured = rivals.some((other) => makesUpFor(other, measurement, filter) && measures(other, file));
        if (isMeasured || listed.has(listing) || linesOf(file) === 0) continue;
        listed.add(listing);
        omit.hidden.push({ file, lines: linesOf(file) });
        if (isExplained(file)) omit.explainedLines = (omit.explainedLines ?? 0) + linesOf(file);
      }
      // A comment about hidden production code also speaks for the entries straight below.
      if (omit.hidden.length > 0) shared = omit.reason;
      previous = omit;
      made.push(omit);
    }
    const hidden = sumOf(made, (omit) => (omit.reason ? 0 : unexplainedLinesOf(omit)));
    const slight = hidden > 0 && hasMoreLines(scope, hidden * SLIGHT_SHARE, linesOf);
    for (const omit of made) omit.slight = omit.slight !== false && slight;
  }
  return [...omits.values()];
}

/** It reads no more files than it must. */
function hasMoreLines(paths: string[], than: number, linesOf: (path: string) => number): boolean {
  let lines = 0;
  for (const path of paths) {
    lines += linesOf(path);
    if (lines > than) return true;
  }
  return false;
}

function follows(previous: Omit | undefined, { location }: Omit): boolean {
  return previous?.location.file === location.file && previous.location.line === location.line - 1;
}

/** A command's list may be a convenience, or one part of a whole that we cannot see. */
function mayHaveWiderRun({ commands, unknown }: CiFacts, { manual }: Measurement, file: string): boolean {
  if (!commands.some(({ location }) => location.file === file)) return false;
  return unknown.length > 0 || (manual === true && commands.some(({ inCi }) => inCi));
}

function covers({ directory, language }: Measurement, path: string): boolean {
  return isWithin(path, directory) && (language === undefined || languageOf(path) === language);
}

function measures(measurement: Measurement, path: string): boolean {
  const relative = relativeTo(path, measurement.directory);
  return covers(measurement, path) && !measurement.filters.some((filter) => filter.hides(relative));
}

function sameKind(one: Measurement, other: Measurement): boolean {
  return one.language === undefined ? one.tool === other.tool : one.language === other.language;
}

/** Whether a file that `other` measures is thereby not hidden: it has a configuration of its own, or another run. */
function makesUpFor(other: Measurement, measurement: Measurement, filter: Filter): boolean {
  if (other.directory.length > measurement.directory.length) return true;
  return (filter.kind === "include" || measurement.partial === true) && (!other.manual || measurement.manual === true);
}

/** The files that a measurement ought to cover. */
function scopeOf(snapshot: Snapshot, measurement: Measurement, sources: string[]): string[] {
  const covered = sources.filter((path) => covers(measurement, path));
  const lists = measurement.filters.filter(({ kind }) => kind === "include");
  const isNamed = (path: string): boolean => !lists.some(({ hides }) => hides(relativeTo(path, measurement.directory)));
  const named = new Set(covered.filter(isNamed));
  if (named.size === covered.length) return covered;
  // A run for one corner of a large Go module is not where its figure comes from.
  if (measurement.language === "go" && named.size * CORNER < covered.length) return [...named];
  const belongs = belongsWith(snapshot, named);
  return covered.filter((path) => named.has(path) || belongs(path));
}

/**
 * An include list rightly passes over other packages and loose scripts. It hides what shares a top folder with the
 * code that it names, or is imported by that code.
 */
function belongsWith(snapshot: Snapshot, named: Set<string>): (path: string) => boolean {
  const homeOf = (path: string): string => `${languageOf(path)}:${packageOf(snapshot, path)}`;
  const topOf = (path: string, home = packageOf(snapshot, path)): string =>
    relativeTo(path, home).replace(/\/.*|\.\w+$/, "");
  const namedIn = memoize((home) => [...named].filter((path) => homeOf(path) === home));
  const topsIn = memoize((home) => new Set(namedIn(home).map((path) => topOf(path))));
  const topsImportedBy = (path: string): (string | undefined)[] => {
    const home = packageOf(snapshot, path);
    return importsOf(snapshot.read(path) ?? "", languageOf(path) as LanguageId).map(({ specifier }) => {
      if (path.endsWith(".py")) return specifier.split(".")[0];
      if (specifier.startsWith(".")) return topOf(joinPath(path, "..", specifier), home);
      // An alias such as `@/services` or `@services`, unless a dependency has that scope.
      const [alias, top] = /^[@~#]\/?([\w-]+)/.exec(specifier) ?? [];
      return alias && !snapshot.read(joinPath(home, "package.json"))?.includes(`"${alias}/`) ? top : undefined;
    });
  };
  const importedIn = memoize((home) => new Set(namedIn(home).flatMap(topsImportedBy)));
  return (path) => {
    const home = homeOf(path);
    if (namedIn(home).length === 0) return false;
    // Everything in a Go module is built by `./...`.
    if (languageOf(path) === "go" || topsIn(home).has(topOf(path))) return true;
    return languageOf(path) !== "rust" && importedIn(home).has(topOf(path));
  };
}
