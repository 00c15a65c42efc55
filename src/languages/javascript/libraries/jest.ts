import type { Api, Libraries } from "../../../core/model/library.js";
import { MOCKING } from "./doubles.js";
import { ASYMMETRIC_MATCHERS, expectApis } from "./expect.js";
import { all, check, declarer, does, HARMLESS, hooks, leadsTo, NOT, prefixed } from "./meanings.js";
import { TAP_CONTEXT } from "./tap.js";
import { VITEST_CONTEXT } from "./vitest.js";

/** What a test's first parameter and `this` offer under jest, mocha, jasmine or vitest with `globals`. */
const CONTEXT: Api = {
  // A `test` that comes through a wrapper which we cannot follow may be tape's or node:test's.
  ...TAP_CONTEXT,
  assert: leadsTo("node:assert"),
  test: leadsTo("node:test"),
  ...VITEST_CONTEXT,
  "()": does({ is: "done" }),
  fail: does({ is: "fail" }),
  skip: does({ is: "skip" }),
  ...all("timeout slow retries", HARMLESS),
};

/** The names that these runners put in scope, and `@jest/globals`, `mocha` and `bun:test` export. */
export const RUNNER_GLOBALS: Api = {
  ...all("it test specify", leadsTo("jest.test")),
  ...all("describe context suite", leadsTo("jest.describe")),
  ...prefixed("jest.test", "jest.describe"),
  ...hooks(
    "before beforeAll beforeEach setup suiteSetup",
    "after afterAll afterEach teardown suiteTeardown",
    "jest.context",
  ),
  expect: leadsTo("jest.expect"),
  jest: leadsTo("jest.mocking"),
  spyOn: does({ is: "patch", object: 0, key: 1 }),
};

export const JASMINE_GLOBALS: Api = {
  jasmine: leadsTo("jasmine"),
  expectAsync: does({ is: "subject", at: 0, needsMatcher: true, pending: {} }, "jasmine.async"),
  spyOnProperty: does({ is: "patch", object: 0, key: 1 }),
  fail: does({ is: "fail" }),
  pending: does({ is: "skip", reason: 0 }),
};

export const JEST: Libraries = {
  modules: {
    "@jest/globals": "jest",
    mocha: "jest",
    "@std/testing/bdd": "jest",
    "@std/expect": "jest",
    "bun:test": "bun",
    expect: "jest.package",
    "jest-mock": "jest.mocking",

    ...all("proxyquire rewire esmock", "proxyquire"),
    ...all("jest-mock-extended vitest-mock-extended @golevelup/ts-jest", "jest.deep"),
  },
  apis: {
    jest: RUNNER_GLOBALS,
    "jest.test": {
      ...declarer("jest.test", "test", "jest.context"),
      ...all("extend", { gives: "vitest.test" }),
    },
    "jest.describe": declarer("jest.describe", "suite", "jest.context"),
    "jest.context": CONTEXT,
    "jest.mocking": MOCKING,
    proxyquire: { ...all("() load strict", does({ is: "import-actual" })), "*": { gives: "proxyquire" } },
    "jest.deep": { ...all("mock mockDeep mockFn createMock", does({ is: "double" })), "*": HARMLESS },
    "jest.package": {
      "()": does({ is: "subject", at: 0, needsMatcher: true }, "jest.matchers"),
      expect: leadsTo("jest.expect"),
    },
    // A global `expect` may be vitest's, which awaits what a test forgets to.
    ...expectApis("jest", { unless: ["vitest", "bun"] }),
    bun: {
      ...RUNNER_GLOBALS,
      mock: leadsTo("bun.mock"),
      vi: leadsTo("jest.mocking"),
      spyOn: MOCKING.spyOn ?? HARMLESS,
      expectTypeOf: leadsTo("types.chain"),
      "*": HARMLESS,
    },
    "bun.mock": { "()": does({ is: "double", implementation: 0 }), module: does({ is: "mock-module" }), "*": HARMLESS },
    jasmine: {
      ...ASYMMETRIC_MATCHERS,
      ...all("createSpy createSpyObj", does({ is: "double" })),
      clock: does({ is: "fake-timers" }, "plain"),
      "*": HARMLESS,
    },

    "jasmine.async": {
      not: leadsTo("jasmine.async", { is: "negate" }),
      already: leadsTo("jasmine.async"),
      withContext: { gives: "jasmine.async" },
      toBeResolved: check("throws", NOT),
      toBeResolvedTo: check("equals", { expected: 0 }),
      "toBeRejected*": check("throws", { expected: 0 }),
      "*": check("satisfies"),
    },
  },
};
