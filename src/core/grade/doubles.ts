import { involves, pinsNothing, rootOf, unaliased } from "../flow/origin.js";
import { outwards } from "../flow/regions.js";
import type { Trace } from "../flow/trace.js";
import {
  constantOf,
  DOUBLE,
  type Double,
  LOCAL,
  nameOf,
  OUTSIDE,
  PRODUCTION,
  read,
  type Sourced,
  textOf,
  type Value,
} from "../flow/values.js";
import type { Node } from "../model/tree.js";
import { type Atom, wouldFail } from "./claims.js";
import { nameTest } from "./names.js";
import type { Grade, Grading } from "./strength.js";
import { endsWithRepeat } from "./unit.js";

/** Checks on doubles: on how they were called, and on what they gave. */

type Owned = Double & { parent: Owned | undefined };

const REAL: Grade = { strength: "real" };
const saysCalled = nameTest(/\bcalled$/);

/** A double's record of its calls, or the flag or counter that a hand-written one keeps. */
export function isCallRecord(trace: Trace, value: Value, node: Node): boolean {
  if (value.kind === "calls") return !value.withArguments;
  const isMock = (name: string): boolean => /mock|spy/i.test(name);
  return (
    node.kind === "member" &&
    saysCalled(String(node.key)) &&
    (trace.doubles.some((use) => isMock(use.name) && !use.double) ||
      involves(value, (part) => part.kind === "class" && isMock(part.node.name)))
  );
}

/** `bank.debit` is a collaborator's method, where `options.onDone` is a callback. */
function isMethodOfCollaborator(node: Node): boolean {
  return (
    node.kind === "member" &&
    !/^(on[A-Z_]|mock$|call)|callback|handler|listener|hook|^(cb|fn|next)$/i.test(String(node.key))
  );
}

export function gradeCall(grading: Grading, atom: Atom): Grade {
  const { trace, seen } = grading;
  const subject = unaliased(atom.subject.value);
  const target = subject.kind === "calls" ? subject.double : subject;
  const calledByTest = target.kind === "double" && target.calledByTest === trace.calls.length && !target.handed;
  if (!trace.testsHelper && (calledByTest || (seen.expectation && trace.calls.length === 0))) {
    return { strength: "mocked", reason: { is: "mock-called-by-test" } };
  }
  const count = atom.expected && constantOf(atom.expected.value);
  const never =
    atom.negated !== (atom.claim === "empty") || (atom.claim !== "greater" && (count === 0 || count === false));
  if (never) return cannotSeeCalls(grading, target) ?? REAL;
  const pinned =
    atom.claim === "called-with" &&
    (seen.args?.some((arg) => !pinsNothing(arg.value)) || (seen.args?.length === 0 && !seen.expectation));
  const callback =
    target.kind === "double" &&
    target.handed &&
    !target.parent &&
    !isMethodOfCollaborator(atom.subject.node) &&
    !trace.doubles.some((use) => use.double === target);
  // One that we lost track of went through production code, as a callback does.
  const lost =
    target.kind === "read" &&
    subject.kind !== "calls" &&
    atom.claim === "called" &&
    target.object.kind !== "structure" &&
    !rootOf(target);
  const chosen = atom.claim !== "called-with" && atom.expected?.value.kind === "choice";
  const exact =
    chosen || (typeof count === "number" && (count > 1 || isRepeated(trace) || takesNothing(grading, target)));
  const names = [nameOf(target), target.label ?? ""];
  const bare =
    target.kind === "double" &&
    (target.calledBare || names.some((name) => grading.lookup.memberKind(name)?.is === "signal"));
  return pinned || callback || lost || exact || bare ? REAL : { strength: "called", reason: { is: "only-called" } };
}

/** The test ends by making one call again, so a count of one shows that the work is not done twice. */
function isRepeated(trace: Trace): boolean {
  return endsWithRepeat(trace, ({ value }) => nameOf(value));
}

/** With no arguments to pin, the number of calls is all that there is to say. */
function takesNothing({ lookup, trace, curious }: Grading, double: Value): boolean {
  const replaced = curious ? trace.doubles.find((use) => use.double === double)?.target : undefined;
  return replaced !== undefined && lookup.functionOf(replaced)?.node.params.length === 0;
}

/** A check that a double was not called, which would not notice a call. */
function cannotSeeCalls({ lookup, trace, seen }: Grading, double: Value): Grade | undefined {
  const at = seen.effect?.method;
  if (at !== undefined) {
    const [method, ...args] = (seen.given as Sourced[]).slice(at);
    const name = textOf(method?.value) ?? "";
    const allowed = trace.observations.filter(
      (other) =>
        other.expectation && other.subject.value === seen.subject.value && textOf(other.given?.[0]?.value) === name,
    );
    // Such a mock fails by itself on a call that nothing allows.
    if (allowed.length === 0) return undefined;
    const tooFew = (count = 0): boolean => args.length < count;
    const counted = args.every(({ node }) => node.kind !== "operator" || node.op !== "spread");
    const fixed = (): number | undefined =>
      lookup.functionOf(read(double, name))?.node.params.filter(({ rest }) => !rest).length;
    if (counted && allowed.every((other) => tooFew(other.args?.length)) && tooFew(fixed()))
      return { strength: "tautology", reason: { is: "matches-no-call", name } };
  }
  if (seen.after > 0 || seen.region || trace.exposed || trace.doubles.some((use) => use.double)) return undefined;
  const owners: Value[] = double.kind === "double" ? outwards<Owned>(double as Owned) : [double];
  const handedLater = trace.calls.some((call) => involves(call.value, (part) => owners.includes(part)));
  return handedLater ? { strength: "tautology", reason: { is: "checked-too-early" } } : undefined;
}

export function ofDouble({ trace, seen }: Grading, atom: Atom): Grade | undefined {
  const { subject, origin } = atom;
  if (origin & (PRODUCTION | OUTSIDE) || !(origin & (DOUBLE | LOCAL))) return undefined;
  if (trace.testsHelper && trace.calls.length === 0) return REAL;
  // Production code can set a double's members, and change whatever a helper's result shares with it.
  const value = unaliased(subject.value);
  // A spy passes each call on, so its record is the real code's.
  if (value.kind === "double" && value.real && !value.answer && !value.implementation) return REAL;
  const direct = involves(value, (part) => part.kind === "result" && part.callee.kind === "double");
  if (seen.after > 0 && !direct && (origin & DOUBLE || trace.exposed || trace.defined.length > 0)) return REAL;
  const answer = value.kind === "result" && value.callee.kind === "double" ? value.callee.answer : undefined;
  if (seen.after > 0 && answer && wouldFail(atom, answer)) return REAL;
  return { strength: "mocked", reason: { is: origin & DOUBLE ? "mock-answer" : "copy-in-test" } };
}
