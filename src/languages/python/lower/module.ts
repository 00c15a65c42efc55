import { withinLimits } from "../../../core/base/errors.js";
import { emptyModule } from "../../../core/model/build.js";
import type { Module, Span } from "../../../core/model/tree.js";
import type { Role } from "../../../core/model/workspace.js";
import { field, type Syntax } from "../../tree-sitter/syntax.js";
import { hiddenBodies } from "../scan/outline.js";
import { parse } from "../syntax/parse.js";
import type { Context } from "./context.js";
import { lowerBody } from "./statements.js";

/** An indented body parses on its own under any header. */
function parseBody(text: string, body: Span): Syntax | undefined {
  const header = "if 1:";
  const from = text.lastIndexOf("\n", body.start);
  const { root } = parse(header + text.slice(from, body.end), { offset: from - header.length });
  return field(root.children[0] ?? root, "consequence");
}

function lowerFile(file: string, text: string, role: Role, isOwnSubmodule: Context["isOwnSubmodule"]): Module {
  const cuts = role === "production" ? hiddenBodies(text) : undefined;
  const { root, comments, damaged } = parse(text, { cuts });
  const context: Context = {
    text,
    comments,
    wildcards: [],
    outer: undefined,
    inFixture: false,
    classScope: undefined,
    hidden: cuts && { starts: new Set(cuts.map(({ start }) => start)), parse: (body) => parseBody(text, body) },
    isOwnSubmodule,
  };
  const body = lowerBody(context, root);
  if (damaged.length > 0 && !body.some((node) => node.kind === "assign")) {
    return emptyModule(file, file, "it is not valid Python");
  }
  return Object.assign(emptyModule(file, file), {
    body,
    wildcards: context.wildcards,
    comments: comments.filter(({ start }) => text[start] !== "\\").sort((a, b) => a.start - b.start),
    damaged,
  });
}

export function lowerModule(file: string, text: string, role: Role, isOwnSubmodule: Context["isOwnSubmodule"]): Module {
  return withinLimits(
    () => lowerFile(file, text, role, isOwnSubmodule),
    (why) => emptyModule(file, file, why),
  );
}
