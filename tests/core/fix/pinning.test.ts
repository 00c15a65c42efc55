import { describe, expect, test } from "vitest";
import { pinningsOf } from "../../../src/core/fix/pinning.js";
import { probing } from "../../../src/core/fix/placing.js";
import { sitesOf } from "../../../src/core/fix/site.js";
import { bodyAfter, golang, js, pin, py, read, rs, SURROUNDINGS, seen } from "./support.js";

const SUCCESS = { is: "success" };
const OTHER = { is: "other" };
const int = (value) => ({ is: "number", value: String(value), type: "int" });
const QUOTE = {
  is: "object",
  entries: [
    ["Cents", int(450)],
    ["cache", int(3)],
  ],
};
const fails = (condition, call) => `if ${condition} {\n\tt.${call}\n}`;
const WANT_CENTS = (name) => fails(`${name}.Cents != 450`, `Errorf("${name}.Cents = %v, want 450", ${name}.Cents)`);
const WANT_FARE = (name) => fails(`${name} != 450`, `Errorf("${name} = %v, want 450", ${name})`);
const NO_ERROR = fails("err != nil", 'Fatalf("unexpected error: %v", err)');

describe("an assertion goes where the test gets the value, and its guards stay", () => {
  test.each([
    [
      "below the guard",
      js("const q = quote(5);\nexpect(q).toBeDefined(); // here\nfare(1).toFixed();"),
      [[{ cents: 450 }], [OTHER]],
      "const q = quote(5);\nexpect(q).toBeDefined(); // here\nexpect(q).toEqual({ cents: 450 });\nfare(1).toFixed();",
    ],
    [
      "on a call that is taken out of its check",
      js("expect(fare(5)).toBeDefined();"),
      [[450]],
      "const result = fare(5);\nexpect(result).toBeDefined();\nexpect(result).toBe(450);",
    ],
    [
      "under a name that is free",
      js("const result = 5;\nexpect(await load(result)).toBeDefined();", { opening: 'test("fare", async () => {' }),
      [[450]],
      "const result = 5;\nconst result2 = await load(result);\nexpect(result2).toBeDefined();\nexpect(result2).toBe(450);",
    ],
    [
      "for each value that is only checked to be there",
      js("const a = fare(5);\nconst b = fare(1);\nexpect(a).toBeDefined();\nexpect(b).toBeDefined();"),
      [[450], [290]],
      "const a = fare(5);\nconst b = fare(1);\nexpect(a).toBeDefined();\nexpect(b).toBeDefined();\nexpect(a).toBe(450);\nexpect(b).toBe(290);",
    ],
    [
      "on a field with a default",
      js("const { cents = 0 } = quote(5);\nexpect(cents).toBeDefined();"),
      [[450]],
      "const { cents = 0 } = quote(5);\nexpect(cents).toBeDefined();\nexpect(cents).toBe(450);",
    ],
    [
      "on a nested pattern",
      js("const { a: { cents } } = quote(5);\nexpect(cents).toBeDefined();"),
      [[450]],
      "const { a: { cents } } = quote(5);\nexpect(cents).toBeDefined();\nexpect(cents).toBe(450);",
    ],
    [
      "on a method whose name is computed",
      js("const key = String(450);\nconst a = quote(5)[key]();\nexpect(a).toBeDefined();"),
      [[450]],
      "const key = String(450);\nconst a = quote(5)[key]();\nexpect(a).toBeDefined();\nexpect(a).toBe(450);",
    ],
    [
      "in the library that the file uses most",
      js(
        "const a = fare(5);\nconsole.log(a);\n});\ntest('b', () => {\nassert.ok(fare(1) > 1);\nexpect(fare(1)).toBe(290);\nexpect(fare(2)).toBe(330);",
        { head: 'import assert from "node:assert";\n' },
      ),
      [[450]],
      "const a = fare(5);\nconsole.log(a);\nexpect(a).toBe(450);",
    ],
    [
      "with a variable of its own in each block",
      golang('_ = Fare(5)\nt.Run("a", func(t *testing.T) {\n\t_ = Fare(5)\n})'),
      [[int(450)], [int(450)]],
      `gotFare := Fare(5)\n${WANT_FARE("gotFare")}\nt.Run("a", func(t *testing.T) {\n${`gotFare2 := Fare(5)\n${WANT_FARE("gotFare2")}`.replace(/^/gm, "\t")}\n})`,
    ],
    [
      "on a method's result",
      golang("q := &Quote{}\n_ = q.Add(1)"),
      [[int(450)]],
      `q := &Quote{}\ngot := q.Add(1)\n${WANT_FARE("got")}`,
    ],
    [
      "on a destructured field",
      js("const { cents } = quote(5);\nexpect(cents).toBeDefined();"),
      [[450]],
      "const { cents } = quote(5);\nexpect(cents).toBeDefined();\nexpect(cents).toBe(450);",
    ],
    ["on a variable that was marked as unused", js("const _total = fare(5);"), [[450]], "expect(fare(5)).toBe(450);"],
    [
      "on a field that holds the result",
      js("globalThis.a = fare(5);\nexpect(globalThis.a).toBeDefined();"),
      [[450]],
      "globalThis.a = fare(5);\nexpect(globalThis.a).toBeDefined();\nexpect(globalThis.a).toBe(450);",
    ],
    [
      "before the name gets another value",
      py("a = fare(5)\nassert a is not None\na = 1\nprint(a)"),
      [[450]],
      "a = fare(5)\nassert a is not None\nassert a == 450\na = 1\nprint(a)",
    ],
    [
      "after the `with` block",
      py('with open("a"):\n    a = fare(5)\nassert a is not None'),
      [[450]],
      'with open("a"):\n    a = fare(5)\nassert a is not None\nassert a == 450',
    ],
    [
      "on a list, and not on its length as well",
      py("a = quote(5)\nassert len(a) >= 0"),
      [[[1]], [1]],
      "a = quote(5)\nassert a == [1]",
    ],
    [
      "inside a block before what follows that block",
      py('a = fare(5)\nwith open("a"):\n    b = fare(1)\n    assert a is not None\n    assert b is not None'),
      [[450], [290]],
      'a = fare(5)\nwith open("a"):\n    b = fare(1)\n    assert a is not None\n    assert b is not None\n    assert b == 290\nassert a == 450',
    ],
    [
      "not on an input of a block that holds the check",
      py('a = fare(5)\nwith open("290"):\n    b = fare(a)\n    assert b is not None'),
      [[290], [1]],
      'a = fare(5)\nwith open("290"):\n    b = fare(a)\n    assert b is not None\n    assert b == 290',
    ],
    ["after a print", py("a = fare(5)\nprint(a)"), [[450]], "a = fare(5)\nprint(a)\nassert a == 450"],
    ["before a return", py("a = fare(5)\nreturn a"), [[450]], "a = fare(5)\nassert a == 450\nreturn a"],
    [
      "in the place of a blank assignment",
      golang("total := Fare(5)\n_ = total // unused"),
      [[int(450)]],
      `total := Fare(5)\n${WANT_FARE("total")}`,
    ],
    ["on a result that was thrown away", golang("_ = Fare(5)"), [[int(450)]], `got := Fare(5)\n${WANT_FARE("got")}`],
    [
      "on the error first, and on no private field",
      golang('_, _ = Parse("450")'),
      [[QUOTE, SUCCESS]],
      `got, err := Parse("450")\n${NO_ERROR}\n${WANT_CENTS("got")}`,
    ],
    [
      "not on an error that is checked already",
      golang(`q, err := Parse("450")\n${NO_ERROR}\n_ = q`),
      [[QUOTE, SUCCESS]],
      `q, err := Parse("450")\n${NO_ERROR}\n${WANT_CENTS("q")}`,
    ],
    [
      "in the place of a logged error and its return",
      golang('q, err := Parse("450")\nif err != nil {\n\tt.Log(err)\n\treturn\n}\n_ = q'),
      [[QUOTE, SUCCESS]],
      `q, err := Parse("450")\n${NO_ERROR}\n${WANT_CENTS("q")}\n_ = q`,
    ],
    [
      "not on an error that a library checks",
      golang('q, err := Parse("450")\nrequire.NoError(t, err)\n_ = q', '\t"github.com/stretchr/testify/require"\n'),
      [[QUOTE, SUCCESS]],
      'q, err := Parse("450")\nrequire.NoError(t, err)\nrequire.Equal(t, 450, q.Cents)',
    ],
    [
      "on an error, in a test whose checks are about something else",
      golang('require.True(t, true)\n_, err := Parse("450")\n_ = err', '\t"github.com/stretchr/testify/require"\n'),
      [[OTHER, SUCCESS]],
      'require.True(t, true)\n_, err := Parse("450")\nrequire.NoError(t, err)',
    ],
    [
      "once for two fillers",
      golang('q, err := Parse("450")\n_ = err\n_ = q'),
      [[QUOTE, SUCCESS]],
      `q, err := Parse("450")\n${NO_ERROR}\n${WANT_CENTS("q")}`,
    ],
    [
      "on the error alone, above a return that is taken",
      golang('q, err := Parse("")\nif err != nil {\n\tt.Log(err)\n\treturn\n}\n_ = q'),
      [[QUOTE, { is: "error", value: "too short" }]],
      `q, err := Parse("")\n${fails('err == nil || err.Error() != "too short"', 'Errorf("err = %v, want %q", err, "too short")')}\nif err != nil {\n\tt.Log(err)\n\treturn\n}\n_ = q`,
    ],
    [
      "not on what a library returns",
      golang('_, _ = fmt.Sscan("a")\n_ = Fare(5)', '\t"fmt"\n'),
      [[int(450)], [int(450)]],
      `_, _ = fmt.Sscan("a")\ngot := Fare(5)\n${WANT_FARE("got")}`,
    ],
    [
      "not on a step of the setup",
      golang("_ = Save(1)\n_ = Fare(5)"),
      [[SUCCESS], [int(450)]],
      `_ = Save(1)\ngot := Fare(5)\n${WANT_FARE("got")}`,
    ],
    [
      "under the name of its function where there are several",
      golang("_ = Fare(5)\n_ = Fare(5)"),
      [[int(450)], [int(450)]],
      `gotFare := Fare(5)\n${WANT_FARE("gotFare")}\ngotFare2 := Fare(5)\n${WANT_FARE("gotFare2")}`,
    ],
    [
      "with `=` where no name is new",
      golang('q, err := Parse("450")\n_ = err\n_ = q.Add(1)\nq, _ = Parse("b")\n_ = q'),
      [undefined, [QUOTE, SUCCESS]],
      `q, err := Parse("450")\n_ = err\n_ = q.Add(1)\nq, err = Parse("b")\n${NO_ERROR}\n${WANT_CENTS("q")}`,
    ],
    [
      "in the place of a condition that only logs how a call came out",
      golang('if Fare(5) > 0 {\n\tt.Log("some")\n}'),
      [[int(450)]],
      `got := Fare(5)\n${WANT_FARE("got")}`,
    ],
    [
      "in the place of a condition that asks a result about itself",
      golang('q := Fare(5)\nif q.Paid() {\n\tt.Log("paid")\n}'),
      [[QUOTE], [true]],
      `q := Fare(5)\ngotPaid := q.Paid()\n${WANT_CENTS("q")}\n${fails("!gotPaid", 'Errorf("gotPaid = %v, want true", gotPaid)')}`,
    ],
    [
      "not on an error that a check in the same statement asks about",
      rs('let result = parse("abc").unwrap();\nassert!(parse("").is_ok());\nlet _ = result;'),
      [[SUCCESS]],
      undefined,
    ],
    [
      "on a call that is unwrapped inside its check",
      rs('assert!(parse("abc").unwrap() >= 0);'),
      [[int(3)]],
      'let result = parse("abc").unwrap();\nassert!(result >= 0);\nassert_eq!(result, 3);',
    ],
    [
      "in the place of a match that accepts anything",
      rs('let result = parse("abc");\nmatch result {\n    Ok(_) => {}\n    Err(e) => {\n        let _ = e;\n    }\n}'),
      [[{ is: "ok", value: int(3) }]],
      'let result = parse("abc");\nassert_eq!(result.unwrap(), 3);',
    ],
    [
      "in the place of a match that only prints",
      rs(
        'let result = parse("abc");\nmatch result {\n    Ok(size) => println!("{size}"),\n    Err(e) => println!("{e}"),\n}',
      ),
      [[{ is: "ok", value: int(3) }]],
      'let result = parse("abc");\nassert_eq!(result.unwrap(), 3);',
    ],
    [
      "above a condition that does more than log",
      golang("total := Fare(5)\nlong := false\nif total > 400 {\n\tlong = true\n}\nt.Log(long, total)"),
      [[int(450)]],
      `total := Fare(5)\nlong := false\nif total > 400 {\n\tlong = true\n}\nt.Log(long, total)\n${WANT_FARE("total")}`,
    ],
    [
      "on what a result holds",
      rs('let result = parse("abc");\nlet _ = result;'),
      [[{ is: "ok", value: int(3) }]],
      'let result = parse("abc");\nassert_eq!(result.unwrap(), 3);',
    ],
    [
      "on the variable that took the result over",
      rs('let result = parse("abc");\nassert!(result.is_ok());\nlet size = result.unwrap();\nprintln!("{size}");'),
      [[int(3)]],
      'let result = parse("abc");\nassert!(result.is_ok());\nlet size = result.unwrap();\nprintln!("{size}");\nassert_eq!(size, 3);',
    ],
  ])("%s", async (_name, files, results, expected) => {
    expect((await pin(files, ...results)).body).toBe(expected);
  });

  test("later drafts keep the fillers, and then pin only the call that the test is about", async () => {
    const { bodies } = await pin(golang("a := Fare(5)\n_ = a\nb := Fare(5)\n_ = b"), [int(450)], [int(450)]);
    expect(bodies.slice(1, 3)).toEqual([
      `a := Fare(5)\n${WANT_FARE("a")}\n_ = a\nb := Fare(5)\n${WANT_FARE("b")}\n_ = b`,
      `a := Fare(5)\n_ = a\nb := Fare(5)\n${WANT_FARE("b")}`,
    ]);
  });

  test("a result with fewer ways to assert it keeps its last one in later drafts", async () => {
    const pair = {
      is: "object",
      entries: [
        ["a", int(1)],
        ["b", int(2)],
      ],
    };
    const { bodies } = await pin(rs("let x = fare(1);\nlet _ = x;\nlet y = fare(2);\nlet _ = y;"), [int(290)], [pair]);
    expect(bodies[1]).toBe("let x = fare(1);\nassert_eq!(x, 290);\nlet y = fare(2);\nassert_eq!(y.a, 1);");
  });

  test("the listed assertions have one line each", async () => {
    expect((await pin(golang("_ = Fare(5)"), [int(450)])).pinned).toEqual(["if got != 450 { … }"]);
  });

  test("many results do not make a dump, but the last call is still pinned", async () => {
    const names = ["a", "b", "c", "d"];
    const wide = { ...seen({ w: 1, x: 2, y: 3, z: 4 }), plain: false };
    const { pinned } = await pin(
      py(names.map((name) => `${name} = ${name === "d" ? "fare" : "quote"}(1)\nassert ${name} is not None`).join("\n")),
      ...names.map(() => [wide]),
    );
    expect(pinned.map((line) => line[7]).join("")).toBe("aaaabbbbdddd");
  });
});

