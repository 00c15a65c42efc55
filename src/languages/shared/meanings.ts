import type { Api, CheckEffect, Claim, Effect, Kind, Libraries, Meaning } from "../../core/model/library.js";
import type { OperatorName } from "../../core/model/tree.js";

/** Shorthand for the library tables of every language. */

export const HARMLESS: Meaning = {};
export const LOG: Meaning = { does: { is: "log" } };
export const LOGGER: Meaning = { does: { is: "log", aside: true } };

/** Checks nothing, and neither does whatever comes of it. */
export const PLAIN: Meaning = namespace("plain");

export const NOT = { negated: true };

export function words(names: string): string[] {
  return names.trim().split(/\s+/);
}

/** Gives one value to each of some names, separated by white space. */
export function each<Value>(names: string, value: Value): Record<string, Value> {
  const table: Record<string, Value> = {};
  for (const name of words(names)) table[name] = value;
  return table;
}

/** The same members, each with a changed meaning. */
export function altered(api: Api, change: (meaning: Meaning) => Meaning): Api {
  return Object.fromEntries(Object.entries(api).map(([name, meaning]) => [name, change(meaning)]));
}

export function constant(value: string | number): Meaning {
  return { read: true, does: { is: "constant", value } };
}

export function does(effect: Effect, gives?: string): Meaning {
  return { does: effect, gives };
}

/** A type, module or member that is only read, and has that API. */
export function namespace(api: string): Meaning {
  return { read: true, gives: api };
}

/** The member, by default a harmless function, gives a value of that kind. */
export function giving(is: Kind, meaning: Meaning = HARMLESS): Meaning {
  return { ...meaning, kind: { is } };
}

/** The same, for a method whose name other types may use as well. */
export function givingIfBuiltIn(is: Kind, meaning: Meaning = HARMLESS): Meaning {
  return { ...meaning, kind: { is, ofBuiltIn: true } };
}

export function outside(services: string, ambient: string): Libraries["outside"] {
  return { ...each(services, "service" as const), ...each(ambient, "ambient" as const) };
}

/** APIs for modules that check nothing, and that are of one kind throughout. */
export const PLATFORM_APIS: Libraries["apis"] = {
  platform: { $itself: giving("platform") },
  scratch: { $itself: giving("scratch") },
};

export const TEXT_MATCH: Meaning = giving("text-match", operates("contains"));

export function operates(op: OperatorName, negated?: boolean): Meaning {
  return does({ is: "operator", op, negated });
}

export function check(claim: Claim, details: Partial<CheckEffect> = {}, gives?: string): Meaning {
  return does({ is: "check", claim, ...details }, gives);
}

/** A check of the first argument. */
export function inspects(claim: Claim, details: Partial<CheckEffect> = {}): Meaning {
  return check(claim, { subject: 0, ...details });
}

/** A check of the first argument against the second. */
export function compares(claim: Claim, details: Partial<CheckEffect> = {}): Meaning {
  return check(claim, { subject: 0, expected: 1, ...details });
}
