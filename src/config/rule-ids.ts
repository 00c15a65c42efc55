import { INVALID_SUPPRESSION, UNUSED_SUPPRESSION } from "../core/findings/suppression-rules.js";
import { AUDIT_RULES } from "../core/rules/index.js";

// Named here so that an audit need not load the other commands.
const GATE_RULE_IDS = [
  "test-removed",
  "test-disabled",
  "check-weakened",
  "gate-loosened",
  "untested-change",
  "passes-on-old-code",
];
const PROVE_RULE_IDS = ["survived", "unreached"];

/** What configuration and suppressions may name. */
export const RULE_IDS: string[] = [
  ...[...AUDIT_RULES, INVALID_SUPPRESSION, UNUSED_SUPPRESSION].map(({ id }) => id),
  ...GATE_RULE_IDS,
  ...PROVE_RULE_IDS,
];
