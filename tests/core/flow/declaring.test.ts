import { describe, expect, test } from "vitest";
import { audit } from "../../support/audit.js";
import { factsOf, goFiles, jsFiles, lastTestOf, pyFiles, rustFiles, verdictIn, verdicts } from "./support.js";

const BODY = "() => { expect(fare(1)).toBe(290); }";
const VITEST = 'import { describe, expect, it, test } from "vitest";';
const NODE = 'import { test } from "node:test";';
const PLAYWRIGHT = 'import { expect, test } from "@playwright/test";';
const testsIn = async (text, files) => (await audit(jsFiles(text, files))).facts.tests;

describe("finding tests", () => {
  test.each([
    ["a computed title", `it(\`costs \${LIMIT}\`, ${BODY});`, ["costs ${LIMIT}"]],
    ["a loop, once", `[1, 2].forEach((n) => it(n, ${BODY}));`, ["n"]],
    [
      "a local wrapper, at each call",
      `const ride = (title, n) => it(title, ${BODY}); ride("a", 1); ride("b", 2);`,
      ["a", "b"],
    ],
    [
      "a wrapper that is given the body",
      `const ride = (title, body) => it("x " + title, body); ride("a", ${BODY});`,
      ["x a"],
    ],
    [
      "a shared suite called twice, once",
      `function rides() { it("a", ${BODY}); } describe("b", rides); describe("c", rides);`,
      ["a"],
    ],
    ["a suite that only another file calls", `export function rides() { it("a", ${BODY}); }`, ["a"]],
    ["an `it` that we cannot follow", `import { it } from "acme"; it.live.skipIf("a", ${BODY});`, ["a"]],
    ["a local function named `it`", `function it(a, b) {} it("a", ${BODY});`, []],
    [
      "a test named by its function",
      `Deno.test(function rides() { fare(1); }); Deno.test({ name: "a", fn() {} }); test();`,
      ["rides", "a"],
    ],
    [
      "a notice that the tests are skipped",
      `if (process.arch) it.skip("no meter", () => {}); it("a", ${BODY});`,
      ["a"],
    ],
    ["a suite with no body", 'describe("a"); describe("b", LIMIT);', []],
  ])("%s", async (_, text, names) => {
    expect((await testsIn(text)).map((found) => found.name)).toEqual(names);
  });

  test("a wrapper in another file gives the test to its caller", async () => {
    const wrapper = {
      "test/wrap.ts": `export const ride = (title, run) => it(\`x \${title}\`, (t) => run(t)); export const own = () => it("own", ${BODY});`,
    };
    const tests = await testsIn(
      `import { own, ride } from "./wrap"; ride("a", ${BODY}); own(); it("b", ${BODY});`,
      wrapper,
    );
    expect(tests.filter(({ location }) => location.file === "test/fare.test.ts").map(({ name }) => name)).toEqual([
      "a",
      "b",
    ]);
  });

  test.each([
    ["a body that a library wraps", `import acme from "acme"; it("a", acme(${BODY}));`, "real"],
    ["a body that we cannot follow", 'import acme from "acme"; it("a", acme.body);', "unknown"],
    ["a body from a table", `for (const body of [${BODY}, null]) it("a", body);`, "real"],
    ["a test that must fail", 'test.failing("a", () => fare(1));', "real"],
    ["a property that answers true or false", 'it("a", (n) => fare(n) === 290);', "real"],
    ["a row of a table", 'it.each([[1, 290], 2])("a", (km, cents) => expect(fare(km)).toBe(cents));', "real"],
    [
      "a skipped subtest alone",
      `${NODE} test("a", async (t) => { await t.test("b", { skip: true }, () => t.assert.equal(fare(1), 290)); });`,
      "no-assertion~",
    ],
    [
      "a check in a test's own after hook",
      `${NODE} test("a", (t) => { const n = fare(1); t.after(() => t.assert.equal(n, 290)); });`,
      "real",
    ],

    [
      "an assertion handed to production code",
      `${NODE} test("a", (t) => { each(t.assert.ifError); });`,
      "unverified-output",
    ],
    [
      "a fixture that the context was extended with",
      `${PLAYWRIGHT} test("a", async ({ cart }) => { await cart.seeTotal(3); });`,
      "unknown",
    ],
  ])("%s", async (_, text, verdict) => {
    expect(await verdictIn(jsFiles(text))).toBe(verdict);
  });

  test("a Rust test may answer with a Result, or expect a panic", async () => {
    expect(await verdictIn(rustFiles("#[test]\nfn a() -> Result<(), String> { save(1) }"))).toBe("unverified-output");
    expect(await verdictIn(rustFiles("#[test]\n#[should_panic]\nfn a() { }"))).toBe("real");
    const { checks } = await lastTestOf(rustFiles('#[test]\n#[should_panic(expected = "no")]\nfn a() { fare(1); }'));
    expect(checks).toMatchObject([{ claim: "throws", subject: "fare(1)" }]);
  });

  test("a syntax error makes the tests that it touches unknown, and leaves the rest", async () => {
    const { verdicts, facts } = await audit(pyFiles("def test_a():\n    fare(1 2)\n\ndef test_b():\n    fare(1)"));
    expect(verdicts).toEqual({ test_a: "unknown", test_b: "no-assertion" });
    expect(facts.files[0].unknown).toMatchObject([{ line: 5, reason: "a syntax error, which may hide tests" }]);
  });

  test("a file lists its suppression comments and what it imports", async () => {
    const { facts } = await audit(jsFiles(`// plain\n/* crucible-ignore tautology: why */\nit("a", ${BODY});`));
    expect(facts.files[0]).toMatchObject({
      directives: [{ line: 3, text: "crucible-ignore tautology: why" }],
      imports: ["src/fare.ts"],
    });
  });
});

