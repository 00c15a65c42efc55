import type { Rule } from "../../model/detector.js";
import type { Reason, ReasonId } from "../../model/reasons.js";
import { wordsFor } from "../../verdict/wording.js";
import { onVerdict } from "./each-test.js";
import { go, js, PINNED, py, rs, samples } from "./samples.js";
import { equalityFor } from "./spelling.js";

const LET_THROUGH = "Let the failure through: remove the handler, or throw again from it.";
const MOVE = "Move it to where it runs.";
const FIXES: Partial<Record<ReasonId, string>> = {
  unawaited: "`await` it, or return it.",
  "never-awaited": "Await the call or block that holds it.",
  "test-not-awaited": "Derive the class from `unittest.IsolatedAsyncioTestCase`.",
  outlived: "Make the test wait until the check has run.",
  unjoined: "Wait for the task, and let its failure fail the test.",
  "other-thread": "Collect the value in the thread, and check it after `join()`.",
  "never-entered": "Use it in a `with` statement around the call.",
  "own-handle": "Pass the test's own `t`.",
  "last-row-only": "Copy the variable at the top of the loop, or set `go 1.22` or later in go.mod.",
  swallowed: LET_THROUGH,
  suppressed: LET_THROUGH,
  recovered: LET_THROUGH,
  "outcome-dropped": LET_THROUGH,
  "after-return": MOVE,
  "dead-branch": MOVE,
  "never-called": MOVE,
};

export const inertAssertion: Rule = {
  id: "inert-assertion",
  severity: "error",
  summary: "a check that is written but cannot fail the test",
  examines: "tests",
  detect: onVerdict(
    "inert-assertion",
    (test, check) => ({
      message: `The check on \`${check.subject}\` cannot fail the test: ${wordsFor(check.reason as Reason)}.`,
      fix:
        FIXES[(check.reason as Reason).is] ??
        `Make it a check that fails the test: ${equalityFor(test, check, "result")}.`,
    }),
    "inert",
  ),
  page: {
    why: "The test reads as if it checked something, so nobody adds the check that is missing.",
    firesWhen:
      "A check has no matcher, names a matcher without calling it, is a misspelt mock assertion, is a comparison that is dropped or returned, is in a promise, coroutine, timer, goroutine, task or thread whose failure does not reach the test, is a `pytest.raises` outside a `with`, is unreachable, is swallowed by `catch`, `except` or `recover`, or only logs the mismatch. The runner is the judge: vitest 4 awaits a forgotten `resolves`, and jest does not. It is a warning when the test also holds a real check.",
    silentOn:
      "A promise that is returned or awaited later. A task that the test waits for, or whose next step it checks. A handler that rethrows, fails or looks at the error.",
  },
  samples: samples({
    javascript: [js("expect(fare(5) === 450);"), js("expect(fare(5) === 450).toBe(true);")],
    python: [
      py(`try:\n    ${PINNED.python}\nexcept Exception as error:\n    print(error)`),
      py(`try:\n    ${PINNED.python}\nexcept Exception as error:\n    print(error)\n    raise`),
    ],
    go: [go(PINNED.go.replace("Errorf", "Logf")), go(PINNED.go)],
    rust: [rs('matches!(parse("5"), Ok(450));'), rs('assert!(matches!(parse("5"), Ok(450)));')],
  }),
};
