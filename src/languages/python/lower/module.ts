import Python from "tree-sitter-python";
import { emptyModule } from "../../../core/model/build.js";
import type { Module } from "../../../core/model/tree.js";
import { type Prune, type Syntax, syntaxReader, TooDeep } from "../../tree-sitter/syntax.js";
import type { Context } from "./context.js";
import { lowerBody } from "./statements.js";
import { isInterpolated } from "./strings.js";

const parse = syntaxReader({
  language: Python,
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

export function lowerModule(file: string, text: string, isOwnSubmodule: Context["isOwnSubmodule"]): Module {
  const prune: Prune = (node) => isReadFromText(text, node);
  try {
    const { root, comments, damaged } = parse(text, prune);
    const context: Context = { text, comments, wildcards: [], isOwnSubmodule };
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
