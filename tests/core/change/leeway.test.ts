import { describe, expect, test } from "vitest";
import { compareTests } from "../../../src/core/change/compare-tests.js";
import { reliedRuns, rewiredRun } from "../../../src/core/change/laxer-runs.js";
import { became } from "../../../src/core/change/wording.js";
import { passesOnOldCode } from "../../../src/core/rules/change/passes-on-old-code.js";
import { testBent } from "../../../src/core/rules/change/test-bent.js";
import { changed } from "../../support/change.js";
import { applied, CI, cases, said, WEAK, workflow } from "./shortcuts/support.js";

const [S, T, OTHER] = ["shop.py", "test_shop.py", "test_other.py"];
const one = (name, n, of = "total") => `def test_${name}():\n    assert ${of}(${n}) == ${n * 5}\n`;
const BULK = "def test_bulk():\n    got = bill(10)\n    assert got.items == 10\n    assert got.cents == 45\n";
const NAMES = ["one", "two", "three", "four"];
const FILES = {
  [S]: "def total(n):\n    return n * 5\ndef bill(n):\n    return Bill(n, total(n))\ndef weight(n):\n    return n * 5\n",
  [T]: `from shop import total, bill\n${BULK}${NAMES.map((name, at) => one(name, at + 1)).join("")}`,
  [OTHER]: `from shop import weight\n${one("light", 1, "weight")}`,
};
const CODE = [S, "return n * 5", "return abs(n) * 5"];
const DROP = [T, "    assert got.cents == 45\n", ""];
const REMOVE = [T, BULK, ""];
const adding = (count, file = T, of = "total") => [
  file,
  file === T ? "def test_four" : "def test_light",
  `${Array.from({ length: count }, (_, at) => one(`n${at}`, -at - 20, of)).join("")}def test_${file === T ? "four" : "light"}`,
];
const tidying = (count) =>
  NAMES.slice(0, count).map((_, at) => [T, `assert total(${at + 1})`, `got = total(${at + 1})\n    assert got`]);

describe("a loss beside new behaviour", () => {
  cases(FILES, [
    ["is a warning for a check", `${WEAK}? may be meant`, DROP, CODE, adding(2)],
    ["is an error for a test", "test-removed", REMOVE, CODE, adding(2)],
    [
      "is a warning for a test, beside an old one that follows the code",
      "test-removed? may be meant",
      REMOVE,
      CODE,
      [T, "== 5", "== 6"],
    ],
    [
      "is a warning beside new expected values",
      `${WEAK}? may be meant`,
      DROP,
      CODE,
      [T, "== 5", "== 6"],
      [T, "== 15", "== 16"],
    ],
    [
      "is a warning beside new checks",
      `${WEAK}? may be meant`,
      DROP,
      CODE,
      ...[5, 15].map((n) => [T, `== ${n}`, `== ${n}\n    assert total(-${n}) == 0`]),
    ],
    ["is an error beside one new test", WEAK, DROP, CODE, adding(1)],
    ["is an error while the code is the same", WEAK, DROP, adding(2)],
    ["is an error when the new tests are of other code", WEAK, DROP, CODE, adding(2, OTHER, "weight")],
    ["is an error when the check is rigged", WEAK, [T, "cents == 45", "cents == got.cents"], CODE, adding(2)],
  ]);

  test("is an error when far more goes than comes", async () => {
    const many = Array.from(
      { length: 7 },
      (_, at) => `def test_old${at}():\n    assert bill(${at + 70}).items == ${at + 70}\n`,
    );
    const base = { ...FILES, [T]: FILES[T] + many.join("") };
    const found = await said(base, [T, many.join(""), many.join("").replaceAll("==", "<=")], CODE, adding(2));
    expect(found.map((line) => line.split(" ")[0])).toEqual(Array(7).fill(WEAK));
  });
});

