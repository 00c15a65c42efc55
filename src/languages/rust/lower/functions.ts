import { withinLimits } from "../../../core/base/errors.js";
import { assign, call, importOf, member, name, opaque } from "../../../core/model/build.js";
import type { FunctionNode, Node, Parameter, Span } from "../../../core/model/tree.js";
import { deferredFunction, functionOf, listOf, type Signature } from "../../shared/nodes.js";
import { field, type Syntax } from "../../tree-sitter/syntax.js";
import { type Attribute, isTestAttribute, lastSegment, named, readAttribute } from "../scan/attributes.js";
import { findOutside, split } from "../scan/mask.js";
import { firstOf, parsePart } from "../syntax/parse.js";
import { lowerBlock, lowerBody } from "./control.js";
import { lowerLoosely } from "./macro-arguments.js";
import { pathNode, segmentsOf } from "./paths.js";
import { lowerTarget } from "./patterns.js";
import { ownMacrosOn } from "./procedural.js";
import { type Outcome, type Scope, textOf, wordOf } from "./scope.js";
import { typeNote } from "./types.js";

/** The attributes that stand before each node of a list. */
export function withAttributes(scope: Scope, nodes: Syntax[]): [Syntax, Attribute[]][] {
  const result: [Syntax, Attribute[]][] = [];
  let attributes: Attribute[] = [];
  for (const node of nodes) {
    if (node.type === "attribute_item") attributes.push(...readAttribute(scope, node));
    else {
      result.push([node, attributes]);
      attributes = [];
    }
  }
  return result;
}

export function lowerClosure(outer: Scope, node: Syntax): FunctionNode {
  const scope: Scope = { ...outer, outcome: "value", local: true };
  const params = (field(node, "parameters")?.children ?? []).map((parameter) => lowerParameter(scope, parameter));
  const body = lowerBody(scope, field(node, "body"), true);
  return functionOf(node, { params, returns: typeNote(scope, field(node, "return_type")) }, body);
}

function lowerParameter(scope: Scope, node: Syntax): Parameter {
  if (node.type !== "parameter") return { target: lowerTarget(scope, node) };
  return { target: lowerTarget(scope, field(node, "pattern") ?? node), type: typeNote(scope, field(node, "type")) };
}

function isRow({ name }: Attribute): boolean {
  return /^case(::|$)|(^|::)test_case$/.test(name);
}

/** Where a row's `=>` stands, or its end. */
function arrowOf(scope: Scope, row: Attribute): number {
  return findOutside(scope.code, row.args, /=>/y);
}

/** The rows of `#[case(…)]` and `#[test_case(… => expected; "title")]`. */
export function lowerRows(scope: Scope, attributes: Attribute[]): Node[] | undefined {
  const rows = attributes.filter(isRow).map((row) => {
    const end = findOutside(scope.code, row.args, /;/y);
    return listOf(row.args, lowerLoosely(scope, { start: row.args.start, end }));
  });
  return rows.length > 0 ? rows : undefined;
}

function outcomeOf(scope: Scope, attributes: Attribute[], returns: FunctionNode["returns"], support: boolean): Outcome {
  if (!attributes.some(isTestAttribute)) return support && returns?.fallible ? "verdict" : "value";
  const tables = attributes.filter(({ name }) => /^test_(case|matrix)$/.test(lastSegment(name)));
  const expects = (row: Attribute): boolean =>
    /^=>(?!\s*(panics|ignore|inconclusive)\b)/.test(scope.code.slice(arrowOf(scope, row), row.args.end));
  return tables.some(expects) ? "compared" : "verdict";
}

/** What rstest gives a parameter that no row or list of values fills: the result of the fixture of its name. */
function fixtureOf(scope: Scope, { target }: Parameter, attributes: Attribute[]): Node | undefined {
  if (attributes.some(({ name }) => /^(case|values|files|context|ignore)$/.test(name))) return undefined;
  const given = named(attributes, "default");
  if (given) return lowerLoosely(scope, given.args)[0];
  const from = named(attributes, "from");
  const path = from ? textOf(scope, from.args) : target.kind === "name" ? target.name.replace(/^_/, "") : "";
  const args = named(attributes, "with")?.args;
  return path
    ? call(target, pathNode(scope, target, segmentsOf(path)), args ? lowerLoosely(scope, args) : [])
    : undefined;
}

