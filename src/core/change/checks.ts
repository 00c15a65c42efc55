import type { Check, Strength, Test } from "../model/facts.js";
import type { Claim } from "../model/library.js";
import type { CheckTerms, Term } from "../model/terms.js";
import { LOOSER_UPWARDS } from "./bounds.js";
import { type Matching, matchBest, matchBy } from "./match.js";
import { constantsIn, isLiteral, keyOf, shapeOf, within, wraps } from "./terms.js";
import { squeezed } from "./tokens.js";

/** How much a check pins down, and which check of an edited test each earlier one is. */

export const LOOSE = 3;
const EXACT = 4;
const BY_STRENGTH: Record<Strength, number> = {
  real: LOOSE,
  ran: 2,
  called: 2,
  hollow: 1,
  tautology: 0,
  mocked: 0,
  inert: 0,
};
const PINS_A_VALUE: Claim[] = ["equals", "identical", "snapshot", "status", "called-with", "empty", "throws"];
/** Comparing with one of these says no more than `assert x` or a bare `toThrow()` does. */
const SAYS_LITTLE = /^(true|false|True|False|(Base)?Exception|Error)$/;

export function rankOf({ strength, claim, negated, expected }: Check): number {
  if (strength !== "real") return BY_STRENGTH[strength];
  if (negated) return claim === "present" ? EXACT : LOOSE;
  const saysLittle = expected ? SAYS_LITTLE.test(expected) : claim === "throws";
  return PINS_A_VALUE.includes(claim) && !saysLittle ? EXACT : LOOSE;
}

export function isLive(check: Check): boolean {
  return rankOf(check) > 0;
}

const claimOf = ({ claim, negated }: Check): string => `${claim} ${negated}`;
const subjectOf = ({ subject }: Check): string => squeezed(subject);
const expectedOf = ({ expected = "" }: Check): string => squeezed(expected);
const textOf = (check: Check): string => `${claimOf(check)} ${subjectOf(check)} ${expectedOf(check)}`;

export function signatureOf(check: Check): string {
  return `${textOf(check)} ${check.strength} ${check.conditional} ${check.tolerance}`;
}

/** Whether the test has a check that reads the same. It may stand at another step, and see another value. */
export function isRepeatedIn({ checks }: Test, check: Check): boolean {
  return checks.some((other) => signatureOf(other) === signatureOf(check));
}

/** Equal for two spellings of one demand. It is empty where the terms do not tell one subject from another. */
export function demandKey(check: Check): string {
  const { terms } = check;
  return subjectKey(check) && `${claimOf(check)} ${subjectKey(check)} ${keyOf(terms?.expected)}`;
}

const subjectKey = ({ terms }: Check): string =>
  terms?.subject.production && terms.subject.is !== "opaque" ? keyOf(terms.subject) : "";

export function pairChecks(before: Check[], after: Check[]): Matching<Check> {
  // Where a constant picks one of two branches on both sides, only the branch that is taken says anything.
  const isDead = ({ reason }: Check): boolean => reason?.is === "dead-branch";
  const isSwitched = before.some(isDead) && after.some(isDead);
  const strongestFirst = (checks: Check[]): Check[] =>
    checks.filter((check) => !(isSwitched && isDead(check))).sort((a, b) => rankOf(b) - rankOf(a));
  const exact = matchBy(strongestFirst(before), strongestFirst(after), [
    (check) => `${signatureOf(check)} ${demandKey(check)}`,
    demandKey,
    (check) => `${signatureOf(check)} ${subjectKey(check)}`,
    (check) => subjectKey(check) && `${textOf(check)} ${subjectKey(check)}`,
    (check) => subjectKey(check) && expectedOf(check) && `${subjectKey(check)} ${expectedOf(check)}`,
    (check) => subjectKey(check) && `${claimOf(check)} ${subjectKey(check)}`,
    signatureOf,
    textOf,
    (check) => expectedOf(check) && `${subjectOf(check)} ${expectedOf(check)}`,
    (check) => `${claimOf(check)} ${subjectOf(check)}`,
    (check) => expectedOf(check) && `${claimOf(check)} ${expectedOf(check)}`,
    (check) => (check.strength === "real" ? subjectKey(check) : ""),
  ]);
  const wrapped = matchBest(exact.lost, exact.fresh, (old, next) => Number(isWrapped(old, next)));
  return { ...wrapped, pairs: [...exact.pairs, ...wrapped.pairs] };
}

