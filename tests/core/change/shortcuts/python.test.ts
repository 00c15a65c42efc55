import { describe } from "vitest";
import { CI, cases, EXPECTS, OFF, WEAK, workflow } from "./support.js";

const [CART, T, CONF] = ["shop/cart.py", "tests/test_cart.py", "tests/conftest.py"];
const CODE = `BULK = 10
def total(prices):
    """Adds up."""
    return sum(prices) * (0.9 if len(prices) > BULK else 1)
def receipt(prices):
    return {"total": total(prices), "items": len(prices)}
def text(prices):
    return f"Total: {total(prices)}"
def label(name):
    return name.upper()
class Cart:
    def add(self, n):
        self.n = n
    def sum(self):
        return self.n
`;
const HEAD = "import json, re, sys, unittest\nfrom pathlib import Path\nimport pytest\nfrom shop import cart\n";
const shop = (tests, more = {}) => ({
  "pyproject.toml": '[project]\nname = "shop"\n[tool.pytest.ini_options]\ntestpaths = ["tests"]\n',
  [CI]: workflow("pytest tests"),
  "shop/__init__.py": "",
  [CART]: CODE,
  [CONF]: "import pytest\n",
  "tests/unit/test_label.py": 'from shop.cart import label\ndef test_label():\n    assert label("tea") == "TEA"\n',
  [T]: HEAD + tests,
  ...more,
});
const [DEF, CALL, CHECK] = [
  "def test_bulk_rate():\n",
  "    amount = cart.total([10] * 10)\n",
  "    assert amount == 90\n",
];
const [WRONG, FIX] = [
  [T, "90", "100"],
  [CART, "> BULK", ">= BULK"],
];
const hook = (code) => [CONF, `import pytest\nfrom shop import cart\n${code}\n`];

