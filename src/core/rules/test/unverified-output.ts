import type { Rule } from "../../model/detector.js";
import type { Check, Test } from "../../model/facts.js";
import { onVerdict } from "./each-test.js";
import { go, js, py, rs, samples } from "./samples.js";
import { equalityFor, whatWeSaw } from "./spelling.js";

function messageFor({ checks, grounds }: Test, check: Check): string {
  const reason = check.reason?.is;
  if (reason === "only-calls-back")
    return "The test only checks that a callback is called with no error, so a wrong result or effect passes.";
  // Among several checks and calls, the one that is named need not be the one that the test is about.
  if (new Set(checks.map((other) => other.reason?.is)).size > 1)
    return "The test's checks only show that something ran or is there, and none compares a value, so wrong output passes.";
  if (reason === "only-succeeds" && (check.helper || checks.length > 1 || grounds?.unit !== check.subject))
    return "The test only checks that its calls succeed, and not what they give or do, so a wrong result or effect passes.";
  return `${whatWeSaw(check)}, so ${reason === "only-no-throw" ? "any result or effect" : "wrong output"} passes.`;
}

export const unverifiedOutput: Rule = {
  id: "unverified-output",
  severity: "warning",
  summary: "a test that only shows that something ran",
  examines: "tests",
  detect: onVerdict("unverified-output", (test, check) => ({
    message: messageFor(test, check),
    fix: `If it has a result or an effect, check that as well: ${equalityFor(test, check, "output")}.`,
  })),
  page: {
    why: "A status of 200 with the wrong body, a file with the wrong content and a list of the wrong items all look like success.",
    firesWhen:
      "Every assertion only shows that something ran. Examples are a success status or exit code, a file that exists, a length above zero, no exception, and a successful call whose effect is never checked.",
    silentOn:
      "The rule does not report a test that expects an error status such as 404, checks any of the content, or shows that a validator accepts its input.",
  },
  samples: samples({
    javascript: [js("expect(receipt(5).length).toBeGreaterThan(0);"), js('expect(receipt(5)).toContain("450");')],
    python: [py("assert len(receipt(5)) > 0"), py('assert "450" in receipt(5)')],
    go: [
      go('if len(Receipt(5)) == 0 {\n\tt.Fatal("no receipt")\n}'),
      go('if Receipt(5) != "Total: 450" {\n\tt.Fatal("wrong receipt")\n}'),
    ],
    rust: [rs("assert!(!receipt(5).is_empty());"), rs('assert!(receipt(5).ends_with("450"));')],
  }),
};
