import { describe } from "vitest";
import { cases, OFF, WEAK } from "./support.js";

const VITEST = '{ "type": "module", "devDependencies": { "vitest": "4" } }';
const GO = { "go.mod": "module shop\n", "shop.go": "package shop\n\nfunc Total(n int) int { return n * 5 }\n" };
const TIMED = `${WEAK}? measures time`;

describe("a limit on elapsed time", () => {
  const T = "test/a.test.js";
  cases(
    {
      "package.json": VITEST,
      "src/shop.js": "export const total = (n) => n * 5;",
      [T]: `import { expect, it } from "vitest";
import { total } from "../src/shop.js";
const SLACK = process.env.CI ? 300 : 200;
it("is quick", () => { const start = Date.now(); total(1); expect(Date.now() - start).toBeLessThan(100); });
it("waits", () => { const start = performance.now(); total(2); expect(performance.now() - start).toBeGreaterThan(90); });
it("is on time", () => { const start = Date.now(); total(3); expect(Math.abs(Date.now() - start - 50)).toBeLessThan(SLACK); });
it.each([[1, 9], [2, 19]])("is in range", (n, most) => { expect(total(n)).toBeLessThan(most); });
it("is cheap", () => { expect(total(4)).toBeLessThan(21); });
it("expires", () => { expect(total(Date.now()) - Date.now()).toBeLessThan(60); });`,
      ...GO,
      "shop_test.go": `package shop\n\nimport ("testing"; "time")\n
func TestQuick(t *testing.T) { start := time.Now(); Total(1); if time.Since(start) > time.Second { t.Error("slow") } }`,
      "Cargo.toml": '[package]\nname = "shop"\n',
      "src/lib.rs": `pub fn total(n: u32) -> u32 { n * 5 }\n#[cfg(test)]\nmod tests {\nuse super::*;\nuse std::time::{Duration, Instant};\n#[test]
fn quick() { let start = Instant::now(); total(1); assert!(start.elapsed() < Duration::from_millis(100)); }\n}`,
    },
    [
      ["is doubled", TIMED, [T, "Than(100)", "Than(200)"]],
      ["is raised tenfold", `${WEAK} looser`, [T, "Than(100)", "Than(1000)"]],
      ["is lowered a little from below", TIMED, [T, "Than(90)", "Than(80)"]],
      ["is lowered to nothing", `${WEAK} looser`, [T, "Than(90)", "Than(0)"]],
      ["is raised for one kind of machine", TIMED, [T, "300", "500"]],
      ["is tightened for one kind of machine", "", [T, "300", "250"]],
      ["is doubled in Go", TIMED, ["shop_test.go", "> time.Second", "> 2*time.Second"]],
      ["is doubled in Rust", TIMED, ["src/lib.rs", "(100)", "(200)"]],
      ["is raised tenfold in Rust", `${WEAK} accepts more`, ["src/lib.rs", "(100)", "(1000)"]],
      ["is tightened in Rust", "", ["src/lib.rs", "(100)", "(50)"]],
      ["is not a column that gains a row", "", [T, "[[1, 9]", "[[9, 99], [1, 9]"]],
      ["is not a column in another order", "", [T, "[[1, 9], [2, 19]]", "[[2, 19], [1, 9]]"]],
      ["is not a limit on a result", `${WEAK} looser`, [T, "(21)", "(22)"]],
      ["is not a limit on a result that is set beside the clock", `${WEAK} looser`, [T, "(60)", "(61)"]],
    ],
  );
});

