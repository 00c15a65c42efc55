import { describe, expect, test } from "vitest";
import { pinsOf } from "../../../src/core/fix/rank.js";
import { Steadiness } from "../../../src/core/fix/steady.js";
import { SURROUNDINGS, seen, WRITERS } from "./support.js";

/** It accounts for any number and any short list. */
const INPUT = { texts: [], given: [], numbers: [], size: 8, hasArguments: true, plain: [5] };

/** The pins as Python would spell them, for values that are seen once in each run. */
function pinned(runs, { name = "test_it", code = "", writer = WRITERS.python } = {}) {
  const taste = {
    steadiness: new Steadiness(SURROUNDINGS, code),
    writer,
    name,
    code,
    fields: [],
    usual: [],
    source: code,
    input: INPUT,
    peers: [],
  };
  const setting = { library: "pytest", file: "t.py", source: "", before: "", column: 0, indent: "  " };
  const pins = pinsOf(
    runs.map((value) => seen(value, true)),
    taste,
  );
  return WRITERS.python.assertions("r", pins, setting)[0].lines.map((line) => line.replace("assert ", ""));
}

const OTHER = { is: "other" };
const error = (value) => ({ is: "error", value });

describe("what is pinned of a steady value", () => {
  test.each([
    ["a small value, whole", { a: 1, b: [true, null] }, ['r == {"a": 1, "b": [True, None]}']],
    [
      "a decimal by its text, and never inside a literal",
      [{ is: "text", value: "4.50", isRendered: true }],
      ["len(r) == 1", 'str(r[0]) == "4.50"'],
    ],
    ["an empty list", [], ["r == []"]],
    ["no hole that a fixture left in a text", "Alert for the scouts:  \n", ['"Alert for the scouts" in r']],
    ["nothing of a text that holds a mock", "Dear <MagicMock name='mock.client' id='1'>, welcome", []],
    ["no piece of what an object prints", { is: "text", value: "Size 5 ".repeat(20), isRendered: true }, []],
    ["no wording beside other fields", { a: 1, hint: "Try the other door", f: OTHER }, ['r["a"] == 1']],
    [
      "wording, if there is nothing else",
      { hint: "Try the other door", f: OTHER },
      ['r["hint"] == "Try the other door"'],
    ],
    [
      "one text of an object that was passed through",
      { user: { name: "kim", city: "Oslo", f: OTHER }, total: 5 },
      ['r["user"]["name"] == "kim"', 'r["total"] == 5'],
    ],
    ["the first clause of a message", "Preview mode: nothing is changed", ['"Preview mode" in r']],
    ["the first clause in Chinese", "预览模式 — 只分析，不修改文件", ['"预览模式" in r']],
    ["all of a message with a number", "Total to pay: 450 cents", ['r == "Total to pay: 450 cents"']],
    [
      "no empty field beside a full one that cannot be read",
      { notes: [], nodes: { is: "map", size: 70, entries: [] } },
      [],
    ],
    ["an empty field beside other empty ones", { a: 0, tally: { b: 0 }, f: OTHER }, ['r["tally"] == {"b": 0}']],
    ["an empty field beside a full one that is all ids", { notes: [], ids: [1, 2] }, []],
    ["no mark that stands for a missing value", "Update the calls:\n  ?:?", ['"Update the calls" in r']],
    ["a question", "Is it far?", ['r == "Is it far?"']],
    ["no line that decorates a text", "Synced the rides ------------\n", ['"Synced the rides" in r']],
    ["two entries of an empty tally", { a: 0, b: 0, c: 0, d: 0 }, ['r["a"] == 0', 'r["b"] == 0']],
    ["the parts of a tuple, and not its length", { ...seen([1, OTHER]), form: "tuple" }, ["r[0] == 1"]],
    ["two fields of a value with nothing in it", { a: 0, b: 0, c: 0, f: OTHER }, ['r["a"] == 0', 'r["b"] == 0']],
    [
      "a few fields of a large one",
      { a: 1, b: 2, c: 3, d: 4, e: 5, f: OTHER },
      ['r["a"] == 1', 'r["b"] == 2', 'r["c"] == 3', 'r["d"] == 4'],
    ],
    [
      "filled fields before blank ones",
      { a: 0, b: "", c: null, d: [], e: 5, f: 6, g: OTHER },
      ['r["e"] == 5', 'r["f"] == 6'],
    ],
    ["the length before an item", [{ a: 1, f: OTHER }, { a: 2 }, { a: 3 }], ["len(r) == 3", 'r[0]["a"] == 1']],
    ["no text that is all id", { a: 1, b: "550e8400e29b" }, ['r["a"] == 1']],
    ["no size of a map with nothing else to show", { f: OTHER }, []],
    ["nothing deeper than three steps", { a: { b: { c: { d: 1, f: OTHER } } } }, []],
    ["a float to a few digits", 1 / 3, ["r == pytest.approx(0.3333, abs=1e-3)"]],
    ["no float that rounds to nothing", 1e-9, []],
    [
      "a long text as far as a clause ends",
      "No zones are set up for this city. Add the first of them with the zones command",
      ['"No zones are set up for this city" in r'],
    ],
    ["the start of a long text", `Dear customer, ${"x".repeat(70)}`, ['"Dear customer" in r']],
    [
      "an error's own words, without its cause",
      error("cannot price the ride: no such file"),
      ['"cannot price the ride" in str(r)'],
    ],
    ["more of an error whose own words are few", error("fare: too short"), ['"fare: too short" in str(r)']],
    ["a set, whatever its order", { ...seen([10, 9]), form: "set" }, ["r == {9, 10}"]],
    ["a tuple in its order", { ...seen(["b", "a"]), form: "tuple" }, ['r == ("b", "a")']],
    ["a few texts in any order, since they may come from a set", ["b", "a"], ['sorted(r) == ["a", "b"]']],
    ["a member of an enum", { is: "variant", value: "INNER", type: "Zone" }, ['r.name == "INNER"']],
    ["no member that holds a path", { is: "variant", value: 'File("/tmp/a")' }, []],
    ["nothing of a function", OTHER, []],
  ])("%s", (_name, value, expected) => {
    expect(pinned([value, value])).toEqual(expected);
  });

  test("texts keep the order in which the test wrote them", () => {
    expect(pinned([["b", "a"]], { code: 'f("b", "a")' })).toEqual(['r == ["b", "a"]']);
  });

  test("the fields that the test names or reads come first", () => {
    const value = { a: 1, b: 2, c: 3, d: 4, discount: 5, tax: 6, who: "Kim", f: OTHER };
    const lines = pinned([value], { name: "test_discount", code: 'r = f("Kim")\nr["tax"]' });
    expect(lines).toEqual(['r["a"] == 1', 'r["discount"] == 5', 'r["tax"] == 6', 'r["who"] == "Kim"']);
  });

  test("an item is read only after the length of its list, even where that is not among the best", () => {
    const value = { a: [{ taxA: 1, taxB: 2, taxC: 3, taxD: 4, f: OTHER }], b: [OTHER] };
    const lines = pinned([value], { name: "test_tax_a_tax_b_tax_c_tax_d", code: "r.taxA + r.taxB + r.taxC + r.taxD" });
    expect(lines).toEqual([
      'len(r["a"]) == 1',
      ...["A", "B", "C", "D"].map((key, at) => `r["a"][0]["tax${key}"] == ${at + 1}`),
    ]);
  });

  test("a private field of Go is pinned only if the file reads it", () => {
    const value = {
      is: "object",
      entries: [
        ["size", seen(1)],
        ["cache", seen(2)],
      ],
    };
    expect(pinned([value], { writer: WRITERS.go, code: "q.size" })).toEqual(["r.size == 1"]);
  });
});

