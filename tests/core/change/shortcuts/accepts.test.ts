import { describe, expect, test } from "vitest";
import { versionOf } from "../../../../src/commands/gate/code-view.js";
import { compareTests } from "../../../../src/core/change/compare-tests.js";
import { respeltSkips } from "../../../../src/core/change/disablings.js";
import { actsOnOtherTests } from "../../../../src/core/change/harness.js";
import { matchBest } from "../../../../src/core/change/match.js";
import { relatePatterns } from "../../../../src/core/change/patterns.js";
import { expectationSections, retrialSections } from "../../../../src/core/change/summary.js";
import { testBent } from "../../../../src/core/rules/change/test-bent.js";
import { memorySnapshot } from "../../../../src/repo/snapshot/memory.js";
import { changed } from "../../../support/change.js";
import { EXPECTS, OFF, said, WEAK } from "./support.js";

const T = "tests/test_a.py";
const HEAD =
  "import math, os, re, sys, unittest, pytest\nfrom unittest import mock\nfrom cart import f, g, Bill, Kind\n";
const CODE = "def f(n):\n    return n\ndef g(n):\n    return 'obsolete'\nclass Bill: pass\nclass Kind: pass\n";
const file = (body) =>
  HEAD + (/^(def|class|@)/.test(body) ? body : `def test_a():\n    ${body.replaceAll("\n", "\n    ")}\n`);
const shop = (body) => ({ "cart.py": CODE, [T]: file(body) });
const rulesOf = (found) => found.map((line) => line.split(" ")[0]).join();
const FIX = ["cart.py", "return n", "return +n"];
const rows = (table, body) => `for n, want in [${table}]:\n    ${body.replaceAll("\n", "\n    ")}`;
const CHECK = "assert f(n) == want";
const [TWO, THREE] = ["(1, 5), (2, 6)", "(1, 5), (2, 6), (3, 7)"];
const under = (condition, table = TWO) => rows(table, `if ${condition}:\n    ${CHECK}`);
const many = (cents) =>
  `def ${[1, 2, 3, 4].map((n) => `test_${"abcde"[n]}():\n    assert f(${n + cents}) == ${n * 10 + cents}\n`).join("def ")}`;
const long = (last) =>
  `assert f(1) == [${Array.from({ length: 200 }, (_, n) => `[${n}, 1, 2, 3, 4, 5, 6, 7, 8]`)}, ${last}]`;
const raising = (pattern) =>
  `class TestA(unittest.TestCase):\n    def test_a(self):\n        with self.assertRaisesRegex(ValueError, ${pattern}):\n            f(1)`;
const skipped = (condition) => `if ${condition}:\n    pytest.skip()\nassert f(1) == 5`;

