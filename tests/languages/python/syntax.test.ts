import { expect, it } from "vitest";
import { parse } from "../../../src/languages/python/syntax/parse.js";
import { loadGrammar } from "../../../src/languages/tree-sitter/parser.js";

it("reads lines that are dedented inside brackets, and still finds a real syntax error", async () => {
  await loadGrammar("python");
  const text = "def one():\n    x = (1 + # why\n2, a.\nb)\n\ndef two():\n    pass\n";
  const { root, damaged, comments } = parse(text);
  expect(damaged).toEqual([]);
  expect(root.children.map(({ type }) => type)).toEqual(["function_definition", "function_definition"]);
  expect(comments.map(({ start, end }) => text.slice(start, end))).toEqual(["# why"]);
  expect(parse(text.replace("2,", "2 2,")).damaged).not.toEqual([]);
});
