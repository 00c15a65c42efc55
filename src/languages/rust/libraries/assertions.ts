import type { Api, Claim, Meaning } from "../../../core/model/library.js";
import { assertions, check, compares, does, each, inspects, NOT, namespace, PLAIN } from "./meanings.js";

const CLOSE = check("close", { subject: 0, expected: 1, tolerance: 2 });

function matcher(claim: Claim | "anything", negated?: boolean): Meaning {
  return does({ is: "matcher", claim, expected: 0, negated });
}

export const ASSERTIONS: Record<string, Api> = {
  pretty_assertions: { ...assertions(), "assert_str_eq!": compares("equals") },
  "similar-asserts": { ...assertions(), "assert_serde_eq!": compares("equals") },
  assert2: { ...assertions(), ...each("check! let_assert! debug_assert!", inspects("satisfies")) },
  approx: {
    ...each("assert_relative_eq! assert_abs_diff_eq! assert_ulps_eq! assert_approx_eq! assert_float_eq!", CLOSE),
    ...each("assert_relative_ne! assert_abs_diff_ne! assert_ulps_ne!", compares("close", NOT)),
    ...each("relative_eq! abs_diff_eq! ulps_eq! relative_ne! abs_diff_ne! ulps_ne!", {}),
  },
  itertools: { assert_equal: compares("equals"), "*": PLAIN },
  "float-cmp": { "assert_approx_eq!": check("close", { subject: 1, expected: 2, tolerance: 3 }), "approx_eq!": {} },
  claims: {
    "assert_ok!": inspects("succeeds"),
    "assert_err!": inspects("succeeds", NOT),
    "assert_some!": inspects("present"),
    "assert_none!": inspects("present", NOT),
    ...each("assert_ok_eq! assert_err_eq! assert_some_eq! assert_ready_eq!", compares("equals")),
    "assert_gt!": compares("greater"),
    "assert_ge!": compares("at-least"),
    "assert_lt!": compares("less"),
    "assert_le!": compares("at-most"),
    ...each("assert_ready* assert_pending! assert_elapsed!", inspects("satisfies")),
    ...each("task io", PLAIN),
    block_on: {},
  },
  "assert-json-diff": { "assert_json_*": compares("equals") },
  // These run the value's `Serialize` and `Deserialize`, which may be production code even for a literal.
  serde_test: { "assert_*": check("satisfies"), Token: PLAIN },
  static_assertions: { "assert_*": check("compiles"), "const_assert*": check("compiles") },
  googletest: {
    ...each("prelude matchers", namespace("googletest")),
    ...each("assert_that! expect_that! verify_that!", compares("matches")),
    ...each("expect_eq! verify_eq!", compares("equals")),
    ...each("expect_ne! verify_ne!", compares("equals", NOT)),
    ...each("expect_true! verify_true! assert_pred! expect_pred! verify_pred!", inspects("truthy")),
    ...each("expect_false! verify_false!", inspects("truthy", NOT)),
    ...each(
      "expect_lt! expect_le! expect_gt! expect_ge! expect_near! verify_lt! verify_le! verify_gt! verify_ge! verify_near!",
      compares("satisfies"),
    ),
    ...each("fail! add_failure!", does({ is: "fail", soft: true, continues: true })),
    eq: matcher("equals"),
    ...each("contains contains_substring starts_with ends_with", matcher("contains")),
    gt: matcher("greater"),
    ge: matcher("at-least"),
    lt: matcher("less"),
    le: matcher("at-most"),
    anything: matcher("anything"),
    not: matcher("matches", true),
  },
};
