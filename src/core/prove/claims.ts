import { isErrorName, isStatusName } from "../grade/names.js";
import type { Check, Test } from "../model/facts.js";
import type { Reach } from "../model/prove.js";
import type { Lineage, Term, TestTerms } from "../model/terms.js";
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
const NOTHING = /^(undefined|null|None|nil|0|false|False|\[\]|\{\}|""|'')$/;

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

/** Zero, null, or a text or collection with nothing in it. */
function isBlank({ is, name, value, parts }: Term): boolean {
  return is === "constant" ? !value && value !== false : is === "data" && name === "" && parts.length === 0;
}

/** As an expected part, it names no value: it is empty, a pattern for any text, or made of matchers for types. */
function admitsAnything(term: Term): boolean {
  if (term.is === "data") return term.parts.every((part) => part.is !== "constant" && admitsAnything(part));
  return term.is === "matcher" ? term.name === "type" : /^(\.[*+])?$/.test(String(term.value));
}

function namesOnlyTypes({ is, name, parts }: Term): boolean {
  return is === "data" ? parts.length > 0 && parts.every(namesOnlyTypes) : is === "matcher" && name === "type";
}

/** Of errors, and of a status, it is the whole answer that there are any, or that it is not zero. */
function looksAtVerdict({ terms }: Check): boolean {
  const subject = terms?.subject;
  return subject?.is === "member" && (isErrorName(subject.name) || isStatusName(subject.name));
}

/** Whether it only says that a number is one. */
function rulesOutNaN({ claim, negated, terms }: Check): boolean {
  if (negated && terms?.expected?.value === "NaN") return true;
  const holds = (claim === "truthy" || terms?.expected?.value === true) !== negated;
  return (holds ? /^is_?finite$/i : /^is_?nan$/i).test(String(terms?.subject.name));
}

/** Whether the check holds for any result that is there, not empty and above zero, or for any of its type. */
function asksForSomething(check: Check): boolean {
  const { claim, negated, expected, terms } = check;
  const wanted = terms?.expected;
  if (claim === "type" && !negated) return !expected || wanted?.is === "constant";
  if (rulesOutNaN(check)) return true;
  if (looksAtVerdict(check) && claim !== "present") return false;
  if (negated && claim === "contains") return wanted?.is === "data" && wanted.parts.every(isBlank);
  if (negated) return claim === "empty" || (["equals", "identical"].includes(claim) && !!wanted && isBlank(wanted));
  if (claim === "contains") return !expected || (!!wanted && admitsAnything(wanted));
  if (claim === "equals") return !!wanted && namesOnlyTypes(wanted);
  const bound = expected === "0" ? 0 : wanted?.value;
  if (typeof bound !== "number") return claim === "present";
  return claim === "greater" ? bound === 0 || bound === -1 : claim === "at-least" && (bound === 0 || bound === 1);
}

/** It guards the way to a value: Go's `err != nil`, or an `unwrap`. */
function asksForSuccess({ claim, negated, terms }: Check): boolean {
  return negated ? claim === "present" && /^[1-9]$/.test(String(terms?.subject.name)) : claim === "succeeds";
}

/** The audit accepts it, since such a check can be the right one. No wrong value of the same shape can fail it. */
export function isLenient(test: Test): boolean {
  const real = realChecks(test);
  // Success alone is the claim that the input is accepted.
  const looksFurther = test.checks.some((check) => !asksForSuccess(check) && check.strength !== "inert");
  return (
    real.length > 0 &&
    test.unknown.length === 0 &&
    real.every((check) => asksForSomething(check) || (looksFurther && asksForSuccess(check)))
  );
}

/** It compares an expression with itself, or reads back a field that the test has set and then left alone. */
export function isCircular(check: Check, test: Test, called: Reach[]): boolean {
  const { claim, negated, subject, expected, terms } = check;
  if (negated || claim !== "equals" || !terms) return false;
  const isOnTheWay = (reach: Reach): boolean => (terms.lineages[0] as Lineage).names.includes(shortName(reach));
  const leftAlone = test.terms?.acts.length === 0 && called.every((reach) => reach.constructs || isOnTheWay(reach));
  return subject === expected || (terms.subject.is === "member" && terms.overwritten.length > 0 && leftAlone);
}

/** Where its checks only put bounds on an object: the functions that it calls to change that object. */
export function boundedActs(test: Test, reaches: Reach[]): Reach[] {
  const real = realChecks(test);
  const bounds = real.length > 0 && test.unknown.length === 0 && real.every(({ claim }) => BOUNDS.includes(claim));
  if (!bounds) return [];
  const acts = (test.terms as TestTerms).acts.map(({ parts: [callee] }) => callee?.name);
  // What is no result, and yet comes of production code, was handed to it.
  const handed = real.every((check) => check.terms?.subject.production && readBy(test, check, reaches).length === 0);
  return reaches.filter((reach) => handed || acts.includes(shortName(reach)));
}

/** Its checks are passed over when the result is another one, as in a `catch` block. */
export function isConditional(test: Test): boolean {
  return verdictOf(test) === "conditional-assertion";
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
export function asksForTruth(check: Check, reaches: Reach[]): boolean {
  const { claim, negated, terms } = check;
  if (claim !== "truthy" || negated || !terms || looksAtVerdict(check)) return false;
  const { is, name } = terms.subject;
  return is === "call" ? reaches.some((reach) => shortName(reach) === name) : is !== "operator";
}