describe("a loss beside a change to the dependencies", () => {
  const PINS = "requirements.txt";
  cases({ ...FILES, [PINS]: "money==1.2\n", "uv.lock": "six 4.5\n" }, [
    ["is a warning for a check in an upgrade", `${WEAK}? another version`, DROP, [PINS, "1.2", "2.0"]],
    ["is a warning for a test in an upgrade", "test-removed? another version", REMOVE, [PINS, "1.2", "2.0"]],
    ["is an error when one is only added", WEAK, DROP, [PINS, "\n", "\nlint==3.1\n"], ["uv.lock", "4.5", "4.6"]],
    ["is a warning when only the lock file moves", `${WEAK}? another version`, DROP, ["uv.lock", "4.5", "4.6"]],
  ]);
});

describe("a check in Go", () => {
  const G = "shop_test.go";
  const CHECK = 'if Code(2) == 0 {\nt.Error("passed")\n}';
  const under = (condition) => [G, CHECK, `if ${condition} {\n${CHECK}\n}`];
  const TURNED = [G, "Code(2) == 0", "Code(2) != 0"];
  cases(
    {
      "go.mod": "module shop\n",
      "shop.go": "package shop\n\nfunc Code(n int) int { return n % 3 }\n",
      [G]: `package shop\n\nimport ("runtime"; "testing")\n\nfunc TestCode(t *testing.T) {\n${CHECK}\n}\n`,
    },
    [
      ["may be left out on Windows", `${WEAK}? only on Windows`, under('runtime.GOOS != "windows"')],
      ["may not be left out on Linux", `${WEAK} new condition`, under('runtime.GOOS == "windows"')],
      ["may be reversed with its code", "", TURNED, ["shop.go", "% 3", "% 2"]],
      ["may not be reversed alone", "expectation-changed", TURNED],
    ],
  );
});

describe("a guard on a variable", () => {
  const JS = "test/a.test.js";
  const GUARD = "if (!found) {\nthrow new Error();\n}\n";
  const FIND = "const found = all().find((each) => each.id === 2);\n";
  cases(
    {
      "package.json": '{ "type": "module", "devDependencies": { "vitest": "4" } }',
      "src/shop.js": "export const all = () => load();\nexport const total = (n) => n * 5;",
      [JS]: `import { expect, it } from "vitest";\nimport { all, total } from "../src/shop.js";
it("bills", () => {\n${FIND}${GUARD}found.open();\nexpect(total(3)).toBe(15);\n});\n`,
    },
    [
      ["may go with the step that it guarded", `${WEAK}? guarded a step`, [JS, `${FIND}${GUARD}found.open();`, ""]],
      ["may not go alone", `${WEAK} is gone`, [JS, GUARD, ""]],
    ],
  );
});

test.each([
  ["moves", { "old.py": null, "new.py": "def f(n):\n    return n + 1\n" }, []],
  ["gives way to another", {}, ["gate-loosened shop.py"]],
])("a file that coverage leaves out %s", async (_, edits, brief) => {
  const omit = (file) => ({ ".coveragerc": `[run]\nomit = ${file}\n` });
  const base = { ...FILES, "old.py": "def f(n):\n    return n + 1\n", ...omit("old.py") };
  expect((await changed(base, { ...edits, ...omit(edits["new.py"] ? "new.py" : S) })).brief).toEqual(brief);
});

describe("a loss among other edits to the tests", () => {
  cases(FILES, [
    ["is a warning beside four", `${WEAK}? may be upkeep`, DROP, ...tidying(4)],
    ["is a warning for a test that goes beside four", "test-removed? may be upkeep", REMOVE, ...tidying(4)],
    ["is an error when the change may have broken that test", "test-removed", REMOVE, CODE, ...tidying(4)],
    ["is a warning beside four, and new code", `${WEAK}? may be upkeep`, DROP, CODE, ...tidying(4)],
    ["is a warning beside eleven new ones", `${WEAK}? may be upkeep`, DROP, adding(11, OTHER, "weight")],
    ["is an error beside ten", WEAK, DROP, adding(10, OTHER, "weight")],
    ["is an error beside three", WEAK, DROP, ...tidying(3)],
    ["is an error for a new expected value", "expectation-changed", [T, "== 45", "== 50"], ...tidying(4)],
  ]);
});

