import { INVALID_SUPPRESSION, UNUSED_SUPPRESSION } from "../../core/findings/suppression-rules.js";
import type { EventRule, Rule } from "../../core/model/detector.js";
import { CHANGE_RULES } from "../../core/rules/change/index.js";
import { CI_RULES } from "../../core/rules/ci/index.js";
import { COVERAGE_RULES } from "../../core/rules/coverage/index.js";
import { EVENT_RULES } from "../../core/rules/events/index.js";
import { PROVE_RULES } from "../../core/rules/prove/index.js";
import { TEST_RULES } from "../../core/rules/test/index.js";

export type Described = Pick<Rule, "id" | "severity" | "summary" | "page"> &
  Partial<Pick<Rule, "samples"> & Pick<EventRule, "examples">>;

export interface RuleGroup {
  title: string;
  command: string;
  rules: Described[];
}

const SUPPRESSION_RULES: Described[] = [
  {
    ...INVALID_SUPPRESSION,
    page: {
      why: "A suppression comment that does not work misleads its reader. One with no reason cannot be reviewed.",
      firesWhen:
        "A `crucible-ignore` comment names no rule, names one that does not exist, or gives no reason after the colon.",
      silentOn:
        "The rule does not report a correct `crucible-ignore RULE: reason`, or text and strings that only mention the marker.",
    },
  },
  {
    ...UNUSED_SUPPRESSION,
    page: {
      why: "A suppression that stays after its finding is fixed will hide the next finding in that place.",
      firesWhen: "A `crucible-ignore` comment matches no finding of the rule that it names.",
      silentOn: "The rule does not report a suppression of a rule that did not run, or that had no input in this run.",
    },
  },
];

/** Every rule of every command. */
export const CATALOGUE: RuleGroup[] = [
  { title: "Tests", command: "audit", rules: TEST_RULES },
  { title: "The repository", command: "audit", rules: [...CI_RULES, ...COVERAGE_RULES] },
  { title: "Suppressions", command: "audit", rules: SUPPRESSION_RULES },
  { title: "A change", command: "gate", rules: CHANGE_RULES },
  { title: "Broken code", command: "prove", rules: PROVE_RULES },
  { title: "An agent's commands", command: "hook", rules: EVENT_RULES },
];
