import type { Branch, Node } from "../model/tree.js";
import { type Code, sourceOf } from "./awareness.js";
import { boundOf, isArithmetic } from "./branches.js";
import { literalsOf, squeezed } from "./tokens.js";
import type { Unit } from "./units.js";
import { boundBy, childrenOf, flatten, namesIn } from "./walk.js";

/** Reads production code for the fixed values that it compares with, looks up and returns. */

export type Value = string | number;

/** A comparison of something that varies with fixed values. */
export interface Pin {
  node: Node;
  subject: string;
  values: Value[];
  /** The subject is an argument as it was given. */
  isArgument: boolean;
  /** It is compared with a whole list or record. */
  isWhole: boolean;
  /** It is compared with one number below -1, which is no usual boundary. */
  isNegative?: boolean;
}

const EQUALITY = /^(==|!=|is)$/;
const MEMBERSHIP = /^(contains|lookup)$/;

/** Numbers by their value, also inside a string that only lists some, as `JSON.stringify` writes. */
export function valuesIn(source: string): Value[] {
  return literalsOf(source).flatMap((token): Value[] => {
    if (!token.startsWith('"')) return [Number(token.replace(/_|[uif](\d+|size)$|n$/g, ""))].filter(Number.isFinite);
    return /^"[[(\s]*\d[-\d.,|:\s[\]()]*$/.test(token)
      ? valuesIn(token.slice(1).replace(/[^\d.]/g, " "))
      : [token.slice(1)];
  });
}

/** Reads one unit for its comparisons and its fixed results. */
export class Reader {
  readonly nodes: Node[];
  readonly #params: Set<string>;

  /** `constants` are those of the module that are followed to their values. */
  constructor(
    private readonly code: Code,
    readonly unit: Unit,
    private readonly constants: Map<string, Unit>,
  ) {
    this.nodes = flatten(unit.node);
    const params = this.nodes.flatMap((node) => (node.kind === "function" ? node.params : []));
    this.#params = new Set(params.flatMap(({ target }) => namesIn(target)));
  }

  text(node: Node): string {
    return sourceOf(this.code, this.unit, node);
  }

  varies(node: Node): boolean {
    return namesIn(node).some((name) => this.unit.locals.has(name));
  }

  /** The text of a value that does not depend on the input, through a variable or a new constant. */
  fixed(node: Node): string | undefined {
    if (node.kind !== "name") return this.varies(node) ? undefined : this.text(node);
    const constant = this.unit.locals.has(node.name) ? undefined : this.constants.get(node.name);
    if (constant) return sourceOf(this.code, constant, constant);
    const [only, ...others] = this.nodes.flatMap((each) =>
      each.kind === "assign" && namesIn(each.target)[0] === node.name ? each.value : [],
    );
    return only && others.length === 0 && !this.#params.has(node.name) && !this.varies(only)
      ? this.text(only)
      : undefined;
  }

