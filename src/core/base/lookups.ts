import type { Snapshot } from "../model/snapshot.js";
import { currentReading, memoize, noteRead, type Reading, readInto } from "./memo.js";

/** The name of a read that is a lookup starts with this. */
export const LOOKUP = "\0!";

type Lookup<Answer> = (key: string, context?: string) => Answer;

/** An answer as JSON, and all that was read to find it. */
export interface Answered {
  text: string;
  reading: Reading;
}

const registries = new WeakMap<Snapshot, Map<string, Lookup<Answered>>>();
const searches = new Map<string, (snapshot: Snapshot) => unknown>();

export function nameOfLookup(name: string, key: string, context = ""): string {
  return LOOKUP + JSON.stringify([name, key, context]);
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
): Lookup<Answer> {
  const opening = currentReading();
  const found = memoize((context) =>
    memoize((key) => {
      const reading: Reading = new Set();
      const answer = readInto(reading, () => find(key, context));
      // With no cache no read is noted, and nothing need be kept.
      if (reading.size === 0) return { answer };
      noteRead(nameOfLookup(name, key, context));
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

/** A lookup that needs only the snapshot. Define it at the top of a module, so that it is known before it is used. */
export function defineSearch<Answer>(
  name: string,
  find: (snapshot: Snapshot, key: string, context: string) => Answer,
): (snapshot: Snapshot, key?: string, context?: string) => Answer {
  const opened = new WeakMap<Snapshot, Lookup<Answer>>();
  function open(snapshot: Snapshot): Lookup<Answer> {
    const ask =
      opened.get(snapshot) ??
      readInto(new Set(), () => lookUp(snapshot, name, (key, context) => find(snapshot, key, context)));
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