describe("skips", () => {
  test.each([
    ["a bare one", `it.skip("a", ${BODY});`, "skipped-test"],
    ["a comment above", `// waiting for the tariff\nit.skip("a", ${BODY});`, "skipped-test~"],
    ["a comment beside", `it.skip("a", ${BODY}); // waiting for the tariff`, "skipped-test~"],
    [
      "a linter's comment, which is no reason",
      `fare(1); // first\n// eslint-disable-next-line\nit.skip("a", ${BODY});`,
      "skipped-test",
    ],
    ["a reason on the first line of the body", 'it.skip("a", () => {\n// flaky on CI\nfare(1);\n});', "skipped-test~"],
    ["a reason among the options", `${NODE} test("a", { skip: "no meter" }, ${BODY});`, "skipped-test~"],
    ["an option that is off", `${NODE} test("a", { skip: false, only: false }, ${BODY});`, "real"],
    ["a test with no body", 'it("a");', "skipped-test~"],
    ["a condition that never holds", `${VITEST} it.runIf(false)("a", ${BODY});`, "skipped-test"],
    ["a stand-in for a test that cannot run here", `if (process.arch) it.skip("a", ${BODY});`, "real"],
    ["a choice between it and it.skip", `it("b", ${BODY});\n(process.arch ? it : it.skip)("a", ${BODY});`, "real"],
    ["a skip in a hook", `before(function () { this.skip(); }); it("a", ${BODY});`, "skipped-test"],
    ["a skip after the checks", 'it("a", function () { expect(fare(1)).toBe(290); this.skip(); });', "real"],
    [
      "Playwright's skip of a whole suite",
      `${PLAYWRIGHT} test.describe("b", () => { test.skip(); test("a", ${BODY}); });`,
      "skipped-test",
    ],
    [
      "Playwright's skip by a function",
      `${PLAYWRIGHT} test.skip(({ mobile }) => mobile, "no"); test("a", ${BODY});`,
      "real",
    ],
    [
      "Playwright's skip on a constant",
      `${PLAYWRIGHT} test("a", () => { test.skip(true, \`\${LIMIT}\`); });`,
      "skipped-test~",
    ],
    ["a commented-out test", `it("b", ${BODY});\n// it("a", () => {\n//   fare(1);\n// });`, "skipped-test"],
    [
      "a commented-out test with a reason",
      `it("b", ${BODY});\n/* Broken since the new tariff\nit("a", () => {\n});\n*/`,
      "skipped-test~",
    ],
    ["a usage example in a comment", `it("b", ${BODY});\n// For example:\n// it("a", () => {\n// });`, "real"],
    ["an old version of a live test", `it("a", ${BODY});\n// it("a", () => {\n// });`, "real"],
    ["a documentation comment", `it("b", ${BODY});\n/**\nit("a", () => {\n});\n*/`, "real"],
  ])("%s", async (_, text, verdict) => {
    expect(await verdictIn(jsFiles(text))).toBe(verdict);
  });

  const pin = "assert fare(1) == 290";
  verdicts("py", [
    ["a bare xfail", "skipped-test~", pin, { top: '@pytest.mark.xfail(reason="later")' }],
    ["a strict xfail", "real", pin, { top: "@pytest.mark.xfail(strict=True)" }],
    ["a condition written as text", "real", pin, { top: "@pytest.mark.skipif(\"os.name == 'nt'\")" }],
    ["a computed reason", "skipped-test~", pin, { top: "@pytest.mark.skip(reason=os.name)" }],
    ["marks in a list", "skipped-test", pin, { top: "pytestmark = [pytest.mark.slow, pytest.mark.skip]" }],
    [
      "a mark from another file",
      "skipped-test",
      pin,
      { top: "from tests.h import off\n@off", files: { "tests/h.py": "import pytest\noff = pytest.mark.skip()\n" } },
    ],
  ]);
  verdicts("go", [
    [
      "a subtest that skips beside one that checks",
      "real",
      't.Run("a", func(t *testing.T) { t.SkipNow() })\nrequire.Equal(t, 290, Fare(1))',
    ],
    ["subtests that all skip", "skipped-test", 't.Run("a", func(t *testing.T) { t.SkipNow() })'],
    [
      "a skip in a helper that the build may swap",
      "real",
      "need(t)\nrequire.Equal(t, 290, Fare(1))",
      { files: { "a_test.go": 'package fare\nimport "testing"\nfunc need(t *testing.T) { t.SkipNow() }' } },
    ],
  ]);

  test("a focused suite is one finding, and a conditional focus none", async () => {
    const { of } = await audit(
      jsFiles(
        `describe.only("s", () => { it("a", ${BODY}); it("b", ${BODY}); });\n(process.arch ? it.only : it)("c", ${BODY});`,
      ),
    );
    expect(of("focused-test")).toMatchObject([{ line: 2, test: { name: "a" } }]);
  });
});

