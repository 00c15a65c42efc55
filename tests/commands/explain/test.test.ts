import { describe, expect, it } from "vitest";
import { crucible, folder } from "../../support/repository.js";

const TESTS = `import pytest
from unittest import mock
from acme import verify
from fares import fare, start


def test_pins_the_fare():
    assert fare(5) == 450


def test_has_a_fare():
    assert fare(5) is not None


def test_starts():
    start()


def test_is_verified_elsewhere():
    verify(fare(5))


@pytest.mark.skip(reason="no meter")
def test_is_skipped():
    assert fare(5) == 450


# crucible-ignore self-mock: it documents the patch
def test_reads_its_mock():
    with mock.patch("fares.fare", return_value=1) as patched:
        assert patched() == 1
`;
const PROJECT = {
  "fares.py": "def fare(km):\n    return 250 + km * 40\n\n\ndef start():\n    pass\n",
  "test_fares.py": TESTS,
};
const explain = (place, files = {}) => crucible(folder({ ...PROJECT, ...files }), ["explain", place]);

describe("explain FILE:LINE", () => {
  it("shows the calls, each check with its grade, and the evidence for an error", () => {
    expect(explain("test_fares.py:12:5")).toEqual({
      status: 0,
      stderr: "",
      stdout: `test_fares.py:11  test_has_a_fare

Verdict: hollow-assertion
  The code computes this value from the test's input, and any wrong value passes. That is evidence for an error.

Production code that it uses
  fare (fares.py)
  The call under test is \`fare(5)\`.

Checks
  line 12, hollow: \`fare(5)\` is only checked to be present

Findings
  error hollow-assertion, line 12: \`fare(5)\` is only checked to be present. The code computes this value from the test's input, and any wrong value passes.
  Fix: Compare it with the value you expect: \`assert fare(5) == expected\`.
`,
    });
  });

  it.each([
    [7, "The one on line 8 fails on a wrong value"],
    [16, "only a warning unless `strict` is set"],
    [20, "its result is passed to"],
    [23, "with a reason: no meter"],
    [30, "error self-mock (suppressed)"],
  ])("gives the reasoning for the test at line %i", (line, reasoning) => {
    expect(explain(`test_fares.py:${line}`).stdout).toContain(reasoning);
  });

  it.each([
    ["test_fares.py:2", "there is no test at line 2 of test_fares.py. `crucible list test_fares.py` shows"],
    ["fares.py:1", "crucible finds no test in that file"],
    ["gone.py:1", "no such file or folder: gone.py"],
  ])("refuses %s", (place, message) => {
    expect(explain(place)).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
  });
});

describe("the strict setting", () => {
  const severities = (files) =>
    JSON.parse(crucible(folder({ ...PROJECT, ...files }), ["audit", "--format=json"]).stdout).findings.map(
      ({ test, severity }) => `${test.name} ${severity}`,
    );

  it("makes a modest test an error, and leaves a skip with a reason a warning", () => {
    expect(severities({})).toEqual(["test_has_a_fare error", "test_starts warning", "test_is_skipped warning"]);
    expect(severities({ "crucible.json": '{ "strict": true }' })).toEqual([
      "test_has_a_fare error",
      "test_starts error",
      "test_is_skipped warning",
    ]);
  });
});
