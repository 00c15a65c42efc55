import { describe, expect, it } from "vitest";
import { project, workflow } from "../../../../src/core/rules/ci/sample-projects.js";
import { audit } from "../../../support/audit.js";

/** The names of the tests that the command does not run. */
async function leftOut(files, command, rule = "never-run-test") {
  const findings = (await audit({ ...files, ...workflow(`run: ${command}`) })).of(rule);
  return findings.map(({ test }) => test.name).sort();
}

const script = (from, name) =>
  `import { test, expect } from "${from}";\nimport { f } from "./f.js";\ntest("${name}", () => { expect(f(1)).toBe(2); });\n`;

describe("JavaScript runners", () => {
  const shop = (runner, from) => ({
    "package.json": JSON.stringify({ devDependencies: { [runner]: "*" } }),
    "t/Cart.test.js": script(from, "Adds"),
    "t/bill.test.js": script(from, "Sums"),
  });

  it.each([
    ["jest cart", ["Sums"]],
    ["jest -t adds", ["Sums"]],
    ["jest --test-name-pattern adds", ["Sums"]],
    ["jest --testPathIgnorePatterns nothing bill", ["Sums"]],
    ["jest --reporters default bill", []],
    ["jest --findRelatedTests t/f.js", []],
  ])("`%s` leaves out %j", async (command, names) => {
    const files = { ...shop("jest", "@jest/globals"), "package.json": '{ "scripts": { "all": "jest" } }' };
    expect(await leftOut(files, command)).toEqual(names);
  });

  it("ignores case in vitest's paths, and not in its titles", async () => {
    expect(await leftOut(shop("vitest", "vitest"), "vitest run cart")).toEqual(["Sums"]);
    expect(await leftOut(shop("vitest", "vitest"), "vitest run -t 'adds|Sums'")).toEqual(["Adds"]);
  });

  it.each([
    ["--project main", ["other"]],
    ["--project MAIN other", []],
    ["--project main --no-deps", ["other", "seed"]],
    ["--grep MAIN", ["other"]],
    ["--grep-invert other", ["other"]],
  ])("`playwright test %s` leaves out %j", async (options, names) => {
    const projects = ["seed", "main", "other"].map((name) => ({
      name,
      testDir: name,
      dependencies: name === "main" ? ["seed"] : [],
    }));
    const files = Object.fromEntries(
      projects.map(({ name }) => [`${name}/a.spec.js`, script("@playwright/test", name)]),
    );
    const config = { "playwright.config.js": `export default ${JSON.stringify({ projects })};` };
    expect(await leftOut({ ...files, ...config }, `playwright test ${options}`)).toEqual(names);
  });

  it.each([
    ["mocha t/**/*.js", ["top"]],
    ["mocha 't/**/*.js'", []],
    ["shopt -s globstar; mocha t/**/*.js", []],
    ["mocha t/**/top.js t/u", []],
  ])("`%s` under sh leaves out %j", async (command, names) => {
    const files = { "package.json": "{}", "t/top.js": script("mocha", "top"), "t/u/deep.js": script("mocha", "deep") };
    expect(await leftOut(files, command)).toEqual(names);
  });
});

describe("Django", () => {
  const app = (name, decorator = "") =>
    `from django.test import TestCase, tag\n\nclass Cases(TestCase):\n    ${decorator}\n    def test_${name}(self):\n        self.assertEqual(f(1), 2)\n`;
  const files = {
    "manage.py": "",
    "cart/__init__.py": "",
    "bill/__init__.py": "",
    "cart/tests.py": app("cart", '@tag("slow")'),
    "bill/tests.py": app("bill"),
  };

  it.each([
    ["", []],
    ["cart", ["test_bill"]],
    ["cart.tests.Cases.test_cart bill/", []],
    ["installed_elsewhere", []],
    ["--tag slow", ["test_bill"]],
    ["--exclude-tag=slow", ["test_cart"]],
  ])("`manage.py test %s` leaves out %j", async (options, names) => {
    expect(await leftOut(files, `python manage.py test ${options}`)).toEqual(names);
  });

  it("does not know the tags when one is a constant", async () => {
    expect(
      await leftOut({ ...files, "bill/tests.py": app("bill", "@tag(SLOW)") }, "python manage.py test --tag slow"),
    ).toEqual([]);
  });
});

describe("pytest", () => {
  const test = (name) => `def test_${name}():\n    assert f(1) == 2\n`;

  it("takes a setting from `-o` in addopts", async () => {
    const files = (addopts) => ({ "pytest.ini": `[pytest]\naddopts = ${addopts}\n`, "tests/check_a.py": test("a") });
    expect(await leftOut(files("-q"), "pytest", "uncollected-test")).toEqual(["test_a"]);
    expect(await leftOut(files("-o python_files=check_*.py"), "pytest", "uncollected-test")).toEqual([]);
  });

  it("adds the paths of addopts to those of the command", async () => {
    const files = { "pytest.ini": "[pytest]\naddopts = a\n", "a/test_a.py": test("a"), "b/test_b.py": test("b") };
    expect(await leftOut(files, "pytest b")).toEqual([]);
  });

  it("matches -k against a part of a marker, in any case", async () => {
    expect(await leftOut(project("python", "@pytest.mark.slow"), "pytest -k SLO")).toEqual([]);
  });

  it("collects a file that CI names in a script without an extension", async () => {
    const files = { "pytest.ini": "", "tests/check_a.py": test("a"), go: "#!/bin/sh\npytest tests/check_a.py\n" };
    expect(await leftOut(files, "./go", "uncollected-test")).toEqual([]);
    expect(await leftOut(files, "pytest", "uncollected-test")).toEqual(["test_a"]);
  });
});

describe("Cargo", () => {
  it("leaves out a target with `test = false` unless the command names it", async () => {
    const files = project("rust");
    files["Cargo.toml"] += '\n[[test]]\nname = "fare"\ntest = false\n';
    expect(await leftOut(files, "cargo test")).toHaveLength(1);
    expect(await leftOut(files, "cargo test --test fare")).toEqual([]);
  });

  it.each([
    ['backend = "gpu"', "cargo test", 1],
    ['backend = "gpu"', `RUSTFLAGS='--cfg backend="gpu"' cargo test`, 0],
    ['not(backend = "gpu")', "cargo test", 0],
    ['target_os = "linux"', "cargo test", 0],
    ["miri", "cargo test", 0],
  ])("`cfg(%s)` under `%s` leaves out %i", async (predicate, command, count) => {
    expect(await leftOut(project("rust", `#[cfg(${predicate})]`), command)).toHaveLength(count);
  });
});

it("shows a few of many jobs, and finds the one that runs the test", async () => {
  const files = project("go", "//go:build slow");
  const many = Array.from({ length: 40 }, (_, count) => `go test -count ${count} ./...`).join("; ");
  const [finding] = (await audit({ ...files, ...workflow(`run: ${many}`) })).of("never-run-test");
  expect(finding.evidence).toHaveLength(6);
  expect(await leftOut(files, `${many}; go test -tags slow ./...`)).toEqual([]);
});
