import type { Api, Libraries } from "../../../core/model/library.js";
import { all, check, compares, declarer, does, HARMLESS, hooks, inspects, leadsTo, NOT, WAIT_FOR } from "./meanings.js";

const ASSERT: Api = {
  ...all("() ok", inspects("truthy", { message: 1 })),
  ...all("equal strictEqual deepEqual deepStrictEqual", compares("equals")),
  notStrictEqual: compares("equals", { negated: true, identity: true }),
  ...all("notEqual notDeepEqual notDeepStrictEqual", compares("equals", NOT)),
  ...all("match partialDeepStrictEqual", compares("contains")),
  doesNotMatch: compares("contains", NOT),
  throws: compares("throws"),
  doesNotThrow: inspects("throws", NOT),
  // node:test fails the run on a rejection that nobody awaits.
  rejects: compares("throws", { pending: { unless: ["node:test"] } }),
  doesNotReject: inspects("throws", { negated: true, pending: { unless: ["node:test"] } }),
  ifError: inspects("succeeds"),
  fail: does({ is: "fail" }),
  ...all("snapshot fileSnapshot", inspects("snapshot")),
  strict: leadsTo("node:assert"),
  AssertionError: HARMLESS,
  // Anything else is registered by the repository, or throws because it is no function.
  "*": compares("satisfies", { custom: true }),
};

const HOOKS = hooks("before beforeEach", "after afterEach", "node:test.context");

export const NODE_TEST: Libraries = {
  modules: {
    test: "node:test",
    assert: "node:assert",
    "assert/strict": "node:assert",
    "power-assert": "node:assert",
    "@matteo.collina/tspl": "tspl",
    "@std/assert": "deno.assert",
    "@std/assert/*": "deno.assert",
    "https://deno.land/std*": "deno.assert",
  },
  apis: {
    "node:assert": ASSERT,
    tspl: all("() tspl", does({ is: "plan" }, "tspl.assert")),
    "tspl.assert": { ...ASSERT, completed: leadsTo("plain"), end: HARMLESS },
    "node:test": {
      ...declarer("node:test", "test", "node:test.context", "node:test"),
      ...all("test it", leadsTo("node:test")),
      ...all("describe suite", leadsTo("node:test.describe")),
      ...HOOKS,
      mock: leadsTo("node:test.mock"),
      ...all("run snapshot assert", leadsTo("plain")),
    },
    "node:test.describe": declarer("node:test.describe", "suite", undefined, "node:test"),
    "node:test.context": {
      // The second parameter.
      "()": does({ is: "done" }),
      assert: leadsTo("node:assert"),
      test: leadsTo("node:test"),
      plan: does({ is: "plan" }),
      // After `todo`, a failure no longer fails the run.
      ...all("skip todo", does({ is: "skip", reason: 0 })),
      ...all("before beforeEach", does({ is: "run", context: "node:test.context" })),
      ...all("after afterEach", does({ is: "run", later: true, context: "node:test.context" })),
      waitFor: WAIT_FOR,
      mock: leadsTo("node:test.mock"),
      diagnostic: does({ is: "log" }),
      ...all("runOnly name fullName filePath signal", leadsTo("plain")),
    },
    "node:test.mock": {
      fn: does({ is: "double", implementation: -1 }),
      method: does({ is: "patch", object: 0, key: 1, replacement: 2, spy: true }),
      module: does({ is: "mock-module" }),
      timers: leadsTo("plain", { is: "fake-timers" }),
      "*": HARMLESS,
    },
    deno: {
      test: leadsTo("deno.test"),
      env: leadsTo("deno.env"),
      Command: does({ is: "spawn" }),
      "*": leadsTo("plain"),
    },
    "deno.env": { get: does({ is: "environment", name: 0 }), "*": HARMLESS },
    "deno.test": {
      ...declarer("deno.test", "test", "deno.context", "deno"),
      ignore: leadsTo("deno.test", { is: "mark", mark: "skip" }),
      ...hooks("beforeAll beforeEach", "afterAll afterEach"),
    },
    "deno.context": { step: does({ is: "run", context: "deno.context" }), "*": HARMLESS },
    "deno.assert": {
      assert: inspects("truthy"),
      assertFalse: inspects("truthy", NOT),
      ...all("assertEquals assertStrictEquals", compares("equals")),
      ...all("assertNotEquals assertNotStrictEquals", compares("equals", NOT)),
      assertAlmostEquals: compares("close", { tolerance: 2 }),
      assertExists: inspects("present"),
      assertInstanceOf: compares("type"),
      ...all("assertStringIncludes assertArrayIncludes assertMatch assertObjectMatch", compares("contains")),
      assertGreater: compares("greater"),
      assertGreaterOrEqual: compares("at-least"),
      assertLess: compares("less"),
      assertLessOrEqual: compares("at-most"),
      assertThrows: compares("throws"),
      assertRejects: compares("throws", { pending: {} }),
      ...all("fail unreachable", does({ is: "fail" })),
      "assert*": check("satisfies"),
    },
  },
};
