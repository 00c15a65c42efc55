import { describe, expect, it } from "vitest";
import { source } from "../../support/audit.js";
import { folder } from "../../support/repository.js";
import { hasTool } from "../../support/toolchains.js";
import { HAS_PYTEST, prove } from "./support.js";

describe.runIf(HAS_PYTEST)("Python", () => {
  it.each([
    ["shop/testing", "inconclusive"],
    ["tests/support", "unreached"],
  ])("takes a test of the helpers in %s for %s", (place, outcome) => {
    const root = folder({
      "shop/__init__.py": "def total():\n    return 3\n",
      "tests/__init__.py": "",
      [`${place}/__init__.py`]: "",
      [`${place}/carts.py`]: "import functools\n@functools.cache\ndef cart(name):\n    return dir(name)\n",
      "tests/test_carts.py": source`
        from shop import total
        from ${place.replace("/", ".")}.carts import cart
        def test_same():
            assert cart("a") is cart("a")`,
    });
    expect(prove(root).report.tests[0].outcome).toBe(outcome);
  });

  it("spares a test of one of the project's files, but not one of a file that it has written", () => {
    const root = folder({
      "scripts/release.sh": "make dist",
      "tests/test_files.py": source`
        import pathlib
        SCRIPT = pathlib.Path("scripts/release.sh")
        def test_named():
            assert "dist" in open("scripts/release.sh").read()
        def test_constant():
            assert "dist" in SCRIPT.read_text()
        def test_own(tmp_path):
            (tmp_path / "notes.txt").write_text("dist")
            assert "dist" in (tmp_path / "notes.txt").read_text()`,
    });
    expect(prove(root).report.tests.map(({ outcome }) => outcome)).toEqual([
      "inconclusive",
      "inconclusive",
      "unreached",
    ]);
  });

  it("follows inherited tests, exits and warnings, and spares tests of values and scripts", () => {
    const root = folder({
      "app.py": source`
        import contextlib, sys, warnings
        timeout = 30
        def stop():
            sys.exit(3)
        def double(amount):
            return amount * 2
        @contextlib.contextmanager
        def legacy():
            warnings.warn("old", DeprecationWarning)
            yield "here"`,
      "script.py": 'print("ready")\n',
      "test_app.py": source`
        import runpy
        import pytest
        from app import double, legacy, stop, timeout

        class Contract:
            def test_inherited(self):
                assert double(self.amount) == 4

        class TestTwo(Contract):
            amount = 2

        def test_exits():
            with pytest.raises(SystemExit):
                stop()

        def test_warns():
            with pytest.warns(DeprecationWarning), legacy():
                pass

        def test_value():
            assert timeout == 30

        def test_script(capsys):
            runpy.run_module("script")
            assert capsys.readouterr().out.strip() == "ready"`,
    });
    const spared = expect.stringMatching(/^inconclusive: no suitable mutation/);
    expect(prove(root).outcomes).toEqual({
      test_inherited: "proven",
      test_exits: "proven",
      test_warns: "proven",
      test_value: spared,
      test_script: spared,
    });
  });
});

it.runIf(HAS_PYTEST)("does not load a file that conftest.py keeps out of the suite", () => {
  const root = folder({
    "fees.py": "def fee():\n    return 4\n",
    "conftest.py": 'import sys\ncollect_ignore = ["test_old.py"] if sys.version_info > (3,) else []\n',
    "test_old.py": "import os\nos._exit(3)\ndef test_old():\n    pass\n",
    "test_fees.py": "from fees import fee\ndef test_fee():\n    assert fee() == 4\n",
  });
  expect(prove(root).outcomes).toEqual({ test_fee: "proven", test_old: expect.stringContaining("did not run") });
});

it.runIf(HAS_PYTEST)("follows a script that ends by replacing itself with another program", () => {
  const root = folder({
    "say.py": 'import os\ndef word():\n    return "hi"\nos.execvp("echo", ["echo", word()])\n',
    "test_say.py":
      'import subprocess, sys\ndef test_says():\n    assert subprocess.check_output([sys.executable, "say.py"]) == b"hi\\n"\n',
  });
  expect(prove(root).outcomes).toEqual({ test_says: "proven" });
});

