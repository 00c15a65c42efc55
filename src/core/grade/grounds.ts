import type { CallContext, Fates } from "../flow/fates.js";
import type { Lookup } from "../flow/lookup.js";
import { involves, originOf, unaliased } from "../flow/origin.js";
import { outwards } from "../flow/regions.js";
import type { Observation, Trace } from "../flow/trace.js";
import { constantOf, OUTSIDE, PRODUCTION, type Result, textOf, type Value } from "../flow/values.js";
import type { Evidence, Grounds, Modesty } from "../model/grounds.js";
import type { ReasonId } from "../model/reasons.js";
import type { Node } from "../model/tree.js";
import { answerOf, fateOf, isScalar, pathFrom } from "./answer.js";
import type { Settled } from "./checks.js";
import { isSuccessCheck } from "./claims.js";
import { deniesMishap, saysItCompiles } from "./phrases.js";
import { asksForMember, shapeStatedBy, typeNamedBy } from "./strength.js";
import { callBehind } from "./unit.js";

/** An error needs evidence in the code. A test with no real check that is only modest gets a warning. */

export interface WeakTest {
  lookup: Lookup;
  trace: Trace;
  fates: Fates;
  checks: Settled[];
  unit: Result | undefined;
  /** It holds no statement. */
  empty: boolean;
  /** It asks for fixtures by name. */
  takesFixtures: boolean;
  /** It is the only test of a file that shows something by loading or compiling. */
  standsForFile: boolean;
  /** It is declared under a condition, and is empty or has other tests on the other side. */
  standsIn: boolean;
  /** Its runner fails the run for a promise that is rejected with nobody waiting. */
  isWatched: boolean;
  /** Its name, its suite's name and its comments. */
  said: string[];
}

const proves = (evidence: Evidence): Grounds => ({ evidence });
const only = (modesty: Modesty): Grounds => ({ modesty });

/** These only look like checks, and a smoke test may have them on purpose. */
const MAY_BE_MEANT = new Set<ReasonId | undefined>(["answer-dropped", "only-logged"]);

export function groundsOf(test: WeakTest): Grounds {
  const isNotice = test.trace.calls.length === 0 && test.checks.every(({ reason }) => reason?.is === "constant");
  if (test.standsIn && isNotice) return only("stand-in");
  if (test.checks.some(({ reason }) => reason?.is === "platform-or-setup")) return only("unseen-setup");
  // A matcher for promises that is not awaited is a mistake under any runner.
  const isStray = ({ reason, seen }: Settled): boolean =>
    reason?.is === "unawaited" && !seen.effect?.pending && !seen.resolved && seen.claim !== "throws";
  if (test.isWatched && test.checks.some(isStray)) return only("stray-failure");
  const inability = whyItCannotGoRed(test);
  if (inability) return inability;
  const grounds = isPretending(test) ? proves("pretends") : byAnswer(test);
  const runs = test.trace.calls.length > 0 || test.checks.every(({ atom }) => atom.origin !== 0);
  const stated = test.said.some(saysItCompiles) || (runs && test.said.some(deniesMishap));
  // Words do not make up for a check that is written and cannot work.
  const broken = test.checks.some(
    (check) =>
      check.strength === "mocked" ||
      (check.strength === "inert" && !MAY_BE_MEANT.has(check.reason?.is) && !isBareConstant(check)),
  );
  return stated && !broken && (grounds.evidence || grounds.modesty === "smoke") ? only("stated") : grounds;
}

