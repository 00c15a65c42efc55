import { unaliased } from "../flow/origin.js";
import { nameOf, result, type Sourced, type Value } from "../flow/values.js";
import type { Kind, KindNote } from "../model/library.js";
import type { Node } from "../model/tree.js";
import type { Grading } from "./strength.js";

/** What kind of value a check looks at: from the library tables, the syntax, or the production code that gives it. */

/** Whether it is written with literals alone. */
export function isConstant(node: Node): boolean {
  if (node.kind === "operator") return node.operands.every(isConstant);
  if (node.kind === "collection") return !node.type && node.entries.every((entry) => isConstant(entry.value));
  return node.kind === "literal";
}

/** The value whose method gave this one. */
export function receiverOf(value: Value): Value | undefined {
  if (value.kind === "operation") return unaliased((value.operands[0] as Sourced).value);
  return value.kind === "result" && value.callee.kind === "read" ? unaliased(value.callee.object) : undefined;
}

/** What the tables say of the member that gave the value, whether or not that holds for its receiver. */
export function noteOn({ lookup }: Pick<Grading, "lookup">, value: Value): KindNote | undefined {
  if (value.stated) return value.stated;
  if (value.kind === "library") return value.meaning ? undefined : lookup.apiKind(value.api);
  const member = value.kind === "result" && !value.optional ? value.callee : value;
  const note = member.kind === "read" ? lookup.memberKind(member.key) : undefined;
  // A status is a field in one library and a method in the next. Any other kind is that of a call's result.
  return member !== value || note?.is === "status" ? note : undefined;
}

/** Whether the tables give that kind to any member or function with the value's name. */
export function isNamedAs({ lookup }: Pick<Grading, "lookup">, value: Value, kind: Kind): boolean {
  return lookup.memberKind(nameOf(value))?.is === kind;
}

function isBuiltIn(grading: Grading, value: Value): boolean {
  if (kindOf(grading, value) === "list") return true;
  const shape = grading.curious || value.kind === "structure" ? grading.lookup.shapeOf(value)?.shape : undefined;
  // An object literal may have methods of its own.
  return shape === "text" || (shape === "collection" && !value.members);
}

function yields(node: Node): boolean {
  switch (node.kind) {
    case "operator":
      return node.op === "yield";
    case "block":
    case "loop":
    case "try":
      return node.body.some(yields);
    case "branch":
      return node.consequent.some(yields) || node.otherwise.some(yields);
    default:
      return false;
  }
}

/** A method that answers yes or no, read from an object of a known class. Any other may be there to be seen to exist. */
function isUncalledPredicate({ lookup }: Grading, value: Value): boolean {
  if (value.kind !== "read" || lookup.shapeOf(value)?.definition !== true) return false;
  const method = lookup.functionOf(value)?.node;
  return (
    method !== undefined &&
    !method.decorators?.length &&
    lookup.shapeOf(result(value, [], value.origin))?.shape === "boolean"
  );
}

function ofProduction(grading: Grading, value: Value): Kind | undefined {
  const { lookup } = grading;
  if (lookup.shapeOf(value)?.shape === "unsigned") return "count";
  if (value.kind !== "result") return isUncalledPredicate(grading, value) ? "function" : undefined;
  // A method that is only found by its name may be another one.
  const receiver = receiverOf(value);
  const called = !receiver || lookup.shapeOf(receiver)?.type ? lookup.functionOf(value.callee)?.node : undefined;
  if (!called || called.decorators?.length || value.optional) return undefined;
  if (called.body.some(yields)) return "generator";
  return called.async && !value.awaited ? "promise" : undefined;
}

export function kindOf(grading: Grading, given: Value): Kind | undefined {
  const value = unaliased(given);
  const note = noteOn(grading, value);
  if (note?.later && !value.awaited) return "promise";
  if (note) return !note.ofBuiltIn || isBuiltIn(grading, receiverOf(value) as Value) ? note.is : undefined;
  if (value.kind === "operation") {
    const isSum = value.op === "+" && value.operands.every((operand) => kindOf(grading, operand.value) === "count");
    return value.op === "length" || isSum ? "count" : undefined;
  }
  if (value.kind === "library") return value.meaning?.does?.is === "check" ? "function" : undefined;
  return grading.curious ? ofProduction(grading, value) : undefined;
}

/** Whether it is a status, or a status with a default for when there is none. */
export function isStatus(grading: Grading, given: Value): boolean {
  const value = unaliased(given);
  if (value.kind !== "operation") return noteOn(grading, value)?.is === "status";
  const [first, ...others] = value.operands as [Sourced, ...Sourced[]];
  return value.op !== "length" && others.every(({ node }) => isConstant(node)) && isStatus(grading, first.value);
}
