import { isTable, type KeyPath } from "../repo/formats/document.js";
import { nearest } from "./suggest.js";

export class Mistake {
  constructor(
    readonly path: KeyPath,
    readonly problem: string,
  ) {}
}

/** Throws a `Mistake`. A schema library would cost more to load than a one-file audit takes. */
export type Shape = (value: unknown, path: KeyPath) => void;

export function holds(test: (value: unknown) => boolean, wanted: string): Shape {
  return (value, path) => {
    if (!test(value)) throw new Mistake(path, `${path.join(".") || "the configuration"} must be ${wanted}`);
  };
}

export function oneOf(...choices: string[]): Shape {
  return holds((value) => choices.includes(value as string), `one of "${choices.join('", "')}"`);
}

export function listOf(item: Shape): Shape {
  return (value, path) => {
    holds(Array.isArray, "a list")(value, path);
    for (const [index, member] of (value as unknown[]).entries()) item(member, [...path, index]);
  };
}

export function tableOf(item: Shape): Shape {
  return (value, path) => {
    holds(isTable, "an object")(value, path);
    for (const [key, member] of Object.entries(value as object)) item(member, [...path, key]);
  };
}

/** `other` gives the shape of a key that is not listed, if it may stand. */
export function fields(
  noun: "key" | "rule",
  shapes: Map<string, Shape>,
  required: string[] = [],
  other?: (key: string) => Shape | undefined,
): Shape {
  const known = [...shapes.keys()];
  const members = tableOf((value, path) => {
    const key = String(path.at(-1));
    const shape = shapes.get(key) ?? other?.(key);
    if (shape) return shape(value, path);
    const meant = nearest(key, known);
    const listing = noun === "key" ? `The keys are ${known.join(", ")}.` : "`crucible explain` lists the rules.";
    throw new Mistake(path, `unknown ${noun} "${key}". ${meant ? `Did you mean "${meant}"?` : listing}`);
  });
  return (value, path) => {
    members(value, path);
    const missing = required.find((key) => !Object.hasOwn(value as object, key));
    if (missing) throw new Mistake(path, `${path.join(".")} needs "${missing}"`);
  };
}

export const text = holds((value) => typeof value === "string" && value !== "", "a string that is not empty");

export const glob: Shape = (value, path) => {
  text(value, path);
  holds((pattern) => /^[^!].{0,999}$/.test(String(pattern)), 'a glob of at most 1,000 characters, with no leading "!"')(
    value,
    path,
  );
};
