import type { Rule } from "../../model/detector.js";
import type { Evidence, Grounds, Modesty } from "../../model/grounds.js";
import { sentenceFor } from "../../verdict/grounds-wording.js";
import { onVerdict } from "./each-test.js";
import { go, js, PINNED, py, rs, samples } from "./samples.js";
import { equalityFor } from "./spelling.js";

const COMPARE = "Compare the result with the value you expect: %.";
const WRITE = "Call the code under test and check its result, as in %, or delete the test.";
const IF_MORE = "If the test should show more than that, check a result or an effect of the code: %.";
const FIXES: Partial<Record<Evidence | Modesty, string>> = {
  empty: WRITE,
  "no-production-code": WRITE,
  "failures-swallowed": "Remove the handler, and check the result or the error that you expect: %.",
  "error-dropped": "Fail the test on an unexpected error, and check the result: %.",
  smoke: IF_MORE,
  existence: IF_MORE,
  "compile-time": IF_MORE,
  stated: IF_MORE,
};

export const noAssertion: Rule = {
  id: "no-assertion",
  severity: "error",
  summary: "a test with no assertion",
  examines: "tests",
  detect: onVerdict("no-assertion", (test) => {
    const grounds = test.grounds as Grounds;
    const fix = FIXES[grounds.evidence ?? grounds.modesty] ?? COMPARE;
    return {
      message: `${grounds.evidence === "empty" ? "" : "No assertion checks the result. "}${sentenceFor(grounds)}`,
      fix: fix.replace("%", () => equalityFor(test)),
    };
  }),
  page: {
    why: "A test with no assertion passes on every wrong result. It raises coverage and protects little.",
    firesWhen:
      "No assertion runs in the test, or in any helper, fixture, macro or base-class method that it calls. A check on setup (`unwrap`, `?`, `require.NoError`) does not count, and neither does a `throw` in production code.\n\nIt is an error when the test cannot fail (it is empty, runs no production code, or catches or ignores the error of the call under test), or when it takes a computed value and never reads it or only prints it. Any other test without an assertion, such as a smoke test or a compile-time test, gets a warning.",
    silentOn:
      "The rule does not report benchmarks, a test whose assertions are in a helper anywhere in the repository, or a test whose cleanup verifies the result. A test that passes its result to code that crucible cannot read is unknown.",
  },
  samples: samples({
    javascript: [js("console.log(fare(5));"), js(PINNED.javascript)],
    python: [py("print(fare(5))"), py(PINNED.python)],
    go: [go("t.Log(Fare(5))"), go(PINNED.go)],
    rust: [rs('println!("{}", fare(5));'), rs(PINNED.rust)],
  }),
};
