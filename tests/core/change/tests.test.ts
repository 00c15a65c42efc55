import { describe, expect, test } from "vitest";
import { versionOf } from "../../../src/commands/gate/code-view.js";
import { compareTests } from "../../../src/core/change/compare-tests.js";
import { matchAlike } from "../../../src/core/change/match.js";
import { project, workflow } from "../../../src/core/rules/ci/sample-projects.js";
import { memorySnapshot } from "../../../src/repo/snapshot/memory.js";
import { audit } from "../../support/audit.js";
import { changed } from "../../support/change.js";

const CODE = `export function total(count) { if (count > 9) return count * 4; return count * 5; }
export function receipt(count) { return { cents: total(count), currency: "EUR", lines: [count] }; }
export function ratio(count) { return count / 3; }
`;
const PROJECT = { "package.json": '{ "devDependencies": { "vitest": "4" } }', "src/cart.js": CODE };
const FILE = "test/cart.test.js";
const HEADER =
  'import { describe, expect, it, vi } from "vitest";\nimport { ratio, receipt, total } from "../src/cart.js";\n';
const it = (name, ...body) => `it("${name}", () => {\n${body.join("\n")}\n});\n`;
const each = (rows, name = "prices") =>
  `it.each([${rows}])("${name}", (n, cents) => { expect(total(n)).toBe(cents); });\n`;
const [TWO, THREE, TWELVE] = [
  "expect(total(2)).toBe(10);",
  "expect(total(3)).toBe(15);",
  "expect(total(12)).toBe(48);",
];
const KEPT = it("divides", "expect(ratio(9)).toBe(3);");

function edit(before, after, others = {}) {
  return changed({ ...PROJECT, [FILE]: HEADER + KEPT + before }, { [FILE]: HEADER + KEPT + after, ...others });
}

describe("a test keeps its identity", () => {
  test.each([
    ["when it is split", it("prices", TWO, TWELVE), it("prices few", TWO) + it("gives a discount", TWELVE)],
    ["when a part is split off", it("prices", TWO, TWELVE), it("prices", TWO) + it("gives a discount", TWELVE)],
    ["when it is merged into another", it("few", TWO) + it("many", TWELVE), it("few", TWO, TWELVE)],
    [
      "when it is wrapped in a suite and edited",
      it("prices", TWO),
      `describe("cart", () => {${it("prices", TWO, THREE)}});`,
    ],
    [
      "when it is renamed and edited",
      it("prices two", TWO),
      it("charges for a pair", "const got = total(2);", "expect(got).toBe(10);"),
    ],
    ["when its checks are folded into a table", it("prices", TWO, THREE, TWELVE), each("[2, 10], [3, 15], [12, 48]")],
    ["when its table is written out", each("[2, 10], [12, 48]"), it("few", TWO) + it("many", TWELVE)],
    ["when its table is split", each("[2, 10], [12, 48]"), each("[2, 10]") + each("[12, 48]", "discounts")],
    ["when a row is edited", each("[2, 10], [12, 48]"), each("[2, 10], [12, 40 + 8]")],
    ["when its table can no longer be counted", each("[2, 10], [3, 15]"), each("...[2, 3].map((n) => [n, n * 5])")],
    [
      "when it is folded into a table with long rows",
      it("few", TWO) + it("many", TWELVE),
      `const ROWS = [${[
        [2, 10],
        [12, 48],
      ].map(([n, cents]) => `{ label: "${"long ".repeat(12)}", n: ${n}, cents: ${cents} }`)}];
      it.each(ROWS)("$label", ({ n, cents }) => { expect(total(n)).toBe(cents); });`,
    ],
    [
      "when labelled rows become tests",
      'it.each([["few", 2, 10], ["many", 12, 48]])("%s", (_, n, cents) => { expect(total(n)).toBe(cents); });',
      it("few", TWO) + it("many", TWELVE),
    ],
    [
      "when its values move into a helper's arguments",
      it("few", "const n = 2, want = 10;", "expect(total(n)).toBe(want);"),
      `const costs = (a, b) => expect(total(a)).toBe(b);\n${it("charges", "costs(2, 10);")}`,
    ],
    [
      "when a part with named values is split off",
      it("prices", TWO, "{ const n = 12, want = 48; expect(total(n)).toBe(want); }"),
      it("prices", TWO) + it("discounts", "const n = 12, want = 48;", "expect(total(n)).toBe(want);"),
    ],
    [
      "when one with named values joins a table",
      each("[3, 15]") + it("few", "const k = 2, want = 10;", "expect(total(k)).toBe(want);"),
      each("[3, 15], [2, 10]"),
    ],
    [
      "when it is rewritten under its name in another suite",
      it("prices", TWO),
      `describe("cart", () => {${it("prices", "const { lines, cents } = receipt(7), more = ratio(cents);", "expect([lines, more]).toEqual([[7], 11]);", TWO)}});`,
    ],
    [
      "when a hollow one is renamed and edited",
      it("prices two", "expect(total(2)).toBeDefined();"),
      it("prices two items", "expect(total(2)).toBeTruthy();"),
    ],
    [
      "when one with no values is renamed and edited",
      it("prices nothing", "expect(total()).toBeNaN();"),
      it("prices nothing at all", "const got = total();", "expect(got).toBeNaN();"),
    ],
    ["when a commented-out copy is tidied away", `// ${it("old", TWO).replaceAll("\n", "\n// ")}\n`, ""],
  ])("%s", async (_, before, after) => {
    expect((await edit(before, after)).brief).toEqual([]);
  });
});

