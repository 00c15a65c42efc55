import type { Call, ClassNode, Node } from "../../../core/model/tree.js";

/** Small questions about lowered trees that need no evaluation. */

export interface Binding {
  name: string;
  value: Node;
  /** The statement lists that enclose it, outermost first: one for each `if`, `try` or `with`. */
  arms: Node[][];
}

/** What these statements bind to plain names, in order, under whatever condition. */
export function bindingsIn(body: Node[], arms: Node[][] = [], found: Binding[] = []): Binding[] {
  for (const node of body) {
    if (node.kind === "assign" && node.target.kind === "name") {
      found.push({ name: node.target.name, value: node.value, arms });
    }
    for (const arm of armsOf(node)) bindingsIn(arm, [...arms, arm], found);
  }
  return found;
}

export function membersOf({ members }: ClassNode): Binding[] {
  return members.map(({ key, value }) => ({ name: key, value, arms: [] }));
}

export function armsOf(node: Node): Node[][] {
  switch (node.kind) {
    case "branch":
      return [node.consequent, node.otherwise];
    case "try":
      // Handlers hold fallbacks, so they come first and the normal path has the last word.
      return [...node.handlers.map((handler) => handler.body), node.body, node.otherwise, node.finalizer];
    case "block":
    case "loop":
      return [node.body];
    default:
      return [];
  }
}

/** `c` for each of `c`, `a.b.c` and `a.b.c(…)`. */
export function lastName(node: Node): string {
  if (node.kind === "call") return lastName(node.callee);
  if (node.kind === "member") return typeof node.key === "string" ? node.key : "";
  return node.kind === "name" ? node.name : "";
}

export function keyword(node: Node, key: string): Node | undefined {
  return node.kind === "call" ? node.args[node.names?.indexOf(key) ?? -1] : undefined;
}

export function stringOf(node: Node | undefined): string | undefined {
  return node?.kind === "literal" && typeof node.value === "string" ? node.value : undefined;
}

export function isConstant(node: Node | undefined, value: boolean): boolean {
  return node?.kind === "literal" && node.value === value;
}

/** A list's items, or the node itself as a list of one. */
export function itemsOf(node: Node | undefined): Node[] {
  if (node?.kind === "collection") return node.entries.map((entry) => entry.value);
  return node ? [node] : [];
}

export function stringsIn(nodes: Node[]): string[] {
  return nodes.flatMap((node) => stringOf(node) ?? []);
}

export function isCallOf(node: Node, pattern: RegExp): node is Call {
  return node.kind === "call" && pattern.test(lastName(node));
}

/** The member key that a literal index stands for. */
export function keyOf(node: Node): string | undefined {
  if (node.kind !== "literal") return undefined;
  const { value } = node;
  return typeof value === "string" || (typeof value === "number" && value >= 0) ? String(value) : undefined;
}

export function memberKey(name: string): string {
  return name === "__init__" ? "constructor" : name;
}
