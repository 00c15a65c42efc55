import { describe, expect, test } from "vitest";
import { markPeers } from "../../../src/core/fix/choice.js";
import { pinningsOf } from "../../../src/core/fix/pinning.js";
import { sitesOf } from "../../../src/core/fix/site.js";
import { golang, js, pin, py, read, rs, SURROUNDINGS, seen } from "./support.js";

const OTHER = { is: "other" };
const SUCCESS = { is: "success" };
const TESTIFY = '\t"github.com/stretchr/testify/assert"\n\t"github.com/stretchr/testify/require"\n';
const error = (value) => ({ is: "error", value });
const object = (fields) => ({ ...seen(fields), plain: false });
const there = (call, name = "r") => `${name} = ${call}\nassert ${name} is not None`;

describe("a number is pinned if a reader could work it out from the test", () => {
  test.each([
    ["a formula of numbers", py(there("fare(5)")), 450, ["assert r == 450"]],
    ["one whose argument has a name", py(`km = [5, -1]\n${there("fare(km)")}`), 450, ["assert r == 450"]],
    ["not one whose argument has changed since", py(`km = [5]\nkm.sort()\n${there("fare(km)")}`), 450, undefined],
    ["a whole number for a text", py(there('fare("five")')), 450, ["assert r == 450"]],
    ["no score of a text", py(there('fare("five")')), 0.73, undefined],
    ["a product of its fields", py(there('fare({"km": 5, "rate": 90})')), 450, ["assert r == 450"]],
    ["no score of its fields", py(there('fare({"km": 5, "rate": 90})')), -451, undefined],
    [
      "a count of what it added",
      py(`c = quote(0)\nc.add("a")\nc.add("b")\nc.add("c")\n${there("fare(c)")}`),
      3,
      ["assert r == 3"],
    ],
    [
      "a number of its fixture",
      py(there("fare(ride)"), {
        head: 'import pytest\nOTHER = 7\n@pytest.fixture\ndef ride(): return {"cents": 450}\n',
        opening: "def test_fare(ride):",
      }),
      450,
      ["assert r == 450"],
    ],
    ["one whose argument is wrapped", rs("let r = fare(&[5]);\nlet _ = r;"), 450, ["assert_eq!(r, 450);"]],
    [
      "a number that it unwraps",
      rs("let x = Some(450);\nassert!(x.unwrap() >= 0);"),
      450,
      ["assert_eq!(result, 450);"],
    ],
    [
      "a number in a test that checks through a helper",
      py("r = fare(5)\nthere(r)\nprint(r)", { head: "def there(x): assert x is not None\n" }),
      450,
      ["assert r == 450"],
    ],
    [
      "a number of its class",
      py(there("fare(self.RIDE)"), {
        head: 'class TestFare:\n  RIDE = {"cents": 450}\n',
        opening: "  def test_fare(self):",
      }),
      450,
      ["assert r == 450"],
    ],
    ["one with a date", py(there("fare(5, date(1999, 1, 1), [])")), 450, ["assert r == 450"]],
    ["no score of an object", py(`b = board(9)\n${there("fare(b)")}`), 450, undefined],
    ["no default beside a switch", py(there("quote()")), { retries: 30, on: true }, ['assert r["on"] is True']],
    ["a status", py(there("quote()")), { status: 201 }, ['assert r == {"status": 201}']],
    ["a field that counts", py(there('quote("a b c")')), { words: 3, weight: 70 }, ['assert r["words"] == 3']],
  ])("%s", async (_name, files, value, expected) => {
    expect((await pin(files, [value])).pinned).toEqual(expected);
  });

  test("nor are two hashes compared", async () => {
    const files = py(`${there("fare(x)", "a")}\n${there("fare(y)", "b")}`);
    expect((await pin(files, [1678465326], [1472535400])).bodies).toEqual([]);
  });

  test("a hash is left to a person", async () => {
    expect((await pin(py(there("fare()")), [1678465326])).obstacle).toMatch(/^its result, 1678465326, does not follow/);
  });

  test.each([
    [py(`${there("fare(x)", "a")}\n${there("fare(y)", "b")}`), 1526, ["assert b > a"]],
    [py(`${there("fare(x)", "a")}\n${there("fare(y)", "b")}`), 1450, undefined],
    [
      js("const a = fare();\nconst b = fare();\nexpect(a).toBeDefined();\nexpect(b).toBeDefined();"),
      0,
      ["expect(b).toBeLessThan(a);"],
    ],
    [golang("a := Fare(x)\n_ = a\nb := Fare(y)\n_ = b"), 1526, ["if b <= a { … }"]],
    [golang("a := Fare(x)\n_ = a\nb := Fare(y)\n_ = b", TESTIFY), 1526, ["assert.Greater(t, b, a)"]],
    [rs("let a = fare(X);\nlet _ = a;\nlet b = fare(Y);\nlet _ = b;"), 1526, ["assert!(b > a);"]],
  ])("two scores of one function are compared, if they differ (%#)", async (files, second, expected) => {
    expect((await pin(files, [1450], [second])).pinned).toEqual(expected);
  });
});

