import picomatch from "picomatch";
import { memoize } from "../../../core/base/memo.js";
import { baseName } from "../../../core/base/paths.js";

/** In Python's `fnmatch` a star crosses folders, and braces and parentheses are plain text. */
const matcherFor = memoize((pattern) =>
  picomatch(
    flattened(pattern)
      .replace(/\*+/g, "*")
      .replace(/[(){}|]/g, "\\$&") || "/",
    { dot: true, nonegate: true, posix: true },
  ),
);

function flattened(path: string): string {
  return path.replaceAll("/", "\u2215");
}

export function fnmatch(text: string, pattern: string): boolean {
  return matcherFor(pattern)(flattened(text));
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

/** Counts whole-word uses of a Python name. */
export function mentions(text: string, name: string): number {
  let count = 0;
  for (let at = text.indexOf(name); at >= 0 && name !== ""; at = text.indexOf(name, at + name.length)) {
    if (!/\w/.test((text[at - 1] ?? "") + (text[at + name.length] ?? ""))) count++;
  }
  return count;
}
