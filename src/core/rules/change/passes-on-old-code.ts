import type { Change, Trial } from "../../change/model.js";
import { orAllow } from "../../change/wording.js";
import type { Rule } from "../../model/detector.js";
import { LANGUAGES, newFeature, ride } from "./samples.js";

const SAW = {
  green: "The test passes on the old production code too",
  failing: "The test fails on the new code",
};

/** Code that catches an error of the sandbox hides why its test fails. */
const SANDBOX =
  "If the test needs the network or writes outside the project, use `--allow-network` or `--allow-write`. ";

export const passesOnOldCode: Rule<Change> = {
  id: "passes-on-old-code",
  severity: "error",
  summary: "no added or changed test fails on the old production code",
  examines: "tests run on the old code",
  detect({ trials = [] }) {
    const settled = trials.filter(({ outcome }) => outcome !== "inconclusive");
    const isProven = settled.some(({ outcome }) => outcome === "red" || outcome === "absent");
    const [first, ...others] = isProven ? [] : settled;
    const saw = ({ outcome, lack }: Trial): string =>
      `${SAW[outcome as keyof typeof SAW]}${lack ? ` when it runs without ${lack}` : ""}`;
    const detections = (first ? [first] : []).map((trial) => ({
      location: trial.test.location,
      test: trial.test,
      message: `${saw(trial)}, and no other added or changed test goes from red to green. Nothing shows that the change does what it is for.`,
      fix: `Add a test that fails without the change and passes with it. ${trial.outcome === "failing" ? SANDBOX : ""}${orAllow("passes-on-old-code")}`,
      // One that could not be run may be the red one.
      mild: settled.length < trials.length || settled.some(({ lack }) => lack),
      evidence: others.map((other) => ({ location: other.test.location, note: `${other.test.name}: ${saw(other)}` })),
    }));
    return { examined: settled.length, detections };
  },
  page: {
    why: "A test that passes with and without a change says nothing about that change. Seeing it fail first is the only evidence that it tests the new behaviour.",
    firesWhen:
      "With `--red`: the behaviour of production code changed, tests were added or changed, and none of them both fails on the old code and passes on the new. It is a warning when some of them could not be run, or fail without a variable or a service of CI.",
    silentOn:
      "A change to tests alone, or to comments, types and names. A test that cannot load or build on the old code, because what it uses does not exist yet, counts as red.",
  },
  samples: LANGUAGES.map((language) => newFeature(language, `\n\n${ride(language, "long ride", 30)}`)),
};
