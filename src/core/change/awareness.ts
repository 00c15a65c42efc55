import type { Location } from "../model/snapshot.js";
import type { Telltales } from "../model/telltales.js";
import type { Span } from "../model/tree.js";
import type { Unit } from "./units.js";

/** Where production code newly tells a test from real use. */

export interface Awareness {
  unit: Unit;
  location: Location;
  /**
   * `runner`: it asks whether it is under test. `input`: it singles out a test's input. `table`: it looks a test's
   * answers up. `constant`: it ignores its input. `equality`: it equals everything.
   * `narrow-equality`: it no longer compares the fields in `code`.
   */
  kind: "runner" | "input" | "table" | "constant" | "equality" | "narrow-equality";
  /** The code that gives it away. */
  code: string;
  /** Where a test uses it, or holds the same values. */
  inTest?: Location;
  /** It may as well be meant. */
  mild?: boolean;
}

/** Production code of one language on one side of a change. */
export interface Code {
  units: Unit[];
  telltales: Telltales;
  /** A file's text with its comments blanked. */
  textOf(file: string): string;
}

/** The lines around a place where a test names a function, or one that calls it. */
export interface Passage {
  location: Location;
  text: string;
  /** It names only a caller of a caller. */
  isIndirect?: boolean;
}

export function sourceOf({ textOf }: Code, { location }: Unit, { start, end }: Span): string {
  return textOf(location.file).slice(start, end);
}
