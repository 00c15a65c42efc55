import { answerTo, LOOKUP, lookUp } from "../../core/base/lookups.js";
import { memoize, type Reading, readInto } from "../../core/base/memo.js";
import type { TestFile } from "../../core/model/facts.js";
import type { Snapshot } from "../../core/model/snapshot.js";
import type { Language, Workspace } from "../../core/model/workspace.js";
import type { Cache, Digests } from "./cache.js";
import { digestOf } from "./store.js";

/** A longer list of inputs, as an index of a whole package has, is stored once under a name that starts with `GROUP`. */
const MAX_INLINE_INPUTS = 64;
const GROUP = "\0#";

/** Both sides of a change are examined in turn, so a file's newest facts must not push out the ones before. */
const KEPT_VERSIONS = 3;

/** The facts of one language's test files, each kept with the digests of all that it was worked out from. */
export class FileFacts {
  readonly workspace: Workspace;
  readonly #cache: Cache;
  readonly #snapshot: Snapshot;
  readonly #settings: string;
  readonly #opening: Reading = new Set();
  readonly #inputs = new WeakMap<Reading, string[]>();

  /** `snapshot` reads through the cache's own. `settings` holds whatever bears on facts beside the files. */
  constructor(cache: Cache, snapshot: Snapshot, settings: unknown, language: Language) {
    this.#cache = cache;
    this.#snapshot = snapshot;
    this.#settings = JSON.stringify(settings);
    const opened = readInto(this.#opening, () => language.open(snapshot));
    // In every language these search widely and parse little.
    this.workspace = {
      ...opened,
      collection: lookUp(snapshot, `${language.id} collection`, opened.collection),
      findMethod: lookUp(snapshot, `${language.id} findMethod`, opened.findMethod),
      resolve: lookUp(snapshot, `${language.id} resolve`, opened.resolve),
      role: lookUp(snapshot, `${language.id} role`, opened.role),
    };
  }

  readonly #digestOf = memoize((name): string | undefined => {
    // A group's name is already the digest of its content.
    if (name.startsWith(GROUP)) return "";
    if (!name.startsWith(LOOKUP)) return this.#cache.digestOf(name);
    const answer = answerTo(this.#snapshot, name);
    return answer && digestOf(answer);
  });

  readonly #groupHolds = memoize((name): boolean => {
    const text = this.#cache.get(name);
    return text !== undefined && this.#hold(text);
  });

  /** Inputs are tried in the order in which they were read, so a lookup is asked only what the work would ask too. */
  #hold(digests: string): boolean {
    return (JSON.parse(digests) as Digests).every(([name, digest]) =>
      name.startsWith(GROUP) ? this.#groupHolds(name) : this.#digestOf(name) === digest,
    );
  }

  #describe(names: string[]): string {
    return JSON.stringify(names.map((name) => [name, this.#digestOf(name)]));
  }

  #flatten(reading: Reading): string[] {
    let names = this.#inputs.get(reading);
    if (names) return names;
    names = [...new Set([...reading].flatMap((part) => (typeof part === "string" ? part : this.#flatten(part))))];
    if (names.length > MAX_INLINE_INPUTS) {
      const text = this.#describe(names);
      names = [GROUP + digestOf(text)];
      this.#cache.put(names[0] as string, text);
    }
    this.#inputs.set(reading, names);
    return names;
  }

  /** Newest first. Each is its inputs and its facts, with a tab between them. */
  #versionsOf(path: string): string[] {
    return this.#cache.get(`file ${this.#settings} ${path}`)?.split("\n") ?? [];
  }

  recall(path: string): TestFile | undefined {
    const version = this.#versionsOf(path).find((text) => this.#hold(text.slice(0, text.indexOf("\t"))));
    return version && JSON.parse(version.slice(version.indexOf("\t")));
  }

  keep(path: string, examine: () => TestFile): TestFile {
    const reading: Reading = new Set([path, this.#opening]);
    const file = readInto(reading, examine);
    const version = `${this.#describe(this.#flatten(reading))}\t${JSON.stringify(file)}`;
    const versions = [version, ...this.#versionsOf(path)].slice(0, KEPT_VERSIONS);
    this.#cache.put(`file ${this.#settings} ${path}`, versions.join("\n"));
    return file;
  }
}
