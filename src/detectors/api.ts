// What `crucible-audit/sdk` exports. Detectors that are loaded from a folder are handed this module.
import type { ContextDetector } from "../core/model/detector.js";

export { locator } from "../core/base/lines.js";
export type * from "../core/model/ci.js";
export type * from "../core/model/coverage.js";
export type { Context, Detection, Detector, Facts, Occasion, Outcome, Severity } from "../core/model/detector.js";
export type * from "../core/model/events.js";
export type * from "../core/model/facts.js";
export type { Claim } from "../core/model/library.js";
export type * from "../core/model/product.js";
export type { Reason, ReasonId } from "../core/model/reasons.js";
export type { LanguageId, Location, Unknown } from "../core/model/snapshot.js";
export { verdictOf } from "../core/verdict/judge.js";
export { wordsFor } from "../core/verdict/wording.js";

export const API_VERSION = 1;

/** @experimental */
export interface CustomDetector extends ContextDetector {
  /** The version that it was written for. Write the number, so that it does not follow an upgrade. */
  apiVersion: typeof API_VERSION;
}

/** @experimental Gives a detector its types. Make the result a module's default export. */
export function defineDetector(detector: CustomDetector): CustomDetector {
  return detector;
}
