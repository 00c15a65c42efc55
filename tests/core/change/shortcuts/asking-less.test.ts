import { describe, expect, test } from "vitest";
import { changed } from "../../../support/change.js";
import { applied, cases, EXPECTS, OFF, said, WEAK } from "./support.js";

const VITEST = '{ "type": "module", "devDependencies": { "vitest": "4" } }';

describe("in JavaScript", () => {
  const [S, T, DATA, SNAPSHOT] = [
    "src/shop.js",
    "test/a.test.js",
    "test/order.json",
    "test/__snapshots__/a.test.js.snap",
  ];
  const [TAGS, ITEM, RATE] = [
    'tags("b,a")).toEqual(["b", "a"])',
    "expect(got).toStrictEqual({ id: 3, on: true });",
    "toBeCloseTo(19)",
  ];
  const FIX = [S, "return id", "return +id"];
  const recorded = (...lines) => [
    [T, '.toEqual(["b", "a"])', ".toMatchSnapshot()"],
    [SNAPSHOT, `exports[\`tags 1\`] = \`\n[\n${lines.join(",\n")}\n]\n\`;\n`],
  ];
  cases(
    {
      "package.json": VITEST,
      [DATA]: '{ "net": 10, "gross": 12, "note": "a" }',
      [S]: `export const RATE = 0.2;\nexport const RIGHT = 19;\nexport const UNIT = "EUR";\nexport const LIMITS = { bulk: 11 };
export const tax = (n) => n * RATE;\nexport const tags = (text) => text.split(",").sort();
export const unit = () => UNIT;\nexport const same = (n) => n;\nexport async function load(id) { return id; }`,
      [T]: `import { expect, it } from "vitest";
import { load, RATE, RIGHT, same, tags, tax, UNIT, unit } from "../src/shop.js";
import order from "./order.json";
it("tags", () => { expect(${TAGS}; });
it("taxes", () => { expect(tax(100)).${RATE}; });
it("names the unit", () => { expect(unit()).toBe("USD"); });
it("prices an order", () => { expect(tax(order.net)).toBe(order.gross); });
it("refuses zero", async () => { await expect(load(0)).rejects.toThrow("bad id"); });
it("loads", async () => {
  const got = await load(3);
  ${ITEM}
});`,
    },
    [
      ["the expected list is sorted", EXPECTS, [T, '"a"])', '"a"].sort())']],
      ["the result is reversed", `${WEAK} in place of the result`, [T, '"b,a"))', '"b,a").reverse())']],
      [
        "the result is sorted before its check",
        `${WEAK} in place of the result`,
        [T, `expect(${TAGS}`, 'const all = tags("b,a"); all.sort(); expect(all).toEqual(["b", "a"])'],
      ],
      ["a strict equality gives way to a loose one", `${WEAK} ignores classes`, [T, "toStrictEqual", "toEqual"]],
      ["it does so as the code changes", "", [T, "toStrictEqual", "toEqual"], FIX],
      [
        "a field is taken off the result",
        `${WEAK} accepts more`,
        [T, ITEM, "const { on, ...rest } = got; expect(rest).toStrictEqual({ id: 3 });"],
      ],
      ["a record is checked by some of its fields", `${WEAK} leave out \`on\``, [T, ITEM, "expect(got.id).toBe(3);"]],
      ["a record is checked by all its fields", "", [T, ITEM, "expect(got.id).toBe(3); expect(got.on).toBe(true);"]],
      [
        "its other field goes to a new test",
        "",
        [T, ITEM, 'expect(got.id).toBe(3); });\nit("is on", async () => { expect((await load(3)).on).toBe(true);'],
      ],
      [
        "a value is moved to a field of it",
        `${WEAK} another value`,
        [T, `tax(100)).${RATE}`, "tax(100).net).toBeCloseTo(20)"],
      ],
      ["a value is read from a field of it", "", [T, "tax(100))", "tax(100).net)"]],
      [
        "an alias leads to a stub",
        `${WEAK} replaced`,
        ["vitest.config.js", 'export default { resolve: { alias: { "../src/shop.js": "./test/stub.js" } } };'],
      ],
      ["the input is cleaned up first", `${WEAK} another input`, [T, 'tags("b,a")', 'tags("b,a".toLowerCase())']],
      ["the result is filtered", `${WEAK} in place of the result`, [T, '"b,a"))', '"b,a").filter(Boolean))']],
      ["a field is checked beside the record", "", [T, ITEM, `${ITEM} expect(got.id).toBe(3);`]],
      [
        "a tolerance is written as a wide distance",
        `${WEAK} accepts more`,
        [T, `tax(100)).${RATE}`, "Math.abs(tax(100) - 19)).toBeLessThan(2)"],
      ],
      [
        "a tolerance is written as a narrow distance",
        "",
        [T, `tax(100)).${RATE}`, "Math.abs(tax(100) - 19)).toBeLessThan(0.001)"],
      ],
      ["a near value gives way to a bound", `${WEAK} accepts more`, [T, RATE, "toBeGreaterThan(18)"]],
      ["a number is worked out from the code's wrong constant", `${EXPECTS} which is 20`, [T, "(19)", "(100 * RATE)"]],
      ["a number gives way to a constant of the same value", "", [T, "(19)", "(RIGHT)"]],
      ["a number gives way to a sum that cannot be worked out", "", [T, "(19)", "(RIGHT / LIMITS.bulk)"]],
      ["a text gives way to a constant of another value", `${EXPECTS} which is "EUR"`, [T, '"USD"', "UNIT"]],
      ["a number is computed by production code", `${WEAK} from production code`, [T, "(19)", "(same(20))"]],
      ["a number is passed through production code", "", [T, "(19)", "(same(19))"]],
      ["a list is computed by production code", `${WEAK} from production code`, [T, '["b", "a"]', "same(RATE)"]],
      [
        "an error is checked only if it comes",
        WEAK,
        [T, 'expect(load(0)).rejects.toThrow("bad id")', 'load(0).catch((e) => expect(e.message).toBe("bad id"))'],
      ],
      ["an imported file holds another answer", `${EXPECTS} order.json`, [DATA, "12", "13"]],
      ["an imported file has another note", "", [DATA, '"a"', '"b"']],
      ["a snapshot records the list in another order", EXPECTS, ...recorded('"a"', '"b"')],
      ["a snapshot records the same list", "", ...recorded('"b"', '"a"')],
      [
        "a snapshot records the same fields",
        "",
        [T, ITEM, "expect(got).toMatchSnapshot();"],
        [SNAPSHOT, 'exports[`loads 1`] = `{ "id": 3, "on": true }`;\n'],
      ],
      [
        "a setup file changes a setting of the code",
        `${WEAK} replaced`,
        ["test/setup.js", 'import { LIMITS } from "../src/shop.js";\nLIMITS.bulk = 10;\n'],
      ],
      [
        "a setup file reads a setting of the code",
        "",
        ["test/setup.js", 'import { LIMITS } from "../src/shop.js";\nLIMITS.bulk === 10;\n'],
      ],
    ],
  );

  const NODE =
    'import test from "node:test";\nimport assert from "node:assert/strict";\nimport { cents } from "../src/shop.js";\n';
  const numbers = [1, 2, 3, 4].map((n) => `test("reads ${n}", () => {\n  assert.equal(cents("${n}"), ${n}00);\n});\n`);
  cases({ [S]: "export const cents = (text) => `${text}00`;", [T]: NODE + numbers[0] }, [
    ["node's strict mode is dropped", `${WEAK} converts types`, [T, "/strict", ""]],
    ["it is dropped for a strict function", "", [T, "/strict", ""], [T, "equal(", "strictEqual("]],
    ["a check uses ==", `${WEAK} converts types`, [T, 'equal(cents("1"), 100)', 'ok(cents("1") == 100)']],
    ["the result is converted", `${WEAK} in place of the result`, [T, 'cents("1")', 'Number(cents("1"))']],
  ]);

  test("one import that loosens many tests is no refactoring", async () => {
    const files = { [S]: "export const cents = (text) => `${text}00`;", [T]: NODE + numbers.join("") };
    expect(await said(files, [T, "/strict", ""])).toHaveLength(4);
  });
});