describe("the length of a list is pinned if the test decides it", () => {
  const zones = ["inner", "outer", "airport", "harbour"];

  test.each([
    ["a catalogue", py(there("quote()")), zones, undefined],
    [
      "one with a name that the test speaks of",
      py(there("quote()"), { opening: "def test_outer_zone():" }),
      zones,
      ['assert "outer" in r'],
    ],
    ["a part of one", py(there('quote("city")')), zones, undefined],
    [
      "what the test passed in",
      py(there('quote("inner outer airport harbour")')),
      zones,
      ['assert r == ["inner", "outer", "airport", "harbour"]'],
    ],
    [
      "what the test added",
      py(`c = quote(0)\nc.add("inner zone")\nc.add("out")\n${there("c.all()")}`),
      ["inner", "outer"],
      ['assert sorted(r) == ["inner", "outer"]'],
    ],
    [
      "no file of the project's folder",
      py(there('quote("cd ..")')),
      zones.map((zone) => `${zone}/`).concat(zones),
      undefined,
    ],
    ["no register of records", py(there("quote()")), { a: object({ name: "a" }), b: object({ name: "b" }) }, undefined],
    ["a table of things", py(there("quote()")), { a: OTHER, b: OTHER }, undefined],
    ["jest", js("const r = quote('inner');\nexpect(r).toBeDefined();"), zones, ['expect(r).toContain("inner");']],
    ["Go", golang("r := Fare()\n_ = r", "", "TestAirport"), zones, ['if !slices.Contains(r, "airport") { … }']],
    ["Rust", rs('let r = fare("inner");\nlet _ = r;'), zones, ['assert!(r.iter().any(|item| *item == "inner"));']],
  ])("%s", async (_name, files, value, expected) => {
    expect((await pin(files, [value])).pinned).toEqual(expected);
  });

  test("Go before 1.21 has no package `slices`", async () => {
    const files = golang("r := Fare()\n_ = r", "", "TestAirport");
    const under = (version) => pin({ ...files, "go.mod": `module example.com/fare\ngo ${version}\n` }, [zones]);
    expect((await under("1.21")).imports).toEqual(["slices"]);
    expect(await under("1.20")).toMatchObject({ imports: [], body: expect.stringContaining("range r {") });
  });

  test("Go compares a short slice in one statement", async () => {
    const files = golang('r := Fare("inner", "outer")\n_ = r');
    expect((await pin(files, [{ ...seen(["inner", "outer"]), type: "[]string" }])).pinned).toEqual([
      'if want := []string{"inner", "outer"}; !slices.Equal(r, want) { … }',
    ]);
  });

  test("a catalogue of records is left to a person", async () => {
    expect((await pin(py(there("quote()")), [[{ a: "x" }, { a: "y" }]])).obstacle).toMatch(
      /^its result is a list that/,
    );
  });
});

test("a Rust result with nothing to pin inside is shown to be `Ok`", async () => {
  const files = rs('let r = parse("a");\nlet _ = r;');
  expect((await pin(files, [{ is: "ok", value: OTHER }])).pinned).toEqual(["assert!(r.is_ok());"]);
  expect((await pin(files, [{ is: "some", value: OTHER }])).pinned).toBeUndefined();
});

test("of a long text, what the test put into it is pinned, and not the wording", async () => {
  const letter = `Dear Kim Lee, your ride to Oslo is booked. ${"We thank you. ".repeat(5)}`;
  expect((await pin(py(there('quote("Kim Lee", "Kim ", "Oslo", "to", "Bergen")')), [letter])).pinned).toEqual([
    'assert "Kim Lee" in r',
    'assert "Oslo" in r',
  ]);
});

