import { type Prose, proseMatching } from "../../shared/prose.js";

export const COMMENT = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/;
const LITERAL = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|'[^'\\\n]*(?:\\.[^'\\\n]*)*'?|`[^`]*`?/;
export const PROSE = new RegExp(`${COMMENT.source}|${LITERAL.source}`, "g");

export function proseOf(text: string): Prose[] {
  return proseMatching(text, PROSE, (token) => (token[0] === "/" ? "comment" : "string"));
}
