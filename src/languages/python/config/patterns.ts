import { memoize } from "../../../core/base/memo.js";
import { baseName } from "../../../core/base/paths.js";
import { wildcard } from "../../../repo/globs.js";

const expressionFor = memoize((pattern) => {
  try {
    return new RegExp(wildcard(pattern, "fnmatch"));
  } catch {
    // Such as the set `[z-a]`, which in Python matches nothing.
    return undefined;
  }
});

export function fnmatch(text: string, pattern: string): boolean {
  return expressionFor(pattern)?.test(text) ?? false;
}

/** `python_files` and `norecursedirs`: a pattern with a slash is matched against the end of the path. */
export function matchesPath(path: string, patterns: string[]): boolean {
  return patterns.some((pattern) =>
    pattern.includes("/") ? fnmatch(`/${path}`, `*/${pattern}`) : fnmatch(baseName(path), pattern),
  );
}

/** `python_classes` and `python_functions`: each is a prefix or a glob. */
export function matchesName(name: string, patterns: string[]): boolean {
  return patterns.some((pattern) => name.startsWith(pattern) || (/[*?[]/.test(pattern) && fnmatch(name, pattern)));
}

/** Whether the text holds the name as a whole word. */
export function mentions(text: string, name: string): boolean {
  for (let at = text.indexOf(name); at >= 0 && name !== ""; at = text.indexOf(name, at + name.length)) {
    if (!/\w/.test((text[at - 1] ?? "") + (text[at + name.length] ?? ""))) return true;
  }
  return false;
}
