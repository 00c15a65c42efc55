import { memoize } from "../base/memo.js";

/** Naming conventions of code. They tell a real check from a modest one, and never make a finding an error. */

/** Each starts with a test that is much cheaper than that of a Unicode class. */
const WORD_START = /(?=[A-Z\P{ASCII}])(?:(?<=\p{Ll}|\d)(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}))/gu;
const SEPARATORS = /(?:(?![a-z])[^\p{L}\p{N}])+/gu;

/** `TestParsesHTTPDates` and `test_parses_http_dates` both give `test parses http dates`. */
export function wordsOf(name: string): string {
  return name.replace(WORD_START, " ").replace(/['’]/g, "").replace(SEPARATORS, " ").trim().toLowerCase();
}

/** Whether the words of a name fit the pattern. The same names come up again and again. */
export function nameTest(pattern: RegExp): (name: string) => boolean {
  return memoize((name) => pattern.test(wordsOf(name)));
}

export const isErrorName = nameTest(
  /^(e|ex|exc|panic)$|\b(err|errs|errors?|exception|failure|rejection)( ?\d+)?$|^err\b/,
);

/** Whether a function returns only once something has come about. */
export const isWait = nameTest(/^(a?wait (for|until)|when|until|eventually)\b/);

export const isStatusName = nameTest(/^(status|status code|code|return ?code|exit ?(code|status)|rc|ret)$/);
