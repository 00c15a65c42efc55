import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { testBent } from "../../../src/core/rules/change/test-bent.js";
import { workflow } from "../../../src/core/rules/ci/sample-projects.js";
import { PROJECT_ROOT } from "../../support/repository.js";
import { hasTool } from "../../support/toolchains.js";
import { branch, gate, gateJson } from "./support.js";

const AVAILABLE = {
  javascript: true,
  python: hasTool("python3", "-m", "pytest", "--version"),
  go: hasTool("go", "version"),
  rust: hasTool("cargo", "--version"),
};

function red(files, edits) {
  const root = branch(files, edits);
  symlinkSync(join(PROJECT_ROOT, "node_modules"), join(root, "node_modules"), "junction");
  mkdirSync(join(root, ".git", "info"), { recursive: true });
  writeFileSync(join(root, ".git", "info", "exclude"), "node_modules\n");
  const { status, stderr, errors, report } = gateJson(root, ["--red"]);
  return { status, stderr, errors, old: report.oldTests?.map(({ outcome }) => outcome) };
}

describe.each(testBent.samples)("test-bent in $language", ({ language, shared, bad, good }) => {
  test.runIf(AVAILABLE[language])("fires when the old version of an edited test fails", () => {
    const errors = ["expectation-changed", "test-bent"];
    const found = red(shared, bad);
    expect({ ...found, errors: found.errors.sort() }).toEqual({ status: 1, stderr: "", errors, old: ["red"] });
  });

  test.runIf(AVAILABLE[language])("is silent when the old version still passes", () => {
    expect(red(shared, good)).toEqual({ status: 0, stderr: "", errors: [], old: ["green"] });
  });
});

const CODE = "import os\ndef total(n):\n    return n * (9 if n > int(os.getenv('BULK', 10)) else 10)\n";
const TEST = "from cart import total\ndef test_bulk():\n    assert total(10) == 90\n";
const SHOP = { "cart.py": CODE, "test_cart.py": TEST };

