import type { Rule } from "../../model/detector.js";

export const COVERAGE_RULES: Rule[] = [];
