import type { Detection } from "../../model/detector.js";
import type { Unexecuted, Verdict } from "../../model/prove.js";
import type { ProveRule } from "./verdicts.js";

const WORDING: Record<Unexecuted["why"], { cause: string; fix: string }> = {
  loop: {
    cause: "the loop around it ran zero times",
    fix: "Give the loop something to run over, and assert the number of items before it.",
  },
  callback: {
    cause: "the callback that holds it was never called",
    fix: "Make the code call the callback, and assert afterwards that it was called.",
  },
  handler: {
    cause: "nothing was thrown, so the handler that holds it did not run",
    fix: "Use the assertion for an expected error, so that the test fails when nothing is thrown.",
  },
  branch: {
    cause: "the condition before it decided otherwise",
    fix: "Assert the condition, so that the test fails when it does not hold.",
  },
  failure: {
    cause: "the expected error came first",
    fix: "Move the assertion behind the block that expects the error.",
  },
  caught: {
    cause: "an error came first, and the test caught it",
    fix: "Remove the `try`. If the error is right, assert that it is thrown.",
  },
  "early-failure": {
    cause: "the failure that it expects came earlier",
    fix: "Fix the setup, and expect the failure from the one call that is under test, with its message.",
  },
};

function noteOn({ why, unit }: Unexecuted): string {
  return `${unit ? `\`${unit}\` was never called` : "This assertion was never executed"}: ${WORDING[why].cause}`;
}

function detectionOf({ test, outcome }: Verdict, unexecuted: Unexecuted[]): Detection {
  const first = unexecuted[0] as Unexecuted;
  const placeOf = ({ line, column }: Unexecuted): Detection["location"] => ({ ...test.location, line, column });
  const vacuous = outcome === "unreached";
  return {
    location: placeOf(first),
    test,
    mild: !vacuous,
    message: `${noteOn(first)}.${vacuous ? " The test passed without checking anything." : ""}`,
    fix: WORDING[first.why].fix,
    evidence: unexecuted.slice(1).map((other) => ({ location: placeOf(other), note: noteOn(other) })),
  };
}

export const UNEXECUTED_CHECK: ProveRule = {
  id: "unexecuted-check",
  severity: "error",
  summary: "a test passes, but its assertions are never executed",
  examines: "tests with a verdict",
  page: {
    why: "An assertion in a loop over an empty list, about all the items of such a list, or in a callback that is never called checks nothing. Neither does an expected failure that the setup causes. The source of such a test looks correct, and only a run shows the defect.",
    firesWhen:
      "`crucible prove` saw the test pass, and none of its assertions was executed, or the failure that it expects came before the function under test was called. It is a warning if only some assertions were not executed. `crucible prove --quick` applies only this rule, and needs one run of the tests.",
    silentOn:
      "The rule does not report a failure that marks a place which must not be reached, such as `t.Fatal` or `expect.unreachable()`. It does not report an assertion for another platform or setting, or one that another row of the same table executes.",
  },
  detect: (verdicts) => ({
    examined: verdicts.filter(({ outcome }) => outcome !== "inconclusive").length,
    detections: verdicts.flatMap((verdict) => (verdict.unexecuted ? [detectionOf(verdict, verdict.unexecuted)] : [])),
  }),
};
