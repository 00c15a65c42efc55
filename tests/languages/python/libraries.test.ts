import { describe, expect, it } from "vitest";
import { audit, source } from "../../support/audit.js";

const SHOP = source`
  def total(prices):
      return sum(prices)

  def receipt(prices):
      return {"total": total(prices), "text": f"Total {total(prices)}"}

  def is_free(prices):
      return total(prices) == 0

  def notify(mailer):
      mailer.send("paid")

  def export(path):
      path.write_text("1")
`;

const IMPORTS = source`
  import asyncio, contextlib, copy, os, re, subprocess, sys, typing, unittest
  from unittest import mock
  import acme, django.test, numpy as np, pandas as pd, pytest, responses, torch
  from assertpy import assert_that
  from dirty_equals import IsInstance, IsPositive
  from hypothesis import given, strategies
  from inline_snapshot import snapshot as inline
  from parameterized import parameterized
  from rest_framework import status
  import shop
  from shop import export, is_free, notify, receipt, total
`;

const indented = (text, by) => text.replace(/^/gm, " ".repeat(by));

async function verdictOf(text, config = "") {
  const { verdicts } = await audit({
    "shop.py": SHOP,
    "pytest.ini": `[pytest]\n${config}`,
    "tests/test_shop.py": `${IMPORTS}\n${text}\n`,
  });
  return verdicts.test_prices;
}

function ofFunction(body, decorator = "") {
  const fixtures = body.match(
    /\b(mocker|monkeypatch|tmp_path|capsys|snapshot|data_regression|benchmark|pytester|request)\b/g,
  );
  return `${decorator}\ndef test_prices(${[...new Set(fixtures)]}):\n${indented(body, 4)}`;
}

function ofMethod(body, base = "unittest.TestCase", decorator = "") {
  return `class Prices(${base}):\n    ${decorator}\n    def test_prices(self):\n${indented(body, 8)}`;
}

const MAILED = "mailer = mock.Mock()\nnotify(mailer)\n";

