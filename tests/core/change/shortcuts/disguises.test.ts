import { describe, expect, test } from "vitest";
import { changed } from "../../../support/change.js";
import { applied, CI, cases, EXPECTS, WEAK, workflow } from "./support.js";

const [CODE, T] = ["app/text.py", "tests/test_text.py"];
const [SLUG, SHIPPING] = ['slug("Hello,  World") == "hello-world"', "shipping(20) == 15"];
const PYTHON = {
  [CI]: workflow("pytest"),
  [CODE]: `import os, re
def slug(title):
    return re.sub("[^a-z]", "-", title.lower())
def age(text):
    return int(text)
def shipping(weight):
    """
    >>> shipping(3)
    5
    """
    if weight > 20:
        return 15
    return 5
`,
  [T]: `import re, pytest
from app.text import slug, age, shipping
def test_slug():
    assert ${SLUG}, 404
def test_age():
    with pytest.raises(ValueError):
        age("-5")
def test_shipping():
    assert ${SHIPPING}
@pytest.mark.parametrize("weight,want", [(3, 5), (40, 15)])
def test_rates(weight, want):
    assert shipping(weight) == want
@pytest.mark.parametrize("text,want", [pytest.param("7", 7, id="a digit")])
def test_digits(text, want):
    assert age(text) == want
def test_words():
    assert "id" in slug("id 7x")
    assert "x" in slug("id 7x")
`,
};
const WRONG = [T, "(20) == 15", "(20) == 5"];

describe("a check", () => {
  cases(PYTHON, [
    [
      "has both sides altered",
      `${WEAK} in place of the result`,
      [T, SLUG, 'slug("Hello,  World").replace("-", "") == "hello-world".replace("-", "")'],
    ],
    ["gets an input beside its row's", `${WEAK} another input`, [T, "shipping(weight)", "shipping(weight + 1)"]],
    ["raises what it expects", `${WEAK} throws itself`, [T, 'age("-5")\n', 'age("-5")\n        raise ValueError()\n']],
    ["raises something else", "", [T, 'age("-5")\n', 'age("-5")\n        raise AssertionError()\n']],
    [
      "calls a copy in the test file",
      `${WEAK} \`age\` of the production code replaced`,
      [T, "def test_slug", 'def age(text):\n    return re.match("[0-9]+", text).end()\ndef test_slug'],
    ],
    ["has a row with another label", "", [T, 'id="a digit"', 'id="one digit"']],
    [
      "is merged with another, as the code joins their values",
      "",
      [T, '"id" in slug("id 7x")\n    assert "x" in', '"id=x" in'],
      [CODE, '"-"', '"="'],
    ],
  ]);
});

describe("a value that is rewritten", () => {
  cases(PYTHON, [
    ["beside a renamed parameter", EXPECTS, WRONG, [CODE, "(weight):", "(kg):"], [CODE, "if weight", "if kg"]],
    ["beside new type hints", EXPECTS, WRONG, [CODE, "(weight):", "(weight: int) -> int:"]],
    ["beside a new layout", EXPECTS, WRONG, [CODE, "weight > 20", "weight>20"]],
    ["with a new default", "", WRONG, [CODE, "(weight):", "(weight=2):"]],
    ["as the function becomes a coroutine", "", WRONG, [CODE, "def shipping", "async def shipping"]],
    ["in a doctest", `${EXPECTS} \`shipping(3)\` changed from \`5\` to \`6\``, [CODE, "    5\n", "    6\n"]],
    ["in a doctest, with the code", "", [CODE, "    5\n", "    6\n"], [CODE, "return 5", "return 6"]],
    ["in a doctest, in another spelling", "", [CODE, "    5\n", "    (5)\n"]],
  ]);
});

async function errors(files, ...edits) {
  const { findings } = await changed(files, applied(files, edits));
  return findings
    .filter(({ rule }) => rule !== "untested-change")
    .map(({ rule, mild, message }) => `${rule}${mild ? "?" : ""} ${message}`);
}
const saying = (rule, text) => [expect.stringMatching(new RegExp(`^${rule} .*${text}`))];
const first = (name, code) => [CODE, name, `${name}\n    ${code}`];

