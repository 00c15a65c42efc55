import { mayConfigure } from "../../core/base/file-kinds.js";
import { compareText, groupBy } from "../../core/base/order.js";
import { lotOf } from "../../core/base/scans.js";
import type { CoverageFacts } from "../../core/model/coverage.js";
import { productionPaths } from "../../repo/searches.js";
import type { CoverageContext } from "../context.js";
import { omitsOf } from "./omits.js";
import { pragmasIn } from "./pragmas.js";
import { measureReports } from "./reports/measure.js";
import { Survey } from "./survey.js";
import { readCodecov } from "./tools/codecov.js";
import { readCoveragePy } from "./tools/coverage-py.js";
import { readGoTools } from "./tools/go.js";
import { readJavaScriptTools } from "./tools/javascript.js";
import { readRustTools } from "./tools/rust.js";
import { readSonar } from "./tools/sonar.js";

export interface CoverageOptions {
  /** The reports given with `--coverage`. */
  reports: { name: string; text: string }[];
  /** Glob to the lowest percentage allowed. */
  floors: Record<string, number>;
  /** The root's absolute path, with `/`, since reports may hold absolute paths. */
  root: string;
}

const TOOLS = [readCoveragePy, readJavaScriptTools, readGoTools, readRustTools, readCodecov, readSonar];

async function readSettings(context: CoverageContext, configured: boolean): Promise<Omit<CoverageFacts, "floors">> {
  const survey = new Survey(context);
  if (configured) for (const read of TOOLS) await read(survey);
  const omits = omitsOf(survey, productionPaths(context.snapshot));
  return { ...survey.account(), omits, thresholds: survey.thresholds };
}

/** In lots, so that an edit does not have every file read again. */
async function readPragmas({ snapshot, remember }: CoverageContext, files: string[]): Promise<CoverageFacts["omits"]> {
  const omits: CoverageFacts["omits"] = [];
  for (const lot of groupBy(files, lotOf).values())
    omits.push(...(await remember("pragmas", lot, () => lot.flatMap((path) => pragmasIn(snapshot, path)))));
  return omits.sort((a, b) => compareText(a.location.file, b.location.file));
}

export async function readCoverage(context: CoverageContext, options: CoverageOptions): Promise<CoverageFacts> {
  const { snapshot, reported, remember } = context;
  const sources = await remember("production", null, () => productionPaths(snapshot));
  // A command that measures coverage may stand in a script of any kind.
  const scripts = new Set(context.ci.commands.map(({ location }) => location.file));
  const wanted = snapshot.paths.filter((path) => (mayConfigure(path) || scripts.has(path)) && reported(path));
  const settings = await remember("coverage", wanted, () => readSettings(context, wanted.some(mayConfigure)));
  const omits = [...settings.omits, ...(await readPragmas(context, sources.filter(reported)))];
  const omitted = new Set(omits.flatMap(({ hidden }) => hidden.map(({ file }) => file)));
  const measured = await measureReports(snapshot, options, sources, omitted);
  return { ...settings, omits, ...measured };
}
