import type { Span } from "../../core/model/tree.js";

/** A tree-sitter node as plain data. Keywords and punctuation are left out unless they fill a field. */
export interface Syntax extends Span {
  type: string;
  field: string | undefined;
  children: Syntax[];
}

export interface Parsed {
  root: Syntax;
  comments: Span[];
  damaged: Span[];
}

export const NO_CHILDREN: Syntax[] = [];

export function field({ children }: Syntax, name: string): Syntax | undefined {
  for (let at = 0; at < children.length; at++) if ((children[at] as Syntax).field === name) return children[at];
  return undefined;
}
