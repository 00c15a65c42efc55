import { describe, expect, test } from "vitest";
import { openCondition, requireCondition } from "../../../src/core/fix/conditions.js";
import { edited, linesOf, textOf } from "../../../src/core/fix/lines.js";
import { revivalsOf, unfocusing } from "../../../src/core/fix/revive.js";
import { sitesOf, unitOf } from "../../../src/core/fix/site.js";
import { bodyAfter, golang, js, py, read, rs } from "./support.js";

async function revived(files) {
  const { code } = await read(files);
  const edits = revivalsOf(code, unitOf(code)?.start).flatMap((revival) => revival.edits);
  return edits.length > 0 ? bodyAfter(code, edits) : undefined;
}

const UNITTEST = {
  head: "import unittest\nclass TestFare(unittest.TestCase):\n",
  opening: "    def test_fare(self):",
  indent: "        ",
};
const MOCK = { head: "from unittest.mock import Mock\n" };
const PAID = "bank = Mock()\npay(bank)\n";
const ASYNC = { opening: 'test("fare", async () => {' };

describe("a check whose meaning is plain is revived", () => {
  test.each([
    [
      "a promise that nobody awaits",
      js("expect(load(5)).resolves.toBe(450);", ASYNC),
      "await expect(load(5)).resolves.toBe(450);",
    ],
    [
      "a swallowing catch beside a real check",
      js("expect(fare(1)).toBe(290);\ntry {\n  expect(fare(5)).toBe(450);\n} catch {}"),
      "expect(fare(1)).toBe(290);\nexpect(fare(5)).toBe(450);",
    ],
    [
      "a matcher that is not called",
      js("expect(quote(5).cents > 1).toBeTruthy;"),
      "expect(quote(5).cents > 1).toBeTruthy();",
    ],
    ["a comparison with no matcher", js("expect(fare(5) === 450);"), "expect(fare(5) === 450).toBe(true);"],
    ["a dropped comparison", py("fare(5) == 450"), "assert fare(5) == 450"],
    ["a dropped match", rs('matches!(parse("a"), Ok(1));'), 'assert!(matches!(parse("a"), Ok(1)));'],
    ["a dropped match of a variant", rs("matches!(fare(1), Zone::Inner);"), "assert!(matches!(fare(1), Zone::Inner));"],
    ["a dropped comparison in Rust", rs("fare(5) == 450;"), "assert!(fare(5) == 450);"],
    [
      "an expected value given as the message",
      py("self.assertTrue(fare(5), 450)", UNITTEST),
      "self.assertEqual(fare(5), 450)",
    ],
    ["an expected value after a comma", py("assert fare(5), 450"), "assert fare(5) == 450"],
    [
      "a mock assertion with no prefix",
      py(`${PAID}bank.charge.called_once_with(5)`, MOCK),
      `${PAID}bank.charge.assert_called_once_with(5)`,
    ],
    [
      "such an assertion behind `assert`",
      py(`${PAID}assert bank.charge.called_with(5)`, MOCK),
      `${PAID}bank.charge.assert_called_with(5)`,
    ],
    [
      "a mismatch that is only logged",
      golang('if got := Fare(5); got != 450 {\n\tt.Logf("got %d", got)\n}'),
      'if got := Fare(5); got != 450 {\n\tt.Errorf("got %d", got)\n}',
    ],
    [
      "a swallowing catch",
      js("try {\n  // Five.\n  expect(fare(5)).toBe(450);\n} catch {}"),
      "// Five.\nexpect(fare(5)).toBe(450);",
    ],
    [
      "a swallowing except, around a string of several lines",
      py('try:\n    note = """a\n    b"""\n    assert fare(5) == 450\nexcept Exception:\n    pass'),
      'note = """a\n    b"""\nassert fare(5) == 450',
    ],
    [
      "a swallowing except before finally",
      py("try:\n    assert fare(5) == 450\nexcept Exception:\n    pass\nfinally:\n    print(1)"),
      "try:\n    assert fare(5) == 450\nfinally:\n    print(1)",
    ],
    [
      "a handler around a call that reaches the code through a library",
      py('try:\n    resolve("/fares/")\nexcept Exception:\n    pass', { head: "from django.urls import resolve\n" }),
      'resolve("/fares/")',
    ],
    ["a handler around the only call", py("try:\n    fare(5)\nexcept Exception:\n    pass"), "fare(5)"],
    [
      "a block that suppresses failures",
      py("with suppress(Exception):\n    assert fare(5) == 450", { head: "from contextlib import suppress\n" }),
      "assert fare(5) == 450",
    ],
    [
      "a bare recover",
      golang('defer func() { recover() }()\nif Fare(5) != 450 {\n\tpanic("wrong")\n}'),
      'if Fare(5) != 450 {\n\tpanic("wrong")\n}',
    ],
    [
      "the handler first, where a check in it needs an edit too",
      js("try {\n  expect(fare(5)).toBe(450);\n} catch {\n  expect(fare(1) === 1);\n}"),
      "expect(fare(5)).toBe(450);",
    ],
  ])("%s", async (_name, files, expected) => {
    expect(await revived(files)).toBe(expected);
  });

  test("a test that gets an await becomes async", async () => {
    const { code, text } = await read(js("expect(load(5)).resolves.toBe(450);"));
    const [{ edits }] = revivalsOf(code, undefined);
    expect(textOf(edited(linesOf(text), edits))).toContain('test("fare", async () => {\n  await expect(load(5))');
  });
});

