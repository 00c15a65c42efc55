import { involves, unaliased } from "../flow/origin.js";
import { nameOf, OUTSIDE, PRODUCTION, type Value } from "../flow/values.js";
import type { Lineage } from "../model/terms.js";

/** How constants and settings are spelt. A library may hand them on from the project's files. */
const CONSTANT_NAME = /^[A-Z][A-Z\d_]{2,}$/;

function isDeclared(value: Value): boolean {
  if (value.kind === "reference") return true;
  if (value.kind === "constant") return (value.origin & PRODUCTION) !== 0;
  const isSpecial = value.kind === "read" && value.key.startsWith("__");
  return (value.origin & (PRODUCTION | OUTSIDE)) !== 0 && (isSpecial || CONSTANT_NAME.test(nameOf(value)));
}

function namesIn(value: Value): string[] {
  if (value.kind === "structure" && value.type) return namesIn(value.type);
  return value.kind === "reference" ? value.path : value.kind === "read" ? [value.key] : [];
}

function lineageOf(value: Value | undefined): Lineage {
  const parts: Value[] = [];
  if (value) involves(value, (part) => parts.push(part) === 0);
  return { names: [...new Set(parts.flatMap(namesIn))], declared: parts.some(isDeclared) };
}

export function lineagesOf(subject: Value, expected: Value | undefined): Lineage[] {
  return (expected && unaliased(expected) === unaliased(subject) ? [subject] : [subject, expected]).map(lineageOf);
}
