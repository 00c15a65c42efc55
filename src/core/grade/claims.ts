import { contentsOf, originOf, unaliased } from "../flow/origin.js";
import type { Observation } from "../flow/trace.js";
import { constantOf, LOCAL, type Operation, PRODUCTION, type Sourced, type Value } from "../flow/values.js";
import type { Claim, Pattern } from "../model/library.js";
import type { OperatorName } from "../model/tree.js";

/** Every spelling of one claim is brought to one form: `assert len(x) > 0` and `NotEmpty(x)` are the same. */

export interface Atom {
  claim: Claim;
  negated: boolean;
  subject: Sourced;
  expected?: Sourced;
  tolerance?: Sourced;
  pattern?: Pattern;
  origin: number;
  /** It is one part of a conjunction that is itself an alternative. */
  joint?: boolean;
}

/** All of these must hold. An inner list holds when any one of its members does. */
type Clauses = Atom[][];

const OF_OPERATOR: Partial<Record<OperatorName, Claim>> = {
  "==": "equals",
  is: "identical",
  ">": "greater",
  ">=": "at-least",
  "<": "less",
  "<=": "at-most",
  contains: "contains",
  lookup: "contains",
  empty: "empty",
  "instance-of": "type",
  variant: "equals",
  "has-member": "present",
  present: "present",
  succeeded: "succeeds",
  exists: "exists",
};

const MIRRORED: Partial<Record<Claim, Claim>> = {
  equals: "equals",
  identical: "identical",
  close: "close",
  greater: "less",
  less: "greater",
  "at-least": "at-most",
  "at-most": "at-least",
};

export const OPPOSITE: Partial<Record<Claim, Claim>> = {
  greater: "at-most",
  "at-most": "greater",
  less: "at-least",
  "at-least": "less",
};

export function clausesOf({ claim, negated, subject, expected, tolerance, origin, effect }: Observation): Clauses {
  return normalised({ claim, negated, subject, expected, tolerance, origin, pattern: effect?.pattern });
}

function operationOf(value: Value): Operation | undefined {
  const inner = unaliased(value);
  // What a function of the test file returns is judged whole.
  return inner.kind === "operation" && inner.origin !== LOCAL ? inner : undefined;
}

function normalised(atom: Atom): Clauses {
  const { claim, negated, subject, expected } = atom;
  if (claim === "truthy") return truth(atom);
  const matcher = expected && unaliased(expected.value);
  if (matcher?.kind === "matcher" && (claim === "matches" || claim === "equals" || claim === "status")) {
    const { claim: held, tolerance, pattern } = matcher;
    const inner = { ...atom, expected: matcher.expected, tolerance, pattern, negated: negated !== matcher.negated };
    return normalised({ ...inner, claim: held === "anything" ? "present" : held === "matches" ? "satisfies" : held });
  }
  const opposite = OPPOSITE[claim];
  if (opposite && negated) return normalised({ ...atom, claim: opposite, negated: false });
  const mirrored = MIRRORED[claim];
  if (mirrored && expected && isExpectation(subject.value) && !isExpectation(expected.value)) {
    return normalised({ ...atom, claim: mirrored, subject: expected, expected: subject });
  }
  if (claim === "contains" && expected && holdsBothBooleans(subject.value))
    return [[{ ...atom, claim: "type", subject: expected, expected: undefined }]];
  return compared(atom) ?? [[atom]];
}

/** `x in (True, False)` */
function holdsBothBooleans(value: Value): boolean {
  const list = unaliased(value);
  const items = list.kind === "structure" ? contentsOf(list).map((item) => constantOf(unaliased(item))) : [];
  return list.origin === 0 && items.length < 4 && items.includes(true) && items.includes(false);
}

function isExpectation(value: Value): boolean {
  const inner = unaliased(value);
  return inner.kind === "matcher" || constantOf(inner) !== undefined;
}