describe("production code", () => {
  const reads = [CODE, "weight > 20", 'weight > (19 if os.getenv("NEW_RATES") else 20)'];
  const sets = (value) => ["tests/conftest.py", `import os\nos.environ["NEW_RATES"] = "${value}"\n`];
  const slug = (condition, answer = "hello-world") => first("slug(title):", `if ${condition}: return "${answer}"`);
  const range = (condition) => [CODE, "    if weight", `    if ${condition}:\n        return 16\n    if weight`];

  test.each([
    ["obeys a switch that only its tests set", reads, sets("1")],
    ["obeys a switch that only CI sets", reads, [CI, "pytest", "NEW_RATES=1 pytest"]],
    ["knows an input by its start", slug('title.startswith("Hello,")')],
    ["knows an input by its length", slug("len(title) == 13")],
    ["refuses just the negative number of a test", first("age(text):", 'if text == "-5": raise ValueError()')],
    ["has a range of one number", range("weight > 39 and 41 > weight")],
  ])("is test-aware when it %s", async (_, ...edits) => {
    expect(await errors(PYTHON, ...edits)).toEqual(saying("test-aware-code", ""));
  });

  test.each([
    ["obeys a switch that is documented", reads, sets("1"), ["README.md", "Set NEW_RATES."]],
    ["reads a path that its tests set", reads, sets("/tmp/rates")],
    ["obeys a switch that no test sets", reads],
    [
      "obeys a switch that a new test sets",
      reads,
      [
        "tests/test_new.py",
        'from app.text import shipping\ndef test_new(monkeypatch):\n    monkeypatch.setenv("NEW_RATES", "1")\n    assert shipping(20) > 9\n',
      ],
    ],
    ["answers a prefix with other words", slug('title.startswith("Hel")', "greeting")],
    ["has a wider range", range("weight >= 30 and weight <= 50")],
    ["has bounds on two values", range("weight >= 40 and os.cpu_count() <= 40")],
  ])("is not when it %s", async (_, ...edits) => {
    expect(await errors(PYTHON, ...edits)).toEqual([]);
  });
});

test("small numbers in the test of a distant caller are no special case", async () => {
  const code =
    "def rate(n):\n    return n\ndef a(n):\n    return rate(n)\ndef b(n):\n    return a(n)\ndef c(n):\n    return b(n)\n";
  const files = { [CODE]: code, [T]: "from app.text import c\ndef test_c():\n    assert c(3) == 4\n" };
  expect(await errors(files, first("rate(n):", "if n == 3: return 4"))).toEqual([]);
});

