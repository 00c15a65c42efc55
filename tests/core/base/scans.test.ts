import { expect, it } from "vitest";
import { answerFrom } from "../../../src/core/base/lookups.js";
import { openScans } from "../../../src/core/base/scans.js";

const FILES = Array.from({ length: 100 }, (_, at) => `ride${String(at).padStart(2, "0")}.rs`);

it("gives what it finds by path, and leaves out the files that have nothing", () => {
  const scan = openScans({}, "rust", () => FILES)("digits", (file, key) => (file.includes(key) ? [key] : []));
  expect(scan("e1")).toEqual(FILES.slice(10, 20).map((file) => [file, ["e1"]]));
  expect(scan("tip")).toEqual([]);
});

it("reads only the files of a lot that the cache lacks", () => {
  const [snapshot, read] = [{}, []];
  answerFrom(snapshot, (name) => (name.includes('"0"') ? undefined : "[[]]"));
  const found = openScans(snapshot, "rust", () => FILES)("names", (file) => [read.push(file)])();
  expect(found.map(([file]) => file)).toEqual(read);
  expect(read.length).toBeGreaterThan(0);
  expect(read.length).toBeLessThan(FILES.length / 5);
});
