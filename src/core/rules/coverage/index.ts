import type { Rule } from "../../model/detector.js";
import { badgeMismatch } from "./badge-mismatch.js";
import { coverageFloor } from "./coverage-floor.js";
import { coverageOmit } from "./coverage-omit.js";
import { untestedEntryPoint } from "./untested-entry-point.js";

export const COVERAGE_RULES: Rule[] = [coverageOmit, coverageFloor, untestedEntryPoint, badgeMismatch];
