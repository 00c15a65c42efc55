import { describe, expect, it } from "vitest";
import { compareReports } from "../../../src/core/findings/comparison.js";
import { causesOf, rankFindings } from "../../../src/core/findings/ranking.js";
import { CART, hollow, real, testFile } from "../../support/cart.js";
import { reportOn } from "../../support/report.js";

const test = (name, body) => `it("${name}", () => {\n  ${body}\n});\n`;
const swallowed = (name) => test(name, "try { expect(total(2)).toBe(10); } catch {}");
const many = (count, make = hollow) => Array.from({ length: count }, (_, n) => make(`prices ${n} items`, n));
const project = (files, extra = {}) => ({
  ...CART,
  ...extra,
  ...Object.fromEntries(Object.entries(files).map(([name, parts]) => [`tests/${name}.test.ts`, testFile(...parts)])),
});
const order = ({ startHere }) => startHere.map(({ file }) => /(\w+)\.test/.exec(file)?.[1] ?? file);
const orderOf = async (...given) => order(await reportOn(project(...given)));

describe("where to start", () => {
  it("puts a check that cannot work before a loose one, and keeps the findings in path order", async () => {
    const report = await reportOn(project({ a: [hollow("prices items")], b: [swallowed("prices a pair")] }));
    expect(order(report)).toEqual(["b", "a"]);
    expect(report.findings.map(({ file, rank }) => [file, rank])).toEqual([
      ["tests/a.test.ts", 2],
      ["tests/b.test.ts", 1],
    ]);
    expect(report.startHere[0]).toMatchObject({
      fingerprint: report.findings[1].fingerprint,
      harm: { kind: "pretends" },
    });
  });

  it("puts one error before any number of warnings", async () => {
    const todos = many(200, (name) => `it.todo("${name}");\n`);
    expect(await orderOf({ a: todos, b: [hollow("prices items")] })).toEqual(["b", "a"]);
  });

  it("counts a mistake that a file repeats as one cause, which weighs more", async () => {
    const report = await reportOn(project({ a: [hollow("prices items", 9)], b: many(6) }));
    expect(report.startHere.map(({ file, harm }) => [file, harm.findings])).toEqual([
      ["tests/b.test.ts", 6],
      ["tests/a.test.ts", 1],
    ]);
  });

  it("names five causes, and prefers another rule to a fifth case of the same", async () => {
    const files = Object.fromEntries([..."abcdef"].map((name) => [name, [swallowed(`prices ${name} pair`)]]));
    const report = await reportOn(project({ ...files, z: [hollow("prices items")] }));
    expect(order(report)).toEqual(["a", "b", "c", "z", "d"]);
    expect(causesOf(report).map(([{ rank }]) => rank)).toEqual([1, 2, 3, 4, 5, 6, 7]);
  });

  it("prefers a second file to a second cause in the first", async () => {
    const a = [swallowed("prices a pair"), hollow("prices items")];
    expect(await orderOf({ a, b: [hollow("prices a crate", 9)] })).toEqual(["a", "b", "a"]);
  });

  it("puts an empty test before a loose one, and a test of its own literals after a constant check", async () => {
    const literal = test("holds a price", "const item = { price: 5 };\n  expect(item.price).toBe(5);");
    const constant = test("prices a pair", "const sum = total(2);\n  expect(sum).toBe(sum);");
    const sound = [real("prices one item", 1)];
    expect(await orderOf({ a: [hollow("prices items")], b: [test("refunds an item", "")], sound })).toEqual(["b", "a"]);
    expect(await orderOf({ a: [literal], b: [constant], sound })).toEqual(["b", "a"]);
  });

  it("puts a stray check in a sound test after a test with no check", async () => {
    const stray = test("prices a pair", "expect(total(2)).toBe(10);\n  expect(total(3));");
    expect(await orderOf({ a: [stray], b: ['it.todo("refunds an item");\n'] })).toEqual(["b", "a"]);
  });

  it("leads with a test about security, and does not take an author for one", async () => {
    const report = await reportOn(
      project({
        a: [hollow("names the author"), hollow("names the year", 4)],
        b: [hollow("prices items", 5), hollow("refuses an injection", 3)],
      }),
    );
    expect(report.startHere.map(({ test, harm }) => [test.name, harm.sensitive])).toEqual([
      ["refuses an injection", true],
      ["names the author", false],
    ]);
    expect(causesOf(report)[0].map(({ test }) => test.name)).toEqual(["refuses an injection", "prices items"]);
  });

  it("leads with a test of code that deletes", async () => {
    expect(await orderOf({ a: [hollow("prices items")], b: [hollow("deletes an order", 3)] })).toEqual(["b", "a"]);
  });

  describe("code that only a weak test uses", () => {
    const TAX = { "src/tax.ts": "export function tax(amount: number): number {\n  return amount / 5;\n}\n" };
    const taxed = (check) => ['import { tax } from "../src/tax";\n', test("taxes a sum", `expect(tax(10)).${check};`)];
    const files = { a: [real("prices one item", 1), hollow("prices items")], b: taxed("toBeDefined()") };
    const unprotected = ({ startHere }) => startHere.map(({ harm }) => harm.unprotected);

    it("moves that test up", async () => {
      const report = await reportOn(project(files, TAX));
      expect([order(report), unprotected(report)]).toEqual([
        ["b", "a"],
        [["tax"], []],
      ]);
    });

    it("is not claimed once a real test uses it", async () => {
      expect(unprotected(await reportOn(project({ ...files, c: taxed("toBe(2)") }, TAX)))).toEqual([[], []]);
    });

    it("is not claimed when only a part of the suite was read", async () => {
      const report = await reportOn(project(files, TAX), { reported: (file) => file === "tests/b.test.ts" });
      expect(unprotected(report)).toEqual([[]]);
    });
  });

  it("takes the files that one setting leaves out for one cause", async () => {
    const config = { "vitest.config.ts": 'export default { test: { include: ["tests/a.test.ts"] } };\n' };
    const files = { a: [real("prices one item", 1)], b: [real("prices a pair")], c: [real("prices a crate", 9)] };
    const { startHere } = await reportOn(project(files, config));
    expect(startHere).toMatchObject([{ rule: "uncollected-test", harm: { kind: "never-runs", findings: 2 } }]);
  });

  it("totals the lines that coverage settings hide, and counts a file that two tools hide once", async () => {
    const code = (name) => many(40, (_, n) => `export function ${name}${n}(x) {\n  return x * ${n};\n}\n`).join("");
    const files = project(
      { a: [real("prices one item", 1)] },
      {
        "src/tax.ts": code("tax"),
        "src/fee.ts": code("fee"),
        "vitest.config.ts": 'export default { test: { coverage: { exclude: ["src/tax.ts", "src/fee.ts"] } } };\n',
        "codecov.yml": "ignore:\n  - src/tax.ts\n",
      },
    );
    const report = await reportOn(files);
    expect(report.scorecard.hidden).toEqual({ files: 2, lines: 240 });
    expect(report.startHere.map(({ file, harm }) => [file, harm.hiddenLines])).toEqual([
      ["vitest.config.ts", 240],
      ["codecov.yml", 120],
    ]);
    const off = await reportOn({ ...files, "crucible.json": '{ "rules": { "coverage-omit": "off" } }' });
    expect(off.scorecard.hidden).toBeUndefined();
  });

  it("ranks findings without facts, as merged reports need", async () => {
    const { findings } = await reportOn(project({ a: [hollow("prices items")], b: [swallowed("prices a pair")] }));
    expect(order(rankFindings(findings.map((finding) => ({ finding }))))).toEqual(["b", "a"]);
    expect(causesOf({ findings })[0]).toEqual([findings[1]]);
  });
});

