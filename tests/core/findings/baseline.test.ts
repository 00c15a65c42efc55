import { describe, expect, it } from "vitest";
import { updateBaseline } from "../../../src/core/findings/baseline.js";
import { brief, CART, hollow, real, testFile } from "../../support/cart.js";
import { assessed, reportOn } from "../../support/report.js";

const everywhere = () => true;
const inFile = (path, ...parts) => ({ ...CART, [path]: testFile(...parts) });
const inCart = (...parts) => inFile("tests/cart.test.ts", ...parts);
const suite = (name, body) => `describe("${name}", () => {\n${body}});\n`;
const accept = async (files) => updateBaseline(await assessed(files), [], everywhere).entries;

async function judged(before, after, options = {}) {
  const report = await reportOn(after, { baseline: await accept(before), ...options });
  return { shown: brief(report), fixed: report.fixed.map(({ test }) => test), baselined: report.counts.baselined };
}

describe("a baselined finding stays accepted", () => {
  const before = inCart(suite("cart", hollow("prices items")));
  it.each([
    ["when lines move", inCart("\n\n", real("prices one item", 1), suite("cart", hollow("prices items")))],
    [
      "when it is reformatted",
      inCart(suite("cart", "it(\r\n'prices items',\r\n() => { expect( total( 2 ) )\r\n.toBeDefined() })\r\n")),
    ],
    ["when the test is edited", inCart(suite("cart", hollow("prices items", 9)))],
    ["when its suite is renamed", inCart(suite("basket", hollow("prices items")))],
    ["when its suite is renamed and its body changes with it", inCart(suite("basket", hollow("prices items", 9)))],
    ["when its file is renamed", inFile("spec/basket.test.ts", suite("cart", hollow("prices items")))],
    [
      "when it moves to another file",
      { ...inCart(real("prices one item", 1)), ...inFile("spec/b.test.ts", suite("cart", hollow("prices items"))) },
    ],
  ])("%s", async (_, after) => {
    expect(await judged(before, after)).toEqual({ shown: [], fixed: [], baselined: 1 });
  });
});

describe("a baselined finding does not pay for another", () => {
  const before = inCart(hollow("prices items"));

  it("in the same file", async () => {
    expect(await judged(before, inCart(real("prices items"), hollow("prices a pair")))).toEqual({
      shown: ["hollow-assertion tests/cart.test.ts prices a pair"],
      fixed: ["prices items"],
      baselined: 0,
    });
  });

  it("of the same name in a new file", async () => {
    const { shown } = await judged(before, inFile("spec/b.test.ts", hollow("prices items", 3)));
    expect(shown).toEqual(["hollow-assertion spec/b.test.ts prices items"]);
  });

  it("that is a copy of it, even once the original is mended", async () => {
    const { shown } = await judged(before, {
      ...inCart(real("prices items")),
      ...inFile("spec/b.test.ts", hollow("prices items")),
    });
    expect(shown).toEqual(["hollow-assertion spec/b.test.ts prices items"]);
  });

  it("that is its namesake, and the untouched one is the accepted one", async () => {
    const report = await reportOn(inCart(hollow("prices items", 3), hollow("prices items")), {
      baseline: await accept(before),
    });
    expect(report.findings.filter(({ rule }) => rule === "hollow-assertion").map(({ line }) => line)).toEqual([4]);
  });

  it("that is graver, though it does for one that is milder", async () => {
    const todo = inCart('it.todo("prices items");\n');
    const skipped = inCart(real("prices items").replace("it(", "it.skip("));
    expect((await judged(todo, skipped)).shown).toEqual(["skipped-test tests/cart.test.ts prices items"]);
    expect((await judged(skipped, todo)).shown).toEqual([]);
  });
});

describe("updating", () => {
  const before = {
    ...inFile("tests/b.test.ts", hollow("prices b", 3)),
    ...inFile("tests/a.test.ts", hollow("prices a")),
  };
  const after = {
    ...inFile("tests/b.test.ts", real("prices b", 3)),
    ...inFile("tests/a.test.ts", real("prices a"), hollow("prices c", 4)),
  };
  const update = async (files, baseline, options = {}, within = everywhere) => {
    const { entries, added, pruned } = updateBaseline(await assessed(files, options), baseline, within);
    return { kept: entries.map(({ test, rule }) => test ?? rule), added, pruned };
  };

  it("prunes what is fixed and adds what is new", async () => {
    expect(await update(after, await accept(before))).toEqual({ kept: ["prices c"], added: 1, pruned: 2 });
  });

  it("from a narrowed run keeps the other entries, sorted", async () => {
    const isA = (path) => path === "tests/a.test.ts";
    const expected = { kept: ["prices c", "prices b"], added: 1, pruned: 1 };
    expect(await update(after, await accept(before), { reported: isA })).toEqual(expected);
    expect(await update(after, await accept(before), {}, isA)).toEqual(expected);
  });

  it("keeps the entries of rules that did not run, or lacked their input", async () => {
    const baseline = [
      { file: "crucible.json", rule: "coverage-floor", key: "src/**" },
      { file: "tests/a.test.ts", rule: "check-weakened" },
    ];
    const { kept } = await update(inFile("tests/a.test.ts", real("prices a")), baseline);
    expect(kept).toEqual(["coverage-floor", "check-weakened"]);
  });

  it("keeps what a partial clone cannot judge", async () => {
    const files = inFile(
      "tests/a.test.ts",
      real("prices a"),
      'import { verify } from "acme";\nit("prices c", () => verify(total(4)));\n',
    );
    const baseline = [
      ...(await accept(before)),
      { file: "tests/a.test.ts", rule: "hollow-assertion", test: "prices c" },
      { file: "package.json", rule: "hollow-assertion" },
    ];
    const assessment = await assessed(files);
    const keptWith = (unfetched) =>
      updateBaseline(
        { ...assessment, snapshot: { ...assessment.snapshot, unfetched } },
        baseline,
        everywhere,
      ).entries.map(({ test, file }) => test ?? file);
    expect([keptWith(["tests/b.test.ts"]), keptWith([])]).toEqual([["package.json", "prices c", "prices b"], []]);
  });

  it("keeps the entries of a file that cannot be read", async () => {
    const broken = { ...before, "tests/b.test.ts": 'import { it } from "vitest";\nit("prices b", () => { ]]] ((( `' };
    expect(await update(broken, await accept(before))).toMatchObject({
      kept: expect.arrayContaining(["prices b"]),
      pruned: 0,
    });
  });
});

it("leaves out what a base revision had, and counts it", async () => {
  const preexisting = await accept(inCart(hollow("prices items")));
  const report = await reportOn(inCart(hollow("prices items"), hollow("prices a crate", 9)), { preexisting });
  expect([brief(report), report.counts.preexisting]).toEqual([
    ["hollow-assertion tests/cart.test.ts prices a crate"],
    1,
  ]);
});