function whyItCannotGoRed({
  lookup,
  trace,
  fates,
  checks,
  unit,
  empty,
  takesFixtures,
  standsForFile,
  said,
}: WeakTest): Grounds | undefined {
  if (empty) {
    // What runs in the body of an empty test is a decorator around it.
    const runs = trace.calls.some(({ phase }) => takesFixtures || phase === "body");
    if (standsForFile || runs || (takesFixtures && trace.testsHelper)) return only("smoke");
    return lookup.dialect.compiled && said.some(saysItCompiles) ? only("compile-time") : proves("empty");
  }
  // A helper that catches errors has its own reasons, such as to try again or to clean up.
  const swallows = (call: Value): boolean => {
    const context = fates.calls.get(call);
    return context?.inHelper === false && outwards(context.capture).some(({ loses }) => loses);
  };
  // A call of a library may reach production code, as a request to the application does.
  const attempted = unit ? [unit] : [...fates.calls.keys()];
  if (
    attempted.length > 0 &&
    attempted.every(swallows) &&
    !waitsAfterwards(trace, fates, unit) &&
    checks.every(({ strength }) => strength !== "hollow")
  )
    return proves("failures-swallowed");
  const mayBeForTheCompiler = (lookup.dialect.compiled || trace.namesTypes) && !onlyPrintsNotes(fates);
  return checks.length === 0 && !mayBeForTheCompiler && isSelfContained(trace, fates)
    ? proves("no-production-code")
    : undefined;
}

/** After the unit, it waits for an event or a promise of production code, which may never come. */
function waitsAfterwards({ calls }: Trace, { awaited }: Fates, unit: Result | undefined): boolean {
  const at = calls.findIndex(({ value }) => value === unit);
  return awaited.some(
    ({ value, capture, after }) =>
      after > at &&
      value.origin & PRODUCTION &&
      callBehind(value) !== value &&
      !outwards(capture).some(({ loses }) => loses),
  );
}

function onlyPrintsNotes({ printed }: Fates): boolean {
  return printed.size > 0 && [...printed.values()].every((args) => args.length === 1 && textOf(args[0]) !== undefined);
}

/** The body touches nothing but its own literals and mocks. A call of a library may reach production code. */
function isSelfContained(trace: Trace, { read, dropped, named, blanked, printed, changed }: Fates): boolean {
  const made = [...dropped, ...named, ...blanked, ...changed].filter((value) => !printed.has(value));
  const reaches = (value: Value): boolean =>
    value.kind === "closure" || value.kind === "class" || (originOf(value) & (PRODUCTION | OUTSIDE)) !== 0;
  return (
    !trace.calls.some(({ phase }) => phase === "body") &&
    made.length + printed.size > 0 &&
    !made.some(reaches) &&
    // A stub may be there for the type that it was given.
    ![...read].some((value) => value.kind === "closure" || originOf(value) & PRODUCTION || value.foreign !== undefined)
  );
}

function ordersObjects(lookup: Lookup, value: Value): boolean {
  return (
    value.kind === "operation" &&
    /^[<>]/.test(value.op) &&
    value.operands.every((operand) => lookup.shapeOf(operand.value)?.constructed)
  );
}

/** `expect(true)` says no more with a matcher than without. */
function isBareConstant({ reason, seen }: Settled): boolean {
  return reason?.is === "no-matcher" && seen.subject.node.kind === "literal";
}

function isRacing({ concurrent }: Trace, { region }: Observation): boolean {
  return concurrent === true && outwards(region).some(({ kind, table }) => kind === "loop" && !table);
}

