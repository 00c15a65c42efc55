import type { Api, Meaning } from "../../../core/model/library.js";
import { compares, does, inspects, NOT } from "../../shared/meanings.js";

export {
  check,
  compares,
  does,
  each,
  giving,
  inspects,
  NOT,
  namespace,
  operates,
  PLAIN,
} from "../../shared/meanings.js";

/** Shorthand for the tables in this folder. */

/** A step of a chain that checks nothing, although its name suggests so. */
export function step(gives: string): Meaning {
  return does({ is: "run" }, gives);
}

/** `assert!`, `assert_eq!` and `assert_ne!`, under a prefix. */
export function assertions(prefix = ""): Api {
  return {
    [`${prefix}assert!`]: inspects("truthy"),
    [`${prefix}assert_eq!`]: compares("equals"),
    [`${prefix}assert_ne!`]: compares("equals", NOT),
  };
}

/** A builder: every method that is not listed gives the builder back. */
export function builder(api: string, members: Api): Api {
  return { "*": { gives: api }, ...members };
}
