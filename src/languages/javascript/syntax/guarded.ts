import { MAX_NESTING } from "../../../core/limits.js";
import type { Parsed, Parser } from "./parsed.js";

/** Operators, arrows and `else if` nest without brackets. This many tokens in a row still fit the native stack. */
const MAX_RUN = 6000;
const PROSE = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|"[^"\n]*"?|'[^'\n]*'?|`[^`]*`?/g;

const OPENS = 1;
const CLOSES = 2;
const ENDS_RUN = 4;
const CLASSES = new Uint8Array(128);
for (const [characters, bit] of [
  ["([{", OPENS],
  ["}])", CLOSES],
  [",;{}", ENDS_RUN],
] as const) {
  for (const character of characters) (CLASSES[character.charCodeAt(0)] as number) |= bit;
}

function exceedsLimits(text: string): boolean {
  let depth = 0;
  let runStart = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    const bits = code < 128 ? (CLASSES[code] as number) : 0;
    if (bits === 0) continue;
    if (bits & OPENS && ++depth > MAX_NESTING) return true;
    if (bits & CLOSES && depth > 0) depth--;
    if (bits & ENDS_RUN) {
      if (at - runStart > MAX_RUN) return true;
      runStart = at;
    }
  }
  return text.length - runStart > MAX_RUN;
}

/** The first scan is quick, and counts what stands in strings and comments. Only a suspect file pays for the second. */
function nestsTooDeeply(text: string): boolean {
  if (text.length > MAX_RUN * 5 && text.split("else", MAX_RUN + 1).length > MAX_RUN) return true;
  return (
    exceedsLimits(text) &&
    exceedsLimits(
      text
        .replace(/\\./g, "e")
        .replace(PROSE, "s")
        .replace(/[\w$]+/g, "w")
        .replace(/\s+/g, ""),
    )
  );
}

/** oxc overflows its native stack on deep nesting, which no handler survives, so such a file is refused unparsed. */
export function parseGuarded(parser: Parser, file: string, text: string): Parsed {
  const tooDeep = { unreadable: `it nests more than ${MAX_NESTING} levels deep`, at: 0 };
  try {
    return nestsTooDeeply(text) ? tooDeep : parser(file, text);
  } catch (error) {
    if (error instanceof RangeError) return tooDeep;
    throw error;
  }
}
