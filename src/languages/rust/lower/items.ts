import { assign, emptyModule, importOf, member, name, opaque } from "../../../core/model/build.js";
import type { ClassNode, FunctionNode, Module, Node, Span } from "../../../core/model/tree.js";
import { classOf, functionOf } from "../../shared/nodes.js";
import { field, type Syntax } from "../../tree-sitter/syntax.js";
import { TEST_ANNEX } from "../resolve/crates.js";
import { type Attribute, attributesWithin, isTestAttribute, named } from "../scan/attributes.js";
import { childId } from "../scan/outline.js";
import { lowerExpression } from "./expressions.js";
import { lowerFunction, lowerRows, withAttributes } from "./functions.js";
import { lowerItemMacro } from "./item-macros.js";
import { lowerUse, pathNode, readUse, segmentsOf } from "./paths.js";
import { ownMacrosOn } from "./procedural.js";
import { place, type Scope, textOf, type Unit, wordOf } from "./scope.js";
import { typeNote } from "./types.js";

export function isItem({ type }: Syntax): boolean {
  return (type.endsWith("_item") && !type.endsWith("attribute_item")) || /^(use_|extern_crate_|macro_def)/.test(type);
}

export function moduleOf(unit: Unit, id: string): Module {
  const module = unit.modules.get(id) ?? emptyModule(id, unit.file);
  unit.modules.set(id, module);
  return module;
}

function declare(span: Span, word: string, value: Node): Node {
  return assign(span, name(span, word), value, true);
}

/** Imports come first, then types and functions, then the values that are worked out from them. */
function rank({ type }: Syntax): number {
  if (type === "mod_item" || type === "extern_crate_declaration") return 0;
  if (type === "use_declaration") return 1;
  return type === "const_item" || type === "static_item" ? 3 : 2;
}

/** Lowers the chosen ones of a list of items. Each sees the others, whatever their order. */
export function lowerItems(scope: Scope, nodes: Syntax[], chosen: (node: Syntax) => boolean = () => true): Node[] {
  const items = withAttributes(scope, nodes).filter(([node]) => chosen(node));
  for (const [node] of items) noteNames(scope, node);
  for (const [node, attributes] of items) {
    for (const attribute of attributes) attribute.name = scope.paths.get(attribute.name)?.at(-1) ?? attribute.name;
    const { start } = node;
    if (scope.implied && !scope.local)
      attributes.push({ start, end: start, name: scope.implied, args: { start, end: start } });
  }
  // Of functions that `cfg` chooses between, the last one counts, and a stub must not hide the one that checks.
  const names = items.flatMap(([node]) => (node.type === "function_item" ? nameOf(scope, node) : []));
  const size =
    new Set(names).size < names.length
      ? (node: Syntax): number => (rank(node) === 2 ? node.end - node.start : 0)
      : (): number => 0;
  const body = items
    .sort(([a], [b]) => rank(a) - rank(b) || size(a) - size(b))
    .flatMap(([node, attributes]) => lowerItem(scope, node, attributes));
  const classes = new Map(
    body.flatMap((node) =>
      node.kind === "assign" && node.value.kind === "class" ? [[node.value.name, node.value]] : [],
    ),
  );
  for (const [node] of items) {
    const trait = node.type === "impl_item" ? field(node, "trait") : undefined;
    if (trait)
      classes.get(typeNameOf(scope, node))?.bases.push(pathNode(scope, trait, segmentsOf(textOf(scope, trait))));
  }
  return body;
}

function nameOf(scope: Scope, node: Syntax): string {
  const word = field(node, "name");
  return word ? wordOf(scope, word) : "_";
}

