import { mayBeProduction } from "../../core/base/file-kinds.js";
import { languageOf } from "../../core/base/paths.js";
import type { CoverageFacts } from "../../core/model/coverage.js";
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

export async function readCoverage(context: CoverageContext, options: CoverageOptions): Promise<CoverageFacts> {
  const { snapshot, reported } = context;
  const survey = new Survey(context);
  const mayConfigure = (path: string): boolean => !languageOf(path) || /config|conf\.|rc\./.test(path);
  const configured = snapshot.paths.some((path) => mayConfigure(path) && reported(path));
  if (configured) for (const read of TOOLS) await read(survey);
  const sources = snapshot.paths.filter((path) => mayBeProduction(snapshot, path));
  const pragmas = sources.filter(reported).flatMap((path) => pragmasIn(snapshot, path, sources));
  const omits = [...omitsOf(survey, sources), ...pragmas];
  const omitted = new Set(omits.flatMap(({ hidden }) => hidden.map(({ file }) => file)));
  const measured = await measureReports(snapshot, options, sources, omitted);
  return { ...survey.account(), omits, thresholds: survey.thresholds, ...measured };
}
