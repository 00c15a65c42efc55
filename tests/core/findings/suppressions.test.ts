import { describe, expect, it } from "vitest";
import { brief, CART, FRAUD_FILES, fourFrauds, hollow, real, testFile } from "../../support/cart.js";
import { reportOn } from "../../support/report.js";

const IGNORE = "crucible-ignore hollow-assertion: the amount is checked by the ledger";
const withTests = (...parts) => ({ ...CART, "tests/cart.test.ts": testFile(...parts) });
const rulesOf = async (files, options) => (await reportOn(files, options)).findings.map(({ rule }) => rule).sort();

describe("a suppression", () => {
  it("works above a test in each language, and is counted", async () => {
    expect((await reportOn(fourFrauds())).findings.map(({ file }) => file)).toEqual(FRAUD_FILES);
    const report = await reportOn(fourFrauds((marker) => `${marker} crucible-ignore no-assertion: a smoke test`));
    expect([brief(report), report.counts.suppressed]).toEqual([[], 4]);
  });

  it.each([
    ["on the finding's line", `it("prices items", () => {\n  expect(total(2)).toBeDefined(); // ${IGNORE}\n});\n`],
    [
      "above the finding's line",
      `it("prices items", () => {\n  // ${IGNORE}\n  expect(total(2)).toBeDefined();\n});\n`,
    ],
    ["above other comments", `// ${IGNORE}\n// See the ledger.\n\n${hollow("prices items")}`],
    ["in a doc comment", `/**\n * Prices.\n * ${IGNORE}\n */\n${hollow("prices items")}`],
    ["in a bare block comment", `/*\n  ${IGNORE}\n  More words.\n*/\n${hollow("prices items")}`],
    ["for two rules", `// crucible-ignore hollow-assertion, vague-name: kept as a sample\n${hollow("works")}`],
  ])("works %s", async (_, text) => {
    expect(await rulesOf(withTests(text))).toEqual([]);
  });

  it("works above a finding that is itself a comment", async () => {
    const dead = real("refunds an item").replace(/^(?=.)/gm, "// ");
    const rules = (above) => rulesOf(withTests(above, "\n", dead, real("prices items", 3)));
    expect(await rules("")).toEqual(["skipped-test"]);
    expect(await rules("// crucible-ignore skipped-test: waits for refunds\n")).toEqual([]);
  });

  it("reaches only the next test, and only the rule that it names", async () => {
    const report = await reportOn(withTests(`// ${IGNORE}\n`, hollow("works"), hollow("prices three items", 3)));
    expect(brief(report)).toEqual([
      "vague-name tests/cart.test.ts works",
      "hollow-assertion tests/cart.test.ts prices three items",
    ]);
  });

  it.each([
    ["// crucible-ignore hollow-assertion", "It gives no reason."],
    ["/* crucible-ignore hollow-assertion: */", "It gives no reason."],
    ["// crucible-ignore: flaky", "It names no rule."],
    ["// crucible-ignore holow-assertion: priced elsewhere", "did you mean `hollow-assertion`?"],
  ])("does not suppress as %s", async (comment, objection) => {
    const { findings } = await reportOn(withTests(`${comment}\n`, hollow("prices items")));
    expect(findings).toMatchObject([
      { rule: "invalid-suppression", line: 3, message: expect.stringContaining(objection) },
      { rule: "hollow-assertion" },
    ]);
  });

  it("is not a string, nor a comment that only speaks of one", async () => {
    const text = `const note = "// ${IGNORE}";\n// Do not add crucible-ignore here.\n${hollow("prices items")}`;
    expect(await rulesOf(withTests(text))).toEqual(["hollow-assertion"]);
  });

  it("is reported when it has nothing to suppress, unless its rule belongs to another command", async () => {
    expect(await rulesOf(withTests(`// ${IGNORE}\n`, real("prices items")))).toEqual(["unused-suppression"]);
    expect(await rulesOf(withTests("// crucible-ignore check-weakened: rounding\n", real("prices items")))).toEqual([]);
  });
});

describe("a suppression outside the tests", () => {
  const project = (comment) => ({
    ...withTests(real("prices items")),
    ".github/workflows/ci.yml": `on: push\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n${comment}      - run: npx vitest run || true\n`,
  });

  it("works in a workflow", async () => {
    expect(await rulesOf(project(""))).toEqual(["ignored-test-failure"]);
    expect(await rulesOf(project("      # crucible-ignore ignored-test-failure: advisory job\n"))).toEqual([]);
  });

  it("is reported in an entry point's source once it has nothing to suppress", async () => {
    const withBin = (imports) => ({
      ...withTests(imports, real("prices items")),
      "package.json": '{ "bin": "src/main.js", "devDependencies": { "vitest": "4" } }',
      "src/main.js":
        "#!/usr/bin/env node\n// crucible-ignore untested-entry-point: tried by hand\nimport { pay } from './pay.js';\npay(process.argv[2]);\n",
      "src/pay.js": "export function pay(amount) {\n  return amount * 2;\n}\n",
    });
    expect(await rulesOf(withBin(""))).toEqual([]);
    expect(await rulesOf(withBin('import "../src/main.js";\n'))).toEqual(["unused-suppression"]);
  });

  it("works in a README as an HTML comment, and a code sample there is none", async () => {
    const readme = (above) => ({
      ...withTests(real("prices items")),
      "README.md": `${above}\n![tests](https://img.shields.io/badge/tests-900%20passing-green)\n`,
    });
    expect(await rulesOf(readme("    // crucible-ignore badge-mismatch: a sample"))).toEqual(["badge-mismatch"]);
    expect(await rulesOf(readme("<!-- crucible-ignore badge-mismatch: counts the C suite -->"))).toEqual([]);
  });
});
