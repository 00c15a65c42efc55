import type { Span } from "../../../core/model/tree.js";
import type { Syntax } from "../../tree-sitter/syntax.js";

/** What lowering knows of the file and of the place it has reached. */
export interface Source {
  text: string;
  /** What each type that the file declares is made of. */
  types: Map<string, Syntax>;
  /** The named results of the enclosing function, which a bare `return` gives. */
  results: string[];
  /** Whether `break` leaves a switch or select, not a loop. */
  inSwitch: boolean;
  iota: number;
}

export function textOf(source: Source, { start, end }: Span): string {
  return source.text.slice(start, end);
}

export function fieldsOf(node: Syntax, name: string): Syntax[] {
  return node.children.filter((child) => child.field === name && child.type !== ",");
}

/** The name, if the node is one with no selector. */
export function plainName(source: Source, node: Syntax | undefined): string | undefined {
  return node?.type === "identifier" || node?.type === "type_identifier" ? textOf(source, node) : undefined;
}
