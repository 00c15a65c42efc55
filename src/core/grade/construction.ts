import { involves, originOf, unaliased } from "../flow/origin.js";
import { outwards } from "../flow/regions.js";
import { constantOf, PRODUCTION, type Sourced, type Value } from "../flow/values.js";
import type { Node } from "../model/tree.js";
import { type Atom, wouldFail } from "./claims.js";
import { isConstant, receiverOf } from "./kinds.js";
import { byKind, tautology } from "./matchers.js";
import type { Grade, Grading } from "./strength.js";

/** Checks that are true by construction. */

export function byConstruction(grading: Grading, atom: Atom): Grade | undefined {
  const { claim, negated, subject, expected, origin } = atom;
  const value = unaliased(subject.value);
  // An option, such as a message, is not what an assertion that we only know by its name looks at.
  if (claim === "throws" || claim === "exists" || (claim === "satisfies" && subject.name !== undefined))
    return undefined;
  const { trace, seen } = grading;
  if (trace.testsHelper && seen.after === 0 && (seen.helper || !isSpeltOut(subject))) return undefined;
  if (origin === 0) return isDecidedByItsType(atom) ? undefined : ofLiterals(grading, atom);
  const ofKind = byKind(grading, atom);
  if (ofKind) return ofKind;
  if ((claim === "equals" || claim === "identical") && !negated && expected)
    return ofSameness(grading, subject, expected);
  if (negated || (claim !== "present" && claim !== "truthy")) return undefined;
  if (claim === "truthy" && subject.node.kind === "collection" && subject.node.entries.length > 0)
    return tautology("filled-literal");
  if (value.kind === "operation" && value.op === "concat" && subject.node.kind === "operator")
    return tautology("text-literal");
  if (value.kind === "double" && !value.parent && subject.node.kind === "name") return tautology("fresh-mock");
  const inHandler = outwards(seen.region).some((region) => region.condition?.value === value);
  return inHandler && value.kind === "unknown" && value.caught ? tautology("caught-error") : undefined;
}

/** The production types of the literals that a value may be. A constant stands for its own, which has no name here. */
function productionTypesOf(given: Value): Value[] {
  const value = unaliased(given);
  if (value.kind === "choice") return value.options.flatMap(productionTypesOf);
  const type = value.kind === "structure" ? value.type : value;
  return type && (type.origin & PRODUCTION || (type.kind === "constant" && type.typed)) ? [type] : [];
}

/** A literal that is held against another type is judged by its methods: it has an interface, or an error has a text. */
function isDecidedByItsType({ claim, subject, expected }: Atom): boolean {
  if (!expected) return false;
  const [own, wanted] = [productionTypesOf(subject.value), productionTypesOf(expected.value)];
  const others = own.filter((type) => !wanted.includes(type));
  if (claim === "type") return others.length > 0 || own.length < wanted.length;
  return others.some(({ kind }) => kind !== "constant");
}

/** Whether it is spelt out in the check itself, as `len("abc")` is. */
function isSpeltOut({ node, value }: Sourced): boolean {
  return isConstant(node) || (node.kind === "call" && value.kind === "operation" && value.operands.every(isSpeltOut));
}

function homeOf(value: Value): string | undefined {
  if (value.kind === "structure") return value.written?.file;
  return value.kind === "closure" || value.kind === "class" ? value.scope.module.file : undefined;
}

