import type { Test } from "../model/facts.js";
import { verdictOf } from "../rules/verdict.js";
import type { Mutant, Observed, Reach } from "./model.js";

/** The audit read all of it, and found no check that pins a value. */
export function isSuspect(test: Test): boolean {
  const pins = test.checks.some((check) => check.strength === "real");
  return !pins && test.unknown.length === 0 && !["real", "unknown"].includes(verdictOf(test));
}

/** The functions that a case is about: those it calls itself or, failing that, those its setup calls. */
export function subjectsOf({ reaches }: Observed): Reach[] {
  const named = reaches.filter((reach) => reach.function.name !== "");
  const tiers = (["test", "setup", "shared"] as const).flatMap((caller) => {
    const called = named.filter((reach) => reach.caller === caller);
    return [called.filter((reach) => !reach.constructs), called];
  });
  // The last call is the likeliest to be the one that is checked.
  return (tiers.find((tier) => tier.length > 0) ?? []).toReversed();
}

export interface Candidate {
  mutant: Mutant;
  reach: Reach;
  /** A test that misses it may be accused for that. */
  sharp: boolean;
}

/**
 * The mutants that decide a case, in the order to try them. Breaking setup or internals, or emptying a result, can
 * take a value away altogether, which even `toBeDefined()` notices. So those can only clear a test that is no suspect.
 */
export function candidatesOf(test: Test, item: Observed): Candidate[] {
  const subjects = subjectsOf(item);
  const others = item.reaches.filter((reach) => !subjects.includes(reach));
  const of = (reach: Reach): Candidate[] =>
    reach.mutants.map((mutant) => ({ mutant, reach, sharp: !mutant.blunt && subjects.includes(reach) }));
  const rank = ({ mutant, reach }: Candidate): number => reach.mutants.indexOf(mutant);
  const breadthFirst = (reaches: Reach[]): Candidate[] => reaches.flatMap(of).sort((a, b) => rank(a) - rank(b));
  const own = breadthFirst(subjects);
  const sharp = own.filter((candidate) => candidate.sharp);
  return isSuspect(test) ? sharp : [...sharp, ...own.filter((candidate) => !candidate.sharp), ...breadthFirst(others)];
}
