import { INVALID_SUPPRESSION, UNUSED_SUPPRESSION } from "../core/findings/suppression-rules.js";
import { AUDIT_RULES } from "../core/rules/index.js";

// Named here so that an audit need not load the other commands.
const GATE_RULE_IDS = [
  "test-removed",
  "test-disabled",
  "check-weakened",
  "test-aware-code",
  "expectation-changed",
  "test-bent",
  "gate-loosened",
  "untested-change",
  "passes-on-old-code",
];
const PROVE_RULE_IDS = ["survived", "unreached", "unexecuted-check", "unnoticed-change"];
const HOOK_RULE_IDS = ["bypassed-gate", "no-tests-ran"];

/** What configuration and suppressions may name. */
export const RULE_IDS: string[] = [
  ...[...AUDIT_RULES, INVALID_SUPPRESSION, UNUSED_SUPPRESSION].map(({ id }) => id),
  ...GATE_RULE_IDS,
  ...PROVE_RULE_IDS,
  ...HOOK_RULE_IDS,
];

export const OWN_ID = /^[a-z][a-z\d-]{0,59}(\/[a-z\d-]{1,60})?$/;
export const PREFIXED_ID = /^[a-z][a-z\d-]{0,59}\/[a-z\d-]{1,60}$/;

/** What the id of a guard or a custom detector should be, if it is not. */
export function objectToId(id: unknown): string | undefined {
  if (typeof id !== "string" || !OWN_ID.test(id)) return 'lower-case words joined by "-", such as "team/no-sleep"';
  return RULE_IDS.includes(id) || id in Object.prototype ? "not taken by a built-in rule" : undefined;
}

/** A run that has not loaded the custom detectors cannot know their ids, so it lets any with a prefix stand. */
export function mayNameDetector(id: string, detectorIds: string[] | undefined): boolean {
  return detectorIds === undefined && PREFIXED_ID.test(id);
}
