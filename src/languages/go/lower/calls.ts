import * as build from "../../../core/model/build.js";
import type { Node, Span } from "../../../core/model/tree.js";
import { listOf } from "../../shared/nodes.js";
import { field, type Syntax } from "../../tree-sitter/syntax.js";
import { indexed, lowerAll, lowerExpression, lowerField } from "./expressions.js";
import { plainName, type Source, textOf } from "./source.js";
import { bareType, basicType, isNamed, typeExpression, underlying, zeroValue } from "./types.js";

/** The grammar cannot tell `table[key](x)` from `generic[Type](x)`; the spelling of what is in the brackets can. */
function spellsType(source: Source, span: Span): boolean {
  const text = textOf(source, span);
  return /^[*[]|^(\w+\.)?[A-Z]\w*$/.test(text) || basicType(text) !== undefined || source.types.has(text);
}

function withBrackets(source: Source, callee: Node, brackets: Syntax | undefined): Node {
  if (callee.kind === "member" && typeof callee.key !== "string" && spellsType(source, callee.key))
    return callee.object;
  const [only, second] = brackets?.children ?? [];
  if (!brackets || !only || second || !isNamed(bareType(only)) || spellsType(source, only)) return callee;
  return indexed({ ...brackets, start: callee.start }, callee, typeExpression(source, only));
}

/** `make` gives something empty, or else something whose content others will fill in. */
function lowerMake(source: Source, node: Syntax, [type, ...sizes]: Syntax[]): Node {
  const lowered = lowerAll(source, sizes);
  const made = type && underlying(source, type).type;
  const [length] = lowered;
  const empty = made === "map_type" || (made === "slice_type" && length?.kind === "literal" && length.value === 0);
  return type && empty ? zeroValue(source, type, node) : build.opaque(node, lowered);
}

function lowerNew(source: Source, node: Syntax, argument: Syntax): Node {
  const isType = argument.type.endsWith("_type") || isNamed(argument);
  return build.operator(node, "reference", [
    isType ? zeroValue(source, argument, node) : lowerExpression(source, argument),
  ]);
}

function convert(node: Syntax, typeName: string | undefined, operand: Node): Node {
  const shape = basicType(typeName)?.shape;
  if (shape === "abstract" || shape === "nothing") return build.operator(node, "same", [operand]);
  const keepsValue = operand.kind === "literal" && Number.isInteger(operand.value) && shape !== "text";
  return keepsValue ? build.literal(node, operand.value) : build.operator(node, "compute", [operand]);
}

export function lowerCall(source: Source, node: Syntax): Node {
  const called = field(node, "function");
  const given = field(node, "arguments")?.children ?? [];
  const name = plainName(source, called);
  if (name === "make") return lowerMake(source, node, given);
  if (name === "new" && given[0]) return lowerNew(source, node, given[0]);
  const args = lowerAll(source, given);
  const [first, ...rest] = args;
  if (first) {
    if (name === "panic") return build.exit(node, "throw", first);
    if (name === "append") {
      return listOf(node, [build.operator(first, "spread", [first]), ...rest]);
    }
    if (basicType(name)) return convert(node, name, first);
  }
  const callee = lowerField(source, node, "function");
  // `(*T)(x)` converts to a pointer.
  if (callee.kind === "operator" && callee.op === "same" && source.text[callee.start] === "*" && args.length === 1) {
    return build.opaque(node, [callee, ...args]);
  }
  return build.call(node, withBrackets(source, callee, field(node, "type_arguments")), args);
}

export function lowerConversion(source: Source, node: Syntax): Node {
  const type = field(node, "type") ?? node;
  const operand = lowerField(source, node, "operand");
  if (!isNamed(bareType(type))) return build.operator(node, type.type === "slice_type" ? "compute" : "same", [operand]);
  const callee = typeExpression(source, type);
  if (type.type === "parenthesized_type") return build.opaque(node, [callee, operand]);
  return build.call(node, withBrackets(source, callee, field(type, "type_arguments")), [operand]);
}
