import type { Check, Test } from "../model/facts.js";
import type { CheckTerms, Proviso, Term, TestTerms } from "../model/terms.js";
import { followsInput, isShifted, type Reading, relate, rewritesInput } from "./accepts.js";
import { borrowingOf, type Constants } from "./borrowed.js";
import { LOOSER_UPWARDS, movedLimits } from "./bounds.js";
import { areOpposite, isSameUse, isUnfolded } from "./checks.js";
import type { Gains } from "./gains.js";
import { matchBy } from "./match.js";
import { narrowingOf, type Termed } from "./narrowings.js";
import { isMatch, type Relation } from "./patterns.js";
import { constantsIn, differenceOf, focusOf, keyOf, shapeOf, within, wraps } from "./terms.js";
import { expectedIn } from "./wording.js";

/** What an edit did to one check, told by its terms. */

export type Slackening =
  /** A shorter substring, a wider pattern, fewer fields, a matcher in the place of a value. */
  | "partial"
  | "second-answer"
  | "passed-over"
  | "inverted"
  /** The expected value now comes from the code under test. */
  | "derived"
  | "borrowed"
  | "formula"
  | "fewer-fields"
  | "doctored"
  | "patched"
  | "input"
  | "moved";

export type Revision =
  | { is: Slackening; was?: string; now?: string }
  /** `input` says what became of the values that the checked result is computed from. */
  | { is: "expectation"; was: string; now: string; input: "same" | "changed" | "renamed" | "unclear" };

export interface Versions {
  old: Test;
  test: Test;
  table: Reading["table"];
  /** The text of the changed snapshot files of the test's file. */
  snapshots: string;
  constants: Constants;
  gains: Gains;
}

const EXACT = /^(equals|identical|close|snapshot|status)$/;
const PARTIAL = /^(contains|throws|satisfies)$/;
const BOUND = /^(greater|at-least|less|at-most)$/;

function familyOf({ claim, terms }: Termed): string {
  if (claim === "contains" && terms.answers > 1) return "exact";
  return EXACT.test(claim) ? "exact" : BOUND.test(claim) ? `bound ${LOOSER_UPWARDS[claim]}` : claim;
}

function relateBounds({ claim }: Termed, limits: [number, number][]): Relation {
  const moves = limits.map(([was, now]) => (now - was) * (LOOSER_UPWARDS[claim] as number));
  return moves.some((move) => move > 0) ? "looser" : moves.some((move) => move < 0) ? "tighter" : "same";
}

/** For two checks of different kinds on one value. */
function relateClaims(old: Termed, next: Termed): Relation {
  const [was, now] = [old.terms.expected?.value, next.terms.expected?.value];
  const families = [familyOf(old), familyOf(next)];
  if (areOpposite(old, next)) return "changed";
  // A result and an exception exclude each other, and so do an upper and a lower bound at one value.
  if (families.includes("throws"))
    return families.includes("exact") && !old.negated && !next.negated ? "changed" : "unclear";
  if (BOUND.test(old.claim) && BOUND.test(next.claim)) return was !== undefined && was === now ? "changed" : "unclear";
  if (old.claim === "close" && families[1] !== "exact") return "looser";
  if (families[1] !== "exact" || next.negated) return "unclear";
  if (old.claim === "contains" && typeof was === "string" && typeof now === "string")
    return isMatch(now, was) === old.negated ? "changed" : "tighter";
  const isAbsent = old.negated && /^(present|truthy)$/.test(old.claim);
  return (isAbsent && now) || (old.claim === "truthy" && !old.negated && now === false) ? "changed" : "unclear";
}

function relateExpected(old: Termed, next: Termed, table: Reading["table"]): Relation {
  const [was, now] = [old.terms.expected, next.terms.expected];
  if (familyOf(old) !== familyOf(next)) return relateClaims(old, next);
  if (old.negated !== next.negated) return keyOf(was) === keyOf(now) || old.claim === "throws" ? "changed" : "unclear";
  if (!was || !now) return was && old.claim === "throws" ? "looser" : "unclear";
  // The type of an error, in the place of its message.
  if (old.claim === "throws" && typeof was.value === "string" && now.is === "name") return "looser";
  const limits = movedLimits(old, next);
  if (limits) return relateBounds(old, limits);
  const relation = relate(was, now, { table, partial: PARTIAL.test(old.claim) });
  // To forbid a shorter text is to forbid more.
  const flipped = { looser: "tighter", tighter: "looser" }[relation as string] as Relation | undefined;
  return (old.negated && flipped) || relation;
}

