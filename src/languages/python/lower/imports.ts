import { assign, importOf, member, name } from "../../../core/model/build.js";
import type { Node } from "../../../core/model/tree.js";
import { field, type Syntax } from "../../tree-sitter/syntax.js";
import { type Context, textOf } from "./context.js";
import { bind } from "./expressions.js";

export function lowerImport(context: Context, node: Syntax, out: Node[]): void {
  const dotted = (part: Syntax): string => textOf(context, part).replace(/[\s\\]/g, "");
  const source = field(node, "module_name");
  const from = source && dotted(source);
  for (const item of node.children) {
    if (item === source) continue;
    if (from !== undefined && item.type === "wildcard_import") {
      context.wildcards.push(importOf(node, from));
      continue;
    }
    const path = dotted(field(item, "name") ?? item);
    const alias = field(item, "alias");
    const local = alias ? dotted(alias) : (path.split(".")[0] as string);
    // `import a.b` loads the submodule, but binds only the package.
    if (!alias && local !== path) out.push(assign(item, name(item, "_"), importOf(item, path), false));
    const value = from === undefined ? importOf(item, alias ? path : local) : importedName(context, item, from, path);
    out.push(bind(context, item, name(item, local), value));
  }
}

function importedName(context: Context, item: Syntax, from: string, key: string): Node {
  if (!context.isOwnSubmodule(from, key)) return member(item, importOf(item, from), key);
  return importOf(item, from.endsWith(".") ? from + key : `${from}.${key}`);
}
