import { type Parsed, syntaxReader } from "../../tree-sitter/syntax.js";
import { Shortcut } from "./shortcut.js";

const read = syntaxReader({
  language: "go",
  comments: ["comment"],
  leaves: [
    ...["identifier", "field_identifier", "type_identifier", "package_identifier", "label_name"],
    ...["interpreted_string_literal", "raw_string_literal", "rune_literal", "int_literal", "float_literal"],
    ...["nil", "true", "false", "iota", "package_clause", "type_parameter_list"],
    ...["function_type", "channel_type", "qualified_type"],
  ],
});

export function parse(text: string): Parsed {
  const shortcut = new Shortcut(text);
  // The grammar wants a line end after the last declaration.
  return read(text.endsWith("\n") ? text : `${text}\n`, (node) => shortcut.read(node));
}
