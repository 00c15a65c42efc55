import { expect, it } from "vitest";
import { lineStartsOf, withoutCommentLines } from "../../../src/core/base/lines.js";

it("finds where each line starts", () => {
  expect(lineStartsOf("ab\n\nc\n")).toEqual([0, 3, 4, 6]);
});

it("blanks whole lines of comment, and keeps a comment sign after code", () => {
  expect(withoutCommentLines(" # a\n// b\nc # d\n")).toBe("    \n    \nc # d\n");
});
