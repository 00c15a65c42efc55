import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { source } from "../../support/audit.js";
import { BIN, commit, crucible, folder, git, repository, writeFiles } from "../../support/repository.js";
import { fingerprint, HAS_PYTEST } from "../prove/support.js";
import { fix, textAt } from "./support.js";

const FARES = source`
  import datetime
  def fare(km):
      return 250 + km * 40
  def quote(km):
      return {"cents": fare(km), "weekday": datetime.date.today().weekday(), "zones": list({"north", "south"})}
  def pay(bank):
      bank.charge(fare(5))`;
const HOLLOW =
  "from fares import fare\n\n\ndef test_fare():\n    total = fare(5)  # five\n    assert total is not None\n";

describe.runIf(HAS_PYTEST)("with pytest", () => {
  test("prints a diff that git applies, changes nothing, and the result passes the audit and the gate", () => {
    const raw = `\uFEFF${HOLLOW.replaceAll("\n", "\r\n")}`;
    const root = repository({ "fares.py": FARES, "test_fares.py": raw });
    const before = fingerprint(root).filter((line) => !line.includes(".git"));
    const { status, stdout, stderr } = crucible(root, ["fix"]);
    expect(stdout).toMatch(/^--- a\/test_fares.py\n\+\+\+ b\/test_fares.py\n@@/);
    expect(stderr).toMatch(
      /what the code does today.*\n {2}test_fares.py:4 test_fare\n {6}\+ assert total == 450\n {6}now fails if `fare` /,
    );
    expect(stderr).toContain("1 finding in 1 test: 1 repaired.\nNothing was changed. Add --write to apply the diff.\n");
    expect(status).toBe(0);
    expect(fingerprint(root).filter((line) => !line.includes(".git"))).toEqual(before);

    const patch = join(folder({ "fix.patch": stdout }), "fix.patch");
    git(root, "-c", "core.autocrlf=false", "apply", patch);
    expect(textAt(root, "test_fares.py")).toBe(`${raw}    assert total == 450\r\n`);
    expect(crucible(root, ["gate", "--base", "HEAD"]).status).toBe(0);
    expect(crucible(root, ["fix", "--write"])).toEqual({
      status: 0,
      stdout: "",
      stderr: "Nothing to fix in 1 test.\n",
    });
  });

  test("revives and pins in unittest's style, advises on the rest, and deletes only when asked", () => {
    const tests = source`
      import unittest
      from unittest.mock import Mock
      from fares import fare, pay, quote

      def total(km):
          return 250 + km * 40

      class TestFares(unittest.TestCase):
          def test_quote(self):
              result = quote(5)
              self.assertIsInstance(result, dict)

          def test_message(self):
              self.assertTrue(fare(5), 450)

          # Later.
          def test_nothing(self):
              pass

          def test_copy(self):
              self.assertEqual(total(5), 450)

      def test_pay():
          bank = Mock()
          pay(bank)
          bank.charge.called_once_with(45)

      def test_swallowed():
          try:
              assert fare(1) == 291
          except AssertionError:
              pass`;
    const root = folder({ "fares.py": FARES, "test_fares.py": tests });
    const { outcomes, tests: found } = fix(root, ["--write"]);
    expect(outcomes).toEqual({
      test_quote: "repaired",
      test_message: "repaired",
      test_nothing: "safe-to-delete: it is empty",
      test_copy: expect.stringMatching(/^tests-a-copy: it tests a copy of `total`/),
      test_pay: "hides-a-failure: it fails once crucible has changed `called_once_with` to `assert_called_once_with`",
      test_swallowed: expect.stringMatching(/^hides-a-failure/),
    });
    expect(found.test_quote.pinned).toEqual(['self.assertEqual(result["cents"], 450)']);
    expect(found.test_swallowed.failure[0]).toContain("assert 290 == 291");
    const repaired = textAt(root, "test_fares.py");
    expect(repaired).toContain("self.assertEqual(fare(5), 450)\n\n    # Later.\n    def test_nothing");

    expect(fix(root, ["--write", "--delete", "--rule", "no-assertion"]).outcomes).toEqual({
      test_nothing: "deleted: it is empty",
    });
    expect(textAt(root, "test_fares.py")).toBe(
      repaired.replace("    # Later.\n    def test_nothing(self):\n        pass\n\n", ""),
    );
  });

  test("a weak duplicate is safe to delete, before and after its original is repaired", () => {
    const twice = HOLLOW + HOLLOW.slice(HOLLOW.indexOf("\n")).replace("test_fare", "test_again");
    const root = folder({ "fares.py": FARES, "test_fares.py": twice });
    expect(fix(root, ["--write"]).outcomes).toEqual({
      test_fare: "repaired",
      test_again: 'safe-to-delete: it has the same body and inputs as "test_fare"',
    });
    const { outcomes, report } = fix(root);
    expect(outcomes.test_again).toMatch(/^safe-to-delete: it duplicates "test_fare"/);
    expect(report.files).toEqual([]);
  });

  test("a repair that another repair makes possible is made in the same run", () => {
    const fares = 'def label(zone):\n    return "no such zone" if len(zone) < 9 else zone\n';
    const tests = source`
      from fares import label

      def test_blank():
          assert isinstance(label(""), str)

      def test_inner():
          assert isinstance(label("inner"), str)
    `;
    const root = folder({ "fares.py": fares, "test_fares.py": tests });
    expect(fix(root, ["--write", "--warnings"]).outcomes).toEqual({ test_blank: "repaired", test_inner: "repaired" });
    expect(fix(root, ["--warnings"]).report.files).toEqual([]);
  });

  test("a choice of results and an alternative that is always true give way, and the gate passes that", () => {
    const tests = source`
      from fares import fare

      def test_either():
          total = fare(5)
          assert isinstance(total, int) or total is None

      def test_long():
          assert fare(10) == 650 or True

      def test_short():
          assert fare(1) == 291 or True
    `;
    const root = repository({ "fares.py": FARES, "test_fares.py": tests });
    const { tests: found } = fix(root, ["--write", "--warnings"]);
    expect(Object.values(found).map(({ outcome }) => outcome)).toEqual(["repaired", "repaired", "hides-a-failure"]);
    expect(textAt(root, "test_fares.py")).toContain("    total = fare(5)\n    assert total == 450\n");
    expect(crucible(root, ["gate", "--base", "HEAD"]).status).toBe(0);
  });

  test("an error that only the sandbox causes is not pinned", () => {
    const root = folder({ tariff: "" });
    const target = JSON.stringify(join(root, "tariff"));
    const fares = `def check():\n    try:\n        open(${target}, "r+").close()\n        return "ok"\n    except OSError as error:\n        return f"cannot open the tariff: {error}"\n`;
    const tests = "from fares import check\n\ndef test_check():\n    assert isinstance(check(), str)\n";
    writeFiles(root, { "fares.py": fares, "test_fares.py": tests });
    const { outcomes } = fix(root, ["--warnings"]);
    expect(outcomes.test_check).toMatch(
      /^needs-a-person: its result holds an error that the sandbox caused .*--allow-write/,
    );
  });

  test("a fallback for a missing table is reported, but that for a value of the wrong type is pinned", () => {
    const fares = source`
      import sqlite3
      def rides():
          try:
              return sqlite3.connect(":memory:").execute("select * from rides").fetchall()
          except sqlite3.Error:
              return []
      def label(zone):
          try:
              return zone.upper()
          except AttributeError:
              return "none"`;
    const tests = source`
      from fares import label, rides
      def test_rides():
          assert isinstance(rides(), list)
      def test_label():
          assert label(5) is not None`;
    const { tests: found } = fix(folder({ "fares.py": fares, "test_fares.py": tests }), ["--warnings"]);
    expect(found.test_rides).toMatchObject({
      outcome: "hides-a-failure",
      failure: ["OperationalError: no such table: rides"],
    });
    expect(found.test_label.pinned).toEqual(['assert result == "none"']);
  });

  test("a listing of the home folder is not pinned", () => {
    const home = folder({ ".gitconfig": "", ".tool-versions": "" });
    const fares = "import os\ndef complete(word):\n    return sorted(os.listdir(os.path.expanduser(word)))\n";
    const tests = 'from fares import complete\n\ndef test_home():\n    assert isinstance(complete("~/"), list)\n';
    const { outcomes } = fix(folder({ "fares.py": fares, "test_fares.py": tests }), [], { env: { HOME: home } });
    expect(outcomes).toEqual({ test_home: "needs-a-person: its result lists the home folder" });
  });

  test("a home folder that cannot be listed does not stop a repair", () => {
    const fares = "def rate(km):\n    return km * 40\n";
    const tests = "from fares import rate\n\ndef test_rate():\n    assert rate(5) is not None\n";
    const { outcomes } = fix(folder({ "fares.py": fares, "test_fares.py": tests }), [], { env: { HOME: "/dev/null" } });
    expect(outcomes).toEqual({ test_rate: "repaired" });
  });

  test("a fallback for a server that cannot be reached is not pinned", () => {
    // The event is the one that Python raises before a lookup. Nothing is sent.
    const fares =
      'import sys\ndef rate(km):\n    sys.audit("socket.getaddrinfo", "rates.invalid", 443, 0, 0, 0)\n    return km * 40\n';
    const tests = "from fares import rate\n\ndef test_rate():\n    assert rate(5) is not None\n";
    const { outcomes } = fix(folder({ "fares.py": fares, "test_fares.py": tests }));
    expect(outcomes).toEqual({ test_rate: "needs-a-person: its result depends on the network" });
  });

  test("a result that depends on what is installed, or on the project's own files, is not pinned", () => {
    const fares = source`
      import os, shutil, socket, subprocess
      def is_free(number):
          with socket.socket() as probe:
              probe.bind(("127.0.0.1", number))
              return True
      def has_meter():
          return shutil.which("sh") is not None
      def is_loud(level):
          return int(os.environ.get("METER_LEVEL", "0")) >= level
      def dispatch(bank, action):
          return {"error": "unknown action"}
      def metered(km):
          try:
              return subprocess.run(["no-such-meter"]).returncode
          except OSError:
              return km * 40
      def mapped(km):
          try:
              import no_such_maps
          except ImportError:
              return km * 40
      def tariffs(kind):
          return {"kind": kind, "files": sorted(name for name in os.listdir(".") if name.endswith(".tariff"))}`;
    const tests = source`
      import sys
      from unittest.mock import Mock
      from fares import dispatch, has_meter, is_free, is_loud, mapped, metered, tariffs
      def test_asks():
          assert isinstance(has_meter(), bool)
      def test_free():
          assert isinstance(is_free(65000), bool)
      def test_variable():
          assert isinstance(is_loud(1), bool)
      def test_never_met():
          bank = Mock()
          bank.pay.side_effect = ValueError("bad")
          assert dispatch(bank, "pay") is not None
      def test_locked(tmp_path):
          tmp_path.chmod(0o500)
          try:
              assert mapped(5) == 200
          except Exception:
              pass
      def test_program():
          assert metered(5) is not None
      def test_module():
          assert mapped(5) is not None
      def test_taken_away(monkeypatch):
          monkeypatch.setitem(sys.modules, "no_such_maps", None)
          assert mapped(6) is not None
      def test_files():
          assert tariffs("day") is not None`;
    const root = folder({ "fares.py": fares, "test_fares.py": tests, "a.tariff": "", "b.tariff": "" });
    const installed = "needs-a-person: its result depends on what is installed or set on this machine";
    expect(fix(root, ["--warnings"]).outcomes).toEqual({
      test_asks: installed,
      test_free: installed,
      test_variable: installed,
      test_never_met: expect.stringContaining("a failure that it does not ask for"),
      test_locked: "needs-a-person: it takes a file permission away, which does not bind root",
      test_program: installed,
      test_module: installed,
      test_taken_away: "repaired",
      test_files: "needs-a-person: its result lists the project's own folder",
    });
  });

  test("a value that turns on the present hour is not pinned, but one from a fixed hour is", () => {
    const fares =
      "import datetime\ndef rate(km, at=None):\n    return km * (50 if (at or datetime.datetime.now()).hour > 23 else 40)\n";
    const tests = source`
      from datetime import datetime
      from fares import rate
      def test_now():
          assert rate(5) is not None
      def test_fixed():
          assert rate(5, datetime(1999, 1, 1)) is not None`;
    expect(fix(folder({ "fares.py": fares, "test_fares.py": tests })).outcomes).toEqual({
      test_now: "needs-a-person: its result may depend on the hour or the day",
      test_fixed: "repaired",
    });
  });

  test("a repair that no bug in production code fails is not kept", () => {
    const tests =
      "import json\nimport fares\n\ndef test_json():\n    fares.fare(1)\n    try:\n        assert json.loads('[1]') == [1]\n    except Exception:\n        pass\n";
    const { outcomes, report } = fix(folder({ "fares.py": FARES, "test_fares.py": tests }));
    expect(outcomes.test_json).toMatch(/^needs-a-person/);
    expect(report.files).toEqual([]);
  });

  test("a file that changes during the run is left alone", async () => {
    const signals = folder();
    const [started, edited] = [join(signals, "started"), join(signals, "edited")];
    const conftest = `import os, time\nopen(${JSON.stringify(started)}, "w")\nwhile not os.path.exists(${JSON.stringify(edited)}): time.sleep(0.05)\n`;
    const root = folder({ "fares.py": FARES, "test_fares.py": HOLLOW, "conftest.py": conftest });
    const child = spawn(process.execPath, [BIN, "fix", "--write", "--allow-write", signals], { cwd: root });
    const stderr = child.stderr.toArray();
    await vi.waitUntil(() => existsSync(started), { timeout: 120_000 });
    appendFileSync(join(root, "test_fares.py"), "# mine\n");
    writeFileSync(edited, "");
    expect(await once(child, "exit")).toEqual([2, null]);
    expect((await stderr).join("")).toContain(
      "test_fares.py was not written: the file changed while crucible was running",
    );
    expect(textAt(root, "test_fares.py")).toBe(`${HOLLOW}# mine\n`);
  });
});

test("--since takes only the files that changed, and --budget says what it left", () => {
  const root = repository({ "fares.py": FARES, "test_old.py": HOLLOW });
  commit(root, { "test_new.py": HOLLOW.replace("test_fare", "test_new") });
  const { status, stderr, outcomes } = fix(root, ["--since", "HEAD~1", "--budget", "1ms"]);
  expect(outcomes).toEqual({ test_new: "not-run: the time budget ran out" });
  expect([status, stderr]).toEqual([
    2,
    "crucible: no weak test could be run. test_new.py:4: the time budget ran out\n",
  ]);
});

test("a file that is not in UTF-8 is not edited", () => {
  const root = folder({
    "fares.py": FARES,
    "test_fares.py": Buffer.from(`# coding: latin-1 \xe9\n${HOLLOW}`, "latin1"),
  });
  expect(fix(root, ["--write"]).outcomes).toEqual({ test_fare: "needs-a-person: the file is not in UTF-8" });
});

test.each([
  [["--rule", "vague-name"], "Give one of hollow-assertion"],
  [[], "no tests were examined"],
])("%j is refused", (args, message) => {
  expect(crucible(folder({ "fares.py": FARES }), ["fix", ...args])).toEqual({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});
