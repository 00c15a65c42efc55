import { emptyModule } from "../../../core/model/build.js";
import type { Module, Span } from "../../../core/model/tree.js";
import type { Role } from "../../../core/model/workspace.js";
import { field, type Parsed, type Syntax, syntaxReader, TooDeep } from "../../tree-sitter/syntax.js";
import type { Context } from "./context.js";
import { outlineOf } from "./outline.js";
import { lowerBody } from "./statements.js";
import { isInterpolated } from "./strings.js";

const read = syntaxReader({
  language: "python",
  comments: ["comment", "line_continuation"],
  leaves: [
    ...["identifier", "integer", "float", "true", "false", "none", "ellipsis", "dotted_name", "relative_import"],
    ...["string_start", "string_content", "string_end", "format_specifier", "type", "type_parameter"],
    ...["pass_statement", "future_import_statement", "wildcard_import"],
  ],
});

const DOTTED_NAME = /[A-Za-z_][\w.]*/y;

/** Each step of the cursor is a native call, so the commonest nodes are not entered when their text says it all. */
function isReadFromText(text: string, { type, start, end }: Syntax): boolean {
  switch (type) {
    case "string":
      return !isInterpolated(text, start);
    case "attribute":
      DOTTED_NAME.lastIndex = start;
      return DOTTED_NAME.test(text) && DOTTED_NAME.lastIndex === end;
    case "argument_list":
    case "parameters":
      return end - start === 2;
    default:
      return false;
  }
}

function parse(text: string): Parsed {
  return read(text, (node) => isReadFromText(text, node));
}

/** An indented body parses on its own under any header. */
function parseBody(text: string, body: Span): Syntax | undefined {
  const header = "if 1:";
  const from = text.lastIndexOf("\n", body.start);
  const shift = (node: Syntax): void => {
    node.start += from - header.length;
    node.end += from - header.length;
    node.children.forEach(shift);
  };
  try {
    const { root } = parse(header + text.slice(from, body.end));
    shift(root);
    return field(root.children[0] ?? root, "consequence");
  } catch (error) {
    if (error instanceof TooDeep) return undefined;
    throw error;
  }
}

export function lowerModule(file: string, text: string, role: Role, isOwnSubmodule: Context["isOwnSubmodule"]): Module {
  const outline = role === "production" ? outlineOf(text) : undefined;
  try {
    const { root, comments, damaged } = parse(outline?.text ?? text);
    const context: Context = {
      text,
      comments,
      wildcards: [],
      isOwnSubmodule,
      hidden: outline && { starts: outline.hidden, parse: (body) => parseBody(text, body) },
    };
    const body = lowerBody(context, root);
    if (damaged.length > 0 && !body.some((node) => node.kind === "assign")) {
      return emptyModule(file, file, "it is not valid Python");
    }
    return {
      id: file,
      file,
      body,
      wildcards: context.wildcards,
      comments: comments.filter(({ start }) => text[start] !== "\\").sort((a, b) => a.start - b.start),
      damaged,
    };
  } catch (error) {
    if (error instanceof TooDeep) return emptyModule(file, file, error.message);
    throw error;
  }
}
