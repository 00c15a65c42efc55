import type { Rule } from "../../model/detector.js";
import { onVerdict } from "./each-test.js";
import { go, js, PINNED, py, rs, samples } from "./samples.js";
import { equalityFor, whatWeSaw } from "./spelling.js";

export const tautology: Rule = {
  id: "tautology",
  severity: "error",
  summary: "an assertion that is always true",
  examines: "tests",
  detect: onVerdict(
    "tautology",
    (test, check) => ({
      message: `${whatWeSaw(check)}, so this check passes even when the code is wrong.`,
      fix: `Call the code under test, and compare its result with the value you expect: ${equalityFor(test, check, "result")}.`,
    }),
    "tautology",
  ),
  page: {
    why: "An assertion that is always true makes the code look tested, but it cannot find a bug.",
    firesWhen:
      'An assertion is on constants, on a value compared with itself, on a length or unsigned value being at least zero, on `(cond, "message")`, on `a or True`, or on a literal that the test just built and reads back with no production code between.\n\nThe rule also fires when a matcher accepts every value of its kind: a truthy promise, generator or locator, `toBeDefined` on a query that returns null, an empty pattern, `not.toBe({})`, or `a.sort() == b.sort()`. It fires when an assertion that a mock was not called could never see a call, and when the test uses only the standard library.\n\nIt is a warning when the test also has a real assertion.',
    silentOn:
      "The rule does not report `x == x` in a test of equality, hashing, identity or determinism. It accepts a constant that marks a line which must, or must not, be reached. It also accepts checks of production constants, because those can change.",
  },
  samples: samples({
    javascript: [
      js("const ride = { cents: 450 };\nexpect(ride.cents).toBe(450);"),
      js("const ride = { cents: fare(5) };\nexpect(ride.cents).toBe(450);"),
    ],
    python: [py("assert fare(5) == 450 or True"), py(PINNED.python)],
    go: [
      go('ride := struct{ cents int }{450}\nif ride.cents != 450 {\n\tt.Error("wrong fare")\n}'),
      go('ride := struct{ cents int }{Fare(5)}\nif ride.cents != 450 {\n\tt.Error("wrong fare")\n}'),
    ],
    rust: [rs("assert!(receipt(5).len() >= 0);"), rs("assert!(receipt(5).len() >= 10);")],
  }),
};
