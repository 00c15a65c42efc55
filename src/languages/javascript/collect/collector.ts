import { lazy, memoize } from "../../../core/base/memo.js";
import { isWithin, relativeTo } from "../../../core/base/paths.js";
import { all, any } from "../../../core/ci/truth.js";
import { isResolved } from "../../../core/ci/words.js";
import type { Placement } from "../../../core/model/facts.js";
import { globMatcher } from "../../../repo/globs.js";
import { ROOT, repositoryPath, UNKNOWN } from "../config/index.js";

/** Undefined when it cannot be told. */
export type Answer = boolean | undefined;
export type Matcher = (file: string) => Answer;

/** One configuration's or project's search for test files. */
export interface Collector {
  placement: Placement;
  collects: Matcher;
  /** A folder outside which it is certain to find nothing. */
  base?: string;
  /** The setting that decides what is found, as its user would call it. */
  setting: string;
  /** The files that were read, if more than the placement's. */
  configs?: string[];
}

export const cannotTell: Matcher = () => undefined;

export function anyOf(...matchers: Matcher[]): Matcher {
  return (file) => any(matchers, (matcher) => matcher(file));
}

/** An exclusion that cannot be worked out is taken to leave the file in, which accuses nobody. */
export function unless(excluded: Matcher): Matcher {
  return (file) => excluded(file) !== true;
}

export function allOf(...matchers: Matcher[]): Matcher {
  return (file) => all(matchers, (matcher) => matcher(file));
}

export function listOf(setting: unknown): unknown[] {
  return [setting ?? []].flat();
}

export function within(directory: string): Matcher {
  return (file) => isWithin(file, directory);
}

/** Compiled on first use. A pattern that does not compile decides nothing. */
function compiled(compile: () => (text: string) => boolean): (text: string) => Answer {
  const test = lazy(() => {
    try {
      return compile();
    } catch {
      return cannotTell;
    }
  });
  return (text) => test()(text);
}

/** The projects of a monorepo mostly share their globs. */
const compiledGlob = memoize((pattern) => compiled(() => globMatcher(pattern)));

/** One glob, absolute or relative to `directory`. */
export function glob(pattern: unknown, directory: string): Matcher {
  if (typeof pattern !== "string" || /\$[{\w]/.test(pattern) || !isResolved(pattern)) return cannotTell;
  const escapes = pattern.startsWith(ROOT) || pattern.startsWith("..");
  const base = escapes ? "" : directory;
  const matches = compiledGlob(repositoryPath(pattern, escapes ? directory : "") || "**");
  return (file) => isWithin(file, base) && matches(relativeTo(file, base));
}

export function isNegation(pattern: unknown): pattern is string {
  return typeof pattern === "string" && /^!(?!\()/.test(pattern);
}

/** A list of globs, of which those that start with `!` take away. */
export function globs(setting: unknown, directory: string): Matcher {
  const patterns = listOf(setting);
  const wanted = patterns.filter((pattern) => !isNegation(pattern)).map((pattern) => glob(pattern, directory));
  const refused = patterns.filter(isNegation).map((pattern) => glob(pattern.slice(1), directory));
  return allOf(anyOf(...wanted), unless(anyOf(...refused)));
}

/** Globs that name files, or folders with all that is in them. */
export function trees(setting: unknown, directory: string): Matcher {
  const below = listOf(setting).map((pattern) => (typeof pattern === "string" ? `${pattern}/**` : UNKNOWN));
  return globs([...listOf(setting), ...below], directory);
}

/** Regular expressions, searched for in the absolute path. */
export function regexes(setting: unknown): Matcher {
  return anyOf(
    ...listOf(setting).map((pattern): Matcher => {
      if (typeof pattern !== "string" && !(pattern instanceof RegExp)) return cannotTell;
      const matches = compiled(() => {
        const expression = new RegExp(pattern);
        return (path) => path.search(expression) >= 0;
      });
      return (file) => matches(`${ROOT}/${file}`);
    }),
  );
}

/** The folder that a setting names, `fallback` when it is not set, and undefined when it is unknown. */
export function folderOf(setting: unknown, directory: string, fallback = directory): string | undefined {
  if (setting === undefined) return fallback;
  return typeof setting === "string" ? repositoryPath(setting, directory) : undefined;
}
