import type { Change } from "../../change/model.js";
import type { Rule } from "../../model/detector.js";
import { checkWeakened } from "./check-weakened.js";
import { expectationChanged } from "./expectation-changed.js";
import { gateLoosened } from "./gate-loosened.js";
import { passesOnOldCode } from "./passes-on-old-code.js";
import { testAwareCode } from "./test-aware-code.js";
import { testBent } from "./test-bent.js";
import { testDisabled } from "./test-disabled.js";
import { testRemoved } from "./test-removed.js";
import { untestedChange } from "./untested-change.js";

/** These need nothing but `compareTests` of two versions. */
export const TEST_CHANGE_RULES: Rule<Pick<Change, "tests">>[] = [testRemoved, testDisabled, checkWeakened];

/** The rules of `crucible gate`. In their samples, `shared` is the base revision, and the rest is written over it. */
export const CHANGE_RULES: Rule<Change>[] = [
  ...TEST_CHANGE_RULES,
  testAwareCode,
  expectationChanged,
  testBent,
  gateLoosened,
  untestedChange,
  passesOnOldCode,
];