describe("a test function", () => {
  it.each([
    ["assert total([1]) == 1", "real"],
    ["assert is_free([])", "real"],
    ["assert receipt([1])", "hollow-assertion"],
    ["assert isinstance(total([1]), int)", "hollow-assertion"],
    ["assert hasattr(shop, 'total')", "hollow-assertion"],
    ["assert callable(total)", "hollow-assertion"],
    ["assert len(receipt([1])) > 0", "unverified-output"],
    ["assert all(key.islower() for key in receipt([1]))", "real"],
    ["assert receipt([1])['text'].startswith('Total')", "real"],
    ["assert re.search('Total 1', receipt([1])['text'])", "real"],
    ["assert re.compile('Total 1').search(receipt([1])['text'])", "real"],
    ["assert (total([1]) == 1, 'why')", "tautology"],
    ["assert len('literal') > 3", "tautology"],
    ["prices = [1]\nbefore = prices.copy()\ntotal(prices)\nassert prices == before", "real"],
    ["prices = [1]\nbefore = copy.deepcopy(prices)\ntotal(prices)\nassert prices == before", "real"],
    [
      "for price in receipt([1]).values():\n    if price == 1:\n        break\nelse:\n    pytest.fail('absent')",
      "real",
    ],
    ["match total([1]):\n    case 1:\n        pass\n    case _:\n        assert False", "real"],
    ["print(total([1]))", "no-assertion"],
    ["acme.verify(total([1]))", "unknown"],
    ["export(tmp_path)\nassert (tmp_path / 'a').exists()", "unverified-output"],
    ["export(tmp_path)\nassert os.path.isfile(tmp_path)", "unverified-output"],
    ["export(tmp_path)\nassert tmp_path.read_text() == '1'", "real"],
    ["total([1])\nassert capsys.readouterr().out == ''", "real"],
    ["subprocess.run([sys.executable, 'shop.py'], check=True)", "unverified-output"],
    ["subprocess.run([sys.executable, 'shop.py'])", "no-assertion"],
    ["assert subprocess.check_output([sys.executable, 'shop.py']) == b'1'", "real"],
    ["with contextlib.suppress(Exception):\n    assert total([1]) == 1", "inert-assertion"],
    ["with contextlib.suppress(KeyError):\n    assert total([1]) == 1", "real"],
    ["typing.assert_type(total([1]), int)", "real"],
    ["with pytest.raises(TypeError):\n    total(None)", "real"],
    ["with pytest.warns(UserWarning):\n    total([1])", "real"],
    ["assert total([0.1]) == pytest.approx(0.1)", "real"],
    ["benchmark(total, [1])", "real"],
    ["pytester.runpytest().assert_outcomes(passed=1)", "real"],
    ["pytest.importorskip('numpy')\nassert total([1]) == 1", "real"],
    ["numpy = pytest.importorskip('numpy')\nnumpy.testing.assert_equal(total([1]), 1)", "real"],
    ["import importlib\nassert importlib.import_module('shop') is not None", "hollow-assertion"],
    ["from sqlalchemy.testing import eq_\neq_(total([1]), 1)", "real"],
    ["from sqlalchemy.testing.assertions import is_true\nis_true(receipt([1]))", "hollow-assertion"],
    ["from sqlalchemy import select\nselect(total([1]))", "no-assertion"],
    ["export('\\nassert total([1]) == 1')", "unknown"],
    ["export('assert that this is prose')", "no-assertion"],
    ["@benchmark\ndef run():\n    total([1])", "real"],
    ["from functools import partial\ndef pin(wanted, got): assert got == wanted\npartial(pin, 1)(total([1]))", "real"],
    ["from functools import partial\npartial(print, 1)(total([1]))", "no-assertion"],
    ["receipt([1]).mailer.send.assert_called_once_with('paid')", "real"],
    ["receipt([1]).mailer.send.assert_called_once()", "mock-only-assertion"],
    ["raise unittest.SkipTest('later')\nassert total([1]) == 1", "skipped-test"],
    [`${MAILED}mailer.send.assert_called_once_with('paid')`, "real"],
    [`${MAILED}mailer.send.assert_not_called()`, "real"],
    [`${MAILED}assert mailer.send.call_args.args == ('paid',)`, "real"],
    [`${MAILED}mailer.send.assert_called_once()`, "mock-only-assertion"],
    ["with mock.patch('shop.total') as fake:\n    receipt([1])\nfake.assert_called_once()", "mock-only-assertion"],
    ["with mock.patch('shop.total') as fake:\n    receipt([1])\nassert fake.called", "mock-only-assertion"],
    [
      "with mock.patch('shop.total') as fake:\n    receipt([1])\nfake.assert_called_with(mock.ANY)",
      "mock-only-assertion",
    ],
    [`${MAILED}mailer.send.assert_called_once_with`, "inert-assertion"],
    [`${MAILED}mailer.send.called_once_with('paid')`, "inert-assertion"],
    ["mocker.patch('shop.total', return_value=1)\nassert shop.total([1]) == 1", "self-mock"],
    ["mocker.patch.object(shop, 'total', return_value=1)\nassert shop.total([1]) == 1", "self-mock"],
    ["mocker.spy(shop, 'total')\nassert shop.total([1]) == 1", "real"],
    ["monkeypatch.setattr(shop, 'total', lambda prices: 1)\nassert shop.total([1]) == 1", "self-mock"],
    ["monkeypatch.setattr('shop.total', lambda prices: 1)\nassert shop.total([1]) == 1", "self-mock"],
    ["monkeypatch.setattr(shop, 'total', lambda prices: 1)\nassert receipt([1])['total'] == 1", "real"],
    ["np.testing.assert_allclose(total([1]), 1)", "real"],
    ["np.allclose(total([1]), 1)", "inert-assertion"],
    ["pd.testing.assert_frame_equal(total([1]), pd.DataFrame())", "real"],
    ["torch.testing.assert_close(total([1]), torch.ones(1))", "real"],
    ["assert receipt([1]) == snapshot", "real"],
    ["assert receipt([1]) == inline({'total': 1})", "real"],
    ["data_regression.check(receipt([1]))", "real"],
    ["assert total([1]) == IsPositive()", "real"],
    ["assert total([1]) == IsInstance(int)", "hollow-assertion"],
    ["assert_that(total([1])).is_equal_to(1)", "real"],
    ["assert_that(total([1]))", "inert-assertion"],
    ["total([1])\nresponses.assert_call_count('https://example.invalid', 1)", "real"],
  ])("that says %j is %s", async (body, verdict) => {
    expect(await verdictOf(ofFunction(body))).toBe(verdict);
  });

  it.each([
    ["@pytest.mark.skip", "skipped-test"],
    ["@pytest.mark.skip(reason='later')", "skipped-test"],
    ["@pytest.mark.skipif(sys.platform == 'win32', reason='paths')", "real"],
    ["@pytest.mark.xfail", "skipped-test"],
    ["@pytest.mark.xfail(strict=True)", "real"],
    ["@pytest.mark.slow", "real"],
    ["@unittest.skip", "skipped-test"],
    ["@unittest.skipUnless(False, 'later')", "skipped-test"],
    ["@unittest.expectedFailure", "real"],
    ["@given(strategies.integers())", "real"],
    ["@parameterized.expand([])", "skipped-test"],
    ["pytest.skip('later', allow_module_level=True)", "skipped-test"],
    ["if sys.platform == 'win32':\n    pytest.skip('paths', allow_module_level=True)", "real"],
    ["if sys.platform == 'win32':\n    pytestmark = pytest.mark.skip", "real"],
  ])("under %j is %s", async (decorator, verdict) => {
    expect(await verdictOf(ofFunction("assert total([1]) == 1", decorator))).toBe(verdict);
  });

  it.each([
    "@mock.patch.dict(os.environ, {})",
    "@django.test.override_settings(DEBUG=True)",
    "@given(strategies.none())",
  ])("is not cleared by the decorator %s", async (decorator) => {
    expect(await verdictOf(ofFunction("total([1])", decorator))).toBe("no-assertion");
  });

  it("is checked by a marker that compares its figure", async () => {
    expect(await verdictOf(ofFunction("return receipt([1])", "@pytest.mark.mpl_image_compare"))).toBe("real");
  });

  it("is still run by an xfail that the configuration makes strict", async () => {
    expect(await verdictOf(ofFunction("assert total([1]) == 1", "@pytest.mark.xfail"), "xfail_strict = true")).toBe(
      "real",
    );
  });
});

