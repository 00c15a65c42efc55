import type { Argument, Meaning } from "../../../core/model/library.js";

export {
  check,
  compares,
  each,
  giving,
  givingIfBuiltIn,
  LOG,
  namespace,
  operates,
  TEXT_MATCH,
  words,
} from "../../shared/meanings.js";

/** Shorthand for the tables in this folder. */

/** Checks nothing, and neither does whatever comes of it. */
export const PLAIN: Meaning = { read: true, gives: "plain" };
/** The same, for a function whose result may decorate a test. */
export const HARMLESS: Meaning = { gives: "plain" };

/** A parameter that may be passed by position or by keyword. */
export function named(name: string, at?: number): Argument {
  return { name, at };
}
