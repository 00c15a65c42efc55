import { unaliased } from "../flow/origin.js";
import { nameOf, type Operation, PRODUCTION, type Sourced, type Structure, type Value } from "../flow/values.js";
import type { Term } from "../model/terms.js";
import type { FileView } from "./file-view.js";
import { digestOf } from "./source-text.js";

/** Writes a value down as plain data. */

const MAX_DEPTH = 40;
/** Past this many nodes, only a digest is kept of the larger parts. */
const MAX_SIZE = 1500;
const SMALL = 8;
const LITERAL = /"(?:[^"\\]|\\.)*"|\b(\d[\d_]*(\.\d+)?|true|false)\b/g;
const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "//": (a, b) => Math.floor(a / b),
};

export const term = (is: Term["is"], name: string, parts: Term[] = []): Term => ({ is, name, parts });

function constantTerm(value: Term["value"]): Term {
  // Facts must survive JSON, which has no infinity. `0.1 * 3` is another spelling of 0.3.
  if (typeof value !== "number" || Number.isInteger(value)) return { ...term("constant", ""), value };
  return { ...term("constant", ""), value: Number.isFinite(value) ? Number(value.toPrecision(14)) : String(value) };
}

export class TermWriter {
  readonly #known = new Map<Value, Term>();
  readonly #sizes = new Map<Term[], number>();
  #depth = 0;

  constructor(private readonly view: FileView) {}

  #text(file: string): string {
    return this.view.m.project.snapshot.read(file) as string;
  }

  /** What could not be followed is known by the literals in its text. */
  at = ({ value, node, file, name }: Sourced): Term => {
    let written = this.of(value);
    if (written.is === "opaque" && (node.kind === "call" || node.kind === "opaque")) {
      const literals = this.#text(file).slice(node.start, node.end).match(LITERAL) ?? [];
      written = { ...written, parts: literals.map((text) => constantTerm(text.replace(/^"|"$/g, ""))) };
    }
    return name === undefined ? written : { ...written, key: name };
  };

  of = (given: Value): Term => {
    const value = unaliased(given);
    const known = this.#known.get(value);
    if (known || this.#depth > MAX_DEPTH) return known ?? term("opaque", "");
    // A value may hold itself.
    this.#known.set(value, term("opaque", ""));
    this.#depth++;
    const written = this.#bounded({ ...this.#write(value) });
    this.#depth--;
    const isData = written.is === "constant" || written.is === "data" || written.is === "choice";
    const isSum = written.is === "operator" && Object.hasOwn(ARITHMETIC, written.name);
    if ((!isData && !isSum && value.origin & PRODUCTION) || written.parts.some(({ production }) => production))
      written.production = true;
    this.#known.set(value, written);
    return written;
  };

  #sizeOf = ({ parts }: Term): number => this.#sizes.get(parts) ?? 1;

  #bounded(written: Term): Term {
    const size = (): number => written.parts.reduce((sum, part) => sum + this.#sizeOf(part), 1);
    if (size() > MAX_SIZE) {
      written.parts = written.parts.map((part) => {
        if (this.#sizeOf(part) <= SMALL) return part;
        const text = JSON.stringify(part);
        const digest = digestOf({ text, comments: [] }, { start: 0, end: text.length });
        return { ...part, is: "opaque", name: digest, parts: [] };
      });
    }
    if (written.parts.length > 0) this.#sizes.set(written.parts, size());
    return written;
  }

  #write(value: Value): Term {
    switch (value.kind) {
      case "constant":
        return constantTerm(value.value);
      case "structure":
        return this.#data(value);
      case "choice":
        return term("choice", "", value.options.map(this.of));
      case "matcher":
        return term("matcher", value.claim, value.expected ? [this.at(value.expected)] : []);
      case "read":
        return term("member", value.key, [this.of(value.object)]);
      case "result":
        return term("call", nameOf(value), [this.of(value.callee), ...value.args.map(this.at)]);
      case "operation":
        return this.#operation(value);
      case "calls":
        return term("member", "calls", [this.of(value.double)]);
      case "setting":
        return term("name", value.name ?? value.of);
      case "class":
      case "reference":
      case "library":
        return term("name", nameOf(value));
      default:
        return term("opaque", value.kind === "unknown" ? (value.foreign ?? "") : value.kind);
    }
  }

  #data(value: Structure): Term {
    // What other tests and hooks have stored in it is no part of this test's value.
    if (value.handle) return term("opaque", "");
    const items = [...value.spreads, ...value.items].map(this.of);
    const members = [...(value.members ?? [])].sort(([a], [b]) => Number(a > b) - Number(a < b));
    const { written, type } = value;
    const isSet = written && !type && /^\{/.test(this.#text(written.file).charAt(written.node.start));
    const name = type ? nameOf(type) : isSet && members.length === 0 && items.length > 0 ? "set" : "";
    return term("data", name, [...items, ...members.map(([key, member]) => ({ ...this.of(member), key }))]);
  }

  #operation({ op, by, operands }: Operation): Term {
    const parts = operands.map(this.at);
    const [left, right] = operands;
    if (op === "unwrap" || op === "payload") return parts[0] as Term;
    // The tree does not tell `-` from `/`.
    const around =
      op === "compute" && !by && left
        ? this.#text(left.file).slice(right ? left.node.end : left.node.start - 1, right?.node.start ?? left.node.start)
        : "";
    const name = by ?? /[-/%^&|<>*]+/.exec(around)?.[0] ?? op;
    const [list, other] = parts;
    if (list?.is === "data" && name === "+" && other?.is === "data")
      return term("data", "", [...list.parts, ...other.parts]);
    const times = list?.is === "data" && name === "*" ? Number(other?.value) : 0;
    if (list && times > 0 && times * this.#sizeOf(list) <= MAX_SIZE)
      return term("data", "", Array.from({ length: times }, () => list.parts).flat());
    const numbers = parts.flatMap(({ value }) => (typeof value === "number" ? [value] : []));
    const fold = Object.hasOwn(ARITHMETIC, name) && numbers.length === parts.length ? ARITHMETIC[name] : undefined;
    return fold
      ? constantTerm(right ? numbers.reduce(fold) : fold(0, numbers[0] as number))
      : term("operator", name, parts);
  }
}
