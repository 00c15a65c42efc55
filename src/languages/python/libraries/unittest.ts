import type { Api, Argument, CheckEffect, Claim, Meaning } from "../../../core/model/library.js";
import { check, compares, each, named, namespace, PLAIN } from "./meanings.js";

const FIRST = named("first", 0);
const SECOND = named("second", 1);

function equality(claim: Claim, details: Partial<CheckEffect> = {}): Meaning {
  return check(claim, { subject: FIRST, expected: SECOND, ...details });
}

function skipMark(mark: "skip" | "skip-if" | "run-if", reason: Argument): Meaning {
  return { does: { is: "mark", mark, reason }, gives: "unittest.marked" };
}

const SKIP_MARK = skipMark("skip", named("reason", 0));
const SKIP: Meaning = { does: { is: "skip", reason: named("reason", 0) } };
const MEMBERSHIP = { subject: named("container", 1), expected: named("member", 0) };
const DIGITS = { tolerance: named("places", 2), digits: true };

export const TEST_CASE: Api = {
  ...each(
    `assertEqual assertEquals failUnlessEqual assertListEqual assertTupleEqual assertSetEqual assertDictEqual
    assertSequenceEqual assertMultiLineEqual assertCountEqual assertItemsEqual`,
    equality("equals"),
  ),
  ...each("assertNotEqual assertNotEquals failIfEqual", equality("equals", { negated: true })),
  ...each("assertAlmostEqual assertAlmostEquals", equality("close", DIGITS)),
  assertNotAlmostEqual: equality("close", { negated: true }),
  ...each("assertTrue assert_ failUnless", check("truthy", { subject: named("expr", 0), message: 1 })),
  ...each("assertFalse failIf", check("truthy", { subject: named("expr", 0), negated: true })),
  assertIs: compares("identical"),
  assertIsNot: compares("identical", { negated: true }),
  assertIsNone: check("present", { subject: named("obj", 0), negated: true }),
  assertIsNotNone: check("present", { subject: named("obj", 0) }),
  assertIn: check("contains", MEMBERSHIP),
  assertNotIn: check("contains", { ...MEMBERSHIP, negated: true }),
  assertDictContainsSubset: check("contains", { subject: 1, expected: 0, pattern: "keys" }),
  assertIsInstance: compares("type"),
  assertNotIsInstance: compares("type", { negated: true }),
  assertGreater: compares("greater"),
  assertGreaterEqual: compares("at-least"),
  assertLess: compares("less"),
  assertLessEqual: compares("at-most"),
  ...each("assertRegex assertRegexpMatches assertStartsWith assertEndsWith", compares("contains", { pattern: "text" })),
  ...each("assertNotRegex assertNotStartsWith assertNotEndsWith", compares("contains", { negated: true })),
  ...each(
    "assertRaises failUnlessRaises",
    check("throws", { subject: named("callable", 1), expected: 0, managerUpTo: 1 }, "plain"),
  ),
  ...each(
    "assertRaisesRegex assertRaisesRegexp",
    check("throws", { subject: named("callable", 2), expected: 1, managerUpTo: 2 }, "plain"),
  ),
  assertWarns: check("satisfies", { managerUpTo: 1 }, "plain"),
  ...each("assertWarnsRegex assertLogs assertNoLogs", check("satisfies", { managerUpTo: 2 }, "plain")),
  "assert*": check("satisfies", { subject: 0 }, "plain"),
  fail: { does: { is: "fail" } },
  skipTest: SKIP,
  ...each("addCleanup addAsyncCleanup addClassCleanup", { does: { is: "run", later: true } }),
  ...each("enterContext enterAsyncContext enterClassContext", { does: { is: "operator", op: "same" } }),
  "()": { gives: "unittest.TestCase" },
  ...each(
    `__class__ _testMethodName addTypeEqualityFunc asyncSetUp asyncTearDown doCleanups failureException id
    longMessage maxDiff run setUp setUpClass shortDescription subTest tearDown tearDownClass`,
    PLAIN,
  ),
};

export const UNITTEST_APIS: Record<string, Api> = {
  unittest: {
    ...each("TestCase IsolatedAsyncioTestCase", namespace("unittest.TestCase")),
    mock: namespace("unittest.mock"),
    case: namespace("unittest"),
    skip: { ...SKIP_MARK, read: true, gives: "unittest.skip" },
    skipIf: skipMark("skip-if", named("reason", 1)),
    skipUnless: skipMark("run-if", named("reason", 1)),
    expectedFailure: { read: true, does: { is: "mark", mark: "must-fail" }, gives: "unittest.marked" },
    SkipTest: SKIP,
    "*": PLAIN,
  },
  "unittest.skip": { "()": SKIP_MARK },
  "unittest.marked": {},
  "unittest.TestCase": TEST_CASE,
  case: Object.fromEntries(Object.entries(TEST_CASE).filter(([name]) => /^(assert|fail|skipTest)\w*$/.test(name))),
  parameterized: {
    parameterized: namespace("parameterized"),
    ...each("() expand", { does: { is: "mark", mark: "each", table: named("input", 0) }, gives: "unittest.marked" }),
    "*": PLAIN,
  },
};