test.each([
  ["a call that may not run", js("const on = false;\nexpect(on && fare(5)).toBeDefined();")],
  ["a call that shares its line", js("fare(1); expect(fare(5)).toBeDefined();")],
  ["a call in a returned value", js("return [fare(5)];")],
  ["a call whose result is computed with, and thrown away", py("_ = fare(5) + 1")],
  ["a test with no call", js("expect(1).toBe(1);")],
])("%s is not given a name", async (_name, files) => {
  expect(sitesOf((await read(files)).code)).toEqual([]);
});

test("a test that shares its lines with another is not edited", async () => {
  const files = js("fare(1);", { opening: 'test("a", () => {}); test("fare", () => {' });
  expect((await read(files)).code).toBeUndefined();
});

test("a recording statement stands where the assertion will", async () => {
  const { code } = await read(golang('q, _ := Parse("450")\n_ = q'));
  const edits = probing(
    code,
    new Map([[7, sitesOf(code)[0]]]),
    (id, values) => `saw(${id}, ${values})`,
    (id) => `watch(${id})`,
  );
  expect(bodyAfter(code, edits)).toBe('watch(7)\nq, seen7x1 := Parse("450")\nsaw(7, q,seen7x1)\n_ = q');
});

test.each([
  [[], "it never gets as far as its result"],
  [[[1]], "it gets its result only in some runs"],
  [[[1], [2]], "its result differs from run to run"],
  [
    [
      [1, 2],
      [2, 1, 2],
    ],
    "it gets another result for each row or turn; give each its expected value",
  ],
  [[[OTHER], [OTHER]], "no part of its result is steady, safe to commit and can be written as a literal"],
])("runs that see %j pin nothing, because %s", async (runs, obstacle) => {
  const { code } = await read(js("expect(fare(5)).toBeDefined();"));
  const sighting = { site: sitesOf(code)[0], runs: runs.map((times) => times.map((value) => [seen(value)])) };
  expect(pinningsOf(code, [sighting], SURROUNDINGS)).toEqual({ pinnings: [], obstacle: { reason: obstacle } });
});

