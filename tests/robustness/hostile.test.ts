import { describe, expect, it } from "vitest";
import { FORMS, writeHostile } from "../../scripts/benchmark/hostile.js";
import { CART, real, testFile } from "../support/cart.js";
import { crucible, folder } from "../support/repository.js";

const SOUND = { ...CART, "tests/cart.test.ts": testFile(real("prices two items")) };

function audited(root, heap = 512) {
  const env = { NODE_OPTIONS: `--max-old-space-size=${heap}` };
  const { status, stdout, stderr } = crucible(root, ["audit", "--format", "json", "--no-cache"], { env });
  expect([stderr, status]).toEqual(["", expect.toBeOneOf([0, 1])]);
  const report = JSON.parse(stdout);
  const unreadable = report.findings.filter(({ rule }) => rule === "unreadable-file");
  return { ...report, unreadable: Object.fromEntries(unreadable.map(({ file, message }) => [file, message])) };
}

function hostile(name, language) {
  const root = folder();
  writeHostile(root, name, language);
  return audited(root);
}

describe.each(Object.entries(FORMS))("under a 512 MB heap, in %s", (language, { path }) => {
  it.each([
    ["50,000 nested brackets", "400 levels"],
    ["a 60 MB test file", "8 MB"],
    ["a binary file with a test's name", "binary"],
  ])("%s costs that file alone", (name, why) => {
    const { examined, unreadable } = hostile(name, language);
    expect([examined.tests, unreadable]).toEqual([1, { [path]: expect.stringContaining(why) }]);
  });

  it.each([
    ["a loop of links", 1],
    ["helpers that recurse and fan out", 201],
    ["10,000 tests in one file", 10_001],
  ])("beside %s, every test is examined", (name, count) => {
    const { examined, unreadable } = hostile(name, language);
    expect([examined.tests, unreadable]).toEqual([count, {}]);
  });
});

it("counts a workflow with a YAML alias bomb as unknown", () => {
  const { unknown } = hostile("a YAML alias bomb in a workflow", "typescript");
  expect(unknown.map(({ file }) => file)).toEqual([".github/workflows/ci.yml"]);
});

it.each([
  ["operators", "!".repeat(200_000)],
  ["arrows", "() => ".repeat(200_000)],
  ["conditionals around objects", "a ? {} : ".repeat(200_000)],
  ["type arguments", `a as ${"A<b, ".repeat(200_000)}`],
  ["elements", "<a>{1}".repeat(200_000)],
  ["templates", "`${".repeat(200_000)],
  ["brackets whose ends hide in strings", '(")", '.repeat(200_000)],
  ["loop headers", `0; ${"for (;;) ".repeat(200_000)}`],
  ["assignments of objects", "a = {} + ".repeat(200_000)],
])("survives %s that would overflow the native parser's stack", (_, code) => {
  const report = audited(folder({ ...SOUND, "tests/deep.test.tsx": `it("nests", () => {});\nconst a = ${code}1;` }));
  expect([report.examined.tests, Object.keys(report.unreadable)]).toEqual([1, ["tests/deep.test.tsx"]]);
});

it("loses only the file that exhausts a thread's heap", () => {
  const large = testFile(`const rows = [${"{a:[f(1)]},".repeat(700_000)}];\n`, real("prices a long list"));
  const report = audited(folder({ ...SOUND, "tests/large.test.ts": large }), 64);
  expect([report.examined.tests, report.unreadable]).toEqual([
    1,
    { "tests/large.test.ts": expect.stringContaining("not enough memory") },
  ]);
});
