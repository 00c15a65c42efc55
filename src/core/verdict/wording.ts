import type { Reason, ReasonId } from "../model/reasons.js";

/** For an inert check, a whole clause. For any other, what is said of its subject. `%` stands for the reason's name. */
const WORDS: Record<ReasonId, string> = {
  unawaited: "its promise is neither awaited nor returned",
  swallowed: "a handler swallows its failure",
  "weaker-fallback": "a handler catches its failure and makes a weaker check",
  suppressed: "its failure is suppressed",
  recovered: "`recover` swallows its panic",
  "outcome-dropped": "its failure is caught and the outcome is dropped",
  "after-return": "it comes after a `return`, so it never runs",
  "dead-branch": "it is in a branch that is never taken",
  "never-called": "it is in `%`, which is never called",
  "only-logged": "a mismatch is only logged",
  "no-matcher": "it has no matcher",
  "matcher-not-called": "`%` is named but not called",
  "answer-dropped": "its answer is computed and then dropped",
  "switched-off": "it is switched off by `%`",
  "only-prints": "`console.assert` only prints, and the test goes on",
  "missing-prefix": "`%` lacks its `assert_` prefix, so before Python 3.12 it only returns another mock",
  "not-an-assertion": "`%` is not an assertion of unittest.mock, so it only returns another mock",

  constant: "is a constant",
  "own-literals": "is made of the test's own literals, with no production code between",
  "read-back": "is read back from a literal that the test has just built",
  "compared-with-itself": "is compared with itself",
  "never-negative": "can never be below zero",
  "filled-literal": "is a tuple or list, which is always true",
  "text-literal": "is a string, which is always true",
  "fresh-mock": "is a mock that the test has just made",
  "caught-error": "is the error just caught, which is always there",
  "true-alternative": "makes the whole condition true",
  "always-there": "is a %, which is defined and truthy even when it finds nothing",
  "promise-itself": "is not awaited, and a promise or coroutine is always defined and truthy",
  "function-itself": "is not called, and a function is always truthy",
  "other-absence": "is `%` when nothing is found, and the matcher accepts that",
  "changed-in-place": "is compared with the result of `%`, which works in place and returns no new list",
  "empty-pattern": "is matched against an empty pattern",
  "fresh-literal": "is compared by identity with a new literal, which it can never be",
  "checked-too-early": "is checked for calls before the code under test receives it",
  "matches-no-call": "is checked for a call of `%` with too few arguments, which matches no call",
  "either-way": "is allowed to be either true or false",

  "mock-answer": "comes from a mock",
  "mock-called-by-test": "is a mock that only the test itself calls",
  "copy-in-test": "comes from code written in the test file",

  "only-present": "is only checked to be there",
  "only-truthy": "is only checked to be truthy",
  "only-type": "is only checked for its type",
  "expected-as-message": "is only checked to be truthy, because `%` is taken as the failure message",
  "result-unread": "is only checked to succeed, and the value that it returns is not checked",

  "only-succeeds": "is only checked to succeed",
  "only-no-throw": "is only checked not to throw",
  "only-exists": "is only checked to exist",
  "only-not-empty": "is only checked not to be empty",
  "only-success-status": "is only checked to be a success",
  "any-status": "is allowed to be a success or another status",
  "only-page": "is on every page, and is only checked to be there",
  "only-callback-ran": "only marks that a callback ran",
  "only-called": "is only checked to have been called",
};

export function wordsFor({ is, name }: Reason): string {
  return WORDS[is].replace("%", () => String(name));
}
