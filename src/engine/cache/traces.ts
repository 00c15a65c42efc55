import { lazy } from "../../core/base/memo.js";
import type { Store } from "./store.js";

export type Digests = [name: string, digest: string][];

/** Both sides of a change are examined in turn, so the newest result must not push out the ones before. */
export const KEPT_VERSIONS = 3;
/** Rows that nothing needs any longer are dropped by starting afresh. */
const MAX_SAVES = 200;

/** A trace is the place of its result in `digests`, and then a row and a place in its `digests` for each input. */
type Row = [name: string, digests: string[], traces: number[][]];

/**
 * For one checkout: which inputs led to which result, for every test file and lookup, in one entry of the store. So a run
 * learns what is unchanged without opening each file's entry, and asks only the lookups whose own inputs changed.
 * A trace stays true for ever, so one that is lost only costs time.
 */
export class Traces {
  readonly #store: Store;
  readonly #key: string;
  #state: "unchanged" | "changed" | "spoiled" = "unchanged";

  readonly #table = lazy(() => {
    const stored: { saves: number; rows: Row[] } | null = JSON.parse(this.#store.get(this.#key) ?? "null");
    const { saves, rows } = stored && stored.saves < MAX_SAVES ? stored : { saves: 0, rows: [] as Row[] };
    const places = new Map<string, number>();
    for (let at = 0; at < rows.length; at++) places.set((rows[at] as Row)[0], at);
    return { saves, rows, places };
  });

  constructor(store: Store, root: string) {
    this.#store = store;
    this.#key = `traces ${root}`;
  }

  has(name: string): boolean {
    const { rows, places } = this.#table();
    return Boolean(rows[places.get(name) ?? -1]?.[2].length);
  }

  /** The result that came of the same inputs as today's. They are tried in the order in which they were read. */
  find(name: string, today: (input: string) => string | undefined): string | undefined {
    const { rows, places } = this.#table();
    const row = rows[places.get(name) ?? -1];
    if (!row) return undefined;
    const traces = row[2];
    for (let version = 0; version < traces.length; version++) {
      const trace = traces[version] as number[];
      let at = 1;
      for (; at < trace.length; at += 2) {
        const input = rows[trace[at] as number] as Row;
        if (today(input[0]) !== input[1][trace[at + 1] as number]) break;
      }
      if (at < trace.length) continue;
      if (version > 0) traces.unshift(...traces.splice(version, 1));
      return row[1][trace[0] as number];
    }
    return undefined;
  }

  add(name: string, digest: string, inputs: Digests): void {
    const own: number[] = [];
    const { 2: traces } = this.#refer(own, name, digest);
    const trace = own.slice(1);
    for (const input of inputs) this.#refer(trace, input[0], input[1]);
    if (traces.unshift(trace) > KEPT_VERSIONS) traces.pop();
    if (this.#state === "unchanged") this.#state = "changed";
  }

  #refer(trace: number[], name: string, digest: string): Row {
    const { rows, places } = this.#table();
    const place = places.get(name) ?? rows.push([name, [], []]) - 1;
    places.set(name, place);
    const row = rows[place] as Row;
    const known = row[1].indexOf(digest);
    trace.push(place, known < 0 ? row[1].push(digest) - 1 : known);
    return row;
  }

  spoil(): void {
    this.#state = "spoiled";
  }

  save(): void {
    if (this.#state !== "changed") return;
    const { saves, rows } = this.#table();
    this.#store.put(this.#key, JSON.stringify({ saves: saves + 1, rows }));
    this.#state = "unchanged";
  }
}
