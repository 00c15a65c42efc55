import { memoize } from "../core/base/memo.js";
import { escapeRegex, globSource } from "../repo/globs.js";
import type { Survey } from "./survey.js";

/** A pattern here is the source of a regular expression. */

export function exactly(...texts: string[]): string {
  return `^(?:${texts.map(escapeRegex).join("|")})$`;
}

/** The path, or anything below it. It may be a glob. */
export const below = memoize((path) => {
  if (path === "") return "";
  const plain = `^${escapeRegex(path)}(?:/|$)`;
  if (!/[*?{[(]/.test(path)) return plain;
  return [plain, ...[path, `${path}/**`].map(globSource)].join("|");
});

/** The files that a path or glob names. */
export function filesAt({ snapshot }: Survey, path: string): string[] {
  const pattern = new RegExp(below(path));
  return path === "" ? [] : snapshot.paths.filter((file) => pattern.test(file));
}

/** Someone else's regular expression, if JavaScript can read it. */
export function readable(pattern: string): boolean {
  try {
    return Boolean(new RegExp(pattern)) && !/\[\[:|\\[AzpPQ]/.test(pattern);
  } catch {
    return false;
  }
}