it.runIf(HAS_PYTEST && hasTool("python3", "-c", "import django"))(
  "sets up Django and its database as manage.py does",
  () => {
    const root = folder({
      "manage.py": 'import os\nos.environ.setdefault("DJANGO_SETTINGS_MODULE", "site_settings")\n',
      "site_settings.py":
        'INSTALLED_APPS = ["shop"]\nDATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3"}}\n',
      "shop/__init__.py": 'import sys\nassert "django.test" not in sys.modules, "the models must load first"\n',
      "shop/models.py": source`
      from django.db import models
      class Item(models.Model):
          cents = models.IntegerField()
          def doubled(self):
              return 2 * self.cents`,
      "shop/tests.py": source`
      from django.test import TestCase
      from shop.models import Item
      class Items(TestCase):
          def test_doubles(self):
              self.assertEqual(Item.objects.create(cents=2).doubled(), 4)`,
    });
    expect(prove(root).outcomes).toEqual({ test_doubles: "proven" });
  },
);

it.runIf(HAS_PYTEST)("gets past a mutant that makes a loop endless, and proves the test by the next", () => {
  const root = folder({
    "steps.py": "def limit():\n    return 4\n",
    "test_steps.py": source`
      from steps import limit
      def test_limit():
          last, step = limit(), 0
          while step != last:
              step += 2
          assert step == 4`,
  });
  expect(prove(root).outcomes).toEqual({ test_limit: "proven" });
});

it.runIf(HAS_PYTEST)("breaks JSON text and effects before an error, and reports a test that skips itself", () => {
  const root = folder({
    "app.py": source`
      def dump():
          return '{"cents": 3}'
      def load():
          print("usage")
          raise ValueError("no path")`,
    "test_app.py": source`
      import contextlib, json, pytest
      from app import dump, load

      def test_document():
          document = json.loads(dump())
          assert document["cents"] == 3

      def test_usage(capsys):
          with contextlib.suppress(ValueError):
              load()
          assert capsys.readouterr().out.startswith("usage")

      def test_skips():
          if dump() != '{"cents": 3}':
              pytest.skip("the format changed")`,
  });
  expect(prove(root).outcomes).toEqual({ test_document: "proven", test_usage: "proven", test_skips: "survived" });
});

it.runIf(HAS_PYTEST)("breaks a script that runpy starts, and spares a test of a program's top level", () => {
  const root = folder({
    "tool.py": 'import runpy\nrunpy.run_path("cli.py", run_name="__main__")\n',
    "cli.py": "def main():\n    return 2\nraise SystemExit(main())\n",
    "flat.py": "def colour():\n    return False\ncolour()\nraise SystemExit(3)\n",
    "test_tool.py": source`
      import subprocess, sys

      def test_through_runpy():
          assert subprocess.run([sys.executable, "-m", "tool"]).returncode == 2

      def test_top_level():
          assert subprocess.run([sys.executable, "flat.py"]).returncode == 3`,
  });
  expect(prove(root).outcomes).toEqual({
    test_through_runpy: "proven",
    test_top_level: "inconclusive: no suitable mutation: no mutant changed the value that it checks",
  });
});

it.runIf(HAS_PYTEST)("goes on past an error of a library, and stops at the first assertion that fails", () => {
  const root = folder({
    "shop.py": 'def code():\n    return "1200"\n',
    "test_shop.py": source`
      from fractions import Fraction
      from shop import code

      def test_code():
          number = Fraction(code())
          assert number == 1200`,
  });
  // Two mutants give text that is no number, and the third gives 1.
  expect(prove(root).report.tests).toMatchObject([{ outcome: "proven", trials: 3 }]);
});

it.runIf(HAS_PYTEST)("stops at the first change in a result, when it only looks for the mutants that fit", () => {
  const root = folder({
    "shop.py": source`
      class Cents(int):
          added = 0
          def __add__(self, other):
              Cents.added += 1
              return int(self) + other
      def prices():
          return [Cents(n) for n in range(100)]`,
    "test_shop.py": source`
      from shop import Cents, prices

      def test_prices():
          prices()
          assert Cents.added < 10`,
  });
  expect(prove(root, ["--quick"]).outcomes).toEqual({ test_prices: "executed" });
});

it.runIf(HAS_PYTEST)("reports `all` over nothing", () => {
  const root = folder({
    "shop.py": "def upto(last):\n    return list(range(last))\n",
    "test_shop.py": source`
      from shop import upto

      def test_nothing():
          assert all(n < 3 for n in upto(0))

      def test_something():
          assert all([
              n < 3
              for n in upto(3)
          ])`,
  });
  expect(prove(root).outcomes).toEqual({ test_nothing: "unreached", test_something: "proven" });
});
