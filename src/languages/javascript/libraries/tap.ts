import type { Api, Libraries } from "../../../core/model/library.js";
import { all, compares, declarer, does, HARMLESS, hooks, inspects, leadsTo, NOT, withDetails } from "./meanings.js";

/** Runners whose checks are methods of the test's parameter: ava, tape, tap and QUnit; and uvu. */

const SHARED: Api = {
  ...all(
    "is equal equals strictEqual deepEqual deepEquals same strictSame isEqual looseEqual deepLooseEqual propEqual",
    compares("equals"),
  ),
  ...all("not notEqual notEquals notStrictEqual notDeepEqual notSame strictNotSame isNot", compares("equals", NOT)),
  ...all("ok assert truthy true", inspects("truthy")),
  ...all("notOk notok falsy false", inspects("truthy", NOT)),
  ...all("like match regex has hasStrict", compares("contains")),
  ...all("notRegex doesNotMatch notMatch", compares("contains", NOT)),
  ...all("type instance", compares("type")),
  ...all("error ifError ifErr", inspects("succeeds")),
  ...all("throws rejects", compares("throws")),
  ...all("notThrows doesNotThrow resolves", inspects("throws", NOT)),
  throwsAsync: compares("throws", { pending: {} }),
  notThrowsAsync: inspects("throws", { negated: true, pending: {} }),
  ...all("snapshot matchSnapshot", inspects("snapshot")),
  ...all("resolveMatch hasProp hasProps emits verifySteps", compares("satisfies")),
};

/** A failure is recorded on the test, so no handler swallows it. */
export const TAP_CONTEXT: Api = {
  ...withDetails(SHARED, { soft: true }),
  fail: does({ is: "fail", soft: true, continues: true }),
  plan: does({ is: "plan" }),
  end: does({ is: "done" }),
  teardown: does({ is: "run", later: true }),
  ...all("log comment", does({ is: "log" })),
  // `t.pass("why")` is `t.ok("why")`: a constant, unless a plan makes reaching it the claim.
  pass: inspects("truthy", { soft: true }),
  ...all("timeout timeoutAfter setTimeout title testdir", HARMLESS),
};

export const TAP: Libraries = {
  modules: {
    ava: "ava",
    tape: "tape",
    "tape-*": "tape",
    tap: "tap",
    qunit: "qunit",
    uvu: "uvu",
    "uvu/assert": "uvu.assert",
  },
  apis: {
    ava: {
      ...declarer("ava", "test", "ava.context", "ava"),
      ...all("before beforeEach", leadsTo("ava.before")),
      ...all("after afterEach", leadsTo("ava.after")),
      macro: HARMLESS,
    },
    "ava.before": { "()": does({ is: "declare", what: "before", context: "ava.context" }) },
    "ava.after": all("() always", does({ is: "declare", what: "after", context: "ava.context" })),
    "ava.context": { ...TAP_CONTEXT, pass: does({ is: "done" }), try: does({ is: "run", context: "ava.context" }) },
    tape: {
      ...declarer("tape", "test", "tape.context", "tape"),
      test: leadsTo("tape"),
      ...all("onFinish onFailure", HARMLESS),
    },
    "tape.context": { ...TAP_CONTEXT, test: leadsTo("tape"), skip: HARMLESS },
    tap: {
      ...TAP_CONTEXT,
      test: leadsTo("tap.test"),
      ...all("t tap", leadsTo("tap")),
      ...hooks("before beforeEach", "after afterEach", "tap"),
      skip: leadsTo("tap.test", { is: "mark", mark: "skip" }),
      only: leadsTo("tap.test", { is: "mark", mark: "only" }),
    },
    "tap.test": declarer("tap.test", "test", "tap", "tap"),
    qunit: {
      test: leadsTo("qunit.test"),
      module: leadsTo("qunit.module"),
      skip: leadsTo("qunit.test", { is: "mark", mark: "skip" }),
      only: leadsTo("qunit.test", { is: "mark", mark: "only" }),
      "*": leadsTo("plain"),
    },
    "qunit.test": declarer("qunit.test", "test", "qunit.assert", "qunit"),
    "qunit.module": {
      ...declarer("qunit.module", "suite", undefined, "qunit"),
      "()": does({ is: "declare", what: "suite", runner: "qunit", hooks: "qunit.assert", parameter: "qunit.hooks" }),
    },
    "qunit.hooks": hooks("before beforeEach", "after afterEach", "qunit.assert"),
    "qunit.assert": {
      ...TAP_CONTEXT,
      expect: does({ is: "plan" }),
      async: { gives: "qunit.done" },
      step: { gives: "plain" },
      "*": compares("satisfies", { soft: true }),
    },
    "qunit.done": { "()": does({ is: "done" }) },
    uvu: { test: leadsTo("uvu.test"), suite: { gives: "uvu.test" } },
    "uvu.test": {
      ...declarer("uvu.test", "test", undefined, "uvu"),
      before: leadsTo("uvu.before"),
      after: leadsTo("uvu.after"),
      run: HARMLESS,
    },
    "uvu.before": all("() each", does({ is: "declare", what: "before" })),
    "uvu.after": all("() each", does({ is: "declare", what: "after" })),
    "uvu.assert": {
      ...SHARED,
      is: leadsTo("uvu.is"),
      not: leadsTo("uvu.not", { is: "negate" }),
      fixture: compares("equals"),
      snapshot: compares("equals"),
      unreachable: does({ is: "fail" }),
    },
    "uvu.is": { "()": compares("equals"), not: compares("equals", NOT) },
    "uvu.not": { ...SHARED, "()": inspects("truthy") },
  },
};
