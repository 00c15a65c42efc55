import type { Test } from "../model/facts.js";

/** What is left of code when its syntax is set aside, by which it is known again in another form. */

const TOKEN = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`|[\p{L}_$][\p{L}\p{N}_$]*|\d[\w.]*/gu;
const LITERAL = /^["\d]/;
/** What a failure prints is not data of the test. */
const MESSAGE = /\.(Error|Fatal|Log)f?\(.+|"[^"\n]*(%[+#]?[vdsqwT]|\{:\?\})[^"\n]*"/g;

/** Names, numbers and strings. A string starts with `"`, whatever its quotes were. */
export function tokensOf(code: string): string[] {
  return Array.from(code.matchAll(TOKEN), ([token]) => (/^["'`]/.test(token) ? `"${token.slice(1, -1)}` : token));
}

export function literalsOf(code: string): string[] {
  return tokensOf(code).filter((token) => LITERAL.test(token));
}

/** The same, with each string as its text. */
export function wordsIn(code: string): string[] {
  return tokensOf(code).map((token) => token.replace(/^"/, ""));
}

/** Equal for two pieces of code with the same literals, truth values and nulls. */
export function valuesIn(code: string): string {
  return `${literalsOf(code)} ${code.match(/\b(true|false|nil|null|none)\b/gi)}`;
}

export function withoutMessages(code: string): string {
  return code.replace(MESSAGE, "");
}

/** Code without its layout, trailing commas and kind of quotes. */
export function squeezed(code: string): string {
  return code
    .replace(/\s+/g, "")
    .replace(/,(?=[)\]}])/g, "")
    .replace(/['`]/g, '"');
}

/** How much of `wanted` is in `held`, from 0 to 1. All of nothing is. */
export function shareIn(wanted: Iterable<string>, held: ReadonlySet<string>): number {
  const all = [...wanted];
  return all.length === 0 ? 1 : all.filter((item) => held.has(item)).length / all.length;
}

/** From 0, for nothing in common, to 1. */
export function likeness(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  return (shareIn(a, b) * a.size + shareIn(b, a) * b.size || Number(a.size + b.size === 0)) / (a.size + b.size || 1);
}

/** The tests of one side of a change. */
export interface Version {
  tests: Test[];
  /** A file's lines with comments blanked; none if it is absent. */
  lines(path: string): string[];
}

export function codeOfTest({ lines }: Version, { location, startLine, endLine }: Test): string {
  return lines(location.file)
    .slice(startLine - 1, endLine)
    .join("\n");
}

/** A test as bags of tokens, its title left out of the code. */
export interface Sketch {
  test: Test;
  title: Set<string>;
  tokens: Set<string>;
  /** Its inputs and expected values. */
  data: Set<string>;
}

export function sketchOf(version: Version, test: Test): Sketch {
  const tokens = tokensOf(withoutMessages(codeOfTest(version, test))).filter(
    (token) => token !== test.name && token !== `"${test.name}`,
  );
  const title = test.name.replace(/(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase();
  return {
    test,
    title: new Set(title.split(/[^\p{L}\p{N}]+/u).filter((word) => !/^(test|should|)$/.test(word))),
    tokens: new Set(tokens),
    data: new Set(tokens.filter((token) => LITERAL.test(token))),
  };
}