describe("a failure is pinned only if the test asks for one", () => {
  const drops = "err := Save(ride)\n_ = err";
  const failure = error("distance is negative");

  test.each([
    ["its name has a word of the message", golang(drops, "", "TestNegativeRide")],
    ["its argument is out of range", golang("err := Save(-1)\n_ = err")],
    ["its argument is empty", golang("err := Save(0)\n_ = err")],
    ["it makes an error", golang(`bank.fail = errors.New("down")\n${drops}`, '\t"errors"\n')],
    ["it is surprised by a success", golang('err := Save(ride)\nif err == nil {\n\tt.Log("odd")\n}')],
    [
      "its name says so, and only a literal can have caused it",
      golang('_, err := Parse("a")\n_ = err', "", "TestParseError"),
    ],
    ["it checks for one", golang("err := Save(ride)\nassert.Error(t, err)", TESTIFY)],
  ])("%s", async (_name, files) => {
    const results = files["fare_test.go"].includes("Parse(") ? [OTHER, failure] : [failure];
    expect((await pin(files, results)).pinned).toEqual([expect.stringContaining("distance is negative")]);
  });

  test.each([
    ["nothing asks for it", golang(drops)],
    ["the word is only what the code is about", golang("err := Save(distance)\n_ = err", "", "TestDistance")],
    [
      "the word is in the text that it passes",
      golang('Fare(1)\nerr := Save("let distance = 5; let cents = distance * 40 + 250;")\n_ = err', "", "TestDistance"),
    ],
    [
      "it only asks whether there is one",
      golang('err := Save(ride)\nif errors.Is(err, io.EOF) {\n\tt.Log("end")\n}', '\t"errors"\n\t"io"\n'),
    ],
    ["its argument is only a switch", golang("Fare(1)\nerr := Save(false)\n_ = err")],
    ["its setup asserts that there is none", golang(`require.NoError(t, Save(1))\n${drops}`, TESTIFY)],
  ])("the dropped error is reported if %s", async (_name, files) => {
    const sites = sitesOf((await read(files)).code);
    expect(await pin(files, ...sites.map(() => [failure]))).toMatchObject({
      bodies: [],
      hidden: "distance is negative",
    });
  });

  test("the test's name in a temporary path is not a word of the message", async () => {
    const message = "ride exists at /tmp/TestSave_ConfigBroken123/001";
    expect((await pin(golang(drops, "", "TestSave_ConfigBroken"), [error(message)])).hidden).toBe(message);
  });

  test("a name that asks for some error does not ask for the one that its setup causes", async () => {
    const files = py(there("quote(db)"), { opening: "def test_fetch_error():" });
    expect((await pin(files, [{ error: "no such table" }])).bodies).toEqual([]);
  });

  test("of an error field its own words are pinned, and not the path that it holds", async () => {
    const files = py(`db.run.side_effect = OSError\n${there('quote(db, "shop")')}`);
    const value = { error: "cannot remove the ride: open /tmp/x/shop/ride" };
    expect((await pin(files, [value])).pinned).toEqual(['assert "cannot remove the ride" in r["error"]']);
  });

  test("a check that takes either outcome does not ask for an error", async () => {
    const under = (check) => pin(rs(`let r = parse(TEXT);\nassert!(${check});\nlet _ = r;`), [failure]);
    expect((await under("r.is_ok() || r.is_err()")).bodies).toEqual([]);
    expect((await under("r.is_err()")).bodies).not.toEqual([]);
  });

  test("a word that only labels the message is not what the name asks for", async () => {
    const files = golang(drops, "", "TestSubject");
    expect((await pin(files, [error("line 1: subject: bad letter")])).bodies).toEqual([]);
    expect((await pin(files, [error("line 1: subject is missing")])).bodies).not.toEqual([]);
  });

  test.each([
    ["disk is full", true],
    ["no such file", false],
  ])("the error %j comes from a double of the test's file: %s", async (message, isPinned) => {
    const files = golang("err := Save(ride, &disk{})\n_ = err", '\t"errors"\n');
    files["fare_test.go"] += 'type disk struct{}\nfunc (d *disk) Write() error { return errors.New("disk is full") }\n';
    expect((await pin(files, [error(message)])).bodies.length > 0).toBe(isPinned);
  });

  test("a key as short as `ex` is no field for an error", async () => {
    expect((await pin(py(there("quote(db)")), [{ ex: "example" }])).pinned).toEqual(['assert r == {"ex": "example"}']);
  });

  test("an error that the test accepts beside a success is left to a person", async () => {
    const files = golang('err := Save(ride)\nif err != nil {\n\tt.Log(err)\n} else {\n\tt.Log("saved")\n}');
    expect(await pin(files, [failure])).toMatchObject({ bodies: [], hidden: undefined });
  });

  test("an error for a literal may be the test's point, and is left to a person", async () => {
    expect(await pin(golang('_, err := Parse("a")\n_ = err'), [OTHER, failure])).toMatchObject({
      bodies: [],
      hidden: undefined,
      obstacle: expect.stringMatching(/^its result is a failure that it does not ask for \(distance is negative\)/),
    });
  });

  test.each([
    [{ ok: false, error: "no such table" }, "no such table"],
    [[{ error: true, message: "no such table" }], "no such table"],
    [{ status_code: 500, data: "no such table" }, "500 no such table"],
    ["Error: no such table", "Error: no such table"],
  ])("%j is a failure too", async (value, message) => {
    expect((await pin(py(there("quote(db)")), [value])).obstacle).toContain(`(${message})`);
    for (const setup of ["db.run.side_effect = OSError", "def run(): raise x"])
      expect((await pin(py(`${setup}\n${there("quote(db)")}`), [value])).bodies).not.toEqual([]);
  });

  test.each([
    ["a status in its name", py(there("quote(db)"), { opening: "def test_gives_404():" }), { status: 404 }],
    ["a check of the field", py('r = quote(db)\nassert r["error"] is not None'), { error: "no such table", f: OTHER }],
    ["an empty field", py(there("quote(db)")), { error: "", paid: true }],
  ])("it is pinned with %s", async (_name, files, value) => {
    expect((await pin(files, [value])).bodies).not.toEqual([]);
  });

  test.each([
    ["quote(db)", false, /^the code under test fails and falls back \(TypeError: no size\)/],
    ["quote(5)", false, /^no part of/],
    ["quote(5)", true, /^it passes because the code/],
    ["quote(TypeError)", true, /^no part of/],
  ])("a fallback of %s for an error that the code caught (of the setup: %s)", async (call, isSetup, reason) => {
    const { code } = await read(py(there(call)));
    const sighting = {
      site: sitesOf(code)[0],
      runs: [[[OTHER]], [[OTHER]]],
      caught: { message: "TypeError: no size", isSetup },
    };
    expect(pinningsOf(code, [sighting], SURROUNDINGS).obstacle.reason).toMatch(reason);
  });

  test("the failure of another call leaves the unit's result to be pinned", async () => {
    const files = py(`${there("quote(db)", "a")}\n${there("fare(5)", "b")}`);
    expect((await pin(files, [{ error: "no such table" }], [450])).pinned).toEqual(["assert b == 450"]);
  });
});

