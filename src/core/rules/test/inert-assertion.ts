import type { Rule } from "../../model/detector.js";
import type { Reason, ReasonId } from "../../model/reasons.js";
import { wordsFor } from "../../verdict/wording.js";
import { onVerdict } from "./each-test.js";
import { go, js, PINNED, py, rs, samples } from "./samples.js";
import { equalityFor } from "./spelling.js";

const LET_THROUGH = "Remove the error handler, or throw the error again from it.";
const MOVE = "Move the assertion to a place where it runs.";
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
  summary: "an assertion that cannot fail the test",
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
    why: "The test looks as if it checks something, so nobody adds the missing assertion.",
    firesWhen:
      "The rule reports an assertion that:\n\n- has no matcher, or names a matcher without calling it;\n- is a misspelt mock assertion;\n- is a comparison whose result is unused or returned;\n- is in a promise, coroutine, timer, goroutine, task or thread whose failure does not reach the test;\n- is a `pytest.raises` outside a `with`;\n- is unreachable;\n- is swallowed by `catch`, `except` or `recover`;\n- only logs the mismatch.\n\nThe result depends on the test runner: vitest 4 awaits a forgotten `resolves`, and jest does not. It is a warning when the test also has a real assertion.",
    silentOn:
      "The rule does not report a promise that is returned or awaited later, a task that the test waits for, or a task whose next step the test checks. It accepts an error handler that throws again, fails the test or examines the error.",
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
