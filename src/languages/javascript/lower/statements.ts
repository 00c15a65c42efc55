import type * as Es from "oxc-parser";
import {
  assign,
  block,
  boundNames,
  branch,
  collection,
  exit,
  importOf,
  literal,
  name,
  operator,
} from "../../../core/model/build.js";
import type { Entry, Node, TypeNote } from "../../../core/model/tree.js";
import { type Context, identifier, keyOf } from "./context.js";
import { lowerForEach, lowerLoop, lowerSwitch, lowerTry } from "./control.js";
import { lowerExpression } from "./expressions.js";
import { lowerClass, lowerFunction, lowerNamed } from "./functions.js";
import { lowerPattern } from "./patterns.js";
import { lowerTypeName, typeNote } from "./types.js";

/** `Expect<Equal<A, B>>` and `assertEqual<A, B>(true)`: the type arguments are the claim. */
const TYPE_ASSERTION = /^_?([Aa]ssert|Expect|expect[A-Z]|Is(Equal|Exact|True|False)|check(Type|Equal))/;

/** `a = b = value` becomes two statements, so that each name is set by a statement of its own. */
function unchain(value: Node, out: Node[]): Node {
  if (value.kind !== "assign" || value.target.kind !== "name") return value;
  value.value = unchain(value.value, out);
  out.push(value);
  return value.target;
}

function mentionsImport({ text, imported }: Context, { start, end }: Es.Span): boolean {
  return (text.slice(start, end).match(/[\w$]+/g) ?? []).some((word) => imported.has(word));
}

function declaredType(context: Context, annotation: Es.TSTypeAnnotation | null | undefined): TypeNote | undefined {
  const note = typeNote(annotation);
  return note && annotation && mentionsImport(context, annotation.typeAnnotation) ? { ...note, imported: true } : note;
}

/** A type stays in the tree as a variable, since a test may be there for its types alone. */
function lowerType(context: Context, node: Es.TSTypeAliasDeclaration | Es.TSInterfaceDeclaration): Node {
  const imported = mentionsImport(context, node);
  if (imported) context.imported.add(node.id.name);
  return assign(node, name(node.id, "$type"), literal(node.id, null), true, { shape: "abstract", imported });
}

function lowerVariables(context: Context, node: Es.VariableDeclaration, out: Node[]): void {
  const escapes = node.kind === "var" && context.blocks > 0;
  for (const declarator of node.declarations) {
    const { id, init } = declarator;
    const defaults: Node[] = [];
    const target = lowerPattern(context, id, defaults);
    if (escapes) context.vars.push(...boundNames(target));
    if (escapes && !init) continue;
    const title = id.type === "Identifier" ? id.name : undefined;
    const value = init ? unchain(lowerNamed(context, init, title), out) : literal(id, null);
    out.push(
      assign(
        node.declarations.length === 1 ? node : declarator,
        target,
        value,
        !escapes,
        declaredType(context, id.typeAnnotation),
      ),
    );
    for (const fallback of defaults) out.push(fallback);
  }
}

function assertsTypes(node: Es.Expression): boolean {
  if (node.type !== "CallExpression" || !node.typeArguments) return false;
  const { callee } = node;
  const called = callee.type === "MemberExpression" ? callee.property : callee;
  const isAssertion = called.type === "Identifier" && TYPE_ASSERTION.test(called.name);
  return isAssertion && (called.name === "expectTypeOf" || node.arguments.every(({ type }) => type === "Literal"));
}

function lowerEnum(context: Context, node: Es.TSEnumDeclaration): Node {
  let next = 0;
  const entries = node.body.members.map((item): Entry => {
    const value = item.initializer ? lowerExpression(context, item.initializer) : literal(item, next);
    if (value.kind === "literal" && typeof value.value === "number") next = value.value + 1;
    return { key: keyOf(item.id, false), value };
  });
  return assign(node, identifier(node.id), collection(node, entries), true);
}

/** The variables that a declaration makes. */
export function declaredNames(node: Es.Node | null): Es.BindingIdentifier[] {
  switch (node?.type) {
    case "Identifier":
      return [node as Es.BindingIdentifier];
    case "VariableDeclaration":
      return node.declarations.flatMap(({ id }) => declaredNames(id));
    case "ObjectPattern":
      return node.properties.flatMap((item) => declaredNames(item.type === "Property" ? item.value : item));
    case "ArrayPattern":
      return node.elements.flatMap(declaredNames);
    case "AssignmentPattern":
      return declaredNames(node.left);
    case "RestElement":
      return declaredNames(node.argument);
    case "FunctionDeclaration":
    case "ClassDeclaration":
    case "TSEnumDeclaration":
    case "TSImportEqualsDeclaration":
      return declaredNames(node.id);
    case "TSModuleDeclaration":
      return namespaceExports(node).length > 0 ? declaredNames(node.id) : [];
    default:
      return [];
  }
}

