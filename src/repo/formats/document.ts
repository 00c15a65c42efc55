import type { Location, Unknown } from "../../core/model/snapshot.js";

export type KeyPath = (string | number)[];

/** A configuration file that was read, whatever its syntax. */
export interface Document {
  file: string;
  /** An empty table when the file is malformed. */
  data: unknown;
  /** Where the value at that path stands, or the nearest enclosing one that can be found. */
  locate(path: KeyPath): Location;
  problem?: Unknown;
}

export function malformed(file: string, line: number, reason: string): Document {
  return { file, data: {}, locate: () => ({ file, line, column: 1 }), problem: { file, line, reason } };
}

export function isTable(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function tableOf(value: unknown): Record<string, unknown> {
  return isTable(value) ? value : {};
}

export function listOf(value: unknown): unknown[] {
  return value === undefined || value === null ? [] : Array.isArray(value) ? value : [value];
}

export function valueAt(data: unknown, ...path: KeyPath): unknown {
  let value = data;
  for (const key of path) {
    if (typeof value !== "object" || value === null || !Object.hasOwn(value, key)) return undefined;
    value = (value as Record<string | number, unknown>)[key];
  }
  return value;
}

/** A string as a list of one, or the strings of a list. */
export function stringsOf(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === "string");
}