describe("a check is left alone when its meaning is not plain", () => {
  test.each([
    ["a check that works", js("expect(fare(5)).toBe(450);")],
    ["a test that takes `done`", js("expect(load(5)).resolves.toBe(450);", { opening: 'test("fare", (done) => {' })],
    ["a promise in a callback", js("[5].forEach((km) => {\n  expect(load(km)).resolves.toBe(450);\n});")],
    ["a dropped comparison beside another statement", py("fare(5) == 450; print(1)")],
    ["a mismatch that goes to standard output", golang('if Fare(5) != 450 {\n\tfmt.Println("wrong")\n}', '\t"fmt"\n')],
    [
      "a handler that checks something else, and swallows a second check",
      js(
        "try {\n  expect(fare(5)).toBe(450);\n} catch (error) {\n  expect(fare(1)).toBe(290);\n  return;\n}\nexpect(fare(2)).toBeDefined();",
      ),
    ],
    ["a dropped condition that may be there for its effect", js("fare(5) === 450 && fare(1) === 290;")],
    ["a value with no matcher", js("expect(fare(5));")],
    ["a logged error, which may be expected", golang('if err := Save(5); err != nil {\n\tt.Logf("%v", err)\n}')],
    ["a log with an else", golang('if Fare(5) != 450 {\n\tt.Log("a")\n} else {\n\tt.Log("b")\n}')],
    ["a try with an else", py("try:\n    assert fare(5) == 450\nexcept Exception:\n    pass\nelse:\n    print(1)")],
    [
      "a handler that skips where an optional module is missing",
      py(
        "try:\n    import maps\n    assert fare(5) == 450\nexcept (ImportError, Exception):\n    pytest.skip('no maps')",
        { head: "import pytest\n" },
      ),
    ],
    ["a try on one line", js("try { expect(fare(5)).toBe(450); } catch {}")],
    [
      "a block whose variable would clash",
      js("const a = 1;\ntry {\n  const a = fare(5);\n  expect(a).toBe(450);\n} catch {}"),
    ],
    [
      "a handler that checks the error",
      js("try {\n  expect(fare(5)).toBe(450);\n} catch {\n  expect(fare(1)).toBe(290);\n}"),
    ],
    ["a misspelt assertion whose value is used", py(`${PAID}assert not bank.charge.called_with(6)`, MOCK)],
    [
      "a message in a library with no comparison for it",
      js("assert(fare(5), 450);", { head: 'import assert from "node:assert";\n' }),
    ],
    ["a check in a helper", js("check(fare(5));", { head: "function check(cents) { expect(cents === 450); }\n" })],
    [
      "a recover that does more",
      golang('defer func() { t.Log(recover()) }()\nif Fare(5) != 450 {\n\tpanic("wrong")\n}'),
    ],
    [
      "a suppressing block with a second manager",
      py('with suppress(Exception), open("a"):\n    assert fare(5) == 450', {
        head: "from contextlib import suppress\n",
      }),
    ],
  ])("%s", async (_name, files) => {
    expect(await revived(files)).toBeUndefined();
  });
});