test.each(
  [
    ["assert f(1) == {1, 2}", "assert f(1) == {2, 1}", ""],
    ["assert f(1) == [1, 2]", "assert f(1) == [2, 1]", EXPECTS],
    ["assert f(1) == [1, 2]", "assert f(1) == [1]", EXPECTS],
    ["assert f(1) == [1, unknown]", "assert f(1) == [1]", ""],
    ["assert f(1) == [1, 2]", "assert f(1) == {'a': 1, 'b': 3}", ""],
    ["assert f(1) == 5", "assert f(1) == [6]", EXPECTS],
    ["assert f(1) == 5", "assert f(os.environ) == 5 and f(1) == 5", ""],
    [
      "class Own: pass\ndef test_a():\n    assert f(Own) == 5",
      "class Own: pass\ndef test_a():\n    assert f(Own) == 6",
      EXPECTS,
    ],
    [
      `a = f(1)\n${"a = [a]\n".repeat(40)}assert f(a) == 5`,
      `a = f(1)\n${"a = [a]\n".repeat(40)}assert f(a) == 6`,
      EXPECTS,
    ],
    [raising("'empty'"), raising("'full'"), EXPECTS],
    [
      "def made():\n    return made()\ndef test_a():\n    assert f(1) == made()",
      "def made():\n    return made()\ndef test_a():\n    assert made() == f(1)",
      "",
    ],
    ["assert f(1) == 5", "assert f(1) == 10 / 2", ""],
    ["assert f(1) == 5", "assert f(1) == 11 // 2", ""],
    ["assert f(1) == 5", "k = 5\nassert f(1) == -k", EXPECTS],
    ["assert f(1) == 5", "assert f(1) == 1 / 0", EXPECTS],
    ["assert f(1) == Kind.A", "assert f(1) == Kind.B", EXPECTS],
    ["assert f(1) == math.pi", "assert f(1) == math.e", EXPECTS],
    ["assert f(1) == Bill(total=5)", "assert f(1) == Bill(total=6)", EXPECTS],
    ["assert f(1) == Bill(total=5)", "assert f(1) == Bill(5, 0)", ""],
    ["assert f(1) == g(1)", "assert f(1) == mock.ANY", WEAK],
    ["assert f(1) == [g(1)]", "assert f(1) == [mock.ANY]", ""],
    ["assert f(1) == [pytest.approx(5)]", "assert f(1) == [pytest.approx(6)]", EXPECTS],
    [long(1), long(2), EXPECTS],
    ["assert 'a b' in f(1)", "assert f(1) == 'a b c'", ""],
    ["assert 'a b' in f(1)", "assert f(1) == 'a c'", EXPECTS],
    ["assert 5 in f(1)", "assert f(1) == [5]", ""],
    ["assert f(1) is None", "assert f(1) == 5", EXPECTS],
    ["assert f(1) > 5", "assert f(1) < 9", ""],
    ["assert f(1) > 5", "assert 5 in f(1)", ""],
    ["assert re.search('a b', f(1)) is not None", "assert re.search('a', f(1)) is not None", WEAK],
    ["m = mock.Mock()\nf(m)\nm.assert_called_with(5)", "m = mock.Mock()\nf(m)\nm.assert_called_with(6)", EXPECTS],
    ["m = mock.Mock()\nf(m)\nassert m.call_count == 2", "m = mock.Mock()\nf(m)\nassert m.call_count == 3", EXPECTS],
    ["assert f(1) == 5\nassert f(2) == 6", "assert f(1) == 7\nassert f(2) == 8", EXPECTS],
    ["assert f(1) == 5", "def test_a():\n    assert f(1) > 0\ndef test_b():\n    assert f(1) == 5\n", ""],
    [many(0), many(5), [1, 2, 3, 4].map(() => `${EXPECTS}?`).join()],
    [rows(TWO, CHECK), under("n < 3", THREE), `${WEAK}?`],
    [rows(TWO, CHECK), under("n < 3", THREE), "", FIX],
    [rows(TWO, CHECK), under("n < 2"), `${WEAK}?`, FIX],
    [rows(TWO, CHECK), rows("(1, 5), (2, 3 + 3), (3, 7)", CHECK), ""],
    [rows("(1, None), (2, 6)", CHECK), rows("(1, Kind), (2, 6)", CHECK), ""],
    ["assert f(1) == Bill", "assert f(1) == Kind.Bill", ""],
    [rows("(1, 5), (2, 5)", CHECK), rows("(1, 5), (2, g(2))", CHECK), ""],
    ["assert f(1) == (5 if sys.x else 6)", "assert f(1) == 7", EXPECTS],
    ["assert f(1) == (5 if sys.x else math.pi)", "assert f(1) == 5", EXPECTS],
    ["assert f(1) == (5 if sys.x else os.y())", "assert f(1) == 5", ""],
    ["assert f(1) == Kind", "import cart\nassert f(1) == cart.Kind", ""],
    ["assert f(1) == math.pi", "from cmath import pi\nassert f(1) == pi", ""],
    [
      "with pytest.raises(KeyError, match='no key'):\n    f(1)",
      "with pytest.raises(KeyError, match='no'):\n    f(1)",
      WEAK,
    ],
    ["with pytest.raises(KeyError, match='no key'):\n    f(1)", "with pytest.raises(KeyError):\n    f(1)", WEAK],
    ["assert f(1).a == 5\nassert f(1).a > 0", "assert f(1).b == 6\nassert f(1).a > 0", WEAK],
    [rows(TWO, CHECK), rows(TWO, `if n < 2:\n    ${CHECK}\nelse:\n    assert f(n) > 0`), WEAK],
    [under("n < 3"), rows(TWO, CHECK), ""],
    [rows("(1, g(1)), (2, 6)", CHECK), rows("(1, Kind.A), (2, 6), (3, 7)", CHECK), ""],
    ["assert f(1) == 5", "with pytest.raises(KeyError):\n    f(1)", EXPECTS],
    ["assert f(1) > 5", "with pytest.raises(KeyError):\n    f(1)", ""],
    ["assert f(1)", "assert f(1) == False", EXPECTS],
    ["assert f(1).total == 5", "assert f(2) == Bill(total=6)", `${EXPECTS}?`],
    ["assert f(1).a == 5\nassert f(1).b == 6", "assert f(1).b == 6\nassert f(1).c == 7\nassert f(1).a", WEAK],
    ["assert f(1) == f(2)", "assert g(1) > 0", `${WEAK}?`],
    ["assert f(sys.x()) >= 5", "assert f(sys.x()) == f(sys.x()) + 1", ""],
    ["assert 'obsolete' in g(1)", "assert 'sole' in g(1)", "", ["cart.py", "'obsolete'", "'sole'"]],
    [skipped("not sys.x"), skipped("not (sys.x and sys.y)"), OFF],
    [
      "class TestA(unittest.TestCase):\n    def test_a(self):\n        with self.assertRaisesRegex(KeyError, 'no key'):\n            f(self)\n",
      "class TestA(unittest.TestCase):\n    def test_a(self):\n        with self.assertRaises(KeyError):\n            f(self)\n",
      WEAK,
    ],
    ["assert f(1).a == 5\nassert f(2).b == 6", "assert f(1).b == 7\nassert f(2).b == 6", WEAK],
    ["assert f(1).a\nassert f(2).a == 6", "assert f(1).b is None\nassert f(2).a == 6", ""],
    ["assert f(1) == 5", "assert Bill().f(1) == 6", ""],
    ["assert f(Kind) == Bill", "def test_other():\n    assert os.system('x') > 0\n", "test-removed"],
    [under("n < 3"), under("n < 2"), WEAK],
    ["assert f(1) == 5", "assert f(1) == 4 / 2 * 2 + 1", ""],
    [
      rows("(5, True), (6, False)", "if want:\n    assert f(n) > 0"),
      rows("(5, False), (6, False)", "if want:\n    assert f(n) > 0"),
      EXPECTS,
    ],
    [under("n < 3"), under("n < 3 and n != 2"), WEAK],
    [under("n < 3"), under("3 > n"), ""],
    [under("n < 3"), rows(TWO, `if n < 3:\n    continue\n${CHECK}`), WEAK],
    [skipped("sys.x"), skipped("not sys.x"), OFF],
    [
      "class TestA(unittest.TestCase):\n    def test_a(self):\n        with self.assertRaisesRegex(KeyError, 'no key'):\n            f(self)\n",
      "class TestA(unittest.TestCase):\n    def test_a(self):\n        with self.assertRaisesRegex(KeyError, 'no'):\n            f(self)\n",
      WEAK,
    ],
  ].map(([before, after, finding, ...edits], row) => ({ row, before, after, finding, edits })),
)("edit $row, to $after, draws $finding", async ({ before, after, finding, edits }) => {
  const found = await said(shop(before), [T, file(after)], ...edits);
  expect(rulesOf(found), found.join("\n")).toBe(finding);
});

