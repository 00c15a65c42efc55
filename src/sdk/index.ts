/**
 * `crucible-audit/sdk`: the interface of crucible's own rules, for a team's.
 *
 * @experimental It may change in any release. `API_VERSION` then changes too, and older detectors are refused by name.
 * @module
 */
import type { ContextDetector } from "../core/model/detector.js";

export type * from "../core/events/model.js";
export type * from "../core/model/ci.js";
export type * from "../core/model/coverage.js";
export type { Context, Detection, Detector, Facts, Occasion, Outcome, Severity } from "../core/model/detector.js";
export type * from "../core/model/facts.js";
export type { Claim } from "../core/model/library.js";
export type * from "../core/model/product.js";
export type { LanguageId, Location, Unknown } from "../core/model/snapshot.js";
export { verdictOf } from "../core/rules/verdict.js";
export { locator } from "../core/text/lines.js";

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
