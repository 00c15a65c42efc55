import type { Machine } from "./machine.js";
import { involves, unaliased } from "./origin.js";
import { noteUnknown } from "./record.js";
import type { Place } from "./regions.js";
import { nameOf, type Read, type Sourced, textOf, type Value } from "./values.js";

/** No accusation without a full reading: a call of test code that we could not find makes the test unknown. */

function isUnresolved(value: Value): boolean {
  const inner = unaliased(value);
  if (inner.kind === "read") return isUnresolved(inner.object);
  return inner.kind === "unknown" && inner.unresolved === true;
}

/** Whether the value is known to come from a library or from production code, and so is of no helper's class. */
function isAccountedFor(value: Value): boolean {
  const inner = unaliased(value);
  switch (inner.kind) {
    case "read":
      return isAccountedFor(inner.object);
    case "result":
      return isAccountedFor(inner.callee);
    case "operation":
      return inner.operands.slice(0, 1).every((operand) => isAccountedFor(operand.value));
    case "choice":
      return inner.options.every(isAccountedFor);
    case "structure":
      return inner.type === undefined || isAccountedFor(inner.type);
    case "class":
      // What it does not define, it inherits.
      return inner.bases.length > 0 && inner.bases.every(isAccountedFor);
    default:
      return inner.kind !== "unknown";
  }
}

/** Whether test code has a method of that name, which the object that we lost track of may well have. */
function mayBeHelper(m: Machine, { object, key, extension }: Read): boolean {
  // The search is only worth it for a test that is about to be accused.
  if (!m.thorough || key === "" || extension || isAccountedFor(object)) return false;
  const { workspace } = m.project;
  return workspace.findMethod(key, m.file).some((id) => workspace.role(id) === "support");
}

export function noteGap(m: Machine, callee: Value, place: Place): void {
  if (m.phase !== "body") return;
  if (isUnresolved(callee) || (callee.kind === "read" && mayBeHelper(m, callee)))
    noteUnknown(m, place, `it calls ${nameOf(callee) || "a function"}, whose definition was not found`);
}

const SCRIPT_WITH_ASSERTION = /[\n;][ \t]*(assert |raise (SystemExit|AssertionError)\b)/;

/** A test may write a script and have it run, so an assertion in a text may be its check. */
export function noteScript(m: Machine, args: Sourced[], place: Place): void {
  const isScript = (part: Value): boolean => SCRIPT_WITH_ASSERTION.test(textOf(part) ?? "");
  if (m.thorough && m.phase === "body" && args.some(({ value }) => involves(value, isScript)))
    noteUnknown(m, place, "it hands on a script that holds an assertion");
}
