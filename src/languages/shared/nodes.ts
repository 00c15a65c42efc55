import { lazy } from "../../core/base/memo.js";
import { block, collection, operator } from "../../core/model/build.js";
import type { ClassNode, Entry, FunctionNode, Loop, Node, OperatorName, Span } from "../../core/model/tree.js";

/** What the front ends share in lowering. Nodes of one kind are made in one place, so that they have one layout. */

export type Signature = Omit<FunctionNode, "kind" | "start" | "end" | "body">;

export function functionOf({ start, end }: Span, signature: Signature, body: Node[]): FunctionNode {
  const { name, params, receiver, returns, decorators, async, getter } = signature;
  return { kind: "function", start, end, name, params, receiver, body, returns, decorators, async, getter };
}

class Deferred {
  /** An own property, so that a copy of the node has it too, with one getter for all, so that they share a layout. */
  static readonly BODY = {
    enumerable: true,
    get(this: Deferred): Node[] {
      return this.#body();
    },
  };
  readonly #body: () => Node[];

  constructor(body: () => Node[]) {
    this.#body = lazy(body);
  }
}

/** Few functions of production code are ever looked into, so a body is parsed and lowered when it is first read. */
export function deferredFunction({ start, end }: Span, signature: Signature, body: () => Node[]): FunctionNode {
  const { name, params, receiver, returns, decorators, async, getter } = signature;
  const node = Object.assign(new Deferred(body), { kind: "function", start, end, name, params, receiver });
  Object.defineProperty(node, "body", Deferred.BODY);
  return Object.assign(node, { returns, decorators, async, getter }) as object as FunctionNode;
}

export function classOf({ start, end }: Span, name: string, parts: Partial<ClassNode> = {}): ClassNode {
  const { bases = [], members = [], fields, decorators } = parts;
  return { kind: "class", start, end, name, bases, members, fields, decorators };
}

export function loopOf({ start, end }: Span, parts: Omit<Loop, "kind" | "start" | "end">): Loop {
  const { over, target, index, condition, body } = parts;
  return { kind: "loop", start, end, over, target, index, condition, body };
}

export function listOf(span: Span, values: Node[], type?: Node): Node {
  return collection(
    span,
    values.map((value) => ({ key: undefined, value })),
    type,
  );
}

/** A computed key may be any key, as a spread may bring any. */
export function computedEntry(span: Span, key: Node, value: Node): Entry {
  return { key: undefined, value: operator(span, "spread", [operator(span, "compute", [key, value])]) };
}

/** The node, in one scope with what must run before it. */
export function after(span: Span, setup: Node[], node: Node): Node {
  return setup.length > 0 ? block(span, [...setup, node]) : node;
}

const OPERATORS = new Map<string, OperatorName>([
  ...(["==", "!=", "<", "<=", ">", ">=", "+", "*", "and", "or"] as const).map((sign) => [sign, sign] as const),
  ["===", "=="],
  ["!==", "!="],
  ["<>", "!="],
  ["&&", "and"],
  ["||", "or"],
  ["??", "or"],
  ["is", "is"],
  ["instanceof", "instance-of"],
]);

/** No two of the languages give one sign different meanings. */
export function binaryOperator(sign: string): OperatorName {
  return OPERATORS.get(sign) ?? "compute";
}