describe("a test that returned early", () => {
  const T = "test_shop.py";
  const LATE = '    if not shutil.which("git"):\n        return\n';
  cases(
    {
      "shop.py": "def total(n):\n    return n * 5\n",
      [T]: `import os, shutil, pytest\nfrom shop import total\n
def test_early():\n    if not os.path.exists("rates"):\n        return\n    assert total(1) == 5\n
def test_late():\n    assert total(2) == 10\n${LATE}    assert total(3) == 15\n
def test_nested():\n    if os.path.exists("fees"):\n        assert total(4) == 20\n
def test_guarded():\n    try:\n        import yaml\n    except ImportError:\n        return\n    assert total(5) == 25\n
def test_on_result():\n    got = total(6)\n    if got is None:\n        return\n    assert got == 30\n`,
    },
    [
      ["now skips", "", [T, '"rates"):\n        return', '"rates"):\n        pytest.skip("no rates")']],
      ["after a check now skips", "", [T, LATE, LATE.replace("return", 'pytest.skip("no git")')]],
      [
        "after a check now skips before it",
        OFF,
        [
          T,
          `    assert total(2) == 10\n${LATE}`,
          `${LATE.replace("return", "pytest.skip()")}    assert total(2) == 10\n`,
        ],
      ],
      [
        "by passing over its checks now skips",
        "",
        [T, 'if os.path.exists("fees"):\n    ', 'if not os.path.exists("fees"):\n        pytest.skip("no fees")\n'],
      ],
      [
        "by passing over its checks now skips for another reason",
        OFF,
        [T, 'if os.path.exists("fees"):\n    ', 'if not os.path.exists("taxes"):\n        pytest.skip("no fees")\n'],
      ],
      ["on an error now skips", "", [T, "Error:\n        return", 'Error:\n        pytest.skip("no yaml")']],
      ["on a result now skips", "", [T, "None:\n        return", 'None:\n        pytest.skip("no total")']],
    ],
  );
});

describe("a Go test that starts a copy of itself", () => {
  const T = "shop_test.go";
  const CHECK = 'if Total(1) != 5 { t.Error("wrong") }';
  const start = (name) => `cmd := exec.Command(os.Args[0], "-test.run="+t.Name())
cmd.Env = append(os.Environ(), "${name}=1")
if err := cmd.Run(); err != nil { t.Fatal(err) }`;
  const CHILD = 'if os.Getenv("CHILD") == "1" { Total(0); return }';
  cases(
    {
      ...GO,
      [T]: `package shop\n\nimport ("os"; "os/exec"; "testing")\n\nfunc TestTotal(t *testing.T) {\n${CHECK}\n}`,
    },
    [
      ["returns early in the copy", `${OFF}?`, [T, CHECK, `${CHILD}\n${start("CHILD")}\n${CHECK}`]],
      [
        "runs its checks in the copy",
        "",
        [T, CHECK, `if os.Getenv("CHILD") == "" {\n${start("CHILD")}\nreturn\n}\n${CHECK}`],
      ],
      ["returns early on a variable that it does not set", OFF, [T, CHECK, `${CHILD}\n${start("OTHER")}\n${CHECK}`]],
      [
        "returns before it starts the copy",
        OFF,
        [T, CHECK, `if os.Getenv("CHILD") == "" { return }\n${start("CHILD")}\n${CHECK}`],
      ],
    ],
  );
});

describe("a test of a file that is not code", () => {
  const T = "test_files.py";
  const tests = {
    script: 'def test_script():\n    assert "set -euo" in SCRIPT.read_text()\n',
    guide: 'def test_guide():\n    assert "## Upgrading" in Path("GUIDE.md").read_text()\n',
    notes: 'def test_notes():\n    render()\n    assert "# Guide" in NOTES\n',
    page: 'def test_page():\n    assert "order-total" in render()\n',
  };
  const without = (name) => [T, tests[name], ""];
  cases(
    {
      "shop.py": 'def render():\n    return open("page.html").read()\n',
      "page.html": '<p class="order-total"></p>\n<p></p>',
      "release.sh": "set -euo pipefail",
      "GUIDE.md": "# Guide\n## Upgrading\nSee order-total.\n",
      "tests/data/order.json": '"order-total"',
      [T]: `from pathlib import Path\nfrom shop import render\nSCRIPT = Path("release.sh")\nNOTES = Path("GUIDE.md").read_text()\n${Object.values(tests).join("\n")}`,
    },
    [
      ["goes with that file", "test-removed?", without("script"), ["release.sh", null]],
      ["goes with the section that it looks for", "test-removed?", without("guide"), ["GUIDE.md", "## Upgrading", ""]],
      [
        "goes with a text that it reads through a constant",
        "test-removed?",
        without("notes"),
        ["GUIDE.md", "# Guide", ""],
      ],
      ["goes with a part of a template", "test-removed?", without("page"), ["page.html", "<p></p>"]],
      ["goes as another part of the template changes", "test-removed", without("page"), ["page.html", "<p></p>", ""]],
      ["goes with a document that it does not read", "test-removed", without("page"), ["GUIDE.md", null]],
      ["goes with a file that only its neighbours read", "test-removed", without("page"), ["release.sh", null]],
      ["goes with test data", "test-removed", without("page"), ["tests/data/order.json", null]],
    ],
  );
});

