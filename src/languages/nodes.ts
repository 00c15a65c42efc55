import type { FunctionNode, Loop, Node, Span } from "../core/model/tree.js";
import { lazy } from "../core/text/memo.js";

/** Constructors for the nodes with many optional parts, so that all of a kind have one layout in the engine. */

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

export function loopOf({ start, end }: Span, parts: Omit<Loop, "kind" | "start" | "end">): Loop {
  const { over, target, index, condition, body } = parts;
  return { kind: "loop", start, end, over, target, index, condition, body };
}
