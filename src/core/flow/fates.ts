import type { Capture, Region } from "./regions.js";
import type { Value } from "./values.js";

/** What became of the values of one run. It is kept only for a test with no real check, to decide the severity. */
export interface Fates {
  /** Values of statements, which go nowhere. */
  dropped: Set<Value>;
  /** Values that the test itself assigned to `_`, and to variables. */
  blanked: Set<Value>;
  named: Set<Value>;
  /** Values of the names that the body read. */
  read: Set<Value>;
  /** For each call that prints or formats: what it gave, and what it was given. */
  printed: Map<Value, Value[]>;
  /** Values whose members were written. */
  changed: Set<Value>;
  /** What the body awaited, and how many calls of production code came before. */
  awaited: { value: Value; capture: Capture | undefined; after: number }[];
  /** Where each call of the body stands, if we did not follow it. */
  calls: Map<Value, CallContext>;
}

export interface CallContext {
  region: Region | undefined;
  capture: Capture | undefined;
  inHelper: boolean;
  /** It is deferred, in a `finally`, or only a part of a message. */
  cleanup: boolean;
}

export function newFates(): Fates {
  const [dropped, blanked, named, read] = [new Set<Value>(), new Set<Value>(), new Set<Value>(), new Set<Value>()];
  return { dropped, blanked, named, read, printed: new Map(), changed: new Set(), awaited: [], calls: new Map() };
}
