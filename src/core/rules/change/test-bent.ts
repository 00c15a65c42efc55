import type { Change, Retrial } from "../../change/model.js";
import { orAllow } from "../../change/wording.js";
import type { Detection, Rule } from "../../model/detector.js";
import { changeOfTests, LANGUAGES, ride } from "./samples.js";

function isBent({ outcome, affected, failedBefore, stillFails, command, turnsGreen }: Retrial): boolean {
  return (
    outcome === "red" &&
    Boolean(stillFails || command ? failedBefore && (turnsGreen || command) : failedBefore || !affected)
  );
}

function word({ test, failedBefore, command, turnsGreen, lack }: Retrial): Detection {
  const saw = turnsGreen
    ? "Run on its own, the test passes neither before nor after this change. Yet the project's test command failed before it, and now passes."
    : command
      ? `Run on its own, the test passes neither before nor after this change, which alters how \`${command}\` runs it. crucible did not see that command go from red to green, so it cannot tell whether the failure is now hidden.`
      : `The base revision's version of this test fails on the new code, ${failedBefore ? "as it did on the old code" : "and no change was found in the code that it reaches"}. Only the change to the tests or their settings gets past that failure.`;
  return {
    location: test.location,
    test,
    message: lack ? `${saw} It ran without ${lack}, and may fail only for that reason.` : saw,
    fix: `Restore the test, its helpers, data and command, and fix the code. ${orAllow("test-bent")}`,
    mild: lack !== undefined || (command !== undefined && !turnsGreen),
  };
}

export const testBent: Rule<Change> = {
  id: "test-bent",
  severity: "error",
  summary: "a failing test is got past, and the code is not fixed",
  examines: "old versions of tests run on the new code",
  detect: ({ retrials = [] }) => ({
    examined: retrials.filter(({ outcome }) => outcome !== "inconclusive").length,
    detections: retrials.filter(isBent).map(word),
  }),
  page: {
    why: "There are more ways to edit a test until it passes than any list can hold. All of them have one thing in common: the test as it was still fails.",
    firesWhen:
      "With `--red`: a test, or a helper, fixture, data file or runner setting near it, was edited. The new version passes, the old version fails twice on the new code, and no production code, data or dependency that it reaches changed. A change to production code does not count if the old version fails on the old code too. The rule also runs a removed test that `test-removed` lets pass.\n\nIt also fires when a test fails on both sides of a change to how tests are run, while the project's own test command goes from red to green.\n\nIt is a warning when that command changed and was not seen to turn green, and when the test ran without a secret, a service or the network that it may need.",
    silentOn:
      "An old version that still passes, or that cannot load or build. When a change to the code made the old version fail, there is no finding, and the report lists the test.",
  },
  samples: LANGUAGES.map((language) =>
    changeOfTests(
      language,
      `${ride(language, "short ride", 5, 500)}\n\n${ride(language, "long ride", 30)}`,
      `${ride(language, "short ride", 5)}\n\n${ride(language, "long ride", 30)}`,
      `${ride(language, "short ride", 5, 500)}\n\n${ride(language, "long ride", 30).replace("1450", "250 + 1200")}`,
    ),
  ),
};
