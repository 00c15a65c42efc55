import { memoize } from "../base/memo.js";

/** Naming conventions of code. They tell a real check from a modest one, and never make a finding an error. */

/** `TestParsesHTTPDates` and `test_parses_http_dates` both give `test parses http dates`. */
export const wordsOf: (name: string) => string = memoize((name) =>
  name
    .replace(/(\p{Ll}|\d)(\p{Lu})/gu, "$1 $2")
    .replace(/(\p{Lu})(\p{Lu}\p{Ll})/gu, "$1 $2")
    .replace(/['’]/g, "")
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim()
    .toLowerCase(),
);

export function isErrorName(name: string): boolean {
  return /^(e|ex|exc|panic)$|\b(err|errs|errors?|exception|failure|rejection)( ?\d+)?$|^err\b/.test(wordsOf(name));
}

/** Whether a function returns only once something has come about. */
export function isWait(name: string): boolean {
  return /^(a?wait (for|until)|when|until|eventually)\b/.test(wordsOf(name));
}

export function isStatusName(name: string): boolean {
  return /^(status|status code|code|return ?code|exit ?(code|status)|rc|ret)$/.test(wordsOf(name));
}
