import type { Unknown } from "./snapshot.js";

export interface CoverageFacts {
  /** The files that were read. */
  configs: string[];
  unknown: Unknown[];
}
