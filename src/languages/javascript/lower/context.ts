import type * as Es from "oxc-parser";
import { name } from "../../../core/model/build.js";
import type { Name, Span } from "../../../core/model/tree.js";

/** What one pass over one file keeps track of. */
export interface Context {
  /** How many blocks lie between here and the enclosing function or module. */
  blocks: number;
  /** Each `var` of the enclosing function that is declared inside a block. */
  vars: Name[];
  /** A bare `break` here leaves a `switch`, which the tree has no word for. */
  inSwitch: boolean;
  /** The `@ts-expect-error` comments that make a claim. */
  expectedErrors: Span[];
  text: string;
  /** The names that the file imports, and its aliases for types that mention them. */
  imported: Set<string>;
  /** The names that `exports.name = …` sets at the top level. */
  commonExports: Set<string>;
  /** `module.exports` is read or written as a whole. */
  usesModuleExports: boolean;
}

export const MODULE_EXPORTS = "$exports";

/** In the tree `_` discards, while here it is an ordinary name, and often lodash. */
export function identifier(node: Span & { name: string }): Name {
  return name(node, node.name === "_" ? "$_" : node.name);
}

/** The key of a member or property, unless it is computed at run time. */
export function keyOf(key: Es.PropertyKey, computed: boolean): string | undefined {
  if (key.type === "Identifier") return computed ? undefined : key.name;
  if (key.type === "PrivateIdentifier") return `#${key.name}`;
  return key.type === "Literal" ? String(key.value) : textOf(key);
}

/** The value of a string literal, or of a template with nothing in it to compute. */
export function textOf(node: Es.Node | undefined): string | undefined {
  if (node?.type === "Literal") return typeof node.value === "string" ? node.value : undefined;
  if (node?.type !== "TemplateLiteral" || node.expressions.length > 0) return undefined;
  return node.quasis[0]?.value.cooked ?? undefined;
}

export function isNamed(node: Es.Node, text: string): boolean {
  return node.type === "Identifier" && node.name === text;
}

export function isModuleExports(node: Es.Node): boolean {
  return (
    node.type === "MemberExpression" &&
    isNamed(node.object, "module") &&
    keyOf(node.property, node.computed) === "exports"
  );
}

/** The name in `exports.name` or `module.exports.name`. */
export function commonExportOf(node: Es.Node): string | undefined {
  if (node.type !== "MemberExpression") return undefined;
  const exported = isNamed(node.object, "exports") || isModuleExports(node.object);
  return exported ? keyOf(node.property, node.computed) : undefined;
}

export function commonExportVariable(key: string): string {
  return `${MODULE_EXPORTS}$${key}`;
}
