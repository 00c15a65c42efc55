import type { Language, Tree } from "web-tree-sitter";
import { PastLimit, TOO_DEEP } from "../../core/base/errors.js";
import { CHAIN_LINK, MAX_NESTING } from "../../core/base/limits.js";
import type { Span } from "../../core/model/tree.js";
import type { Excerpt } from "./excerpt.js";
import { NO_CHILDREN, type Parsed, type Syntax } from "./syntax.js";

/**
 * Copies a tree out of WebAssembly memory. The library's cursor takes five calls a node, which together cost as much
 * as the parse, so this reads the structs of its `subtree.h` and `parser.h` in place. That is why its version is
 * pinned, and a test holds this reader to what the cursor says.
 */

export interface Vocabulary {
  comments: string[];
  /** Types that are never entered: names, numbers, and whatever no rule needs. */
  leaves: string[];
  /** Anonymous tokens to keep although they fill no field. */
  tokens?: string[];
  /** Types whose children are lowered to a chain, as those of `elif` are. */
  chains?: string[];
  /** Types that are not entered when their text, from this offset to that in what the parser saw, says it all. */
  plain?: Record<string, (text: string, start: number, end: number) => boolean>;
}

interface Kind {
  type: string;
  kept: boolean;
  leaf: boolean;
  comment: boolean;
  chain: boolean;
  isPlain: ((text: string, start: number, end: number) => boolean) | undefined;
}

/** The alias and the field of each child of one rule of the grammar. */
interface Production {
  aliases: number[];
  fields: (string | undefined)[];
}

/** `TSLanguage`, in 32-bit words. */
const MAX_ALIASES = 9;
const FIELD_SLICES = 16;
const FIELD_ENTRIES = 17;
const ALIAS_SEQUENCES = 21;

/** `SubtreeHeapData`, in 32-bit words. Its children stand just before it, two words each. */
const PADDING = 1;
const SIZE = 4;
const CHILD_COUNT = 9;
const SYMBOL = 10;
const FLAGS = 11;
const PRODUCTION = 16;
const VISIBLE = 1;
const EXTRA = 4;
const MISSING = 512;

/** `SubtreeInlineData`: a small token, held in the two words themselves. Its flags stand one bit higher. */
const INLINE = 1;
const INLINE_MISSING = 32;

const ERROR = 65535;

export class TreeReader {
  readonly #memory: WebAssembly.Memory;
  readonly #language: Language;
  readonly #vocabulary: Vocabulary;
  readonly #kinds: (Kind | undefined)[];
  readonly #error: Kind;
  readonly #productions: (Production | undefined)[] = new Array(1024).fill(undefined);
  #words = new Int32Array();
  #text = "";
  #shifts: Int32Array = new Int32Array();
  #comments: Span[] = [];
  #damaged: Span[] = [];
  /** The children found so far of every node that is being read. */
  #pending: Syntax[] = [];
  #count = 0;

  constructor(memory: WebAssembly.Memory, language: Language, vocabulary: Vocabulary) {
    this.#memory = memory;
    this.#language = language;
    this.#vocabulary = vocabulary;
    this.#kinds = new Array(language.nodeTypeCount).fill(undefined);
    this.#error = { type: "ERROR", kept: true, leaf: false, comment: false, chain: false, isPlain: undefined };
  }