describe("a result that goes against the test is not pinned", () => {
  test.each([
    ["two items", 'b = quote(0)\nb[0] = "rook"\nb[1] = "queen"', false],
    ["a loop", "b = quote(0)\nfor i in x:\n    place(b, i)", false],
    ["a text that holds what is looked for", 'b = quote("the API guide")', false, 'fare(b, "API")'],
    ["a text that does not", 'b = quote("guide")', true, 'fare(b, "API")'],
    ["a look at the project's folder", "b = os.getcwd()", false],
    ["one item", 'b = quote(0)\nb[0] = "rook"\nb.turn()', false],
    ["one item, and a look for another", 'b = quote(0)\nb.add("rook")', true, 'b.find("queen")'],
    ["one item, and a look for it", 'b = quote(0)\nb.add("rook")', false, 'b.find("rook")'],
    ["one item that is taken away", 'b = quote(0)\nb.add("rook")\nb.clear()', true],
    ["an answer for a mock", 'data = {"wins": 5}\nb.text = dumps(data)', false],
    ["a setup with no data", 'b = quote("shop")\nb.open(False)', true],
    ["a switch that is set twice", "b = quote(False)", true, "fare(b, False)"],
    ["two items and an empty answer", 'b = quote(0)\nb[0] = "rook"\nb[1] = "queen"\nb.moves = []', true],
    [
      "two items and a mock that is empty for other input",
      'b = quote(0)\nb[0] = "rook"\nb[1] = "queen"\nb.moves = lambda r: [1] if r else []',
      false,
    ],
    ["a folder to find", 'b = quote(0)\nplace = b.path("a")\nos.mkdir(place)', false],
  ])("an empty result after %s", async (_name, setup, isPinned, call = "fare(b)") => {
    expect((await pin(py(`${setup}\n${there(call)}`, { head: "import os\n" }), [[]])).pinned).toEqual(
      isPinned ? ["assert r == []"] : undefined,
    );
  });

  test.each([
    ["fare(a)", "git is not there", false],
    ["fare(a)", ["git is not there"], false],
    ["fare(a)", [], true],
    ["fare(a)", 0, false],
    ["fare(a)", "inner", true],
    ["fare(5)", 0, true],
    ['fare("git")', "git is not there", true],
  ])("%s gets %j as another test does, which is pinned: %s", async (call, value, isPinned) => {
    const { code, tests } = await read(py(`${there(call)}\n`, { head: "" }));
    const sighted = () => [{ site: sitesOf(code)[0], runs: [[[seen(value)]], [[seen(value)]]] }];
    const both = [tests[0], { ...tests[0], bodyDigest: "other" }].map((test) => ({ test, sightings: sighted() }));
    markPeers(both);
    expect(pinningsOf(code, both[0].sightings, SURROUNDINGS).pinnings.length > 0).toBe(isPinned);
  });

  test.each([
    [[7], ['assert r["kind"] == "select"', 'assert r["rows"] == []']],
    [[], ['assert r["kind"] == "select"']],
    [undefined, ['assert r["kind"] == "select"']],
  ])("an empty field is pinned if another test gets something there (%j)", async (rows, expected) => {
    const { code, tests } = await read(py(there("quote(a)")));
    const both = [[], rows].map((each, index) => {
      const results = [seen({ kind: "select", ...(each && { rows: each }), f: OTHER }, true)];
      const sightings = [{ site: sitesOf(code)[0], runs: [[results], [results]] }];
      return { test: { ...tests[0], bodyDigest: String(index) }, sightings };
    });
    markPeers(both);
    expect(pinningsOf(code, both[0].sightings, SURROUNDINGS).pinnings[0].pinned).toEqual(expected);
  });

  test("what makes the test return before its unit", async () => {
    const files = js(
      "const s = quote(5);\nif (!s) return;\nconst r = s.total(1);\nexpect(r).toBeDefined();\nexpect(s).toBeDefined();",
    );
    expect(await pin(files, [null], undefined)).toMatchObject({
      bodies: [],
      obstacle: "it never gets as far as its result",
    });
  });

  test("the object that a helper makes for the unit", async () => {
    const files = py("s = shop()\nassert s is not None\nr = s.total(1)\nassert r is not None", {
      head: "def shop(): return quote(5)\n",
    });
    expect((await pin(files, [{ name: "main" }], [450])).pinned).toEqual(["assert r == 450"]);
  });

  test("any result of a test in which another call gets a stock answer", async () => {
    const { code } = await read(py(`${there("quote(a)", "q")}\n${there("fare(5)")}`));
    const sighted = (peers) =>
      sitesOf(code).map((site, index) => {
        const results = [seen(["git is not there", 450][index])];
        return { site, runs: [[results], [results]], peers };
      });
    expect(pinningsOf(code, sighted([[seen("git is not there")]]), SURROUNDINGS).pinnings).toEqual([]);
    expect(pinningsOf(code, sighted([[seen("all is well")]]), SURROUNDINGS).pinnings).not.toEqual([]);
  });

  test("an object that is handed to the unit", async () => {
    const files = py(`${there("quote(5)", "q")}\n${there("fare(q, 5)")}`);
    expect((await pin(files, [object({ name: "main" })], [10])).pinned).toEqual(["assert r == 10"]);
  });

  test("the defaults of a value that the test builds", async () => {
    const files = js("const c = { km: 5, ...quote() };\nexpect(c.km).toBe(5);");
    expect(sitesOf((await read(files)).code)).toEqual([]);
  });

  test("the length of a list that is pinned itself", async () => {
    const files = rs('let r = parse("a b");\nassert!(r.len() >= 0);');
    expect((await pin(files, [["a b"]], [1])).body).toBe('let r = parse("a b");\nassert_eq!(r, ["a b"]);');
  });

  test("the opposite of the value in its name", async () => {
    const files = py(there("fare(5)"), { opening: "def test_returns_true():" });
    expect((await pin(files, [false])).obstacle).toBe("its name says true, and its result is false");
    expect((await pin(files, [true])).pinned).toEqual(["assert r is True"]);
  });
});

