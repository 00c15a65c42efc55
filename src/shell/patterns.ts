import { pathsMatching } from "../core/base/lookups.js";
import { memoize } from "../core/base/memo.js";
import { compiled } from "../core/ci/words.js";
import type { Snapshot } from "../core/model/snapshot.js";
import { escapeRegex, globSource } from "../repo/globs.js";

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
export function filesAt(snapshot: Snapshot, path: string): readonly string[] {
  return path === "" ? [] : pathsMatching(snapshot, compiled(below(path)));
}

/** Someone else's regular expression, if JavaScript can read it. */
export function readable(pattern: string): boolean {
  try {
    return Boolean(new RegExp(pattern)) && !/\[\[:|\\[AzpPQ]/.test(pattern);
  } catch {
    return false;
  }
}
