import type { Api, Libraries } from "../../../core/model/library.js";
import { MOCKING } from "./doubles.js";
import { expectApis } from "./expect.js";
import { all, check, declarer, does, HARMLESS, hooks, leadsTo } from "./meanings.js";

export const VITEST_CONTEXT: Api = {
  expect: leadsTo("vitest.expect"),
  skip: does({ is: "skip", when: 0, reason: -1 }),
  onTestFinished: does({ is: "run", later: true }),
  ...all("onTestFailed annotate task signal", leadsTo("plain")),
};

export const VITEST_GLOBALS: Api = {
  ...all("vi vitest", leadsTo("vitest.mocking")),
  assert: leadsTo("chai.assert"),
  expectTypeOf: leadsTo("types.chain"),
  assertType: check("compiles"),
  onTestFinished: does({ is: "run", later: true }),
};

const HOOKS = hooks("beforeAll beforeEach", "afterAll afterEach", "vitest.context");

const MODULE: Api = {
  ...all("it test", leadsTo("vitest.test")),
  ...all("describe suite", leadsTo("vitest.describe")),
  ...HOOKS,
  ...VITEST_GLOBALS,
  expect: leadsTo("vitest.expect"),
  chai: leadsTo("chai"),
  should: { gives: "chai.should" },
  // A benchmark's body is not a test, and does not run as one.
  ...all("bench inject onTestFailed", HARMLESS),
};

/** `@effect/vitest` and `@fast-check/vitest` add ways to declare a test. */
const TEST: Api = {
  ...declarer("vitest.test", "test", "vitest.context", "vitest"),
  ...HOOKS,
  ...all("extend override", { gives: "vitest.test" }),
  ...all("effect live scopedLive", leadsTo("vitest.test")),
  scoped: leadsTo("vitest.test"),
  describe: leadsTo("vitest.describe"),
  prop: leadsTo("vitest.property"),
  layer: { gives: "vitest.layer" },
  flakyTest: HARMLESS,
};

export const VITEST: Libraries = {
  modules: {
    vitest: "vitest",
    "vite-plus/test": "vitest",
    "@rstest/core": "vitest",
    "@effect/vitest": "vitest",
    "@fast-check/vitest": "fast-check.vitest",
    "@fast-check/jest": "fast-check.vitest",
    "expect-type": "types",
    "ts-expect": "types",
    tsd: "types",
    "ts-snippet": "types.snippet",
    tstyche: "types.tstyche",
    "fast-check": "fast-check",
  },
  apis: {
    vitest: {
      ...MODULE,
      effect: leadsTo("vitest.test"),
      layer: { gives: "vitest.layer" },
      addEqualityTesters: HARMLESS,
    },
    "vitest.test": TEST,
    "vitest.property": { ...TEST, "()": does({ is: "declare", what: "test", runner: "vitest" }) },
    "vitest.layer": { "()": does({ is: "declare", what: "suite", runner: "vitest" }) },
    "vitest.describe": declarer("vitest.describe", "suite", undefined, "vitest"),
    "vitest.context": VITEST_CONTEXT,
    "vitest.mocking": MOCKING,
    ...expectApis("vitest", { unless: ["vitest"] }),
    types: { expectTypeOf: leadsTo("types.chain"), "*": check("compiles") },
    "types.snippet": { "to*": check("compiles"), ...all("() expecter", { gives: "types.snippet" }) },
    "types.chain": { "to*": check("compiles"), "()": { gives: "types.chain" }, "*": leadsTo("types.chain") },
    "types.tstyche": {
      ...all("it test", leadsTo("jest.test")),
      describe: leadsTo("jest.describe"),
      expect: leadsTo("types.chain"),
    },
    // A property fails by throwing, or by returning false.
    "fast-check": {
      ...all("property asyncProperty", does({ is: "run", polls: true })),
      fc: leadsTo("fast-check"),
      "*": { gives: "plain" },
    },
    "fast-check.vitest": { ...all("it test", leadsTo("fast-check.test")), fc: leadsTo("fast-check") },
    "fast-check.test": { ...TEST, prop: { gives: "vitest.property" } },
  },
};