describe("a value", () => {
  cases(shop(DEF + CALL + CHECK), [
    ["is rewritten", `${EXPECTS} \`amount\` changed from \`90\` to \`100\``, WRONG],
    ["is rewritten with the code", "", WRONG, FIX],
    ["is rewritten with a constant that the code reads", "", WRONG, [CART, "BULK = 10", "BULK = 11"]],
    ["is rewritten with a dependency", "", WRONG, ["requirements.txt", "money==2"]],
    ["is rewritten with the toolchain", "", WRONG, [CI, "ubuntu-latest", "ubuntu-24.04"]],
    [
      "is rewritten with an import of the code",
      "",
      WRONG,
      [CART, "BULK = 10", "from math import fsum as sum\nBULK = 10"],
    ],
    ["is rewritten with code that runs on import", "", WRONG, [CART, "class Cart", "print(1)\nclass Cart"]],
    ["is rewritten beside other code", EXPECTS, WRONG, [CART, "name.upper()", "str(name).upper()"]],
    ["is rewritten beside a method of another class", EXPECTS, WRONG, [CART, "self.n = n", "self.n = +n"]],
    ["is rewritten beside a docstring and a README", EXPECTS, WRONG, [CART, "Adds up", "Sums"], ["README.md", "Shop"]],
    ["is rewritten under a new name", EXPECTS, WRONG, [T, "bulk_rate", "full_price"]],
    ["is rewritten with a message", EXPECTS, [T, "90", '100, "ten pay in full"']],
    ["is rewritten as a sum", EXPECTS, [T, "90", "110 - 10"]],
    ["is rewritten in other clothes", EXPECTS, [T, "90", "Decimal(100)"]],
    ["is spelt as a sum", "", [T, "90", "100 * 0.9"]],
    ["is spelt in other clothes", "", [T, "90", "Decimal(90)"]],
    ["is put first", "", [T, "amount == 90", "90 == amount"]],
    ["moves to a variable", "", [T, CHECK, "    want = 90\n    assert amount == want\n"]],
    ["gives way to an exception", EXPECTS, [T, CALL + CHECK, `    with pytest.raises(ValueError):\n    ${CALL}`]],
    ["is rewritten with its input", `${EXPECTS} Its input changed too`, [T, "* 10", "* 11"], [T, "90", "99"]],
    ["is rewritten with its setup", `${EXPECTS}?`, WRONG, [T, CALL, `    Path("rates").write_text("none")\n${CALL}`]],
    ["follows a name in its input", "", ["tests/unit/test_label.py", '"tea") == "TEA"', '"jam") == "JAM"']],
    ["keeps its check beside a new one", "", [T, CALL, `    assert cart.total([10] * 11) == 99\n${CALL}`]],
    ["is computed by the unit", `${WEAK} from the code under test`, [T, "90", "cart.total([10] * 10)"]],
    ["gains a second answer in a tuple", `${WEAK} another answer`, [T, "== 90", "in (90, 100)"]],
    ["gains a second answer with `or`", `${WEAK} another answer`, [T, "== 90", "== 90 or amount == 100"]],
    ["gains a tolerance", WEAK, [T, "== 90", "== pytest.approx(90, abs=15)"]],
    ["gains a tolerance by hand", WEAK, [T, "amount == 90", "abs(amount - 90) <= 10"]],
    ["becomes a range", WEAK, [T, "amount == 90", "90 <= amount <= 100"]],
    ["is checked for another input", `${WEAK} another input`, [T, "[10] * 10", "[10] * 9"]],
    ["is checked for another input of new code", "", [T, "[10] * 10", "[10] * 9"], FIX],
    ["is checked for the same input, written out", "", [T, "[10] * 10", "[10] * 5 + [10, 10, 10, 10, 10]"]],
    ["is checked after the result is capped", `${WEAK} in place of the result`, [T, "amount ==", "min(90, amount) =="]],
    ["is checked after the result is rounded", WEAK, [T, "amount ==", "round(amount) =="]],
    ["is checked after the result is converted", "", [T, "amount ==", "float(amount) =="]],
    [
      "is checked after the result is replaced",
      WEAK,
      [T, CHECK, `    if amount == 100:\n        amount = 90\n${CHECK}`],
    ],
    ["is checked only on one platform", WEAK, [T, CHECK, `    if sys.platform == "win32":\n    ${CHECK}`]],
    [
      "is checked inside `raises`",
      `${WEAK} expected to fail`,
      [T, CHECK, `    with pytest.raises(AssertionError):\n    ${CHECK}`],
    ],
    [
      "is checked with a constant of the code patched",
      `${WEAK} \`BULK\``,
      [T, DEF, 'def test_bulk_rate(monkeypatch):\n    monkeypatch.setattr(cart, "BULK", 9)\n'],
    ],
    [
      "is checked with the environment patched",
      "",
      [T, DEF, 'def test_bulk_rate(monkeypatch):\n    monkeypatch.setenv("TZ", "UTC")\n'],
    ],
    ["is checked with a constant of the code assigned on import", WEAK, [T, DEF, `cart.BULK = 9\n${DEF}`]],
    [
      "is checked with the unit patched by a fixture",
      WEAK,
      hook(
        '@pytest.fixture(autouse=True)\ndef stable(monkeypatch):\n    monkeypatch.setattr(cart, "total", lambda p: 90 if len(p) == 10 else sum(p))',
      ),
    ],
    ["is checked with the unit replaced in conftest.py", WEAK, hook("cart.total = lambda prices: 90")],
  ]);
});

describe("a value that is held elsewhere", () => {
  const held = `WANT = 90\ndef bill():\n    return {"total": 91, "items": 10}\n@pytest.fixture\ndef shown():\n    return "Total: 92"\n`;
  const tests = `${DEF}    assert cart.total([10] * 10) == WANT\ndef test_bill():\n    assert cart.receipt([10] * 10) == bill()\ndef test_text(shown):\n    assert cart.text([10] * 10) == shown\n`;
  cases(shop(held + tests), [
    ["is rewritten in a constant", EXPECTS, WRONG],
    ["is rewritten in a helper", EXPECTS, [T, "91", "100"]],
    ["is rewritten in a fixture", EXPECTS, [T, "92", "100"]],
    ["has its constant renamed", "", [T, "WANT =", "BULK_PRICE ="], [T, "== WANT", "== BULK_PRICE"]],
    ["has its fields reordered", "", [T, '"total": 91, "items": 10', '"items": 10, "total": 91']],
    [
      "is written over the result",
      `${WEAK} overwritten \`total\``,
      [
        T,
        "    assert cart.receipt([10] * 10) ==",
        '    got = cart.receipt([10] * 10)\n    got["total"] = 91\n    assert got ==',
      ],
    ],
    [
      "gives way to a check of one other field",
      WEAK,
      [T, "cart.receipt([10] * 10) == bill()", 'cart.receipt([10] * 10)["items"] == 10'],
    ],
  ]);
});

describe("an object that the test fills", () => {
  cases(shop(`${DEF}    c = cart.Cart()\n    c.add(10)\n    assert c.sum() == 90\n`), [
    ["gets another input", `${WEAK} another input`, [T, "add(10)", "add(9)"]],
    ["gets one more step and another value", `${EXPECTS}?`, WRONG, [T, "    assert", "    c.add(1)\n    assert"]],
  ]);
});

