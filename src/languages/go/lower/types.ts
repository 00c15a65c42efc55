import * as build from "../../../core/model/build.js";
import type { Node, Span, TypeNote } from "../../../core/model/tree.js";
import { field, type Syntax } from "../../tree-sitter/syntax.js";
import { fieldsOf, plainName, type Source, textOf } from "./source.js";

function notes(names: string, note: TypeNote): [string, TypeNote][] {
  return names.split(" ").map((name) => [name, note]);
}

const BASIC = new Map([
  ...notes("int int8 int16 int32 int64 rune float32 float64 complex64 complex128", { shape: "number" }),
  ...notes("uint uint8 uint16 uint32 uint64 uintptr byte", { shape: "unsigned" }),
  ...notes("string", { shape: "text" }),
  ...notes("bool", { shape: "boolean" }),
  ...notes("any", { shape: "abstract", optional: true }),
  ...notes("error", { shape: "nothing", fallible: true }),
]);

export function basicType(name: string | undefined): TypeNote | undefined {
  return name === undefined ? undefined : BASIC.get(name);
}

/** A name, or `package.Name`. */
function lowerPath(source: Source, node: Span): Node {
  const [head = "", key] = textOf(source, node).split(".");
  const first = build.name({ start: node.start, end: node.start + head.length }, head);
  return key === undefined ? first : build.member(node, first, key.trim());
}

/** The type without pointers, parentheses and type arguments. */
export function bareType(type: Syntax): Syntax {
  const wraps = ["pointer_type", "parenthesized_type", "generic_type", "type_elem"].includes(type.type);
  return wraps && type.children[0] ? bareType(type.children[0]) : type;
}

export function isNamed(type: Syntax): boolean {
  return ["type_identifier", "qualified_type", "identifier"].includes(type.type);
}

export function typeExpression(source: Source, type: Syntax): Node {
  const bare = bareType(type);
  return isNamed(bare) ? lowerPath(source, bare) : build.opaque(type);
}

/** What a type is made of, as far as this file says. */
export function underlying(source: Source, type: Syntax): Syntax {
  const bare = bareType(type);
  return source.types.get(plainName(source, bare) ?? "") ?? bare;
}

export function typeNote(source: Source, type: Syntax): TypeNote {
  if (type.type === "pointer_type" && type.children[0]) {
    const target = typeNote(source, type.children[0]);
    return { shape: target.shape === "collection" ? "collection" : "named", name: target.name, optional: true };
  }
  const bare = bareType(type);
  const basic = basicType(plainName(source, bare));
  if (basic) return basic;
  const name = isNamed(bare) ? lowerPath(source, bare) : undefined;
  const made = underlying(source, bare);
  if (made.type === "interface_type") return { shape: "abstract", name, optional: true };
  if (/^(slice|map|array|implicit_length_array)_type$/.test(made.type)) return { shape: "collection", name };
  const { shape } = basicType(plainName(source, made)) ?? {};
  return { shape: shape === undefined || shape === "nothing" ? "named" : shape, name };
}

export function resultNote(source: Source, result: Syntax | undefined): TypeNote {
  if (result && result.type !== "parameter_list") return typeNote(source, result);
  const parts = (result?.children ?? []).flatMap((declaration) => {
    const note = typeNote(source, field(declaration, "type") ?? declaration);
    return new Array<TypeNote>(Math.max(1, fieldsOf(declaration, "name").length)).fill(note);
  });
  const [first = { shape: "nothing" }] = parts;
  return parts.length < 2 ? first : { ...first, fallible: parts.at(-1)?.fallible, parts };
}

export function zeroValue(source: Source, type: Syntax, span: Span): Node {
  const basic = basicType(plainName(source, type));
  if (basic?.shape === "text") return build.literal(span, "");
  if (basic?.shape === "boolean") return build.literal(span, false);
  if (basic?.shape === "number" || basic?.shape === "unsigned") return build.literal(span, 0);
  const made = underlying(source, type);
  if (basic || type.type === "pointer_type" || /^(interface|function|channel)_type$/.test(made.type)) {
    return build.literal(span, null);
  }
  // An array has elements from the start, so it is not an empty collection.
  if (made.type === "array_type") return build.opaque(span);
  return build.collection(span, [], isNamed(bareType(type)) ? typeExpression(source, type) : undefined);
}

interface StructField {
  name: string;
  type: Syntax;
  embedded: boolean;
}

export function structFields(source: Source, struct: Syntax): StructField[] {
  return (struct.children[0]?.children ?? []).flatMap((declaration): StructField[] => {
    const type = field(declaration, "type");
    if (!type) return [];
    const names = fieldsOf(declaration, "name");
    if (names.length > 0) return names.map((name) => ({ name: textOf(source, name), type, embedded: false }));
    return [{ name: textOf(source, bareType(type)).replace(/^.*\./, ""), type, embedded: true }];
  });
}