describe("gates", () => {
  const set = { is: "environment", name: "SLOW" };
  const one = { ...set, equals: "1" };
  const not = (of) => ({ is: "not", of });
  const unknown = { is: "unknown" };

  test.each([
    ["not os.getenv('SLOW')", set],
    ["os.getenv('SLOW') is None", set],
    ["os.getenv('SLOW', '') == ''", set],
    ["not len(os.getenv('SLOW', ''))", set],
    ["'SLOW' not in os.environ", set],
    ["os.environ.get('SLOW') != '1'", one],
    ["'1' != os.environ['SLOW']", one],
    ["os.getenv('SLOW')", not(set)],
    ["bool(os.getenv('SLOW')) is True", not(set)],
    ["os.getenv('SLOW') not in ('1',)", { is: "any", of: [one] }],
    ["os.getenv('SLOW', '0').lower() != 'yes'", { is: "all", of: [set, unknown] }],
    ["not os.getenv('SLOW', '').strip()", { is: "all", of: [set, unknown] }],
    ["not os.getenv('SLOW') or os.name == 'nt'", not({ is: "any", of: [not(set), unknown] })],
    ["False if os.getenv('SLOW') else True", set],
    ["os.getenv('SLOW', '1') != '1'", undefined],
    ["not os.getenv('SLOW', '1')", undefined],
    ["os.getenv('SLOW', '0') == '0'", undefined],
    ["os.getenv('SLOW') == os.name", undefined],
    ["os.getenv(os.name)", undefined],
    ["os.name if os.getenv('SLOW') else 1", undefined],
    ["'a' in os.name or os.name > 'a'", undefined],
  ])("skipif(%s)", async (condition, runsIf) => {
    const { gates } = await factsOf("py", "assert fare(1) == 290", {
      top: `@pytest.mark.skipif(${condition}, reason="slow")`,
    });
    expect(gates.map((gate) => gate.runsIf)).toEqual(runsIf ? [runsIf] : []);
  });

  test.each([
    ['if _, ok := os.LookupEnv("SLOW"); !ok { t.Skip() }', set],
    ["if testing.Short() { t.Skip() }", not({ is: "option", name: "-short" })],
    ['for range os.Args { if os.Getenv("SLOW") == "" { t.Skip() } }', not({ is: "all", of: [not(set), unknown] })],
  ])("%s", async (guard, runsIf) => {
    expect((await factsOf("go", guard)).gates.map((gate) => gate.runsIf)).toEqual([runsIf]);
  });

  test.each([
    `if (process.env.SLOW) it("a", ${BODY});`,
    `(process.env.SLOW ? describe : describe.skip)("s", () => it("a", ${BODY}));`,
    `${NODE} test("a", { skip: !process.env.SLOW }, ${BODY});`,
    `${NODE} test("a", { todo: !process.env.SLOW }, ${BODY});`,
  ])("%s", async (text) => {
    expect((await lastTestOf(jsFiles(text))).gates.map((gate) => gate.runsIf)).toEqual([set]);
  });
});

