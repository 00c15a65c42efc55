import { UsageError } from "../../../core/base/errors.js";
import { isTestPath, packageOf } from "../../../core/base/file-kinds.js";
import { memoize } from "../../../core/base/memo.js";
import { sumOf } from "../../../core/base/order.js";
import { languageOf } from "../../../core/base/paths.js";
import { figuresOf } from "../../../core/coverage/figures.js";
import type { CoverageFacts, Floor, SourceSize } from "../../../core/model/coverage.js";
import type { Snapshot } from "../../../core/model/snapshot.js";
import { documentOf } from "../../../repo/config-files.js";
import { pathMatcher } from "../../../repo/globs.js";
import type { CoverageOptions } from "../index.js";
import { productionLines } from "../production.js";
import { type FileReport, readReport, record } from "./formats.js";
import { matchReport } from "./match.js";

const CONFIG = "crucible.json";

/** The figures and floors that the given reports lead to. */
export async function measureReports(
  snapshot: Snapshot,
  options: CoverageOptions,
  sources: string[],
  omitted: Set<string>,
): Promise<Pick<CoverageFacts, "figures" | "floors">> {
  if (options.reports.length === 0) return { floors: [] };
  const floors = Object.entries(options.floors).map(([pattern, percent]) => {
    const matches = pathMatcher([pattern]);
    if (snapshot.paths.some(matches)) return { pattern, percent, matches };
    throw new UsageError(
      `The coverage floor "${pattern}" in ${CONFIG} matches no file. Correct the path, or remove it.`,
    );
  });
  const merged = await mergeReports(snapshot, options);
  const linesOf = memoize((path) => productionLines(snapshot, path));
  const measured = [...merged].map(([file, { units }]) => {
    const sum = (hitOnly: boolean): number =>
      sumOf([...units.values()], ({ hit, weight }) => (hit || !hitOnly ? weight : 0));
    // A report may also measure files that we do not read, such as Vue components.
    const production = languageOf(file) ? linesOf(file) > 0 : !isTestPath(file);
    const lines = languageOf(file) ? linesOf(file) : sum(false);
    return { file, covered: sum(true), total: sum(false), lines, production };
  });
  const lacking = (wanted: (path: string) => boolean): SourceSize[] =>
    sources
      .filter((file) => !merged.has(file) && wanted(file) && linesOf(file) > 0)
      .map((file) => ({ file, lines: linesOf(file) }))
      .sort((a, b) => b.lines - a.lines);
  // A report speaks for the packages that it measures, not for the rest of a monorepo.
  const homeOf = (path: string): string => `${languageOf(path)}:${packageOf(snapshot, path)}`;
  const homes = new Set([...merged.keys()].filter(languageOf).map(homeOf));
  const languages = new Set([...merged.keys()].map(languageOf));
  const missing = lacking((path) => homes.has(homeOf(path)) || (omitted.has(path) && languages.has(languageOf(path))));
  const config = documentOf(snapshot, CONFIG);
  return {
    figures: figuresOf(
      options.reports.map(({ name }) => name),
      measured,
      missing,
    ),
    floors: floors.map(({ pattern, percent, matches }): Floor => {
      const within = measured.filter(({ file }) => matches(file) && !isTestPath(file));
      return {
        pattern,
        percent,
        location: config.locate(["coverageFloors", pattern]),
        measured: within.map(({ file, covered, total }) => ({ file, covered, total })),
        missing: lacking(matches),
      };
    }),
  };
}

/** A line is covered when any report says so. */
async function mergeReports(
  snapshot: Snapshot,
  { reports, root }: CoverageOptions,
): Promise<Map<string, Pick<FileReport, "units">>> {
  const merged = new Map<string, Pick<FileReport, "units">>();
  for (const { name, text } of reports) {
    const files = await readReport(name, text);
    const matched = matchReport(snapshot, files, root, name);
    if (matched.size === 0) {
      const example = files[0] ? `For example, it names ${files[0].paths.at(-1)}` : "It names no file at all";
      throw new UsageError(`The coverage report ${name} matches no source file of this repository. ${example}.`);
    }
    for (const [file, path] of matched) {
      const target = merged.get(path) ?? { units: new Map() };
      merged.set(path, target);
      for (const [key, { hit, weight }] of file.units) record(target, key, hit, weight);
    }
  }
  return merged;
}
