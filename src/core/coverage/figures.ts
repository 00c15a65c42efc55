import { sumOf } from "../base/order.js";
import type { CoverageFigures, Share, SourceSize, Tally } from "../model/coverage.js";

/** Where there is nothing to cover, nothing is uncovered. */
export function shareOf(tallies: Tally[]): Share {
  const covered = sumOf(tallies, (tally) => tally.covered);
  const total = sumOf(tallies, (tally) => tally.total);
  return { covered, total, percent: total === 0 ? 100 : Math.floor((covered * 1000) / total) / 10 };
}

/**
 * A tool counts fewer lines than a file has, so a missing file is taken to hold as many countable ones for each line
 * of code as the measured files do.
 */
export function figuresOf(
  reports: string[],
  measured: (Tally & SourceSize & { production: boolean })[],
  missing: SourceSize[],
): CoverageFigures {
  const production = measured.filter((file) => file.production);
  const linesOf = (files: SourceSize[]): number => sumOf(files, (file) => file.lines);
  const density = Math.min(1, shareOf(production).total / linesOf(production) || 1);
  const unmeasured = { covered: 0, total: Math.ceil(linesOf(missing) * density) };
  const honest = shareOf([...production, unmeasured]);
  return { reports, files: measured.length, claimed: shareOf(measured), honest, missing };
}
