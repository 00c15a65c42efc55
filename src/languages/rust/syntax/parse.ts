import { type ParseOptions, parserFor } from "../../tree-sitter/parser.js";
import type { Parsed, Syntax } from "../../tree-sitter/syntax.js";

/** Paths, types, attributes and macro arguments are read from their text, which is cheaper than visiting them. */
const LEAVES = `identifier field_identifier type_identifier primitive_type integer_literal float_literal string_literal
  boolean_literal negative_literal self mutable_specifier scoped_identifier scoped_type_identifier generic_type
  generic_type_with_turbofish reference_type pointer_type tuple_type array_type function_type dynamic_type abstract_type
  bounded_type unit_type type_arguments type_parameters where_clause trait_bounds visibility_modifier function_modifiers
  attribute_item inner_attribute_item token_tree macro_rule use_declaration self_parameter enum_variant_list label
  foreign_mod_item unit_expression`.split(/\s+/);

const read = parserFor("rust", { comments: [], leaves: LEAVES, tokens: ["_"] });

/** Macros whose arguments are expressions. With the `!` blanked, the one parse of the file reads them as calls. */
const CALL_LIKE =
  /!(?=\()(?<=\b(?:(?:debug_|prop_)?assert(?:_eq|_ne)?|e?print(?:ln)?|format|write(?:ln)?|panic|unreachable)!)/g;
const LIST_LIKE = /vec!(?=\[)(?<![:\w]vec!)/g;

/** Sound code that the grammar rejects: a borrowed variable named `raw`, keywords of later editions, `str!`, async closures. */
const MISREAD = /(?<=&)raw\b(?!\s+(?:const|mut)\b)|\b(?:try|gen)(?=[!(])|\bstr(?=!)|\basync(?=\s+(?:move\s*)?\|)/g;

export function parse(code: string, options?: ParseOptions): Parsed {
  const quick = read(code.replace(CALL_LIKE, " ").replace(LIST_LIKE, "    "), options);
  if (quick.damaged.length === 0) return quick;
  return read(
    code.replace(MISREAD, (written) => (written === "async" ? "     " : written.toUpperCase())),
    options,
  );
}

/**
 * Parses a stretch of code that starts at `start` between a prefix and a suffix that make it a whole file. Offsets are
 * those of the text that it was cut from. Undefined if it does not parse.
 */
export function parsePart(prefix: string, part: string, suffix: string, start: number): Syntax | undefined {
  const { root, damaged } = parse(prefix + part + suffix, { offset: start - prefix.length });
  return damaged.length > 0 ? undefined : root;
}

/** The first node of a type, in source order. */
export function firstOf(node: Syntax | undefined, type: string): Syntax | undefined {
  if (!node || node.type === type) return node;
  for (const child of node.children) {
    const found = firstOf(child, type);
    if (found) return found;
  }
  return undefined;
}