describe("a comparison with an earlier report", () => {
  const compare = async (before, after) => {
    const now = await reportOn(project(after));
    const comparison = compareReports(now, await reportOn(project(before)), "old.json");
    const added = now.findings.filter(({ fingerprint }) => comparison.added.includes(fingerprint));
    return { ...comparison, names: [added, comparison.gone].map((some) => some.map(({ test }) => test.name)) };
  };

  it("says what is new, what is gone, and which figures got better or worse", async () => {
    const { names, measures } = await compare(
      { a: [hollow("prices items")] },
      { a: [real("prices items"), 'it.todo("refunds an item");\n'] },
    );
    expect(names).toEqual([["refunds an item"], ["prices items"]]);
    expect(measures.map(Object.values)).toEqual([
      ["errors", 1, 0, "better"],
      ["warnings", 0, 1, "worse"],
      ["tests declared", 1, 2, undefined],
      ["tests that can fail on a wrong value", 0, 1, "better"],
      ["hollow assertions", 1, 0, "better"],
      ["dead tests", 0, 1, "worse"],
    ]);
  });

  it("sees no change in a test that moved down or to another file", async () => {
    const [kept, moved] = [hollow("prices items"), hollow("prices a crate", 9)];
    const { names, measures } = await compare({ a: [kept], b: [moved] }, { a: ["\n\n", kept], c: [moved] });
    expect([names, measures]).toEqual([[[], []], []]);
  });

  it("leaves out a pattern that the earlier report does not have", async () => {
    const now = await reportOn(project({ a: [hollow("prices items")] }));
    expect(compareReports(now, { ...now, scorecard: { ...now.scorecard, patterns: [] } }, "old.json").measures).toEqual(
      [],
    );
  });

  it("counts a warning that became an error, and not the other way round", async () => {
    const skipped = (comment) => ({ a: [comment, real("prices items").replace("it(", "it.skip(")] });
    const [explained, bare] = [skipped("// The tariff is being rewritten.\n"), skipped("")];
    expect((await compare(explained, bare)).names).toEqual([["prices items"], []]);
    expect((await compare(bare, explained)).names).toEqual([[], []]);
  });
});
