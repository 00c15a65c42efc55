import { type ParseOptions, parserFor } from "../../tree-sitter/parser.js";
import type { Parsed } from "../../tree-sitter/syntax.js";
import { isInterpolated } from "../scan/mask.js";
import { joinBracketedLines } from "../scan/outline.js";

const DOTTED_NAME = /[A-Za-z_][\w.]{0,200}/y;

const read = parserFor("python", {
  comments: ["comment", "line_continuation"],
  leaves: [
    ...["identifier", "integer", "float", "true", "false", "none", "ellipsis", "dotted_name", "relative_import"],
    ...["string_start", "string_content", "string_end", "format_specifier", "type", "type_parameter"],
    ...["pass_statement", "future_import_statement", "wildcard_import"],
  ],
  chains: [
    "if_statement",
    "comparison_operator",
    "with_clause",
    "list_comprehension",
    "set_comprehension",
    "dictionary_comprehension",
    "generator_expression",
  ],
  plain: {
    string: (text, start) => !isInterpolated(text, start),
    attribute(text, start, end) {
      DOTTED_NAME.lastIndex = start;
      return DOTTED_NAME.test(text) && DOTTED_NAME.lastIndex === end;
    },
  },
});

/** Inside brackets, the grammar can take a line that is indented less than its statement for the end of the block. */
export function parse(text: string, options: ParseOptions = {}): Parsed {
  const parsed = read(text, options);
  const joined = parsed.damaged.length > 0 ? joinBracketedLines(text) : undefined;
  if (!joined || joined.text === text) return parsed;
  const again = read(joined.text, options);
  if (again.damaged.length > 0) return parsed;
  const { offset = 0 } = options;
  const comments = joined.comments.map(({ start, end }) => ({ start: start + offset, end: end + offset }));
  return { ...again, comments: again.comments.concat(comments).sort((a, b) => a.start - b.start) };
}
