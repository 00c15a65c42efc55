import type { Snapshot } from "../model/snapshot.js";
import { memoize, noteRead, type Reading, readInto } from "./memo.js";

/** The name of a read that is a lookup starts with this. */
export const LOOKUP = "\0!";

type Lookup<Answer> = (key: string, context?: string) => Answer;

const registries = new WeakMap<Snapshot, Map<string, Lookup<unknown>>>();

function lookupsOf(snapshot: Snapshot): Map<string, Lookup<unknown>> {
  let lookups = registries.get(snapshot);
  if (!lookups) {
    lookups = new Map();
    registries.set(snapshot, lookups);
    lookUp(snapshot, "paths", (source, flags) => {
      const pattern = new RegExp(source, flags);
      return snapshot.paths.filter((path) => pattern.test(path));
    });
  }
  return lookups;
}

/**
 * Remembers a search of many files. Work that uses it depends on the answer, which the next run asks for again, and not
 * on all that was searched. So make it while the workspace is being opened. `summarise` gives all of an answer that its
 * users may look at, as JSON.
 */
export function lookUp<Answer>(
  snapshot: Snapshot,
  name: string,
  find: (key: string, context: string) => Answer,
  summarise = (answer: Answer): unknown => answer,
): Lookup<Answer> {
  const answers = memoize((context) =>
    memoize((key) => {
      const searched: Reading = new Set();
      const answer = readInto(searched, () => find(key, context));
      // With no cache no read is noted, and nothing need be kept.
      if (searched.size > 0) noteRead(LOOKUP + JSON.stringify([name, key, context]));
      return answer;
    }),
  );
  const ask: Lookup<Answer> = (key, context = "") => answers(context)(key);
  lookupsOf(snapshot).set(name, (key, context) => summarise(ask(key, context)));
  return ask;
}

/** Unlike a filter of `snapshot.paths`, this is not disturbed by a new file that does not match. */
export function pathsMatching(snapshot: Snapshot, { source, flags }: RegExp): readonly string[] {
  return (lookupsOf(snapshot).get("paths") as Lookup<string[]>)(source, flags);
}

/** Today's answer to a lookup that was noted as read. Undefined if the snapshot has no lookup of that name. */
export function answerTo(snapshot: Snapshot, read: string): string | undefined {
  const [name, key, context]: [string, string, string] = JSON.parse(read.slice(LOOKUP.length));
  const ask = lookupsOf(snapshot).get(name);
  // JSON would write every set and map as `{}`, and hide a change.
  const spelt = (_: string, value: unknown): unknown =>
    value instanceof Set || value instanceof Map ? [...value] : value;
  return ask && JSON.stringify([ask(key, context)], spelt);
}
