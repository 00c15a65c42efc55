import type { Rule } from "../../model/detector.js";
import { ignoredTestFailure } from "./ignored-test-failure.js";
import { neverRunTest } from "./never-run-test.js";

export const CI_RULES: Rule[] = [neverRunTest, ignoredTestFailure];
