import type { Lookup, Shape } from "../flow/lookup.js";
import { contentsOf, involves, originOf, rootOf, unaliased } from "../flow/origin.js";
import { outwards, type Region } from "../flow/regions.js";
import type { Observation, Trace } from "../flow/trace.js";
import { constantOf, nameOf, type Operation, PRODUCTION, type Sourced, textOf, type Value } from "../flow/values.js";
import type { Strength } from "../model/facts.js";
import type { Reason, ReasonId } from "../model/reasons.js";
import type { Atom } from "./claims.js";
import { byConstruction } from "./construction.js";
import { gradeCall, isCallRecord, ofDouble } from "./doubles.js";
import { isNamedAs, receiverOf } from "./kinds.js";
import { isErrorName, isStatusName } from "./names.js";
import { callBehind } from "./unit.js";

export interface Grade {
  /** `success` is settled later, by whether it is about the unit under test or about setup. */
  strength: Strength | "success";
  reason?: Reason;
}

export interface Grading {
  lookup: Lookup;
  trace: Trace;
  seen: Observation;
  /** Whether production files may be opened. A test that is real anyway is not worth it. */
  curious: boolean;
}

const REAL: Grade = { strength: "real" };

export function gradeAtom(grading: Grading, atom: Atom): Grade {
  if (grading.seen.lost) return { strength: "inert", reason: grading.seen.lost };
  const subject = likeliest(atom.subject.value);
  if (atom.claim === "compiles" || atom.claim === "snapshot") return REAL;
  if (
    atom.claim === "called" ||
    atom.claim === "called-with" ||
    isCallRecord(grading.trace, subject, atom.subject.node)
  )
    return gradeCall(grading, atom);
  const grade = byConstruction(grading, atom) ?? ofDouble(grading, atom) ?? byClaim(grading, atom, subject);
  const source = subject.kind === "read" ? subject.object : subject;
  // A helper that compares, and returns an error of its own on a mismatch.
  const ownError = (option: Value): boolean => option.kind !== "constant" && !rootOf(option);
  if (
    grade.strength === "success" &&
    subject.kind === "choice" &&
    subject.origin !== 0 &&
    subject.options.some(ownError)
  )
    return REAL;
  if (grade.strength === "success" && isNamedAs(grading, source, "file-facts"))
    return { strength: "ran", reason: { is: "only-exists" } };
  // In a callback that must run, it shows at least that production code got that far.
  const awaited = grade.strength === "hollow" && (grading.trace.planned || grading.trace.waits);
  return awaited && outwards(grading.seen.region).some((region) => region.kind === "callback")
    ? { ...grade, strength: "ran" }
    : grade;
}

/** A variable that is assigned on several paths is taken at its last value, unless a path leaves a constant in it. */
function likeliest(value: Value): Value {
  const inner = unaliased(value);
  const plain =
    inner.kind === "choice" &&
    !inner.condition &&
    inner.options.every(({ kind }) => kind === "result" || kind === "reference");
  return plain ? (inner.options.at(-1) as Value) : inner;
}

function optionsOf(value: Value): Value[] {
  return value.kind === "choice" ? value.options : [];
}

