import type * as Tree from "./tree.js";

/** Constructors that front ends share, so that nodes of one kind have one layout. */

type Node = Tree.Node;

export function literal({ start, end }: Tree.Span, value: Tree.Constant): Tree.Literal {
  return { kind: "literal", start, end, value };
}

export function name({ start, end }: Tree.Span, text: string): Tree.Name {
  return { kind: "name", start, end, name: text };
}

export function member({ start, end }: Tree.Span, object: Node, key: string | Node): Tree.Member {
  return { kind: "member", start, end, object, key };
}

export function call({ start, end }: Tree.Span, callee: Node, args: Node[], names?: Tree.Call["names"]): Tree.Call {
  return { kind: "call", start, end, callee, args, names };
}

export function operator({ start, end }: Tree.Span, op: Tree.OperatorName, operands: Node[]): Tree.Operator {
  return { kind: "operator", start, end, op, operands };
}

export function collection({ start, end }: Tree.Span, entries: Tree.Entry[], type?: Node): Tree.Collection {
  return { kind: "collection", start, end, entries, type };
}

export function importOf({ start, end }: Tree.Span, specifier: string): Tree.Import {
  return { kind: "import", start, end, specifier };
}

export function assign(
  span: Tree.Span,
  target: Node,
  value: Node,
  declares: boolean,
  type?: Tree.TypeNote,
): Tree.Assign {
  return { kind: "assign", start: span.start, end: span.end, target, value, declares, type };
}

export function block({ start, end }: Tree.Span, body: Node[], manager?: Node, target?: Node): Tree.Block {
  return { kind: "block", start, end, body, manager, target };
}

export function branch({ start, end }: Tree.Span, condition: Node, consequent: Node[], otherwise: Node[]): Tree.Branch {
  return { kind: "branch", start, end, condition, consequent, otherwise };
}

export function exit({ start, end }: Tree.Span, how: Tree.Exit["how"], value?: Node): Tree.Exit {
  return { kind: "exit", start, end, how, value };
}

export function opaque({ start, end }: Tree.Span, children: Node[] = [], reason?: string): Tree.Opaque {
  return { kind: "opaque", start, end, children, reason };
}

export function emptyModule(id: string, file: string, unreadable?: string): Tree.Module {
  return { id, file, body: [], wildcards: [], comments: [], damaged: [], unreadable };
}

/** The variables that an assignment to this target makes. */
export function boundNames(target: Node): Tree.Name[] {
  if (target.kind === "name") return target.name === "_" ? [] : [target];
  if (target.kind === "operator") return target.operands.flatMap(boundNames);
  return target.kind === "collection" ? target.entries.flatMap((entry) => boundNames(entry.value)) : [];
}
