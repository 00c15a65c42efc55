import type { Rule } from "../../model/detector.js";

export const CI_RULES: Rule[] = [];