describe("in Go, a result that the test reckons may be nil is shown to be there before its fields are read", () => {
  const results = [object({ Cents: 450 }), SUCCESS];
  const call = 'q, _ := Parse("450")\n';

  test.each([
    ["a log", "if q != nil {\n\tt.Log(q)\n}", ""],
    ["a log and a return", 'if q == nil {\n\tt.Log("none")\n\treturn\n}', ""],
  ])("in the place of %s", async (_name, rest) => {
    expect((await pin(golang(call + rest, TESTIFY), results)).body).toBe(
      'q, err := Parse("450")\nrequire.NoError(t, err)\nrequire.NotNil(t, q)\nassert.EqualValues(t, 450, q.Cents)',
    );
  });

  test("with the testing package alone", async () => {
    expect((await pin(golang(`${call}if q != nil {\n\tt.Log(q)\n}`), results)).body).toContain(
      'if q == nil {\n\tt.Fatal("q is nil")\n}\nif q.Cents != 450 {',
    );
  });
});

/** The pins of the first of some tests that call the same function, and get these results. */
async function beside(files, ...values) {
  const { code, test } = await read(files);
  const all = values.map((value, index) => {
    const results = [seen(value, true)];
    const location = { ...test.location, file: `test_${index}.py` };
    const sightings = [{ site: sitesOf(code)[0], runs: [[results], [results]] }];
    return { test: { ...test, location, bodyDigest: String(index) }, sightings };
  });
  markPeers(all);
  return pinningsOf(code, all[0].sightings, SURROUNDINGS).pinnings[0]?.pinned;
}

