import { expect, it } from "vitest";
import { lazy, memoize, noteRead, perObject } from "../../../src/core/base/memo.js";
import { readsOf } from "../../support/reads.js";

it("computes once for each key, until the key is forgotten", () => {
  const asked = [];
  const remembered = memoize((key) => void asked.push(key));
  for (const key of ["a", "b", "a"]) remembered(key);
  remembered.forget("a");
  for (const key of ["a", "b"]) remembered(key);
  expect(asked).toEqual(["a", "b", "a"]);
});

it("tells each user of a remembered result what was read for it, however deep", () => {
  const inner = memoize(noteRead);
  const outer = lazy(() => inner("helper.py"));
  const ofTree = perObject();
  const tree = {};
  ofTree(tree, outer);
  expect(readsOf(() => ofTree(tree, () => noteRead("never.py")))).toEqual(["helper.py"]);
  expect(readsOf(() => inner("other.py"))).toEqual(["other.py"]);
});

it("keeps a reading apart from the one around it", () => {
  expect(readsOf(() => [readsOf(() => noteRead("inner.py")), noteRead("outer.py")])).toEqual(["outer.py"]);
});

it("tells what was read before a failure, and remembers no failure", () => {
  const failing = memoize((file) => {
    noteRead(file);
    throw new RangeError("too deep");
  });
  expect(() => failing("deep.py")).toThrow("too deep");
  expect(readsOf(() => expect(() => failing("deep.py")).toThrow("too deep"))).toEqual(["deep.py"]);
});
