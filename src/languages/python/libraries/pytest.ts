import type { Api, Effect, Meaning } from "../../../core/model/library.js";
import { check, compares, each, named, namespace, PLAIN, words } from "./meanings.js";

const REASON = named("reason", 0);
const OPTION: Meaning = { does: { is: "option" } };

/** Each of these is a mark as it stands, and also when it is called with arguments. */
const MARKS: Record<string, Effect> = {
  skip: { is: "mark", mark: "skip", reason: REASON },
  skipif: { is: "mark", mark: "skip-if", reason: named("reason") },
  xfail: { is: "mark", mark: "xfail", reason: named("reason"), when: named("condition", 0), runs: named("run") },
  order: { is: "mark", mark: "serial" },
  dependency: { is: "mark", mark: "serial" },
  incremental: { is: "mark", mark: "serial" },
  "*": { is: "mark", mark: "label" },
};

export const PYTEST_APIS: Record<string, Api> = {
  pytest: {
    raises: check(
      "throws",
      { subject: named("func", 1), expected: named("expected_exception", 0), managerUpTo: 1 },
      "plain",
    ),
    RaisesGroup: check("throws", { expected: 0 }, "plain"),
    warns: check("satisfies", { managerUpTo: 1 }, "plain"),
    deprecated_call: check("satisfies", { managerUpTo: 0 }, "plain"),
    approx: { does: { is: "matcher", claim: "close", expected: named("expected", 0), tolerance: named("rel", 1) } },
    fail: { does: { is: "fail" } },
    ...each("skip xfail", { does: { is: "skip", reason: REASON } }),
    mark: namespace("pytest.mark"),
    MonkeyPatch: namespace("pytest.monkeypatch"),
    "*": PLAIN,
  },
  "pytest.mark": {
    ...Object.fromEntries(
      Object.entries(MARKS).map(([name, does]) => [name, { read: true, does, gives: `pytest.mark.${name}` }]),
    ),
    parametrize: {
      does: {
        is: "mark",
        mark: "each",
        names: named("argnames", 0),
        table: named("argvalues", 1),
        indirect: named("indirect"),
      },
      gives: "pytest.mark.*",
    },
  },
  ...Object.fromEntries(
    Object.entries(MARKS).map(([name, does]) => [
      `pytest.mark.${name}`,
      { "()": { does, gives: `pytest.mark.${name}` } },
    ]),
  ),
  "pytest.request": {
    config: namespace("pytest.config"),
    addfinalizer: { does: { is: "run", later: true } },
    "*": PLAIN,
  },
  "pytest.config": { getoption: OPTION, getvalue: OPTION, "*": PLAIN },
  "pytest.benchmark": each("() pedantic", { does: { is: "delegate" } }),
  "pytest.pytester": { ...each("runpytest* inline_run* run runpython*", { gives: "pytest.outcome" }), "*": PLAIN },
  "pytest.outcome": {
    ...each("stdout stderr", namespace("pytest.outcome")),
    ...each("assert* fnmatch_lines* re_match_lines* no_fnmatch_line no_re_match_line", check("satisfies")),
    "*": PLAIN,
  },
  "pytest.recwarn": { pop: check("satisfies"), "*": PLAIN },
  // pytest-check records a failure and goes on.
  "pytest.check": {
    check: namespace("pytest.check"),
    "()": PLAIN,
    equal: compares("equals", { soft: true }),
    is_true: check("truthy", { subject: 0, soft: true }),
    is_not_none: check("present", { subject: 0, soft: true }),
    is_instance: compares("type", { soft: true }),
    "*": check("satisfies", { subject: 0, soft: true }),
  },
};

const FIXTURES: Record<string, string> = {
  plain: `cache capfd capfdbinary caplog capsys capsysbinary capteesys doctest_namespace record_property
    record_testsuite_property record_xml_attribute subtests tmp_path_factory tmpdir_factory event_loop
    unused_tcp_port unused_udp_port unused_tcp_port_factory anyio_backend worker_id faker fs datadir shared_datadir
    db transactional_db settings rf async_rf admin_user django_user_model mailoutbox live_server
    django_capture_on_commit_callbacks client async_client admin_client aiohttp_client aiohttp_server`,
  scratch: "tmp_path tmpdir",
  "pytest.request": "request",
  "pytest.config": "pytestconfig",
  "pytest.monkeypatch": "monkeypatch",
  "pytest.mocker": "mocker class_mocker module_mocker package_mocker session_mocker",
  "pytest.benchmark": "benchmark",
  "pytest.pytester": "pytester testdir",
  "pytest.recwarn": "recwarn",
  "pytest.check": "check",
  "django.queries": "django_assert_num_queries django_assert_max_num_queries",
  "snapshot.fixture": "snapshot snapshot_json",
  "snapshot.regression":
    "data_regression file_regression num_regression image_regression dataframe_regression ndarrays_regression",
  "http.stub": "requests_mock respx_mock httpx_mock",
  "freezegun.freezer": "freezer time_machine",
};

/** The fixtures of pytest and its common plugins, by name. */
export const FIXTURE_APIS = new Map(
  Object.entries(FIXTURES).flatMap(([api, names]) => words(names).map((name) => [name, api] as const)),
);
