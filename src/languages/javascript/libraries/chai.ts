import type { Api, Libraries, Meaning } from "../../../core/model/library.js";
import { all, chained, check, compares, does, HARMLESS, inspects, leadsTo, NOT, PROMISE_METHODS } from "./meanings.js";

const EXPECTED = { expected: 0 };

/** Chai checks some things when a property is read. */
function onRead(meaning: Meaning): Meaning {
  return { ...meaning, read: true };
}

/** With chai-as-promised, sinon-chai and hardhat's matchers. */
export const CHAI_CHAIN: Api = chained(
  {
    ...all(
      "to been is that which and has have with at of same but does still also deep nested own ordered any all itself always",
      { read: true },
    ),
    not: onRead(does({ is: "negate" })),
    ...all("eventually finally", onRead(does({ is: "settle", pending: {} }))),
    be: leadsTo("chai.be"),
    ...all("a an", leadsTo("chai.type")),
    ...all("include includes contain contains", leadsTo("chai.include")),
    ...all("length lengthOf", leadsTo("chai.length")),
    ...all("ok truthy", onRead(check("truthy"))),
    ...all("falsy falsey", onRead(check("truthy", NOT))),
    true: onRead(check("equals", { value: true })),
    false: onRead(check("equals", { value: false })),
    null: onRead(check("present", { negated: true, absent: "null" })),
    undefined: onRead(check("present", { negated: true, absent: "undefined" })),
    ...all("exist exists", onRead(check("present"))),
    empty: onRead(check("empty")),
    ...all("equal equals eq eql eqls eqs exactly deepEqual", check("equals", EXPECTED)),
    ...all("above gt greaterThan", check("greater", EXPECTED)),
    ...all("least gte greaterThanOrEqual", check("at-least", EXPECTED)),
    ...all("below lt lessThan", check("less", EXPECTED)),
    ...all("most lte lessThanOrEqual", check("at-most", EXPECTED)),
    ...all("closeTo approximately", check("close", { expected: 0, tolerance: 1 })),
    ...all("instanceof instanceOf", check("type", EXPECTED)),
    ...all("match matches string keys key members", check("contains", EXPECTED)),
    ...all("property ownProperty haveOwnProperty", check("contains", { ...EXPECTED, descends: true })),
    ...all("throw throws Throw throwError throwException", check("throws", EXPECTED)),
    status: check("status", EXPECTED),
    ...all("rejected reverted", onRead(check("throws", { pending: {} }))),
    ...all("rejectedWith revertedWith revertedWithCustomError", check("throws", { expected: 0, pending: {} })),
    fulfilled: onRead(check("throws", { negated: true, pending: {} })),
    become: check("equals", { expected: 0, pending: {} }),
    ...all("called calledTwice calledThrice", onRead(check("called"))),
    calledOnce: onRead(check("called", { value: 1 })),
    callCount: check("called", EXPECTED),
    ...all("calledWith* calledOnceWith*", check("called-with")),
    ...PROMISE_METHODS,
    notify: does({ is: "then" }),
    // dirty-chai calls what chai reads, and a plugin's assertion may be either.
    "()": HARMLESS,
    "*": onRead(check("satisfies", { custom: true })),
  },
  "chai.chain",
);

/** `value.should`, which chai puts on every object. */
export const SHOULD = leadsTo("chai.chain", { is: "subject", at: 0, needsMatcher: true });

const CHAI_ASSERT: Api = {
  ...all("() ok isOk", inspects("truthy", { message: 1 })),
  ...all("notOk isNotOk", inspects("truthy", NOT)),
  ...all("equal strictEqual deepEqual deepStrictEqual sameMembers sameDeepMembers", compares("equals")),
  notStrictEqual: compares("equals", { negated: true, identity: true }),
  ...all("notEqual notDeepEqual notDeepStrictEqual", compares("equals", NOT)),
  isTrue: inspects("equals", { value: true }),
  isFalse: inspects("equals", { value: false }),
  exists: inspects("present"),
  isDefined: inspects("present", { absent: "undefined" }),
  isNotNull: inspects("present", { absent: "null" }),
  ...all("notExists isUndefined isNull", inspects("present", NOT)),
  ...all("isFunction isObject isArray isString isNumber isBoolean", inspects("type")),
  ...all("typeOf instanceOf", compares("type")),
  isAbove: compares("greater"),
  isAtLeast: compares("at-least"),
  isBelow: compares("less"),
  isAtMost: compares("at-most"),
  ...all("include deepInclude match property", compares("contains")),
  ...all("notInclude notMatch notProperty doesNotMatch", compares("contains", NOT)),
  ...all("closeTo approximately", compares("close", { tolerance: 2 })),
  lengthOf: compares("length"),
  isEmpty: inspects("empty"),
  isNotEmpty: inspects("empty", NOT),
  ...all("throws throw Throw", compares("throws")),
  doesNotThrow: inspects("throws", NOT),
  ...all("isRejected rejects", compares("throws", { pending: {} })),
  ...all("isFulfilled doesNotReject", inspects("throws", { negated: true, pending: {} })),
  ifError: inspects("succeeds"),
  fail: does({ is: "fail" }),
  "*": compares("satisfies", { custom: true }),
};

export const CHAI: Libraries = {
  modules: {
    chai: "chai",
    should: "chai.should",
    ...all("expect.js assume must", "chai.expect"),
    ...all("@esm-bundle/chai aegir/chai code", "chai"),
    "@hapi/code": "chai",
    "chai-*": "plain",
    "sinon-chai": "plain",
    "dirty-chai": "plain",
  },
  apis: {
    chai: {
      expect: leadsTo("chai.expect"),
      assert: leadsTo("chai.assert"),
      should: { gives: "chai.should" },
      use: { gives: "chai" },
      "*": leadsTo("plain"),
    },
    "chai.expect": {
      "()": does({ is: "subject", at: 0, needsMatcher: true }, "chai.chain"),
      fail: does({ is: "fail" }),
    },
    "chai.chain": CHAI_CHAIN,
    // In expect.js, `be` is also a comparison.
    "chai.be": { ...CHAI_CHAIN, "()": { ...check("equals", { expected: 0, identity: true }), gives: "chai.chain" } },
    "chai.type": { ...CHAI_CHAIN, "()": { ...check("type", EXPECTED), gives: "chai.chain" } },
    "chai.include": { ...CHAI_CHAIN, "()": { ...check("contains", EXPECTED), gives: "chai.chain" } },
    "chai.length": {
      ...CHAI_CHAIN,
      of: leadsTo("chai.length"),
      "()": { ...check("length", EXPECTED), gives: "chai.chain" },
    },
    "chai.assert": CHAI_ASSERT,
    "chai.should": {
      ...CHAI_ASSERT,
      "()": does({ is: "subject", at: 0, needsMatcher: true }, "chai.chain"),
      exist: inspects("present"),
      not: leadsTo("chai.should", { is: "negate" }),
    },
  },
};