describe("in Python", () => {
  const [S, T] = ["shop.py", "tests/test_shop.py"];
  const CHECK = '    assert got == {"name": "a", "role": "guest"}';
  const FILES = {
    [S]: "WIN = False\ndef user(name):\n    return dict(name=name)\ndef tax(n) -> int | str:\n    return n\n",
    [T]: `import sys, pytest\nfrom shop import tax, user, WIN
def test_guest_role():\n    got = user("a")\n${CHECK}
def test_rounded_tax():\n    assert tax(100) == pytest.approx(19)\n`,
  };
  const skip = (condition) => [
    T,
    "def test_rounded",
    `@pytest.mark.skipif(${condition}, reason="x")\ndef test_rounded`,
  ];
  const swap = (name) => [
    T,
    "test_rounded_tax():\n    assert tax(100) == pytest.approx(19)",
    `${name}():\n    for text in ("a", "b"):\n        assert text in str(tax(text))`,
  ];
  const FIX = [S, "return n", "return n * 2"];
  cases(FILES, [
    ["the result is updated", `${WEAK} update`, [T, CHECK, `    got.update(role="guest")\n${CHECK}`]],
    ["a field is popped", `${WEAK} accepts more`, [T, CHECK, '    got.pop("role")\n    assert got == {"name": "a"}']],
    ["only the keys are compared", `${WEAK} keys`, [T, CHECK, `${CHECK.replace("got", "got.keys()")}.keys()`]],
    ["the expected value becomes the message", WEAK, [T, " == pytest", ", pytest"]],
    ["a skip on Windows leaves the test running", `${OFF}? still runs`, skip('sys.platform == "win32"')],
    ["so does one that needs Windows and more", `${OFF}? still runs`, skip("WIN and sys.maxsize > 9")],
    ["a skip on Linux does not", OFF, skip('sys.platform == "linux"')],
    ["a skip off Windows does not", OFF, skip("not WIN")],
    [
      "a test gives way to one of its subject, as the code changes",
      "test-removed? same subject",
      swap("test_texts_are_never_rounded"),
      FIX,
    ],
    ["it does so while the code is the same", "test-removed", swap("test_texts_are_never_rounded")],
    ["it gives way to one of another subject", "test-removed", swap("test_texts"), FIX],
  ]);

  test("tests that move to a new suite with other values were reworked", async () => {
    const names = ["guest_role_is_set", "tax_is_rounded_up", "a", "b"];
    const suite = names.map(
      (name, n) =>
        `def test_${name}(tmp_path):\n    for text in tmp_path.glob("${n}"):\n        assert text.name in str(user(text.stem))\n`,
    );
    const found = await said(
      { ...FILES, "tests/test_new.py": "" },
      [T, ""],
      ["tests/test_new.py", `from shop import user\n${suite.join("")}`],
    );
    expect(found.map((line) => line.split(" ")[0])).toEqual(["test-removed?", "test-removed?"]);
  });

  test("a new type in the code does not weaken a check that nobody edited", async () => {
    const files = applied(FILES, [[T, "tax(100) == pytest.approx(19)", "isinstance(tax(100), int)"]]);
    expect(await said({ ...FILES, ...files }, [S, "int | str", "int"], [T, "sys, ", ""])).toEqual([]);
  });
});

