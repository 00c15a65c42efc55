import { expect, it } from "vitest";
import { answerTo, lookUp, pathsMatching } from "../../../src/core/base/lookups.js";
import { noteRead } from "../../../src/core/base/memo.js";
import { readsOf } from "../../support/reads.js";

function search(key, context) {
  noteRead("searched.rs");
  return { length: key.length, in: new Set([context]) };
}

const listing = (...paths) => ({
  get paths() {
    noteRead("all paths");
    return paths;
  },
});

it.each([
  [undefined, '[{"length":4,"in":["a.rs"]}]'],
  [({ length }) => length, "[4]"],
])("notes a lookup, which can be answered again, in place of the files searched", (summarise, answer) => {
  const snapshot = listing();
  const find = lookUp(snapshot, "lengths", search, summarise);
  expect(find("fare", "a.rs")).toEqual({ length: 4, in: new Set(["a.rs"]) });
  const reads = readsOf(() => find("fare", "a.rs"));
  expect(reads.map((read) => answerTo(snapshot, read))).toEqual([answer]);
  expect(answerTo(listing(), reads[0])).toBeUndefined();
});

it("notes nothing for an answer that no file went into", () => {
  expect(readsOf(() => lookUp(listing(), "lengths", (key) => key.length)("fare"))).toEqual([]);
});

it("gives another answer about matching paths only when one of those comes or goes", () => {
  const [read] = readsOf(() => pathsMatching(listing("go.mod"), /\.MOD$/i));
  expect(answerTo(listing("a.go", "go.mod"), read)).toBe('[["go.mod"]]');
  expect(answerTo(listing("a/go.mod", "go.mod"), read)).toBe('[["a/go.mod","go.mod"]]');
});
