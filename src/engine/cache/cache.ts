import { lazy, noteRead } from "../../core/base/memo.js";
import type { Snapshot } from "../../core/model/snapshot.js";
import { descriptionOf } from "../../repo/snapshot/open.js";
import { Results } from "./results.js";
import { openStamps, type Stamps } from "./stamps.js";
import { digestOf, openStore, type Store, type StorePlace } from "./store.js";
import { type Digests, Traces } from "./traces.js";

/** What the snapshots of one checkout share. */
export interface Shelf {
  store: Store;
  stamps?: Stamps;
  /** Only the main thread has them. */
  traces?: Traces;
}

/** `root` is absent for files that are only in memory. */
export function openShelf(place: StorePlace, root?: string): Required<Omit<Shelf, "stamps">> & Shelf {
  const store = openStore(place);
  return {
    store,
    stamps: root === undefined ? undefined : openStamps(store, root),
    traces: new Traces(store, root ?? ""),
  };
}

// A read is named by the path whose text was read, or else by one of these.
/** Followed by a path: whether that file exists. */
const EXISTS = "\0?";
/** The list of all files. */
const ALL_PATHS = "\0*";

/** The store as one thread sees it for one snapshot, with an account of every file that the thread has relied on. */
export class Cache<Watched extends Snapshot = Snapshot> {
  /** Whatever is to be kept must be worked out from this. */
  readonly snapshot: Watched;
  readonly results: Results;
  readonly #source: Snapshot;
  readonly #shelf: Shelf;
  readonly #digestOfPaths = lazy(() => digestOf(this.#source.paths.join("\0")));
  readonly #digests = new Map<string, string>();
  readonly #read = new Set<string>();
  #spoiled = false;

  constructor(
    readonly place: StorePlace,
    source: Watched,
    shelf: Shelf = { ...openShelf(place, descriptionOf(source)?.root), traces: undefined },
  ) {
    this.#source = source;
    this.#shelf = shelf;
    this.snapshot = {
      ...source,
      has: (path) => {
        noteRead(EXISTS + path);
        return source.has(path);
      },
      read: (path) => {
        this.#noteRead(path);
        return source.read(path);
      },
      whyUnreadable: (path) => {
        this.#noteRead(path);
        return source.whyUnreadable(path);
      },
    };
    // Not enumerable, so that a copy of the snapshot fails, and does not hand out the list unnoticed.
    Object.defineProperty(this.snapshot, "paths", {
      enumerable: false,
      get() {
        noteRead(ALL_PATHS);
        return source.paths;
      },
    });
    this.results = new Results(this, shelf.traces);
  }

  #noteRead(path: string): void {
    const exists = this.#source.has(path);
    noteRead(exists ? path : EXISTS + path);
    if (exists && !this.#read.has(path)) this.#measure(path);
  }

  #measure(path: string): string {
    const text = this.#source.read(path);
    const digest = text === undefined ? `!${this.#source.whyUnreadable(path)}` : digestOf(text);
    this.#read.add(path);
    this.adopt([[path, digest]]);
    return digest;
  }

  #isOnDisk(path: string): boolean {
    return descriptionOf(this.#source)?.overlay.has(path) === false;
  }

  /** What a read of that name would find today. */
  digestOf(read: string): string {
    if (read === ALL_PATHS) return this.#digestOfPaths();
    if (read.startsWith(EXISTS)) return this.#source.has(read.slice(EXISTS.length)) ? "+" : "";
    // The disk may hold a file that the snapshot does not.
    return this.#source.has(read) ? this.#digestOfFile(read) : "";
  }

  #digestOfFile(path: string): string {
    const digest = this.#digests.get(path) ?? (this.#isOnDisk(path) ? this.#shelf.stamps?.digestOf(path) : undefined);
    if (digest === undefined) return this.#measure(path);
    this.#digests.set(path, digest);
    return digest;
  }

  /** Every file relied on so far. */
  digests(): Digests {
    return [...this.#digests];
  }

  /** Takes in what another thread has relied on. */
  adopt(digests: Digests): void {
    for (const [path, digest] of digests) {
      if ((this.#digests.get(path) ?? digest) !== digest) this.spoil();
      this.#digests.set(path, digest);
    }
  }

  /** After a file changed under the run, or a thread was lost, nothing more is kept. */
  spoil(): void {
    this.#spoiled = true;
    this.#shelf.traces?.spoil();
  }

  get(key: string): string | undefined {
    return this.#shelf.store.get(key);
  }

  put(key: string, text: string): void {
    if (!this.#spoiled) this.#shelf.store.put(key, text);
  }

  /** Spares the next run the reading of files that stay untouched. */
  saveStamps(): void {
    // Why a file cannot be read may change while the file does not, as when another user asks.
    const lasting = this.digests().filter(([path, digest]) => this.#isOnDisk(path) && !digest.startsWith("!"));
    if (!this.#spoiled) this.#shelf.stamps?.save(lasting);
  }

  /** What `work` gave in an earlier run, if the list of files and each file that it read are the same. */
  async remember<Result>(key: unknown, work: () => Promise<Result>): Promise<Result> {
    const name = `run ${this.#digestOfPaths()} ${JSON.stringify(key)}`;
    const earlier: { digests: Digests; result: Result } | undefined = JSON.parse(this.get(name) ?? "null");
    const holds = earlier?.digests.every(([path, digest]) => this.digestOf(path) === digest);
    const result = earlier && holds ? earlier.result : await work();
    if (!holds) this.put(name, JSON.stringify({ digests: this.digests(), result }));
    this.saveStamps();
    return result;
  }
}
