import { createRequire } from "node:module";
import type Picomatch from "picomatch";
import type { Matcher } from "./survey.js";

/** Stands for the folder that a tool runs in, where the tool matches absolute paths. */
export const SOMEWHERE = "/-";

export function escapeRegex(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

export function regexMatcher(source: string, prefix = "", suffix = ""): Matcher {
  const regex = new RegExp(source);
  return (path) => regex.test(prefix + path + suffix);
}

/** The glob of the JavaScript tools. */
export function globMatcher(globs: string | string[], options: Picomatch.PicomatchOptions = {}): Matcher {
  const picomatch: typeof Picomatch = createRequire(import.meta.url)("picomatch");
  const matches = picomatch([globs].flat().filter(Boolean), { dot: true, ...options });
  return (path) => matches(path);
}

/** A glob of another dialect as a regular expression: `wildcards` gives what each of its tokens stands for. */
export function translateGlob(glob: string, tokens: RegExp, wildcards: (token: string) => string): string {
  const parts = glob.split(new RegExp(`(${tokens.source}|\\[[^\\]]+\\])`));
  const translate = (token: string): string => (token.startsWith("[") ? token.replace(/^\[!/, "[^") : wildcards(token));
  return `^${parts.map((part, index) => (index % 2 === 0 ? escapeRegex(part) : translate(part))).join("")}$`;
}

export function withoutDot(pattern: string): string {
  return pattern.replace(/^(!?)\.\//, "$1");
}
