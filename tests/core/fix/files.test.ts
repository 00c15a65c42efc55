import { describe, expect, test } from "vitest";
import { edited, insertion, linesOf } from "../../../src/core/fix/lines.js";
import { patched, unifiedDiff } from "../../../src/core/fix/patch.js";
import { sheetOf, versionOf } from "../../../src/core/fix/sheet.js";
import { normalise } from "../../../src/repo/snapshot/memory.js";
import { WRITERS } from "./support.js";

const linesAfter = (raw, ...edits) => edited(linesOf(normalise(raw)), edits);

describe("every line that is not edited keeps its bytes", () => {
  test.each([
    ["mixed line ends", "a\r\nb\nc\r\n", insertion(3, "\nx"), "a\r\nb\nx\r\nc\r\n"],
    ["lone carriage returns", "a\rb\r", insertion(1, "\nx"), "a\rx\rb\r"],
    ["a byte order mark", "\uFEFFa\r\nb\r\n", insertion(3, "\nx"), "\uFEFFa\r\nb\r\nx\r\n"],
    ["a byte order mark, with a new first line", "\uFEFFa\nb\n", insertion(0, "x\n"), "\uFEFFx\na\nb\n"],
    ["no line end at the end", "a\r\nb", insertion(3, "\nx"), "a\r\nb\r\nx"],
    ["a single line", "a", insertion(1, "\nx"), "a\nx"],
    ["a changed line", "a\r\nb\r\nc", { start: 2, end: 3, text: "x" }, "a\r\nx\r\nc"],
  ])("%s", (_name, raw, edit, expected) => {
    expect(patched(raw, linesAfter(raw, edit))).toBe(expected);
  });
});

test("a diff joins near changes in one hunk, and keeps far ones apart", () => {
  const raw = [..."abcdefghijklm"].join("\n");
  const lines = linesAfter(raw, insertion(1, "\nx"), { start: 4, end: 5, text: "y" }, insertion(25, "\nz"));
  expect(unifiedDiff("a b.py", raw, lines).split("\n")).toEqual([
    ...["--- a/a b.py\t", "+++ b/a b.py\t", "@@ -1,6 +1,7 @@", " a", "+x", " b", "-c", "+y", " d", " e", " f"],
    ...[
      "@@ -10,4 +11,5 @@",
      " j",
      " k",
      " l",
      "-m",
      "\\ No newline at end of file",
      "+m",
      "+z",
      "\\ No newline at end of file",
      "",
    ],
  ]);
});

test("a line that an edit leaves as it was is no change in the diff", () => {
  const lines = linesAfter("a\nb\nc\n", { start: 0, end: 5, text: "a\nx\nc" });
  expect(unifiedDiff("a.py", "a\nb\nc\n", lines)).toBe("--- a/a.py\n+++ b/a.py\n@@ -1,3 +1,3 @@\n a\n-b\n+x\n c\n");
});

describe("a file with other versions of its tests", () => {
  const original = linesOf("import os\n\nclass T:\n  def a(): 1\n\n  # Two.\n  def b(): 2\n\n  def c(): 3\n");
  const [a, b, c] = [4, 7, 9].map((line) => ({ startLine: line, endLine: line }));
  const sheet = (...versions) => sheetOf(original, new Map(versions), WRITERS.python);
  const GONE = { lines: [], imports: [] };

  test("has each import once, and knows where every test stands now", () => {
    const longer = (of) => ({ lines: [...versionOf(original, of).lines, { text: "  x" }], imports: ["pytest", "os"] });
    const { text, rangeOf } = sheet([c, longer(c)], [a, longer(a)]);
    expect(text.split("\n").slice(0, 3)).toEqual(["import pytest", "import os", ""]);
    expect([a, b, c].map(rangeOf)).toEqual([
      [5, 6],
      [9, 9],
      [11, 12],
    ]);
  });

  test("loses a deleted test with its comment and one gap", () => {
    expect(sheet([b, GONE]).text).toBe("import os\n\nclass T:\n  def a(): 1\n\n  def c(): 3\n");
    expect(sheet([a, GONE]).text).toBe("import os\n\nclass T:\n  # Two.\n  def b(): 2\n\n  def c(): 3\n");
    expect(sheet([a, GONE]).rangeOf(a)).toEqual([0, 0]);
  });
});

test("text that is put in where a replacement starts comes first", () => {
  const lines = linesAfter("ab", { start: 0, end: 1, text: "y" }, insertion(0, "x"));
  expect(lines).toEqual([{ text: "xyb" }]);
});