function namespaceExports(node: Es.TSModuleDeclaration | Es.TSGlobalDeclaration): Es.BindingIdentifier[] {
  const statements = node.declare ? [] : (node.body?.body ?? []);
  return statements.flatMap((item) => (item.type === "ExportNamedDeclaration" ? declaredNames(item.declaration) : []));
}

function lowerDeclaration(context: Context, node: Es.Statement, out: Node[]): void {
  if ("declare" in node && node.declare) return;
  switch (node.type) {
    case "ClassDeclaration":
      if (node.id) out.push(assign(node, identifier(node.id), lowerClass(context, node), true));
      return;
    case "ExportNamedDeclaration":
      if (node.declaration) lowerStatement(context, node.declaration, out);
      return;
    case "TSEnumDeclaration":
      out.push(lowerEnum(context, node));
      return;
    case "TSModuleDeclaration": {
      const entries = namespaceExports(node).map((id) => ({ key: id.name, value: identifier(id) }));
      if (entries.length === 0 || node.id.type !== "Identifier") return;
      const body = [...lowerBody(context, node.body?.body ?? []), collection(node, entries)];
      out.push(assign(node, identifier(node.id), block(node, body), true));
      return;
    }
    case "TSImportEqualsDeclaration": {
      const from = node.moduleReference;
      const value =
        from.type === "TSExternalModuleReference" ? importOf(from, from.expression.value) : lowerTypeName(from);
      out.push(assign(node, identifier(node.id), value, true));
      return;
    }
    case "TSTypeAliasDeclaration": {
      const alias = node.typeAnnotation;
      const claims = (alias.type === "TSTupleType" ? alias.elementTypes : [alias]).some(
        (type) =>
          type.type === "TSTypeReference" &&
          type.typeName.type === "Identifier" &&
          TYPE_ASSERTION.test(type.typeName.name),
      );
      out.push(claims ? operator(node, "type-check", []) : lowerType(context, node));
      return;
    }
    case "TSInterfaceDeclaration":
      out.push(lowerType(context, node));
  }
}

function translate(context: Context, node: Es.Statement, out: Node[]): Node | undefined {
  switch (node.type) {
    case "ExpressionStatement": {
      if (node.directive) return undefined;
      if (assertsTypes(node.expression)) return operator(node.expression, "type-check", []);
      const value = lowerExpression(context, node.expression);
      if (value.kind === "assign") value.value = unchain(value.value, out);
      return value;
    }
    case "VariableDeclaration":
      if (!node.declare) lowerVariables(context, node, out);
      return undefined;
    case "ReturnStatement":
      return exit(node, "return", node.argument ? lowerExpression(context, node.argument) : undefined);
    case "IfStatement":
      return branch(
        node,
        lowerExpression(context, node.test),
        lowerBody(context, node.consequent),
        node.alternate ? lowerBody(context, node.alternate) : [],
      );
    case "ThrowStatement":
      return exit(node, "throw", lowerExpression(context, node.argument));
    case "ForOfStatement":
    case "ForInStatement":
      return lowerForEach(context, node);
    case "ForStatement":
    case "WhileStatement":
    case "DoWhileStatement":
      return lowerLoop(context, node);
    case "TryStatement":
      return lowerTry(context, node);
    case "SwitchStatement":
      return lowerSwitch(context, node);
    case "BlockStatement":
      return block(node, lowerBody(context, node));
    case "LabeledStatement":
    case "WithStatement":
      return block(node, lowerBody(context, node.body));
    case "BreakStatement":
      return context.inSwitch && !node.label ? undefined : exit(node, "break");
    case "ContinueStatement":
      return exit(node, "continue");
    default:
      lowerDeclaration(context, node, out);
      return undefined;
  }
}

/** Adds what the statement becomes to `out`. Function declarations are left to `hoistFunctions`. */
export function lowerStatement(context: Context, node: Es.Statement, out: Node[]): void {
  const lowered = translate(context, node, out);
  if (lowered) out.push(lowered);
}

export function hoistFunctions(context: Context, statements: Es.Statement[], out: Node[]): void {
  for (const statement of statements) {
    const exported = statement.type === "ExportNamedDeclaration" || statement.type === "ExportDefaultDeclaration";
    const node = exported ? statement.declaration : statement;
    if (node?.type === "FunctionDeclaration" && node.id) {
      out.push(assign(node, identifier(node.id), lowerFunction(context, node), true));
    }
  }
}

export function lowerStatements(context: Context, statements: Es.Statement[], out: Node[]): void {
  hoistFunctions(context, statements, out);
  for (const statement of statements) lowerStatement(context, statement, out);
}

/** The statements of a block, or of a branch or loop with or without braces. */
export function lowerBody(context: Context, node: Es.Statement | Es.Statement[]): Node[] {
  const out: Node[] = [];
  context.blocks++;
  lowerStatements(context, Array.isArray(node) ? node : node.type === "BlockStatement" ? node.body : [node], out);
  context.blocks--;
  return out;
}
