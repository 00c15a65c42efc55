import { describe, expect, it } from "vitest";
import { exitStatusOf, unchangedReport } from "../../../src/core/findings/build-report.js";
import { listTests } from "../../../src/core/findings/listing.js";
import { brief, CART, fourFrauds, hollow, real, testFile } from "../../support/cart.js";
import { assessed, reportOn } from "../../support/report.js";

const withTests = (...parts) => ({ ...CART, "tests/cart.test.ts": testFile(...parts) });
const configured = (config, files) => ({ ...files, "crucible.json": JSON.stringify(config) });
const scores = ({ scorecard }) => Object.fromEntries(scorecard.patterns.map((pattern) => [pattern.name, pattern]));
const SKIPPED = 'it.skip("refunds an item", () => {\n  expect(total(-1)).toBe(-5);\n});\n';
const HANDED_OVER = 'import { verify } from "acme";\nit("prices a crate", () => {\n  verify(total(9));\n});\n';

describe("the verdict", () => {
  it("fails on an error, and says where and what was examined", async () => {
    const report = await reportOn(withTests(real("prices two items"), hollow("prices three items", 3)));
    expect(report).toMatchObject({
      verdict: "fail",
      examined: { files: 1, tests: 2, checks: 2 },
      counts: { errors: 1, warnings: 0 },
      findings: [{ severity: "error", line: 7, column: 3, test: { name: "prices three items", line: 6, suite: [] } }],
    });
    expect(exitStatusOf(report)).toBe(1);
  });

  it("passes a warning unless warnings are to fail", async () => {
    const files = configured({ rules: { "hollow-assertion": "warning" } }, withTests(hollow("prices two items")));
    expect(exitStatusOf(await reportOn(files))).toBe(0);
    expect(exitStatusOf(await reportOn(files, { failOn: "warning" }))).toBe(1);
  });

  it("never passes when no test was examined, except for a change that touches nothing", async () => {
    const report = await reportOn(CART);
    expect([report.verdict, exitStatusOf(report)]).toEqual(["nothing-examined", 2]);
    expect(exitStatusOf(unchangedReport("error", "since main"))).toBe(0);
  });
});

describe("severity", () => {
  it("follows the last override that matches, then the rule's setting", async () => {
    const overrides = [
      { paths: ["legacy", "old/*.test.ts"], rules: { "hollow-assertion": "off" } },
      { paths: ["old/**"], rules: { "hollow-assertion": "error" } },
    ];
    const tests = ["legacy", "old", "tests"].map((name, n) => [
      `${name}/a.test.ts`,
      testFile(hollow("prices items", n)),
    ]);
    const files = configured(
      { rules: { "hollow-assertion": "warning" }, overrides },
      { ...CART, ...Object.fromEntries(tests) },
    );
    expect((await reportOn(files)).findings.map(({ file, severity }) => `${file} ${severity}`)).toEqual([
      "old/a.test.ts error",
      "tests/a.test.ts warning",
    ]);
  });

  it("keeps a mild finding a warning", async () => {
    const { findings } = await reportOn(withTests('it.todo("refunds an item");\n'));
    expect(findings.map(({ rule, severity }) => [rule, severity])).toEqual([["skipped-test", "warning"]]);
  });
});

describe("fingerprints", () => {
  const prints = async (...parts) =>
    (await reportOn(withTests(...parts))).findings
      .filter(({ rule }) => rule === "hollow-assertion")
      .map((f) => f.fingerprint);

  it("outlast moved lines and edits to the test", async () => {
    expect(await prints("\n\n", real("prices one item", 1), hollow("prices items", 7))).toEqual(
      await prints(hollow("prices items")),
    );
  });

  it("differ for two tests of one name", async () => {
    expect(new Set(await prints(hollow("prices items"), hollow("prices items", 3))).size).toBe(2);
  });
});

describe("the summary", () => {
  it("counts by language, and keeps a language that has source but no test", async () => {
    const { "shop_test.go": _, ...files } = fourFrauds();
    const { languages } = await reportOn({ ...files, "vendor/a/a.go": "package a\n", "testdata/b.go": "package b\n" });
    expect(languages.map(({ language, sourceFiles, tests }) => [language, sourceFiles, tests])).toEqual([
      ["go", 1, 0],
      ["javascript", 2, 1],
      ["python", 2, 1],
      ["rust", 1, 1],
    ]);
  });

  it("lists what is unknown in order, and accuses nobody of it", async () => {
    const files = {
      ...withTests(HANDED_OVER, 'it("prices a box", () => {\n  verify(total(4));\n});\n'),
      "codecov.yml": "ignore: [\n",
    };
    const report = await reportOn(files);
    expect(report.unknown.map(({ file }) => file)).toEqual(["codecov.yml", "tests/cart.test.ts", "tests/cart.test.ts"]);
    expect(report.unknown.slice(1).map(({ line }) => line)).toEqual([5, 8]);
    expect(brief(report)).toEqual([]);
  });

  it("orders findings at one place by rule", async () => {
    const report = await reportOn(withTests('it("works", () => {});\n'));
    expect(report.findings.map(({ rule }) => rule)).toEqual(["no-assertion", "vague-name"]);
  });
});

