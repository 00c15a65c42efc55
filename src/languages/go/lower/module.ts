import { withinLimits } from "../../../core/base/errors.js";
import * as build from "../../../core/model/build.js";
import type { FunctionNode, Module, Node } from "../../../core/model/tree.js";
import { deferredFunction } from "../../shared/nodes.js";
import { field, type Syntax } from "../../tree-sitter/syntax.js";
import type { Outline, OutlinedFunction } from "../scan/outline.js";
import { parse } from "../syntax/parse.js";
import {
  lowerConstants,
  lowerFunction,
  lowerFunctionBody,
  lowerTypes,
  lowerVariables,
  noteTypes,
  qualifiedName,
  signatureOf,
} from "./declarations.js";
import { unquote } from "./literals.js";
import { type Source, textOf } from "./source.js";

/** The name that an import path binds when the import gives none. */
type PackageNamer = (specifier: string) => string;

function lowerImports(source: Source, node: Syntax, module: Module, nameOf: PackageNamer): void {
  for (const spec of node.children) {
    const path = field(spec, "path");
    if (!path) {
      lowerImports(source, spec, module, nameOf);
      continue;
    }
    const imported = build.importOf(spec, unquote(textOf(source, path)));
    const alias = field(spec, "name");
    const name = alias ? textOf(source, alias) : nameOf(imported.specifier);
    if (name === ".") module.wildcards.push(imported);
    else module.body.push(build.assign(spec, build.name(spec, name), imported, true));
  }
}

/** Parses the file with its functions' bodies cut out. */
function parseSkeleton(text: string, functions: OutlinedFunction[]): Syntax | undefined {
  const cuts = functions.map(({ opens, end }) => ({ start: opens + 1, end: end - 1, standIn: "" }));
  const { root, damaged } = parse(text, { cuts });
  return damaged.length === 0 ? root : undefined;
}

function parseBody(source: Source, declaration: Syntax, block: Syntax): Node[] {
  const head = "func f()";
  const { root, damaged } = parse(head + textOf(source, block), { offset: block.start - head.length });
  if (damaged.length > 0) return [build.opaque(block, [], "a syntax error")];
  // Local types must not leak into bodies that are read later.
  const own = { ...source, types: new Map(source.types) };
  return lowerFunctionBody(own, declaration, field(root.children[0] ?? root, "body"));
}

function lowerDeferred(source: Source, node: Syntax): FunctionNode {
  const block = field(node, "body");
  if (!block) return lowerFunction(source, node);
  return deferredFunction(node, signatureOf(source, node), () =>
    withinLimits(
      () => parseBody(source, node, block),
      (why) => [build.opaque(block, [], why)],
    ),
  );
}

function lowerFile(file: string, text: string, nameOf: PackageNamer, outline: Outline | undefined): Module {
  const skeleton = outline?.balanced ? parseSkeleton(text, outline.functions) : undefined;
  const { root, comments, damaged } =
    outline && skeleton ? { root: skeleton, comments: outline.comments, damaged: [] } : parse(text);
  const module: Module = Object.assign(build.emptyModule(file, file), { comments, damaged });
  const source: Source = { text, types: new Map(), results: [], inSwitch: false, iota: 0 };
  const values: Node[][] = [];
  for (const node of root.children) if (node.type === "type_declaration") noteTypes(source, node);
  for (const node of root.children) {
    if (node.type === "import_declaration") lowerImports(source, node, module, nameOf);
    else if (node.type === "type_declaration") for (const type of lowerTypes(source, node)) module.body.push(type);
    else if (node.type === "const_declaration") values.push(lowerConstants(source, node));
    else if (node.type === "var_declaration") values.push(lowerVariables(source, node, "package"));
    else if (node.type === "function_declaration" || node.type === "method_declaration") {
      const lowered = skeleton ? lowerDeferred(source, node) : lowerFunction(source, node);
      const name = build.name(field(node, "name") ?? node, qualifiedName(source, node));
      module.body.push(build.assign(node, name, lowered, true));
    }
  }
  module.body = module.body.concat(values.flat());
  if (damaged.length > 0 && module.body.length === 0) module.unreadable = "it is not valid Go";
  return module;
}

/** Given an outline, each function's body is parsed only when it is first read. */
export function lowerModule(file: string, text: string, nameOf: PackageNamer, outline?: Outline): Module {
  return withinLimits(
    () => lowerFile(file, text, nameOf, outline),
    (why) => build.emptyModule(file, file, why),
  );
}
