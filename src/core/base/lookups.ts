import type { Snapshot } from "../model/snapshot.js";
import { currentReading, memoize, noteRead, type Reading, readInto } from "./memo.js";

/** The name of a read that is a lookup starts with this. */
export const LOOKUP = "\0!";
/** Or with this, if the cache keeps the answer itself and not only its digest. */
export const KEPT_LOOKUP = `${LOOKUP} `;

type Lookup<Answer> = (key: string, context?: string) => Answer;

/** An answer as JSON, and all that was read to find it. */
export interface Answered {
  text: string;
  reading: Reading;
}

const registries = new WeakMap<Snapshot, Map<string, Lookup<Answered>>>();
const searches = new Map<string, (snapshot: Snapshot) => unknown>();

const keepers = new WeakMap<Snapshot, (read: string) => string | undefined>();

/** `recall` gives the answer of an earlier run, as JSON, if all that was read for it is the same. */
export function answerFrom(snapshot: Snapshot, recall: (read: string) => string | undefined): void {
  keepers.set(snapshot, recall);
}

export function nameOfLookup(name: string, key: string, context = "", kind = LOOKUP): string {
  return kind + JSON.stringify([name, key, context]);
}

/** JSON would write every set and map as `{}`, and hide a change. */
function spelt(_: string, value: unknown): unknown {
  return value instanceof Set || value instanceof Map ? [...value] : value;
}

/**
 * Remembers a search of many files. Work that uses it depends on the answer, which a later run asks for again if what
 * was searched has changed. So make it while the workspace is being opened. `summarise` gives all of an answer that its
 * users may look at, as JSON.
 */
export function lookUp<Answer>(
  snapshot: Snapshot,
  name: string,
  find: (key: string, context: string) => Answer,
  summarise = (answer: Answer): unknown => answer,
  isKept = false,
): Lookup<Answer> {
  const opening = currentReading();
  const recall = isKept ? keepers.get(snapshot) : undefined;
  const nameOf = (key: string, context: string): string => nameOfLookup(name, key, context, recall && KEPT_LOOKUP);
  const found = memoize((context) =>
    memoize((key): { answer: Answer; reading?: Reading } => {
      const kept = recall?.(nameOf(key, context));
      const reading: Reading = new Set();
      const answer = kept === undefined ? readInto(reading, () => find(key, context)) : JSON.parse(kept)[0];
      // With no cache no read is noted, and nothing need be kept.
      if (kept === undefined && reading.size === 0) return { answer };
      noteRead(nameOf(key, context));
      return { answer, reading };
    }),
  );
  const lookups = registries.get(snapshot) ?? new Map();
  registries.set(snapshot, lookups);
  lookups.set(name, (key: string, context: string): Answered => {
    const { answer, reading = new Set() } = found(context)(key);
    if (opening) reading.add(opening);
    return { text: JSON.stringify([summarise(answer)], spelt), reading };
  });
  return (key, context = "") => found(context)(key).answer;
}

/** A lookup whose answer a later run takes from the cache, for a search that costs more than to parse that as JSON. */
export function keptLookUp<Answer extends object | boolean>(
  snapshot: Snapshot,
  name: string,
  find: (key: string, context: string) => Answer,
): Lookup<Answer> {
  return lookUp(snapshot, name, find, undefined, true);
}

/** A lookup that needs only the snapshot. Define it at the top of a module, so that it is known before it is used. */
export function defineSearch<Answer>(
  name: string,
  find: (snapshot: Snapshot, key: string, context: string) => Answer,
  { isKept = false } = {},
): (snapshot: Snapshot, key?: string, context?: string) => Answer {
  const opened = new WeakMap<Snapshot, Lookup<Answer>>();
  function open(snapshot: Snapshot): Lookup<Answer> {
    const ask =
      opened.get(snapshot) ??
      readInto(new Set(), () =>
        lookUp(snapshot, name, (key, context) => find(snapshot, key, context), undefined, isKept),
      );
    opened.set(snapshot, ask);
    return ask;
  }
  searches.set(name, open);
  return (snapshot, key = "", context = "") => open(snapshot)(key, context);
}

const searchPaths = defineSearch("paths", ({ paths }, source, flags) => {
  const pattern = new RegExp(source, flags);
  return paths.filter((path) => pattern.test(path));
});

/** Unlike a filter of `snapshot.paths`, this is not disturbed by a new file that does not match. */
export function pathsMatching(snapshot: Snapshot, { source, flags }: RegExp): readonly string[] {
  return searchPaths(snapshot, source, flags);
}

/** Today's answer to a lookup that was noted as read. Undefined if the snapshot has no lookup of that name. */
export function answerTo(snapshot: Snapshot, read: string): Answered | undefined {
  const [name, key, context]: [string, string, string] = JSON.parse(read.slice(LOOKUP.length));
  searches.get(name)?.(snapshot);
  return registries.get(snapshot)?.get(name)?.(key, context);
}