describe("that the code finds nothing in a text is not pinned", () => {
  const parses = there('quote("def ride(): pass")');

  test.each([
    ["an empty list", py(parses), []],
    ["a no", py(parses), false],
    ["white space", py(parses), "\r\n"],
    ["a list of blanks", py(parses), [0]],
    ["a text that reaches the call through variables", py(`s = "a b"\nt = quote(s)\n${there("fare(t)")}`), []],
    [
      "a blank field that the name speaks of",
      py(parses, { opening: "def test_doc():" }),
      { n: "ride", doc: null, f: OTHER },
    ],
  ])("%s", async (_name, files, value) => {
    expect(await pin(files, [value])).toMatchObject({
      bodies: [],
      obstacle: expect.stringMatching(/^the code finds nothing/),
    });
  });

  test.each([
    ["a text beside an empty argument", py(there('quote("a b", None)'))],
    ["a text that the call does not get", py(`s = "a b"\ns = ""\n${there("quote(s)")}`)],
    ["a text for code that the test breaks", py(`db.run.side_effect = OSError\n${parses}`)],
  ])("but it is for %s", async (_name, files) => {
    expect((await pin(files, [[]])).pinned).toEqual(["assert r == []"]);
  });

  test("nor is it for another call than the unit", async () => {
    const files = py(`${there('quote("a b")', "q")}\n${there("fare(5)")}`);
    expect((await pin(files, [[]], [450])).pinned).toEqual(["assert r == 450"]);
  });
});