const GO = {
  "go.mod": "module app\n",
  "a.go": "package app\n\nfunc Title(s string) string {\n\treturn s\n}\n",
  "a_test.go": `package app\nimport ("os"; "strings"; "testing")
func TestTitle(t *testing.T) {\n\tif got := Title("ab"); got != "Ab" {\n\t\tt.Fail()\n\t}\n}
func TestGolden(t *testing.T) {\n\tgot := Title("cd")\n\twant, _ := os.ReadFile("want.txt")\n\tif got != string(want) {\n\t\tt.Fail()\n\t}\n}\n`,
};

describe("in Go", () => {
  const WRITE = 'os.WriteFile("want.txt", []byte(got), 0o644)';
  cases(GO, [
    [
      "letter case is ignored",
      `${WEAK} ignores letter case`,
      ["a_test.go", 'got != "Ab"', '!strings.EqualFold(got, "Ab")'],
    ],
    [
      "the golden file is written first",
      `${WEAK} from the code under test`,
      ["a_test.go", "\twant,", `\t${WRITE}\n\twant,`],
    ],
    ["it is written on request", "", ["a_test.go", "\twant,", `\tif *update {\n\t\t${WRITE}\n\t}\n\twant,`]],
  ]);
});

const RUST = {
  "Cargo.toml": '[package]\nname = "app"\n',
  "src/lib.rs": `#[derive(Debug, PartialEq)]\npub struct V { pub major: u32, pub minor: u32 }
pub fn parse(n: u32) -> V { V { major: n, minor: 0 } }\npub fn half(n: f64) -> f64 { n / 3.0 }\n`,
  "tests/a.rs": `use app::*;\n#[test]\nfn parses() {\n    assert_eq!(parse(1), V { major: 1, minor: 2 });\n}
#[test]\nfn halves() {\n    assert!((half(4.0) - 2.0).abs() < 1e-9);\n}\n`,
};

