import type * as Es from "oxc-parser";
import { withinLimits } from "../../../core/base/errors.js";
import { assign, emptyModule, importOf, member, name, opaque } from "../../../core/model/build.js";
import type { Module, Node, Span } from "../../../core/model/tree.js";
import { parse } from "../syntax/parse.js";
import { isTypeScript, type Parser } from "../syntax/parsed.js";
import { type Context, commonExportOf, commonExportVariable, identifier, keyOf, MODULE_EXPORTS } from "./context.js";
import { lowerExpression } from "./expressions.js";
import { declareVars, lowerClass, lowerFunction } from "./functions.js";
import { withPrototypesAsClasses } from "./prototypes.js";
import { declaredNames, hoistFunctions, lowerStatement } from "./statements.js";

const RUNNER_MODULE = /^(vitest|@jest\/globals|bun:test|@rstest\/core)$/;
const HOISTED_CALL = /^(vi|vitest|jest|rs)\.(mock|unmock|hoisted)$/;
const EXPECTED_ERROR = /^\/[/*]+\s*@ts-expect-error/;
/** A `@ts-expect-error` above one of these only quiets the compiler about a test's setup. */
const SETUP_LINE = /^\s*(delete\s|[\w$]+(\.[\w$#]+|\[[^\]]*\])+\s*=[^=]|(vi|jest|sinon)\.|.*\.mock[A-Z])/;

function expectedErrorsOf(file: string, text: string, comments: Span[]): Span[] {
  if (!isTypeScript(file) || !text.includes("@ts-expect-error")) return [];
  return comments.filter(
    ({ start, end }) => EXPECTED_ERROR.test(text.slice(start, end)) && !SETUP_LINE.test(text.slice(end, end + 200)),
  );
}

/** The keys set by `exports.a = …`, `exports.a = exports.b = …` and `const a = (exports.a = …)`. */
function commonExportsIn(node: Es.Node | null): string[] {
  if (node?.type === "ExpressionStatement") return commonExportsIn(node.expression);
  if (node?.type === "VariableDeclaration") return node.declarations.flatMap(({ init }) => commonExportsIn(init));
  if (node?.type !== "AssignmentExpression") return [];
  const key = commonExportOf(node.left);
  return key === undefined ? commonExportsIn(node.right) : [key, ...commonExportsIn(node.right)];
}

/** The runner moves these above the imports, so that the imports get the doubles. */
function isHoistedCall(node: Es.Node | null | undefined): boolean {
  if (node?.type === "ExpressionStatement") return isHoistedCall(node.expression);
  if (node?.type === "VariableDeclaration") return isHoistedCall(node.declarations[0]?.init);
  if (node?.type === "AwaitExpression") return isHoistedCall(node.argument);
  if (node?.type !== "CallExpression" || node.callee.type !== "MemberExpression") return false;
  const { object, property, computed } = node.callee;
  if (object.type !== "Identifier") return isHoistedCall(object);
  return HOISTED_CALL.test(`${object.name}.${keyOf(property, computed)}`);
}

function exportName(node: Es.ModuleExportName): string {
  return node.type === "Literal" ? node.value : node.name;
}

function lowerImportDeclaration(node: Es.ImportDeclaration, out: Node[]): void {
  if (node.importKind === "type") return;
  const module = importOf(node.source, node.source.value);
  if (node.specifiers.length === 0) out.push(module);
  for (const item of node.specifiers) {
    if (item.type === "ImportSpecifier" && item.importKind === "type") continue;
    const key = item.type === "ImportSpecifier" ? exportName(item.imported) : "default";
    const value = item.type === "ImportNamespaceSpecifier" ? module : member(item, module, key);
    out.push(assign(item, identifier(item.local), value, true));
  }
}

function lowerDefaultExport(context: Context, node: Es.ExportDefaultDeclaration, out: Node[]): Node {
  const { declaration } = node;
  const variable = name(declaration, "$default");
  switch (declaration.type) {
    case "TSInterfaceDeclaration":
    case "TSDeclareFunction":
      return opaque(node);
    case "FunctionDeclaration":
      if (declaration.id) return identifier(declaration.id);
      out.push(assign(node, variable, lowerFunction(context, declaration), true));
      return variable;
    case "ClassDeclaration": {
      const target = declaration.id ? identifier(declaration.id) : variable;
      out.push(assign(node, target, lowerClass(context, declaration), true));
      return target;
    }
    case "Identifier":
      return identifier(declaration);
    default:
      out.push(assign(node, variable, lowerExpression(context, declaration), true));
      return variable;
  }
}

function addNamedExports(node: Es.ExportNamedDeclaration, exports: Map<string, Node>): void {
  if (node.exportKind === "type") return;
  for (const id of declaredNames(node.declaration)) exports.set(id.name, identifier(id));
  const from = node.source && importOf(node.source, node.source.value);
  for (const item of node.specifiers) {
    if (item.exportKind === "type") continue;
    const local = { start: item.start, end: item.end, name: exportName(item.local) };
    exports.set(exportName(item.exported), from ? member(item, from, local.name) : identifier(local));
  }
}

/** CommonJS exports were lowered to variables. The first top-level assignment to each declares it. */
function addCommonExports(context: Context, module: Module, exports: Map<string, Node>): void {
  const variables = new Map([...context.commonExports].map((key) => [commonExportVariable(key), key]));
  const declared = new Set<string>();
  for (const node of module.body) {
    if (node.kind !== "assign" || node.target.kind !== "name" || !node.target.name.startsWith(MODULE_EXPORTS)) continue;
    node.declares = !declared.has(node.target.name);
    declared.add(node.target.name);
    const key = variables.get(node.target.name);
    if (key === undefined) module.whole = node.target;
    else exports.set(key, node.target);
  }
  if (module.whole || !context.usesModuleExports) return;
  // It is set under a condition or inside a wrapper, so only running the module tells what it is.
  const whole = name({ start: 0, end: 0 }, MODULE_EXPORTS);
  module.whole = whole;
  module.body.unshift(assign(whole, whole, opaque(whole), true));
}

function importedNames(node: Es.Statement): string[] {
  return node.type === "ImportDeclaration" ? node.specifiers.map(({ local }) => local.name) : [];
}

function lowerFile(parser: Parser, file: string, text: string): Module {
  const parsed = parse(parser, file, text);
  if ("unreadable" in parsed) return emptyModule(file, file, parsed.unreadable);
  const { program, comments, damaged } = parsed;
  const context: Context = {
    blocks: 0,
    vars: [],
    inSwitch: false,
    expectedErrors: expectedErrorsOf(file, text, comments),
    text,
    imported: new Set(program.body.flatMap(importedNames)),
    commonExports: new Set(program.body.flatMap(commonExportsIn)),
    usesModuleExports: false,
  };
  const [first, mocks, imports, rest, wildcards]: [Node[], Node[], Node[], Node[], Node[]] = [[], [], [], [], []];
  const exports = new Map<string, Node>();
  hoistFunctions(context, program.body, first);
  for (const node of program.body) {
    if (node.type === "ImportDeclaration") {
      lowerImportDeclaration(node, RUNNER_MODULE.test(node.source.value) ? first : imports);
    } else if (node.type === "ExportDefaultDeclaration") {
      exports.set("default", lowerDefaultExport(context, node, rest));
    } else if (node.type === "ExportAllDeclaration") {
      const from = importOf(node.source, node.source.value);
      if (node.exported) exports.set(exportName(node.exported), from);
      else if (node.exportKind !== "type") wildcards.push(from);
    } else if (node.type === "TSExportAssignment") {
      rest.push(assign(node, name(node, MODULE_EXPORTS), lowerExpression(context, node.expression), true));
    } else {
      if (node.type === "ExportNamedDeclaration") addNamedExports(node, exports);
      lowerStatement(context, node, isHoistedCall(node) ? mocks : rest);
    }
  }
  const body = withPrototypesAsClasses(declareVars(context, []).concat(first, mocks, imports, rest));
  const module: Module = { id: file, file, body, exports, whole: undefined, wildcards, comments, damaged };
  addCommonExports(context, module, exports);
  return module;
}

export function lowerModule(parser: Parser, file: string, text: string): Module {
  return withinLimits(
    () => lowerFile(parser, file, text),
    (why) => emptyModule(file, file, why),
  );
}
