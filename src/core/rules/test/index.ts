import type { Rule } from "../../model/detector.js";

export const TEST_RULES: Rule[] = [];
