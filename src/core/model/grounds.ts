/** Why a test with no real check is an error, or only a warning. `verdict/grounds-wording.ts` turns these into words. */

/** An error needs one of these. */
export type Evidence =
  // It cannot go red.
  | "empty"
  | "no-production-code"
  | "failures-swallowed"
  | "error-dropped"
  // It pretends.
  | "pretends"
  | "repeated-existence"
  // It had an answer and did not look.
  | "answer-unread"
  | "answer-printed"
  | "answer-only-there";

/** The test claims little, and does not hide that. */
export type Modesty =
  | "smoke"
  | "existence"
  | "compile-time"
  | "stated"
  | "two-answers"
  | "opaque-value"
  | "part-of-answer"
  | "stand-in"
  | "unseen-setup"
  | "stray-failure";

export type Grounds = ({ evidence: Evidence; modesty?: undefined } | { modesty: Modesty; evidence?: undefined }) & {
  /** The call that the test is about, as short source text. */
  unit?: string;
  /** Which of the test's checks the grounds are about. */
  check?: number;
};
