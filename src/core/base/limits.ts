/** Past these, a file is unreadable or a test unknown, and the audit goes on. */
export const MAX_FILE_BYTES = 8 * 1024 * 1024;
export const MAX_NESTING = 400;
/** Links of a chain, such as `a + b + c`, `a.b().c()` or `else if`, count for this share of a level of nesting. */
export const CHAIN_LINK = 0.4;
export const MAX_HELPER_DEPTH = 12;
export const MAX_STEPS_PER_TEST = 200_000;
/** Further checks in one test add nothing to its verdict, and are not kept. */
export const MAX_CHECKS_PER_TEST = 2000;
export const MAX_STEPS_PER_FILE = 10_000_000;

/** The configuration, the baseline and coverage reports grow with the repository. */
export const MAX_SETTINGS_BYTES = 256 * 1024 * 1024;

/** A JSON report of ours that is read back. */
export const MAX_REPORT_BYTES = 256 * 1024 * 1024;
