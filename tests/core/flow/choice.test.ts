import { describe, expect, it } from "vitest";
import { choice } from "../../../src/core/flow/origin.js";
import { PRODUCTION, unknown } from "../../../src/core/flow/values.js";

describe("a choice", () => {
  it("between a value and itself is that value", () => {
    const value = unknown();
    expect(choice([value, value])).toBe(value);
  });

  it("of nothing keeps the origin of what chose", () => {
    expect(choice([], PRODUCTION)).toEqual({ kind: "choice", origin: PRODUCTION, options: [] });
  });
});
