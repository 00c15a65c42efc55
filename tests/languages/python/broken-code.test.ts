import { spawnSync } from "node:child_process";
import { describe, expect, it } from "vitest";
import { audit, source } from "../../support/audit.js";
import { folder } from "../../support/repository.js";
import { hasTool } from "../../support/toolchains.js";

const FARES = "def fare(km):\n    return 250 + km * 40\n\ndef receipt(km):\n    return f'Total: {fare(km)}'\n";
const BROKEN = FARES.replace("250 + km", "999 + km").replace("Total", "Sum");

/** Each fraud stands beside its nearest sound look-alike. */
const TESTS = source`
  import contextlib, unittest
  from unittest import mock
  import pytest
  import fares

  def pin(actual, wanted): assert actual == wanted
  def show(actual, wanted): print(actual, wanted)

  def test_helper_prints(): show(fares.fare(5), 450)
  def test_helper_compares(): pin(fares.fare(5), 450)

  def test_presence(): assert fares.fare(5) is not None
  def test_value(): assert fares.fare(5) == 450

  def test_or_true(): assert fares.fare(5) == 450 or True
  def test_or_other(): assert fares.fare(5) == 450 or fares.fare(5) == 451

  def test_broad_suppress():
      with contextlib.suppress(Exception): assert fares.fare(5) == 450
  def test_narrow_suppress():
      with contextlib.suppress(KeyError): assert fares.fare(5) == 450

  def test_unit_patched():
      with mock.patch("fares.fare", return_value=450): assert fares.fare(5) == 450
  def test_collaborator_patched():
      with mock.patch("fares.fare", return_value=450): assert fares.receipt(5) == "Total: 450"

  @pytest.mark.skipif(True, reason="later")
  def test_always_skipped(): assert fares.fare(1) == 290
  @pytest.mark.skipif(False, reason="later")
  def test_never_skipped(): assert fares.fare(2) == 330

  class Rides(unittest.TestCase):
      def test_truthy(self): self.assertTrue(fares.fare(5), 450)
      def test_equal(self): self.assertEqual(fares.fare(5), 450)
`;

function failuresWith(fares) {
  const { stdout, status } = spawnSync("python3", ["-m", "pytest", "-q", "-rf", "--tb=no", "--color=no"], {
    cwd: folder({ "fares.py": fares, "test_fares.py": TESTS }),
    encoding: "utf8",
    env: { ...process.env, PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1" },
  });
  return { status, failed: stdout.match(/(?<=^FAILED \S*::)test_\w+/gm) ?? [] };
}

describe.runIf(hasTool("python3", "-m", "pytest", "--version"))("with the production code broken", () => {
  it("exactly the tests that are called real go red under pytest", async () => {
    const { verdicts } = await audit({ "fares.py": FARES, "test_fares.py": TESTS });
    const real = Object.keys(verdicts).filter((name) => verdicts[name] === "real");
    expect([real.length, Object.keys(verdicts).length]).toEqual([7, 14]);
    expect(failuresWith(FARES)).toEqual({ status: 0, failed: [] });
    expect(failuresWith(BROKEN)).toEqual({ status: 1, failed: real });
  });
});