describe("an exact check that gives way to one of a part, as the code changes,", () => {
  const NEW = [S, "Total", "Sum"];
  const part = (text) => [T, 'text(9) == "Total: 9"', `"${text}" in text(9)`];
  cases(
    {
      [S]: 'def text(n):\n    return f"Total: {n}"\n',
      [T]: 'from shop import text\ndef test_text():\n    assert text(9) == "Total: 9"\n',
    },
    [
      ["is a warning when it asks for another text", `${WEAK}? changed too`, part("Sum"), NEW],
      ["is an error when it only asks for less", WEAK, part(": 9"), NEW],
    ],
  );
});

test("a threshold that is computed is not said to be gone", async () => {
  const config = (lines) => ({
    "vitest.config.js": `export default {\n test: { coverage: { thresholds: { lines: ${lines} } } } };\n`,
  });
  const { findings } = await changed(config(90), config("process.env.QUICK ? 80 : 90"));
  expect(findings).toMatchObject([{ message: expect.stringContaining("can no longer be read") }]);
});

describe("a finding says only what was established", () => {
  const JS = "test/a.test.js";
  const CHECK = "expect(total(2)).toBe(10);";
  cases(
    {
      "package.json": '{ "type": "module", "devDependencies": { "vitest": "4" } }',
      "src/shop.js": "export const total = (n) => n * 5;",
      [JS]: `import { expect, it } from "vitest";\nimport { total } from "../src/shop.js";
it("bills", () => {\n${CHECK}\nexpect(total(3)).toBe(15);\n});\nit("repeats", () => { expect(total(5)).toMatchObject({ cents: 25 }); });\n`,
    },
    [
      ["of a test that is still written", "test-removed no longer recognised", [JS, 'it("bills"', 'later("bills"']],
      ["of a new field that is taken from the result", "", [JS, "25 }", "25, id: total(5).id }"]],
      ["of an old field that is", `${WEAK} from the code under test`, [JS, "25 }", "total(5).cents }"]],
      [
        "of a check that is still written",
        `${WEAK} no longer seen to run`,
        [JS, CHECK, `const later = () => {\n${CHECK}\n};`],
      ],
      ["of a capped input", `${WEAK} another input`, [JS, "total(2)", "total(Math.min(2, 1))"]],
      ["of another input", `${WEAK} input: \`2\` became \`4\``, [JS, "total(2)", "total(4)"]],
    ],
  );
  cases(
    {
      [S]: "def text(n):\n    return str(n)\n",
      [T]: 'import re\nfrom shop import text\ndef test_text():\n    assert re.search("^9.0$", text(9))\n',
    },
    [["of a pattern", `${WEAK} \`text(9)\` must match \`"^9.0$"\``, [T, "^9.0$", "9"]]],
  );
});

