import type { Span } from "../../../core/model/tree.js";
import { masked } from "../../shared/prose.js";
import { type ParseOptions, parserFor } from "../../tree-sitter/parser.js";
import type { Parsed } from "../../tree-sitter/syntax.js";
import { isInterpolated, proseOf } from "../scan/mask.js";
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

/** At each line of a run of comments, the grammar reads on to the end of the run, which for a long one takes too long. */
const MANY_COMMENTS = /\n(?:[ \t]*#.*\r?\n(?:[ \t]*\r?\n)*){40}/;

interface Rewritten {
  /** As long as the source. */
  text: string;
  /** Those that were blanked. */
  comments: Span[];
}

function withoutComments(source: string): Rewritten {
  const comments = proseOf(source).filter(({ is }) => is === "comment");
  return { text: masked(source, comments), comments };
}

function withComments(parsed: Parsed, { comments }: Rewritten, { offset = 0 }: ParseOptions): Parsed {
  const moved = comments.map(({ start, end }) => ({ start: start + offset, end: end + offset }));
  return { ...parsed, comments: parsed.comments.concat(moved).sort((a, b) => a.start - b.start) };
}

/** Inside brackets, the grammar can take a line that is indented less than its statement for the end of the block. */
function parseAcrossBrackets(text: string, options: ParseOptions): Parsed {
  const parsed = read(text, options);
  const joined = parsed.damaged.length > 0 ? joinBracketedLines(text) : undefined;
  if (!joined || joined.text === text) return parsed;
  const again = read(joined.text, options);
  return again.damaged.length > 0 ? parsed : withComments(again, joined, options);
}

export function parse(text: string, options: ParseOptions = {}): Parsed {
  if (!MANY_COMMENTS.test(text)) return parseAcrossBrackets(text, options);
  const plain = withoutComments(text);
  return withComments(parseAcrossBrackets(plain.text, options), plain, options);
}
