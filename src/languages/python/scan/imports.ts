import { type ScannedImport, search } from "../../shared/prose.js";
import { codeOf } from "./mask.js";

// It opens with the keyword, and looks behind, because a pattern that opens with an option is tried at every offset.
const IMPORT = /import\b(?<=(\bfrom[ \t]+([\w.]+)[ \t]*)?\bimport)[ \t]*(\([^()]*\)|(?:\\\n|[^\n;])*)/g;
const DEFINITION = /\n(?:def |class |@)/g;

export function importsOf(text: string): ScannedImport[] {
  // Most of a file comes after its last import, and need not be masked.
  const head = text.slice(0, search(DEFINITION, text, text.lastIndexOf("import"))?.index);
  return [...codeOf(head).matchAll(IMPORT)].flatMap(({ 1: opening = "", 2: from, 3: list = "", index }) =>
    (list.replace(/\bas\s+\w+/g, "").match(/[\w.*]+/g) ?? []).map((name) => ({
      specifier: from ? `${from}${from.endsWith(".") ? "" : "."}${name}` : name,
      at: index - opening.length,
      from,
    })),
  );
}
