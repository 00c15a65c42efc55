import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { UsageError } from "../../../src/core/base/errors.js";
import { audit } from "../../support/audit.js";
import { PROJECT_ROOT } from "../../support/repository.js";
import { sources } from "./support.js";

const FIXTURES = join(PROJECT_ROOT, "fixtures", "coverage");
const report = (name) => ({ name, text: readFileSync(join(FIXTURES, "reports", name), "utf8") });

function project(language, under = "") {
  const root = join(FIXTURES, language);
  const paths = readdirSync(root, { recursive: true }).filter((path) => statSync(join(root, path)).isFile());
  return Object.fromEntries(
    paths.map((path) => [under + path.replaceAll("\\", "/"), readFileSync(join(root, path), "utf8")]),
  );
}

async function figures(files, reports, floors = {}) {
  return (await audit(files, { coverage: { reports, floors, root: "/home/ann/shop" } })).facts.coverage.figures;
}

describe.each(["", "services/shop/"])("a real report of a project in '%s'", (under) => {
  it.each([
    ["pytest.lcov", "python", 80, 36.3, ["shop/refund.py"]],
    ["pytest.json", "python", 80, 36.3, ["shop/refund.py"]],
    ["pytest-cobertura.xml", "python", 80, 36.3, ["shop/refund.py"]],
    ["jest.lcov", "javascript", 80, 40, ["src/refund.js"]],
    ["jest-istanbul.json", "javascript", 80, 40, ["src/refund.js"]],
    ["jest-cobertura.xml", "javascript", 80, 40, ["src/refund.js"]],
    ["vitest.lcov", "javascript", 44.4, 44.4, []],
    ["vitest-istanbul.json", "javascript", 44.4, 44.4, []],
    ["go.out", "go", 42.8, 42.8, []],
  ])("%s gives the tool's own figure, and the honest one", async (name, language, claimed, honest, missing) => {
    const { text } = report(name);
    const saved = { name, text: `\uFEFF${text.replaceAll("\n", "\r\n")}` };
    const found = await figures(project(language, under), [report(name)]);
    expect(found).toMatchObject({ claimed: { percent: claimed }, honest: { percent: honest } });
    expect(found.missing.map(({ file }) => file)).toEqual(missing.map((file) => under + file));
    expect(await figures(project(language, under), [saved])).toEqual(found);
  });
});

const lcov = (name, files) => ({
  name,
  text: Object.entries(files)
    .map(([file, hits]) => `SF:${file}\n${hits.map((hit, at) => `DA:${at + 1},${hit}\n`).join("")}end_of_record\n`)
    .join(""),
});

it("counts a line once, and as covered when any report says so", async () => {
  const reports = [lcov("unit", { "src/a.js": [1, 0, 0] }), lcov("e2e", { "C:\\ci\\src\\a.js": [0, 1, 0] })];
  expect((await figures(sources("src/a.js"), reports)).claimed).toEqual({ covered: 2, total: 3, percent: 66.6 });
});

it("gives a path that fits two packages to the one that holds the report", async () => {
  const files = {
    ...sources("a/src/x.js", "b/src/x.js", "b/src/y.js"),
    "a/package.json": "{}",
    "b/package.json": "{}",
  };
  const found = await figures(files, [lcov("/home/ann/shop/b/coverage/lcov.info", { "src/x.js": [1] })]);
  expect(found.missing).toEqual([{ file: "b/src/y.js", lines: 3 }]);
});

it("leaves measured tests out of the honest figure", async () => {
  const found = await figures(sources("a.py", "tests/test_a.py"), [
    lcov("r", { "a.py": [1, 0], "tests/test_a.py": [1, 1] }),
  ]);
  expect([found.claimed.percent, found.honest.percent]).toEqual([75, 50]);
});

it.each([
  ["", "it is empty"],
  ["hello", "it is not lcov"],
  ["SF:a.py\nDA:x\n", "line 2 is not a DA record"],
  ["SF:a.py\nDA:1,1\n", "it is cut short"],
  ["mode: set\na.go:1\n", "line 2 is not a block"],
  ["<coverage>\n<class>", "line 2 is not valid XML"],
  ["<html></html>", "not Cobertura"],
  ['{"total": {"lines": {}}}', "neither istanbul's"],
  ['{"a": ', "Cannot read the coverage report r: "],
  [
    "SF:elsewhere/b.py\nend_of_record\n",
    "matches no source file of this repository. For example, it names elsewhere/b.py",
  ],
  ["SF:node_modules/x/a.py\nend_of_record\n", "matches no source file"],
])("refuses the report %j", async (text, message) => {
  const refusal = figures(sources("a.py"), [{ name: "r", text }]);
  await expect(refusal).rejects.toThrow(UsageError);
  await expect(refusal).rejects.toThrow(message);
});

it("refuses a floor that matches no file", async () => {
  await expect(figures(sources("a.py"), [lcov("r", { "a.py": [1] })], { "scr/**": 90 })).rejects.toThrow(
    '"scr/**" in crucible.json matches no file',
  );
});