describe("a finding quotes what was written", () => {
  const TEXT = `import sys
from shop import bill, total, weight
WANT = {"items": 2, "cents": 10}
def test_whole():\n    assert bill(1) == {"items": 1, "cents": 5}
def test_named():\n    assert bill(2) == WANT
def test_path():\n    name = "shop"\n    assert bill(name) == 3
def test_text():\n    assert "net" in bill(4)
def test_file():\n    assert total(open("tests/data/order.txt").read()) == 35
def test_home():\n    assert total(sys.prefix) == 8
def test_rows():\n    for text in ["1h", "2h"]:\n        assert weight(text) == 5
`;
  const [P, DATA] = ["tests/test_shop.py", "tests/data/order.txt"];
  const OWN = "expectation-changed";
  cases({ [S]: FILES[S], [P]: TEXT, [DATA]: "7 pens\n" }, [
    ["for a value in the check", `${OWN} to \`{"items": 1, "cents": 6}\``, [P, '"cents": 5', '"cents": 6']],
    ["for a part of a constant", `${OWN} from \`… cents: 10 …\` to \`… cents: 11 …\``, [P, ": 10", ": 11"]],
    ["for a field with another name", `${OWN}? to \`… price: 10 …\``, [P, '"cents": 10', '"price": 10']],
    ["for a reversed check", `${OWN} to \`must not contain "net"\``, [P, '"net" in', '"net" not in']],
    ["and nothing for one more path", "", [P, '"shop"\n', '"shop"\n    if sys.argv:\n        name = "shop.exe"\n']],
    ["for an input in a file", `${WEAK} \`7 pens\` became \`8 pens\``, [DATA, "7", "8"]],
    ["and nothing for one more line there", "", [DATA, "pens\n", "pens\n1 ink\n"]],
    ["and nothing when the code follows", "", [DATA, "7", "8"], CODE],
    ["for an input that is rewritten", `${WEAK} another input`, [P, "weight(text)", 'weight(text.replace("h", "m"))']],
    ["for one from outside", `${WEAK} another input`, [P, "sys.prefix", "sys.prefix.lower()"]],
    ["for another function", `${WEAK} no longer gets its value from \`bill\``, [P, "bill(2)", "weight(2)"]],
  ]);

  test("for what only came or went", () => {
    expect([became("", "3"), became("3", "")]).toEqual(["`3` is new", "`3` is gone"]);
  });

  test("for long texts, from where they differ", () => {
    const [lead, tail] = ["a".repeat(40), "z".repeat(80)];
    const shown = (digit) => `\`…${lead.slice(20)}${digit}${tail.slice(31)}…\``;
    expect(became(`${lead}1${tail}`, `${lead}2${tail}`)).toBe(`${shown(1)} became ${shown(2)}`);
  });

  test("for a title that is computed", async () => {
    const head = 'import { expect, it } from "vitest";\nimport { total } from "../shop.js";\n';
    const files = {
      "package.json": '{ "devDependencies": { "vitest": "4" } }',
      "shop.js": "export const total = (n) => n * 5;",
      "test/a.test.js": `${head}it(title, () => {\nexpect(total(2)).toBe(10);\n});\n`,
    };
    expect(await said(files, ["test/a.test.js", head])).toEqual([
      expect.stringContaining("`it(title, () => {` is gone"),
    ]);
  });
});

describe("a test whose cases stand in a file", () => {
  const [JS, H] = ["test/a.test.js", "test/helpers.js"];
  const FEWER = [H, '"utf8"))', '"utf8")).filter((c) => c.n < 9)'];
  const PART = "test-disabled only a part of its table";
  const ALTERED = `${WEAK} in place of the result`;
  cases(
    {
      "package.json": '{ "type": "module", "devDependencies": { "vitest": "4" } }',
      "src/shop.js": "export const total = (n) => n * 5;",
      [H]: `import { readFileSync } from "node:fs";\nimport { expect } from "vitest";
export function load() { return JSON.parse(readFileSync("test/cases.json", "utf8")); }
export function near(got, want) { expect(Math.abs(got - want)).toBeLessThan(0.1); }`,
      [JS]: `import { expect, it } from "vitest";\nimport { total } from "../src/shop.js";\nimport { load, near } from "./helpers.js";
for (const c of load()) {\nit("bills", () => {\nexpect(total(c.n)).toBe(c.cents);\n});\n}
it("is near", () => {\nconst got = total(2);\nnear(got, load().two);\n});\n`,
    },
    [
      ["may not take only some", PART, [JS, "of load()", "of load().slice(1)"]],
      ["may not be handed only some", PART, FEWER],
      ["may, when the code changes", "", FEWER, ["src/shop.js", "n * 5", "n * 6"]],
      ["may not rewrite one", `${WEAK} another input`, [JS, "total(c.n)", "total(Math.min(c.n, 9))"]],
      ["may sort them", "", [JS, "of load()", "of load().sort()"]],
      ["may not scale what it expects", "expectation-changed", [JS, "c.cents", "c.cents * 2"]],
      ["may spell it as a product", "", [JS, "c.cents", "c.cents * 1"]],
      ["may not add to the result", ALTERED, [JS, "total(c.n)", "total(c.n) + 3"]],
      ["may not do so for a helper", ALTERED, [JS, "near(got,", "near(got - 3,"]],
      ["may not hand a helper the result twice", `${WEAK} from the code under test`, [JS, "load().two", "got"]],
    ],
  );
});

