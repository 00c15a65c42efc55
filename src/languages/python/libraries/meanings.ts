import type { Api, Argument, CheckEffect, Claim, Meaning } from "../../../core/model/library.js";
import type { OperatorName } from "../../../core/model/tree.js";

/** Shorthand for the tables in this folder. */

/** Checks nothing, and neither does whatever comes of it. */
export const PLAIN: Meaning = { read: true, gives: "plain" };
/** The same, for a function whose result may decorate a test. */
export const HARMLESS: Meaning = { gives: "plain" };
export const LOG: Meaning = { does: { is: "log" } };

export function namespace(api: string): Meaning {
  return { read: true, gives: api };
}

/** A parameter that may be passed by position or by keyword. */
export function named(name: string, at?: number): Argument {
  return { name, at };
}

export function check(claim: Claim, details: Partial<CheckEffect> = {}, gives?: string): Meaning {
  return { does: { is: "check", claim, ...details }, gives };
}

/** A check of the first argument against the second. */
export function compares(claim: Claim, details: Partial<CheckEffect> = {}): Meaning {
  return check(claim, { subject: 0, expected: 1, ...details });
}

export function operates(op: OperatorName, negated?: boolean): Meaning {
  return { does: { is: "operator", op, negated } };
}

/** Gives one meaning to each of some names, separated by white space. */
export function each(names: string, meaning: Meaning): Api {
  return Object.fromEntries(words(names).map((name) => [name, meaning]));
}

export function words(names: string): string[] {
  return names.trim().split(/\s+/);
}
