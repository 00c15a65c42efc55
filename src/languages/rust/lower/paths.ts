import { assign, call, collection, importOf, literal, member, name } from "../../../core/model/build.js";
import type { Node, Span } from "../../../core/model/tree.js";
import { LIBRARIES } from "../libraries/index.js";
import { PRELUDE_MACROS } from "../libraries/prelude.js";
import { inside, split } from "../scan/mask.js";
import { place, type Scope, textOf } from "./scope.js";

const RELATIVE = /^(crate|super|self)$/;
const PRIMITIVE = /^([iuf](\d+|size)|str|char|bool)$/;

/** `Vec::<u8>::new` is Vec, new; `<T as Trait>::f` is T, f. */
export function segmentsOf(written: string): string[] {
  if (/^\w+$/.test(written)) return [written];
  if (/^\w+(?:::\w+)+$/.test(written)) return written.split("::");
  let path = written.replace(/^<\s*&?([\w:]+)(?:.*)>(?=\s*::\s*\w+$)/s, "$1");
  if (path.includes("<")) path = path.replace(/<.*>/s, "");
  const segments = path.replace(/\s|r#/g, "").split("::").filter(Boolean);
  return segments.length > 0 ? segments : ["_"];
}

/** `Zone` names a type or variant; `MAX_KM` names a constant. */
export function isTypeName(word: string): boolean {
  return /^[A-Z][A-Z\d]*[a-z]/.test(word);
}

function isCrate(scope: Scope, head: string): boolean {
  if (scope.unit.crates.cratesOf(scope.unit.file).has(head)) return true;
  if (scope.globbed) return Object.hasOwn(LIBRARIES.modules, head) && !inSight(scope, head);
  return /^[a-z]/.test(head) && !PRIMITIVE.test(head);
}

/** Whether `use super::*` may bring in a module of that name. */
function inSight(scope: Scope, head: string): boolean {
  return scope.unit.crates.resolve(`super::${head}`, scope.module.id) !== undefined;
}

/** Modules have a namespace of their own, so the head of a path is looked up here and no variable can hide it. */
function absolute(scope: Scope, segments: string[]): string[] {
  let path = segments;
  for (const seen = new Set<string>(); ; ) {
    const head = path[0] as string;
    const known = /^[a-z_]/.test(head) && !seen.has(head) ? scope.paths.get(head) : undefined;
    if (!known || known[0] === head) return path;
    seen.add(head);
    path = [...known, ...path.slice(1)];
  }
}

/** With `module`, the last segment may be a module too. */
export function pathNode(scope: Scope, span: Span, segments: string[], module = false): Node {
  const [head = "", ...rest] = segments.length > 1 || module ? absolute(scope, segments) : segments;
  let node: Node;
  if (head === "Self") node = name(span, scope.selfType ?? head);
  else if (rest.length === 0 && !module) return name(span, head);
  else if (!RELATIVE.test(head) && !isCrate(scope, head)) node = name(span, head);
  else {
    let specifier = head;
    while (rest.length > (module ? 0 : 1) && /^[a-z_]/.test(rest[0] as string)) {
      const found = scope.unit.crates.resolve(`${specifier}::${rest[0]}`, scope.module.id);
      if (rest[0] !== "super" && !(found && "module" in found)) break;
      specifier += `::${rest.shift()}`;
    }
    node = importOf(span, specifier);
  }
  for (const key of rest) node = member(span, node, key);
  return node;
}

/** A path used as a value. */
export function lowerPath(scope: Scope, span: Span): Node {
  const segments = segmentsOf(textOf(scope, span));
  const last = segments.at(-1) as string;
  if (last === "None" && (segments.length === 1 || segments.at(-2) === "Option")) return literal(span, null);
  const owner = segments.at(-2);
  if (owner?.startsWith("Mock") && scope.unit.definitions.isMockall(owner, scope.unit.file)) {
    return member(span, call(span, member(span, importOf(span, "mockall"), "$mock"), []), last);
  }
  const path = pathNode(scope, span, segments);
  return isTypeName(last) ? collection(span, [], path) : path;
}

export interface Use extends Span {
  segments: string[];
  /** `*` for a glob. */
  alias: string;
  /** It begins with `::`, so its head is a crate even where a module has that name. */
  isRooted: boolean;
}

export function readUse(scope: Scope, declaration: Span): Use[] {
  const start = declaration.start + textOf(scope, declaration).search(/\buse\b/) + 3;
  const span = { start, end: declaration.end - 1 };
  const isRooted = /^\s*::/.test(textOf(scope, span));
  return useTree(scope, span, [], isRooted);
}

function useTree(scope: Scope, span: Span, prefix: string[], isRooted: boolean): Use[] {
  const written = textOf(scope, span);
  const brace = written.indexOf("{");
  const [path = "", alias] = (brace < 0 ? written : written.slice(0, brace)).trim().split(/\s+as\s+/);
  const segments = [...prefix, ...path.replace(/\s|r#/g, "").split("::").filter(Boolean)];
  if (brace >= 0)
    return split(scope.code, inside(scope.code, span.start + brace)).flatMap((part) =>
      useTree(scope, part, segments, isRooted),
    );
  const last = segments.at(-1) ?? "_";
  if (last === "*" || (last === "self" && segments.length > 1)) segments.pop();
  if (segments.length === 0) segments.push("crate");
  const bound = alias ?? (last === "*" ? last : (segments.at(-1) as string));
  return [{ start: span.start, end: span.end, segments, alias: bound, isRooted }];
}

export function lowerUse(given: Scope, use: Use): Node[] {
  const { segments, alias, isRooted } = use;
  const scope = isRooted ? { ...given, paths: new Map() } : given;
  if (alias === "*") {
    place(scope, scope.module.wildcards, pathNode(scope, use, segments, true));
    return [];
  }
  const last = segments.at(-1) as string;
  // `use name;` after `macro_rules! name` only lets paths reach the macro.
  if (alias === "_" || (segments.length === 1 && alias === last && scope.code.includes(`macro_rules! ${last}`)))
    return [];
  const nodes = [assign(use, name(use, alias), pathNode(scope, use, segments, segments.length === 1), true)];
  const hidesPrelude = Object.hasOwn(PRELUDE_MACROS, `${alias}!`) && !alias.startsWith("assert");
  const mayBeMacro = (): boolean =>
    !/^(crate|super|self|std|core)$/.test(segments[0] as string) || scope.code.includes(`${alias}!`);
  if (segments.length > 1 && /^[a-z_]/.test(alias) && !hidesPrelude && mayBeMacro()) {
    nodes.push(assign(use, name(use, `${alias}!`), pathNode(scope, use, [...segments.slice(0, -1), `${last}!`]), true));
  }
  return nodes;
}
