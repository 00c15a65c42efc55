import type { Span } from "../../core/model/tree.js";

/** A stretch of the source that the parser is spared. */
export interface Cut extends Span {
  /** What the parser sees in its place: nothing, or at least two characters, which then span the stretch. */
  standIn: string;
}

/** What the parser is given, and the way back from its offsets to those of the source. */
export interface Excerpt {
  text: string;
  /** For each character, how much further on it stands in the source. */
  shifts: Int32Array;
}

let shifts = new Int32Array(1 << 16);

/** The cuts are in order. The next call overwrites the shifts. */
export function excerptOf(source: string, cuts: Cut[]): Excerpt {
  if (shifts.length <= source.length) shifts = new Int32Array(source.length * 2);
  let text = "";
  let from = 0;
  let filled = 0;
  for (const { start, end, standIn } of cuts) {
    const shift = from - text.length;
    text += source.slice(from, start) + standIn;
    // The last character of a stand-in is the last of its stretch.
    const upTo = standIn === "" ? text.length : text.length - 1;
    shifts.fill(shift, filled, upTo);
    filled = upTo;
    from = end;
  }
  const shift = from - text.length;
  text += source.slice(from);
  shifts.fill(shift, filled, text.length + 1);
  return { text, shifts };
}
