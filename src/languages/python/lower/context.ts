import type { Node, Span } from "../../../core/model/tree.js";
import type { Syntax } from "../../tree-sitter/syntax.js";

export const TEST_INSTANCE = "$instance";

/** The state of lowering one file. */
export interface Context {
  text: string;
  comments: Span[];
  wildcards: Node[];
  /** Names that the current function declared `global` or `nonlocal`. */
  outer?: Set<string>;
  /** In a fixture that is no method, `request.instance` is lowered as its receiver. */
  inFixture?: boolean;
  /** In a class body: what its earlier statements bound, which decorators and later fields can name. */
  classScope?: Map<string, Node>;
  /** The function bodies that were hidden from the parser, and how to parse one. */
  hidden?: { starts: Set<number>; parse(body: Span): Syntax | undefined };
  /** Whether `from specifier import name` is a package importing its own submodule. */
  isOwnSubmodule(specifier: string, name: string): boolean;
}

export function textOf(context: Context, span: Span): string {
  return context.text.slice(span.start, span.end);
}