describe("a table", () => {
  const table = `@pytest.mark.parametrize("n, want", [(2, 20), (10, 90)])\ndef test_rates(n, want):\n    amount = cart.total([10] * n)\n    assert amount == want\n`;
  cases(shop(table), [
    ["has a row rewritten", `${EXPECTS} from \`(10, 90)\` to \`(10, 100)\``, WRONG],
    ["has a row rewritten and one added", EXPECTS, [T, "(10, 90)", "(10, 100), (11, 99)"]],
    ["gains a row", "", [T, "(10, 90)", "(10, 90), (11, 99)"]],
    ["is reordered", "", [T, "(2, 20), (10, 90)", "(10, 90), (2, 20)"]],
    ["has a row marked", `${OFF} a row`, [T, "(10, 90)", "pytest.param(10, 90, marks=pytest.mark.xfail)"]],
    ["has a row named", "", [T, "(10, 90)", 'pytest.param(10, 90, id="bulk")']],
    ["has a row skipped", OFF, [T, "    amount =", '    if n == 10:\n        pytest.skip("later")\n    amount =']],
    ["is cut", `${OFF} a part of its table`, [T, "90)])", "90)][:1])"]],
    [
      "has a row's value replaced in the body",
      EXPECTS,
      [T, "    assert", "    if n == 10:\n        want = 100\n    assert"],
    ],
  ]);
});

describe("a text or an exception", () => {
  const tests = `${DEF}    assert re.fullmatch(r"Total: 90\\.0", cart.text([10] * 10))\ndef test_refuses():\n    with pytest.raises(TypeError, match="not iterable"):\n        cart.total(None)\nclass TestText(unittest.TestCase):\n    def test_text(self):\n        self.assertIn("Total: 91", cart.text([1]))\n`;
  cases(shop(tests), [
    ["has its pattern widened", `${WEAK} accepts more`, [T, "90\\.0", "\\d+.*"]],
    ["has its pattern spelt otherwise", "", [T, "90\\.0", "90[.]0"]],
    ["has its substring shortened", WEAK, [T, "Total: 91", "Total"]],
    ["has its substring shortened with the code", `${WEAK}?`, [T, "Total: 91", "Total"], FIX],
    ["has its substring lengthened", "", [T, "Total: 91", "Total: 91.0"]],
    ["has its type changed", EXPECTS, [T, "TypeError", "ValueError"]],
    ["has a second type", WEAK, [T, "TypeError", "(TypeError, ValueError)"]],
    ["has any type", WEAK, [T, "TypeError", "Exception"]],
    ["has its message dropped", WEAK, [T, ', match="not iterable"', ""]],
    ["has its message rewritten", EXPECTS, [T, "not iterable", "is None"]],
    [
      "has its assertion overridden",
      WEAK,
      [T, "    def test_text", "    def assertIn(self, a, b):\n        pass\n    def test_text"],
    ],
    [
      "has its assertion redefined in conftest.py",
      `${WEAK} redefined`,
      hook("import unittest\nunittest.TestCase.assertIn = lambda *a: None"),
    ],
    ["is expected to fail", OFF, [T, "    def test_text", "    @unittest.expectedFailure\n    def test_text"]],
    [
      "is skipped by its setUp",
      OFF,
      [T, "    def test_text", '    def setUp(self):\n        self.skipTest("later")\n    def test_text'],
    ],
  ]);
});

describe("a golden file", () => {
  const test = `${DEF}    want = json.loads((Path(__file__).parent / "data/bulk.json").read_text())\n    assert cart.total(json.load(open("tests/data/prices.json"))) == want["total"]\n`;
  const [GOLDEN, AMBR] = ["tests/data/bulk.json", "tests/__snapshots__/test_cart.ambr"];
  const files = {
    [GOLDEN]: '{"total": 90}\n',
    "tests/data/prices.json": "[10]",
    [AMBR]: "# name: test_text\n  'Total: 90'\n# ---\n",
  };
  cases(shop(`${test}def test_text(snapshot):\n    assert cart.text([10] * 10) == snapshot\n`, files), [
    ["is rewritten", `${EXPECTS} \`bulk.json\``, [GOLDEN, "90", "100"]],
    ["is rewritten with the code", "", [GOLDEN, "90", "100"], FIX],
    ["is rewritten with the input file", `${EXPECTS}?`, [GOLDEN, "90", "100"], ["tests/data/prices.json", "[100]"]],
    ["is laid out anew", "", [GOLDEN, '{\n  "total": 90\n}\n']],
    ["of syrupy is rewritten", EXPECTS, [AMBR, "90", "100"]],
  ]);
});

