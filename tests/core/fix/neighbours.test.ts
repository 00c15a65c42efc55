import { describe, expect, test } from "vitest";
import { repetitionOf } from "../../../src/core/fix/advice.js";
import { golang, js, pin, py, read } from "./support.js";

const OTHER = { is: "other" };
const indented = (body) => body.replace(/^/gm, "    ");

/** A Python file with the first test, and then `test_other`. */
function pair(own, other, opening = "def test_other():") {
  const files = py(own, { head: "import os, pytest\n" });
  return { ...files, "test_fares.py": `${files["test_fares.py"]}${opening}\n${indented(other)}\n` };
}

async function repetition(files, options = () => ({})) {
  const { code, codeFor, tests } = await read(files);
  return repetitionOf(code, codeFor, options(tests))?.reason;
}

describe("a weak test is safe to delete if another makes the same calls and checks their result", () => {
  const weak = "km = 5\nr = quote(km)\nassert isinstance(r, dict)";
  const cents = 'assert quote(5)["cents"] == 450';

  test.each([
    ["with other variables", weak, 'q = quote(5)\nassert q["cents"] == 450'],
    ["with none", weak, cents],
    ["if it only prints the result", "r = quote(5)\nprint(r)", cents],
    ["through a further variable", weak, 'q = quote(5)\nc = q["cents"]\nassert c == 450'],
    ["of the same field", 'r = quote(5)\nassert r["cents"] is not None', cents],
    [
      "in the same loop",
      "for a, b in [(1, 2)]:\n    assert fare(a) is not None",
      "for c, d in [(1, 2)]:\n    assert fare(c) == 290",
    ],
    ["after the same setup", `s.on = {"a": lambda: 1}\n${weak}`, `s.on = {"a": lambda: 1}\n${cents}`],
  ])("%s", async (_name, own, other) => {
    expect(await repetition(pair(own, other))).toBe(
      'it duplicates "test_other", which makes the same calls and checks their result',
    );
  });

  test.each([
    ["another input", weak, 'assert quote(6)["cents"] == 490'],
    ["another keyword", "assert quote(km=5) is not None", 'assert quote(miles=5)["cents"] == 450'],
    ["another setup", `s.on = 1\n${weak}`, `s.on = 2\n${cents}`],
    [
      "another column of the loop",
      "for a, b in [(1, 2)]:\n    assert fare(a) is not None",
      "for a, b in [(1, 2)]:\n    assert fare(b) == 330",
    ],
    ["another field", 'r = quote(5)\nassert r["tips"] is not None', cents],
    ["a check of something else", weak, "quote(5)\nassert fare(1) == 290"],
    ["a check of what more code makes of it", weak, "q = quote(5)\nassert fare(q) == 290"],
    ["a check of a later value of the variable", weak, "q = quote(5)\nq = fare(1)\nassert q == 290"],
    ["a check that may not run", weak, 'q = quote(5)\nif q:\n    assert q["cents"] == 450'],
    ["a check that is as weak", weak, "assert quote(5) is not None"],
    ["more work of its own", `${weak}\nopen("a")`, cents],
    ["a check of an effect of its own", `${weak}\nassert os.path.exists("a")`, cents],
    ["a dead check of its own", `${weak}\nr == 1`, cents],
    ["a skipped test", weak, cents, "@pytest.mark.skip\ndef test_other():"],
    ["a test with a fixture", weak, cents, "def test_other(shop):"],
  ])("not with %s", async (_name, own, other, opening = undefined) => {
    expect(await repetition(pair(own, other, opening))).toBeUndefined();
  });

  test("a weak test counts if it is repaired first", async () => {
    const files = pair(weak, "assert quote(5) is not None");
    expect(await repetition(files, (tests) => ({ pending: [tests[1]] }))).toContain("test_other");
  });

  test("a test with another setup counts if it expects what would be pinned", async () => {
    const files = pair(weak, cents, "def test_other(shop):");
    expect(await repetition(files, () => ({ pinned: ['assert r["cents"] == 450'] }))).toContain("test_other");
    expect(await repetition(files, () => ({ pinned: ['assert r["cents"] == 451'] }))).toBeUndefined();
  });
});