describe("a part that says nothing of the test is left out", () => {
  const calls = py(there('quote("ride", "a b c")'));

  test.each([
    ["a second field with the same text", { name: "ride", label: "ride", f: OTHER }],
    ["a field that is not set", { name: "ride", limit: -1 }],
  ])("%s", async (_name, value) => {
    expect((await pin(calls, [value])).pinned).toEqual(['assert r["name"] == "ride"']);
  });

  test("but -1 is pinned as a whole result", async () => {
    expect((await pin(py(there("fare(a, b)")), [-1])).pinned).toEqual(["assert r == -1"]);
  });

  test("the size of a list in an object that an item refers to", async () => {
    const rows = [{ name: "ride", rule: { tips: [OTHER, OTHER] } }];
    expect((await pin(calls, [rows])).pinned).toEqual(["assert len(r) == 1", 'assert r[0]["name"] == "ride"']);
  });

  test("the second record of a list, if no field tells it from the first", async () => {
    const rows = [object({ name: "ride" }), object({ name: "ride" })];
    expect((await pin(calls, [rows])).pinned).toEqual(["assert len(r) == 2", 'assert r[0].name == "ride"']);
  });

  test("a field beside the one that the test checks", async () => {
    const files = py('r = quote("ride")\nassert r["stops"] is not None');
    expect((await pin(files, [{ name: "ride", stops: [1], f: OTHER }])).pinned).toEqual(['assert r["stops"] == [1]']);
  });

  test("a field that the other tests all get too, unless it is a verdict", async () => {
    const values = ["ride", "b", "c"].map((name) => ({ kind: "select", ok: true, name, f: OTHER }));
    expect(await beside(calls, ...values)).toEqual(['assert r["ok"] is True', 'assert r["name"] == "ride"']);
  });

  test("the inside of a private field", async () => {
    const files = golang('q, _ := Parse("450")\n_ = q\n// q.cache');
    const { body } = await pin(files, [object({ Cents: 450, cache: object({ Hits: 1 }) }), SUCCESS]);
    expect(body).not.toContain("Hits");
  });

  test("of a long text, a short word and one that other tests give too", async () => {
    const files = py(there('quote("void", "class", "com.example", "Books a ride")'), {
      head: 'OTHER = "com.example"\n',
    });
    const page = `class void com.example Books a ride ${"| - ".repeat(20)}`;
    expect((await pin(files, [page])).pinned).toEqual(['assert "Books a ride" in r', 'assert "class" in r']);
  });

  test("of a long text, what a fixture gives beside what the test does", async () => {
    const files = py(there('quote(SHOP, "Oslo", "Bergen")'), { head: 'SHOP = "com.example"\n' });
    const page = `com.example Oslo Bergen ${"| - ".repeat(20)}`;
    expect((await pin(files, [page])).pinned).toEqual(['assert "Bergen" in r', 'assert "Oslo" in r']);
  });

  test("how an object with no text of its own prints", async () => {
    expect((await pin(calls, ["<object object at 0x7f3a12bc90>"])).bodies).toEqual([]);
  });
});

describe("a stock answer is not pinned", () => {
  test("if a test in another file gets it", async () => {
    expect(await beside(py(there("quote(a)")), "The system", "The system")).toBeUndefined();
  });

  test("but it is if nothing shows that the two files call the same function", async () => {
    expect(await beside(py(there("shop.name(a)")), "The system", "The system")).toEqual(['assert r == "The system"']);
  });

  test("if nearly all other tests get one of its messages", async () => {
    const files = py(there('quote("a b c")'));
    const own = ["not a ride", "too far"];
    expect(await beside(files, own, ["not a ride"], ["not a ride", "no zone"])).toBeUndefined();
    expect(await beside(files, own, ["not a ride"], ["no zone"])).toBeDefined();
  });

  test("if each turn of a loop gets it", async () => {
    const { code } = await read(py(`for a in ["x", "y"]:\n    r = quote(a)\n    assert r is not None`));
    const turns = [[seen("The system")], [seen("The system")]];
    expect(pinningsOf(code, [{ site: sitesOf(code)[0], runs: [turns, turns] }], SURROUNDINGS).pinnings).toEqual([]);
  });
});

test("the interpreter's words for a slip are not pinned, even where the test makes an error", async () => {
  const { code } = await read(py(`db.run.side_effect = OSError\n${there("quote(db)")}`));
  const words = "'tuple' object has no attribute 'get'";
  const results = [seen({ error: words }, true)];
  const caught = { message: `AttributeError: ${words}`, isSetup: false };
  const sighting = { site: sitesOf(code)[0], runs: [[results], [results]], caught };
  expect(pinningsOf(code, [sighting], SURROUNDINGS).pinnings).toEqual([]);
});

describe("a check that is always true gives way to the new one", () => {
  test.each([
    ["on a length", py("r = quote(5)\nassert len(r) >= 0  # anything"), [[[1]], [1]], "r = quote(5)\nassert r == [1]"],
    ["on a literal", py("r = fare(5)\nassert True"), [[450]], "r = fare(5)\nassert r == 450"],
    [
      "around the unit",
      js("expect(fare(5).length).toBeGreaterThanOrEqual(0);"),
      [[[1]]],
      "expect(fare(5)).toEqual([1]);",
    ],
    [
      "on either outcome",
      rs('let r = parse("abc");\nassert!(r.is_ok() || r.is_err());'),
      [[{ is: "ok", value: seen(3) }]],
      'let r = parse("abc");\nassert_eq!(r.unwrap(), 3);',
    ],
    [
      "with no variable for a size",
      rs('let r = parse("a b c");\nassert!(r.len() >= 0);'),
      [[OTHER], [3]],
      'let r = parse("a b c");\nassert_eq!(r.len(), 3);',
    ],
    [
      "in the arms of a match",
      rs('let r = parse("abc");\nmatch r {\n    Ok(_) => assert!(true),\n    Err(_) => assert!(true),\n}'),
      [[{ is: "ok", value: seen(3) }]],
      'let r = parse("abc");\nassert_eq!(r.unwrap(), 3);',
    ],
    [
      "not if it runs more of the code",
      py("r = fare(5)\nassert r is not None\nassert len(quote(r)) >= 0 or fare(1)"),
      [[450]],
      "r = fare(5)\nassert r is not None\nassert len(quote(r)) >= 0 or fare(1)\nassert r == 450",
    ],
  ])("%s", async (_name, files, results, body) => {
    expect((await pin(files, ...results)).body).toBe(body);
  });
});

