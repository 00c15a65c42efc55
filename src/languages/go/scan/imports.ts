import { masked, type ScannedImport, search } from "../../shared/prose.js";
import { proseOf } from "./mask.js";

const CLAUSE = /^[ \t]*import\b[ \t]*(\([^()]*\)|.*)/gm;
const PATH = /[^"`]*/y;

export function importsOf(text: string): ScannedImport[] {
  return [...masked(text, proseOf(text)).matchAll(CLAUSE)].flatMap(({ 0: clause, index }) =>
    Array.from(clause.matchAll(/"/g), (quote) => {
      const at = index + quote.index;
      return { specifier: search(PATH, text, at + 1)?.[0] ?? "", at };
    }),
  );
}
