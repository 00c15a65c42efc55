import type { Rule } from "../../model/detector.js";
import { onVerdict } from "./each-test.js";
import { go, js, PINNED, py, rs, samples } from "./samples.js";
import { equalityFor, whatWeSaw } from "./spelling.js";

export const tautology: Rule = {
  id: "tautology",
  severity: "error",
  summary: "a check that is true by construction",
  examines: "tests",
  detect: onVerdict(
    "tautology",
    (test, check) => ({
      message: `${whatWeSaw(check)}, so this check holds however wrong the code is.`,
      fix: `Call the code under test, and compare its result with the value you expect: ${equalityFor(test, check, "result")}.`,
    }),
    "tautology",
  ),
  page: {
    why: "A check that no change to the production code can falsify looks like protection and gives none.",
    firesWhen:
      'A check is on constants, on a value against itself, on a length or unsigned value being at least zero, on `(cond, "message")`, on `a or True`, or on a literal that the test just built and reads back with no production code between. A matcher accepts every value of that kind: a truthy promise, generator or locator, `toBeDefined` on a query that returns null, an empty pattern, `not.toBe({})`, or `a.sort() == b.sort()`. A check that a mock was not called cannot see a call. The test uses only the standard library. It is a warning when the test also holds a real check.',
    silentOn:
      "`x == x` where equality, hashing, identity or determinism is what is tested. A constant that marks a place which must, or must not, be reached. Production constants, which can change and are worth pinning.",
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
