import { answerFrom, answerTo, KEPT_LOOKUP, LOOKUP } from "../../core/base/lookups.js";
import { type Reading, readInto, readIntoAsync } from "../../core/base/memo.js";
import type { Cache } from "./cache.js";
import { digestOf } from "./store.js";
import { type Digests, KEPT_VERSIONS, type Traces } from "./traces.js";

/** A longer list of inputs, as an index of a whole package has, is stored once under a name that starts with `GROUP`. */
const MAX_INLINE_INPUTS = 64;
const GROUP = "\0#";
const HOLDS = "";
const DIFFERS = "-";
/** Followed by the key of a result. */
const RESULT = "\0=";
/** An answer no longer than a digest stands for itself. */
const SHORT_ANSWER = 22;

/**
 * Results that outlast the run, each kept with the digests of all that it was worked out from. An entry holds the
 * versions of one result, newest first. A version is its mark, its inputs and its value, with tabs between them.
 */
export class Results {
  readonly #cache: Cache;
  readonly #traces: Traces | undefined;
  readonly #digests = new Map<string, string>();
  readonly #inputs = new WeakMap<Reading, string[]>();
  /** The groups that no entry has needed yet. */
  readonly #unstored = new Map<string, Digests>();

  constructor(cache: Cache, traces?: Traces) {
    this.#cache = cache;
    this.#traces = traces;
    answerFrom(cache.snapshot, (name) => this.#digests.get(name) ?? this.#findApart(name));
  }

  /** What a read of that name would find today. Undefined for a lookup that nobody has made known. */
  readonly digestOf = (name: string): string | undefined => {
    let digest = this.#digests.get(name);
    if (digest !== undefined) return digest;
    if (name.startsWith(LOOKUP)) digest = this.#traces?.find(name, this.digestOf) ?? this.#ask(name);
    else digest = name.startsWith(GROUP) ? this.#checkGroup(name) : this.#cache.digestOf(name);
    if (digest !== undefined) this.#digests.set(name, digest);
    return digest;
  };

  /** The lookups that are asked on the way are no inputs of the work in hand. */
  #findApart(name: string): string | undefined {
    const digest = readInto(new Set(), () => this.#traces?.find(name, this.digestOf));
    if (digest !== undefined) this.#digests.set(name, digest);
    return digest;
  }

  #ask(name: string): string | undefined {
    const answer = answerTo(this.#cache.snapshot, name);
    if (!answer) return undefined;
    const digest =
      answer.text.length > SHORT_ANSWER && !name.startsWith(KEPT_LOOKUP) ? digestOf(answer.text) : answer.text;
    if (this.#traces) this.#traces.add(name, digest, this.#describe(this.#flatten(answer.reading)));
    return digest;
  }

  /** A group's name is already the digest of its content. */
  #checkGroup(name: string): string {
    if (this.#traces?.has(name)) return this.#traces.find(name, this.digestOf) ?? DIFFERS;
    const text = this.#cache.get(name);
    return text !== undefined && this.#confirm(name, HOLDS, text) ? HOLDS : DIFFERS;
  }

  /** Inputs are tried in the order in which they were read, so a lookup is asked only what the work would ask too. */
  #confirm(name: string, digest: string, text: string): boolean {
    const inputs: Digests = JSON.parse(text);
    const hold = inputs.every((input) => this.digestOf(input[0]) === input[1]);
    if (hold) this.#traces?.add(name, digest, inputs);
    return hold;
  }

  #describe(names: string[]): Digests {
    return names.map((name) => [name, this.digestOf(name) as string]);
  }

  #flatten(reading: Reading): string[] {
    let names = this.#inputs.get(reading);
    if (names) return names;
    const all = new Set<string>();
    for (const part of reading) {
      if (typeof part === "string") all.add(part);
      else for (const name of this.#flatten(part)) all.add(name);
    }
    names = all.size > MAX_INLINE_INPUTS ? [this.#group(this.#describe([...all]))] : [...all];
    this.#inputs.set(reading, names);
    return names;
  }

  #group(inputs: Digests): string {
    const name = GROUP + digestOf(JSON.stringify(inputs));
    this.#digests.set(name, HOLDS);
    this.#unstored.set(name, inputs);
    if (this.#traces?.has(name) === false) this.#traces.add(name, HOLDS, inputs);
    return name;
  }

  #storeGroups(inputs: Digests): void {
    for (const [name] of inputs) {
      const members = this.#unstored.get(name);
      if (!members) continue;
      this.#unstored.delete(name);
      this.#storeGroups(members);
      this.#cache.put(name, JSON.stringify(members));
    }
  }

  #versionsOf(key: string): string[] {
    return this.#cache.get(key)?.split("\n") ?? [];
  }

  #currentVersion(key: string, mark: string | undefined): string[] | undefined {
    return this.#versionsOf(key)
      .map((version) => version.split("\t"))
      .find(([own = "", inputs = ""]) => (mark ? own === mark : this.#confirm(RESULT + key, own, inputs)));
  }

  /** Tells the result that holds today from every other, and carries its gist. Undefined if none is kept. */
  markOf(key: string): string | undefined {
    return this.#traces?.find(RESULT + key, this.digestOf) ?? this.#currentVersion(key, undefined)?.[0];
  }

  recall<Value>(key: string): Value | undefined {
    const value = this.#currentVersion(key, this.#traces?.find(RESULT + key, this.digestOf))?.[2];
    return value === undefined ? undefined : JSON.parse(value);
  }

  /** `reading` is all that the value was worked out from. `gist` is what can be known of it without recalling it. */
  keep(key: string, value: unknown, reading: Reading, gist: unknown = null): void {
    const text = JSON.stringify(value);
    const mark = `${digestOf(text)} ${JSON.stringify(gist)}`;
    const inputs = this.#describe(this.#flatten(reading));
    this.#storeGroups(inputs);
    this.#traces?.add(RESULT + key, mark, inputs);
    const versions = [`${mark}\t${JSON.stringify(inputs)}\t${text}`, ...this.#versionsOf(key)];
    this.#cache.put(key, versions.slice(0, KEPT_VERSIONS).join("\n"));
  }

  /** What `work` gave when it last read the same. Its result must survive JSON. No other work may run meanwhile. */
  async remember<Value>(key: string, work: () => Value | Promise<Value>): Promise<Value> {
    const kept = this.recall<Value>(key);
    if (kept !== undefined) return kept;
    const reading: Reading = new Set();
    const value = await readIntoAsync(reading, work);
    this.keep(key, value, reading);
    return value;
  }
}

export function gistOf<Gist>(mark: string): Gist {
  return JSON.parse(mark.slice(mark.indexOf(" ")));
}
