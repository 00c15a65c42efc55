import type { Node } from "../model/tree.js";

/** Reading a tree without running it. */

export function childrenOf(node: Node): (Node | undefined)[] {
  switch (node.kind) {
    case "member":
      return [node.object, typeof node.key === "string" ? undefined : node.key];
    case "call":
      return [node.callee, ...node.args];
    case "operator":
      return node.operands;
    case "collection":
      return [node.type, ...node.entries.map(({ value }) => value)];
    case "function":
      return [...(node.decorators ?? []), ...node.params.flatMap((each) => [each.target, each.fallback]), ...node.body];
    case "class":
      return [...node.bases, ...node.members.map(({ value }) => value)];
    case "assign":
      return [node.target, node.value];
    case "block":
      return [node.manager, node.target, ...node.body];
    case "branch":
      return [node.condition, ...node.consequent, ...node.otherwise];
    case "loop":
      return [node.over, node.target, node.index, node.condition, ...node.body];
    case "try":
      return [...node.body, ...node.handlers.flatMap(({ body }) => body), ...node.otherwise, ...node.finalizer];
    case "exit":
      return [node.value];
    case "opaque":
      return node.children;
    default:
      return [];
  }
}

/** Parents first. It does not recurse, since a chain of calls or of `else if` may be very long. */
export function flatten(root: Node): Node[] {
  const [nodes, stack] = [[] as Node[], [root]];
  for (let node = stack.pop(); node; node = stack.pop()) {
    nodes.push(node);
    for (const child of childrenOf(node).toReversed()) if (child) stack.push(child);
  }
  return nodes;
}

export function boundBy(node: Node): (Node | undefined)[] {
  if (node.kind === "function") return node.params.map(({ target }) => target);
  if (node.kind === "loop") return [node.target, node.index];
  return node.kind === "assign" && node.target.kind !== "member" ? [node.target] : [];
}

/** `a` for both `a` and `self.a`. Empty for anything else. */
export function nameOf(node: Node): string {
  return node.kind === "name" ? node.name : node.kind === "member" && typeof node.key === "string" ? node.key : "";
}

export function namesIn(pattern: Node | undefined): string[] {
  return pattern ? flatten(pattern).flatMap((node) => (node.kind === "name" ? [node.name] : [])) : [];
}
