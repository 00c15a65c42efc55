import { expect, it } from "vitest";
import {
  answerFrom,
  answerTo,
  defineSearch,
  keptLookUp,
  lookUp,
  pathsMatching,
} from "../../../src/core/base/lookups.js";
import { noteRead, readInto, readIntoAsync } from "../../../src/core/base/memo.js";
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
  expect(reads.map((read) => answerTo(snapshot, read).text)).toEqual([answer]);
  expect(answerTo(listing(), reads[0])).toBeUndefined();
});

it("notes nothing for an answer that no file went into", () => {
  expect(readsOf(() => lookUp(listing(), "lengths", (key) => key.length)("fare"))).toEqual([]);
});

it("gives another answer about matching paths only when one of those comes or goes", () => {
  const [read] = readsOf(() => pathsMatching(listing("go.mod"), /\.MOD$/i));
  expect(answerTo(listing("a.go", "go.mod"), read).text).toBe('[["go.mod"]]');
  expect(answerTo(listing("a/go.mod", "go.mod"), read).text).toBe('[["a/go.mod","go.mod"]]');
});

it("counts what was read while a lookup was made among the inputs of its answers", () => {
  const [snapshot, opening] = [listing(), new Set(["Cargo.toml"])];
  const find = readInto(opening, () => lookUp(snapshot, "lengths", search));
  const [read] = readsOf(() => find("fare"));
  expect([...answerTo(snapshot, read).reading]).toEqual(["searched.rs", opening]);
});

it("takes a kept answer from the cache, and searches only for one that the cache lacks", () => {
  const snapshot = listing();
  answerFrom(snapshot, (read) => (read.includes("fare") ? '[{"length":99}]' : undefined));
  const find = keptLookUp(snapshot, "lengths", search);
  expect([find("fare").length, find("tip").length]).toEqual([99, 3]);
  expect(readsOf(() => find("fare")).map((read) => answerTo(snapshot, read).text)).toEqual(['[{"length":99}]']);
});

it("answers for a search that has not yet been used on that snapshot", () => {
  const count = defineSearch("count", ({ paths }) => paths.length);
  const [read] = readsOf(() => count(listing("a.go")));
  expect(answerTo(listing("a.go", "b.go"), read).text).toBe("[2]");
});

it("notes what work reads after it has waited", async () => {
  const reading = new Set();
  await readIntoAsync(reading, async () => noteRead(await Promise.resolve("late.rs")));
  noteRead("afterwards.rs");
  expect([...reading]).toEqual(["late.rs"]);
});
