import { describe, expect, it } from "vitest";
import { SHOPS } from "../../../src/core/rules/coverage/sample-projects.js";
import { code, sources, workflow } from "../../project/coverage/support.js";
import { audit } from "../../support/audit.js";

const given = (text, floors = {}) => ({ coverage: { reports: [{ name: "lcov.info", text }], floors, root: "" } });
const HALF = "SF:shop/cart.py\nDA:1,1\nDA:2,0\nend_of_record\n";

describe("coverage-omit", () => {
  const BILLING = { "shop/billing.py": code("a.py", 17), "shop/tax.py": code("a.py") };
  const omitted = async (list, files = BILLING) =>
    (await audit({ ...files, ".coveragerc": `[run]\nomit =\n${list.replace(/^/gm, "  ")}\n` })).of("coverage-omit");

  it("names the entry, the files and the lines", async () => {
    const [finding] = await omitted("tests/*\nshop/*", { ...BILLING, ...sources("shop/x.py", "shop/y.py") });
    expect(finding).toMatchObject({ severity: "error", file: ".coveragerc", line: 4, column: 3 });
    expect(finding.message).toContain(
      "`shop/*` hides from coverage.py 60 lines of production code in 4 files: `shop/billing.py`, `shop/tax.py`, `shop/x.py` and 1 more.",
    );
  });

  it.each([
    ["under 50 lines in all", "tax.py", ["warning"]],
    ["50 lines between its entries", "billing.py\ntax.py", ["error", "error"]],
    ["a reason above", "# needs the bank's sandbox\nbilling.py\ntax.py", ["warning", "warning"]],
    ["a reason for another entry", "# built by protoc\n*_pb2.py\nbilling.py", ["error"]],
    ["a heading", "# Files to exclude from coverage\nbilling.py", ["error"]],
    ["a disabled entry above", "# shop/old.py\nbilling.py", ["error"]],
  ])("weighs a configuration with %s", async (_, list, severities) => {
    expect((await omitted(list)).map(({ severity }) => severity)).toEqual(severities);
  });

  it("only warns of a script that CI does not run", async () => {
    const files = { ...BILLING, Makefile: "cover:\n\tcoverage run --source=shop.tax -m pytest\n" };
    const severities = async (step) =>
      (await audit({ ...files, ...workflow(step) })).of("coverage-omit").map(({ severity }) => severity);
    expect([await severities("pytest"), await severities("make cover")]).toEqual([["warning"], ["error"]]);
  });

  it.each([
    ["Naming only `shop.tax` hides", { ...BILLING, ".coveragerc": "[run]\nsource = shop.tax" }],
    ["`istanbul ignore file` hides", { "a.js": `/* istanbul ignore file */\n${code("a.js")}` }],
    [
      "The build tag `lean`",
      { ...SHOPS.go, "a.go": `//go:build !lean\n\n${code("a.go")}`, ...workflow("go test -cover -tags lean ./...") },
    ],
  ])("says what does the hiding: %s", async (opening, files) => {
    expect((await audit(files)).of("coverage-omit").map(({ message }) => message.slice(0, opening.length))).toEqual([
      opening,
    ]);
  });

  it.each([
    ["/* istanbul ignore file -- runs in a worker */", "warning"],
    ["// Coverage is not reliable in a worker.\n\n/* istanbul ignore file */", "warning"],
    ["// Computes the rates.\n\n/* istanbul ignore file */", "error"],
  ])("weighs the pragma %j", async (pragma, severity) => {
    expect((await audit({ "a.js": `${pragma}\n${code("a.js", 20)}` })).of("coverage-omit")).toMatchObject([
      { severity },
    ]);
  });

  it("examines nothing where nothing configures coverage", async () => {
    expect((await audit(BILLING)).examined["coverage-omit"]).toBe(0);
  });
});

describe("coverage-floor", () => {
  const floored = async (floors) => {
    const files = { ...SHOPS.python, "crucible.json": JSON.stringify({ coverageFloors: floors }, null, 2) };
    return (await audit(files, given(HALF, floors))).of("coverage-floor");
  };

  it("fails just above the measured figure, and passes at it", async () => {
    expect(await floored({ "shop/cart.py": 50 })).toEqual([]);
    const [finding] = await floored({ "shop/cart.py": 50.1 });
    expect(finding).toMatchObject({ file: "crucible.json", line: 3, severity: "error" });
    expect(finding.message).toContain("`shop/cart.py` is 50% covered (1 of 2), under its floor of 50.1%.");
  });

  it("holds everything in the folders that a glob matches to the floor", async () => {
    const files = { ...SHOPS.python, "shop.md": "", "crucible.json": "{}" };
    const [finding] = (await audit(files, given(HALF, { "sh*": 60 }))).of("coverage-floor");
    expect(finding?.message).toContain("`sh*` is 50% covered (1 of 2), under its floor of 60%.");
  });

  it("fails on a source file that the report lacks", async () => {
    expect((await floored({ shop: 10 })).map(({ evidence }) => evidence)).toEqual([
      [{ location: { file: "shop/refund.py", line: 1, column: 1 }, note: "2 lines not in the report" }],
    ]);
  });

  it("counts all as uncovered when the report measures no production code", async () => {
    const { facts } = await audit(
      SHOPS.python,
      given("SF:tests/test_cart.py\nDA:1,1\nend_of_record\n", { "shop/**": 0 }),
    );
    expect(facts.coverage.figures.honest).toEqual({ covered: 0, total: 4, percent: 0 });
  });
});

describe("badge-mismatch", () => {
  const badge = (text) => ({ "README.md": `![](https://img.shields.io/badge/${text}-green)` });
  const fires = async (files, options = {}) =>
    (await audit({ ...SHOPS.python, ...files }, options)).of("badge-mismatch").length;
  const table = (rows) => ({
    "tests/test_rows.py": `import pytest\nimport acme\n\n@pytest.mark.parametrize("n", ${rows})\ndef test_rows(n):\n    assert n\n`,
  });

  it.each([
    ["nothing", {}, 1],
    ["a table", table("[1, 2, 3]"), 0],
    ["too short a table", table("[1, 2]"), 1],
    ["a table that cannot be counted", table("acme.rows()"), 0],
    ["doctests", { "shop/a.py": `"""\n${">>> 1\n1\n".repeat(3)}"""` }, 0],
    ["tests in another language", { "tests/cli.bats": "" }, 0],
  ])("weighs a claim of four tests, where there is one and %s", async (_, files, expected) => {
    expect(await fires({ ...files, ...badge("tests-4") })).toBe(expected);
  });

  it("says nothing when only some files are judged", async () => {
    expect(await fires(badge("tests-400"), { reported: (path) => path === "README.md" })).toBe(0);
  });

  it("judges a coverage badge only against a report", async () => {
    const claim = (percent) => badge(`coverage-${percent}%25`);
    expect([await fires(claim(90)), await fires(claim(90), given(HALF)), await fires(claim(51), given(HALF))]).toEqual([
      0, 1, 0,
    ]);
  });
});

it("points at an untested entry's source, and shows where it is declared", async () => {
  const files = {
    ...SHOPS.python,
    "pyproject.toml": `[project.scripts]\ntill = "shop.cli:main"\n`,
    "shop/cli.py": code("a.py", 20),
  };
  expect((await audit(files)).of("untested-entry-point")).toMatchObject([
    { file: "shop/cli.py", severity: "warning", evidence: [{ location: { file: "pyproject.toml", line: 2 } }] },
  ]);
});