  read(tree: Tree, { text, shifts }: Excerpt, { start, end }: Span): Parsed {
    if (this.#words.length === 0) this.#words = new Int32Array(this.#memory.buffer);
    this.#text = text;
    this.#shifts = shifts;
    this.#comments = [];
    this.#damaged = [];
    this.#pending = [];
    this.#count = 0;
    const { id, type } = tree.rootNode;
    if (type === "ERROR") this.#damaged.push({ start, end });
    const root: Syntax = { type, field: undefined, start, end, children: NO_CHILDREN };
    this.#gather((this.#words[id >> 2] as number) >> 2, 0, undefined, root, 0);
    root.children = this.#pending.slice(0, this.#count);
    return { root, comments: this.#comments, damaged: this.#damaged };
  }

  #learnKind(symbol: number): Kind {
    const { tokens = [], leaves, comments, chains = [], plain = {} } = this.#vocabulary;
    // As a key the name is interned, which makes every later comparison one of pointers.
    const [type = ""] = Object.keys({ [this.#language.nodeTypeForId(symbol) as string]: true });
    const named = this.#language.nodeTypeIsNamed(symbol);
    const kind = {
      type,
      kept: named || tokens.includes(type),
      leaf: !named || leaves.includes(type),
      comment: comments.includes(type),
      chain: chains.includes(type),
      isPlain: plain[type],
    };
    this.#kinds[symbol] = kind;
    return kind;
  }

  #learnProduction(id: number): Production {
    const halves = new Uint16Array(this.#memory.buffer);
    const language = (this.#language as unknown as [number])[0] >> 2;
    const table = (member: number): number => (this.#words[language + member] as number) >> 1;
    const width = halves[(language + MAX_ALIASES) * 2] as number;
    const sequence = table(ALIAS_SEQUENCES) + id * width;
    const aliases = Array.from(halves.subarray(sequence, sequence + width));
    const fields: Production["fields"] = aliases.map(() => undefined);
    const [first = 0, count = 0] = halves.subarray(table(FIELD_SLICES) + id * 2);
    for (let entry = first; entry < first + count; entry++) {
      // A field that is inherited has a high byte set, and belongs to a child of the child.
      const [field = 0, child = 0] = halves.subarray(table(FIELD_ENTRIES) + entry * 2);
      if (child < 256) fields[child] ??= Object.keys({ [this.#language.fieldNameForId(field) as string]: true })[0];
    }
    const production = { aliases, fields };
    this.#productions[id] = production;
    return production;
  }

  /** Passes through hidden rules that only wrap another, which would each take room on the stack. */
  #unwrapped(hidden: number): number {
    const words = this.#words;
    if (words[hidden + CHILD_COUNT] !== 1 || (words[hidden + PRODUCTION] as number) >>> 16 !== 0) return hidden;
    const word = words[hidden - 2] as number;
    const only = word >> 2;
    const wraps = (word & INLINE) === 0 && ((words[only + FLAGS] as number) & (VISIBLE | EXTRA)) === 0;
    return wraps && words[only + CHILD_COUNT] !== 0 ? this.#unwrapped(only) : hidden;
  }

  /** Adds the visible children of a subtree, whose padding starts at byte `from`, to those of `parent`. */
  #gather(subtree: number, from: number, inherited: string | undefined, parent: Syntax, depth: number): void {
    const words = this.#words;
    const id = (words[subtree + PRODUCTION] as number) >>> 16;
    let slot = subtree - 2 * (words[subtree + CHILD_COUNT] as number);
    const production = id === 0 || slot === subtree ? undefined : (this.#productions[id] ?? this.#learnProduction(id));
    for (let position = from, index = 0; slot < subtree; slot += 2) {
      const word = words[slot] as number;
      const child = word >> 2;
      const padded = position;
      let symbol: number;
      let flags: number;
      let start: number;
      let branches = false;
      if (word & INLINE) {
        const sizes = words[slot + 1] as number;
        symbol = (word >> 8) & 255;
        flags = ((word >> 1) & (VISIBLE | EXTRA)) | (word & INLINE_MISSING ? MISSING : 0);
        start = position + ((sizes >> 16) & 255);
        position = start + (sizes >>> 24);
      } else {
        symbol = (words[child + SYMBOL] as number) & 65535;
        flags = words[child + FLAGS] as number;
        start = position + (words[child + PADDING] as number);
        position = start + (words[child + SIZE] as number);
        branches = words[child + CHILD_COUNT] !== 0;
      }
      let field: string | undefined;
      if ((flags & EXTRA) === 0) {
        field = inherited;
        if (production !== undefined) {
          const alias = production.aliases[index] as number;
          if (alias > 0) {
            symbol = alias;
            flags |= VISIBLE;
          }
          field = production.fields[index++] ?? inherited;
        }
      }
      if ((flags & VISIBLE) === 0) {
        if (branches) this.#gather(this.#unwrapped(child), padded, field, parent, depth);
        continue;
      }
      const kind = symbol === ERROR ? this.#error : (this.#kinds[symbol] ?? this.#learnKind(symbol));
      if (!kind.kept && field === undefined && (flags & MISSING) === 0) continue;
      // The parser counts the bytes of UTF-16.
      const first = start >> 1;
      const last = position >> 1;
      const begins = first + (this.#shifts[first] as number);
      const ends = last > first ? last + (this.#shifts[last - 1] as number) : begins;
      if (symbol === ERROR || flags & MISSING) {
        this.#damaged.push({ start: begins, end: ends });
        if (!kind.kept && field === undefined) continue;
      }
      if (kind.comment) {
        this.#comments.push({ start: begins, end: ends });
        continue;
      }
      const node: Syntax = { type: kind.type, field, start: begins, end: ends, children: NO_CHILDREN };
      this.#pending[this.#count++] = node;
      if (!branches || kind.leaf || kind.isPlain?.(this.#text, first, last)) continue;
      const chained = begins === parent.start || (ends === parent.end && field !== "body");
      if (depth > MAX_NESTING) throw new PastLimit(TOO_DEEP);
      const base = this.#count;
      this.#gather(child, padded, undefined, node, depth + (chained ? CHAIN_LINK : 1));
      if (kind.chain && (this.#count - base) * CHAIN_LINK > MAX_NESTING) throw new PastLimit(TOO_DEEP);
      if (this.#count > base) node.children = this.#pending.slice(base, this.#count);
      this.#count = base;
    }
  }
}
