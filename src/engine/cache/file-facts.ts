import { LOOK_UP } from "../../core/base/indexes.js";
import { memoize, noteRead, type Reading, readInto } from "../../core/base/memo.js";
import type { TestFile } from "../../core/model/facts.js";
import type { Workspace } from "../../core/model/workspace.js";
import type { Cache, Digests } from "./cache.js";
import { overriding } from "./override.js";
import { digestOf } from "./store.js";

/**
 * These search widely and parse little. A verdict is made to depend on their answers, which the next run asks for
 * again, and not on all the files that they searched.
 */
type Questions = Pick<Workspace, "findMethod" | "collection" | "role">;

// An input's name is a path or a look-up, or starts with one of these.
const QUESTION = "\0?";
const GROUP = "\0#";

/** A longer list of inputs, as an index of a whole crate has, is stored once and referred to. */
const MAX_INLINE_INPUTS = 64;

/** The facts of one language's test files, each kept with the digests of all that it was worked out from. */
export class FileFacts {
  readonly workspace: Workspace;
  readonly #cache: Cache;
  readonly #settings: string;
  readonly #opening: Reading = new Set();
  readonly #opened: Workspace;
  readonly #inputs = new WeakMap<Reading, string[]>();

  /** `settings` holds whatever bears on facts beside the files. */
  constructor(cache: Cache, settings: unknown, open: () => Workspace) {
    this.#cache = cache;
    this.#settings = JSON.stringify(settings);
    this.#opened = readInto(this.#opening, open);
    this.workspace = overriding(this.#opened, {
      findMethod: (name, from) => this.#ask("findMethod", name, from),
      collection: (file) => this.#ask("collection", file),
      role: (id) => this.#ask("role", id),
    });
  }

  #ask<Method extends keyof Questions>(method: Method, ...args: string[]): ReturnType<Questions[Method]> {
    const name = QUESTION + JSON.stringify([method, ...args]);
    noteRead(name);
    return this.#answer(name) as ReturnType<Questions[Method]>;
  }

  readonly #answer = memoize((name): unknown => {
    const [method, first, second]: [keyof Questions, string, string] = JSON.parse(name.slice(QUESTION.length));
    return readInto(new Set(), () => this.#opened[method](first, second));
  });

  readonly #digestOf = memoize((name): string => {
    if (name.startsWith(QUESTION)) return digestOf(JSON.stringify(this.#answer(name)));
    if (name.startsWith(LOOK_UP)) return digestOf(JSON.stringify([this.#opened.summary?.(name)]));
    // A group's name is already the digest of its content.
    return name.startsWith(GROUP) ? "" : this.#cache.digestOf(name);
  });

  readonly #groupHolds = memoize((name): boolean => {
    const text = this.#cache.get(name);
    return text !== undefined && this.#hold(text);
  });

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

  recall(path: string): TestFile | undefined {
    const entry = this.#cache.get(`file ${this.#settings} ${path}`);
    const split = entry?.indexOf("\n");
    return entry && this.#hold(entry.slice(0, split)) ? JSON.parse(entry.slice(split)) : undefined;
  }

  keep(path: string, examine: () => TestFile): TestFile {
    const reading: Reading = new Set([path, this.#opening]);
    const file = readInto(reading, examine);
    const inputs = this.#describe(this.#flatten(reading));
    this.#cache.put(`file ${this.#settings} ${path}`, `${inputs}\n${JSON.stringify(file)}`);
    return file;
  }
}
