import type { Guard } from "../core/guards/guard.js";
import { objectToId } from "./rule-ids.js";
import { fields, glob, holds, listOf, Mistake, oneOf, type Shape, text } from "./shapes.js";

const pattern: Shape = (value, path) => {
  text(value, path);
  let matchesNothing: boolean;
  try {
    matchesNothing = new RegExp(value as string).test("");
  } catch (error) {
    throw new Mistake(path, (error as Error).message);
  }
  holds(() => !matchesNothing, "a regular expression that does not match empty text")(value, path);
};

const placedSample = fields("key", new Map(Object.entries({ file: text, text })), ["file", "text"]);
const sample: Shape = (value, path) => (typeof value === "object" ? placedSample : text)(value, path);
const samples: Shape = (value, path) => {
  holds(() => [value].flat().length > 0, "at least one sample")(value, path);
  (Array.isArray(value) ? listOf(sample) : sample)(value, path);
};

export function guardsShape(detectorIds: string[]): Shape {
  const taken = new Set<unknown>(detectorIds);
  const id: Shape = (value, path) => {
    const wanted = objectToId(value) ?? (taken.has(value) ? "used by no other guard or detector" : undefined);
    holds(() => !wanted, wanted ?? "")(value, path);
    taken.add(value);
  };
  const shapes: Record<keyof Guard, Shape> = {
    id,
    severity: oneOf("error", "warning"),
    files: listOf(glob),
    allow: listOf(glob),
    forbid: listOf(pattern),
    in: oneOf("text", "code"),
    forbidImports: listOf(text),
    allowImports: listOf(text),
    message: text,
    fix: text,
    mustFire: samples,
    mustStaySilent: samples,
  };
  const guard = fields("key", new Map(Object.entries(shapes)), [
    "id",
    "files",
    "message",
    "mustFire",
    "mustStaySilent",
  ]);
  return listOf((value, path) => {
    guard(value, path);
    const { forbid, forbidImports } = value as Guard;
    if (!forbid && !forbidImports) throw new Mistake(path, `${path.join(".")} needs "forbid" or "forbidImports"`);
  });
}
