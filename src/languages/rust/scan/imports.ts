import type { ScannedImport } from "../../shared/prose.js";
import { mask } from "./mask.js";

/** Each path of a `use` tree: `a::{b, c::d}` gives `a::b` and `a::c::d`. */
function pathsOfTree(tree: string): string[] {
  const paths: string[] = [];
  const prefixes = [""];
  for (const [token] of tree.replace(/\bas\s+\w+|\br#/g, "").matchAll(/[\w:*]+\s*\{?|[{}]/g)) {
    const path = prefixes.at(-1) + token.replace(/^::|[\s{]+$/g, "");
    if (token === "}") prefixes.pop();
    else if (token.endsWith("{")) prefixes.push(path);
    else paths.push(path.replace(/::self$/, ""));
  }
  return paths;
}

/** The standard library needs no `use`, so its full paths count too. */
const RUST_IMPORT = /\b(?:use|extern\s+crate)\s+([^;]{1,10000});|\b((?:std|core|alloc)(?:::\w+)+)/g;

export function importsOf(text: string): ScannedImport[] {
  return [...mask(text).code.matchAll(RUST_IMPORT)].flatMap((match) =>
    pathsOfTree(match[1] ?? (match[2] as string)).map((specifier) => ({ specifier, at: match.index })),
  );
}
