import { createRequire } from "node:module";
import Ajv from "ajv-draft-04";
import addFormats from "ajv-formats";
import sax from "sax";
import { describe, expect, it } from "vitest";
import { withoutCommands } from "../../src/report/escape.js";
import { FORMATS } from "../../src/report/formats.js";
import { CART, hollow, real, testFile } from "../support/cart.js";
import { rendered, reportOn } from "../support/report.js";

const AWKWARD = "</script><b>\x1b[2J\u202e\x9b ]]> `a` | @team 100% [x](y)\n::error::z";
const PATH = "my tests/a,b#é.test.ts";
const FILES = {
  ...CART,
  [PATH]: testFile(hollow(AWKWARD), 'it.todo("refunds an item");\n'),
  "package.json": JSON.stringify({ scripts: { test: "vitest run || true" }, devDependencies: { vitest: "4" } }),
  ".github/workflows/ci.yml":
    "on: push\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n      - run: npm test\n",
};
const SECTIONS = [
  { title: "Waivers", prominent: true, table: { columns: ["rule", "reason"], rows: [["test-removed", "obsolete"]] } },
];
const show = async (format, files = FILES, view = {}) =>
  rendered(format, await reportOn(files, { sections: SECTIONS }), files, view);

function elementsOf(xml) {
  const elements = [];
  const parser = sax.parser(true);
  parser.onopentag = ({ name, attributes }) => elements.push({ tag: name, ...attributes });
  parser.write(xml).close();
  return elements;
}

describe.each(Object.keys(FORMATS))("%s", (format) => {
  it("holds no character that steers a terminal", async () => {
    const output = await show(format);
    expect(["\x1b", "\u202e", "\x9b"].filter((character) => output.includes(character))).toEqual([]);
    expect(output).toContain("hollow-assertion");
  });

  it("shows a finding's evidence", async () => {
    expect(await show(format)).toContain(".github/workflows/ci.yml");
  });
});

it.each(Object.keys(FORMATS).filter((format) => format !== "gitlab"))(
  "%s shows a command's sections",
  async (format) => {
    expect(await show(format)).toMatch(/Waivers[\s\S]*obsolete/);
  },
);

describe("text", () => {
  it("gives a place, a code frame, the message and the fix, and ends with the verdict", async () => {
    const files = { ...CART, "tests/a.test.ts": testFile(hollow("prices items")), "tool.py": "x = 1\n" };
    const [{ message, fix }] = (await reportOn(files)).findings;
    const lines = (await show("text", files)).trimEnd().split("\n");
    expect(lines.slice(0, 8)).toEqual([
      "tests/a.test.ts",
      "",
      "  tests/a.test.ts:4:3  error  hollow-assertion",
      "    prices items",
      '      3 │ it("prices items", () => {',
      "    > 4 │   expect(total(2)).toBeDefined();",
      `    ${message}`,
      `    Fix: ${fix}`,
    ]);
    expect(lines).toContain("  Python has 1 source file, but no test was examined.");
    expect(lines.at(-1)).toBe("Failed: 1 error (1 test examined).");
  });

  it("folds a skipped suite, and opens the way into a long report", async () => {
    const tests = Array.from({ length: 12 }, (_, index) => real(`prices ${index} items`, index));
    const files = {
      ...CART,
      "tests/a.test.ts": testFile(hollow("prices items")),
      "tests/b.test.ts": testFile('describe.skip("cart", () => {\n', ...tests, "});\n"),
    };
    const text = await show("text", files);
    expect(text.match(/error {2}skipped-test/g)).toHaveLength(1);
    expect(text).toContain("12 tests with the same finding");
    expect(text).toMatch(/By rule\n.*\n +12 +0 {2}skipped-test\n +1 +0 {2}hollow-assertion\n/);
    expect(text).toMatch(/Worst files\n.*\n +12 +0 {2}tests\/b.test.ts\n/);
  });

  it("folds the tests of a file that its runner never finds", async () => {
    const files = {
      ...CART,
      "vitest.config.ts": 'export default { test: { include: ["tests/*.test.ts"] } };\n',
      "tests/a.test.ts": testFile(real("prices one item", 1)),
      "spec/b.test.ts": testFile(real("prices two items"), real("prices three items", 3)),
    };
    expect(await show("text", files)).toMatch(/uncollected-test\n +2 tests with the same finding\n/);
  });

  it("does not let a test's name become a command in a CI log", async () => {
    const text = await show("text", { ...CART, "tests/a.test.ts": testFile(hollow("::error::a ##[error]b")) });
    expect(withoutCommands(text).split("\n")[3]).toBe("    \\u003a:error::a #\\u0023[error]b");
  });

  it("keeps a finding within a narrow terminal, even on a very long line", async () => {
    const line = `it("prices items", () => { ${"total(1); ".repeat(50)}expect(total(2)).toBeDefined(); });\n`;
    const [finding] = (await show("text", { ...CART, "tests/a.test.ts": testFile(line) }, { width: 70 })).split(
      "Scorecard",
    );
    expect(finding).toContain("expect(total(2))");
    expect(finding.split("\n").filter((row) => row.length > 70)).toEqual([]);
  });
});

