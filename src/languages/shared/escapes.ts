const LETTERS: Record<string, string> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v", "\n": "" };
const ESCAPE =
  /\\(?:([0-7]{1,3})|(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4})|([abfnrtv\n\\"']))/g;

/** Reads C's escapes, which Go and Python have too. Any other keeps its backslash. */
export function unescaped(text: string): string {
  if (!text.includes("\\")) return text;
  return text.replace(ESCAPE, (_, octal?: string, hex?: string, letter = "") => {
    if (octal) return String.fromCodePoint(Number.parseInt(octal, 8));
    return hex ? String.fromCodePoint(Number.parseInt(hex.slice(1), 16)) : (LETTERS[letter] ?? letter);
  });
}