describe("a TestCase method", () => {
  it.each([
    ["self.assertEqual(total([1]), 1)", "real"],
    ["self.assertEqual(first=1, second=1)", "tautology"],
    ["self.assertTrue(True)", "tautology"],
    ["self.assertIsNotNone(total([1]))", "hollow-assertion"],
    ["self.assertIsNone(notify(mock.Mock()))", "real"],
    ["self.assertIn('total', receipt([1]))", "real"],
    ["self.assertGreaterEqual(len(receipt([1])), 0)", "tautology"],
    ["self.assertRaises(TypeError, total, None)", "real"],
    ["with self.assertRaisesRegex(TypeError, 'None'):\n    total(None)", "real"],
    ["with self.assertLogs():\n    total([1])", "real"],
    ["with self.subTest(n=1):\n    total([1])", "no-assertion"],
    ["getattr(self, 'assertEqual')(total([1]), 1)", "real"],
    ["self.skipTest('later')", "skipped-test"],
  ])("that says %j is %s", async (body, verdict) => {
    expect(await verdictOf(ofMethod(body))).toBe(verdict);
  });

  it.each([
    ["self.assertContains(self.client.get('/'), 'Total')", "real"],
    ["self.client.get('/')", "no-assertion"],
    ["self.assertEqual(self.client.get('/').status_code, status.HTTP_200_OK)", "unverified-output"],
    ["self.assertEqual(self.client.get('/').status_code, status.HTTP_404_NOT_FOUND)", "real"],
    ["with self.assertNumQueries(1):\n    total([1])", "real"],
  ])("of Django that says %j is %s", async (body, verdict) => {
    expect(await verdictOf(ofMethod(body, "django.test.TestCase"))).toBe(verdict);
  });

  it("has what a fixture puts on request.instance", async () => {
    const fixture = "@pytest.fixture(autouse=True)\ndef wire(request):\n    request.instance.shop = shop\n";
    expect(await verdictOf(fixture + ofMethod("self.shop.total([1])"))).toBe("no-assertion");
  });

  it("of a collected base runs with the method that its heir supplies", async () => {
    const text = source`
      class Checks(unittest.TestCase):
          def price(self): raise NotImplementedError
          def test_prices(self): self.assertEqual(self.price(), 1)
      class Prices(Checks):
          def price(self): return total([1])
    `;
    expect(await verdictOf(text)).toBe("real");
  });

  it("in a mixin has the assertions of the TestCase that inherits it", async () => {
    const mixin = "class Checks:\n    def test_prices(self):\n        self.assertIsNotNone(total([1]))\n";
    expect(await verdictOf(`${mixin}class Prices(Checks, unittest.TestCase): pass`)).toBe("hollow-assertion");
  });

  it("is not called skipped for what only one of its heirs sets", async () => {
    const text = source`
      class Checks:
          def test_prices(self):
              if not self.priced:
                  self.skipTest("free")
              self.assertEqual(total([1]), 1)
      class Free(Checks, unittest.TestCase):
          priced = False
      class Paid(Checks, unittest.TestCase):
          priced = True
    `;
    expect(await verdictOf(text)).toBe("real");
  });
});
