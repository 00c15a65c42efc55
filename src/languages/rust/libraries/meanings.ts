import type { Api, CheckEffect, Claim, Effect, Meaning } from "../../../core/model/library.js";
import type { OperatorName } from "../../../core/model/tree.js";

/** Shorthand for the tables in this folder. */

/** Gives one meaning to each of some names, separated by white space. */
export function each<Value>(names: string, value: Value): Record<string, Value> {
  return Object.fromEntries(
    names
      .trim()
      .split(/\s+/)
      .map((name) => [name, value]),
  );
}

export function does(effect: Effect, gives?: string): Meaning {
  return { does: effect, gives };
}

/** A step of a chain that checks nothing, although its name suggests so. */
export function step(gives: string): Meaning {
  return does({ is: "run" }, gives);
}

export function namespace(api: string): Meaning {
  return { read: true, gives: api };
}

export function operates(op: OperatorName, negated?: boolean): Meaning {
  return does({ is: "operator", op, negated });
}

export function check(claim: Claim, details: Partial<CheckEffect> = {}, gives?: string): Meaning {
  return does({ is: "check", claim, ...details }, gives);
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