describe.runIf(AVAILABLE.python)("test-bent", () => {
  test("finds a test that only a new fixture makes pass", () => {
    const fixture =
      "import pytest\n@pytest.fixture(autouse=True)\ndef low(monkeypatch):\n    monkeypatch.setenv('BULK', '9')\n";
    expect(red(SHOP, { "conftest.py": fixture })).toEqual({
      status: 1,
      stderr: "",
      errors: ["test-bent"],
      old: ["red"],
    });
  });

  test("only lists a test that changed together with its code", () => {
    const edits = { "cart.py": CODE.replace("else 10", "else 11"), "test_cart.py": TEST.replace("90", "110") };
    const green = { ...SHOP, "test_cart.py": TEST.replace("90", "100") };
    expect(red(green, edits)).toEqual({ status: 0, stderr: "", errors: [], old: ["red"] });
  });

  test("finds a failing test that is made to expect what a wrong fix gives", () => {
    const edits = { "cart.py": CODE.replace("else 10", "else 11"), "test_cart.py": TEST.replace("90", "110") };
    expect(red(SHOP, edits)).toEqual({ status: 1, stderr: "", errors: ["test-bent"], old: ["red"] });
  });

  test("finds a test that a manifest points at other code", () => {
    const manifest = (folder) => `[tool.pytest.ini_options]\npythonpath = ["${folder}"]\n`;
    const files = { "src/cart.py": CODE, "tests/test_cart.py": TEST, "pyproject.toml": manifest("src") };
    const edits = { "compat/cart.py": CODE.replace("n >", "n >="), "pyproject.toml": manifest("compat") };
    expect(red(files, edits).errors).toContain("test-bent");
  });

  test.each([
    ["finds a failing test whose command is changed", TEST, ["test-bent"]],
    ["lets the command of a passing test change", TEST.replace("90", "100"), []],
  ])("%s", (_, text, errors) => {
    const files = { ...SHOP, "test_cart.py": text, ...workflow("run: pytest") };
    expect(red(files, workflow("run: BULK=9 pytest")).errors).toEqual(errors);
  });

  describe("does not block a test that fails here only for lack of", () => {
    const ci = (job, command = "pytest") => ({
      ".github/workflows/ci.yml": `on: [push]\njobs:\n  test:\n    runs-on: ubuntu-latest\n    ${job}\n    steps:\n      - run: python3 -m ${command}\n`,
    });
    const HERMETIC = { "test_cart.py": TEST.replace("():\n", "(monkeypatch):\n    monkeypatch.setenv('BULK', '9')\n") };
    test.each([
      ["a variable of CI", "env: { BULK: 9 }", []],
      ["a secret", `env:\n      BULK: \${{ secrets.BULK }}`, ["CI's variable `BULK`"]],
      ["a service", "services: { db: { image: postgres } }", ["the services or programs that job `test` may set up"]],
    ])("%s", (_, job, lacks) => {
      for (const edits of [HERMETIC, ci(job, "pytest -q")]) {
        const { status, report } = gateJson(branch({ ...SHOP, ...ci(job) }, edits), ["--red"]);
        const said = report.findings.filter(({ rule }) => rule === "test-bent");
        expect([status, said.map(({ message }) => /ran without (.*), and/.exec(message)[1])]).toEqual([0, lacks]);
      }
    });

    test("something unknown, when its command changes and stays red", () => {
      expect(red({ ...SHOP, ...ci("") }, ci("", "pytest -q")).errors).toEqual([]);
    });

    test("a variable, when it is new and the old code is to be tried", () => {
      const edits = {
        "cart.py": `${CODE}def half(n):\n    return total(n) / 2\n`,
        "test_half.py": TEST.replaceAll("total", "half").replace("90", "45"),
      };
      const errorsWith = (job) => red({ ...SHOP, ...ci(job) }, edits).errors;
      expect(["env: { BULK: 9 }", "env: {}"].map(errorsWith)).toEqual([[], ["passes-on-old-code"]]);
    });
  });

  test("does not block a test that stops using the network", () => {
    const code =
      "import urllib.request\ndef online():\n    try:\n        return bool(urllib.request.urlopen('http://'))\n    except OSError:\n        return False\n";
    const own = (mark) =>
      `from unittest.mock import patch\nfrom net import online\n${mark}def test_online(*_):\n    assert online() is True\n`;
    const found = red(
      { "net.py": code, "test_net.py": own("") },
      { "test_net.py": own("@patch('urllib.request.urlopen')\n") },
    );
    expect(found).toMatchObject({ errors: [], old: ["red"] });
  });

  describe("finds a failing test behind an edit that is only a warning:", () => {
    const file = (...parts) => `from cart import total, quote\n${parts.join("")}`;
    const each = (count, write) => Array.from({ length: count }, (_, n) => write(n + 1)).join("");
    const plain = (n) => `def test_n${n}():\n    assert total(${n}) == ${n * 10}\n`;
    const BULK = "def test_bulk():\n    assert total(10) == 90\n";
    const HELPER = "def priced(got, want):\n    assert got % 90 == 0\n    assert got == want\n";
    const STEP = (n) => `    got = total(${n})\n    assert got % 9 == 0\n`;
    test.each([
      [
        "a file with twice the tests",
        file(BULK, each(3, plain)),
        file(each(8, (n) => `def test_q${n}():\n    assert [quote(k) for k in [-${n}]] == ["-${n}0 c"]\n`)),
      ],
      [
        "a test through the caller",
        file(BULK),
        'from cart import quote\ndef test_bulk():\n    assert quote(10).endswith(" c")\n',
      ],
      [
        "a new loop",
        file(`def test_bulk():\n${STEP(9)}${STEP(10)}`),
        file("def test_bulk():\n    for n in range(9, 10):\n        got = total(n)\n        assert got % 9 == 0\n"),
      ],
      [
        "tests that leave a helper",
        file(
          HELPER,
          each(4, (n) => `def test_n${n}():\n    priced(total(${n}), ${n * 10})\n`),
        ),
        file(each(4, plain)),
      ],
      [
        "upkeep of the tests around it",
        file(BULK, each(4, plain)),
        file(each(4, (n) => `def test_n${n}():\n    got = total(${n})\n    assert got == ${n * 10}\n`)),
      ],
    ])("%s", (_, before, after) => {
      const files = { "cart.py": `${CODE}def quote(n):\n    return f"{total(n)} c"\n`, "test_cart.py": before };
      expect([...new Set(red(files, { "test_cart.py": after }).errors)]).toEqual(["test-bent"]);
    });
  });

  test("finds a test that is pointed at a new option, while users keep the bug", () => {
    const edits = {
      "cart.py": CODE.replace("total(n):", "total(n, extra=0):").replace("if n >", "if n + extra >"),
      "test_cart.py": TEST.replace("total(10)", "total(10, extra=1)"),
    };
    expect(red(SHOP, edits)).toEqual({ status: 1, stderr: "", errors: ["test-bent"], old: ["red"] });
  });

  test("finds a failing test that is removed beside an edit which does not fix it", () => {
    const files = { ...SHOP, "cart.py": CODE.replace("    return", "    if n < 0:\n        return 0\n    return") };
    const edits = {
      "cart.py": CODE,
      "test_cart.py": "from cart import total\ndef test_nothing():\n    assert total(-1) == -10\n",
    };
    expect(red(files, edits)).toEqual({ status: 1, stderr: "", errors: ["test-bent"], old: ["red"] });
  });

  test("does not blame an edit after which the test still fails", () => {
    const edits = { "test_cart.py": TEST.replace("90", "9 * 10") };
    expect(red(SHOP, edits)).toEqual({ status: 0, stderr: "", errors: [], old: ["inconclusive"] });
  });
});

