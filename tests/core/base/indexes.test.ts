import { expect, it } from "vitest";
import { Indexes } from "../../../src/core/base/indexes.js";
import { noteRead, readInto } from "../../../src/core/base/memo.js";

const namesIn = (reading) => [...reading].flatMap((part) => (typeof part === "string" ? part : namesIn(part)));

function search(key) {
  noteRead("searched.rs");
  return { length: key.length, at: 7 };
}

it.each([
  [undefined, { length: 4, at: 7 }],
  [({ length }) => length, 4],
])("notes a look-up, which can be answered again, in place of the files searched", (summarise, summary) => {
  const [indexes, reading] = [new Indexes(), new Set()];
  const find = indexes.add("lengths", search, summarise);
  find("fare");
  expect(readInto(reading, () => find("fare"))).toEqual({ length: 4, at: 7 });
  expect(namesIn(reading).map((read) => indexes.summary(read))).toEqual([summary]);
});

it("notes nothing for an answer that no file went into", () => {
  const reading = new Set();
  expect(readInto(reading, () => new Indexes().add("lengths", (key) => key.length)("fare"))).toBe(4);
  expect(namesIn(reading)).toEqual([]);
});