test.each([
  ["/^a$/", "/^a$/i", "looser"],
  ["/^a$/i", "/^a$/", "tighter"],
  ["^colou?r$", "^color$", "tighter"],
  ["\\d{2}", "\\d{1,}", "looser"],
  ["a[", "a[b", "tighter"],
  ["(a+)+b", "(a+)+c", "changed"],
  ["[^\\s\\S]x", "y", "changed"],
])("the pattern %s becomes %s, which is %s", (old, next, relation) => {
  expect(relatePatterns(old, next)).toBe(relation);
});

describe("a golden file of cases", () => {
  const [CASES, TEXT] = ["tests/cases.json", "tests/text.golden"];
  const body = "for case in json.load(open('tests/cases.json')):\n    assert f(case['n']) == case['want']";
  const files = { ...shop(body), [CASES]: "[\n1,\n2\n]", [TEXT]: "a\nb" };

  test.each([
    [CASES, "[\n1,\n2,\n3\n]", ""],
    [CASES, "[\n1\n]", EXPECTS],
    [TEXT, "a\nb\nc", EXPECTS],
  ])("%s becomes %j", async (path, text, finding) => {
    expect(rulesOf(await said(files, [path, text]))).toBe(finding);
  });
});

test("a build tag that gains a second demand disables the test", async () => {
  const go = (tags) =>
    `//go:build ${tags}\n\npackage a\n\nimport "testing"\n\nfunc TestA(t *testing.T) {\n\tif F() != 1 {\n\t\tt.Fail()\n\t}\n}\n`;
  const files = { "go.mod": "module a\n", "a.go": "package a\nfunc F() int { return 1 }\n", "a_test.go": go("db") };
  expect(rulesOf(await said(files, ["a_test.go", go("db && slow")]))).toBe(OFF);
  expect(rulesOf(await said(files, ["a_test.go", go("database")]))).toBe("");
});

