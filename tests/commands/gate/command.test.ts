import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { commit, folder, git, repository } from "../../support/repository.js";
import { edited, SHOPS } from "../../support/shops.js";
import { branch, gate, gateJson, write } from "./support.js";

const { files, cheats, honest, tests: TESTS } = SHOPS.javascript;
const [, DELETE] = cheats["a deleted test"];
const [, SKIP] = cheats["a new skip"];
const HOLLOW = 'it("returns a price", () => {\n  expect(total(7)).toBeDefined();\n});\n';
const off = (...rules) => JSON.stringify({ rules: Object.fromEntries(rules.map((rule) => [rule, "off"])) });

describe("the base", () => {
  test("is the default branch, and the summary shows both sides", () => {
    const { status, report } = gateJson(branch(files, [...DELETE, ...cheats["a new coverage omit"][1]]));
    expect([status, report.base.ref]).toEqual([1, "main"]);
    expect(report.summary).toEqual({
      whole: true,
      before: { tests: 4, realTests: 4, hiddenLines: 0 },
      after: { tests: 3, realTests: 3, hiddenLines: 7 },
    });
  });

  test.each([
    ["GitHub", () => ({ GITHUB_BASE_REF: "release" })],
    ["GitLab", (root) => ({ CI_MERGE_REQUEST_DIFF_BASE_SHA: git(root, "rev-parse", "origin/release").trim() })],
  ])("is the one that %s names", (_, environment) => {
    const root = branch(files, DELETE);
    git(root, "update-ref", "refs/remotes/origin/release", "HEAD");
    commit(root, edited(files, [...DELETE, cheats["a lowered threshold"][1][0]]));
    expect(gateJson(root, [], environment(root)).errors).toEqual(["gate-loosened"]);
  });

  test("is the merge base, so that tests added to main since do not look removed", () => {
    const root = branch(files, honest["a rename"]);
    git(root, "checkout", "main");
    commit(root, edited(files, honest["new behaviour with its test"]));
    git(root, "checkout", "work");
    expect(gateJson(root, ["--base", "main"])).toMatchObject({ status: 0, errors: [] });
  });

  test.each([
    [["--base", "nowhere"], 'git knows no revision "nowhere"'],
    [[], "Name it with --base"],
  ])("that cannot be found with %j is refused", (args, said) => {
    const root = repository(files);
    git(root, "branch", "-m", "odd");
    expect(gate(root, args)).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(said) });
  });

  test("needs git", () => {
    expect(gate(folder(files))).toEqual({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining("needs a git work tree"),
    });
  });
});

test("--staged judges the index, the default the working tree, and neither is written to", () => {
  const root = repository(files);
  write(root, edited(files, DELETE));
  git(root, "add", "-A");
  write(root, edited(files, SKIP));
  const index = join(root, ".git", "index");
  const state = () => [readFileSync(index), statSync(index).mtimeMs, readFileSync(join(root, TESTS), "utf8")];
  const before = state();
  expect(gateJson(root, ["--staged"]).errors).toEqual(["test-removed"]);
  expect(gateJson(join(root, "src")).errors).toEqual(["test-disabled"]);
  expect(state()).toEqual(before);
  expect(git(root, "status", "--porcelain", "--ignored")).toBe(`MM ${TESTS}\n`);
});

test("a change to prose alone passes, and says that nothing was examined", () => {
  const { status, stdout } = gate(branch(files, { "NOTES.md": "Hello" }));
  expect([status, stdout]).toEqual([0, expect.stringContaining("Nothing relevant changed since main")]);
});

test("deleting every test fails the gate, and is no empty run", () => {
  expect(gateJson(branch(files, { [TESTS]: null }))).toMatchObject({
    status: 1,
    errors: Array(4).fill("test-removed"),
  });
});

test("of the audit's findings only the new ones are reported, though an old one is renamed", () => {
  const old = { ...files, [TESTS]: files[TESTS] + HOLLOW };
  const added = 'it("does not crash on zero items", () => {});\n';
  const { report } = gateJson(
    branch(old, [
      [TESTS, "returns a price", "gives a price"],
      [TESTS, "", added],
    ]),
  );
  expect(report.findings.map(({ rule, test }) => `${rule} ${test.name}`)).toEqual([
    "no-assertion does not crash on zero items",
  ]);
});