function byClaim(grading: Grading, atom: Atom, subject: Value): Grade {
  const { claim, negated, expected } = atom;
  const wanted = expected && constantOf(unaliased(expected.value));
  const ran = (is: ReasonId): Grade => ({ strength: "ran", reason: { is } });
  switch (claim) {
    case "succeeds":
      // To finish within a time limit is a claim of its own.
      return negated || (subject.deadline && !grading.seen.incidental) ? REAL : { strength: "success" };
    case "throws":
      return negated ? ran(grading.seen.reached ? "only-calls-back" : "only-no-throw") : REAL;
    case "exists":
      // The `exists()` of a production object is its own predicate.
      return negated ||
        isOwnFile(grading.trace, subject) ||
        isFilter(grading.lookup, subject) ||
        (subject.kind === "result" && subject.callee.kind === "reference" && /^[A-Z]/.test(nameOf(subject)))
        ? REAL
        : ran("only-exists");
    case "empty":
      return negated &&
        !isOwnItem(subject) &&
        !(
          isOwnLog(subject) &&
          contentsOf(subject).length > 0 &&
          contentsOf(subject).every((item) => !(originOf(item) & PRODUCTION))
        ) &&
        !isFilter(grading.lookup, subject) &&
        !isErrorName(nameOf(subject)) &&
        !isErrorName(subject.label ?? "")
        ? ran("only-not-empty")
        : REAL;
    case "status":
      return !negated && (!expected || isSuccessCode(wanted)) && !isWholeAnswer(grading, subject)
        ? ran("only-success-status")
        : REAL;
    case "equals":
    case "identical": {
      const status = !negated && isSuccessCode(wanted) && isStatusName(nameOf(subject));
      const exit = wanted !== 0 || !/^(status|code)$/.test(nameOf(subject)) || grading.trace.spawns;
      return status && exit && !isWholeAnswer(grading, subject) ? ran("only-success-status") : REAL;
    }
    case "present":
    case "truthy":
      return gradePresence(grading, atom, subject);
    case "type":
      return negated ? REAL : gradeType(grading, atom, subject);
    default:
      return REAL;
  }
}

/** A list of the test's own, which is empty unless its callback is called. */
function isOwnLog(value: Value): boolean {
  return value.kind === "structure" && value.open === true && value.written?.node.entries.length === 0;
}

/** A member of each item of the project's own data. That none is empty is a rule about that data, and no output. */
function isOwnItem(value: Value): boolean {
  return value.kind === "read" && (value.key === "" ? value.object.kind === "reference" : isOwnItem(value.object));
}

/** A status is all that production code gives if a function works it out, or if the test's own handler writes the rest. */
function isWholeAnswer(grading: Grading, status: Value): boolean {
  const call = status.kind === "operation" && status.op === "unwrap" ? callBehind(status) : status;
  if (call?.kind === "result" && call.callee.kind === "reference" && call.args.length > 0) return true;
  return (grading.trace.servesItself && grading.seen.region?.kind !== "callback") || isOfNewObject(grading, status);
}

/** The test has only made the object that has this status, so there is no request whose output it could check. */
function isOfNewObject({ lookup, trace, curious }: Grading, status: Value): boolean {
  const member = status.kind === "result" ? status.callee : status;
  if (!curious || member.kind !== "read") return false;
  const owner = unaliased(member.object);
  const isNew = owner.kind === "structure" ? owner.written !== undefined : lookup.shapeOf(owner)?.constructed === true;
  return isNew && trace.calls.every(({ phase, value }) => phase !== "body" || value === owner || value === status);
}

/** The test has worked on that file itself, so the claim is that production code spares it. */
function isOwnFile({ fates }: Trace, path: Value): boolean {
  const worksOnIt = (call: Value): boolean =>
    call.kind === "result" &&
    !rootOf(call.callee) &&
    [receiverOf(call), ...call.args.slice(0, 1).map(({ value }) => unaliased(value))].includes(path);
  return [...(fates?.dropped ?? [])].some(worksOnIt);
}

function isSuccessCode(value: unknown): boolean {
  return value === 0 || value === 200;
}

/** `err`, `result.error`: of an error, presence is the claim and absence is success. */
function isError({ lookup, curious }: Grading, { node, value }: Sourced): boolean {
  const inner = unaliased(value);
  if (
    (node.kind === "name" && isErrorName(node.name)) ||
    (inner.kind !== "result" && isErrorName(nameOf(inner))) ||
    isErrorName(inner.label ?? "")
  )
    return true;
  if (!lookup.dialect.errorValues || !curious) return inner.kind === "unknown" && inner.caught === true;
  const shape = lookup.shapeOf(inner);
  return shape?.shape === "nothing" && shape.fallible === true;
}