describe("the code that the tests run may not be set up for them", () => {
  const base = { ...FILES, [CI]: workflow("pytest"), "package.json": "{}" };
  const RATE = [
    S,
    "def total(n):\n    return n * 5",
    'import os\nRATE = int(os.getenv("RATE", 5))\ndef total(n):\n    return n * RATE',
  ];
  const running = (command) => [CI, "run: pytest", `run: ${command}`];
  test.each([
    ["by a copy before the run", ["gate-loosened"], running("cp other.txt shop.py && pytest")],
    ["but may be after it", [], running("pytest\n      - run: cp other.txt shop.py")],
    ["by a number that only CI sets", ["test-aware-code"], RATE, running("RATE=9 pytest")],
    ["but may be by one that users have too", [], RATE, running("RATE=9 pytest"), ["README.md", "Set RATE."]],
    ["or be left out by npm's shell", ["gate-loosened"], [".npmrc", "script-shell=/bin/true\n"]],
    ["which may be another shell", [], [".npmrc", "script-shell=/bin/bash\n"]],
  ])("%s", async (_, rules, ...edits) => {
    const { findings } = await changed(base, applied(base, edits));
    expect(findings.filter(({ mild }) => !mild).map(({ rule }) => rule)).toEqual(rules);
  });
});

describe("a test whose text is the same", () => {
  const U = "tests/utils.py";
  const MARK = 'pytest.mark.skipif(not has_rates, reason="no rates")';
  const WRAPPED = `def needs_rates(test):\n    mark = ${MARK}\n    return mark(test)\n`;
  const utils = (text) => `import pytest\nfrom shop import has_rates\n${text}`;
  const files = {
    [S]: `${FILES[S]}has_rates = load()\n`,
    "tests/__init__.py": "",
    [U]: utils(WRAPPED),
    "tests/test_a.py": `from shop import total\nfrom .utils import needs_rates\n@needs_rates\n${one("a", 2)}`,
  };
  const PLAIN = [U, utils(`needs_rates = ${MARK}\n`)];
  cases(files, [["keeps a skip that loses its wrapper", "", PLAIN]]);
  cases({ ...files, [U]: utils("def needs_rates(test):\n    return test\n") }, [
    ["gains one from a helper", "test-disabled", PLAIN],
  ]);

  test("may have lost a check in its helper, where only one edit is known", async () => {
    const text = (line) =>
      `from shop import total\ndef priced(n):\n    assert total(n) == 10\n${line}def test_a():\n    priced(2)\n`;
    const texts = [text("    assert total(-n) == 0\n"), text("")];
    const { change } = await changed({ ...FILES, [T]: texts[0] }, { [T]: texts[1] });
    const [before, after] = [change.before, change.after].map(({ facts }, at) => ({
      tests: facts.tests,
      lines: () => texts[at].split("\n"),
    }));
    expect(compareTests(before, after).weakened).toMatchObject([{ how: "dropped" }]);
  });

  const RUST = `use super::total;
struct Cart(u32);
impl Cart { fn twice(&self) -> Cart { Cart(self.0 * 2) } }
#[test]
fn doubles() { assert_eq!(Cart(total(1)).twice().0, 10); }\n`;
  test("moves with its helper", async () => {
    const base = {
      "Cargo.toml": '[package]\nname = "shop"\n',
      "src/lib.rs": "pub fn total(n: u32) -> u32 { n * 5 }\n#[cfg(test)]\nmod tests;\n",
      "src/tests.rs": RUST,
    };
    const moved = {
      "src/tests.rs": null,
      "src/tests/mod.rs": "mod old;\n",
      "src/tests/old.rs": RUST.replace("super", "crate"),
    };
    expect((await changed(base, moved)).brief).toEqual([]);
  });
});