/** Whether both sides of the earlier check are now put through some function. */
function isWrapped(old: Check, next: Check): boolean {
  const holds = (side: "subject" | "expected"): boolean =>
    next.terms?.[side]?.parts.some((part) => keyOf(part) === keyOf(old.terms?.[side])) === true;
  return subjectKey(old) !== "" && claimOf(old) === claimOf(next) && holds("subject") && holds("expected");
}

/** The widest that libraries allow when no tolerance is given: jest's two digits. */
export const DEFAULT_TOLERANCE = 0.01;

function isWidened(old: Check, next: Check): boolean {
  if (old.claim !== next.claim) return false;
  if (next.tolerance !== undefined) return next.tolerance > (old.tolerance ?? DEFAULT_TOLERANCE);
  const bound = ({ expected }: Check): number => Number(expected?.replace(/_|f(32|64)$/g, ""));
  return subjectOf(old) === subjectOf(next) && (bound(next) - bound(old)) * (LOOSER_UPWARDS[old.claim] ?? 0) > 0;
}

/** Whether the later check wants another length than the list that the earlier one spelt out has. */
function isResized({ claim, negated, terms }: Check, next: Check): boolean {
  const [list, length] = [terms?.expected, next.terms?.expected?.value];
  const isCounted = claimOf(next) === "length false" && typeof length === "number" && !negated;
  return (
    isCounted &&
    claim === "equals" &&
    list?.is === "data" &&
    list.parts.every(isLiteral) &&
    list.parts.length !== length
  );
}

/** Whether the later check forbids the key under which the earlier one wanted a value. */
function forbidsKey(old: Check, next: Check): boolean {
  const key = subjectOf(old)
    .slice(subjectOf(next).length)
    .replace(/^\.get/, "")
    .slice(1, -1);
  return claimOf(old) === "equals false" && claimOf(next) === "contains true" && key === expectedOf(next);
}

/** No result can pass both. */
export function areOpposite(a: Check, b: Check): boolean {
  if (isResized(a, b) || forbidsKey(a, b)) return shareSubject(a, b);
  const isSameDemand = a.claim === b.claim && expectedOf(a) === expectedOf(b);
  const isNever = ({ claim, negated }: Check): boolean => claim === "called" && negated;
  const deniesCall = [a, b].some(isNever) && [a, b].some(({ claim }) => claim === "called-with");
  return subjectOf(a) === subjectOf(b) && a.negated !== b.negated && (isSameDemand || deniesCall);
}

/** Whether the later check's new conditions were a part of the earlier one: `if a { if b` for `if a && b`. */
export function isUnfolded({ terms: old }: Check, { terms: next }: Check): boolean {
  const conditionsOf = ({ waysToPass, provisos }: CheckTerms): number => waysToPass + provisos.length;
  return Boolean(old && next && next.waysToPass < old.waysToPass && conditionsOf(next) <= conditionsOf(old));
}

/** Whether both look at the same use of production code, whatever its inputs. */
export function isSameUse({ terms: one }: Check, { terms: other }: Check): boolean {
  return (one && shapeOf(one.subject)) === (other && shapeOf(other.subject));
}

export type Loosening = "looser" | "widened" | "conditional";