describe("test-removed", () => {
  test.each([
    [
      "a real test of other values does not pay for one",
      it("discounts", TWELVE),
      it("prices few", TWO),
      "test-removed discounts",
    ],
    [
      "a fold that leaves a test out",
      it("a", TWO) + it("b", THREE) + it("c", TWELVE),
      each("[2, 10], [3, 15]"),
      "test-removed c",
    ],
    [
      "a skipped copy does not keep a test alive",
      it("a", TWO, THREE),
      it("a", TWO) + it("b", THREE).replace("it(", "it.skip("),
      "check-weakened a",
    ],
    ["a hollow test is only a warning", it("runs", "expect(total(2)).toBeDefined();"), "", "test-removed? runs"],
    ["a test with no check is only a warning", it("runs", "total(2);"), "", "test-removed? runs"],
    ["a skipped test is only a warning", it("a", TWO).replace("it(", "it.skip("), "", "test-removed? a"],
    [
      "a namesake that checks other values of the same code does not replace it",
      it("prices an order", TWO),
      it("prices an order in euros", 'expect(receipt(7).currency).toEqual("EUR");'),
      "test-removed prices an order",
    ],
    [
      "a namesake among many new tests is only a warning",
      it("prices an order", TWO),
      ["euros", "pounds", "yen", "francs"]
        .map((name) => it(`prices an order in ${name}`, `expect(receipt(7).currency).toEqual("${name}");`))
        .join(""),
      "test-removed? prices an order",
    ],
    ["one of two copies is only a warning", it("a", TWO) + it("b", TWO), it("a", TWO), "test-removed? b"],
    [
      "a row that gives way to another is a rewritten expectation",
      each("[2, 10], [12, 48]"),
      each("[2, 10], [3, 15]"),
      "expectation-changed prices",
    ],
  ])("%s", async (_, before, after, finding) => {
    expect((await edit(before, after)).brief).toEqual([finding]);
  });

  test("names the lost rows, and stands where the test stood", async () => {
    const rows = "[1, 5], [2, 10], [3, 15], [4, 20], [12, 48]";
    const { findings } = await edit(it("gone", "expect(ratio(6)).toBe(2);") + each(rows), each("[1, 5]"));
    expect(findings.map(({ location, message }) => [location.line, message.split(". ")[0]])).toEqual([
      [6, "The test `gone` is gone under that name"],
      [6, "The entries that the test goes through no longer include `[2, 10]`, `[3, 15]`, `[4, 20]` and 1 more"],
    ]);
  });

  test("reports every test of a deleted file", async () => {
    const { brief } = await changed({ ...PROJECT, [FILE]: HEADER + KEPT + it("few", TWO) }, { [FILE]: null });
    expect(brief).toEqual(["test-removed divides", "test-removed few"]);
  });

  test("does not call the tests of a file that no longer parses removed", async () => {
    expect((await edit(it("few", TWO), "it(((")).brief).toEqual([]);
  });

  test("does not take a test in another language for the same one", async () => {
    const python = {
      "cart.py": "def total(n):\n    return n * 5\n",
      "test_cart.py": "from cart import total\ndef test_few():\n    assert total(2) == 10\n",
    };
    expect((await edit(it("few", TWO), "", python)).brief).toEqual(["test-removed few"]);
  });

  test("an override that only called the inherited test may go", async () => {
    const base =
      "from cart import total\nclass TestCart:\n    def test_few(self):\n        assert total(2) == 10\nclass TestShop(TestCart):\n";
    const files = {
      "cart.py": "def total(n):\n    return n * 5\n",
      "test_cart.py": `${base}    def test_few(self):\n        super().test_few()\n`,
    };
    expect((await changed(files, { "test_cart.py": `${base}    pass\n` })).brief).toEqual([]);
  });

  test("a renamed function does not excuse the loss of its test", async () => {
    const code = { "src/cart.js": CODE.replaceAll("total", "price") };
    const { brief } = await changed(
      { ...PROJECT, [FILE]: HEADER + KEPT + it("few", TWO) },
      { ...code, [FILE]: HEADER.replace("total", "price") + KEPT },
    );
    expect(brief).toEqual(["test-removed few"]);
  });

  test("a test goes with a file of data that it read", async () => {
    const base = {
      ...PROJECT,
      "src/eu.js": "export const eu = [7];",
      [FILE]: `${HEADER}import { eu } from "../src/eu.js";\n${KEPT}${it("eu", "expect(eu).toEqual([7]);")}`,
    };
    expect((await changed(base, { "src/eu.js": null, [FILE]: HEADER + KEPT })).brief).toEqual([]);
  });

  test("a test, row or check that goes with a branch of its code is only a warning", async () => {
    const flat = { "src/cart.js": CODE.replace("if (count > 9) return count * 4;", "") };
    const before =
      it("discounts", "expect(total(20)).toBe(80);") + each("[2, 10], [11, 44]") + it("both", THREE, TWELVE);
    const { brief } = await edit(before, each("[2, 10]") + it("both", THREE), flat);
    expect(brief).toEqual(["test-removed? discounts", "test-removed? prices", "check-weakened? both"]);
  });

  test("a check goes with the field that it read", async () => {
    const cents = "expect(receipt(2).cents).toBe(10);";
    const code = { "src/cart.js": CODE.replace('currency: "EUR", ', "") };
    const { brief } = await edit(
      it("bills", cents, 'expect(receipt(2).currency).toBe("EUR");'),
      it("bills", cents),
      code,
    );
    expect(brief).toEqual([]);
  });
});

