import { PastLimit } from "../base/errors.js";
import { MAX_NESTING } from "../base/limits.js";
import type { OperatorName } from "../model/tree.js";
import {
  constant,
  type Operation,
  OUTSIDE,
  PRODUCTION,
  type Reference,
  type Sourced,
  type Value,
  valuesOf,
} from "./values.js";

const MAX_DEPTH = 4;
const MAX_OPTIONS = 400;
const BEYOND = PRODUCTION | OUTSIDE;
const NOTHING: Value[] = [];

/** Operators that look at a value's outside only, and so run none of its type's code. */
const STRUCTURAL = new Set<OperatorName>(["variant", "present", "succeeded", "payload", "unwrap", "same", "reference"]);

/** Operators whose result is the very thing that they were given. */
const ALIASES = new Set<OperatorName>(["same", "reference", "unwrap", "payload", "spread"]);

export function contentsOf(value: Value): Value[] {
  if (value.kind === "choice") return value.options;
  if (value.kind !== "structure") return NOTHING;
  if (!value.members && value.spreads.length === 0) return value.items;
  const contents = value.items.concat(value.spreads);
  if (value.members) for (const member of value.members.values()) contents.push(member);
  return contents;
}

/** The origin of a value with all that it holds. Using a struct whole may run its type's code, unless `inert`. */
export function originOf(value: Value, inert = false, depth = 0): number {
  let { kind, origin } = value;
  if (kind !== "operation" && kind !== "structure" && kind !== "choice") return origin;
  if (value.kind === "structure" && depth >= MAX_DEPTH) return origin | value.held;
  // What lies deeper still may come from anywhere.
  if (depth >= MAX_DEPTH * 2) return origin | BEYOND;
  if (value.kind === "operation" && ALIASES.has(value.op)) {
    for (const operand of value.operands) origin |= originOf(operand.value, inert, depth + 1);
  }
  if (value.kind === "structure" && value.type && !inert) origin |= value.type.origin;
  for (const part of contentsOf(value)) {
    // Production code and libraries outweigh whatever else may be in there.
    if ((origin & BEYOND) === BEYOND) break;
    origin |= originOf(part, inert, depth + 1);
  }
  return origin;
}

export function originOfAll(parts: readonly Sourced[], inert = false): number {
  let origin = 0;
  for (let at = 0; at < parts.length; at++) origin |= originOf((parts[at] as Sourced).value, inert);
  return origin;
}

/** Code of that origin has had the chance to change the value. A bare constant is a copy, and stays as it is. */
export function taint(value: Value, origin: number, byReference = false, depth = 0): void {
  if (value.fixed || (value.kind === "constant" && !byReference)) return;
  if (depth > MAX_NESTING) throw new PastLimit(`its values are nested more than ${MAX_NESTING} deep`);
  switch (value.kind) {
    case "closure":
    case "class":
    case "double":
    case "matcher":
      return;
    case "operation":
      // A reference to a computed value may be one to a slice.
      if (ALIASES.has(value.op) || (byReference && value.op === "compute"))
        for (const operand of value.operands) taint(operand.value, origin, ALIASES.has(value.op), depth + 1);
      // A copy of a list shares its items.
      else if (value.op === "compute" && depth === 0)
        for (const operand of value.operands)
          for (const part of contentsOf(operand.value)) taint(part, origin, false, 1);
      break;
    case "read":
      taint(value.object, origin, false, depth + 1);
      break;
    default:
      if (depth > 0 && (value.origin & origin) === origin) return;
      value.origin |= origin;
      if (value.kind !== "structure" && value.kind !== "choice") return;
      for (const part of contentsOf(value)) taint(part, origin, false, depth + 1);
  }
  value.origin |= origin;
}

function isTyped(value: Value | undefined): boolean {
  return value?.kind === "choice" ? value.options.some(isTyped) : value?.kind === "constant" && value.typed === true;
}

