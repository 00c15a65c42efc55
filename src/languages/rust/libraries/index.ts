import type { Libraries } from "../../../core/model/library.js";
import { outside, PLATFORM_APIS } from "../../shared/meanings.js";
import { COMMAND_LINES } from "./assert-cmd.js";
import { ASSERTIONS } from "./assertions.js";
import { DOUBLES } from "./doubles.js";
import { each } from "./meanings.js";
import { GLOBALS, MEMBERS, METHODS } from "./prelude.js";
import { PROPERTIES } from "./properties.js";
import { SNAPSHOTS } from "./snapshots.js";
import { STANDARD } from "./standard.js";

/** Crates none of whose functions checks anything. */
const PLAIN = `actix_rt actix_web anyhow arc_swap async_trait axum base64 bincode bytes camino chrono clap color_eyre crossbeam
  crossbeam_channel csv dashmap dirs dotenv dotenvy env_logger eyre fastrand filetime flate2 futures futures_util glob hex
  http http_body_util hyper indexmap indoc lazy_static libc log maplit miette nix num_bigint num_traits once_cell
  parking_lot pollster predicates pretty_env_logger rand rand_chacha rayon regex rstest rusqlite rust_decimal rustc_hash
  semver serde serde_json serde_yaml serde_yaml_ng serial_test sha2 smallvec smol syn tar test_case
  test_log thiserror time tokio_stream tokio_util toml tower tracing tracing_subscriber url uuid walkdir
  wasm_bindgen_test which blake3 assert_matches matches paste quickcheck_macros`;

const OWN_TABLE = `std tokio reqwest assert_cmd assert_fs snapbox trybuild insta goldenfile mockall mockito httpmock wiremock
  proptest quickcheck pretty_assertions assert2 approx claims serde_test static_assertions googletest itertools`;

export const LIBRARIES: Libraries = {
  modules: {
    ...each(PLAIN, "plain"),
    ...Object.fromEntries(OWN_TABLE.split(/\s+/).map((name) => [name, name])),
    ...each("core alloc loom", "std"),
    ...each("claim tokio_test more_asserts", "claims"),
    ...each("assert_approx_eq float_eq", "approx"),
    ...each("tempdir tempfile", "scratch"),
    async_std: "tokio",
    trycmd: "trybuild",
    insta_cmd: "insta",
    expect_test: "expect-test",
    similar_asserts: "similar-asserts",
    float_cmp: "float-cmp",
    assert_json_diff: "assert-json-diff",
  },
  outside: outside("reqwest hyper ureq tonic lettre redis aws_* net process", "now rand fastrand fs dirs log tracing"),
  apis: {
    ...PLATFORM_APIS,
    globals: GLOBALS,
    methods: METHODS,
    members: MEMBERS,
    ...STANDARD,
    ...COMMAND_LINES,
    ...SNAPSHOTS,
    ...DOUBLES,
    ...PROPERTIES,
    ...ASSERTIONS,
  },
};
