import { argument } from "../flow/libraries.js";
import type { Lookup } from "../flow/lookup.js";
import { contentsOf, unaliased } from "../flow/origin.js";
import { constantOf, nameOf, type Sourced, textOf, type Value } from "../flow/values.js";
import type { Claim, Kind } from "../model/library.js";
import type { ReasonId } from "../model/reasons.js";
import type { Atom } from "./claims.js";
import { isConstant, isStatus, kindOf, noteOn, receiverOf } from "./kinds.js";
import type { Grade, Grading } from "./strength.js";

/** Holds a matcher against the kind of value that it is given: some pairs pass whatever the value is. */

type Judge = (grading: Grading, atom: Atom) => Grade | undefined;

export function tautology(is: ReasonId, name?: string): Grade {
  return { strength: "tautology", reason: { is, name } };
}

function ran(is: ReasonId): Grade {
  return { strength: "ran", reason: { is } };
}

const ALWAYS_THERE: Partial<Record<Kind, string>> = {
  generator: "generator",
  list: "list",
  locator: "locator",
  page: "locator",
};

const presence: Judge = (grading, { claim, negated, subject }) => {
  if (negated) return undefined;
  const { seen, trace } = grading;
  const kind = kindOf(grading, subject.value);
  const { node } = subject;
  if (kind && ALWAYS_THERE[kind]) return tautology("always-there", ALWAYS_THERE[kind]);
  if (kind === "root") return tautology("on-every-page");
  // A promise that is kept in a variable, and seen to be there, may be meant as a promise.
  if (kind === "promise" && (node.kind === "call" || (claim === "truthy" && node.kind === "name")))
    return tautology("promise-itself");
  // Several such checks in a row list the methods that an object has.
  const alone = (): boolean =>
    trace.observations.every(
      (other) => other === seen || other.claim !== "truthy" || other.subject.node.kind !== "member",
    );
  if (kind === "function" && claim === "truthy" && alone()) return tautology("function-itself");
  const absent = seen.effect?.absent;
  if (kind === "nullable" && absent === "undefined") return tautology("other-absence", "null");
  return kind === "optional" && absent === "null" ? tautology("other-absence", "undefined") : undefined;
};

const lowerBound: Judge = (grading, { claim, subject, expected }) => {
  const bound = constantOf(expected?.value);
  if (typeof bound !== "number" || bound > 0 || (bound === 0 && claim === "greater")) return undefined;
  if (kindOf(grading, subject.value) === "count") return tautology("never-negative");
  return grading.trace.spawns && isStatus(grading, subject.value) ? ran("any-status") : undefined;
};

function isEmptyPattern({ lookup, curious }: Grading, { subject, pattern }: Atom, expected: Sourced): boolean {
  const { node } = expected;
  // A list may well hold an empty text.
  if (node.kind === "literal" && node.value === "")
    return pattern === "text" || (curious && lookup.shapeOf(subject.value)?.shape === "text");
  if (node.kind !== "collection" || node.entries.length > 0) return false;
  // An empty list, where keys are matched, matches only an empty list.
  return pattern === "items" || (pattern === "keys" && !lookup.sourceOf(expected).startsWith("["));
}

const containment: Judge = (grading, atom) => {
  const { negated, subject, expected } = atom;
  // That a search found something is a claim on what it searched.
  if (!expected) return presence(grading, atom);
  if (negated) {
    const crash = grading.trace.spawns && grading.lookup.dialect.crashReport?.test(textOf(expected.value) ?? "");
    return crash ? ran("only-no-throw") : undefined;
  }
  if (isEmptyPattern(grading, atom, expected)) return tautology("empty-pattern");
  if (!isStatus(grading, expected.value)) return undefined;
  const accepted = contentsOf(unaliased(subject.value)).map(constantOf);
  return accepted.includes(200) || (grading.trace.spawns && accepted.includes(0)) ? ran("any-status") : undefined;
};

/** Whether the method is called on that very expression, and not on a copy of it. */
function isCalledOn({ lookup, trace }: Grading, value: Value, other: Sourced): boolean {
  return trace.calls.some(({ value: given, node, file }) => {
    const callee = given === value && node.kind === "call" ? node.callee : node;
    return (
      callee !== node &&
      callee.kind === "member" &&
      lookup.sourceOf({ node: callee.object, file }) === lookup.sourceOf(other)
    );
  });
}

/** `a.sort() == b.sort()` where sorting gives nothing, and `a` against `a.sort()` where it gives `a`. */
function changedInPlace(grading: Grading, one: Sourced, other: Sourced): Grade | undefined {
  const [value, against] = [unaliased(one.value), unaliased(other.value)];
  if (!noteOn(grading, value)) return undefined;
  const kind = kindOf(grading, value);
  const same =
    kind === "nothing"
      ? noteOn(grading, against)?.is === "nothing"
      : kind === "receiver" && receiverOf(value) === against && isCalledOn(grading, value, other);
  return same ? tautology("changed-in-place", nameOf(value)) : undefined;
}

const sameness: Judge = (grading, { claim, negated, subject, expected }) => {
  if (!expected) return undefined;
  if (!negated) return changedInPlace(grading, expected, subject) ?? changedInPlace(grading, subject, expected);
  // Equal tuples may be one object.
  const fresh = expected.node.kind === "collection" && /^[[{]/.test(grading.lookup.sourceOf(expected));
  return fresh && (claim === "identical" || grading.seen.effect?.identity) ? tautology("fresh-literal") : undefined;
};

const shownPage: Judge = (grading, { negated, subject }) => {
  const kind = grading.seen.effect?.shown && !negated ? kindOf(grading, subject.value) : undefined;
  if (kind === "root") return tautology("on-every-page");
  return kind === "page" ? ran("only-page") : undefined;
};

const JUDGES: Partial<Record<Claim, Judge>> = {
  present: presence,
  truthy: presence,
  "at-least": lowerBound,
  greater: lowerBound,
  contains: containment,
  equals: sameness,
  identical: sameness,
  satisfies: shownPage,
};

/** `assertTrue(total, 3)`: a message is a text, so a number or a list in its place was meant to be compared. */
function expectedAsMessage({ lookup, seen }: Grading): Grade | undefined {
  const message = seen.given && argument(seen.given, seen.effect?.message);
  if (!message || seen.negated) return undefined;
  const { node } = message;
  const number = node.kind === "literal" && typeof node.value === "number";
  if (!number && !(node.kind === "collection" && isConstant(node))) return undefined;
  const shape = lookup.shapeOf(seen.subject.value)?.shape;
  const content = shape === "number" || shape === "unsigned" || shape === "collection";
  return content
    ? { strength: "hollow", reason: { is: "expected-as-message", name: lookup.sourceOf(message) } }
    : undefined;
}

export function byKind(grading: Grading, atom: Atom): Grade | undefined {
  return JUDGES[atom.claim]?.(grading, atom) ?? expectedAsMessage(grading);
}

/** Whether what production code returns may yet show that a claim which looks real is not. */
export function dependsOnKind(lookup: Lookup, { claim, subject, expected }: Atom): boolean {
  if (!expected) return claim === "contains" && unaliased(subject.value).stated?.ofBuiltIn === true;
  const wanted = constantOf(expected.value);
  if (claim === "contains") return wanted === "";
  if (claim === "greater") return typeof wanted === "number" && wanted < 0;
  return (
    claim === "equals" &&
    [subject, expected].some(({ value }) => value.kind === "result" && lookup.memberKind(nameOf(value))?.ofBuiltIn)
  );
}