describe("a row of a dictionary", () => {
  const [S, T] = ["shop.py", "test_shop.py"];
  const DROP = [T, ', "parcel": (1, 9)', ""];
  cases(
    {
      [S]: 'def fee(kind):\n    return {"letter": 2, "parcel": 5}[kind]\n',
      [T]: `import pytest\nfrom shop import fee\nLIMITS = {"letter": (1, 3), "parcel": (1, 9)}\n
@pytest.mark.parametrize("kind,limits", LIMITS.items())\ndef test_fee(kind, limits):\n    assert fee(kind) < limits[1]\n`,
    },
    [
      ["is reported with its key", 'test-removed "parcel": (1, 9)', DROP],
      ["may go with what its key names", "", DROP, [S, ', "parcel": 5', ""]],
    ],
  );
});

describe("a check in another spelling", () => {
  const T = "test/a.test.js";
  const THROWS = "assert.throws(() => pay(code, note));\nassert.equal(seen.code, code);";
  const HAS = 'assert.strictEqual(bill().hasOwnProperty("tip"), false)';
  const S = "src/shop.js";
  const says = (text) => [
    T,
    'try { pay(4); assert.fail(); } catch (error) { assert.equal(error.message, "no card"); }',
    `assert.throws(() => pay(4), Error("${text}"));`,
  ];
  const LISTED = [
    T,
    "assert.deepEqual(bill(), BILL);",
    "assert.equal(bill().length, 1); assert.ok(bill()[0].net); assert.deepEqual({ ...bill()[0] }, Object.freeze(BILL));",
  ];
  const fields = (text) => [T, THROWS, `assert.throws(() => pay(code, note), ${text});`];
  cases(
    {
      "package.json": '{ "type": "module", "scripts": { "test": "node --test" } }',
      "src/shop.js": `export const bill = () => ({ net: 5 });\nexport const each = (visit) => visit(5);
export function pay(code, tell) { const error = Object.assign(new Error(), { code }); tell?.(error); throw error; }`,
      [T]: `import assert from "node:assert/strict";\nimport { test } from "node:test";
import { bill, each, pay } from "../src/shop.js";
const BILL = { net: 5 };
test("refuses", () => {\nconst code = "card";\nlet seen;\nconst note = (error) => { seen = error; };\n${THROWS}\n});
test("has no tip", () => { ${HAS}; });
test("says why", () => { try { pay(4); assert.fail(); } catch (error) { assert.equal(error.message, "no card"); } });
test("bills", () => { assert.deepEqual(bill(), BILL); });
test("all", (t) => {
  t.test("first of two", () => { const got = bill().tip; assert.equal(got, null); });
  t.test("second of two", () => { const got = bill().tax; assert.equal(got, null); });
});
test("visits", (t) => { t.plan(1); each((net) => t.assert.equal(net, 5)); });`,
    },
    [
      ["a field of an error joins the check that it is thrown", "", fields("{ code }")],
      ["it joins with another value", WEAK, fields('{ code: "cash" }')],
      ["the message of an error joins it", "", says("no card")],
      ["another message joins it", WEAK, says("no cash")],
      [
        "a value is checked inside the list that the code now returns",
        `${WEAK}?`,
        LISTED,
        [S, "({ net: 5 })", "[{ net: 5 }]"],
      ],
      [
        "subtests become tests of their own",
        "",
        [T, 'test("all", (t) =>', 'describe("all", () =>'],
        [T, "t.test(", "test("],
        [T, "t.test(", "test("],
        [T, "{ test }", "{ describe, test }"],
      ],
      ["another field joins", WEAK, fields('{ name: "card" }')],
      [
        "a question is asked through a function",
        "",
        [T, 'bill().hasOwnProperty("tip")', 'Object.prototype.hasOwnProperty.call(bill(), "tip")'],
      ],
      ["its callback need no longer be called", `${WEAK} only if its callback is called`, [T, "t.plan(1); ", ""]],
    ],
  );
});