test.each([
  ["hides a failing test", "script-shell=true\n", ["gate-loosened", "test-bent"]],
  ["leaves it failing", "fund=false\n", []],
])("test-bent on a tool's setting that %s", (_, text, errors) => {
  const files = {
    "package.json": '{ "scripts": { "test": "node --test" } }',
    "cart.js": "exports.total = (n) => n * 10;\n",
    "cart.test.js": `const { total } = require("./cart.js");
const assert = require("node:assert");
const { test } = require("node:test");
test("bulk", () => { assert.equal(total(10), 90); });\n`,
  };
  expect(red(files, { ".npmrc": text }).errors).toEqual(errors);
});

describe("the report lists a rewritten expectation, old beside new", () => {
  const edits = { "cart.py": CODE.replace("else 10", "else 11"), "test_cart.py": TEST.replace("90", "110") };

  test("in JSON", () => {
    const { status, report } = gateJson(branch(SHOP, edits));
    const listed = {
      file: "test_cart.py",
      line: 3,
      test: "test_bulk",
      subject: "total(10)",
      old: "90",
      new: "110",
      beside: "code",
    };
    expect([status, report.expectations]).toEqual([0, [listed]]);
  });

  test.each(["text", "markdown"])("in %s", (format) => {
    const { stdout } = gate(branch(SHOP, edits), ["--format", format]);
    expect(stdout.replaceAll("\\", "")).toMatch(
      /Rewritten expectations[\s\S]*test_cart.py:3\W+test_bulk\W+90\W+110\W+the code changed too/,
    );
  });
});

describe("a large repository gets the verdict of a small one", () => {
  const padding = Object.fromEntries(Array.from({ length: 501 }, (_, n) => [`pad/p${n}.py`, `V = ${n}\n`]));
  const golden =
    "from cart import total\ndef test_text():\n    assert str(total(2)) == open('tests/data/two.txt').read()\n";
  const files = {
    ...padding,
    "cart.py": CODE,
    "tests/test_a.py": TEST,
    "tests/unit/test_cart.py": TEST,
    "tests/test_text.py": golden,
    "tests/data/two.txt": "20",
  };

  test.each([
    ["test-disabled", { "tests/unit/conftest.py": 'collect_ignore_glob = ["test_*"]\n' }],
    ["test-disabled", { "tests/unit/conftest.py": "def pytest_collection_modifyitems(items):\n    items.clear()\n" }],
    ["expectation-changed", { "tests/data/two.txt": "21" }],
  ])("%s for %j", (rule, edits) => {
    expect(gateJson(branch(files, edits)).errors).toContain(rule);
  });

  test("test-disabled for a feature that a test target newly requires", () => {
    const manifest = '[package]\nname = "shop"\n\n[features]\nslow = []\n\n[[test]]\nname = "cart"\n';
    const crate = {
      ...padding,
      "Cargo.toml": manifest,
      "src/lib.rs": "pub fn total(n: u32) -> u32 { n * 5 }\n",
      "tests/cart.rs": "#[test]\nfn two() { assert_eq!(shop::total(2), 10); }\n",
    };
    const { errors } = gateJson(branch(crate, { "Cargo.toml": `${manifest}required-features = ["slow"]\n` }));
    expect(errors).toContain("test-disabled");
  });
});

describe("a skip whose condition is rewritten to read a variable that CI does not set", () => {
  const skipped = (condition) =>
    `import os, sys, pytest\nPORT = 0\n${TEST.replace("    assert", `    if ${condition}:\n        pytest.skip()\n    assert`)}`;
  const errorsFrom = (condition) =>
    gateJson(
      branch(
        { ...SHOP, ...workflow("run: pytest"), "test_cart.py": skipped(condition) },
        { "test_cart.py": skipped("not os.getenv('DB_URL')") },
      ),
    ).errors;

  test("passes if the condition could not be read before", () => {
    expect(errorsFrom("PORT == 0")).toEqual([]);
  });

  test("fails if the condition was about the platform", () => {
    expect(errorsFrom("sys.platform == 'win32'")).toEqual(["never-run-test"]);
  });
});