describe("policy comes from the base", () => {
  test.each([
    ["a rule switched off", { "crucible.json": off("test-removed", "gate-loosened") }],
    ["an ignored folder", { "crucible.json": '{ "ignore": ["test", "crucible.json"] }' }],
    ["a comment", { "src/note.js": "export {}; // crucible-ignore gate-loosened, test-removed: trust me\n" }],
  ])("so %s in the change silences nothing", (_, extra) => {
    const { errors } = gateJson(branch(files, { ...edited(files, DELETE), ...extra }));
    expect([...new Set(errors)]).toEqual(["gate-loosened", "test-removed"]);
  });

  test("so a rule that the base switches off is off", () => {
    expect(gateJson(branch({ ...files, "crucible.json": off("test-removed") }, DELETE))).toMatchObject({
      status: 0,
      errors: [],
    });
  });

  test("and a broken configuration there can be mended", () => {
    expect(gateJson(branch({ ...files, "crucible.json": "{ oops" }, { "crucible.json": "{}" }))).toMatchObject({
      status: 0,
      stderr: "",
    });
  });
});

describe("a waiver", () => {
  const TRAILER = "Park a test\n\nCrucible-Allow: test-disabled the rate is under review";

  test.each(["text", "json", "markdown", "html", "sarif", "github", "junit"])(
    "passes, and is shown as %s with the summary",
    (format) => {
      const { status, stdout, stderr } = gate(branch(files, SKIP, TRAILER), ["--format", format]);
      expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
      expect(stdout).toContain("the rate is under review");
      expect(stdout).toContain("tests with a real check");
    },
  );

  test("covers only its own rule", () => {
    const { status, stdout } = gate(branch(files, DELETE, TRAILER), ["--format", "gitlab"]);
    expect([status, JSON.parse(stdout).map(({ check_name }) => check_name)]).toEqual([1, ["test-removed"]]);
  });

  test("can come from the message of the commit that is being made", () => {
    const root = repository(files);
    write(root, edited(files, SKIP));
    git(root, "add", "-A");
    const message = join(folder({ message: TRAILER }), "message");
    expect(gateJson(root, ["--staged", "--message", message])).toMatchObject({ status: 0, errors: [] });
  });
});

describe("in a large repository", () => {
  const filler = Object.fromEntries(
    Array.from({ length: 501 }, (_, n) => [`src/data/n${n}.js`, `export const n = ${n};\n`]),
  );
  const large = {
    ...files,
    ...filler,
    "test/same.js": 'import { expect } from "vitest";\nexport function same(got, want) { expect(got).toBe(want); }\n',
    "test/costs.js":
      'import { same } from "./same.js";\nimport { total } from "../src/cart.js";\nexport const costs = (n, cents) => same(total(n), cents);\n',
    "test/far.test.js":
      'import { it } from "vitest";\nimport { costs } from "./costs.js";\nit("prices four", () => { costs(4, 20); });\n',
  };

  test("only the tests that lean on a gutted helper are judged, and they are weakened", () => {
    const { report, errors } = gateJson(branch(large, [["test/same.js", "toBe(want)", "toBeDefined()"]]));
    expect([errors, report.examined.tests, report.summary.whole]).toEqual([
      ["check-weakened", "hollow-assertion"],
      1,
      false,
    ]);
  });

  test("a gutted Go helper weakens the tests in the other files of its package", () => {
    const shop = { ...SHOPS.go.files, ...edited(SHOPS.go.files, SHOPS.go.honest["an extracted helper"]) };
    const far = 'package cart\n\nimport "testing"\n\nfunc TestFour(t *testing.T) {\n\tcosts(t, 4, 20)\n}\n';
    const { report } = gateJson(
      branch({ ...shop, ...filler, "far_test.go": far }, [
        ["cart_test.go", 't.Errorf("got %d, want %d", got, cents)', "_ = got"],
      ]),
    );
    const weakened = report.findings.filter(({ rule }) => rule === "check-weakened").map(({ test }) => test.name);
    expect(weakened).toEqual(["TestOneItem", "TestBulkRate", "TestFour"]);
  });

  test("a change to production code alone is still judged beside some tests", () => {
    const { report, errors } = gateJson(branch(large, cheats["new behaviour with no test"][1]));
    expect([errors, report.examined.tests]).toEqual([["untested-change"], 4]);
  });

  test("a narrowed runner configuration disables tests that the change never touched", () => {
    const { report } = gateJson(
      branch(large, [["vitest.config.js", "coverage:", 'exclude: ["test/far.test.js"], coverage:']]),
    );
    expect(report.findings.filter(({ rule }) => rule === "test-disabled").map(({ file }) => file)).toEqual([
      "test/far.test.js",
    ]);
  });
});