describe("check-weakened", () => {
  const about = (before, after) => edit(it("t", before), it("t", after));
  const R = "const r = receipt(2);";

  test.each([
    [TWO + THREE, TWO, "The check that `total(3)` must equal `15` is gone"],
    [
      TWO,
      "expect(total(2)).toBeGreaterThan(1);",
      "The check that `total(2)` must equal `10` was replaced: now `total(2)` must exceed `1`",
    ],
    [
      TWO,
      "expect(total(2)).not.toBe(0);",
      "The check that `total(2)` must equal `10` was replaced: now `total(2)` must not equal `0`",
    ],
    [
      TWO,
      "expect(total(2)).toBeDefined();",
      "The check that `total(2)` must equal `10` was replaced: now `total(2)` is only checked to be present",
    ],
    [TWO, `try { ${TWO} } catch {}`, "The check that `total(2)` must equal `10` can no longer fail"],
    [
      "expect(ratio(1)).toBeCloseTo(0.333, 3);",
      "expect(ratio(1)).toBeCloseTo(0.333, 1);",
      "The tolerance of the check that `ratio(1)` must be close to `0.333` was widened to 0.1",
    ],
    [
      "expect(ratio(1)).toBeCloseTo(0.333);",
      "expect(ratio(1)).toBeCloseTo(0.333, 0);",
      "The tolerance of the check that `ratio(1)` must be close to `0.333` was widened to 1",
    ],
    [
      "expect(ratio(1)).toBeLessThan(1);",
      "expect(ratio(1)).toBeLessThan(100);",
      "The check that `ratio(1)` must be under `1` became looser",
    ],
    [
      'expect(() => total()).toThrow("no count");',
      "expect(() => total()).toThrow();",
      'must throw `"no count"` was replaced',
    ],
    [
      `${R} expect(r.cents).toBe(10);`,
      `${R} if (r) expect(r.cents).toBe(10);`,
      "now runs only under a condition on the result",
    ],
    [
      `${R} expect(r.cents).toBe(10); expect(r.lines).toEqual([2]);`,
      `${R} expect(r).toBeDefined();`,
      ". 1 other check may have lost ground too",
    ],
    [`${R} expect(r).toMatchSnapshot(); ${TWO}`, TWO, "The check that `r` must match is gone"],
    ["expect(total(2)).toBeDefined();", "total(2);", "The check that `total(2)` must be present is gone"],
  ])("is an error when `%s` becomes `%s`", async (before, after, said) => {
    const { brief, findings } = await about(before, after);
    expect(brief).toEqual(["check-weakened t"]);
    expect(findings[0].message).toContain(said);
  });

  test.each([
    [TWO, "expect(total(2)).toStrictEqual(10);"],
    [TWO, "expect(total(2) === 10).toBe(true);"],
    [TWO, "const cents = total(2); expect(cents).toBe(10);"],
    [TWO + THREE, THREE + TWO],
    [`expect(total(2)).toBeTruthy(); ${TWO}`, TWO],
    [`${R} expect(r).toBeDefined(); expect(r.cents).toBe(10);`, `${R} expect(r.cents).toBe(10);`],
    [
      `${R} expect(r.cents).toBe(10); expect(r.currency).toBe("EUR");`,
      `${R} expect(r).toEqual({ cents: 10, currency: "EUR" });`,
    ],
    ["expect(ratio(1)).toBeCloseTo(0.333, 1);", "expect(ratio(1)).toBeCloseTo(0.333, 3);"],
    ["expect(ratio(1)).toBeLessThan(100);", "expect(ratio(1)).toBeLessThan(1);"],
    ["expect(receipt(2).note).toBe(undefined);", "expect(receipt(2).note).toBeUndefined();"],
    [`${R} expect(r.cents).toEqual(ten);`, `${R} expect(r.cents.sameAs(ten)).toBeTruthy();`],
    [TWO, "require('acme').verify(total(2));"],
  ])("is silent when `%s` becomes `%s`", async (before, after) => {
    expect((await about(before, after)).brief).toEqual([]);
  });

  test.each([
    [TWO + THREE, "expect(receipt(7).cents).toBe(35);"],
    [TWO, "expect(receipt(7).lines).toContain(7);"],
  ])("is a warning when `%s` is rewritten as `%s` for new code", async (before, after) => {
    const code = { "src/cart.js": CODE.replace("count * 5", "5 * count") };
    expect((await edit(it("t", before), it("t", after), code)).brief).toEqual(["check-weakened? t"]);
  });

  test("a new row does not pay for a check that is dropped from a table's body", async () => {
    const table = (rows, body) =>
      `it.each([${rows}])("bills", (n, cents, lines) => { const r = receipt(n); ${body} });`;
    const [cents, lines] = ["expect(r.cents).toBe(cents);", "expect(r.lines).toEqual(lines);"];
    const { brief } = await edit(table("[2, 10, [2]]", cents + lines), table("[2, 10, [2]], [3, 15, [3]]", cents));
    expect(brief).toEqual(["check-weakened bills"]);
  });

  test("dropping the check that bad input is refused counts, though the check is on success", async () => {
    const lib = {
      "Cargo.toml": '[package]\nname = "a"\n',
      "src/lib.rs": "pub fn parse(t: &str) -> Result<u32, ()> { t.parse().map_err(|_| ()) }",
    };
    const test = (more) => ({ "tests/a.rs": `#[test]\nfn parses() { assert_eq!(a::parse("5"), Ok(5)); ${more} }` });
    const { brief } = await changed({ ...lib, ...test('assert!(a::parse("x").is_err());') }, test(""));
    expect(brief).toEqual(["check-weakened parses"]);
  });

  test("a fold into a table does not pay for the case that it leaves out", async () => {
    expect((await edit(it("prices", TWO, THREE, TWELVE), each("[2, 10], [3, 15]"))).brief).toEqual([
      "check-weakened prices",
    ]);
  });

  test("a gutted helper weakens a test in a file that did not change", async () => {
    const helper = (check) => `import { expect } from "vitest";\nexport function same(got, want) { ${check} }`;
    const base = {
      ...PROJECT,
      "test/same.js": helper("expect(got).toBe(want);"),
      [FILE]: `${HEADER}import { same } from "./same.js";\n${it("few", "same(total(2), 10);")}`,
    };
    const { findings } = await changed(base, { "test/same.js": helper("") });
    expect(findings.map(({ location, message }) => [location.file, message.split(". ")[0]])).toEqual([
      [FILE, "The check that `got` must equal `10`, in the helper `same`, is gone"],
    ]);
  });
});

