import { createRequire } from "node:module";
import type Picomatch from "picomatch";
import { memoize } from "../core/base/memo.js";
import { isWithin, joinPath } from "../core/base/paths.js";

/** Every glob is matched here, each in the dialect of the tool that it was written for. */

const loadPicomatch = (): typeof Picomatch => createRequire(import.meta.url)("picomatch");

/** Paths are those of the repository, with `/` on every system. */
const OPTIONS: Picomatch.PicomatchOptions = { dot: true, windows: false };

/** The glob of the JavaScript tools. */
export function globMatcher(globs: string | string[], options?: Picomatch.PicomatchOptions): (path: string) => boolean {
  const matches = loadPicomatch()([globs].flat().filter(Boolean), { ...OPTIONS, ...options });
  return (path) => matches(path);
}

/** The same glob as the source of a regular expression. */
export function globSource(glob: string): string {
  return loadPicomatch().makeRe(glob, OPTIONS).source;
}

/** The globs of crucible.json. They start at the root, and one that matches a folder matches all that it holds. */
export function pathMatcher(globs: string[]): (path: string) => boolean {
  const patterns = globs.map((glob) => joinPath(glob));
  const matches = globMatcher(patterns.flatMap((pattern) => [pattern || "**", `${pattern}/**`]));
  // A folder such as `app/(shop)` is meant as it is written.
  return memoize((path) => matches(path) || patterns.some((pattern) => isWithin(path, pattern)));
}

export function escapeRegex(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** A dialect's wildcards, in the order in which they are tried, and what each stands for. A set stands for itself. */
type Dialect = [wildcard: RegExp, meaning?: string][];

const SET: Dialect[number] = [/\[[^\]]+\]/];
const ANY_FOLDERS: Dialect[number] = [/\*\*\//, "(.*/)?"];
const ACROSS_FOLDERS: Dialect = [
  [/\*+/, ".*"],
  [/\?/, "."],
];
const IN_ONE_FOLDER: Dialect = [
  [/\*+/, "[^/]*"],
  [/\?/, "[^/]"],
];

const DIALECTS = {
  plain: ACROSS_FOLDERS,
  fnmatch: [...ACROSS_FOLDERS, SET],
  tarpaulin: [ANY_FOLDERS, ...ACROSS_FOLDERS, SET],
  codecov: [[/\*\*/, ".*"], [/\*/, "[^/]*"], [/\?/, "."], SET],
  sonar: [ANY_FOLDERS, [/\*\*/, ".*"], ...IN_ONE_FOLDER, SET],
  // A leading or trailing star spans any depth.
  "coverage.py": [[/^\*+\//, "(.*/)?"], [/\/\*+$/, "/.*"], ANY_FOLDERS, ...IN_ONE_FOLDER, SET],
} satisfies Record<string, Dialect>;

/** A glob of another dialect as the source of a regular expression. */
export function wildcard(glob: string, dialect: keyof typeof DIALECTS = "plain"): string {
  const wildcards: Dialect = DIALECTS[dialect];
  const token = new RegExp(`${wildcards.map(([{ source }]) => `(${source})`).join("|")}|[^*?[/]+|[^]`, "g");
  const parts = Array.from(glob.matchAll(token), ([written, ...groups]) => {
    const found = wildcards[groups.findIndex(Boolean)];
    return found ? (found[1] ?? written.replace(/^\[!/, "[^")) : escapeRegex(written);
  });
  return `^${parts.join("")}$`;
}