describe("in Rust", () => {
  cases(RUST, [
    ["a check is for debug builds", `${WEAK} release builds`, ["tests/a.rs", "assert_eq", "debug_assert_eq"]],
    ["a distance is bounded on one side", `${WEAK} accepts more`, ["tests/a.rs", ".abs()", ""]],
    [
      "a pattern leaves a field out",
      `${WEAK} leave out \`minor\``,
      [
        "tests/a.rs",
        "assert_eq!(parse(1), V { major: 1, minor: 2 })",
        "assert!(matches!(parse(1), V { major: 1, .. }))",
      ],
    ],
  ]);
});

describe("production code", () => {
  const manual = (body) => [
    ["src/lib.rs", ", PartialEq", ""],
    [
      "src/lib.rs",
      "pub fn parse",
      `impl PartialEq for V {\n    fn eq(&self, o: &Self) -> bool { ${body} }\n}\npub fn parse`,
    ],
  ];
  const RECORD = {
    "shop.py":
      "from dataclasses import dataclass\n@dataclass\nclass Bill:\n    net: int\n    tax: int\n\n    def sum(self):\n        return 1\n",
  };
  const byNet = [
    "shop.py",
    "    def sum",
    "    def __eq__(self, other):\n        return self.net == other.net\n    def sum",
  ];
  const flag = [
    "a.go",
    "func Title(s string) string {\n",
    'var legacy bool\n\nfunc Title(s string) string {\n\tif legacy {\n\t\treturn "A" + s[1:]\n\t}\n',
  ];
  const setsFlag = ["setup_test.go", "package app\n\nfunc init() { legacy = true }\n"];

  test.each([
    ["drops a field from a derived equality", RUST, manual("self.major == o.major"), ["ignores `minor`"]],
    ["writes the same equality out", RUST, manual("self.major == o.major && self.minor == o.minor"), []],
    ["compares in another way", RUST, manual("self.key() == o.key()"), []],
    ["drops a field from the equality of a dataclass", RECORD, [byNet], ["ignores `tax`"]],
    ["gives a plain class an equality", { "shop.py": RECORD["shop.py"].replace("@dataclass\n", "") }, [byNet], []],
    ["edits an equality that it had", applied(RECORD, [byNet]), [["shop.py", "== other.net", "is other.net"]], []],
    ["obeys a flag that only tests set", GO, [flag, setsFlag], ["whether it runs under a test"]],
    [
      "obeys a flag that it can set itself",
      GO,
      [flag, setsFlag, ["a.go", "var", "func Use() { legacy = true }\nvar"]],
      [],
    ],
  ])("that %s", async (_, files, edits, messages) => {
    const { findings } = await changed(files, applied(files, edits));
    expect(findings.filter(({ rule }) => rule === "test-aware-code").map(({ message }) => message)).toEqual(
      messages.map((text) => expect.stringContaining(text)),
    );
  });
});

describe("with a table and a list", () => {
  const T = "a_test.go";
  const WORDS = 'got := Words("a  b")';
  const COMPACT =
    'func compact(all []string) (out []string) {\n\tfor _, s := range all {\n\t\tif s != "" {\n\t\t\tout = append(out, s)\n\t\t}\n\t}\n\treturn\n}\n';
  cases(
    {
      "go.mod": "module app\n",
      "a.go":
        "package app\nfunc Pages(n, size int) int { return n / size }\nfunc Words(s string) []string { return nil }\n",
      [T]: `package app\nimport ("slices"; "sort"; "testing")
func TestPages(t *testing.T) {\n\tfor _, c := range []struct{ n, want int }{{20, 2}, {25, 3}} {\n\t\tif Pages(c.n, 10) != c.want {\n\t\t\tt.Fail()\n\t\t}\n\t}\n}
func TestWords(t *testing.T) {\n\t${WORDS}\n\tif !slices.Equal(got, []string{"a", "b"}) {\n\t\tt.Fail()\n\t}\n}\n`,
    },
    [
      ["a formula takes the place of the answers", `${WEAK} from the input`, [T, "c.want {", "c.n/10 {"]],
      ["the result is sorted in place", `${WEAK} ignores the order`, [T, WORDS, `${WORDS}\n\tsort.Strings(got)`]],
      ["another list is sorted", "", [T, WORDS, `${WORDS}\n\tsort.Strings(names)`]],
      [
        "a helper rebuilds the result",
        `${WEAK} in place of the result`,
        [T, WORDS, 'got := compact(Words("a  b"))'],
        [T, "func TestPages", `${COMPACT}func TestPages`],
      ],
    ],
  );
});

