import type { Evidence, Grounds, Modesty } from "../model/grounds.js";

/** Each is a sentence without its full stop. `%` stands for the call that the test is about. */
const SENTENCES: Record<Evidence | Modesty, string> = {
  empty: "The test is empty, so it passes whatever the code does",
  "no-production-code": "The test runs no production code, so no change to that code can fail it",
  "failures-swallowed": "A handler swallows every failure of %, so the test cannot fail",
  "error-dropped": "The test ignores the error that % returns, so it passes even when that call fails",
  pretends: "The test looks as if it checks a result, but no wrong result can fail its assertions",
  "repeated-existence":
    "Other tests in this file make the same check under other names, so the behaviour in its name is not tested",
  "answer-unread": "The test takes the value that % returns and never looks at it, so any wrong value passes",
  "answer-printed": "The test only prints the value that % returns, so any wrong value passes",
  "answer-only-there": "The code computes this value from the test's input, and any wrong value passes",

  smoke: "The test shows only that the code does not crash",
  existence: "The test shows only that something exists or can be created",
  "compile-time": "The test shows only that this code compiles and does not crash",
  "stand-in": "The test only stands in for tests that do not run under this condition",
  "unseen-setup": "Only a hook, an import or a setup file that changes the standard library could fail the test",
  "stray-failure": "A failed assertion leaves the test green, and fails the run only if it comes before the file ends",
  stated: "The test's name or a comment says that it only shows that the code compiles or does not fail",
  "two-answers": "The test shows that % gave a result, but not that it is the right one",
  "opaque-value": "The test shows that a value exists, but not that it is the right one",
  "part-of-answer": "The test shows that the result has this part, but not what the part holds",
};

export function sentenceFor({ evidence, modesty, unit }: Grounds): string {
  const sentence = SENTENCES[evidence ?? modesty].replace("%", () => (unit ? `\`${unit}\`` : "the code"));
  return `${sentence[0]?.toUpperCase()}${sentence.slice(1)}.`;
}
