import type { Matcher } from "./survey.js";

/** Stands for the folder that a tool runs in, where the tool matches absolute paths. */
export const SOMEWHERE = "/-";

export function regexMatcher(source: string, prefix = "", suffix = ""): Matcher {
  const regex = new RegExp(source);
  return (path) => regex.test(prefix + path + suffix);
}

export function withoutDot(pattern: string): string {
  return pattern.replace(/^(!?)\.\//, "$1");
}
