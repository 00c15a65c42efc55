import type { Detector } from "../model/detector.js";
import type { Location } from "../model/snapshot.js";

export const INVALID_SUPPRESSION: Detector<{ location: Location; objection?: string }[]> = {
  id: "invalid-suppression",
  severity: "warning",
  summary: "A suppression comment has no reason or names no known rule, and so suppresses nothing",
  detect: (suppressions) => ({
    examined: suppressions.length,
    detections: suppressions
      .filter(({ objection }) => objection)
      .map(({ location, objection }) => ({
        location,
        message: `This comment suppresses nothing. ${objection}`,
        fix: "Write it as `crucible-ignore RULE: reason`.",
      })),
  }),
};

export const UNUSED_SUPPRESSION: Detector<{ location: Location; rule: string; used: boolean }[]> = {
  id: "unused-suppression",
  severity: "warning",
  summary: "A suppression comment has no finding to suppress",
  detect: (claims) => ({
    examined: claims.length,
    detections: claims
      .filter(({ used }) => !used)
      .map(({ location, rule }) => ({
        location,
        key: rule,
        message: `There is no \`${rule}\` finding here to suppress, so this comment could only hide a future one.`,
        fix: "Remove it, or move it to just above the test or the line that it is meant for.",
      })),
  }),
};
