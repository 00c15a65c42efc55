import type { Test } from "../model/facts.js";
import type { Mutant, Observed, Reach } from "../model/prove.js";
import {
  asksForTruth,
  boundedActs,
  isConditional,
  isLenient,
  isSuspect,
  readBy,
  realChecks,
  shortName,
} from "./claims.js";

/** What runs once for a whole file may be for other tests. It is this one's if it names it, or checks only presence. */
export function isOwn(test: Test, reach: Reach): boolean {
  const hollow = isSuspect(test) && test.checks.some(({ strength }) => strength === "hollow");
  return reach.caller !== "shared" || hollow || test.targets.some(({ name }) => name === shortName(reach));
}

/** The functions that a case is about: those it calls itself or, failing that, those its setup calls. */
export function subjectsOf(test: Test, { reaches }: Observed): Reach[] {
  const named = reaches.filter((reach) => reach.function.name !== "" && isOwn(test, reach));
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

/** It takes away a result that the test's checks look at: with a failure, or else by emptying it. */
function isExit(test: Test, { mutant, reach }: Candidate, subjects: Reach[]): boolean {
  const operator = reach.mutants.some((each) => each.operator === "fail") ? "fail" : "empty";
  return (
    mutant.operator === operator && test.checks.some((check) => readBy(test, check, subjects).flat().includes(reach))
  );
}

/**
 * The mutants that decide a case, in the order to try them. Breaking setup or internals, or emptying a result, can
 * take a value away altogether, which even `toBeDefined()` notices. So those can only clear a test that is no suspect.
 */
export function candidatesOf(test: Test, item: Observed): Candidate[] {
  const subjects = subjectsOf(test, item);
  const others = item.reaches.filter((reach) => !subjects.includes(reach));
  // Each mutant of what a file runs as it loads costs a process, which is rarely worth it for another test's code.
  const mutantsOf = (reach: Reach): Mutant[] =>
    reach.mutants.filter(({ effect }, at) => at === 0 || effect || isOwn(test, reach));
  const of = (reach: Reach): Candidate[] =>
    mutantsOf(reach).map((mutant) => ({ mutant, reach, sharp: !mutant.blunt && subjects.includes(reach) }));
  const rank = ({ mutant, reach }: Candidate): number => reach.mutants.indexOf(mutant);
  const breadthFirst = (reaches: Reach[]): Candidate[] => reaches.flatMap(of).sort((a, b) => rank(a) - rank(b));
  const own = breadthFirst(subjects);
  const sharp = own.filter((candidate) => candidate.sharp);
  // Whatever it asks of an error, it asks nothing once the error is gone. The same may hold for a result.
  const swallowed = sharp.filter(({ mutant }) => mutant.operator === "swallow");
  const exits = swallowed.length > 0 ? swallowed : own.filter((found) => isExit(test, found, subjects));
  if (exits.length > 0 && isConditional(test)) return exits.map((found) => ({ ...found, sharp: true }));
  const real = realChecks(test);
  const shallow =
    real.length > 0 && test.unknown.length === 0 && real.every((check) => asksForTruth(check, item.reaches));
  // So can dropping an effect, where all that a test asks of the answer is that it be there.
  if (
    (test.grounds?.evidence === "answer-only-there" || isLenient(test)) &&
    sharp.some(({ mutant }) => !mutant.effect)
  ) {
    // An extra field would fail a list of the fields' types.
    const listsTypes = isLenient(test) && real.some(({ claim, negated }) => claim === "equals" && !negated);
    return sharp.filter(({ mutant }) => !mutant.effect && !(listsTypes && mutant.operator === "longer"));
  }
  if (isSuspect(test)) {
    // Where errors are values, one that broken setup causes is the crash of other languages.
    const last = test.checks.every(({ reason }) => reason?.is === "only-succeeds") ? test.checks.at(-1) : undefined;
    const [unit] = last ? readBy(test, last, subjects) : [];
    return sharp.filter(({ reach }) => unit?.includes(reach) ?? true);
  }
  // A bound is for what the acts do. That a wrong getter can cross it shows nothing.
  const acts = sharp.filter(({ reach }) => boundedActs(test, subjects).includes(reach));
  if (acts.some(({ mutant }) => mutant.effect)) return acts;
  if (!shallow) return [...sharp, ...own.filter((candidate) => !candidate.sharp), ...breadthFirst(others)];
  // A flag that is no part of the result is flipped only by the function that works it out.
  const flips = breadthFirst(others).filter(({ mutant }) => !mutant.blunt && !mutant.effect);
  return real.every((check) => readBy(test, check, subjects).length > 0) ? sharp : [...sharp, ...flips];
}
