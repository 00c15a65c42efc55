import type { Check, Test } from "../model/facts.js";
import type { Trial } from "../model/prove.js";
import { liveChecks } from "./code.js";

/** Which failures on broken code are the repair's doing. */

function keyOf({ strength, claim, subject, expected }: Check): string {
  return JSON.stringify([strength, claim, subject, expected]);
}

/** The real checks that the test did not have before. */
export function gainedChecks(before: Test, after: Test): Check[] {
  const old = new Set(before.checks.map(keyOf));
  return after.checks.filter((check) => check.strength === "real" && !old.has(keyOf(check)));
}

/**
 * Whether this failure at a gained check shows, with no further run, that the test passed on the mutant before: it has
 * got past every check that it had. A blunt mutant may have failed one of those too, where a failure does not end a test.
 */
export function showsSurvival(before: Test, after: Test, { check, mutant }: Pick<Trial, "check" | "mutant">): boolean {
  if (liveChecks(before).length === 0) return true;
  const gained = gainedChecks(before, after);
  const isPassed = (old: Check): boolean => gained.includes(old) || old.location.line < Number(check?.line);
  const count = (checks: Check[]): number => checks.filter(({ strength }) => strength !== "tautology").length;
  const isKept = count(liveChecks(after)) - gained.length >= count(liveChecks(before));
  return !mutant.blunt && isKept && liveChecks(after).every(isPassed);
}