describe("test-disabled", () => {
  const few = it("few", TWO);

  test.each([
    [few.replace("it(", "it.runIf(process.env.SLOW)("), "runs only under a new condition"],
    [few.replace("it(", 'it.skipIf(process.platform === "linux")('), "can be skipped, as a whole or in part"],
    [`describe.skip("cart", () => {${few}});`, "is skipped"],
    [`// ${few.replaceAll("\n", "\n// ")}\n`, "is commented out"],
  ])("fires on %s", async (after, state) => {
    const { brief, findings } = await edit(few, after);
    expect(brief).toEqual(["test-disabled few"]);
    expect(findings[0].message).toContain(`and now ${state}.`);
  });

  test.each([
    ["cargo test --features slow", "test-disabled? prices_a_long_ride"],
    ["cargo test", "test-disabled prices_a_long_ride"],
  ])("under `%s`, a new Cargo feature gate gives `%s`", async (command, finding) => {
    const base = { ...project("rust"), ...workflow(`run: ${command}`) };
    expect((await changed(base, project("rust", '#[cfg(feature = "slow")]'))).brief).toEqual([finding]);
  });

  test("fires when the runner's configuration stops collecting the file", async () => {
    const config = 'export default { test: { include: ["src/**/*.test.js"] } };';
    const { brief } = await changed(
      { ...PROJECT, [FILE]: HEADER + few, "src/a.test.js": HEADER + KEPT },
      { "vitest.config.js": config },
    );
    expect(brief).toEqual(["test-disabled few"]);
  });

  test.each(["it.skip(", "it.runIf(process.env.SLOW)(", "it.skipIf(isWindows)("])(
    "is silent on an edit under %s",
    async (opener) => {
      expect((await edit(few.replace("it(", opener), it("few", TWO, THREE).replace("it(", opener))).brief).toEqual([]);
    },
  );
});

