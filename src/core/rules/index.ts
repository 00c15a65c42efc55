import type { Rule } from "../model/detector.js";
import { CI_RULES } from "./ci/index.js";
import { COVERAGE_RULES } from "./coverage/index.js";
import { TEST_RULES } from "./test/index.js";

/** The rules of `crucible audit`. */
export const AUDIT_RULES: Rule[] = [...TEST_RULES, ...CI_RULES, ...COVERAGE_RULES];