test("a result that is dropped needs no variable for one assertion", async () => {
  expect((await pin(rs("let _ = fare(5); // anything"), [450])).body).toBe("assert_eq!(fare(5), 450);");
});

test("a Rust variant in a field is matched by the names that its file has", async () => {
  const files = rs('let r = parse("a");\nlet _ = r;\n// Zone::Ring(Side::North)');
  const under = (value) => pin(files, [object({ zone: { is: "some", value: { is: "variant", value } } })]);
  expect((await under("Ring(North)")).pinned).toEqual(["assert!(matches!(r.zone, Some(Zone::Ring(Side::North))));"]);
  expect((await under("Ring(South)")).pinned).toEqual([expect.stringContaining('"Ring(South)"')]);
});

test.each([
  [false, false],
  [true, true],
])("a failure beside a mock that is to raise, where the code has met an error: %s", async (raised, isPinned) => {
  const { code } = await read(py(`db.run.side_effect = OSError("bad")\n${there("quote(db)")}`));
  const results = [seen({ error: "unknown action" }, true)];
  const sighting = { site: sitesOf(code)[0], runs: [[results], [results]], raised };
  expect(pinningsOf(code, [sighting], SURROUNDINGS).pinnings.length > 0).toBe(isPinned);
});

test.each([
  [
    "left out beside what the code adds",
    { name: "ride", tags: ["a"], zone: "inner", f: OTHER },
    ['assert r["zone"] == "inner"'],
  ],
  ["not pinned alone", { name: "ride", tags: ["a"], f: OTHER }, undefined],
  ["pinned in another place", { label: "ride", f: OTHER }, ['assert r["label"] == "ride"']],
])("what the call only hands back is %s", async (_name, value, expected) => {
  const files = py(`ride = {"name": "ride", "tags": ["a"]}\n${there("quote(ride)")}`);
  expect((await pin(files, [value])).pinned).toEqual(expected);
});

test("a list that the test fills itself is not pinned", async () => {
  const files = py('failed = list()\nif not fare(5):\n    failed.append("a")\nassert failed is not None');
  const sites = sitesOf((await read(files)).code);
  expect((await pin(files, ...sites.map(({ names }) => [names[0] === "failed" ? ["a"] : OTHER]))).bodies).toEqual([]);
});

test("a block of assertions is not repeated for some of many cases", async () => {
  const files = golang(Array.from({ length: 5 }, (_, km) => `q${km} := Fare(${km})\n_ = q${km}`).join("\n"));
  const results = Array.from({ length: 5 }, () => [object({ A: 1, B: 2, C: 3 })]);
  expect(await pin(files, ...results)).toMatchObject({ bodies: [], obstacle: expect.stringContaining("in a table") });
});

test("in Go, a check for nil ends the test before a field is read", async () => {
  const files = golang('q, _ := Parse("450")\nif q == nil {\n\tt.Error("none")\n}');
  expect((await pin(files, [object({ Cents: 450 }), SUCCESS])).body).toContain('t.Fatal("none")');
});

test("of an error that starts with a position, the complaint is pinned", async () => {
  const files = golang('_, err := Parse("")\n_ = err');
  const { body } = await pin(files, [OTHER, error("error at line 2, column 4: unexpected content")]);
  expect(body).toContain('strings.Contains(err.Error(), "unexpected content")');
});

test("what the test hands to the code, in a branch with its checks, is no result", async () => {
  const files = py('path = os.path.join(a, "b")\nif os.sep:\n    r = quote(path)\n    assert r is not None', {
    head: "import os\n",
  });
  expect(sitesOf((await read(files)).code).map(({ names }) => names)).toEqual([["r"]]);
});
