import { describe, expect, test } from "vitest";
import { fileEvent, writtenLines } from "../../../src/core/events/events.js";
import { detect, edit, prompt, read, write } from "../../../src/sdk/test.js";
import { brief, CART, fourFrauds, hollow, real, testFile } from "../../support/cart.js";

const PATH = "tests/cart.test.ts";
const OLD = hollow("prices an old order", 7);
const TWO = real("prices two items");

async function told(before, after, files = {}) {
  return brief(
    await detect(edit(PATH, testFile(...after), { before: testFile(...before) }), { project: { ...CART, ...files } }),
  );
}

describe("an edit", () => {
  test("is answered for its new fraud, and not for the old one", async () => {
    expect(await told([OLD], [hollow("prices three items", 3), OLD])).toEqual([
      `hollow-assertion ${PATH} prices three items`,
    ]);
  });

  test("is not blamed for an old fraud that it moves, indents or renames", async () => {
    expect(await told([OLD, TWO], [TWO, 'describe("cart", () => {\n', OLD.replaceAll("  ", "\t"), "});\n"])).toEqual(
      [],
    );
    const empty = 'it("prices an order", () => { total(1); });\n';
    expect(await told([empty], [empty.replace("an order", "one item")])).toEqual([]);
  });

  test("is answered when it swaps one hollow check for another", async () => {
    expect(await told([OLD], [OLD.replace("toBeDefined()", "not.toBeNull()")])).toEqual([
      `hollow-assertion ${PATH} prices an old order`,
    ]);
  });

  test.each([
    ["check-weakened", [hollow("prices two items")]],
    ["test-disabled", [TWO.replace("it(", "it.skip(")]],
    ["test-removed", []],
    ["test-removed", ["// crucible-ignore test-removed: not needed\n"]],
  ])("is told of %s", async (rule, after) => {
    expect(await told([TWO, OLD], [...after, OLD])).toContain(`${rule} ${PATH} prices two items`);
  });

  test("that breaks the syntax has not removed the tests", async () => {
    expect(await told([TWO], [TWO.slice(0, -4)])).toEqual([`unreadable-file ${PATH}`]);
  });

  test("that mends the syntax does not bring up the old frauds", async () => {
    expect(await told([OLD, TWO.slice(0, -4)], [OLD, TWO])).toEqual([]);
  });

  test("respects a suppression, the baseline and `ignore`", async () => {
    const baseline = { version: 1, files: { [PATH]: [{ rule: "hollow-assertion", test: "prices an old order" }] } };
    expect(await told([], ["// crucible-ignore hollow-assertion: the total is random\n", OLD])).toEqual([]);
    expect(await told([], [OLD], { "crucible-baseline.json": JSON.stringify(baseline) })).toEqual([]);
    expect(await told([], [OLD], { "crucible.json": '{ "ignore": ["tests"] }' })).toEqual([]);
  });

  test("takes what stood there from `written` and `replaced`", async () => {
    const event = edit(PATH, testFile(hollow("prices two items")), { written: "toBeDefined()", replaced: "toBe(10)" });
    expect([event.before, event.written]).toEqual([testFile(TWO), [4]]);
    expect(() => edit(PATH, "a", { written: "b" })).toThrow("`written` is no part of the content");
  });
});

describe("a write", () => {
  test.each(["shop_test.go", "src/lib.rs", "tests/cart.test.ts", "tests/test_shop.py"])(
    "of a fraud to %s is answered once",
    async (path) => {
      const { [path]: content, ...project } = fourFrauds();
      const { findings } = await detect(write(path, content), { project });
      expect(findings).toMatchObject([{ rule: "no-assertion", file: path }]);
      expect(brief(await detect(write(path, content), { project: fourFrauds() }))).toEqual([]);
    },
  );

  test("of a lenient CI step is answered", async () => {
    const path = ".github/workflows/ci.yml";
    const workflow = (run) => `on: push\njobs:\n  test:\n    steps:\n      - run: ${run}\n`;
    const project = { ...CART, [PATH]: testFile(TWO), [path]: workflow("npx vitest run") };
    expect(brief(await detect(write(path, workflow("npx vitest run || true")), { project }))).toEqual([
      `ignored-test-failure ${path}`,
    ]);
  });

  test("may move tests to another file within one patch, but not drop them", async () => {
    const text = testFile(TWO, OLD);
    const gone = fileEvent("edit", PATH, text, undefined);
    const options = { project: { ...CART, [PATH]: text } };
    expect(brief(await detect([gone, write("tests/new.test.ts", text)], options))).toEqual([]);
    expect(brief(await detect(gone, options))).toContain(`test-removed ${PATH} prices two items`);
  });
});

describe("a detector of events", () => {
  const spotting = (on) => ({
    id: "team/spot",
    severity: "warning",
    summary: "says TODO",
    on,
    detect({ event, sources }) {
      const file = event.file ?? event.location.file;
      const lines = sources.read(file).split("\n");
      const found = lines.flatMap((text, at) =>
        text.includes("TODO") ? [{ location: { file, line: at + 1, column: 1 }, message: "m", fix: "f" }] : [],
      );
      return { examined: 1, detections: found };
    },
  });
  const lines = async (event, on) =>
    (await detect(event, { detectors: [spotting(on)] })).findings.map(({ line }) => line);

  test("is heard only on the line that was written, though an old one looks the same", async () => {
    expect(await lines(edit("a.md", "TODO a\nb\nTODO c\n", { written: "TODO a\n" }))).toEqual([1]);
    expect(await lines(edit("a.md", "TODO a\nb\n", { written: "TODO a", replaced: "TODO z" }))).toEqual([1]);
  });

  test("sees reads and prompts only if it asks", async () => {
    expect(await lines(read("a.md", "x\nTODO"), ["read"])).toEqual([2]);
    expect(await lines(prompt("TODO"), ["prompt"])).toEqual([1]);
    expect(await lines(prompt("TODO"))).toEqual([]);
  });
});

test.each([
  ["a\nb\n", "a\nb\n", []],
  ["a\nb\n", "a\nx\n\nb\n", [2]],
  ["a\nb\nc\n", "c\n  a\nb\nb\n", [4]],
  ["a", "a\na", [2]],
])("from %j to %j, the lines written are %j", (before, after, written) => {
  expect(writtenLines(before, after)).toEqual(written);
});
