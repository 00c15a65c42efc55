import { expect, it } from "vitest";
import { wildcard } from "../../src/repo/globs.js";

it.each([
  ["plain", "a*[b]", "a/x[b]", "a/xb"],
  ["fnmatch", "{a}*[!b].py", "{a}/c.py", "{a}/b.py"],
  ["tarpaulin", "**/a*.rs", "a/b.rs", "b.rs"],
  ["codecov", "a/*.go", "a/b.go", "a/b/c.go"],
  ["sonar", "**/a?.js", "ab.js", "a/.js"],
  ["coverage.py", "*/a*b/*", "x/y/ab/c/d.py", "a/b/c.py"],
] as const)("reads a glob in the %s dialect: %s", (dialect, glob, matched, missed) => {
  const pattern = new RegExp(wildcard(glob, dialect));
  expect([pattern.test(matched), pattern.test(missed)]).toEqual([true, false]);
});
