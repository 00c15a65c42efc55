import type { Api } from "../../../core/model/library.js";
import { check, compares, each, named, namespace, operates, PLAIN } from "./meanings.js";

/** numpy, pandas, polars, xarray and torch each keep their assertions in a `testing` module, spelt alike. */
const testing: Api = {
  ...each(
    `assert_equal assert_array_equal assert_string_equal assert_frame_equal assert_series_equal assert_index_equal
    assert_extension_array_equal assert_identical`,
    compares("equals", { subject: named("actual", 0) }),
  ),
  ...each(
    "assert_allclose assert_close",
    compares("close", { subject: named("actual", 0), tolerance: named("rtol", 2) }),
  ),
  ...each(
    "assert_almost_equal assert_array_almost_equal",
    compares("close", { tolerance: named("decimal", 2), digits: true }),
  ),
  assert_array_less: compares("less"),
  assert_: check("truthy", { subject: 0 }),
  assert_raises: check("throws", { subject: 1, expected: 0 }, "plain"),
  assert_raises_regex: check("throws", { subject: 2, expected: 1 }, "plain"),
  ...each("assert_warns assert_no_warnings assert_produces_warning", check("satisfies", {}, "plain")),
  "assert*": check("satisfies", { subject: 0 }),
  TestCase: namespace("unittest.TestCase"),
};

function library(name: string): Record<string, Api> {
  const gradients = each("gradcheck gradgradcheck", check("satisfies", { subject: 0 }));
  return {
    [name]: {
      ...each("testing _testing", namespace(`${name}.testing`)),
      autograd: namespace(name),
      ...gradients,
      ...each("allclose array_equal", operates("==")),
      "*": PLAIN,
    },
    [`${name}.testing`]: testing,
  };
}

export const NUMERIC_APIS: Record<string, Api> = Object.assign(
  {},
  ...["numpy", "pandas", "polars", "xarray", "torch"].map(library),
);