test.each([
  ["token", "plain", false],
  ["port", 8123, false],
  ["total", 8123, true],
  ["token", true, true],
])("a variable named %s that holds %j is pinned: %s", async (name, value, isPinned) => {
  const { bodies } = await pin(js(`const ${name} = fare(5);\nexpect(${name}).toBeDefined();`), [value]);
  expect(bodies.length > 0).toBe(isPinned);
});

test("a call that is there for its effect is not asserted to return nothing, but a named result is", async () => {
  expect(await pin(py("fare(5)"), [null])).toMatchObject({
    bodies: [],
    obstacle: "its call returns nothing; check the effect that it has",
  });
  expect((await pin(py("a = fare(5)"), [null])).pinned).toEqual(["assert a is None"]);
});

test("a call that is taken out of a filler has its name before it is recorded", async () => {
  const { code } = await read(golang('q, _ := Parse("450")\nif q.Add(1) > 0 {\n\tt.Log("some")\n}\n_ = q'));
  const sites = sitesOf(code)
    .slice(-1)
    .map((site) => ({ ...site, fillers: [{ node: site.anchor, names: [] }] }));
  const edits = probing(
    code,
    new Map(sites.entries()),
    (_id, values) => `saw(${values})`,
    () => undefined,
  );
  expect(bodyAfter(code, edits)).toContain("seen0x0 := q.Add(1)\nsaw(seen0x0)\nif seen0x0 > 0 {");
});