/** Without a table, a choice inside a value is one among paths or states, and one more option is no other value. */
const hasRows = ({ old }: Versions): boolean => old.rows.length > 0;

function relateInputs(versions: Versions, was: Term, now: Term): Relation {
  const { old, test, table } = versions;
  const [before, after] = [old, test].map(({ terms }) => (terms as TestTerms).acts) as [Term[], Term[]];
  // An input with other fields is built in another way, which is more than a new value.
  const fieldsOf = (term: Term): string => `${[...new Set(within(term).flatMap(({ key }) => key ?? []))].sort()}`;
  const relateOne = (one: Term, other: Term): Relation => {
    const relation = relate(one, other, { table: hasRows(versions) ? table : "resized" });
    return relation === "same" || fieldsOf(one) === fieldsOf(other) ? relation : "unclear";
  };
  const own = relateOne(was, now);
  if (own !== "same") return own;
  if (before.map(shapeOf).join() !== after.map(shapeOf).join()) return "unclear";
  return before.map((act, at) => relateOne(act, after[at] as Term)).find((one) => one !== "same") ?? "same";
}

const isOnRow = (condition: Term): boolean => within(condition).some(({ is }) => is === "choice");

function gainsProviso(old: Termed, next: Termed, versions: Versions): boolean {
  // A helper's branches pick the kind of comparison, and a new kind of row may need a path of its own.
  if (old.helper !== next.helper || isUnfolded(old, next)) return false;
  const mayPickRow = versions.table === "edited" && versions.old.bodyDigest !== versions.test.bodyDigest;
  const counts = ({ checked, condition }: Proviso): boolean => !checked || (mayPickRow && isOnRow(condition));
  return next.terms.provisos.filter(counts).length > old.terms.provisos.filter(counts).length;
}

function changedProviso(old: Termed, next: Termed, { table }: Versions): Revision | undefined {
  const [before, after] = [old.terms.provisos, next.terms.provisos];
  for (const [at, { condition, holds }] of before.length === after.length ? before.entries() : []) {
    const now = after[at] as Proviso;
    const isFlipped = keyOf(condition) === keyOf(now.condition) && holds !== now.holds;
    const isExtended = now.condition.name === (now.holds ? "and" : "or") && isOperandOf(now.condition, condition);
    if (isFlipped || (isExtended && table === "edited")) return { is: "passed-over" };
    if (table !== "edited" || !isOnRow(condition) || relate(condition, now.condition, { table }) !== "changed")
      continue;
    // A column such as `wantErr` says which check applies to a row.
    const [column, columnNow] = [condition, now.condition].map((term) =>
      within(term)
        .filter(({ is }) => is === "choice")
        .map(keyOf)
        .join(),
    );
    return column === columnNow
      ? { is: "passed-over" }
      : { is: "expectation", ...differenceOf([condition], [now.condition]), input: "same" };
  }
  return undefined;
}

function isOperandOf(outer: Term, inner: Term): boolean {
  return outer.parts.some((part) => keyOf(part) === keyOf(inner));
}

/** The items of a list must be there in their order. */
function isRecordedIn(snapshot: string, { is, value, parts }: Term): boolean {
  if (is !== "data") return is !== "constant" || snapshot.includes(String(value));
  let at = 0;
  const follows = ({ is, key, value }: Term): boolean => {
    if (key !== undefined || is !== "constant") return true;
    at = snapshot.indexOf(JSON.stringify(value).replace(/\\.*/, ""), at) + 1;
    return at > 0;
  };
  return parts.every((part) => isRecordedIn(snapshot, part) && follows(part));
}

const isProductionCall = ({ is, parts }: Term): boolean => is === "call" && parts[0]?.production === true;

function keepsConstants(before: Term[], after: Term[]): boolean {
  return matchBy(before.flatMap(constantsIn), after.flatMap(constantsIn), [(text) => `"${text}`]).lost.length === 0;
}