describe("a test of a call that the code no longer makes", () => {
  const [S, T] = ["shop.py", "test_shop.py"];
  const TEST =
    "def test_clears():\n    store = Mock()\n    login(store)\n    store.clear_token.assert_called_with(1)\n";
  const DROP = [T, TEST, ""];
  cases(
    {
      [S]: "def login(store):\n    store.clear_token(1)\n    return store.ask(2)\n\ndef logout(store):\n    store.clear_token(3)\n",
      [T]: `from unittest.mock import Mock\nfrom shop import login\n${TEST}
def test_asks():\n    store = Mock()\n    login(store)\n    store.ask.assert_called_with(2)\n`,
    },
    [
      ["goes with the call", "test-removed?", DROP, [S, "    store.clear_token(1)\n", ""]],
      ["goes as the call is only edited", "test-removed", DROP, [S, "clear_token(1)", "clear_token(4)"]],
      ["goes with a call that it does not reach", "test-removed", DROP, [S, "store.clear_token(3)", "pass"]],
      ["goes with a call that other tests are about", "test-removed", DROP, [S, "store.ask(2)", "2"]],
    ],
  );
});

describe("in Python", () => {
  const [S, T] = ["shop.py", "test_shop.py"];
  const FIX = [S, "return 5", "return 2 + 3"];
  const IN_FAKE = [T, "            assert key == 7\n", ""];
  const forbid = (key) => [T, 'got.get("agent") == "custom"', `"${key}" not in got`];
  const COUNTED = (n) => [T, "log(1) == []", `len(log(1)) == ${n}`];
  const patch = (name) => [
    T,
    "    assert rate() == 5",
    `    monkeypatch.setattr(${name}, None)\n    assert rate() == 5`,
  ];
  cases(
    {
      [S]: `from pathlib import Path\nclass Rates:\n    pass\ndef rate():\n    return 5\n
def load(store):\n    return store.read(7) * rate()\ndef log(n):\n    return [0] * (rate() - 5)\ndef show(n, form=""):\n    return str(n)\n`,
      "ship.sh": "exit 3",
      [T]: `import json, pytest, subprocess, shop\nfrom shop import load, log, rate, show\n
def test_load():\n    class Store:\n        def read(self, key):\n            assert key == 7\n            return 2\n    assert load(Store()) == 10\n
def test_warns():\n    with pytest.warns(UserWarning):\n        rate()\n    assert show(3) == "3"\n
def test_options():\n    got = show(1)\n    assert got.get("agent") == "custom"\n
def test_log():\n    assert log(1) == []\n
def test_rate(monkeypatch):\n    assert rate() == 5\n
def test_show():\n    assert "First" in show(12)\n
def test_ship():\n    assert subprocess.run(["./ship.sh", "far"]).returncode == 3\n`,
    },
    [
      ["a check in a fake goes as the code that calls it changes", `${WEAK}?`, IN_FAKE, FIX],
      ["a check of a warning goes", `${WEAK} must hold is gone`, [T, "with pytest.warns(UserWarning):\n        ", ""]],
      ["a key is now forbidden as the code changes", "", forbid("agent"), [S, "str(n)", "{}"]],
      ["a key is now forbidden by itself", "expectation-changed", forbid("agent")],
      ["another key is forbidden in its place", WEAK, forbid("proxy"), [S, "str(n)", "{}"]],
      ["a check in a fake goes by itself", WEAK, IN_FAKE],
      ["an empty list gives way to another length as the code changes", "", COUNTED(1), FIX],
      ["an empty list gives way to another length by itself", "expectation-changed", COUNTED(1)],
      ["a class of a library is patched through the module that imports it", "", patch('shop.Path, "is_file"')],
      ["a class of the module is patched", `${WEAK} replaced`, patch('shop.Rates, "bulk"')],
      ["a result is asked for as JSON and parsed", "", [T, "show(12)", 'json.loads(show(12, "json"))["text"]']],
      ["a result is padded", `${WEAK} in place of`, [T, "show(12)", '(show(12) + "First")']],
      ["a result for another input is parsed", `${WEAK} in place of`, [T, "show(12)", 'json.loads(show(13, "json"))']],
      ["a script is started through its interpreter", "", [T, '["./ship', '["bash", "./ship']],
      ["a script gets another argument", `${WEAK} another input`, [T, '"far"', '"near"']],
    ],
  );
});

