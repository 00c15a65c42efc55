import type { Api, Claim, Meaning, Pattern, Pending } from "../../../core/model/library.js";
import { CHAI_CHAIN } from "./chai.js";
import { all, check, does, HARMLESS, leadsTo, NOT } from "./meanings.js";

const EXPECTED = { expected: 0 };

/** Jest's matchers, which vitest, bun, jasmine and Playwright share, with jest-dom's and jest-extended's. */
const MATCHERS: Api = {
  toBe: check("equals", { expected: 0, identity: true }),
  ...all("toEqual toStrictEqual", check("equals", EXPECTED)),
  toBeCloseTo: check("close", { expected: 0, tolerance: 1, digits: true }),
  ...all("toContain toContainEqual toHaveProperty toInclude", check("contains", EXPECTED)),
  toBeInTheDocument: check("satisfies", { shown: true }),
  toMatch: check("contains", { expected: 0, pattern: "text" }),
  toMatchObject: check("contains", { expected: 0, pattern: "keys" }),
  toBeGreaterThan: check("greater", EXPECTED),
  toBeGreaterThanOrEqual: check("at-least", EXPECTED),
  toBeLessThan: check("less", EXPECTED),
  toBeLessThanOrEqual: check("at-most", EXPECTED),
  ...all("toHaveLength toHaveSize toBeArrayOfSize", check("length", EXPECTED)),
  toBeEmpty: check("empty"),
  toBeTruthy: check("truthy"),
  toBeFalsy: check("truthy", NOT),
  toBeTrue: check("equals", { value: true }),
  toBeFalse: check("equals", { value: false }),
  toBeDefined: check("present", { absent: "undefined" }),
  toBeUndefined: check("present", { negated: true, absent: "undefined" }),
  toBeNull: check("present", { negated: true, absent: "null" }),
  ...all("toBeNil toBeNullable", check("present", NOT)),
  ...all("toBeInstanceOf toBeTypeOf", check("type", EXPECTED)),
  ...all("toBeArray toBeObject toBeFunction toBeString toBeNumber toBeBoolean", check("type")),
  ...all("toThrow toThrowError toThrowErrorMatching* toThrowMatching", check("throws", EXPECTED)),
  ...all("toMatchSnapshot toMatchInlineSnapshot toMatchFileSnapshot", check("snapshot", EXPECTED)),
  ...all("toHaveBeenCalled toBeCalled toHaveReturned toReturn", check("called")),
  toHaveBeenCalledOnce: check("called", { value: 1 }),
  ...all("toHaveBeenCalledTimes toBeCalledTimes toHaveReturnedTimes", check("called", EXPECTED)),
  ...all(
    `toHaveBeenCalledWith toBeCalledWith toHaveBeenLastCalledWith lastCalledWith toHaveBeenNthCalledWith nthCalledWith
     toHaveBeenCalledExactlyOnceWith toHaveBeenCalledOnceWith`,
    check("called-with"),
  ),
  toBeNaN: check("equals", { value: Number.NaN }),
  "to*": check("satisfies", { ...EXPECTED, custom: true }),
};

function matcher(claim: Claim | "anything", pattern?: Pattern): Meaning {
  return does({ is: "matcher", claim, expected: claim === "anything" ? undefined : 0, pattern });
}

export const ASYMMETRIC_MATCHERS: Api = {
  anything: matcher("anything"),
  any: matcher("type"),
  objectContaining: matcher("contains", "keys"),
  arrayContaining: matcher("contains", "items"),
  ...all("stringContaining stringMatching", matcher("contains", "text")),
  arrayWithExactContents: matcher("contains"),
  closeTo: matcher("close"),
};

/**
 * The APIs of one library's `expect`: `<library>.expect` and `<library>.matchers`. They take chai's spellings too, as
 * vitest does, and as a global `expect` of unknown origin may.
 */
export function expectApis(library: string, pending: Pending, extra: Api = {}): Record<string, Api> {
  const [expect, matchers] = [`${library}.expect`, `${library}.matchers`];
  return {
    [expect]: {
      // Jest's takes one argument. With more, a global of that name is unexpected.js's: `expect(x, "to be", 1)`.
      "()": does({ is: "subject", at: 0, needsMatcher: true, worded: library === "jest" }, matchers),
      soft: does({ is: "subject", at: 0, needsMatcher: true, soft: true }, matchers),
      ...all("poll element", does({ is: "subject", at: 0, needsMatcher: true, pending }, matchers)),
      ...all("assertions hasAssertions", does({ is: "plan" })),
      ...all("fail unreachable", does({ is: "fail" })),
      ...ASYMMETRIC_MATCHERS,
      assert: leadsTo("chai.assert"),
      not: leadsTo(expect),
      configure: { gives: expect },
      ...all("extend", { gives: expect }),
      ...all("addSnapshotSerializer addEqualityTesters getState setState", HARMLESS),
      "*": matcher("satisfies"),
    },
    [matchers]: {
      ...CHAI_CHAIN,
      ...MATCHERS,
      not: leadsTo(matchers, { is: "negate" }),
      resolves: leadsTo(matchers, { is: "settle", pending }),
      rejects: leadsTo(matchers, { is: "settle", rejects: true, pending }),
      withContext: { gives: matchers },
      nothing: HARMLESS,
      ...extra,
    },
  };
}