/** For two checks that look at the same use of production code. */
function reviseDemand(old: Termed, next: Termed, versions: Versions): Revision | undefined {
  const [was, now] = [old.terms, next.terms];
  const texts = expectedIn(old, next);
  if (now.answers > was.answers && old.negated === next.negated && versions.table === "edited")
    return { is: "second-answer" };
  // A field that the earlier check did not have takes the place of no value.
  const isKnown = ({ key }: Term): boolean => !key || within(was.expected).some((part) => part.key === key);
  const holds = (term: Term, subject: Term): boolean =>
    keyOf(term) === keyOf(subject) ||
    term.parts.some((part) => (term !== now.expected || isKnown(part)) && holds(part, subject));
  const echoes = ({ expected, subject }: CheckTerms): boolean =>
    subject.production === true && expected !== undefined && holds(expected, subject);
  if (echoes(now) && !echoes(was) && familyOf(old) === familyOf(next)) return { is: "derived" };
  const { table } = versions;
  const message = was.message && (now.message ? relate(was.message, now.message, { table, partial: true }) : "looser");
  // A value that gives way to a snapshot file must be in that file.
  const isFiled = next.claim === "snapshot" && !now.expected && familyOf(old) === "exact" && versions.snapshots !== "";
  const isUnrecorded = isFiled && was.expected && !isRecordedIn(versions.snapshots, was.expected);
  const relation = isUnrecorded
    ? "changed"
    : relateExpected(old, next, hasRows(versions) || was.expected?.is !== "data" ? table : "resized");
  // The earlier check may have looked at one key of the value.
  const isPart = was.subject.parts.some((part) => keyOf(part) === keyOf(now.subject));
  const input = isPart ? "same" : relateInputs(versions, was.subject, now.subject);
  const borrowing =
    input === "same" &&
    was.expected &&
    now.expected &&
    borrowingOf(was.expected, now.expected, next.expected, versions.constants);
  if (borrowing && relation === "unclear") return borrowing;
  const inputsOf = ({ terms }: Test, { subject }: CheckTerms): Term[] => [subject, ...(terms as TestTerms).acts];
  const inputs: [Term[], Term[]] = [inputsOf(versions.old, was), inputsOf(versions.test, now)];
  if (relation === "changed" || message === "changed") {
    const [from, to] = relation === "changed" ? [was.expected, now.expected] : [was.message, now.message];
    const isRenamed = from && to && input !== "same" && followsInput(inputs, from, to);
    const shown = relation === "changed" ? texts : differenceOf([from as Term], [to as Term]);
    const state = input === "same" || input === "changed" ? input : "unclear";
    return { is: "expectation", ...shown, input: isRenamed ? "renamed" : state };
  }
  if (relation === "looser") return { is: "partial", ...texts };
  if (message === "looser")
    return { is: "partial", ...differenceOf([was.message as Term], now.message ? [now.message] : []) };
  if (input !== "changed" || !was.subject.production) return undefined;
  // In `abs(total() - 90) < 1`, the expected value is a part of the subject.
  const [given, givenNow] = inputs.map((terms) => terms.flatMap(within).filter(isProductionCall).map(keyOf).join());
  // A program that is started from outside may need its interpreter, or one more option.
  if (given === "" && keepsConstants(...inputs)) return undefined;
  const isInSubject = given === givenNow && given !== "" && keyOf(was.subject) !== keyOf(now.subject);
  return { ...differenceOf(...inputs), ...(isInSubject ? { is: "expectation", input: "same" } : { is: "input" }) };
}

const isNamed =
  (wanted: string) =>
  ({ name }: { name: string }): boolean =>
    name === wanted;

