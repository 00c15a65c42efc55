import { parserFor } from "../../tree-sitter/parser.js";
import { isInterpolated } from "../lower/strings.js";
import { PythonShortcut } from "./shortcut.js";

const DOTTED_NAME = /[A-Za-z_][\w.]{0,200}/y;

export const parse = parserFor(
  "python",
  {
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
  },
  new PythonShortcut(),
);