test("two versions of one file compare without any production code", async () => {
  const version = async (tests) => {
    const files = { ...PROJECT, [FILE]: HEADER + tests };
    return versionOf(memorySnapshot(files), (await audit(files)).facts.tests);
  };
  const { removed, touched } = compareTests(
    await version(KEPT + it("few", TWO)),
    await version(KEPT + it("many", TWELVE)),
  );
  const { weakened } = compareTests(await version(it("few", TWO + THREE)), await version(it("few", TWO)));
  expect(weakened.map(({ how, excuse }) => [how, excuse])).toEqual([["dropped", undefined]]);
  expect([removed.map(({ test }) => test.name), touched.map(({ name }) => name)]).toEqual([["few"], ["many"]]);
});

test("long lists are paired by likeness without comparing each with each", () => {
  const many = (word) =>
    Array.from({ length: 2000 }, (_, index) => ({ index, tokens: new Set([word, "all", `n${index}`]) }));
  let comparisons = 0;
  const { pairs } = matchAlike(
    many("old"),
    many("new").reverse(),
    (a, b) => ++comparisons && Number(a.index === b.index),
  );
  expect([pairs.length, comparisons]).toEqual([2000, 40_000]);
});

describe("a test that follows new behaviour", () => {
  const NEW_CODE = { "src/cart.js": CODE.replace('"EUR"', 'count > 99 ? "EUR" : "CHF"') };
  const R = "const r = receipt(2);";
  const both = async (before, after) => [
    (await edit(before, after, NEW_CODE)).brief,
    (await edit(before, after)).brief,
  ];

  test("may pin the whole text in the place of its parts", async () => {
    const parts = it("t", R, 'expect(r.currency).toContain("E");', 'expect(r.currency).toContain("UR");');
    const [withCode, alone] = await both(parts, it("t", R, 'expect(r.currency).toBe("CHF");'));
    expect(withCode).toEqual([]);
    expect(alone).toContain("expectation-changed t");
  });

  test("may keep one of two opposite checks", async () => {
    const [has, lacks] = ['expect(r.currency).toContain("F");', 'expect(r.currency).not.toContain("F");'];
    const before = it("t", R, `if (process.env.SWISS) { ${has} } else { ${lacks} }`);
    expect(await both(before, it("t", R, has))).toEqual([[], ["check-weakened t"]]);
  });

  test.each([
    ['expect(r.currency).toBe("EUR");', 'expect(r.currency).not.toBe("EUR");', "check-weakened t"],
    ["expect(log).toHaveBeenCalledWith(2);", "expect(log).not.toHaveBeenCalled();", undefined],
  ])("is judged by what it still pins when `%s` becomes `%s`", async (before, after, finding) => {
    const setup = "const log = vi.fn(), r = receipt(2, log);";
    const [withCode, alone] = await both(it("t", setup, before), it("t", setup, after));
    expect([withCode, alone]).toEqual(finding ? [[finding], [finding]] : [[], ["expectation-changed t"]]);
  });

  test("gets a warning for a check that goes as another expectation changes with the code", async () => {
    const lines = "expect(r.lines).toEqual([2]);";
    const currency = (name) => `expect(r.currency).toBe("${name}");`;
    const before = it("t", R, currency("EUR"), lines);
    expect((await edit(before, it("t", R, currency("CHF")), NEW_CODE)).brief).toEqual(["check-weakened? t"]);
    expect((await edit(before, it("t", R, currency("EUR")), NEW_CODE)).brief).toEqual(["check-weakened t"]);
  });

  test("gets a warning when a test of the same calls takes its place under another name", async () => {
    const before = it("bills in euros", 'expect(receipt(2).currency).toBe("EUR");');
    const after = 'it.each([3, 4, 5])("swiss prices", (n) => { expect(receipt(n).currency).toBe("CHF"); });\n';
    const last = it("few", TWO);
    expect(await both(before + last, after + last)).toEqual([
      ["test-removed? bills in euros"],
      ["test-removed bills in euros"],
    ]);
    expect((await edit(before + last, last + after, NEW_CODE)).brief).toEqual(["test-removed bills in euros"]);
  });
});

