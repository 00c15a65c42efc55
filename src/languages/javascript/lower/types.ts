import type * as Es from "oxc-parser";
import { member } from "../../../core/model/build.js";
import type { Node, TypeNote } from "../../../core/model/tree.js";
import { identifier } from "./context.js";

const SHAPES: Partial<Record<Es.TSType["type"], TypeNote["shape"]>> = {
  TSVoidKeyword: "nothing",
  TSUndefinedKeyword: "nothing",
  TSNullKeyword: "nothing",
  TSNeverKeyword: "nothing",
  TSBooleanKeyword: "boolean",
  TSNumberKeyword: "number",
  TSBigIntKeyword: "number",
  TSStringKeyword: "text",
  TSTemplateLiteralType: "text",
  TSArrayType: "collection",
  TSTupleType: "collection",
  TSTypeLiteral: "named",
  TSFunctionType: "named",
};
const PROMISES = /^(Promise|PromiseLike|Awaited|Readonly)$/;
const COLLECTIONS = /^((Readonly)?(Array|Map|Set)|Record|Buffer|Uint8Array)$/;

function note(shape: TypeNote["shape"], name?: Node, optional?: boolean): TypeNote {
  return { shape, name, optional };
}

export function lowerTypeName(node: Es.TSTypeName): Node {
  if (node.type === "TSQualifiedName") return member(node, lowerTypeName(node.left), node.right.name);
  return identifier(node.type === "Identifier" ? node : { start: node.start, end: node.end, name: "this" });
}

function unionNote(types: Es.TSType[]): TypeNote {
  const all = types.map(noteOf);
  const present = all.filter(({ shape }) => shape !== "nothing");
  const [first] = present;
  if (!first) return note("nothing");
  const optional = present.length < all.length || undefined;
  if (present.length === 1) return note(first.shape, first.name, optional ?? first.optional);
  const alike = first.shape !== "named" && present.every(({ shape }) => shape === first.shape);
  return note(alike ? first.shape : "abstract", undefined, optional);
}

function noteOf(type: Es.TSType): TypeNote {
  switch (type.type) {
    case "TSTypePredicate":
      return note(type.asserts ? "nothing" : "boolean");
    case "TSUnionType":
      return unionNote(type.types);
    case "TSTypeOperator":
      return type.operator === "readonly" ? noteOf(type.typeAnnotation) : note("abstract");
    case "TSLiteralType": {
      const value = type.literal.type === "Literal" ? type.literal.value : 0;
      return note(typeof value === "boolean" ? "boolean" : typeof value === "string" ? "text" : "number");
    }
    case "TSTypeReference": {
      const text = type.typeName.type === "Identifier" ? type.typeName.name : "";
      const wrapped = type.typeArguments?.params[0];
      if (wrapped && PROMISES.test(text)) return noteOf(wrapped);
      return COLLECTIONS.test(text) ? note("collection") : note("named", lowerTypeName(type.typeName));
    }
    default:
      return note(SHAPES[type.type] ?? "abstract");
  }
}

export function typeNote(annotation: Es.TSTypeAnnotation | null | undefined): TypeNote | undefined {
  return annotation ? noteOf(annotation.typeAnnotation) : undefined;
}