it("sarif is valid against the 2.1.0 schema, with what GitHub matches alerts on", async () => {
  const schema = createRequire(import.meta.url)("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
  const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(schema);
  const log = JSON.parse(await show("sarif"));
  validate(log);
  expect(validate.errors).toBeNull();
  expect(log.runs[0].results[1]).toMatchObject({
    level: "error",
    locations: [
      {
        physicalLocation: { artifactLocation: { uri: "my%20tests/a%2Cb%23%C3%A9.test.ts" }, region: { startLine: 4 } },
      },
    ],
  });
  // GitHub warns about a `primaryLocationLineHash` that is not the one it computes.
  expect(log.runs[0].results[0].partialFingerprints).toEqual({ "crucible/v1": expect.stringMatching(/^[\da-f]{16}$/) });
});

it("sarif points to `crucible explain` only for a rule that has a page", async () => {
  const log = JSON.parse(await show("sarif", FILES, { hasPage: (rule) => rule !== "tautology" }));
  const ruleOf = (name) => log.runs[0].tool.driver.rules.find(({ id }) => id === name);
  expect(ruleOf("no-assertion").help.text).toContain("crucible explain no-assertion");
  expect(ruleOf("tautology").help).toEqual(ruleOf("tautology").shortDescription);
});

it("github writes one escaped command a line", async () => {
  const lines = (await show("github")).trimEnd().split("\n");
  expect(lines[1]).toMatch(
    /^::error file=my tests\/a%2Cb#é.test.ts,line=4,col=3,title=crucible hollow-assertion::.*100%25/,
  );
  expect(lines.filter((line) => !/^::(error|warning|notice) /.test(line))).toEqual([]);
});

it("gitlab is one array with the fields that Code Quality needs", async () => {
  const issues = JSON.parse(await show("gitlab"));
  expect(issues).toMatchObject([
    { check_name: "hollow-assertion", severity: "major", location: { path: PATH, lines: { begin: 4 } } },
    { check_name: "skipped-test", severity: "minor" },
    { check_name: "ignored-test-failure" },
  ]);
  expect(new Set(issues.map(({ fingerprint }) => fingerprint)).size).toBe(3);
});

it("junit is well-formed, fails only what fails the run, and errs when nothing was examined", async () => {
  const elements = elementsOf(await show("junit"));
  expect(elements[0]).toMatchObject({ tag: "testsuites", tests: "4", failures: "2", errors: "0" });
  expect(elements.filter(({ tag }) => tag === "failure").map(({ type }) => type)).toEqual([
    "hollow-assertion",
    "ignored-test-failure",
  ]);
  expect(elementsOf(await show("junit", CART))[0].errors).toBe("1");
});

describe("markdown", () => {
  it("keeps a test's name from becoming markup, a link or a mention", async () => {
    expect(await show("markdown")).toContain("\\`a\\` \\| @&#8203;team 100% \\[x\\](y)");
    expect(await show("markdown")).toContain("&lt;/script&gt;&lt;b&gt;");
  });

  it("fits a pull request comment, and says what was left out", async () => {
    const tests = Array.from({ length: 400 }, (_, index) => hollow(`prices ${index} items`, index));
    const text = await show("markdown", { ...CART, "tests/a.test.ts": testFile(...tests) });
    const left = Number(/and (\d+) more findings/.exec(text)[1]);
    expect(text.length).toBeLessThan(65_536);
    expect(text.match(/\*\*error\*\*/g).length + left).toBe(400);
  });
});