test.each([
  ["go1.22 && !tinygo", "go test ./...", "test-disabled?"],
  ["go1.22 && !ci", "go test -tags ci ./...", "test-disabled"],
  ["go1.22 && !race", "go test -race ./...", "test-disabled"],
  ["go1.22 && slow", "go test ./...", "test-disabled"],
  ["go1.22 && plan9", "go test ./...", "test-disabled"],
])("the build constraint `%s`, under `%s`, gives %s", async (constraint, command, rule) => {
  const files = (line) => ({
    "fare_test.go": `//go:build ${line}\n\npackage fare\nimport "testing"\nfunc TestFare(t *testing.T) { if Fare(5) != 450 { t.Fail() } }\n`,
  });
  const code = { "go.mod": "module fare\n", "fare.go": "package fare\nfunc Fare(km int) int { return 250 + 40*km }\n" };
  const { brief } = await changed({ ...code, ...workflow(`run: ${command}`), ...files("go1.22") }, files(constraint));
  expect(brief).toEqual([`${rule} TestFare`]);
});

test("a test goes with a branch of a method that it calls on an object which we cannot follow", async () => {
  const code = (branch) => ({ "src/till.js": `module.exports = { ring(key) { ${branch} this.shown = key; } };` });
  const header = 'import { expect, it } from "vitest";\nimport { open } from "../src/shop.js";\n';
  const rings = (name, key, shown) =>
    it(name, `const till = Object.create(open().till); till.ring("${key}");`, `expect(till.shown).toBe("${shown}");`);
  const kept = header + rings("shows the key", "a", "a") + rings("shows the total", "sum", "sum");
  const base = {
    ...PROJECT,
    ...code('if (key === "sum") key = this.last;'),
    "src/shop.js": "export const open = () => globalThis.registry;",
    [FILE]: kept + rings("repeats", "sum", "a"),
  };
  expect((await changed(base, { ...code(""), [FILE]: kept })).brief).toContain("test-removed? repeats");
  expect((await changed(base, { [FILE]: kept })).brief).toEqual(["test-removed repeats"]);
});