test.each([
  ["test.only", "test"],
  ["fit", "it"],
  ["test.concurrent.only", "test.concurrent"],

  ["test", undefined],
])("the focus marker of %s is taken away, and nothing else", async (opener, expected) => {
  const { test: facts, text, writer } = await read(js("fare(1);", { opening: `${opener}("fare", () => {` }));
  const edit = unfocusing(facts, text, writer);
  expect(edit && /^(.*)\("fare"/m.exec(textOf(edited(linesOf(text), [edit])))[1]).toBe(expected);
});

test("the focus marker of a suite is found above its test, past a neighbour", async () => {
  const text = 'fdescribe("a", () => {\n  fit("b", () => {});\n\n  it("c", () => {});\n});\n';
  const { tests, writer } = await read({ ...js(""), "a.test.js": text });
  expect(unfocusing(tests[1], text, writer)).toEqual({ start: 0, end: 9, text: "describe" });
});

test.each([
  ["an alternative that is always true", py("assert fare(5) == 450 or True"), "assert fare(5) == 450"],
  ["one after brackets", js("expect((fare(5) === 450) || true).toBe(true);"), "expect((fare(5) === 450)).toBe(true);"],
  ["not one that is another constant", py("assert fare(5) == 450 or 1"), undefined],
  [
    "a logged search",
    golang(
      'q, _ := Parse("a")\nif !strings.Contains(fmt.Sprint(q), "1") {\n\tt.Log("no 1")\n}',
      '\t"fmt"\n\t"strings"\n',
    ),
    'q, _ := Parse("a")\nif !strings.Contains(fmt.Sprint(q), "1") {\n\tt.Error("no 1")\n}',
  ],
])("%s is revived", async (_name, files, expected) => {
  expect(await revived(files)).toBe(expected);
});

test.each([
  [
    "a condition that the test's object is there",
    golang('q, _ := Parse("a")\nif q != nil {\n\t_ = q.Add(1)\n}'),
    'q, _ := Parse("a")\nif q == nil {\n\tt.Fatal("q is nil")\n}\n_ = q.Add(1)',
  ],
  [
    "the same in Python",
    py("q = quote(5)\nif q is not None:\n    r = fare(q)\n    assert r is not None"),
    "q = quote(5)\nassert q is not None\nr = fare(q)\nassert r is not None",
  ],
  ["not one that it is missing", py("q = quote(5)\nif q is None:\n    assert fare(1) is not None"), undefined],
  ["not one on a setting", py("q = DEBUG\nif q is not None:\n    assert fare(1) is not None"), undefined],
  ["not one on a field", py("q = quote(5)\nif q.on is not None:\n    assert fare(1) is not None"), undefined],
  ["not one on its truth", py("q = quote(5)\nif q:\n    assert fare(1) is not None"), undefined],
  ["not one with another branch", py("q = quote(5)\nif q is not None:\n    fare(1)\nelse:\n    fare(2)"), undefined],
  [
    "one that spares a result its checks",
    js("const r = quote(5);\nexpect(r).toBeDefined();\nif (r.length > 0) {\n  expect(r[0]).toBeDefined();\n}"),
    "const r = quote(5);\nexpect(r).toBeDefined();\nexpect(r.length > 0).toBe(true);\nexpect(r[0]).toBeDefined();",
  ],
  [
    "one that is a call",
    py("r = quote(5)\nassert r is not None\nif isinstance(r, list):\n    assert r[0]"),
    "r = quote(5)\nassert r is not None\nassert isinstance(r, list)\nassert r[0]",
  ],
  ["not one with no check", py("r = quote(5)\nassert r is not None\nif len(r) > 0:\n    print(r)"), undefined],
  ["not one on a line with its body", py("r = quote(5)\nassert r is not None\nif len(r) > 0: assert r[0]"), undefined],
  ["not where there is none", py("assert fare(1) is not None"), undefined],
  [
    "one that it has a method",
    py('q = quote(5)\nif hasattr(q, "total"):\n    assert fare(q) is not None'),
    'q = quote(5)\nassert hasattr(q, "total")\nassert fare(q) is not None',
  ],
])("of the conditions around the unit, this is asserted: %s", async (_name, files, expected) => {
  const { code } = await read(files);
  const revival = requireCondition(code, sitesOf(code).at(-1));
  expect(revival && bodyAfter(code, revival.edits)).toBe(expected);
});

test.each([
  ["if err := Save(1); err != nil {\n\tt.Log(err)\n}", "err := Save(1)\nif err != nil {\n\tt.Log(err)\n}"],
  [
    'err := Save(2)\nt.Log(err)\nif _, err := Parse("a"); err != nil {\n\t_ = err\n}',
    'err := Save(2)\nt.Log(err)\n_, err = Parse("a")\nif err != nil {\n\t_ = err\n}',
  ],
  ["if err := Save(1); err != nil {\n\tt.Fatal(err)\n}", undefined],
  ["_ = Save(1)", undefined],
  ["Save(1)", undefined],
])("a call is taken out of a Go condition that only logs: %j", async (body, expected) => {
  const { code } = await read(golang(body));
  const revival = openCondition(code, code.text.search(/Save\(1|Parse/));
  expect(revival && bodyAfter(code, revival.edits)).toBe(expected);
});