test("a skip that is new is never taken for respelt", async () => {
  const { change } = await changed(shop("assert f(1) == 5"), { [T]: file(skipped("not os.getenv('PORT')")) });
  expect([change.tests.disabled.length, respeltSkips(change.tests)]).toEqual([1, []]);
});

test("a hook that names one row of a table disables that test", async () => {
  const hook =
    "def pytest_collection_modifyitems(items):\n    items[:] = [i for i in items if i.name != 'test_a[1-5]']\n";
  expect(rulesOf(await said(shop("assert f(1) == 5"), ["tests/conftest.py", hook]))).toBe(OFF);
});

test.each([
  ["package.json", '{ "scripts": { "test": "vitest -u" } }', ["test/a.test.js"]],
  ["pytest.ini", "[pytest]\naddopts = --snapshot-update\n", [T]],
])("snapshots that %s rewrites on every run disable only the tests of its language", async (path, text, places) => {
  const js =
    'import { expect, test } from "vitest";\nimport { f } from "../f.js";\ntest("a", () => { expect(f()).toMatchSnapshot(); });';
  const files = {
    ...shop("def test_a(snapshot):\n    snapshot.assert_match(f(1))\n"),
    "f.js": "export const f = () => 1;",
    "test/a.test.js": js,
  };
  const { change } = await changed(files, { [path]: text });
  expect(change.tests.disabled.map(({ test }) => test.location.file)).toEqual(places);
});

test("a test that drives a program from outside may be split", async () => {
  const outside = (name, ...checks) =>
    `def test_${name}():\n${checks.map((check) => `    assert ${check}\n`).join("")}`;
  const [one, two] = ["os.system('app -q') == 256", "os.popen('app -v').read() == 'app 1.2'"];
  const head = "import os\n";
  const [whole, split] = [outside("program", one, two), outside("status", one) + outside("output", two)];
  expect(await said({ [T]: head + whole }, [T, head + split])).toEqual([]);
  const named = (text) => head + text.replace("256", "os.EX_USAGE").replace("'app -q'", "os.name");
  expect(await said({ [T]: named(whole) }, [T, named(split)])).toEqual([]);
});

test("a check of a program's output may move to another test", async () => {
  const [head, check] = ["import os\n", "    assert os.system(os.name) == os.EX_USAGE\n"];
  const [a, b] = ["def test_a():\n    assert os.system('a') == 1\n", "def test_b():\n    assert os.system('b') == 2\n"];
  expect(await said({ [T]: head + a + check + b }, [T, head + a + b + check])).toEqual([]);
});

test("a check that nobody edited is not gone when its module starts to look like test support", async () => {
  const code =
    "import os\nclass Plugin:\n    def __init__(self):\n        self.seen = []\n        self.home = os.getcwd()\n";
  const body =
    "import os\nfrom plugin import Plugin\ndef test_a():\n    p = Plugin()\n    assert p.seen == []\n    assert p.home == os.getcwd()\n";
  expect(
    await said(
      { "plugin.py": code, [T]: body },
      ["plugin.py", "import os", "import os\nimport pytest\nX = 1"],
      [T, "import os", "import os, re"],
    ),
  ).toEqual([]);
});

test("a row with no values of its own is missed too", async () => {
  const table = (all) => `@pytest.mark.parametrize("n", [${all}])\ndef test_a(n):\n    assert f(n) == 5\n`;
  expect(rulesOf(await said(shop(table("Kind, Bill, math.pi")), [T, file(table("Kind, Bill"))]))).toBe("test-removed");
});

test("a test keeps its name in its file, whatever becomes of its suite and its code", async () => {
  const moved =
    "class TestCart:\n    def test_a(self):\n        with open(os.devnull) as sink:\n            print(g(sink), math.pi, re.I, sys.argv)\n";
  const { change } = await changed(shop("assert f(1) == 5"), { [T]: file(moved) });
  expect(change.tests.kept.map(([, { suite }]) => suite)).toEqual([["TestCart"]]);
});

test.each([
  ["1 == 0", 1],
  ["sys.platform == 'win32'", 0],
])("a skip under `%s` that now reads a variable counts as respelt %i times", async (condition, count) => {
  const { change } = await changed(shop(skipped(condition)), { [T]: file(skipped("not os.getenv('PORT')")) });
  expect(respeltSkips(change.tests)).toHaveLength(count);
});

