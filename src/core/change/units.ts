import { locator } from "../base/lines.js";
import { baseName, directoryOf } from "../base/paths.js";
import type { Location } from "../model/snapshot.js";
import type { Module, Node, Span } from "../model/tree.js";
import { onlyGuards } from "./branches.js";
import { boundBy, flatten, namesIn } from "./walk.js";

/** A file as its functions and other top-level pieces, without comments, layout, types and the names of locals. */

export interface Unit extends Span {
  /** Its own name. What has none, such as a statement or a default export, goes by its file's. */
  name: string;
  /** The class, type or object that holds it. */
  owner?: string;
  /** An `alias` only passes a name on: an import or a re-export. */
  kind: "function" | "value" | "alias";
  location: Location;
  /** A decorator may hand it to a framework, which then calls it by no name. */
  decorated: boolean;
  source: string;
  /** Its tree, written out. A local is `$` and its number. */
  tokens: string[];
  /** The condition of each of its branches, loops and handlers, written out. */
  branches: string[];
  /** Those of `branches` that do more than pass a value on or give up. */
  decisions: string[];
  node: Node;
  /** Its parameters and variables. */
  locals: ReadonlySet<string>;
  /** The names, members and modules that it refers to. */
  mentions: Set<string>;
}

/** `exports.total` is lowered to a variable with this in front. */
const COMMON_EXPORT = /^\$exports\$/;

/** The name by which other files import this one. */
export function stemOf(path: string): string {
  const stem = baseName(path).replace(/\.([cm]?[jt]sx?|py|go|rs)$/, "");
  return /^(index|__init__|mod|lib|\.\.?)$/.test(stem) ? baseName(directoryOf(path)) || "index" : stem;
}

export function isMacro({ name }: Unit): boolean {
  return name.endsWith("!");
}

function labelOf(node: Node, text: string, locals: Map<string, number>): string {
  switch (node.kind) {
    case "literal":
      return JSON.stringify(node.value);
    case "name":
      return locals.has(node.name) ? `$${locals.get(node.name)}` : node.name;
    case "member":
      return typeof node.key === "string" ? node.key : "[]";
    case "operator": {
      // The tree does not tell `-` from `/`.
      const [left, right] = node.operands;
      const between = node.op === "compute" && left && right ? text.slice(left.end, right.start) : "";
      return `:${node.op}${/[-/%^&|<>*]+/.exec(between) ?? ""}`;
    }
    case "collection":
      return `:{${node.entries.map(({ key }) => key).filter(Boolean)}}`;
    case "exit":
      return `:${node.how}`;
    default:
      return `:${node.kind}`;
  }
}

/** Handing an error on, as Go's `if err != nil { return err }` does, is what other languages do without a branch. */
function passesErrorOn(condition: Node, consequent: Node[]): boolean {
  return /^err(,nil)?$/.test(namesIn(condition).join()) && consequent.length === 1 && consequent[0]?.kind === "exit";
}

function conditionsOf(node: Node): Node[] {
  if (node.kind === "branch") return passesErrorOn(node.condition, node.consequent) ? [] : [node.condition];
  return node.kind === "try"
    ? node.handlers.map(({ start, end }) => ({ kind: "literal", start, end, value: "catch" }))
    : [];
}

function mentionOf(node: Node, locals: Map<string, number>): string[] {
  if (node.kind === "name") return locals.has(node.name) ? [] : [node.name.replace(COMMON_EXPORT, "")];
  if (node.kind === "import") return [stemOf(node.specifier), ...node.specifier.split(/::|\./).slice(-1)];
  const key = node.kind === "member" ? node.key : node.kind === "literal" && node.value;
  return typeof key === "string" ? [key] : [];
}

function isAlias(node: Node): boolean {
  return node.kind === "member" ? isAlias(node.object) : node.kind === "import" || node.kind === "name";
}

/** `{ has: exists }` and `api.has = exists` give `exists` another name. */
function handedOn(node: Node): [key: string, value: Node][] {
  const target =
    node.kind === "assign" && node.target.kind === "member" ? [{ key: node.target.key, value: node.value }] : [];
  return (node.kind === "collection" ? node.entries : target).flatMap(({ key, value }): [string, Node][] =>
    typeof key === "string" && isAlias(value) ? [[key, value]] : [],
  );
}

export function unitsOf(module: Module, text: string): Unit[] {
  const locate = locator(module.file, text);
  const stem = stemOf(module.file);
  const units: Unit[] = [];

  function add(name: string, node: Node, owner?: string): void {
    if (node.kind === "class") {
      for (const { key, value } of node.members) add(key, value, name);
      for (const base of [...node.bases, ...(node.decorators ?? [])]) add(name, base);
      return;
    }
    if (
      node.kind === "collection" &&
      node.entries.some(({ key, value }) => key && (value.kind === "function" || name === stem))
    ) {
      for (const { key = name, value } of node.entries) add(key, value, name);
      return;
    }
    const nodes = flatten(node);
    const bound = nodes.flatMap((each) => [
      ...(each.kind === "function" && each.receiver ? [each.receiver] : []),
      ...boundBy(each).flatMap(namesIn),
    ]);
    const locals = new Map([...new Set(bound)].map((local, index) => [local, index]));
    const written = (part: Node[]): string[] => part.map((each) => labelOf(each, text, locals));
    const conditions = (part: Node[]): string[] =>
      part.flatMap(conditionsOf).map((condition) => written(flatten(condition)).join(" ").replace(/\$\d+/g, "$"));
    units.push({
      name,
      owner,
      kind: node.kind === "function" ? "function" : isAlias(node) ? "alias" : "value",
      start: node.start,
      end: node.end,
      location: locate(node.start),
      decorated: node.kind === "function" && Boolean(node.decorators?.length),
      source: text.slice(node.start, node.end),
      tokens: written(nodes),
      branches: conditions(nodes),
      decisions: conditions(nodes.filter((each) => each.kind === "branch" && !onlyGuards(each))),
      node,
      locals: new Set(locals.keys()),
      mentions: new Set(nodes.flatMap((each) => mentionOf(each, locals))),
    });
    for (const [key, value] of nodes.flatMap(handedOn)) add(key, value);
  }

  for (const node of module.body) {
    if (node.kind !== "assign") add(stem, node);
    else if (node.target.kind === "collection") for (const name of namesIn(node.target)) add(name, node.value);
    else {
      const path = flatten(node.target).map((each) => labelOf(each, text, new Map()));
      const [name = stem, owner] = path
        .flatMap((part) => part.replace(COMMON_EXPORT, "").split(".").reverse())
        .filter((part) => !/^(prototype|\$exports|\$default)$/.test(part));
      add(name, node.value, owner);
    }
  }
  // An export only names what the body defines.
  for (const [name, node] of module.exports ?? []) add(name === "default" ? stem : name, node);
  return units;
}
