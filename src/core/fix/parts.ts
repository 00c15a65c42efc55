import { isErrorName } from "../grade/names.js";
import type { Seen, Step } from "../model/fix.js";

/** Reading a value that a test held. */

/** The parts of a value, by a key that is the same in every run. */
export function partsOf(seen: Seen): Map<string | number, { step: Step; seen: Seen }> {
  if (seen.is === "list")
    return new Map(seen.items.map((item, name) => [name, { step: { by: "index", name }, seen: item }]));
  if (seen.is === "ok" || seen.is === "some") return new Map([["", { step: { by: seen.is }, seen: seen.value }]]);
  if (seen.is !== "map" && seen.is !== "object") return new Map();
  const by = seen.is === "map" ? "key" : "field";
  return new Map(seen.entries.map(([name, part]) => [name, { step: { by, name }, seen: part }]));
}

export function sizeOf(seen: Seen): number | undefined {
  return seen.is === "list" ? seen.length : seen.is === "map" ? seen.size : undefined;
}

/** Whether it is what a field holds when nothing was put there. */
export function isBlank(seen: Seen): boolean {
  const { value } = seen as { value?: unknown };
  return seen.is === "nothing" || value === "" || value === false || Number(value) === 0 || sizeOf(seen) === 0;
}

/** Whether it has nothing but blanks and white space, at any depth. */
export function isVoid(seen: Seen): boolean {
  const parts = [...partsOf(seen).values()];
  return parts.length > 0 ? parts.every((part) => isVoid(part.seen)) : isBlank(seen);
}

/** Undefined if the value has no such part. */
export function partAt(seen: Seen | undefined, path: Step[]): Seen | undefined {
  const partIn = (whole: Seen | undefined, { name }: Step): Seen | undefined =>
    whole && [...partsOf(whole).values()].find(({ step }) => step.name === name)?.seen;
  return path.reduce(partIn, seen);
}

/** Its texts and messages, at any depth. */
export function textsIn(seen: Seen): string[] {
  if (seen.is === "text" || seen.is === "error") return [seen.value];
  return [...partsOf(seen).values()].flatMap((part) => textsIn(part.seen));
}

/** Whether a key or a word names an error. `e` and `ex` do so only as variables. */
export function saysError(name: string): boolean {
  return name.length > 2 && isErrorName(name);
}