describe("the scorecard", () => {
  it("calls a pattern clean only when something was examined for it", async () => {
    const patterns = scores(await reportOn(withTests(real("prices two items"), SKIPPED)));
    expect(Object.keys(patterns)).toHaveLength(8);
    expect(patterns["hollow assertions"]).toMatchObject({ status: "clean", found: 0, examined: [{ what: "tests" }] });
    expect(patterns["dead tests"]).toMatchObject({ status: "found", found: 1, shown: 1 });
    expect(patterns["badge fraud"]).toMatchObject({ status: "not-applicable", examined: [] });
  });

  it("does not call a pattern clean because its rule is off, or its finding suppressed", async () => {
    const files = withTests("// crucible-ignore hollow-assertion: priced elsewhere\n", hollow("prices two items"));
    const patterns = scores(await reportOn(configured({ rules: { "unverified-output": "off" } }, files)));
    expect(patterns["unverified output"]).toMatchObject({
      status: "not-examined",
      unexamined: [{ why: "turned off" }],
    });
    expect(patterns["hollow assertions"]).toMatchObject({ status: "found", found: 1, shown: 0 });
  });

  it("does not call a pattern clean when a part of its input could not be read", async () => {
    const files = withTests(real("prices two items"), HANDED_OVER);
    const patterns = scores(
      await reportOn({
        ...files,
        Jenkinsfile: "",
        "README.md": "![](https://img.shields.io/badge/coverage-99%25-green)",
      }),
    );
    const gaps = (name) => [
      patterns[name].status,
      ...patterns[name].unexamined.map(({ count, what }) => `${count} ${what}`),
    ];
    expect(gaps("hollow assertions")).toEqual(["partly-examined", "1 tests"]);
    expect(gaps("dead tests")).toEqual(["partly-examined", "2 tests", "1 CI steps"]);
    expect(gaps("badge fraud")).toEqual(["not-examined", "1 badges"]);
  });

  it("says that a pattern of the whole repository was not examined when only some paths were", async () => {
    const files = { ...withTests(real("prices two items")), "src/other.ts": "" };
    const patterns = scores(await reportOn(files, { reported: (path) => path.endsWith(".test.ts") }));
    expect(patterns["coverage gaming"]).toMatchObject({
      status: "not-examined",
      unexamined: [{ why: "outside this audit" }],
    });
  });

  it("is left out where only the tests that a change affects were judged", async () => {
    expect((await reportOn(withTests(real("prices two items")), { untouched: [] })).scorecard).toBeUndefined();
  });

  it("calls entry points examined, and counts no badge twice when its rule is off", async () => {
    const files = {
      ...withTests(real("prices two items")),
      "package.json": '{ "bin": "cli.js" }',
      "cli.js": "console.log(process.argv);\n",
    };
    const patterns = scores(await reportOn(configured({ rules: { "badge-mismatch": "off" } }, files)));
    expect(patterns["untested entry points"].unexamined).toEqual([]);
    expect(patterns["badge fraud"].unexamined).toEqual([{ count: 1, what: "rules", why: "turned off" }]);
  });

  it("counts the tests that are declared, that run and that can fail", async () => {
    const gated = 'it.runIf(process.env.LIVE)("prices a pallet", () => {\n  expect(total(8)).toBe(40);\n});\n';
    const { scorecard } = await reportOn({
      ...withTests(real("prices two items"), hollow("prices three items", 3), SKIPPED, HANDED_OVER, gated),
      "e2e/cart.test.ts": testFile(real("prices six items", 6)),
      ".github/workflows/ci.yml":
        "on: push\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n      - run: npx vitest run\n",
    });
    expect(scorecard.tests).toMatchObject({
      declared: 6,
      run: 4,
      canFail: 2,
      unknown: 1,
      tiers: { e2e: 1, unfiled: 5 },
    });
    expect(scorecard.folders).toEqual([
      { path: "e2e", tests: 1, weak: 0 },
      { path: "tests", tests: 5, weak: 3 },
    ]);
  });
});

describe("the listing", () => {
  it("gives each test its verdict, with its strongest check or the reason", async () => {
    const guarded =
      'it("prices one item", () => {\n  expect(total(1)).toBeDefined();\n  expect(total(1)).toBe(5);\n});\n';
    const { facts } = await assessed(withTests(guarded, 'it("prices nothing", () => {});\n', HANDED_OVER));
    expect(listTests(facts.tests)).toMatchObject([
      {
        name: "prices one item",
        line: 3,
        verdict: "real",
        checks: 2,
        check: { claim: "equals", location: { line: 5 } },
      },
      { name: "prices nothing", verdict: "no-assertion", check: null },
      { name: "prices a crate", verdict: "unknown", reason: expect.stringContaining("verify") },
    ]);
  });
});

describe("a modest test", () => {
  const SMOKE = 'it("prices a crate", () => {\n  total(9);\n});\n';
  const severities = async (config) =>
    (await reportOn(configured(config, withTests(SMOKE, `// no till yet\n${SKIPPED}`)))).findings.map(
      ({ severity }) => severity,
    );

  it("is an error only when strict, which leaves other warnings as they are", async () => {
    expect([await severities({}), await severities({ strict: true })]).toEqual([
      ["warning", "warning"],
      ["error", "warning"],
    ]);
  });

  it("is listed with the reason of its check in words", async () => {
    const { facts } = await assessed(withTests(hollow("prices three items", 3)));
    expect(listTests(facts.tests)).toMatchObject([
      { check: { reason: { is: "only-present" }, why: "is only checked to be present" } },
    ]);
  });
});
