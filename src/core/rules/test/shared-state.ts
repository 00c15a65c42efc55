import type { Rule } from "../../model/detector.js";
import { runs } from "../../verdict/summary.js";
import { eachTest } from "./each-test.js";
import { go, js, py, samples } from "./samples.js";

const JS_READER = js("expect(cents * 2).toBe(900);", "doubles for a return trip");
const PY_WRITER = "rides.append(fare(5))\nassert rides == [450]";
const GO_READER = "if cents != 450 {\n\tt.Error(cents)\n}";

export const sharedState: Rule = {
  id: "shared-state",
  severity: "warning",
  summary: "a test that depends on state that another test changed",
  examines: "tests",
  detect: eachTest((test) => {
    if (!test.sharedState || !runs(test)) return undefined;
    const { location, name, writer } = test.sharedState;
    return {
      location,
      message: `The check reads \`${name}\`, which "${writer}" writes and nothing resets, so the outcome depends on the order of the tests.`,
      fix: `Create \`${name}\` in this test, or in a hook that runs before each test.`,
    };
  }),
  page: {
    why: "This test needs another test to run first. When it runs alone or in another order, it fails or passes for the wrong reason.",
    firesWhen:
      "An assertion reads module-level state that an earlier test in the file writes, and that no hook or fixture uses.",
    silentOn:
      "The rule does not report constants, state that a hook or fixture resets, or suites that are declared serial.",
  },
  samples: samples({
    javascript: [
      `let cents;\n${js("cents = fare(5);\nexpect(cents).toBe(450);")}\n${JS_READER}`,
      `let cents;\nbeforeEach(() => {\n  cents = fare(5);\n});\n${JS_READER}`,
    ],
    python: [
      `rides = []\n\n${py(PY_WRITER)}\n\n${py("assert rides == [450]", "test_ride_is_kept")}`,
      `rides = []\n\n${py(PY_WRITER)}\n\n${py(`rides.clear()\n${PY_WRITER}`, "test_ride_is_kept")}`,
    ],
    go: [
      `var cents int\n\n${go(`cents = Fare(5)\n${GO_READER}`)}\n\n${go(GO_READER, "TestFareIsKept")}`,
      `var cents int\n\n${go(`cents = Fare(5)\n${GO_READER}`)}`,
    ],
  }),
};