/** Comparisons with true, null, zero or the empty text say less than their spelling suggests, or something else. */
function compared(atom: Atom): Clauses | undefined {
  const { claim, negated, subject, expected } = atom;
  const wanted = expected && constantOf(unaliased(expected.value));
  const inner = operationOf(subject.value);
  const operand = inner?.operands[0];
  const equality = claim === "equals" || claim === "identical";
  const as = (next: Claim, flipped: boolean, of = subject): Clauses =>
    normalised({ ...atom, claim: next, negated: negated !== flipped, subject: of, expected: undefined });
  if (equality && typeof wanted === "boolean" && inner && inner.op !== "compute" && inner.op !== "lookup")
    return as("truthy", !wanted);
  if (equality && wanted === null && expected?.node.kind === "literal") return as("present", true);
  if (equality && wanted === "" && negated) return as("empty", false);
  if (equality && inner?.op === "type-of" && operand) {
    return wanted === "undefined" ? as("present", true, operand) : [[{ ...atom, claim: "type", subject: operand }]];
  }
  if (claim === "length" && wanted === 0) return as("empty", false);
  if (
    claim === "present" &&
    inner?.op === "lookup" &&
    inner.operands.at(-1)?.name === undefined &&
    inner.operands.length > 1
  )
    return [[{ ...atom, claim: "contains" }]];
  if (inner?.op !== "length" || !operand) return undefined;
  if (equality && expected && unaliased(expected.value) === inner) return undefined;
  if (equality) return normalised({ ...atom, claim: "length", subject: operand });
  const filled = (claim === "greater" && wanted === 0) || (claim === "at-least" && wanted === 1);
  return filled ? as("empty", true, operand) : undefined;
}

function truth(atom: Atom): Clauses {
  const { negated, subject } = atom;
  const value = unaliased(subject.value);
  const of = (part: Sourced, flipped = false): Clauses =>
    truth({
      claim: "truthy",
      negated: negated !== flipped,
      subject: part,
      expected: undefined,
      tolerance: undefined,
      origin: originOf(part.value, true) & atom.origin,
      pattern: undefined,
    });
  // `matches!` and `x ? true : false`
  if (value.kind === "choice" && value.condition && value.options.length === 2) {
    const [first, second] = value.options.map(constantOf);
    if (typeof first === "boolean" && second === !first) return of(value.condition, !first);
  }
  if (value.kind !== "operation" || !operationOf(value)?.operands[0]) return [[atom]];
  const { op, operands } = value;
  const [left, right] = operands as [Sourced, Sourced?];
  if (op === "not") return of(left, true);
  if (op === "and" || op === "or") {
    const sides = operands.map((operand) => of(operand));
    // A conjunction inside an alternative is taken as one more set of alternatives, which errs towards real.
    return (op === "and") !== negated
      ? sides.flat()
      : [sides.flatMap((side) => side.flat().map((one) => ({ ...one, joint: one.joint || side.length > 1 })))];
  }
  if (op === "length") return normalised({ ...atom, claim: "empty", negated: !negated, subject: left });
  if (op === "compute" && (value.by === "all" || value.by === "every") && operands.length <= 2) {
    const each = unaliased((operands.at(-1) as Sourced).value);
    const item = each.kind === "structure" && each.open ? each.items[0] : each;
    if (item?.kind === "operation") return of({ ...subject, value: item });
  }
  // A name that production code supplies is a key to look up.
  const keyed = op === "has-member" && right !== undefined && (right.value.origin & PRODUCTION) !== 0;
  const claim = op === "!=" ? "equals" : keyed ? "contains" : OF_OPERATOR[op];
  if (!claim) return [[atom]];
  const origin = op === "variant" || op === "instance-of" ? originOf(left.value, true) : atom.origin;
  const expected = op === "has-member" ? undefined : right;
  const pattern = value.stated?.is === "text-match" ? "text" : undefined;
  const flipped = negated !== (op === "!=");
  return normalised({ claim, negated: flipped, subject: left, expected, tolerance: undefined, origin, pattern });
}

/** Whether it says only that there was no error. */
export function isSuccessCheck(seen: Observation): boolean {
  return clausesOf(seen)
    .flat()
    .every(({ claim, negated }) => (claim === "succeeds" && !negated) || (claim === "present" && negated));
}

/** If by our reading the check would fail on that value, then something changes the value that we did not see. */
export function wouldFail({ claim, negated, expected }: Atom, value: Value): boolean {
  const [left, right] = [constantOf(value), expected && constantOf(unaliased(expected.value))];
  if (left === undefined) return false;
  if (claim === "equals" || claim === "identical") return right !== undefined && (left === right) === negated;
  return claim === "truthy" ? Boolean(left) === negated : claim === "present" && (left !== null) === negated;
}
