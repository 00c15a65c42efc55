import type { Unknown } from "./snapshot.js";

/** What the repository says about itself: its entry points and its badges. */
export interface ProductFacts {
  /** The files that were read. */
  configs: string[];
  unknown: Unknown[];
}