  #sidesOf(node: Node): Node[] {
    if (node.kind === "operator") return EQUALITY.test(node.op) || MEMBERSHIP.test(node.op) ? node.operands : [];
    if (node.kind !== "call" || node.callee.kind !== "member") return [];
    const { object, key } = node.callee;
    if (typeof key !== "string" || !this.code.telltales.compares.test(key)) return [];
    return node.args.length > 1 ? node.args : [object, ...node.args];
  }

  /** `year > 1899 && year < 1901` is an equality in other words. */
  #narrowRange(node: Node): Pin[] {
    if (node.kind !== "operator" || node.op !== "and") return [];
    const [low, high] = [-1, 1].map((side) =>
      node.operands.flatMap((each) => boundOf(each) ?? []).find(({ direction }) => direction === side),
    );
    if (!low || low.last !== high?.last || this.text(low.subject) !== this.text(high.subject)) return [];
    const isArgument = this.#params.has(this.text(low.subject));
    return [{ node, subject: squeezed(this.text(low.subject)), values: [low.last], isArgument, isWhole: false }];
  }

  pinsIn(root: Node): Pin[] {
    return flatten(root).flatMap((node): Pin[] => {
      const sides = this.#sidesOf(node);
      const subject = sides.find((side) => this.fixed(side) === undefined && this.varies(side));
      const fixed = sides.flatMap((side) => this.fixed(side) ?? []).join(" ");
      const values = valuesIn(fixed);
      if (!subject || values.length === 0 || (subject.kind === "operator" && subject.op === "type-of"))
        return this.#narrowRange(node);
      const isEquality =
        node.kind === "operator" ? EQUALITY.test(node.op) : /equal|^eq$/i.test(this.text(node).replace(/\(.*/s, ""));
      const isArgument = this.#params.has(this.text(subject).replace(/^[&*]/, ""));
      const isWhole = isEquality && values.length > 1;
      const isNegative = isEquality && Number(fixed.replace(/["']/g, "")) < -1;
      return [{ node, subject: squeezed(this.text(subject)), values, isArgument, isWhole, isNegative }];
    });
  }

  /** The values that stand in a result as they are, and not as part of a computation. */
  answersIn(result: Node): Value[] {
    const fixed = result.kind === "call" ? undefined : this.fixed(result);
    if (fixed !== undefined) return valuesIn(fixed);
    const isComputed = isArithmetic(result) || /^(call|member|function|branch)$/.test(result.kind);
    // `Money(90)` builds a value. `round(amount, 2)` computes one.
    if (result.kind === "call" && !result.args.some((arg) => this.varies(arg)))
      return result.args.flatMap((arg) => this.answersIn(arg));
    return isComputed
      ? []
      : childrenOf(result)
          .filter((child) => child !== undefined)
          .flatMap((child) => this.answersIn(child));
  }

  /** The fixed tables that are asked about something that varies. */
  tables(): { node: Node; text: string; isSearch?: boolean }[] {
    return this.nodes.flatMap((node) => {
      // A loop that compares each row with the input looks it up too.
      const isOfRow = (name: string): boolean => boundBy(node).flatMap(namesIn).includes(name);
      const compared =
        node.kind === "loop" &&
        node.body.find(
          (each) => each.kind === "branch" && resultsOf(each).length > 0 && namesIn(each.condition).some(isOfRow),
        );
      const searched = compared && node.over && this.fixed(node.over);
      if (searched) return { node: node.over as Node, text: searched, isSearch: true };
      const [table, key] =
        node.kind === "member" && typeof node.key !== "string"
          ? [node.object, node.key]
          : node.kind === "call" && node.callee.kind === "member" && node.callee.key === "get"
            ? [node.callee.object, node.args[0]]
            : node.kind === "operator" && node.op === "lookup"
              ? node.operands
              : [];
      const text = table && key && this.varies(key) ? this.fixed(table) : undefined;
      return text === undefined ? [] : { node, text };
    });
  }

  /** What the function returns before it looks at anything. */
  outright(): Node | undefined {
    const { node } = this.unit;
    const first =
      node.kind === "function"
        ? node.body.find((each) => each.kind !== "literal" && each.kind !== "assign")
        : undefined;
    return first?.kind === "exit" && first.how === "return" && first.value && !this.varies(first.value)
      ? first.value
      : undefined;
  }
}

/** What the arms of a branch give: undefined stands for a failure. */
export function resultsOf({ consequent, otherwise }: Branch): (Node | undefined)[] {
  const of = (node: Node): (Node | undefined)[] => {
    if (node.kind === "block") return node.body.slice(-1).flatMap(of);
    if (node.kind === "exit") return node.how === "return" ? (node.value ? [node.value] : []) : [undefined];
    if (node.kind === "assign") return [node.value];
    return /^(call|branch|loop|try)$/.test(node.kind) ? [] : [node];
  };
  return [consequent, otherwise].flatMap((arm) => arm.slice(-1).flatMap(of));
}