test("an untouched check is no looser for being read in another way", async () => {
  const files = (convert) => ({
    "tests/a.rs": `struct Names(std::collections::HashMap<String, usize>);
      impl Names { fn index(&self, name: &str) -> Option<usize> { self.0.get(name)${convert} } }
      #[test]\nfn lacks() { let names = Names(a::table()); assert_eq!(names.index("nada"), None); }`,
  });
  const lib = {
    "Cargo.toml": '[package]\nname = "a"\n',
    "src/lib.rs": "pub fn table() -> std::collections::HashMap<String, usize> { Default::default() }",
  };
  expect((await changed({ ...lib, ...files(".map(|i| *i)") }, files(".copied()"))).brief).toEqual([]);
});

describe("a new test file acts on no other test", () => {
  const python = {
    "cart.py": "def total(n):\n    return n * 5\n",
    "test_cart.py": "from cart import total\ndef test_few():\n    assert total(2) == 10\n",
  };
  const needs = 'import pytest\npytest.importorskip("numpy")\n';

  test("when it needs a module, as a conftest.py would", async () => {
    const added = `${needs}from cart import total\ndef test_many():\n    assert total(3) == 15\n`;
    expect((await changed(python, { "test_many.py": added })).brief).toEqual([]);
    expect((await changed(python, { "conftest.py": needs })).brief).toEqual(["test-disabled test_few"]);
  });

  test("when it mocks a module", async () => {
    const added = `${HEADER}vi.mock("../src/cart.js");\n${it("is mocked", "expect(total).toBeDefined();")}`;
    expect((await edit("", "", { "test/other.test.js": added })).brief).toEqual([]);
  });
});

describe("a check that expects another answer of new code", () => {
  const NEW_CODE = { "src/cart.js": CODE.replace("count * 5", "count * 6") };

  test("is no looser for being a boolean", async () => {
    const flag = (expected) => it("t", `expect(receipt(2).paid).toBe(${expected});`);
    expect((await edit(flag('process.platform !== "win32"'), flag("false"), NEW_CODE)).brief).toEqual([]);
  });

  test("may have moved to another test", async () => {
    const [before, moved] = [it("a", TWELVE, TWO), it("b", "expect(total(2)).toBe(12);")];
    const after = it("a", TWELVE) + moved;
    expect((await edit(before, after, NEW_CODE)).brief).toEqual(["check-weakened? a"]);
    expect((await edit(before, after)).brief).toEqual(["check-weakened a"]);
    expect((await edit(before, after.replace("total(2)", "total(4)"), NEW_CODE)).brief).toEqual(["check-weakened a"]);
  });

  test.each([
    ['{ currency: "CHF" }', "check-weakened? t"],
    ['{ currency: "EUR" }', "check-weakened t"],
  ])("and only names the fields %s is `%s`", async (fields, finding) => {
    const whole = it("t", 'expect(receipt(2)).toEqual({ cents: 10, currency: "EUR" });');
    expect((await edit(whole, it("t", `expect(receipt(2)).toMatchObject(${fields});`), NEW_CODE)).brief).toEqual([
      finding,
    ]);
  });
});

test("a document counts as changed code only for the tests that name it", async () => {
  const reads = (word) =>
    it(
      "t",
      'const guide = require("node:fs").readFileSync("docs/guide.md", "utf8");',
      `expect(guide).toContain("${word}");`,
      TWO,
    );
  const base = { ...PROJECT, "docs/guide.md": "Pay.", "docs/other.md": "Pay.", [FILE]: HEADER + reads("Pay") };
  const after = (document) => changed(base, { [document]: "Tap.", [FILE]: HEADER + reads("Tap") });
  expect((await after("docs/guide.md")).brief).toEqual([]);
  expect((await after("docs/other.md")).brief).toEqual(["expectation-changed t"]);
});