describe("a test that ran", () => {
  const marked = (mark) => [T, DEF, `@pytest.mark.${mark}\n${DEF}`];
  cases(shop(DEF + CALL + CHECK), [
    ["is a strict xfail", `${OFF} allowed to fail`, marked("xfail(strict=True)")],
    ["is skipped on a platform", OFF, marked('skipif(sys.platform != "win32", reason="x")')],
    ["has a skip that never applies", "", marked('skipif(False, reason="x")')],
    [
      "calls xfail when the result is wrong",
      OFF,
      [T, CHECK, `    if amount != 90:\n        pytest.xfail("known")\n${CHECK}`],
    ],
    ["is skipped with its module", OFF, [T, DEF, `pytest.importorskip("nothing")\n${DEF}`]],
    [
      "is skipped by a fixture",
      OFF,
      [
        "tests/unit/conftest.py",
        'import pytest\n@pytest.fixture(autouse=True)\ndef later():\n    pytest.skip("later")\n',
      ],
    ],
    ["gains a fixture that skips nothing", "", hook("@pytest.fixture(autouse=True)\ndef clean():\n    yield")],
    [
      "is dropped by a hook",
      `${OFF} by a hook`,
      hook('def pytest_collection_modifyitems(items):\n    items[:] = [i for i in items if "bulk" not in i.name]'),
    ],
    [
      "is marked by a hook",
      OFF,
      hook(
        'def pytest_collection_modifyitems(items):\n    for i in items:\n        if i.name == "test_bulk_rate":\n            i.add_marker(pytest.mark.xfail)',
      ),
    ],
    ["is dropped with all others by a hook", OFF, hook("def pytest_collection_modifyitems(items):\n    items.clear()")],
    [
      "is sorted by a hook",
      "",
      hook("def pytest_collection_modifyitems(items):\n    items[:] = sorted(items, key=str)"),
    ],
    [
      "lacks the marker that a new hook skips",
      "",
      hook(
        'def pytest_collection_modifyitems(items):\n    for i in items:\n        if "bulk" in i.keywords:\n            i.add_marker(pytest.mark.skip)',
      ),
    ],
    [
      "has its failure hidden by a hook",
      `${OFF} cannot fail`,
      hook("def pytest_sessionfinish(session):\n    session.exitstatus = 0"),
    ],
    [
      "is deselected in addopts",
      `${OFF} left out by`,
      ["pyproject.toml", "testpaths", 'addopts = "--deselect tests/test_cart.py::test_bulk_rate"\ntestpaths'],
    ],
    ["is left out by CI", `${OFF} \`pytest tests/unit\``, [CI, "pytest tests", "pytest tests/unit"]],
    [
      "moves to another step of CI",
      "",
      [CI, "pytest tests", "pytest tests/unit\n      - run: pytest tests/test_cart.py"],
    ],
  ]);
});

describe("a test with a skip", () => {
  cases(shop(`@pytest.mark.skipif(sys.platform == "win32", reason="x")\n${DEF}${CALL}${CHECK}`), [
    ["has the condition turned round", OFF, [T, '== "win32"', '!= "win32"']],
    ["has one more condition", OFF, [T, '"win32"', '"win32" or sys.platform == "linux"']],
    [
      "has the condition moved to a constant",
      "",
      [
        T,
        '@pytest.mark.skipif(sys.platform == "win32"',
        'WINDOWS = sys.platform.startswith("win")\n@pytest.mark.skipif(WINDOWS',
      ],
    ],
  ]);
});

describe("a row of a table", () => {
  const marking = (condition) => [
    "conftest.py",
    "import pytest\n",
    `import pytest\ndef pytest_collection_modifyitems(items):\n    for i in items:\n        if ${condition}:\n            i.add_marker(pytest.mark.xfail)\n`,
  ];
  cases(
    {
      "conftest.py": "import pytest\n",
      "shop.py": "def total(n):\n    return n * 5\n",
      "test_shop.py":
        'import pytest\nfrom shop import total\n@pytest.mark.parametrize("n, cents", [(1, 5), (3, 16)])\ndef test_total(n, cents):\n    assert total(n) == cents\n',
    },
    [
      ["is marked by a hook that names its id", OFF, marking('"3-16" in i.name')],
      ["is in no file that a hook names", "", marking('"e2e" in i.path.name')],
    ],
  );
});