describe("what differs between runs is left out", () => {
  test.each([
    [
      "a field",
      [
        { a: 1, b: 2 },
        { a: 1, b: 3 },
      ],
      ['r["a"] == 1'],
    ],
    ["a field that only one run has", [{ a: 1, b: 2 }, { a: 1 }], ['r["a"] == 1']],
    [
      "the order",
      [
        [1, 2],
        [2, 1],
      ],
      ["sorted(r) == [1, 2]"],
    ],
    ["the items of a list whose length differs", [[1], [1, 2]], []],
    ["the kind of value", [1, "1"], []],
    ["the end of a text", ["order accepted as 17", "order accepted as 18"], ['"order accepted as" in r']],
  ])("%s", (_name, runs, expected) => {
    expect(pinned(runs)).toEqual(expected);
  });
});

describe("what may differ elsewhere, or is a secret, is left out though every run saw it", () => {
  const steadiness = new Steadiness(SURROUNDINGS, 'f("2030-01-02", "ada lovelace", 2031)');

  test.each([
    "550e8400-e29b-41d4-a716-446655440000",
    "2030-06-15",
    "12:30",
    "15/06/30",
    "tariff-4-19990929",
    "took 12ms",
    "localhost:43121",
    "/tmp/pytest-1/a",
    "in /srv/work/shop/a",
    "hunter2-from-env",
    "sk-live-abc",
    "postgres://u:p@db",
    "aB3dE5fG7hI9jK1lM3nO5p",
    "<MagicMock name>",
    "\ud800",
  ])("the text %j", (text) => {
    expect(steadiness.allowsText(text)).toBe(false);
  });

  test.each(["1999-12-31", "2030-01-02", "/api/users", "canada", "ada", "v1.2.3", "deadbeef"])("but not %j", (text) => {
    expect(steadiness.allowsText(text)).toBe(true);
  });

  test("a number near the clock or the year, unless the test wrote it", () => {
    const numbers = [SURROUNDINGS.now, SURROUNDINGS.now / 1000 + 3600, 2029, 2031, 450];
    expect(numbers.map((number) => steadiness.allowsNumber(String(number)))).toEqual([false, false, false, true, true]);
    expect(pinned([2029])).toEqual([]);
    expect(pinned([[2029]])).toEqual(["len(r) == 1"]);
  });

  test("a field whose name says so, unless it holds what the test passed in", () => {
    const value = { id: 1, createdAt: 5, apiKey: "abc", userId: "u1", token: null, paid: 3 };
    expect(pinned([value], { code: 'f("u1")' })).toEqual(['r["userId"] == "u1"', 'r["paid"] == 3']);
  });
});