/** A constant such as `ok(true)` is a placeholder when it follows a real call that gives nothing to check. */
function isPretending({ lookup, checks, trace, fates, unit }: WeakTest): boolean {
  const calls = trace.calls.findIndex(({ phase }) => phase === "body") + 1;
  const hasAnswer = (): boolean => unit !== undefined && answerOf(lookup, trace, unit) === "content";
  return checks.some((check) => {
    const { strength, reason, seen, atom } = check;
    // A function that is only there to compile may call helpers that check.
    if (lookup.dialect.compiled && reason?.is === "never-called" && seen.helper) return false;
    // Ordering two objects runs their operators, and fails if they have none.
    if (reason?.is === "answer-dropped" && lookup.dialect.customEquality && ordersObjects(lookup, seen.subject.value))
      return false;
    // Goroutines that are started in a loop and only guard against errors are there to race.
    if (reason?.is === "outlived" && isSuccessCheck(seen) && isRacing(trace, seen)) return false;
    if (strength !== "tautology" && !isBareConstant(check)) return strength === "inert" || strength === "mocked";
    // In a generic helper, it shows what the bounds allow.
    if (trace.generic && seen.helper) return false;
    const isOnLiterals = reason?.is === "own-literals" || reason?.is === "platform-only";
    if (isOnLiterals && trace.namesTypes && calls === 0) return false;
    const isFlag = reason?.is === "own-literals" && (constantOf(atom.subject.value) === true || seen.deferred);
    if (reason?.is !== "constant" && !isFlag && !isBareConstant(check)) return true;
    // In a callback that the test waits for, it marks that the place was reached.
    const isLater =
      outwards(seen.region).some(({ kind }) => kind === "callback") ||
      trace.tasks.some(({ observations }) => observations.includes(seen));
    if (trace.waits > 0 && calls > 0 && isLater) return false;
    // After a declared type, it only keeps a linter quiet.
    if (trace.namesTypes || (trace.typed && !lookup.dialect.compiled)) return false;
    // What cannot be resolved may be production code.
    if (calls === 0) return ![...fates.calls.keys()].some(({ foreign }) => foreign !== undefined);
    return seen.after < calls || hasAnswer();
  });
}

function byAnswer(test: WeakTest): Grounds {
  const { lookup, trace, checks, unit } = test;
  const hollow = checks.filter(({ strength }) => strength === "hollow");
  const onUnit = hollow.filter(({ atom }) => unit && pathFrom(unit, atom.subject.value));
  const telling = onUnit.find(({ reason }) => reason?.is !== "result-unread") ?? onUnit[0];
  if (unit && telling) return { ...byHollowChecks(test, unit, onUnit), check: checks.indexOf(telling) };
  if (unit && isFollowedDirectly(test, unit))
    return byFate(test, unit) ?? only(hollow.length > 0 ? "existence" : "smoke");
  if (hollow.length > 0) return only("existence");
  return only((lookup.dialect.compiled || trace.namesTypes) && trace.calls.length === 0 ? "compile-time" : "smoke");
}

/** A value that a helper, a thread or a callback drops, or that comes of generated input, was never the test's answer. */
function isFollowedDirectly({ fates }: WeakTest, unit: Result): boolean {
  const { inHelper, region } = fates.calls.get(unit) as CallContext;
  const generated = (part: Value): boolean => part.kind === "unknown" && part.generated === true;
  // Generated input may get to the unit through an object that it was written to.
  const isFuzzed = involves(unit, generated) || [...fates.read].some((value) => generated(value) && !value.foreign);
  return !inHelper && !outwards(region).some(({ kind }) => kind === "callback") && !isFuzzed;
}

/** Go's several results are parts of one value. The first is the answer, and the last may be an error. */
function partsOf(
  { lookup }: WeakTest,
  unit: Result,
): { isAnswer(value: Value): boolean; isError(value: Value): boolean } {
  const shape = lookup.shapeOf(unit);
  const isAt = (value: Value, ...keys: (string | undefined)[]): boolean => {
    const path = pathFrom(unit, value);
    return path !== undefined && path.length < 2 && keys.includes(path[0]);
  };
  const last = shape?.parts && String(shape.parts.length - 1);
  return {
    isAnswer: (value) => isAt(value, undefined, last && "0"),
    isError: (value) => shape?.fallible === true && isAt(value, undefined, last),
  };
}

/** Printing a value of a production type runs that type's own formatting, which may be what is tested. */
function printsOwnType({ lookup, fates }: WeakTest): boolean {
  const isOwn = (part: Value): boolean => {
    const shape = fates.named.has(part) ? lookup.shapeOf(part) : undefined;
    // A `Result` that is printed whole hides a failure.
    return shape?.shape === "named" && !shape.fallible;
  };
  return [...fates.printed.values()].flat().some((value) => involves(value, isOwn));
}