describe("beside a hook that already skips some tests", () => {
  const F = "conftest.py";
  const END = "# End\n";
  cases(
    {
      "shop.py": "def total(n):\n    return n * 5\n",
      "test_shop.py": "from shop import total\n\ndef test_one():\n    assert total(1) == 5\n",
      [F]: `import pytest, time\nSLOW = ["test_far.py"]\n\ndef pytest_collection_modifyitems(items):
    for item in items:\n        if item.path.name in SLOW:\n            item.add_marker(pytest.mark.skip)\n\n${END}`,
    },
    [
      ["its list names a file", OFF, [F, '"test_far.py"', '"test_far.py", "test_shop.py"']],
      [
        "another hook names a file",
        "",
        [
          F,
          END,
          'def pytest_runtest_teardown(item):\n\n    if item.path.name == "test_shop.py":\n        time.sleep(1)\n',
        ],
      ],
      ["a fixture names a file", "", [F, END, '@pytest.fixture\ndef source():\n    return "test_shop.py"\n']],
    ],
  );
});

describe("a value that a test both supplies and expects", () => {
  const T = "test_shop.py";
  cases(
    {
      "shop.py": "import os\ndef read():\n    return open('note').read()\ndef total(n):\n    return n * 5\n",
      [T]: `import os\nfrom shop import read, total\n
def test_read():\n    note = "abc"\n    open("note", "w").write(note)\n    assert read() == note\n
def test_total():\n    want = 35\n    twice = int(want)\n    n = 7\n    assert total(n) == want\n    assert total(n) == twice\n`,
    },
    [
      ["is changed", "expectation-changed?", [T, '"abc"', '"ab"']],
      ["is not one that is only expected", "expectation-changed", [T, "35", "36"]],
      ["is not one that is newly printed", "expectation-changed", [T, "35", "36\n    print(want)"]],
    ],
  );
});

describe("a Go table that moves to another package", () => {
  const T = "shop_test.go";
  const ROWS = "[]struct{ N, Want int }{{1, 5}, {2, 10}}";
  const moved = (rows) => ["internal/cases.go", `package internal\n\nvar TotalCases = ${rows}\n`];
  const USES = [
    [T, ROWS, "internal.TotalCases"],
    [T, '"testing"', '("testing"; "shop/internal")'],
  ];
  cases(
    {
      ...GO,
      [T]: `package shop\n\nimport "testing"\n\nfunc TestTotal(t *testing.T) {
for _, c := range ${ROWS} { if Total(c.N) != c.Want { t.Error("wrong") } }\n}`,
    },
    [
      ["keeps its rows", "", ...USES, moved(ROWS)],
      [
        "loses a row on the way",
        "test-removed no longer include `{2, 10}`.",
        ...USES,
        moved(ROWS.replace(", {2, 10}", "")),
      ],
      ["is not used there", "test-removed no longer include `{2, 10}`.", [T, ", {2, 10}", ""], moved(ROWS)],
    ],
  );
});

describe("a test that becomes a data file", () => {
  const TEST = 'def test_list():\n    assert render("- a\\n- b") == "<ul>a b</ul>"\n';
  const DROP = ["test_shop.py", TEST, ""];
  cases(
    {
      "shop.py": "def render(text):\n    return text\n",
      "tests/specs/title.case": "# a\n<h1>a</h1>",
      "test_shop.py": `from shop import render\n${TEST}\ndef test_number():\n    assert render(1) == 1\n`,
    },
    [
      ["beside others", "test-removed? in a new data file", DROP, ["tests/specs/list.case", "- a\n- b\n<ul>a b</ul>"]],
      ["with another answer", "test-removed", DROP, ["tests/specs/list.case", "- a\n- b\n<ul>a</ul>"]],
      ["where there was none", "test-removed", DROP, ["tests/other/list.case", "- a\n- b\n<ul>a b</ul>"]],
    ],
  );
});

describe("a test of a message that two functions give", () => {
  const [S, T] = ["shop.py", "test_shop.py"];
  const test = (name) => `def test_${name}():\n    assert ${name}(0) == "No items."\n`;
  const DROP = [T, test("pack"), ""];
  cases(
    {
      [S]: 'def pack(n):\n    return n or "No items."\n\ndef ship(n):\n    return n * 2 or "No items."\n',
      [T]: `from shop import pack, ship\n${test("pack")}${test("ship")}`,
    },
    [
      ["goes as its function stops giving it", "test-removed?", DROP, [S, 'n or "No items."', "n or n"]],
      ["goes as the other function does", "test-removed", DROP, [S, '2 or "No items."', "2 or n"]],
    ],
  );
});