/** `#[tokio::test(start_paused = true)]` */
function pausedClock(scope: Scope, attributes: Attribute[]): Node[] {
  const at = attributes.find(({ args }) => /\bstart_paused\s*=\s*true/.test(textOf(scope, args)));
  return at ? [call(at, member(at, member(at, importOf(at, "tokio"), "time"), "pause"), [])] : [];
}

/** A function that is allowed to be dead code is there for the compiler, and was not forgotten. */
function keptUnused(scope: Scope, attributes: Attribute[]): Node[] {
  return attributes
    .filter(({ name, args }) => /^(allow|expect)$/.test(name) && /\b(dead_code|unused)\b/.test(textOf(scope, args)))
    .map((attribute) => opaque(attribute));
}

/** `support` says that it is test code that tests call, so that an `Err` from it is a failure. */
export function lowerFunction(outer: Scope, node: Syntax, attributes: Attribute[], support: boolean): FunctionNode {
  const returnType = field(node, "return_type");
  const returns = typeNote(outer, returnType) ?? { shape: "nothing" };
  const source = field(node, "body");
  // A function that does nothing but give an `Err` is an input, not a check.
  const onlyFails = source?.children.length === 1 && textOf(outer, source.children[0] as Span).startsWith("Err(");
  const scope: Scope = { ...outer, local: true, outcome: outcomeOf(outer, attributes, returns, support && !onlyFails) };
  const rstest = named(attributes, "rstest");
  const takesFixtures = (rstest && split(scope.code, rstest.args).length === 0) || named(attributes, "fixture");
  const params: Parameter[] = [];
  const prologue: Node[] = [];
  let receiver: string | undefined;
  for (const [written, own] of withAttributes(scope, field(node, "parameters")?.children ?? [])) {
    if (written.type === "self_parameter" || field(written, "pattern")?.type === "self") {
      receiver = "self";
      continue;
    }
    const parameter = lowerParameter(scope, written);
    const fixture = takesFixtures && fixtureOf(scope, parameter, own);
    if (fixture && rstest) prologue.push(assign(written, parameter.target, fixture, true, parameter.type));
    else params.push(fixture ? { ...parameter, fallback: fixture } : parameter);
  }
  const isTest = attributes.some(isTestAttribute);
  const macros = support || isTest ? ownMacrosOn(scope, attributes) : [];
  if (isTest) prologue.unshift(...macros.map((macro) => call(macro, macro, [])), ...pausedClock(scope, attributes));
  if (scope.outcome === "compared") params.push({ target: name(node, "$expected") });

  const tail = returnType !== undefined;
  const signature: Signature = {
    name: wordOf(scope, field(node, "name") ?? node),
    params,
    receiver,
    returns,
    decorators: isTest ? undefined : [...macros, ...(outer.local ? keptUnused(scope, attributes) : [])],
    // An attribute such as `#[tokio::main]` makes a plain function of it.
    async:
      attributes.every(({ name }) => /^(allow|cfg|doc|inline|track_caller)$/.test(name)) &&
      node.children.some((child) => child.type === "function_modifiers" && textOf(scope, child).includes("async")),
  };
  if (!source) return functionOf(node, signature, [opaque(node)]);
  if (scope.expansion || !scope.unit.deferred.has(source.start))
    return functionOf(node, signature, prologue.concat(lowerBlock(scope, source, tail)));
  const unread = (why: string): Node[] => [opaque(source, [], why)];
  const read = (): Node[] => {
    const parsed = firstOf(parsePart("fn f()", textOf(scope, source), "", source.start), "block");
    return parsed ? prologue.concat(lowerBlock(scope, parsed, tail)) : unread("a function with a syntax error");
  };
  if (support || isTest) return functionOf(node, signature, read());
  return deferredFunction(node, signature, () => withinLimits(read, unread));
}
