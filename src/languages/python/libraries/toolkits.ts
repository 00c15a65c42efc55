import type { Api } from "../../../core/model/library.js";
import { check, compares, each, HARMLESS, named, namespace, PLAIN } from "./meanings.js";
import { TEST_CASE } from "./unittest.js";

/** The testing packages that large libraries ship. They descend from nose and unittest, and share their spellings. */
export const TOOLKIT_APIS: Record<string, Api> = {
  "toolkit.package": { testing: namespace("toolkit"), "*": PLAIN },
  toolkit: {
    ...each("eq_ eq_ignore_whitespace assert_equal assert_equals", compares("equals")),
    ne_: compares("equals", { negated: true }),
    is_: compares("identical"),
    ...each("is_not is_not_", compares("identical", { negated: true })),
    ...each("is_true ok_ assert_true", check("truthy", { subject: 0 })),
    ...each("is_false assert_false", check("truthy", { subject: 0, negated: true })),
    is_none: check("present", { subject: 0, negated: true }),
    ...each("is_not_none assert_is_not_none", check("present", { subject: 0 })),
    ...each("is_instance_of assert_is_instance", compares("type")),
    ...each("in_ assert_in", check("contains", { subject: 1, expected: 0 })),
    ...each("eq_regex startswith_", compares("contains")),
    ...each(
      "raises expect_raises* assert_raises",
      check("throws", { subject: named("callable", 1), expected: 0 }, "plain"),
    ),
    ...each("assert* check_* compare_* le_ not_in*", check("satisfies", { subject: 0 }, "plain")),
    ...each("expect_* _expect_* warns* image_comparison ExpectLog ExpectedException", check("satisfies", {}, "plain")),
    ...each(
      "TestCase SynchronousTestCase AsyncTestCase AsyncHTTPTestCase AsyncHTTPSTestCase AioHTTPTestCase",
      namespace("toolkit.TestCase"),
    ),
    ...each("absltest assertions config decorators exclusions parameterized pytest unittest", namespace("toolkit")),
    mock: namespace("unittest.mock"),
    "*": HARMLESS,
  },
  "toolkit.TestCase": {
    ...TEST_CASE,
    ...each("expectThat successResultOf failureResultOf", check("satisfies", { subject: 0 }, "plain")),
  },
};