function byFate(test: WeakTest, unit: Result): Grounds | undefined {
  const { lookup, trace, fates } = test;
  if (trace.typed || trace.generic) return only("compile-time");
  // A call that races with others is there for the race detector, and has no one right answer.
  if (trace.concurrent && lookup.dialect.compiled) return undefined;
  const { isAnswer, isError } = partsOf(test, unit);
  const answer = answerOf(lookup, trace, unit);
  const unwrapped = trace.observations.some(({ subject }) => pathFrom(unit, subject.value));
  const fate = fateOf(fates, isAnswer);
  if (lookup.dialect.mustUse && (fate === "discarded" || (fate === "printed" && printsOwnType(test)))) return undefined;
  // `_ = f()` is how a linter wants a bare call to be written.
  const errorFate = unwrapped ? undefined : fateOf(fates, isError);
  if (errorFate && errorFate !== "discarded") return proves("error-dropped");
  if (!fate || answer === "nothing") return undefined;
  if (answer !== "content") return only(answer === "object" ? "existence" : "smoke");
  return proves(fate === "printed" ? "answer-printed" : "answer-unread");
}

function returnsIn(body: Node[]): number {
  const count = (node: Node): number =>
    node.kind === "branch"
      ? returnsIn([...node.consequent, ...node.otherwise])
      : Number(node.kind === "exit" && node.how === "return");
  return body.reduce((sum, node) => sum + count(node), 0);
}

function byHollowChecks(test: WeakTest, unit: Result, checks: Settled[]): Grounds {
  const { lookup, trace, fates } = test;
  const { isAnswer, isError } = partsOf(test, unit);
  const onValue = checks.filter(({ reason }) => reason?.is !== "result-unread");
  const definition = lookup.functionOf(unit.callee);
  const [called, home] = [definition?.node, definition?.scope.module.file];
  const named = called && onValue.map(({ atom }) => shapeStatedBy(atom)).find(Boolean);
  // Where a function has several returns, whether it gives a string or a number may be the very question.
  const stated = called && isScalar(named) && returnsIn(called.body) > 1 ? undefined : named;
  const answer = answerOf(
    lookup,
    trace,
    unit,
    onValue.every(({ atom }) => isAnswer(atom.subject.value)) ? stated : undefined,
  );
  if (answer !== "content") return only(answer === "object" ? "existence" : "opaque-value");
  const shape = lookup.shapeOf(unit);
  if (onValue.length === 0) {
    // Success is checked. The value counts as ignored only if the test gave it a name, or printed it.
    const fate = fateOf(fates, (value) => isAnswer(value) && (!isError(value) || unaliased(value) !== unit));
    // What an action returns is a receipt, which people log.
    if (!fate || fate === "discarded" || (fate === "printed" && lookup.conductOf(unit) === "acts"))
      return only("two-answers");
    return proves(fate === "printed" ? "answer-printed" : "answer-unread");
  }
  if (onValue.some((check) => !isAnswer(check.atom.subject.value) || asksForMember(check.seen)))
    return only("part-of-answer");
  // Anything may be an `object`. Where bytes and text are both in play, which of them comes back is the question.
  const converts = called && lookup.dialect.convertsText?.test(lookup.sourceOf({ node: called, file: home as string }));
  const open = converts ? /^(bytes|object|str)$/i : /^(bytes|object)$/i;
  if (onValue.some(({ atom }) => open.test(typeNamedBy(atom)))) return only("opaque-value");
  // Where errors are values, a function that returns none refuses by returning nil.
  const mayBeAbsent = lookup.dialect.errorValues ? !shape?.fallible || lookup.mayGiveNeither(unit) : shape?.optional;
  const mayBeEmpty =
    lookup.dialect.emptyIsFalse && shape?.shape === "collection" && onValue.some(({ atom }) => atom.claim === "truthy");
  return mayBeAbsent || mayBeEmpty ? only("two-answers") : proves("answer-only-there");
}