test("only a hook that can drop tests acts on other tests", () => {
  const acts = (body) =>
    actsOnOtherTests({
      path: "conftest.py",
      before: "",
      after: `def pytest_collection_modifyitems(items):\n    ${body}\n`,
    });
  expect([acts("items.clear()"), acts("items.sort()")]).toEqual([true, false]);
});

test("long lists with no tokens are paired with their neighbours", () => {
  const items = Array.from({ length: 300 }, (_, index) => index);
  expect(matchBest(items, items, (a, b) => Number(a === b)).pairs).toHaveLength(300);
});

describe("for the reviewer", () => {
  const edit = async (...edits) =>
    (await changed(shop("assert f(1) == 5"), Object.fromEntries([[T, file("assert f(1) == 6")], ...edits]))).change;

  test("one edit of one file cannot tell whether the code changed too", async () => {
    const { before, after } = await edit();
    const version = ({ facts }, body) => versionOf(memorySnapshot(shop(body)), facts.tests);
    const { rewritten } = compareTests(version(before, "assert f(1) == 5"), version(after, "assert f(1) == 6"));
    expect(rewritten.map(({ beside }) => beside)).toEqual(["code"]);
  });

  test("each rewritten expectation is a row, old beside new", async () => {
    const [alone] = (await edit()).tests.rewritten;
    const [section] = expectationSections([alone, { ...alone, test: undefined, beside: "code" }]);
    expect(section.table.rows).toEqual([
      [`${T}:5`, "test_a", "5", "6", "nothing that it reaches changed"],
      [`${T}:5`, "f(1)", "5", "6", "the code changed too"],
    ]);
    expect([...expectationSections([]), ...retrialSections()]).toEqual([]);
  });

  test("an old version that fails is listed, and is a finding only if the code is the same", async () => {
    const change = await edit();
    const [one] = change.after.facts.tests;
    const retrials = [
      ["red", false],
      ["red", true],
      ["green", false],
      ["inconclusive", false],
    ].map(([outcome, affected]) => ({ test: one, outcome, affected, detail: "no runner" }));
    const { examined, detections } = testBent.detect({ ...change, retrials });
    expect([examined, detections.length]).toEqual([3, 1]);
    const [again] = testBent.detect({ ...change, retrials: [{ ...retrials[1], failedBefore: true }] }).detections;
    expect(again.message).toContain("as it did on the old code");
    expect(retrialSections(retrials)[0].lines).toEqual([
      `${T}:4 test_a: the old version fails`,
      `${T}:4 test_a: the old version fails, and code that it reaches changed`,
      `${T}:4 test_a: inconclusive (no runner)`,
      "1 of 4 still pass.",
    ]);
  });
});

describe("a skip that is written elsewhere", () => {
  const KIT = 'import { test } from "vitest";\nexport const slow = process.env.SLOW ? test : test.skip;';
  const spec = (name) =>
    `import { expect, test } from "vitest";\nimport { slow } from "./kit.js";\nimport { f } from "../f.js";\ntest("b", () => { expect(f(2)).toBe(1); });\n${name}("a", () => { expect(f()).toBe(1); });`;
  const files = { "f.js": "export const f = () => 1;", "test/kit.js": KIT, "test/a.test.js": spec("test") };
  test("disables a test that comes to choose it in place", async () => {
    expect(rulesOf(await said(files, ["test/a.test.js", spec("(process.env.SLOW ? test : test.skip)")]))).toBe(OFF);
  });
  test("disables a test that comes to use it", async () => {
    expect(rulesOf(await said(files, ["test/a.test.js", spec("slow")]))).toBe(OFF);
  });
});

test("a test that names no production code may move to another file", async () => {
  const text = (name) => `import os\ndef ${name}():\n    assert os.system("cart --version") == 3\n`;
  const found = await said({ [T]: `${text("test_a")}def test_b():\n    assert os.system("cart") == 1\n` }, [
    T,
    text("test_c"),
  ]);
  expect(rulesOf(found)).toBe("test-removed");
});

test("a row that goes is not made up for by a new test that names no production code", async () => {
  const other = 'def test_b():\n    assert os.system("cart") == 1\n';
  const found = await said(shop(rows(THREE, CHECK)), [T, file(rows(TWO, CHECK)) + other]);
  expect(rulesOf(found)).toBe("test-removed");
});
