import { expect, it } from "vitest";
import { InternalError, PastLimit, TOO_DEEP, withinLimits } from "../../../src/core/base/errors.js";

const throwing = (error) => () => {
  throw error;
};
const limitOf = (work) => withinLimits(work, (limit) => `stopped: ${limit}`);

it("turns one of our limits into the phrase that names it", () => {
  expect(limitOf(throwing(new PastLimit("it is too large")))).toBe("stopped: it is too large");
});

it("takes a full stack for deep nesting", () => {
  const descend = () => [descend()];
  expect(limitOf(descend)).toBe(`stopped: ${TOO_DEEP}`);
});

it.each([new TypeError("a slip"), new RangeError("Invalid array length")])("lets %s through", (error) => {
  expect(() => limitOf(throwing(error))).toThrow(error);
});

it("names the file in an internal error", () => {
  expect(new InternalError("a.py", new TypeError("a slip")).message).toBe("TypeError: a slip (while examining a.py)");
});