describe("the other tests of a function show which fields matter", () => {
  const own = 'r = quote("a b c")\nassert r is not None';

  test.each([
    ["a field", { kind: "a", zone: "b", f: OTHER }, ['assert r["zone"] == "b"']],
    ["a list in a small record", { kind: ["a"], zone: ["b"] }, ['assert r["zone"] == ["b"]']],
    ["not one that is empty beside a full one", { kind: "a", zone: "", f: OTHER }, ['assert r["kind"] == "a"']],
  ])("%s", async (_name, value, expected) => {
    expect((await pin(pair(own, 'assert quote(1)["zone"] == "x"'), [value])).pinned).toEqual(expected);
  });
});

describe("of a few records", () => {
  const files = py('r = quote("a b c")\nassert r is not None');

  test("the field that tells them apart is pinned in each", async () => {
    const rows = ["a", "b"].map((kind) => ({ zone: "c", note: `one of ${kind} kind`, kind, f: OTHER }));
    expect((await pin(files, [{ name: "a b c", rows }])).pinned).toEqual([
      'assert r["name"] == "a b c"',
      'assert len(r["rows"]) == 2',
      'assert r["rows"][0]["kind"] == "a"',
      'assert r["rows"][1]["kind"] == "b"',
    ]);
  });

  test("a field that one lacks is not", async () => {
    expect((await pin(files, [[{ kind: "a b", f: OTHER }, { f: OTHER }]])).pinned).toEqual([
      "assert len(r) == 2",
      'assert r[0]["kind"] == "a b"',
    ]);
  });
});

describe("a result that shows nothing of the records that the test passes needs a person", () => {
  const files = py('r = quote([{"zone": "inner", "km": 5}, {"zone": "outer", "km": 9}])\nassert r is not None');

  test.each([
    [[], /^its result is empty/],
    [{ unknown: 2 }, /^its result holds nothing of the records/],
    [{ zones: ["", "none"] }, /^its result holds nothing of the records/],
  ])("%j", async (value, reason) => {
    expect(await pin(files, [value])).toMatchObject({ bodies: [], obstacle: expect.stringMatching(reason) });
  });

  test.each([[{ inner: 1 }], [["outer"]], [14]])("but %j is pinned", async (value) => {
    expect((await pin(files, [value])).bodies).not.toEqual([]);
  });
});

