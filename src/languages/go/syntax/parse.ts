import { type ParseOptions, parserFor } from "../../tree-sitter/parser.js";
import type { Parsed } from "../../tree-sitter/syntax.js";

const read = parserFor("go", {
  comments: ["comment"],
  leaves: [
    ...["identifier", "field_identifier", "type_identifier", "package_identifier", "label_name"],
    ...["interpreted_string_literal", "raw_string_literal", "rune_literal", "int_literal", "float_literal"],
    ...["nil", "true", "false", "iota", "package_clause", "type_parameter_list"],
    ...["function_type", "channel_type", "qualified_type"],
  ],
});

/** Since Go 1.26 `new` also takes a value, which the grammar reads only under another name. */
const NEW_OF_VALUE = /\bnew(?=\((?![[*]|(?:map|chan|func|struct|interface)\b|[\w.]+[[)]))|\bnew(?=\(\d)/g;

export function parse(text: string, options?: ParseOptions): Parsed {
  // The grammar wants a line end after the last declaration.
  const ended = text.endsWith("\n") ? text : `${text}\n`;
  const parsed = read(ended, options);
  const renamed = parsed.damaged.length > 0 ? ended.replace(NEW_OF_VALUE, "NEW") : ended;
  return renamed === ended ? parsed : read(renamed, options);
}
