import * as build from "../../../core/model/build.js";
import type { FunctionNode, Module, Node } from "../../../core/model/tree.js";
import { lazy } from "../../../core/text/memo.js";
import { field, type Syntax, TooDeep } from "../../tree-sitter/syntax.js";
import type { Outline, OutlinedFunction } from "../outline.js";
import {
  lowerConstants,
  lowerFunction,
  lowerFunctionBody,
  lowerTypes,
  lowerVariables,
  noteTypes,
  qualifiedName,
} from "./declarations.js";
import { unquote } from "./literals.js";
import { parse } from "./parse.js";
import { type Source, textOf } from "./source.js";

/** The name that an import path binds when the import gives none. */
export type PackageNamer = (specifier: string) => string;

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

function move(node: Syntax, place: (offset: number) => number): void {
  node.start = place(node.start);
  node.end = place(node.end);
  for (const child of node.children) move(child, place);
}

/** Parses the file with its functions' bodies cut out, and puts the offsets back. */
function parseSkeleton(text: string, functions: OutlinedFunction[]): Syntax | undefined {
  const cuts: { at: number; removed: number }[] = [];
  let skeleton = "";
  let from = 0;
  for (const { opens, end } of functions) {
    skeleton += text.slice(from, opens + 1);
    from = end - 1;
    cuts.push({ at: skeleton.length, removed: from - skeleton.length });
  }
  const { root, damaged } = parse(skeleton + text.slice(from));
  let next = 0;
  for (const declaration of root.children) {
    const before = cuts[next - 1]?.removed ?? 0;
    const cut = cuts[next];
    if (cut && cut.at < declaration.end) next++;
    move(declaration, (offset) => offset + (cut && offset > cut.at ? cut.removed : before));
  }
  return damaged.length === 0 ? root : undefined;
}

function parseBody(source: Source, declaration: Syntax, block: Syntax): Node[] {
  const head = "func f()";
  try {
    const { root, damaged } = parse(head + textOf(source, block));
    if (damaged.length > 0) return [build.opaque(block, [], "a syntax error")];
    move(root, (offset) => offset + block.start - head.length);
    // Local types must not leak into bodies that are read later.
    const own = { ...source, types: new Map(source.types) };
    return lowerFunctionBody(own, declaration, field(root.children[0] ?? root, "body"));
  } catch (error) {
    if (error instanceof TooDeep) return [build.opaque(block, [], error.message)];
    throw error;
  }
}

function deferBody(source: Source, declaration: Syntax, lowered: FunctionNode): void {
  const block = field(declaration, "body");
  if (!block) return;
  Object.defineProperty(lowered, "body", { enumerable: true, get: lazy(() => parseBody(source, declaration, block)) });
}

function lowerFile(file: string, text: string, nameOf: PackageNamer, outline: Outline | undefined): Module {
  const skeleton = outline?.balanced ? parseSkeleton(text, outline.functions) : undefined;
  const { root, comments, damaged } =
    outline && skeleton ? { root: skeleton, comments: outline.comments, damaged: [] } : parse(text);
  const module: Module = { ...build.emptyModule(file, file), comments, damaged };
  const source: Source = { text, types: new Map(), results: [], inSwitch: false, iota: 0 };
  const values: Node[][] = [];
  for (const node of root.children) if (node.type === "type_declaration") noteTypes(source, node);
  for (const node of root.children) {
    if (node.type === "import_declaration") lowerImports(source, node, module, nameOf);
    else if (node.type === "type_declaration") for (const type of lowerTypes(source, node)) module.body.push(type);
    else if (node.type === "const_declaration") values.push(lowerConstants(source, node));
    else if (node.type === "var_declaration") values.push(lowerVariables(source, node, "package"));
    else if (node.type === "function_declaration" || node.type === "method_declaration") {
      const lowered = lowerFunction(source, node);
      if (skeleton) deferBody(source, node, lowered);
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
  try {
    return lowerFile(file, text, nameOf, outline);
  } catch (error) {
    if (error instanceof TooDeep) return build.emptyModule(file, file, error.message);
    throw error;
  }
}
