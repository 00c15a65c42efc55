import { type ParseOptions, parserFor } from "../../tree-sitter/parser.js";
import type { Parsed } from "../../tree-sitter/syntax.js";
import { GoShortcut } from "./shortcut.js";

const read = parserFor(
  "go",
  {
    comments: ["comment"],
    leaves: [
      ...["identifier", "field_identifier", "type_identifier", "package_identifier", "label_name"],
      ...["interpreted_string_literal", "raw_string_literal", "rune_literal", "int_literal", "float_literal"],
      ...["nil", "true", "false", "iota", "package_clause", "type_parameter_list"],
      ...["function_type", "channel_type", "qualified_type"],
    ],
  },
  new GoShortcut(),
);

export function parse(text: string, options?: ParseOptions): Parsed {
  // The grammar wants a line end after the last declaration.
  return read(text.endsWith("\n") ? text : `${text}\n`, options);
}
