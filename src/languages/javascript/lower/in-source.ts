import { assign, boundNames, importOf, member } from "../../../core/model/build.js";
import type { Module, Name, Node } from "../../../core/model/tree.js";

/** A file with vitest's `if (import.meta.vitest)` block is two modules: its tests, and the code that they import. */

export const IN_SOURCE = "import.meta.vitest";

/** The specifier by which the tests import the code, and the end of that module's id. */
export const PRODUCT = "?product";

function definedNames({ body }: Module): Name[] {
  return body.flatMap((node) => (node.kind === "assign" && !isImport(node.value) ? boundNames(node.target) : []));
}

function isImport(node: Node): boolean {
  return node.kind === "member" ? isImport(node.object) : node.kind === "import";
}

function isTestBlock(node: Node): boolean {
  const read = node.kind === "branch" ? node.condition : undefined;
  return read?.kind === "member" && read.object.kind === "name" && `${read.object.name}.${read.key}` === IN_SOURCE;
}

export function productOf(module: Module): Module {
  const privately = definedNames(module).map((name): [string, Node] => [name.name, name]);
  const body = module.body.filter((node) => !isTestBlock(node));
  return { ...module, id: module.id + PRODUCT, body, exports: new Map([...privately, ...(module.exports ?? [])]) };
}

export function testsOf(module: Module): Module {
  const blocks = module.body.filter(isTestBlock);
  if (blocks.length === 0) return module;
  const imports = module.body.filter((node) => node.kind === "assign" && isImport(node.value));
  const code = definedNames(module).map((name) =>
    assign(name, name, member(name, importOf(name, PRODUCT), name.name), true),
  );
  return { ...module, body: [...imports, ...code, ...blocks] };
}
