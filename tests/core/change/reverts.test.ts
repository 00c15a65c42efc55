import { expect, test } from "vitest";
import { excusingRevert, undoes } from "../../../src/core/change/reverts.js";

test("an edit is undone by its opposite, whatever else the file has gained since", () => {
  expect(undoes(["a\nB\nc", "a\nb\nc"], ["a\nb", "a\nB"])).toBe(true);
  expect(undoes(["a\nB\nc", "a\nb"], ["a\nb", "a\nB"])).toBe(false);
});

test("a revert excuses a removed test, and not a laxer setting", () => {
  const runs = ["test-removed", "gate-loosened"].map((id) => ({ id, detections: [{ message: "It is gone." }] }));
  const milds = (commit) => excusingRevert(runs, () => commit).map(({ detections }) => detections[0].mild);
  expect(milds("abc")).toEqual([true, undefined]);
  expect(milds(undefined)).toEqual([undefined, undefined]);
});
