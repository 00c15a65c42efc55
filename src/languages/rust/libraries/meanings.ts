import type { Api, Claim, Meaning } from "../../../core/model/library.js";
import { check, does } from "../../shared/meanings.js";

export { check, does, each, giving, namespace, operates } from "../../shared/meanings.js";

/** Shorthand for the tables in this folder. */

/** A step of a chain that checks nothing, although its name suggests so. */
export function step(gives: string): Meaning {
  return does({ is: "run" }, gives);
}

/** A check of the first argument. */
export function examines(claim: Claim, negated?: boolean): Meaning {
  return check(claim, { subject: 0, negated });
}

/** A check of the first argument against the second. */
export function compares(claim: Claim, negated?: boolean): Meaning {
  return check(claim, { subject: 0, expected: 1, negated });
}

/** `assert!`, `assert_eq!` and `assert_ne!`, under a prefix. */
export function assertions(prefix = ""): Api {
  return {
    [`${prefix}assert!`]: examines("truthy"),
    [`${prefix}assert_eq!`]: compares("equals"),
    [`${prefix}assert_ne!`]: compares("equals", true),
  };
}

/** A builder: every method that is not listed gives the builder back. */
export function builder(api: string, members: Api): Api {
  return { "*": { gives: api }, ...members };
}