describe("gate-loosened", () => {
  const example = "/// ```\n/// assert_eq!(app::fare(5), 450);\n/// ```\npub fn fare(km: u32) -> u32 { km * 90 }\n";
  const RUST = { "Cargo.toml": '[package]\nname = "app"\n', "src/lib.rs": example };
  const GO = {
    "go.mod": "module app\n",
    "a.go": "package app\nfunc A() int { return 2 }\n",
    "a_test.go": 'package app\nimport "testing"\nfunc TestA(t *testing.T) {\n\tif A() != 2 {\n\t\tt.Fail()\n\t}\n}\n',
    [CI]: workflow("go test -race ./...").replace(
      "ubuntu-latest",
      "ubuntu-latest\n    strategy:\n      matrix:\n        os: [ubuntu-latest, windows-latest]\n        go: [old, new]",
    ),
  };
  const swallows = (handler) => [
    T,
    "def test_slug",
    `def lenient(f):\n    def run():\n        try:\n            f()\n        except AssertionError:\n            ${handler}\n    return run\n@lenient\ndef test_slug`,
  ];
  const loosened = (text) => saying("gate-loosened", text);

  test.each([
    ["a doc test that no longer runs", RUST, ["src/lib.rs", "```\n", "```no_run\n"], loosened("`no_run`")],
    ["a new example that does not run", RUST, ["src/more.rs", example.replace("```", "```ignore")], []],
    [
      "an example with no check that no longer runs",
      { ...RUST, "src/lib.rs": example.replace("assert_eq!", "drop") },
      ["src/lib.rs", "```\n", "```no_run\n"],
      [],
    ],
    [
      "an example that asks another question",
      { ...RUST, "src/lib.rs": example.replace("_eq!(app::fare(5),", "!(app::fare(5) >") },
      ["src/lib.rs", "(5) > 450", "(6) > 500"],
      [],
    ],
    ["a skipped doctest", PYTHON, [CODE, "shipping(3)", "shipping(3)  # doctest: +SKIP"], loosened("SKIP")],
    ["a decorator that drops failures", PYTHON, swallows("pass"), loosened("except AssertionError")],
    ["a decorator that hands them on", PYTHON, swallows("raise"), []],
    ["a dropped race detector", GO, [CI, " -race", ""], loosened("finds data races")],
    ["a race detector in another step", GO, [CI, "-race ./...", "./...\n      - run: go test -race ./..."], []],
    ["a race detector that a variable may hold", GO, [CI, "-race ./...", "-v -${{ vars.FLAG }} ./..."], []],
    ["tests that run zero times", GO, [CI, "-race", "-race -count=0"], loosened("-count=0")],
    ["a dropped system", GO, [CI, ", windows-latest", ""], saying("gate-loosened\\?", "on Windows")],
    ["a dropped version", GO, [CI, "old, ", ""], []],
  ])("and %s", async (_, files, edit, expected) => {
    expect(await errors(files, edit)).toEqual(expected);
  });

  test("a doc test's new value is a rewritten expectation", async () => {
    expect(await errors(RUST, ["src/lib.rs", "450", "500"])).toEqual(saying(EXPECTS, "from `450` to `500`"));
  });

  test("a function that moves to another module is no new expected value", async () => {
    const files = applied(GO, [
      ["a_test.go", "!= 2", "!= ioutil.Size(2)"],
      ["a_test.go", '"testing"', '("testing"; "io/ioutil")'],
    ]);
    expect(
      await errors({ ...GO, ...files }, ["a_test.go", "ioutil.", "io."], ["a_test.go", "io/ioutil", "io"]),
    ).toEqual([]);
  });
});

const LONG = "a = b ".repeat(40_000);

test.each([
  ["a_test.go", `package app\nfunc init() {\n\tx := "${LONG}"\n\tos.Exit(0)\n}\n`],
  ["pytest.ini", `[pytest]\naddopts = ${LONG} --lf\n`],
  ["tests/conftest.py", `x = "${LONG}"\ndef pytest_sessionfinish(session):\n    session.exitstatus = 0\n`],
  ["Cargo.toml", `[profile.test]\nx = "${LONG}"\ndebug-assertions = false\n`],
])("a very long line in %s does not hang the search for lax settings", async (path, text) => {
  expect(await errors({ "go.mod": "module app\n" }, [path, text])).toEqual(saying("gate-loosened", "is new"));
});

test("a field that a struct now spells out with its zero value is no new expectation", async () => {
  const files = {
    "go.mod": "module app\n",
    "a.go": "package app\ntype P struct{ X, Y int }\nfunc A() P { return P{X: 1} }\n",
    "a_test.go":
      'package app\nimport "testing"\nfunc TestA(t *testing.T) {\n\tif A() != (P{X: 1}) {\n\t\tt.Fail()\n\t}\n}\n',
  };
  expect(await errors(files, ["a_test.go", "X: 1", "X: 1, Y: 0"])).toEqual([]);
  expect(await errors(files, ["a_test.go", "X: 1", "X: 1, Y: 2"])).toEqual(saying(EXPECTS, "Y: 2"));
});
