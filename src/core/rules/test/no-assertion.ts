import type { Rule } from "../../model/detector.js";
import { onVerdict } from "./each-test.js";
import { go, js, PINNED, py, rs, samples } from "./samples.js";
import { equalityFor } from "./spelling.js";

export const noAssertion: Rule = {
  id: "no-assertion",
  severity: "error",
  summary: "a test that holds no check",
  examines: "tests",
  detect: onVerdict("no-assertion", (test) => ({
    message: test.empty
      ? "The test is empty, so it passes whatever the code does."
      : `The test checks nothing, so any wrong result passes${test.swallowsFailure ? ", and a handler swallows even a crash" : ""}.`,
    fix: `Compare the result with the value you expect: ${equalityFor(test)}.`,
  })),
  page: {
    why: "A test with no check passes on every wrong answer. It raises coverage and protects nothing.",
    firesWhen:
      "The test is empty, or no check runs in it or in any helper, fixture, macro or base-class method that it calls. A guard on setup (`unwrap`, `?`, `require.NoError`) is not a check, and neither is production code's own `throw`. It is a warning when the name or a comment says that not crashing, not racing or compiling is the claim, or another test in the file wants the same function to throw, unless a handler swallows the failure.",
    silentOn:
      "Checks in helpers, wherever in the repository they are defined. Benchmarks. A cleanup that verifies what the test worked on. A test that hands its result to code that cannot be read, or ends in a wait that production code offers, is unknown.",
  },
  samples: samples({
    javascript: [js("console.log(fare(5));"), js(PINNED.javascript)],
    python: [py("print(fare(5))"), py(PINNED.python)],
    go: [go("t.Log(Fare(5))"), go(PINNED.go)],
    rust: [rs('println!("{}", fare(5));'), rs(PINNED.rust)],
  }),
};
