/**
 * `crucible-audit/sdk`: the interface of crucible's own rules, for a team's.
 *
 * @experimental It may change in any release. `API_VERSION` then changes too, and older detectors are refused by name.
 * @module
 */
export * from "../detectors/api.js";
