import { masked, type Prose, proseMatching } from "../../shared/prose.js";

const triple = (quote: string): string =>
  String.raw`${quote}{3}[^${quote}\\]*(?:(?:\\[^]|${quote}(?!${quote}{2}))[^${quote}\\]*)*(?:${quote}{3})?`;
const single = (quote: string): string => String.raw`${quote}[^${quote}\\\n]*(?:\\[^][^${quote}\\\n]*)*${quote}?`;

/** A comment or a string, without its prefix. */
export const PROSE = new RegExp(["#.*", triple('"'), triple("'"), single('"'), single("'")].join("|"), "g");

export function proseOf(text: string): Prose[] {
  return proseMatching(text, PROSE, (token) =>
    token[0] === "#" ? "comment" : /^("""|''')/.test(token) ? "docstring" : "string",
  );
}

export function codeOf(text: string): string {
  return masked(text, proseOf(text));
}

/** Whether the string that starts here is an f-string or a template, and so has code inside. */
export function isInterpolated(text: string, start: number): boolean {
  const first = text[start];
  return first !== '"' && first !== "'" && /^r?[ft]/i.test(text.slice(start, start + 2));
}
