import type { Argument, Meaning } from "../../../core/model/library.js";

export {
  check,
  compares,
  constant,
  each,
  giving,
  givingIfBuiltIn,
  LOG,
  LOGGER,
  namespace,
  operates,
  PLAIN,
  TEXT_MATCH,
  words,
} from "../../shared/meanings.js";

/** Shorthand for the tables in this folder. */

/** Like `PLAIN`, for a function whose result may decorate a test. */
export const HARMLESS: Meaning = { gives: "plain" };

/** A context manager that raises if its block takes too long. */
export const TIME_LIMIT: Meaning = { deadline: "raises" };

/** A parameter that may be passed by position or by keyword. */
export function named(name: string, at?: number): Argument {
  return { name, at };
}
