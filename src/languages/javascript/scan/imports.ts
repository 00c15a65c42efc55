import { masked, type ScannedImport, search } from "../../shared/prose.js";
import { proseOf } from "./mask.js";

const KEYWORD = String.raw`\b(?:from|import|(?:require|import)(?:Actual)?\s*\()\s*`;
const TYPES = String.raw`\b(?:import|export)\s+type\s*(?:\{[^{}]*\}|\*(?:\s*as\s+[\w$]+)?|\s[\w$]+)\s*`;
/** In text that is not masked yet, where a comment may stand before the name. */
const CANDIDATE = new RegExp(`${KEYWORD}(?:["'\`].*|(?<comment>/[/*]))`, "g");
const IMPORT = new RegExp(`(?<types>${TYPES})?${KEYWORD}"`, "g");
const NAME = /(["'`])([^"'`\n]+)\1(\s*\+)?/y;
const MEMBER = /(?<=(?<!\.)\.|\$)/y;

export function importsOf(text: string): ScannedImport[] {
  // Most of a file comes after its last import, and need not be masked.
  const last = [...text.matchAll(CANDIDATE)].at(-1);
  if (!last) return [];
  const head = last.groups?.comment ? text : text.slice(0, last.index + last[0].length);
  return [...masked(head, proseOf(head)).matchAll(IMPORT)].flatMap(({ 0: opening, index, groups }) => {
    const at = index + opening.length - 1;
    const [, , specifier, joined] = search(NAME, text, at) ?? [];
    if (specifier === undefined) return [];
    const inexact = joined !== undefined || specifier.includes("${") || search(MEMBER, text, index) !== null;
    return { specifier, at, typeOnly: groups?.types !== undefined, inexact };
  });
}

export function specifiersIn(text: string): string[] {
  return importsOf(text).map(({ specifier }) => specifier);
}
