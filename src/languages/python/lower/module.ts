import Python from "tree-sitter-python";
import { emptyModule } from "../../../core/model/build.js";
import type { Module } from "../../../core/model/tree.js";
import { type Prune, syntaxReader, TooDeep } from "../../tree-sitter/syntax.js";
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

export function lowerModule(file: string, text: string, isOwnSubmodule: Context["isOwnSubmodule"]): Module {
  const prune: Prune = (node) => node.type === "string" && !isInterpolated(text, node.start);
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
