/** Why a check is worth less than a real one. `verdict/wording.ts` turns these into words. */

/** It is written, but cannot fail the test. */
export type InertReason =
  | "unawaited"
  | "never-awaited"
  | "test-not-awaited"
  | "outlived"
  | "unjoined"
  | "other-thread"
  | "never-entered"
  | "own-handle"
  | "last-row-only"
  | "swallowed"
  | "weaker-fallback"
  | "suppressed"
  | "recovered"
  | "outcome-dropped"
  | "after-return"
  | "dead-branch"
  | "never-called"
  | "only-logged"
  | "no-matcher"
  | "matcher-not-called"
  | "answer-dropped"
  | "switched-off"
  | "only-prints"
  | "missing-prefix"
  | "not-an-assertion";

/** It is true by construction. */
type TautologyReason =
  | "constant"
  | "own-literals"
  | "read-back"
  | "compared-with-itself"
  | "never-negative"
  | "filled-literal"
  | "text-literal"
  | "fresh-mock"
  | "caught-error"
  | "true-alternative"
  | "always-there"
  | "on-every-page"
  | "promise-itself"
  | "function-itself"
  | "other-absence"
  | "changed-in-place"
  | "empty-pattern"
  | "fresh-literal"
  | "platform-only"
  | "platform-or-setup"
  | "checked-too-early"
  | "matches-no-call"
  | "either-way";

/** No production code decides it. */
type MockedReason = "mock-answer" | "mock-called-by-test" | "copy-in-test";

/** It only shows that a value is there. */
type HollowReason = "only-present" | "only-truthy" | "only-type" | "expected-as-message" | "result-unread";

/** It only shows that something ran, or was called. */
type RanReason =
  | "only-succeeds"
  | "only-no-throw"
  | "only-calls-back"
  | "only-exists"
  | "only-not-empty"
  | "only-success-status"
  | "any-status"
  | "only-page"
  | "only-callback-ran"
  | "only-called";

export type ReasonId = InertReason | TautologyReason | MockedReason | HollowReason | RanReason;

export interface Reason<Id extends ReasonId = ReasonId> {
  is: Id;
  /** The function or matcher that it is about. */
  name?: string;
}
