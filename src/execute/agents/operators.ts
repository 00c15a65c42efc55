import type { Mutant } from "../../core/model/prove.js";
import { fieldsOf, isObject, type Variation, vary } from "./wrong-values.js";

export type Operator = Omit<Mutant, "function">;

/** What one call was given. */
export interface Input {
  self: unknown;
  args: unknown[];
}

/** Returns the real result itself where it has no wrong one. */
type Replace = (result: unknown, input: Input) => unknown;

const varying =
  (variation: Variation): Replace =>
  (result) =>
    vary(variation, result);

function sameKind(a: unknown, b: unknown): boolean {
  return typeof a === typeof b && Array.isArray(a) === Array.isArray(b) && (a === null) === (b === null);
}

/** The folder that a function was to make something in must not be mistaken for what it made. */
function mayBePath(value: unknown): boolean {
  return typeof value === "string" && /^([\\/.~]|\w:|$)/.test(value);
}

/** The operators that replace a result, most telling first. */
export const REPLACEMENTS: Record<string, { replace: Replace; blunt?: true; inside?: true }> = {
  wrong: { replace: varying("wrong"), inside: true },
  longer: { replace: varying("longer") },
  shorter: { replace: varying("shorter") },
  reversed: { replace: varying("reversed") },
  empty: { replace: varying("empty"), blunt: true, inside: true },
  negative: { replace: varying("negative"), blunt: true },
  foreign: { replace: varying("foreign"), blunt: true },
  /** Only the first call is wrong, which a test that compares two calls notices. */
  once: { replace: varying("wrong"), blunt: true },
  /** The argument comes back as it went in: not escaped, not filtered, not copied. */
  echo: {
    replace: (result, { args }) => args.find((arg) => sameKind(arg, result) && !mayBePath(arg)) ?? result,
    blunt: true,
  },
  /** An object of no class, with no field. */
  bare: { replace: (result) => (isObject(result) && !Array.isArray(result) ? {} : result), blunt: true, inside: true },
};

/** A boolean that production code also asks for can be flipped twice. This flips it only for the test. */
export const DIRECT: Operator = { operator: "direct" };
export const SWALLOW: Operator = { operator: "swallow" };
export const REWORD: Operator = { operator: "reword" };
export const FIELDS: Operator = { operator: "fields" };
export const CALLBACK: Operator = { operator: "callback" };
/** For a function that is all effect: it works on wrong strings, numbers and booleans. */
export const MISREAD: Operator = { operator: "misread", blunt: true };
export const TAINT: Operator = { operator: "taint", blunt: true };

export function isCallback(value: unknown): value is (...args: unknown[]) => unknown {
  return typeof value === "function" && !Function.prototype.toString.call(value).startsWith("class");
}

export function isScalar(value: unknown): boolean {
  return ["string", "number", "boolean"].includes(typeof value);
}

export function hasFields(value: unknown): boolean {
  return isObject(value) && value !== globalThis && fieldsOf(value).length > 0;
}

/** What a skipped function gives back: the object it was called on, a value it once gave, or this very value. */
export type StandIn = { promised?: true } & ({ is: "self" | "replay" } | { is: "value"; value?: unknown });

const SKIP = "skip ";
const MAX_STAND_IN = 200;

export function skipOperator(result: unknown, self: unknown, promised: boolean): Operator {
  const simple =
    result === undefined ||
    result === null ||
    typeof result === "boolean" ||
    Number.isFinite(result) ||
    (typeof result === "string" && result.length < MAX_STAND_IN);
  const standIn: StandIn = simple ? { is: "value", value: result } : { is: result === self ? "self" : "replay" };
  return { operator: SKIP + JSON.stringify({ ...standIn, promised: promised || undefined }), effect: true };
}

export function standInOf(operator: string): StandIn | undefined {
  return operator.startsWith(SKIP) ? JSON.parse(operator.slice(SKIP.length)) : undefined;
}
