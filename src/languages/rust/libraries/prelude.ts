import type { Api } from "../../../core/model/library.js";
import { ASSERTIONS } from "./assertions.js";
import { assertions, check, does, each, giving, namespace, operates, PLAIN } from "./meanings.js";

export const PRELUDE_MACROS: Api = {
  ...assertions(),
  ...assertions("debug_"),
  ...each("panic! unreachable! todo! unimplemented!", does({ is: "fail" })),
  ...each("print! println! eprint! eprintln!", does({ is: "log" })),
  "log::log!": does({ is: "log", aside: true }),
  ...each("write! writeln!", does({ is: "store" })),
  ...each("env! thread_local! format! vec! matches! cfg!", {}),
  ...each("dbg! pin!", operates("same")),
  "option_env!": does({ is: "environment", name: 0 }),
  "concat!": operates("concat"),
  "try!": operates("unwrap"),
};

const PRIMITIVES = "u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64 str char bool";

export const GLOBALS: Api = {
  ...PRELUDE_MACROS,
  // `#[macro_use] extern crate` puts these in scope in a whole crate.
  ...ASSERTIONS.approx,
  ...each("Vec String", namespace("std.container")),
  Box: namespace("std.pointer"),
  ...each(`Default From Into Iterator Option Result Clone ToString Err ${PRIMITIVES}`, PLAIN),
  ...each("Some Ok", operates("same")),
  ...each("drop size_of size_of_val align_of", {}),
};

export const MEMBERS: Api = {
  ...each("code status", giving("status")),
  "downcast*": giving("answer"),
  ...each("filter filter_map", giving("selection")),
  ...each("as_secs as_millis as_micros as_nanos", giving("count")),
  metadata: giving("file-facts"),
  ...each("parse into try_into", giving("conversion")),
};

/**
 * Conversions that may run the product's own code (`into`, `parse`) and methods that change their receiver (`sort`,
 * `pop`) are left out, so that their results are never taken for literals. `builtAs` sees to `collect` into its types.
 */
export const METHODS: Api = {
  is_ok: operates("succeeded"),
  is_err: operates("succeeded", true),
  is_some: operates("present"),
  is_none: operates("present", true),
  ...each("unwrap expect", operates("unwrap")),
  ...each("unwrap_err expect_err", check("succeeds", { negated: true })),
  error_for_status: check("status"),
  ...each("len count", operates("length")),
  is_empty: operates("empty"),
  ...each("contains contains_key starts_with ends_with is_match", operates("contains")),
  ...each(
    "get get_mut find rfind find_map position rposition captures strip_prefix strip_suffix pointer",
    operates("lookup"),
  ),
  ...each("exists is_file is_dir try_exists", operates("exists")),
  eq: operates("=="),
  ne: operates("!="),
  ...each(
    `clone cloned copied to_owned to_vec as_ref as_mut as_deref as_deref_mut as_slice borrow borrow_mut into_owned ok
    map_err context with_context wrap_err iter iter_mut into_iter to_path_buf`,
    operates("same"),
  ),
  ...each(
    `to_string as_str as_bytes to_lowercase to_uppercase trim trim_start trim_end chars bytes lines split repeat abs
    map filter filter_map flat_map flatten any all fold sum zip enumerate rev skip chain windows chunks for_each collect
    first last keys values unwrap_or unwrap_or_default unwrap_or_else map_or and_then is_some_and is_ok_and is_err_and
    is_none_or saturating_sub saturating_add`,
    operates("compute"),
  ),
  ...each("push push_str push_back push_front insert extend extend_from_slice", does({ is: "store" })),
};