export function operation(op: OperatorName, operands: Sourced[]): Operation {
  const first = operands[0]?.value;
  const counted = first && (op === "length" || op === "empty") ? unaliased(first) : undefined;
  // Counting a plain list runs nothing of what is in it.
  const inert = STRUCTURAL.has(op) || (counted?.kind === "structure" && !counted.type);
  // An alias finds its origin through its operand, which may yet change.
  let origin = first && ALIASES.has(op) ? first.origin : originOfAll(operands, inert);
  // Formatting or measuring a constant of a production type runs that type's code.
  if (op === "compute" ? valuesOf(operands).some(isTyped) : isTyped(counted)) origin |= PRODUCTION;
  return { kind: "operation", origin, label: undefined, op, operands, by: undefined };
}

/** The value behind `&x`, `Some(x)`, `x.clone()` and the like. */
export function unaliased(value: Value): Value {
  let inner = value;
  while (inner.kind === "operation" && ALIASES.has(inner.op) && inner.operands[0]) {
    const next: Value = inner.operands[0].value;
    // The payload of something opaque is a value of its own.
    const opaque = next.kind === "result" || next.kind === "read" || next.kind === "unknown";
    if (opaque && (inner.op === "unwrap" || inner.op === "payload")) break;
    inner = next;
  }
  return inner;
}

/** The value has been waited for, and so has each promise in it. */
export function noteAwaited(value: Value, depth = 0): void {
  const inner = unaliased(value);
  inner.awaited = true;
  if (depth < MAX_DEPTH) for (const part of contentsOf(inner)) noteAwaited(part, depth + 1);
}

/** One of these values, chosen by something of that origin. */
export function choice(values: readonly Value[], origin = 0): Value {
  const first = values[0];
  if (!first && origin === 0) return constant(null);
  if (first && values.length === 1 && origin === 0) return first;
  const flat = new Set<Value>();
  let all = origin;
  for (const value of values) {
    all |= value.kind === "choice" ? value.origin : 0;
    if (value.kind !== "choice") flat.add(value);
    else for (const option of value.options) flat.add(option);
  }
  const options = [...flat];
  if (options.length > MAX_OPTIONS)
    for (const left of options.splice(0, options.length - MAX_OPTIONS)) all |= originOf(left);
  const only = options[0] ?? constant(null);
  if (options.length <= 1 && (only.origin & all) === all) return only;
  return { kind: "choice", origin: all, options };
}

/** Whether the value was computed from one for which `wanted` holds. */
export function involves(value: Value, wanted: (part: Value) => boolean): boolean {
  const seen = new Set<Value>([value]);
  for (const part of seen) {
    if (wanted(part)) return true;
    if (seen.size < MAX_OPTIONS) for (const source of sourcesOf(part)) seen.add(source);
  }
  return false;
}

export function sourcesOf(value: Value): Value[] {
  switch (value.kind) {
    case "read":
      return [value.object];
    case "constant":
      return value.holder ? [value.holder] : [];
    case "calls":
      return [value.double];
    case "result":
      return [value.callee, ...value.args.map((arg) => arg.value), ...(value.returned ? [value.returned] : [])];
    case "operation":
      return value.operands.map((operand) => operand.value);
    default:
      return contentsOf(value);
  }
}

/** The reference that a value is reached from: `Cart` for `new Cart().total`. */
export function rootOf(value: Value): Reference | undefined {
  if (value.kind === "read") return rootOf(value.object);
  if (value.kind === "result") return rootOf(value.callee);
  if (value.kind === "structure") return value.type && rootOf(value.type);
  if (value.kind === "operation") return value.operands[0] && rootOf(value.operands[0].value);
  return value.kind === "reference" ? value : undefined;
}

export function pinsNothing(value: Value): boolean {
  const inner = unaliased(value);
  return inner.kind === "matcher" && (inner.claim === "anything" || inner.claim === "type");
}