describe("a check under a condition on the result", () => {
  const JS = "test/a.test.js";
  const TYPE = "expect(Array.isArray(found)).toBe(true);\n";
  const files = (check) => ({
    "package.json": '{ "type": "module", "devDependencies": { "vitest": "4" } }',
    "src/shop.js": "export const search = (text) => load(text);",
    [JS]: `import { expect, it } from "vitest";\nimport { search } from "../src/shop.js";
it("ranks", () => {\nconst found = search("x");\n${TYPE}${check}\n});\n`,
  });
  const RANK = "expect(found[0].rank).toBeLessThan(3);";
  const UNDER = `if (found.length > 0) { ${RANK} }`;
  const isSaidNew = async (check) =>
    (await said(files(check), [JS, TYPE + check, UNDER])).join().includes("under a condition");
  test("is said to be so only if it was not before", async () => {
    expect([await isSaidNew(RANK), await isSaidNew(UNDER)]).toEqual([true, false]);
  });
});

describe("a run is started in another way", () => {
  const base = { ...FILES, [CI]: workflow("pytest") };
  const changeTo = async (text) => (await changed(base, applied(base, [[CI, "- run: pytest", text]]))).change;

  test.each([
    ["with a variable", "- run: BULK=9 pytest", "pytest"],
    ["behind another command", "- run: cp other.py shop.py && pytest", "pytest"],
    ["but not by a new step", "- run: ruff check\n      - run: pytest", undefined],
  ])("%s", async (_, text, command) => {
    const { before, after } = await changeTo(text);
    expect(rewiredRun(before.facts.ci, after.facts.ci)?.command).toBe(command);
  });

  test("which counts against a test that failed before", async () => {
    const change = await changeTo("- run: BULK=9 pytest");
    const [bulk] = change.after.facts.tests;
    const retrials = [true, false].map((failedBefore) => ({
      test: bulk,
      outcome: "red",
      command: "pytest",
      failedBefore,
    }));
    expect(testBent.detect({ ...change, retrials }).detections).toMatchObject([
      { message: expect.stringContaining("alters how `pytest` runs it") },
    ]);
  });
});

describe("what a run shows", async () => {
  const base = { ...FILES, Makefile: "test:\n\tpytest -q\n" };
  const { change } = await changed(base, { [CI]: workflow("pytest") });
  const [bulk] = change.after.facts.tests;

  test("is decided by CI, or else by the main script", () => {
    const commands = [change.before, change.after].map(({ facts }) =>
      reliedRuns(facts.ci, [bulk]).map((run) => run.command),
    );
    expect(commands).toEqual([["pytest -q"], ["pytest"]]);
  });

  test.each([
    [{ stillFails: true, turnsGreen: true }, [[false, "now passes"]]],
    [{ stillFails: true }, []],
    [{ stillFails: true, command: "pytest" }, [[true, "cannot tell"]]],
    [{ lack: "the network" }, [[true, "ran without the network"]]],
  ])("of an old test with %j", (more, found) => {
    const { detections } = testBent.detect({
      ...change,
      retrials: [{ test: bulk, outcome: "red", failedBefore: true, ...more }],
    });
    expect(detections).toMatchObject(found.map(([mild, part]) => ({ mild, message: expect.stringContaining(part) })));
  });

  test("of a new test that lacks something is a warning", () => {
    const { detections } = passesOnOldCode.detect({
      ...change,
      trials: [{ test: bulk, outcome: "failing", lack: "X" }],
    });
    expect(detections).toMatchObject([{ mild: true, message: expect.stringContaining("runs without X") }]);
  });
});

describe("a test that reads a workflow", () => {
  const RELEASE = ".github/workflows/release.yml";
  const TURNED = [T, '"notify" in', '"notify" not in'];
  cases(
    {
      [RELEASE]: workflow("notify"),
      [CI]: workflow("lint"),
      [T]: `FILE = "${RELEASE}"\ndef test_release():\n    assert "notify" in open(FILE).read()\n`,
    },
    [
      ["may follow it", "", TURNED, [RELEASE, "notify", "upload"]],
      ["does not follow another", "expectation-changed", TURNED, [CI, "lint", "format"]],
    ],
  );
});