function typeNameOf(scope: Scope, impl: Syntax): string {
  const written = textOf(scope, field(impl, "type") ?? impl).replace(/^(\s|&|'\w+|mut\b|dyn\b)+/, "");
  return segmentsOf(written).at(-1) as string;
}

function noteNames(scope: Scope, node: Syntax): void {
  if (node.type === "mod_item") scope.paths.set(nameOf(scope, node), ["self", nameOf(scope, node)]);
  else if (node.type === "type_item")
    scope.aliases.set(nameOf(scope, node), textOf(scope, field(node, "type") ?? node));
  else if (node.type === "extern_crate_declaration") {
    const crate = nameOf(scope, node);
    scope.paths.set(wordOf(scope, field(node, "alias") ?? field(node, "name") ?? node), [
      crate === "self" ? "crate" : crate,
    ]);
  } else if (node.type === "use_declaration") {
    for (const { alias, segments } of readUse(scope, node)) {
      if (alias === "*") scope.globbed = true;
      else if (!scope.paths.has(alias) || scope.local) scope.paths.set(alias, segments);
    }
  }
}

function lowerItem(scope: Scope, node: Syntax, attributes: Attribute[]): Node[] {
  const word = nameOf(scope, node);
  const forTests = !scope.local && attributes.some((one) => one.testOnly || isTestAttribute(one));
  if (forTests && /^(function|impl|struct)_item$/.test(node.type) && !isSupport(scope))
    return lowerInAnnex(scope, node, attributes);
  switch (node.type) {
    case "use_declaration":
      return readUse(scope, node).flatMap((use) => lowerUse(scope, use));
    case "extern_crate_declaration": {
      const crate = importOf(node, word === "self" ? "crate" : word);
      if (named(attributes, "macro_use")) place(scope, scope.module.wildcards, crate);
      return [declare(node, wordOf(scope, field(node, "alias") ?? field(node, "name") ?? node), crate)];
    }
    case "mod_item":
      return [declare(node, word, lowerModule(scope, node, attributes))];
    case "function_item": {
      const lowered = lowerFunction(scope, node, attributes, isSupport(scope));
      noteTest(scope, node, attributes, lowered);
      return [declare(node, word, lowered)];
    }
    case "const_item":
    case "static_item":
      return [lowerConstant(scope, node, word)];
    case "struct_item":
    case "union_item":
    case "enum_item":
    case "trait_item":
      return [declare(node, word, lowerClass(scope, node, attributes))];
    case "impl_item": {
      const type = typeNameOf(scope, node);
      return lowerMembers(scope, node, type).map(({ key, value }) => declare(value, `${type}.${key}`, value));
    }
    case "type_item":
      return [declare(node, word, typeNote(scope, field(node, "type"))?.name ?? opaque(node))];
    case "macro_definition":
      return [declare(node, `${word}!`, macroFunction(node, word))];
    case "expression_statement":
    case "macro_invocation": {
      const use = node.type === "macro_invocation" ? node : node.children[0];
      return use?.type === "macro_invocation" ? lowerItemMacro(under(scope, attributes), use) : [];
    }
    case "ERROR":
      return lowerItems(scope, node.children, isItem);
    default:
      return [];
  }
}

function isSupport(scope: Scope): boolean {
  return scope.unit.crates.role(scope.module.id) === "support";
}

function under(scope: Scope, attributes: Attribute[]): Scope {
  return { ...scope, conditions: [...scope.conditions, ...attributes.filter(({ condition }) => condition)] };
}

/** A module has one role, so test code that stands among production code is moved to a module of its own. */
function lowerInAnnex(scope: Scope, node: Syntax, attributes: Attribute[]): Node[] {
  const module = moduleOf(scope.unit, childId(scope.module.id, TEST_ANNEX));
  if (module.wildcards.length === 0) place(scope, module.wildcards, importOf(node, "self"));
  return lowerItem({ ...scope, module }, node, attributes).flatMap((item) => {
    place(scope, module.body, item);
    if (item.kind !== "assign" || item.target.kind !== "name" || item.target.name.includes(".")) return [];
    return [declare(node, item.target.name, member(node, importOf(node, `@${module.id}`), item.target.name))];
  });
}

function lowerModule(outer: Scope, node: Syntax, attributes: Attribute[]): Node {
  const body = field(node, "body");
  if (!body) return importOf(node, `self::${nameOf(outer, node)}`);
  const module = moduleOf(outer.unit, childId(outer.module.id, nameOf(outer, node)));
  const inner = attributesWithin(outer, { start: body.start + 1, end: body.end });
  const scope: Scope = {
    ...under(outer, [...attributes, ...inner]),
    module,
    paths: new Map(),
    aliases: new Map(outer.aliases),
    globbed: false,
  };
  // An attribute macro on a module may turn its functions into tests.
  scope.conditions.push(
    ...attributes.filter(({ name }) => /test|^(\w+::)+\w+$/.test(name) && !/^(rustfmt|clippy)::/.test(name)),
  );
  for (const item of lowerItems(scope, body.children)) place(scope, module.body, item);
  return importOf(node, `@${module.id}`);
}

function lowerConstant(scope: Scope, node: Syntax, word: string): Node {
  const value = field(node, "value");
  const lowered = value ? lowerExpression({ ...scope, local: true }, value) : opaque(node);
  return assign(node, name(field(node, "name") ?? node, word), lowered, true, typeNote(scope, field(node, "type")));
}

function lowerMembers(outer: Scope, node: Syntax, selfType: string): ClassNode["members"] {
  const scope = { ...outer, selfType };
  // The methods of a trait are called by the code under test, for which an `Err` is an answer.
  const support = isSupport(scope) && node.type === "impl_item" && !field(node, "trait");
  return withAttributes(scope, field(node, "body")?.children ?? []).flatMap(([item, attributes]) => {
    const key = nameOf(scope, item);
    if (item.type.startsWith("function_"))
      return [{ key, value: lowerFunction(scope, item, attributes, support) as Node }];
    const value = item.type === "const_item" ? field(item, "value") : undefined;
    return value ? [{ key, value: lowerExpression(scope, value) }] : [];
  });
}

function lowerClass(outer: Scope, node: Syntax, attributes: Attribute[]): ClassNode {
  const word = nameOf(outer, node);
  const scope = { ...outer, selfType: word };
  const fields = (field(node, "body")?.children ?? [])
    .filter((child) => child.type === "field_declaration" || child.field === "type")
    .map((child, index) =>
      child.field === "type"
        ? { name: String(index), type: typeNote(scope, child) }
        : { name: nameOf(scope, child), type: typeNote(scope, field(child, "type")) },
    );
  const members = node.type === "trait_item" ? lowerMembers(scope, node, word) : [];
  const decorators = isSupport(scope) ? ownMacrosOn(scope, attributes) : [];
  return classOf(node, word, { members, fields, decorators });
}

/** What a macro is when it is not written out where it is used: production code, or a helper that we cannot follow. */
function macroFunction(span: Span, word: string): FunctionNode {
  const body = [opaque(span, [], `the macro ${word}! could not be expanded`)];
  return functionOf(span, { name: `${word}!`, params: [{ target: name(span, "$tokens"), rest: "positional" }] }, body);
}

function noteTest(scope: Scope, node: Syntax, own: Attribute[], body: FunctionNode): void {
  const marked = own.some(isTestAttribute);
  const word = body.name as string;
  const plain = own.every(({ name }) => /^(allow|expect|ignore|should_panic|doc|cfg)$/.test(name));
  const forgotten = (): boolean =>
    word.startsWith("test_") &&
    plain &&
    // That says that nothing is meant to call it.
    !own.some(({ name, args }) => name !== "cfg" && /\b(dead_code|unused)\b/.test(textOf(scope, args))) &&
    !scope.local &&
    !scope.expansion &&
    body.params.length === 0 &&
    body.returns?.shape === "nothing" &&
    scope.conditions.every(({ condition }) => condition) &&
    isSupport(scope) &&
    (/\bassert\w*[!(]/.test(textOf(scope, node)) || named(own, "should_panic") !== undefined);
  if (!marked && !forgotten()) return;
  const { start, end } = field(node, "name") ?? node;
  place(scope, scope.unit.tests, {
    start: Math.min(node.start, own[0]?.start ?? node.start),
    end: node.end,
    name: word,
    nameAt: { start, end },
    module: scope.module.id,
    body,
    attributes: [
      ...scope.conditions.filter(({ condition }) => condition).map((one) => ({ ...one, args: { ...one.args } })),
      ...own,
    ],
    rows: lowerRows(scope, own),
    flaw: !marked ? "unmarked" : scope.local ? "nested" : undefined,
  });
}