/** For two checks of which the later looks at something else. */
function reviseSubject(old: Termed, next: Termed, { old: earlier, test, table }: Versions): Revision | undefined {
  const [was, now] = [old.terms, next.terms];
  const isSameDemand =
    familyOf(old) === familyOf(next) &&
    (keyOf(was.expected) === keyOf(now.expected) || (old.expected !== undefined && old.expected === next.expected));
  // Both sides may be put through the same function.
  const holdsDemand =
    familyOf(old) === familyOf(next) && within(now.expected).some((part) => keyOf(part) === keyOf(was.expected));
  const isReduced = within(now.subject).some(
    ({ name }) => LOSSY.test(name) && !keyOf(was.subject).includes(` ${name}(`),
  );
  if (wraps(now.subject, was.subject) && holdsDemand) {
    // To read a field, or to convert a value, changes nothing. To mix other values in does.
    const inner = within(now.subject).find((part) => shapeOf(part) === shapeOf(was.subject)) as Term;
    // Production code may be asked for the same result in another form.
    const known = keepsConstants([was.subject], [inner]) ? inner : was.subject;
    const mixes = constantsIn(now.subject).length > constantsIn(known).length;
    const added = within(now.subject).flatMap(({ is, name }) =>
      (is === "call" || LOSSY.test(name)) && !within(was.subject).some(isNamed(name)) ? name : [],
    );
    // The test's own code builds another value from the parts of the result.
    const isRebuilt = now.subject.is === "choice" && now.subject.parts.every(({ is }) => is === "data");
    return (mixes && table === "edited") || isReduced || isRebuilt
      ? { is: "doctored", now: [...new Set(added)].join(", ") }
      : undefined;
  }
  // A helper may compare by a difference, with the result deep inside it.
  const isAdjusted = ({ subject }: CheckTerms): boolean =>
    within(subject).some((outer) => outer.parts.some((part) => isProductionCall(part) && isShifted(part, outer)));
  if (isSameDemand && old.helper && isAdjusted(now) && !isAdjusted(was)) return { is: "doctored" };
  // A check of one field has joined a check of the whole.
  const field =
    was.subject.is === "member" &&
    wraps(was.subject, now.subject) &&
    now.expected?.parts.find(({ key }) => key === was.subject.name);
  if (
    field &&
    was.expected &&
    familyOf(old) === "exact" &&
    !old.negated &&
    relate(was.expected, field, { table }) === "changed"
  )
    return {
      is: "expectation",
      ...differenceOf([was.expected], [{ ...field, key: undefined }]),
      input: keyOf(was.subject.parts[0]) === keyOf(now.subject) ? "same" : "unclear",
    };
  const focus = focusOf(was.subject);
  if (
    ((isReduced && !test.uncountedRows) || rewritesInput(was.subject, now.subject)) &&
    isSameDemand &&
    table === "edited" &&
    focus === focusOf(now.subject)
  )
    return { is: "input", ...differenceOf([was.subject], [now.subject]) };
  // The same words now mean a function of the test's own.
  const isOwn = !now.subject.production && within(now.subject).every(({ is }) => is !== "opaque");
  const isLeft = focus !== undefined && earlier.targets.some(isNamed(focus)) && !test.targets.some(isNamed(focus));
  if (isLeft && isOwn && old.subject === next.subject) return { is: "patched", was: focus };
  // Another function is asked the same question, and the test no longer calls the first.
  const isSwapped =
    isLeft &&
    within(was.subject).some(isProductionCall) &&
    now.subject.production &&
    !within(now.subject).some(isNamed(focus));
  if (isSwapped && isSameDemand && constantsIn(was.subject).length > 0 && keepsConstants([was.subject], [now.subject]))
    return { is: "moved", was: focus };
  const looksAt = ({ terms }: Check): boolean => within(terms?.subject).some(isNamed(String(focus)));
  // A check against another result may well be restated, as a round trip for one.
  if (
    !focus ||
    isSameDemand ||
    (was.expected && constantsIn(was.expected).length === 0 && was.expected.is !== "name") ||
    (was.expected?.production && was.expected.is === "call") ||
    wraps(was.subject, now.subject)
  )
    return undefined;
  if (wraps(now.subject, was.subject))
    return old.claim === next.claim || next.claim === "length" ? { is: "moved" } : undefined;
  const isLookedAt = test.checks.some((check) => check !== next && looksAt(check));
  return !looksAt(next) && (!isLookedAt || was.expected) ? { is: "moved" } : undefined;
}

/** Functions of the standard libraries that give one value for many, or another order or type. */
const LOSSY =
  /^(round|floor|ceil|trunc|abs|min|max|clamp|(to)?(sort(ed)?|reversed?)|set|keys|filter|deletefunc|compact|unwrap_or(_\w+)?|(to_?)?(ascii_)?(lower|upper)(_?case)?|strip|trim(_?space)?|number|(parse)?int|parsefloat|str(ing)?|bool(ean)?)$/i;

/** In `abs(got - want) < 1`, the result may be given as what is wanted too. */
const cancelsOut = ({ terms }: Termed): boolean =>
  within(terms.subject).some(({ name, parts: [a, b] }) => name === "-" && a?.production && keyOf(a) === keyOf(b));

export function revisionOf(old: Check, next: Check, versions: Versions): Revision | undefined {
  if (!old.terms || !next.terms) return undefined;
  const [was, now] = [old as Termed, next as Termed];
  if (now.terms.inverted && !was.terms.inverted) return { is: "inverted" };
  if (cancelsOut(now) && !cancelsOut(was)) return { is: "derived" };
  if (gainsProviso(was, now, versions)) return { is: "passed-over" };
  const overwritten = now.terms.overwritten.find((key) => !was.terms.overwritten.includes(key));
  if (overwritten !== undefined) return { is: "doctored", was: overwritten };
  const revise = isSameUse(old, next) || areOpposite(old, next) ? reviseDemand : reviseSubject;
  return narrowingOf(was, now, versions) ?? revise(was, now, versions) ?? changedProviso(was, now, versions);
}