describe("a test's facts", () => {
  test.each([
    ["tests/unit/integration/test_a.py", "", "unit"],
    ["tests/integration/test_a.py", "", "integration"],
    ["tests/test_e2e.py", "", "e2e"],
    ["tests/integrations/test_a.py", "", "unfiled"],
    ["tests/unit/test_a.py", "@pytest.mark.smoke\n", "e2e"],
  ])("file %s %s as %s", async (path, mark, tier) => {
    expect((await lastTestOf({ [path]: `import pytest\n${mark}def test_a(): pass\n` })).tier).toBe(tier);
  });

  test.each([
    ["integration/a_test.go", "integration/a.go", "unfiled"],
    ["integration/a_test.go", "integration/b.go", "integration"],
    ["test/integration/a_test.go", "test/integration/a.go", "integration"],
  ])("file %s beside %s as %s", async (path, code, tier) => {
    const files = {
      "go.mod": "module m\n",
      [code]: "package a",
      [path]: 'package a\nimport "testing"\nfunc TestA(t *testing.T) {}',
    };
    expect((await lastTestOf(files)).tier).toBe(tier);
  });

  test("an inline test of a module named integration is not filed by that name", async () => {
    const files = {
      "Cargo.toml": '[package]\nname = "a"\n',
      "src/lib.rs": "mod integration;",
      "src/integration.rs": "#[test]\nfn a() {}",
    };
    expect((await lastTestOf(files)).tier).toBe("unfiled");
  });

  test("a build tag files a Go test", async () => {
    const files = goFiles("", {
      "fare_test.go": '//go:build integration && linux\n\npackage fare\nimport "testing"\nfunc TestA(t *testing.T) {}',
    });
    expect((await lastTestOf(files)).tier).toBe("integration");
  });

  test("count the cases of its tables", async () => {
    const stacked = '@pytest.mark.parametrize("a", [1, 2, 3])\n@pytest.mark.parametrize("b", [4, 5])';
    const { cases, rows, uncountedRows } = await factsOf("py", "pass", { top: stacked, params: "a, b" });
    expect([cases, rows.map((row) => row.split(" ")[1]), uncountedRows]).toEqual([6, ["4", "5", "1", "2", "3"], false]);
    expect((await factsOf("go", 'for range []int{1, 2} { t.Run("a", func(t *testing.T) {}) }')).cases).toBe(3);
    expect((await lastTestOf(jsFiles(`for (const n of Object.keys({ a: 1, b: 2 })) it(n, ${BODY});`))).cases).toBe(2);
  });

  test.each([
    { top: '@pytest.mark.parametrize("a", quote(1))', params: "a" },
    { top: "@pytest.fixture(params=[1, 2])\ndef a(request): return request.param", params: "a" },
  ])("admit a table that cannot be counted: $top", async (options) => {
    expect((await factsOf("py", "pass", options)).uncountedRows).toBe(true);
  });

  test("read the rows of a table in another file", async () => {
    const options = {
      top: 'from tests.h import ROWS\n@pytest.mark.parametrize("a", ROWS)',
      params: "a",
      files: { "tests/h.py": "ROWS = [7]\n" },
    };
    expect((await factsOf("py", "pass", options)).rows).toEqual([expect.stringMatching(/ 7$/)]);
  });

  test("name the production code that it uses", async () => {
    const { targets } = await factsOf(
      "js",
      "new Meter().start(LIMIT); new Meter().get(1); expect(fare).toBeDefined();",
    );
    expect(targets.map(({ file, name }) => `${file} ${name}`).sort()).toEqual(
      ["LIMIT", "Meter", "fare", "get", "start"].map((name) => `src/fare.ts ${name}`),
    );
  });

  test("say which doubles replace the repository's own code", async () => {
    const body =
      'with mock.patch("fares.Meter.start"), mock.patch("time.time"), mock.patch("mail.send"), mock.patch("fares.fare", wraps=fare):\n    pass';
    const { doubles } = await factsOf("py", body, {
      files: { "mail.py": "import smtplib\ndef send(): smtplib.SMTP()\n" },
    });
    expect(doubles.map(({ name, replaces }) => [name, replaces])).toEqual([
      ["fares.Meter.start", "fares.py"],
      ["time.time", undefined],
      ["mail.send", undefined],
    ]);
  });

  test("give one digest to one body, whatever its layout", async () => {
    const digest = async (body) => (await factsOf("js", body)).bodyDigest;
    const plain = await digest("fare('a\\n b', [1, 2]);");
    expect(await digest('// why\nfare(\n\t"a\\n b",\n\t[1, 2,],\n)')).toBe(plain);
    expect(await digest("fare('a\\nb', [1, 2]);")).not.toBe(plain);
    expect(await digest("fare('a\\n b', [12]);")).not.toBe(plain);
  });
});

