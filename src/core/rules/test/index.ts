import type { Rule } from "../../model/detector.js";
import { conditionalAssertion } from "./conditional-assertion.js";
import { duplicateTest } from "./duplicate-test.js";
import { focusedTest } from "./focused-test.js";
import { hollowAssertion } from "./hollow-assertion.js";
import { inertAssertion } from "./inert-assertion.js";
import { misclassifiedUnit } from "./misclassified-unit.js";
import { mockOnlyAssertion } from "./mock-only-assertion.js";
import { mockProliferation } from "./mock-proliferation.js";
import { mockedIntegration } from "./mocked-integration.js";
import { noAssertion } from "./no-assertion.js";
import { selfMock } from "./self-mock.js";
import { sharedState } from "./shared-state.js";
import { skippedTest } from "./skipped-test.js";
import { sleepSync } from "./sleep-sync.js";
import { tautology } from "./tautology.js";
import { uncollectedTest } from "./uncollected-test.js";
import { unreadableFile } from "./unreadable-file.js";
import { unverifiedOutput } from "./unverified-output.js";
import { vagueName } from "./vague-name.js";

export const TEST_RULES: Rule[] = [
  noAssertion,
  hollowAssertion,
  unverifiedOutput,
  tautology,
  inertAssertion,
  conditionalAssertion,
  selfMock,
  mockOnlyAssertion,
  skippedTest,
  focusedTest,
  uncollectedTest,
  unreadableFile,
  vagueName,
  sleepSync,
  sharedState,
  duplicateTest,
  misclassifiedUnit,
  mockedIntegration,
  mockProliferation,
];
