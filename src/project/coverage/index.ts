import type { CoverageFacts } from "../../core/model/coverage.js";
import type { ProjectContext } from "../context.js";

export interface CoverageOptions {
  /** The reports given with `--coverage`. */
  reports: { name: string; text: string }[];
  /** Glob to the lowest percentage allowed. */
  floors: Record<string, number>;
  /** The root's absolute path, with `/`, since reports may hold absolute paths. */
  root: string;
}

export async function readCoverage(_context: ProjectContext, _options: CoverageOptions): Promise<CoverageFacts> {
  return { configs: [], omits: [], thresholds: [], floors: [], unknown: [] };
}
