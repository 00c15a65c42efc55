import type { Check, Test } from "../model/facts.js";
import type { Reach } from "../model/prove.js";
import type { Term } from "../model/terms.js";
import { verdictOf } from "../verdict/judge.js";

/** What a test's checks ask for, and which of the functions that ran they look at. */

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
const EXACT_CLAIMS = ["equals", "identical", "contains", "length", "status", "snapshot", "called", "called-with"];
const BOUNDS = ["greater", "at-least", "less", "at-most"];
const EMPTY = /^(\[\]|\{\}|""|'')$/;
const NOTHING = new RegExp(`^(undefined|null|None|nil|0|false|False)$|${EMPTY.source}`);

export function realChecks({ checks }: Test): Check[] {
  return checks.filter(({ strength }) => strength === "real");
}

/** The audit read all of it, and found no check that pins a value. */
export function isSuspect(test: Test): boolean {
  return realChecks(test).length === 0 && test.unknown.length === 0 && !["real", "unknown"].includes(verdictOf(test));
}

/** Only a crash can fail it. */
export function forbidsError({ claim, negated }: Check): boolean {
  return claim === "throws" && negated;
}

/** It expects a failure with a given text, and not only one of a given type. */
export function namesMessage({ terms }: Check): boolean {
  return terms?.message !== undefined || ["constant", "data"].includes(String(terms?.expected?.is));
}

export function claimsAbsence({ claim, negated, expected }: Check): boolean {
  return negated
    ? ABSENCE_CLAIMS.includes(claim)
    : claim === "empty" || (claim !== "type" && !BOUNDS.includes(claim) && NOTHING.test(expected ?? "?"));
}

/** Whether the check holds for any result that is there, not empty and above zero, or for any of its type. */
function asksForSomething({ claim, negated, expected, terms }: Check): boolean {
  if (negated && ["equals", "identical"].includes(claim)) {
    // A field that is not zero may be an exit status, for which that is the whole answer.
    return EMPTY.test(String(expected)) || (expected === "0" && terms?.subject.is === "call");
  }
  if (negated) return claim === "empty";
  if (claim === "contains") return !expected;
  if (claim === "type") return !expected || terms?.expected?.is === "constant";
  return claim === "present" || ((claim === "greater" || claim === "at-least") && expected === "0");
}

/** The audit accepts it, since such a check can be the right one. No wrong value of the same shape can fail it. */
export function isLenient(test: Test): boolean {
  const real = realChecks(test);
  return real.length > 0 && test.unknown.length === 0 && real.every(asksForSomething);
}

/** Only one answer passes it. So if it passed on broken code, what it looks at was not broken. */
export function isExact(check: Check): boolean {
  const { claim, negated, conditional, terms } = check;
  if (!terms || negated || conditional || terms.provisos.some(({ condition }) => condition.production)) return false;
  // A pattern allows many answers, and a mutant changes all of a text that a function returns.
  if (claim === "contains" && check.expected?.startsWith("/") && terms.subject.is === "call") return false;
  return EXACT_CLAIMS.includes(claim) && terms.answers === 1 && terms.lineages.length > 1 && !asksForSomething(check);
}

/** The result that a value is, or is a part of. A setting that is only named has none. */
function resultBehind(term: Term): Term | undefined {
  if (term.is === "member") return resultBehind(term.parts[0] as Term);
  return term.is === "call" || term.is === "operator" ? term : undefined;
}

/** It runs only under a condition on a result: one of production code, or the very one that it looks at. */
export function dependsOnResult({ conditional, terms }: Check): boolean {
  const result = terms && JSON.stringify(resultBehind(terms.subject));
  return (
    conditional || (!!result && terms.provisos.some(({ condition }) => JSON.stringify(condition).includes(result)))
  );
}

/** As in `status != 500`. Nearly every value passes it, wherever that comes from. */
export function excludesOneValue({ claim, negated, terms }: Check): boolean {
  return negated && ["equals", "identical"].includes(claim) && terms?.expected?.is === "constant";
}

/** `add` for `Cart.add` and `Cart::add`, and `Cart` for `new Cart`. */
export function lastName({ name }: { name: string }): string {
  return name.replace(/.*[.: ]/, "");
}

export function shortName(reach: Reach): string {
  return lastName(reach.function);
}

/** A test names only the class of a constructor, a formatter or an operator, and no more than `default` of an export. */
function namesOf({ targets }: Test, reach: Reach): string[] {
  const own = shortName(reach);
  if (targets.some(({ name }) => name === own)) return [own];
  return [...reach.function.name.split(/\W+/), ...(reach.caller === "test" && own ? ["default"] : [])];
}

/** For each side of the check that is computed from a result of these functions: those whose result is nearest to it. */
export function readBy(test: Test, { terms }: Check, reaches: Reach[]): Reach[][] {
  const named = (name: string): Reach[] => reaches.filter((reach) => namesOf(test, reach).includes(name));
  return (terms?.lineages ?? []).flatMap(({ names }) => {
    const nearest = names.find((name) => named(name).length > 0);
    return nearest === undefined ? [] : [named(nearest)];
  });
}

/** Whether it looks at a constant, a class or a function that the project declares. */
export function readsDeclared({ terms }: Check): boolean {
  return terms?.lineages.some(({ declared }) => declared) === true;
}

/**
 * Whether the check only asks that a result, or a field of it, be truthy. The audit cannot tell if that is a boolean,
 * and lets it pass. If it is one, flipping it fails the test.
 */
export function asksForTruth({ claim, negated, terms }: Check, reaches: Reach[]): boolean {
  if (claim !== "truthy" || negated || !terms) return false;
  const { is, name } = terms.subject;
  return is === "call" ? reaches.some((reach) => shortName(reach) === name) : is !== "operator";
}