function ofLiterals({ lookup, trace, seen }: Grading, atom: Atom): Grade {
  const { claim, negated, subject, expected } = atom;
  if (lookup.definesTestLibrary()) return { strength: "real" };
  // A polyfill supplies the methods of built-in values.
  if (trace.loadsForEffect && involves(seen.subject.value, ({ kind }) => kind === "operation"))
    return { strength: "real" };
  // Production code may add a member to every object.
  if (claim === "present" && negated && seen.after > 0 && subject.value.kind === "structure")
    return { strength: "real" };
  const made = unaliased(subject.value);
  if (wouldFail(atom, made)) return { strength: "real" };
  if (
    isSpeltOut(subject) &&
    (!expected || claim === "type" || seen.effect?.value !== undefined || isSpeltOut(expected))
  )
    return tautology("constant");
  // A test kit calls the methods of a fake that it is given.
  if (trace.testsHelper && seen.after > 0 && !isSpeltOut(subject)) return { strength: "real" };
  // What another file made is not the test's own, and an assertion that is given a function may run it.
  const looksAtIt =
    claim === "present" || claim === "truthy" || claim === "type" || claim === "equals" || claim === "identical";
  if ((homeOf(made) ?? subject.file) !== seen.subject.file || (made.kind === "closure" && !looksAtIt))
    return { strength: "real" };
  // A production type has its own `clone`, even if it derives it.
  if (trace.methods.some(({ value }) => receiverOf(value)?.kind === "structure")) return { strength: "real" };
  const unseen = seen.after > 0 && (trace.exposed || trace.defined.some((closure) => !trace.entered.has(closure.node)));
  // Production code holds what a closure captures, and may fail to hand it back whole.
  const carried =
    lookup.dialect.movesCaptures &&
    outwards(seen.region).some(({ kind, origin }) => kind === "callback" && origin & PRODUCTION);
  // Once production code has run, it takes more than our not having seen it reach the value.
  const receiver = trace.test?.declaration?.body.receiver;
  const { node } = subject;
  const isOfTestCase = node.kind === "member" && node.object.kind === "name" && node.object.name === receiver;
  const evident =
    (constantOf(made) !== undefined && !isOfTestCase) ||
    trace.readBack.has(subject.node) ||
    (expected !== undefined && unaliased(subject.value) === unaliased(expected.value));
  const follows = trace.calls.slice(0, seen.after).some(({ phase }) => phase === "body");
  // When the test's own functions run, and so what they have counted, is up to the code that it calls.
  const counted = trace.defined.length > 0 && trace.writes > 0 && trace.otherCalls.length > 0;
  // To use a variable of the file that is still null would throw, so something that we did not see has set it.
  const isUnset = (part: Value): boolean => part !== made && constantOf(part) === null && part.label !== undefined;
  return (trace.exposed && involves(made, isUnset)) || unseen || carried || counted || (follows && !evident)
    ? { strength: "real" }
    : tautology("own-literals");
}

function sameText({ lookup }: Grading, left: Sourced, right: Sourced): boolean {
  const plain = (node: Node): boolean => node.kind === "name" || (node.kind === "member" && plain(node.object));
  const length = left.node.end - left.node.start;
  return (
    length === right.node.end - right.node.start &&
    plain(left.node) &&
    left.node !== right.node &&
    left.node.start !== right.node.start &&
    lookup.sourceOf(left) === lookup.sourceOf(right)
  );
}

function isLiteralBuilt(value: Value): boolean {
  return value.kind === "structure" && value.written !== undefined && originOf(value, true) === 0;
}

function ofSameness(grading: Grading, subject: Sourced, expected: Sourced): Grade | undefined {
  const { lookup, trace } = grading;
  const [left, right] = [unaliased(subject.value), unaliased(expected.value)];
  const readBack = trace.readBack.has(subject.node) !== trace.readBack.has(expected.node);
  const stored = trace.readBack.has(subject.node) ? left : right;
  if (readBack && (left === right || (isLiteralBuilt(left) && isLiteralBuilt(right))) && stored.kind !== "choice") {
    return tautology("read-back");
  }
  // A production object may compute a member anew each time.
  if (
    !sameText(grading, subject, expected) ||
    (subject.node.kind === "member" && left.origin & PRODUCTION && left.kind !== "constant")
  )
    return undefined;
  // An object's equality may be the repository's own code.
  const shape = left.origin & PRODUCTION ? lookup.shapeOf(left)?.shape : undefined;
  const own =
    (originOf(left) & PRODUCTION || (left.kind === "unknown" && left.generated)) &&
    (shape === undefined || shape === "named" || shape === "abstract");
  return own && lookup.dialect.customEquality ? undefined : tautology("compared-with-itself");
}