describe("hygiene", () => {
  const rulesFor = async (files) => (await audit(files)).findings.map(({ rule }) => rule);
  const sleep = "await new Promise((resolve) => setTimeout(resolve, 50));";
  const pin = "expect(fare(1)).toBe(290);";

  test.each([
    ["a sleep between action and check", `it("a", async () => { fare(1); ${sleep} ${pin} });`, ["sleep-sync"]],
    ["a sleep before any action", `it("a", async () => { ${sleep} ${pin} });`, []],
    ["a sleep after the last check", `it("a", async () => { ${pin} ${sleep} });`, []],
    ["a sleep on a fake clock", `it("a", async () => { jest.useFakeTimers(); fare(1); ${sleep} ${pin} });`, []],
    [
      "state that a hook looks after",
      `const all = []; afterEach(() => all.pop()); it("a", () => { all.push(fare(1)); ${pin} }); it("b", () => expect(all).toEqual([290]));`,
      [],
    ],
    [
      "state that the check does not read",
      `const all = []; it("a", () => { all.push(fare(1)); ${pin} }); it("b", () => { tip(all); expect(isLong(1)).toBe(false); });`,
      [],
    ],
    [
      "a counter that only a helper bumps",
      `let n = 0; const id = () => (n = n + 1); it("a", () => expect(fare(id())).toBe(1)); it("b", () => expect(fare(n)).toBe(2));`,
      [],
    ],
    [
      "state in a serial suite",
      `${PLAYWRIGHT} let n; test.describe.serial("s", () => { test("a", () => { n = fare(1); ${pin} }); test("b", () => expect(n).toBe(290)); });`,
      [],
    ],
    [
      "a number as a name, in a suite that only names a unit",
      `describe("fare", () => it("test 1", () => { ${pin} }));`,
      ["vague-name"],
    ],
  ])("%s", async (_, text, rules) => {
    expect(await rulesFor(jsFiles(text))).toEqual(rules);
  });

  test.each([
    ['await fetch("https://rates.acme.io/latest");', ["misclassified-unit"]],
    ['await fetch("https://example.com/latest");', []],
    ['jest.spyOn(global, "atob").mockReturnValue(""); await fetch("https://rates.acme.io/latest");', []],
    ["new Meter().listen(process.pid);", []],
  ])("a unit test that runs %s", async (body, rules) => {
    const { "test/fare.test.ts": text, ...rest } = jsFiles(`it("a", async () => { ${body} ${pin} });`);
    expect(await rulesFor({ ...rest, "unit/fare.test.ts": text })).toEqual(rules);
  });
});

test("a bound function that comes before the title is the test's body", async () => {
  const found = await lastTestOf(jsFiles('test(function () { expect(fare(5)).toBe(450); }.bind(this), "charges");'));
  expect(found.checks.map(({ strength }) => strength)).toEqual(["real"]);
});
