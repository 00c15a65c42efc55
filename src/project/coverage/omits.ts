import type { Omit } from "../../core/model/coverage.js";
import type { LanguageId, Snapshot } from "../../core/model/snapshot.js";
import { memoize } from "../../core/text/memo.js";
import { isWithin, languageOf, relativeTo } from "../../core/text/paths.js";
import { importsOf } from "./code-text.js";
import { packageOf, productionLines } from "./production.js";
import { reasonBeside } from "./reasons.js";
import type { Filter, Measurement, Survey } from "./survey.js";

/** Works out which production files each filter hides. `sources` are the paths that may be production code. */
export function omitsOf(survey: Survey, sources: string[]): Omit[] {
  const { snapshot, context, measurements } = survey;
  const linesOf = memoize((path) => productionLines(snapshot, path));
  const omits = new Map<string, Omit>();
  const hasCi = context.ci.commands.some((command) => command.inCi);
  const listed = new Set<string>();
  for (const measurement of measurements) {
    const filters = measurement.filters.filter(({ location }) => context.reported(location.file));
    const scope = filters.length > 0 ? sources.filter((path) => covers(measurement, path)) : [];
    const rivals = measurements.filter(
      (other) => other !== measurement && !other.reportOnly && sameKind(other, measurement),
    );
    let previous: Omit | undefined;
    // An entry that names a file is the text to change, sooner than a list that fails to name it.
    for (const filter of filters.toSorted((a, b) => Number(a.kind === "include") - Number(b.kind === "include"))) {
      const { kind, pattern, location } = filter;
      const key = `${location.file}:${location.line}:${pattern}`;
      const omit = omits.get(key) ?? { tool: measurement.tool, kind, pattern, location, hidden: [] };
      omits.set(key, omit);
      const isInScript = context.ci.commands.some((command) => command.location.file === location.file);
      omit.manual = omit.manual !== false && measurement.manual === true && isInScript && hasCi;
      const reason = reasonBeside(snapshot.read(location.file) ?? "", location) ?? sharedReason(previous, omit);
      if (reason) omit.reason = reason;
      for (const file of leftOut(snapshot, measurement, filter, scope)) {
        const listing = `${measurement.tool}:${location.file}:${file}`;
        const isMeasured = rivals.some((other) => makesUpFor(other, measurement, filter) && measures(other, file));
        if (isMeasured || listed.has(listing) || linesOf(file) === 0) continue;
        listed.add(listing);
        omit.hidden.push({ file, lines: linesOf(file) });
      }
      previous = omit;
    }
  }
  return [...omits.values()];
}

/** A comment about hidden production code also speaks for the entries straight below. */
function sharedReason(previous: Omit | undefined, { location }: Omit): string | undefined {
  const follows = previous?.location.file === location.file && previous.location.line === location.line - 1;
  return follows && previous.hidden.length > 0 ? previous.reason : undefined;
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

function leftOut(snapshot: Snapshot, measurement: Measurement, filter: Filter, scope: string[]): string[] {
  const hidden = new Set(scope.filter((path) => filter.hides(relativeTo(path, measurement.directory))));
  if (filter.kind !== "include" || hidden.size === 0) return [...hidden];
  const kept = scope.filter((path) => !hidden.has(path));
  return [...hidden].filter(belongsWith(snapshot, kept));
}

/**
 * An include list rightly passes over other packages and loose scripts. It hides what shares a top folder with the
 * code that it names, or is imported by that code.
 */
function belongsWith(snapshot: Snapshot, kept: string[]): (path: string) => boolean {
  const homeOf = (path: string): string => `${languageOf(path)}:${packageOf(snapshot, path)}`;
  const topOf = (path: string): string => relativeTo(path, packageOf(snapshot, path)).replace(/\/.*|\.\w+$/, "");
  const namesIn = memoize((home) => {
    const files = kept.filter((path) => homeOf(path) === home);
    return { files, tops: new Set(files.map(topOf)) };
  });
  const importedIn = memoize((home) => {
    const { files } = namesIn(home);
    const specifiers = files.flatMap((path) => importsOf(snapshot.read(path) ?? "", languageOf(path) as LanguageId));
    const own = home.startsWith("python") ? /^(\w+)/ : /^(?:(?:\.\.?\/)+|[@~#]\/?)([\w-]+)/;
    return new Set(specifiers.map((specifier) => own.exec(specifier)?.[1]));
  });
  return (path) => {
    const home = homeOf(path);
    const { files, tops } = namesIn(home);
    if (files.length === 0) return false;
    // Everything in a Go module is built by `./...`.
    if (languageOf(path) === "go" || tops.has(topOf(path))) return true;
    return languageOf(path) !== "rust" && importedIn(home).has(topOf(path));
  };
}