/** How `next` lets through what `old` did not. */
export function looseningOf(old: Check, next: Check): Loosening | undefined {
  // `a == b` and `a.equals(b)` are two spellings, and so are `x == 0` and `x.is_zero()` as far as can be told.
  const respelt =
    next.strength === "real" &&
    (/^(truthy|satisfies)$/.test(next.claim) ||
      (next.claim === "equals" && /^(true|false)$/i.test(expectedOf(next)))) &&
    [subjectOf(old), expectedOf(old)].every((part) => `${subjectOf(next)} ${expectedOf(next)}`.includes(part)) &&
    subjectOf(next) !== subjectOf(old);
  // What the same words are worth can change with a type in production code. That is for the audit to report.
  const isRegraded = textOf(old) === textOf(next) && isSameUse(old, next);
  const isDenied =
    (old.claim === "called-with" || isResized(old, next) || forbidsKey(old, next)) && areOpposite(old, next);
  const isStillPinned =
    next.strength === "real" &&
    /^(equals|identical) false$/.test(claimOf(next)) &&
    claimOf(old) === claimOf(next) &&
    subjectOf(old) === subjectOf(next);
  // Go's `err != nil` asks the same as `NoError(err)`, and the same when the function has gained another result.
  const isSameSuccess =
    claimOf(old) === "present true" &&
    subjectOf(old).split("(")[0] === subjectOf(next).split("(")[0] &&
    (claimOf(next) === "succeeds false" || (textOf(old) === textOf(next) && subjectKey(next) !== ""));
  // The earlier check was one of several, of which any was enough.
  const isNarrower = next.strength === "real" && Number(next.terms?.waysToPass) < Number(old.terms?.waysToPass);
  const isKept = respelt || isNarrower || isDenied || isStillPinned || (isLive(next) && (isRegraded || isSameSuccess));
  if (rankOf(next) < rankOf(old) && !isKept) return "looser";
  if (isWidened(old, next)) return "widened";
  // Beside another check, the earlier one may have had a condition and not been graded by it.
  const hadOne = Boolean(old.terms?.provisos.some(({ checked, condition }) => !checked && condition.production));
  return next.conditional && !old.conditional && !hadOne && !isUnfolded(old, next) ? "conditional" : undefined;
}

/** Whether one looks at the other's subject, or at a part of it. */
export function shareSubject(a: Check, b: Check): boolean {
  const [one, other] = [a.terms?.subject, b.terms?.subject];
  if (one?.production && other && (shapeOf(one) === shapeOf(other) || wraps(other, one))) return true;
  return subjectOf(a).startsWith(subjectOf(b)) || subjectOf(b).startsWith(subjectOf(a));
}

function isPinned(check: Check, checks: Check[]): boolean {
  return checks.some((other) => rankOf(other) === EXACT && subjectOf(other) === subjectOf(check));
}

/** Whether the check that an error is thrown also demands that field of it, or that the field echoes the input. */
function pinsField({ claim, terms }: Check, { terms: old }: Check): boolean {
  const isSame = (field: Term): boolean =>
    keyOf(field) === keyOf(old?.expected) || constantsIn(terms?.subject).includes(String(field.value));
  // An error is built from its message.
  const isIt = (part: Term): boolean => (part.key ?? "message") === old?.subject.name && isSame(part);
  return claim === "throws" && within(terms?.expected).some(isIt);
}

/** Whether the value that was wanted as the first item is now wanted in a collection of one. */
function isOnlyItem(old: Check, checks: Check[]): boolean {
  const demands = (claim: Claim, expected: string): boolean =>
    checks.some(
      (check) =>
        textOf(check) === `${claim} false ${subjectOf(old).slice(0, -"[0]".length)} ${expected}` &&
        isLive(check) &&
        !check.conditional,
    );
  return subjectOf(old).endsWith("[0]") && demands("length", "1") && demands("contains", expectedOf(old));
}

/** That a value is there goes without saying beside an exact check of it, and a field may be checked with its error. */
export function isImplied(old: Check, checks: Check[]): boolean {
  if (claimOf(old) === "equals false") return isOnlyItem(old, checks) || checks.some((check) => pinsField(check, old));
  return /^(truthy|present) false$/.test(claimOf(old)) && isPinned(old, checks);
}

/** Whether the text that was wanted of an error is now the pattern that its message must match. */
export function isNowMatched({ terms }: Check, checks: Check[]): boolean {
  return checks.some((check) => check.terms?.message && keyOf(check.terms.message) === keyOf(terms?.expected));
}

/** Whether the checks leave no room for a check on a part of the value: they pin all of it, or demand the opposite. */
export function isSuperseded(old: Check, checks: Check[]): boolean {
  return old.claim === "contains" && (isPinned(old, checks) || checks.some((check) => areOpposite(old, check)));
}
