import { globMatcher } from "../../repo/globs.js";
import type { Entry, Matcher } from "./survey.js";

/** Stands for the folder that a tool runs in, where the tool matches absolute paths. */
export const SOMEWHERE = "/-";

/** What the JavaScript tools measure. */
export const METRICS = ["lines", "statements", "functions", "branches"];

export function regexMatcher(source: string, prefix = "", suffix = ""): Matcher {
  const regex = new RegExp(source);
  return (path) => regex.test(prefix + path + suffix);
}

export function withoutDot(pattern: string): string {
  return pattern.replace(/^(!?)\.\//, "$1");
}

export function isNegation({ pattern }: Entry): boolean {
  return pattern.startsWith("!");
}

/** A glob that names a folder takes its whole tree. */
export function treeMatcher(glob: string): Matcher {
  return globMatcher([glob, `${glob.replace(/\/$/, "")}/**`]);
}

/** An exclusion does not hide what one of the `restored` matches. */
export function unless(matches: Matcher, restored: Matcher[]): Matcher {
  return (path) => matches(path) && !restored.some((restores) => restores(path));
}