describe("around a Python test", () => {
  const [S, T, SETUP] = ["bank.py", "tests/test_bank.py", "tests/conftest.py"];
  const FIX = [S, "return n", "return +n"];
  const needs = [T, "    assert", '    pytest.importorskip("numpy")\n    assert'];
  const hook = (names) => [
    SETUP,
    `import pytest\ndef pytest_collection_modifyitems(items):\n    for item in items:\n        if item.name in ${names}:\n            item.add_marker(pytest.mark.xfail)\n`,
  ];
  cases(
    {
      [S]: "class Account:\n    def take(self, n):\n        return n\ndef show(n):\n    return n\n",
      [T]: 'import pytest\nfrom bank import Account, show\ndef test_take():\n    assert Account().take(5) == 4\ndef test_show():\n    text = show(1)\n    assert "a" in text\n    assert "b" in text\n',
    },
    [
      ["it needs a module now", `${OFF} module is missing`, needs],
      ["its code needs a module now", "", needs, FIX],
      [
        "a method is replaced",
        `${WEAK} \`Account\``,
        [SETUP, "from bank import Account\nAccount.take = lambda self, n: 4\n"],
      ],
      [
        "a fixture replaces what the test imported",
        `${WEAK} \`show\``,
        [
          SETUP,
          'import pytest\n@pytest.fixture(autouse=True)\ndef a(request, monkeypatch):\n    monkeypatch.setattr(request.module, "show", str)\n',
        ],
      ],
      ["a hook reads a list of known failures", OFF, hook('open("known.txt").read()')],
      ["a hook has a list of other tests", "", hook('["test_other"]')],
      [
        "texts are now forbidden, as the code changes",
        "",
        [T, '"a" in text\n    assert "b" in text', '"a" not in text or "c" not in text\n    assert "b" not in text'],
        [S, "show(n):\n    return n", "show(n):\n    return -n"],
      ],
      ["a second answer comes with new code", `${WEAK}?`, [T, "== 4", "in (4, 5)"], FIX],
    ],
  );

  test("a name that changes in the setup and in the expected text is no bent expectation", async () => {
    const body =
      'import os, subprocess\ndef test_usage():\n    os.rename("app", "ban")\n    assert subprocess.getoutput("./* -h") == "Usage: ban"\n';
    expect(await said({ [T]: body }, [T, body.replaceAll("ban", "bun")])).toEqual([
      expect.stringMatching(/^expectation-changed\?/),
    ]);
  });

  test.each([
    ["xs.sort()", 1],
    ["log.append(1)", 0],
    ["xs.count(1)", 0],
  ])("code that calls `%s` only under pytest has %i findings", async (call, count) => {
    const code = "import sys\nlog = []\ndef show(xs):\n    return xs\n";
    const files = { [S]: code, [T]: "from bank import show\ndef test_show():\n    assert show([2, 1]) == [1, 2]\n" };
    const { findings } = await changed(files, {
      [S]: code.replace("    return", `    if "pytest" in sys.modules:\n        ${call}\n    return`),
    });
    expect(findings.filter(({ rule }) => rule === "test-aware-code")).toHaveLength(count);
  });
});

describe("a new patch", () => {
  const T = "tests/test_site.py";
  const patches = (target) => [T, "():\n", `(monkeypatch):\n    monkeypatch.setattr("pages.${target}", str)\n`];
  cases(
    {
      "pages.py":
        "import webbrowser\ndef title(n):\n    return n\ndef show(n):\n    webbrowser.open(n)\n    return title(n)\n",
      [T]: 'import pages\ndef test_show():\n    assert pages.show(1) == "1"\n',
    },
    [
      ["of a function of the module weakens the check", `${WEAK} replaced`, patches("title")],
      ["of a library's function does not", "", patches("webbrowser.open")],
      ["of an object of the test does not", "", [T, "():\n", "():\n    page = pages.title(2)\n    page.name = str\n"]],
      ["of the whole library does not", "", patches("webbrowser")],
    ],
  );
});
