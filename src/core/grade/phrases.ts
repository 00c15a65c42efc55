import { wordsOf } from "./names.js";

/** The only English that bears on a severity. It can only turn an error into a warning. */

const DENIALS = "not no never without doesnt dont shouldnt wont";

/** What a test may say that it does not do, in any form of the word: "does not throw", "no panics". */
export const MISHAPS = "throw raise error exception fail panic crash race block deadlock hang leak";

const stems = (words: string): string => words.replaceAll(/e\b/g, "").replaceAll(" ", "|");
const DENIES_MISHAP = new RegExp(`\\b(${DENIALS.replaceAll(" ", "|")})( \\w+){0,2} (${stems(MISHAPS)})`);

/** Whether a name or comment says outright that not failing is the claim. */
export function deniesMishap(text: string): boolean {
  const words = wordsOf(text);
  return DENIES_MISHAP.test(words) || /\bsmoke\b/.test(words);
}

export function saysItCompiles(text: string): boolean {
  return /compil/i.test(text) && /\bcompil(es?|ing|ation)\b/.test(wordsOf(text));
}

/** A comment that is not beside a skipped test gives its reason only if it speaks of the skip. */
export function speaksOfSkipping(text: string): boolean {
  return /\b(skip|disabled|todo|fixme)/i.test(text);
}
