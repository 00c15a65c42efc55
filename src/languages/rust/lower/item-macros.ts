import { importOf, name, opaque } from "../../../core/model/build.js";
import type { Node, Span } from "../../../core/model/tree.js";
import { functionOf } from "../../shared/nodes.js";
import type { Syntax } from "../../tree-sitter/syntax.js";
import { MENTIONS_TEST } from "../scan/attributes.js";
import { findOutside, firstString, inside, split } from "../scan/mask.js";
import { lowerExpansion, macroNamed } from "./expansion.js";
import { lowerItems } from "./items.js";
import { parseAgain } from "./macro-arguments.js";
import { readMacroUse } from "./macros.js";
import { place, type Scope, textOf } from "./scope.js";

/** What each pair of braces holds, outside other brackets. */
export function bracedGroups({ code }: Scope, span: Span): Span[] {
  const groups: Span[] = [];
  for (let open = findOutside(code, span, /\{/y); open < span.end; ) {
    const group = inside(code, open);
    groups.push(group);
    open = findOutside(code, { start: group.end + 1, end: span.end }, /\{/y);
  }
  return groups;
}

function lowerAsItems(scope: Scope, span: Span, code = textOf(scope, span)): Node[] | undefined {
  const parsed = parseAgain(scope, "", code, "", span.start);
  return parsed && lowerItems(scope, parsed.children);
}

/** A macro that stands where items do. Whatever items it holds or writes are the module's own. */
export function lowerItemMacro(scope: Scope, node: Syntax): Node[] {
  const use = readMacroUse(scope, node);
  const { args } = use;
  const word = use.segments.at(-1) as string;
  const code = textOf(scope, args);
  const own = macroNamed(scope, use.segments, use.start);
  if (own?.support) {
    const nodes = lowerExpansion(scope, own, use, args, (inner) =>
      lowerAsItems(inner, { start: 0, end: inner.code.length }),
    );
    if (nodes) return nodes;
  }
  if (word === "include") {
    const file = scope.unit.crates.childOf(scope.module.id, firstString(scope, args) ?? "");
    if (file) place(scope, scope.module.wildcards, importOf(use, `@${file}`));
    return [];
  }
  if (word === "cfg_if") return bracedGroups(scope, args).flatMap((group) => lowerAsItems(scope, group) ?? []);
  if (word === "proptest")
    return lowerAsItems(scope, args, withoutStrategies(scope, args)) ?? unreadTests(scope, use, word);
  if (word === "lazy_static") return lowerAsItems(scope, args, code.replace(/\bstatic ref\b/g, "static    ")) ?? [];
  if (word === "quickcheck") return lowerProperties(scope, args);
  if (!/\b(fn|mod|static|struct)\s/.test(code)) return own?.declaresTests ? unreadTests(scope, use, word) : [];
  // The macro may add what its functions lack, so none of them is taken for a test that lost its attribute.
  const wrapper = { start: use.start, end: use.end, name: `${word}!`, args };
  const items = lowerAsItems({ ...scope, conditions: [...scope.conditions, wrapper] }, args);
  // The product's own macro decides what the types that it is given become.
  for (const item of own && !own.support ? (items ?? []) : []) {
    if (item.kind === "assign" && item.value.kind === "class") item.value.decorators?.push(name(use, `${word}!`));
  }
  return items ?? (MENTIONS_TEST.test(code) ? unreadTests(scope, use, word) : []);
}

/** Tests that cannot be told apart are listed as one, which is unknown. */
function unreadTests(scope: Scope, { start, end }: Span, macro: string): Node[] {
  const body = [opaque({ start, end }, [], `the tests that ${macro}! declares could not be read`)];
  place(scope, scope.unit.tests, {
    start,
    end,
    name: `${macro}!`,
    nameAt: { start, end },
    module: scope.module.id,
    body: functionOf({ start, end }, { params: [] }, body),
    attributes: [],
  });
  return [];
}

/** proptest's `fn f(x in strategy)`, rewritten in place as `fn f(x :T)`. */
function withoutStrategies(scope: Scope, span: Span): string {
  const written = textOf(scope, span);
  let code = "";
  for (const found of written.matchAll(/\bfn\s+\w+\s*\(/g)) {
    const list = inside(scope.code, span.start + found.index + found[0].length - 1);
    // A comma in a strategy's type arguments or closure starts no parameter.
    for (const parameter of split(
      scope.code,
      list,
      /,(?=\s*(?:$|\)|(?:(?:mut|ref)\s+)?(?:\w+|\([^()]*\)|\[[^\]]*\])\s*(?:in\b|:(?!:))))/y,
    )) {
      const start = findOutside(scope.code, parameter, /\bin\b/y) - span.start;
      const end = parameter.end - span.start;
      if (start < end && start >= code.length) code += written.slice(code.length, start) + ":T".padEnd(end - start);
    }
  }
  return code + written.slice(code.length);
}

/** Every function in `quickcheck! { … }` is a test. */
function lowerProperties(scope: Scope, span: Span): Node[] {
  const items = parseAgain(scope, "", textOf(scope, span), "", span.start)?.children;
  if (!items) return unreadTests(scope, span, "quickcheck");
  return lowerItems({ ...scope, implied: "quickcheck" }, items);
}