function gradePresence(grading: Grading, atom: Atom, subject: Value): Grade {
  const { lookup, curious } = grading;
  if (isError(grading, atom.subject)) {
    const returned = lookup.dialect.errorValues || (subject.kind === "read" && subject.argument);
    if (atom.negated && subject.kind === "unknown") return { strength: "ran", reason: { is: "only-no-throw" } };
    return atom.negated && returned ? { strength: "success" } : REAL;
  }
  const isAssured = ({ condition, holds }: Region): boolean =>
    holds === true && condition?.value === atom.subject.value;
  if (!atom.negated && atom.claim === "truthy" && grading.seen.region && isAssured(grading.seen.region))
    return { strength: "hollow", reason: { is: "only-truthy" } };
  const options = [subject, ...optionsOf(unaliased(atom.subject.value))];
  if (atom.negated || subject.kind === "choice" || subject.kind === "constant") return REAL;
  if (options.some((option) => mayFindNothing(grading, option))) return REAL;
  if (isOwnLog(subject) && lookup.dialect.emptyIsFalse && atom.claim === "truthy") return REAL;
  // An object of the test's own has the member only if production code added it.
  if (subject.kind === "structure" && subject.type?.kind === "class" && asksForMember(grading.seen)) return REAL;
  if (atom.claim === "present")
    return spellsItsKey(lookup, atom.subject) || isNamedAs(grading, subject, "answer")
      ? REAL
      : { strength: "hollow", reason: { is: "only-present" } };
  // What a test library renders or mounts is an object.
  const mounted = subject.kind === "library" || isNamedAs(grading, subject, "mounted");
  if (mounted && !lookup.dialect.booleanConditions) return { strength: "hollow", reason: { is: "only-truthy" } };
  const shape = curious && !lookup.dialect.booleanConditions ? lookup.shapeOf(subject) : undefined;
  if (!shape || shape.shape === "boolean" || shape.shape === "nothing" || shape.shape === "abstract") return REAL;
  if (subject.kind === "result" && shape.shape === "number" && lookup.givesFlag(subject)) return REAL;
  // A production class may define its own truth.
  const type = shape.type?.();
  if (type?.kind === "class" && type.node.members.some(({ key }) => lookup.dialect.truthMethods?.includes(key)))
    return REAL;
  // A function that returns its error has refused.
  if (type && (type.kind !== "class" || (shape.optional && isErrorName(type.node.name)))) return REAL;
  return { strength: "hollow", reason: { is: "only-truthy" } };
}

export function asksForMember({ subject }: Observation): boolean {
  return involves(subject.value, (part) => part.kind === "operation" && part.op === "has-member");
}

/** `schemas["Address"]` and `map.get::<Address>()`, where the key is the claim. */
function spellsItsKey(lookup: Lookup, subject: Sourced): boolean {
  const { node } = subject;
  const text = lookup.sourceOf(subject);
  if (node.kind === "member") return !/^-?\d+$/.test(String(node.key)) && text.endsWith("]");
  return lookup.dialect.lookupByType?.test(text) === true;
}

/** What a comprehension or a `filter` has picked out, so that the condition is the claim. */
function isFilter(lookup: Lookup, value: Value): boolean {
  if (value.kind === "structure") return value.filtered === true;
  if (value.kind === "result") {
    const [kind, receiver] = [lookup.memberKind(nameOf(value))?.is, receiverOf(value)];
    // `first()`, `count()` and the like say what the query found.
    if (value.args.length === 0) return receiver !== undefined && isFilter(lookup, receiver);
    return kind === "selection" || (kind === "first" && value.args.some((arg) => isFilter(lookup, arg.value)));
  }
  return (
    value.kind === "operation" &&
    (value.operands.some(({ node }) => node.kind === "function") || isGathered(lookup, value))
  );
}

/** A selection that has only been copied or collected since. */
function isGathered(lookup: Lookup, { by, operands: [source, ...others] }: Operation): boolean {
  if (lookup.memberKind(by ?? "")?.is === "selection") return true;
  const inner = unaliased((source as Sourced).value);
  return others.length === 0 && inner.kind === "operation" && isGathered(lookup, inner);
}