describe("comments", () => {
  const guard = "assert isinstance(r, list)";

  test.each([
    ["is one line", `# Should find the zone\n${guard}`],
    ["runs on", `# The zones may change,\n# so take any.\n${guard}`],
    ["has an aside", `# Finds zones (may be none)\n${guard}`],
    ["names the type", `# Any list will do\n${guard}`],
    ["follows the check", `${guard}\n# The count varies`],
    ["stands beside it", `${guard}  # enough`],
  ])("one that %s leaves the test to a person", async (_name, rest) => {
    expect((await pin(py(`r = quote(5)\n${rest}`), [[5]])).obstacle).toMatch(/^a comment at its check/);
  });

  test("so does one that names an array", async () => {
    const files = js("const r = quote(5);\n// Any array\nexpect(Array.isArray(r)).toBe(true);");
    expect((await pin(files, [[5]])).bodies).toEqual([]);
  });

  test.each([
    ["names the type of an empty result", `# Gives an empty list\n${guard}`, []],
    ["leads on to more", `${guard}\n# Clean up\nprint(1)`, [5]],
  ])("one that %s stays", async (_name, rest, value) => {
    expect((await pin(py(`r = quote(5)\n${rest}`), [value])).body).toMatch(/#.*assert r ==|assert r ==.*#/s);
  });

  test("one line above a condition that only logs stays", async () => {
    const files = golang('r := Fare(5)\n// Five cost 450\nif r < 1 {\n\tt.Log("free")\n}');
    expect((await pin(files, [450])).body).toContain("// Five cost 450\nif r != 450 {");
  });

  test("those of a placeholder go with it, and no others", async () => {
    const files = golang("// Five\nr := Fare(5)\n// Any result\n// will do\n_ = r\n// No panic\n\n// End");
    expect((await pin(files, [450])).body).toMatch(/^\/\/ Five\nr := Fare\(5\)\nif r != 450 \{\n.*\n\}\n\n\/\/ End$/);
  });
});

test.each([
  ["assert r is None or len(r) > 0", "assert r == [5]"],
  ["assert r is not None or DRY", "assert r is not None or DRY\nassert r == [5]"],
])("a check that offers a choice of results gives way: %s", async (check, expected) => {
  expect((await pin(py(`r = quote(5)\n${check}`), [[5]])).body).toBe(`r = quote(5)\n${expected}`);
});

test("the object that the unit is called on is not pinned", async () => {
  const files = py("q = quote()\nassert q is not None\nr = q.total(1)\nassert r is not None");
  const tool = { is: "object", entries: [["on", { is: "boolean", value: true }]] };
  expect((await pin(files, [tool], [450])).pinned).toEqual(["assert r == 450"]);
});

test("nor is it the unit, where the audit takes the unit for a method of the language", async () => {
  const files = py('q = quote()\nr = q.format("a")\nassert r is not None');
  expect((await pin(files, [450], [450])).pinned).toEqual(["assert r == 450"]);
});

test("a success that the test notes as a surprise needs a person", async () => {
  const under = (log) =>
    pin(golang(`q, err := Parse("450")\nif err == nil {\n\t${log}\n}\n_ = q`), [450, { is: "success" }]);
  expect((await under('t.Log("no error")')).obstacle).toMatch(/^its call succeeds/);
  expect((await under("t.Log(q)")).bodies).not.toEqual([]);
});

test("Go's bytes are compared as a string", async () => {
  const bytes = { is: "text", value: "450", type: "[]byte" };
  const testify = '\t"github.com/stretchr/testify/assert"\n';
  expect((await pin(golang("r := Fare(450)\n_ = r"), [bytes])).pinned).toEqual(['if string(r) != "450" { … }']);
  expect((await pin(golang("r := Fare(450)\n_ = r", testify), [bytes])).pinned).toEqual([
    'assert.Equal(t, "450", string(r))',
  ]);
});

test("what the platform alone gives is not pinned", async () => {
  const files = js(
    "const r = fare(5);\nexpect(r).toBeDefined();\nconst now = new Date().getDay();\nexpect(now).toBeDefined();",
  );
  expect((await pin(files, [450], [1])).pinned).toEqual(["expect(r).toBe(450);"]);
});

describe("what decorates a text, or would be in it anyway, is not pinned", () => {
  const there = (call) => py(`r = ${call}\nassert r is not None`);
  const page = (text) => `${text} ${"| - ".repeat(20)}`;

  test.each([
    ["colours", there("quote(a)"), "\u001b[33mYou have left.\u001b[0m", ['assert "You have left." in r']],
    ["the line end of a message", there("quote(a)"), "You have left.\r\n", ['assert "You have left." in r']],
    ["but that of a line which the test gave", there('quote("x = 1\\n")'), "x = 1\n", ['assert r == "x = 1\\n"']],
    ["the key that the text stands under", there('quote("ride.py")'), { "ride.py": page("ride.py") }, undefined],
    ["a name that the source has already", there('quote("def ride(): pass", "ride")'), page("def ride():"), undefined],
  ])("%s", async (_name, files, value, expected) => {
    expect((await pin(files, [value])).pinned).toEqual(expected);
  });
});

test("a switch does not decide how long a list is", async () => {
  const files = py('shop = "a b c d"\nr = quote(True)\nassert r is not None');
  expect((await pin(files, [["x", "y", "z"]])).obstacle).toMatch(/^its result is a list that does not come/);
});

test("an aside leaves even an empty result to a person", async () => {
  const files = py("r = quote(5)\n# Gives text (may be short)\nassert isinstance(r, str)");
  expect((await pin(files, [""])).bodies).toEqual([]);
});

test("TypeScript's list is not doubted, but its item is", async () => {
  const files = js('const r = quote("ride");\nexpect(r).toBeDefined();', { file: "fare.test.ts" });
  expect((await pin(files, [[{ name: "ride", f: OTHER }]])).bodies[1]).toContain("expect(r[0]?.name)");
});
