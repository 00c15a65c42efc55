import type { Api, CheckEffect, Claim, Effect, Meaning, Pattern } from "../../../core/model/library.js";
import { altered } from "../../shared/meanings.js";

export {
  constant,
  each,
  giving,
  HARMLESS,
  LOG,
  LOGGER,
  namespace as type,
  operates as operator,
  TEXT_MATCH,
} from "../../shared/meanings.js";

/** Shorthands for writing tables. */

/** A failure in Go is recorded on the test, so `recover` cannot swallow it. */
export const FATAL: Meaning = { does: { is: "fail", soft: true } };
export const ERROR: Meaning = { does: { is: "fail", soft: true, continues: true } };

export type Details = Omit<CheckEffect, "is" | "claim">;

export function check(claim: Claim, details: Details = {}): Meaning {
  return { does: { is: "check", claim, soft: true, ...details } };
}

export function matcher(
  claim: Claim | "anything",
  details: { expected?: number; negated?: boolean; pattern?: Pattern } = {},
): Meaning {
  return { does: { is: "matcher", claim, ...details } };
}

/** A matcher that is a value, not a call: `mock.Anything`, `check.IsNil`. */
export function checker(claim: Claim | "anything", details: { negated?: boolean } = {}): Meaning {
  return { ...matcher(claim, details), read: true };
}

function shifted(does: Effect | undefined): Effect | undefined {
  if (does?.is !== "check") return does;
  const moved = { ...does };
  for (const part of ["subject", "expected", "tolerance"] as const) {
    const at = does[part];
    if (typeof at === "number") moved[part] = at + 1;
  }
  return moved;
}

/** The same checks as package functions, which take `t` first. */
export function takingT(api: Api): Api {
  return altered(api, (meaning) => ({ ...meaning, does: shifted(meaning.does) }));
}