/** Whether the value was looked up by a key, so that its being there is the claim. */
function isLookup(lookup: Lookup, value: Value): boolean {
  if (isFilter(lookup, value) || value.stated?.is === "answer") return true;
  if (value.kind === "operation")
    return value.op === "lookup" && value.operands.length > 1 && !value.operands.at(-1)?.name;

  if (value.kind === "read")
    return value.keyed === true || /[^\w$]/.test(value.key) || (value.key === "0" && isLookup(lookup, value.object));
  if (value.kind !== "result" || value.args.length === 0) return lookup.memberKind(nameOf(value))?.is === "answer";
  const [key] = value.args as [Sourced];
  if (isNamedAs({ lookup }, value, "module")) return false;
  // A library's function is known by its key alone. Production code must be a method, which has something to look in.
  if (!(value.callee.origin & PRODUCTION)) return key.name === undefined && isKey(key);
  // A key that came from elsewhere in the result must lead somewhere.
  const followed = (originOf(key.value) & PRODUCTION) !== 0 && unaliased(key.value).kind === "read";
  return value.callee.kind === "read" && value.args.length === 1 && (isKey(key) || followed);
}

/** What always gives a value looks nothing up. */
function mayFindNothing({ lookup, curious }: Grading, subject: Value): boolean {
  if (!isLookup(lookup, subject)) return false;
  const returned = curious && subject.kind === "result" ? lookup.shapeOf(subject) : undefined;
  return !returned || returned.shape === "abstract" || (returned.optional === true && !returned.fallible);
}

function isKey({ value }: Sourced): boolean {
  // The call that is given a column of a table is taken to have a hand in it.
  if (value.kind === "choice" && value.options.every(({ kind }) => kind === "constant")) return true;
  return involves(value, (part) => textOf(part) !== undefined) && !(originOf(value) & PRODUCTION);
}

/** Go names a type by a value of it. */
function typeIn({ expected }: Atom): Value | undefined {
  const given = expected && unaliased(expected.value);
  return (given?.kind === "structure" && given.type) || given;
}

/** What a check on a built-in type says that the value is. A variable that is only spelt like one is none. */
export function shapeStatedBy(atom: Atom): Shape | undefined {
  if (atom.claim === "type" && typeIn(atom)?.kind === "structure") return { shape: "collection" };
  return BUILT_IN_TYPES.find(([pattern]) => pattern.test(typeNamedBy(atom)))?.[1];
}

export function typeNamedBy(atom: Atom): string {
  const type = atom.claim === "type" ? typeIn(atom) : undefined;
  return (type?.kind === "library" ? type.name : textOf(type)) ?? "";
}

const BUILT_IN_TYPES: [RegExp, Shape][] = [
  [/^(str|string|bytes)$/i, { shape: "text" }],
  [/^(int|float|number)$/i, { shape: "number" }],
  [/^bool(ean)?$/i, { shape: "boolean" }],
  [/^(list|array|dict|tuple|set)$/i, { shape: "collection" }],
  [/^object$/i, { shape: "abstract" }],
  [/^function$/i, { shape: "named", definition: true }],
];

function gradeType(grading: Grading, atom: Atom, subject: Value): Grade {
  const { lookup, curious } = grading;
  const hollow: Grade = { strength: "hollow", reason: { is: "only-type" } };
  const [type, stated] = [typeIn(atom), shapeStatedBy(atom)];
  if (isErrorName(nameOf(subject))) return REAL;
  // The test's own input, which production code may have converted in place.
  const holdsIt = (given: Value): boolean =>
    given.kind === "structure" && given.written !== undefined && contentsOf(given).includes(subject);
  const isInput = atom.subject.node.kind === "member" && [...grading.trace.touched].some(holdsIt);
  if (isInput || (subject.kind === "constant" && subject.holder)) return REAL;
  // A search that finds nothing still gives its list.
  const listed = stated?.shape === "collection" && subject.kind === "result";
  if (!listed && mayFindNothing(grading, subject)) return REAL;
  const shape = curious ? lookup.shapeOf(subject) : undefined;
  // A function that gives `true` or a message has chosen when it gives a string.
  if (shape?.shape === "abstract" || (shape?.shape === "boolean" && stated?.shape === "text")) return REAL;
  if (!type || stated) return hollow;
  // For any other type, choosing it may be the behaviour, unless the function can give nothing else.
  if (subject.kind === "reference") return REAL;
  const declared = shape?.type?.().kind === "class" && shape.type() === lookup.definitionOf(type);
  return (subject.kind === "result" && subject.callee === type) || declared ? hollow : REAL;
}
