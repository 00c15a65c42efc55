import type { Check, Test } from "../model/facts.js";
import type { Mutant, Observed, Reach } from "../model/prove.js";
import { verdictOf } from "../verdict/judge.js";

/** The audit read all of it, and found no check that pins a value. */
export function isSuspect(test: Test): boolean {
  const pins = test.checks.some((check) => check.strength === "real");
  return !pins && test.unknown.length === 0 && !["real", "unknown"].includes(verdictOf(test));
}

/** Negated, these hold for nearly every wrong value, although one particular bug would fail them. */
const ABSENCE_CLAIMS = [
  "contains",
  "called",
  "called-with",
  "throws",
  "exists",
  "satisfies",
  "matches",
  "present",
  "truthy",
];
const BOUNDS = ["greater", "at-least", "less", "at-most"];
const NOTHING = /^(undefined|null|None|nil|0|false|False|\[\]|\{\}|""|'')$/;

export function claimsAbsence({ claim, negated, expected }: Check): boolean {
  return negated
    ? ABSENCE_CLAIMS.includes(claim)
    : claim === "empty" || (!BOUNDS.includes(claim) && NOTHING.test(expected ?? "?"));
}

export function shortName(reach: Reach): string {
  return reach.function.name.replace(/.*[.: ]/, "");
}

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

const ASSIGNMENT = /^([^=(]*)=(?![=>])(.*)/;
const BRACKETS = /\([^()]*\)|\[[^[\]]*\]/;

/**
 * Whether the check only asks that a result, or a field of it, be truthy. The audit cannot tell if that is a boolean,
 * and lets it pass. If it is one, flipping it fails the test.
 */
function asksForTruth({ claim, negated, subject }: Check, { reaches }: Observed): boolean {
  let path = subject.replace(/^await /, "");
  while (BRACKETS.test(path)) path = path.replace(BRACKETS, (brackets) => (brackets.startsWith("(") ? "@" : ".item"));
  const called = /([\w$]+)@$/.exec(path)?.[1];
  const ours = called === undefined || reaches.some((reach) => shortName(reach) === called);
  return claim === "truthy" && !negated && /^[\w$.?@]+$/.test(path) && ours;
}

export function unquoted(code: string): string {
  return code.replace(/(["'`]).*?\1/g, "");
}

/** Tells whether code in the test reads what its subjects returned, directly or through variables. */
export function resultReader(test: Test, item: Observed, lines: string[]): (code: string) => boolean {
  const words = (code: string): string[] => unquoted(code).match(/[\w$]+/g) ?? [];
  const results = new Set(subjectsOf(test, item).map(shortName));
  const reads = (code: string): boolean => words(code).some((word) => results.has(word));
  for (const line of lines.slice(test.startLine - 1, test.endLine)) {
    const [, filled = "", value = ""] = ASSIGNMENT.exec(line) ?? [];
    if (reads(value)) for (const word of words(filled)) results.add(word);
  }
  return reads;
}

/** Whether the check holds for any result that is there, not empty and above zero, or for any list. */
function asksForSomething({ claim, negated, expected }: Check): boolean {
  if (negated) return claim === "empty";
  if (claim === "contains" || claim === "type") return !expected;
  return claim === "present" || (claim === "greater" && expected === "0");
}

/** The audit accepts it, since such a check can be the right one. No wrong value of the same shape can fail it. */
export function isLenient({ checks, unknown }: Test): boolean {
  const real = checks.filter((check) => check.strength === "real");
  return real.length > 0 && unknown.length === 0 && real.every(asksForSomething);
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
export function candidatesOf(test: Test, item: Observed, lines: string[]): Candidate[] {
  const subjects = subjectsOf(test, item);
  const others = item.reaches.filter((reach) => !subjects.includes(reach));
  const of = (reach: Reach): Candidate[] =>
    reach.mutants.map((mutant) => ({ mutant, reach, sharp: !mutant.blunt && subjects.includes(reach) }));
  const rank = ({ mutant, reach }: Candidate): number => reach.mutants.indexOf(mutant);
  const breadthFirst = (reaches: Reach[]): Candidate[] => reaches.flatMap(of).sort((a, b) => rank(a) - rank(b));
  const own = breadthFirst(subjects);
  const sharp = own.filter((candidate) => candidate.sharp);
  const real = test.checks.filter((check) => check.strength === "real");
  const shallow = real.length > 0 && test.unknown.length === 0 && real.every((check) => asksForTruth(check, item));
  // So can dropping an effect, where all that a test asks of the answer is that it be there.
  if (
    (test.grounds?.evidence === "answer-only-there" || isLenient(test)) &&
    sharp.some(({ mutant }) => !mutant.effect)
  ) {
    return sharp.filter(({ mutant }) => !mutant.effect);
  }
  if (isSuspect(test)) return sharp;
  if (!shallow) return [...sharp, ...own.filter((candidate) => !candidate.sharp), ...breadthFirst(others)];
  // A flag that is no part of the result is flipped only by the function that works it out.
  const flips = breadthFirst(others).filter(({ mutant }) => !mutant.blunt && !mutant.effect);
  const readsResult = resultReader(test, item, lines);
  return real.every(({ subject }) => readsResult(subject)) ? sharp : [...sharp, ...flips];
}
