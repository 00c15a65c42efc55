import { describe, expect, test } from "vitest";
import { audit } from "../../support/audit.js";
import { factsOf, goFiles, jsFiles, lastTestOf, pyFiles, rustFiles, verdictIn, verdicts } from "./support.js";

const PINNED = "expect(fare(1)).toBe(290);";
const BODY = `() => { ${PINNED} }`;
const VITEST = 'import { afterEach, describe, expect, test } from "vitest";';
const SHARED = { "test/support/shared.ts": 'export const rides = (body) => describe("rides", body);' };

describe("declaring", () => {
  test.each([
    [
      "a wrapper's modifier",
      `import { it as base } from "acme-kit"; { const it = base; it.only("a", ${BODY}); }`,
      { a: "real" },
    ],
    ["a function that is called where it is written", `((title) => it(title, ${BODY}))("a");`, { a: "real" }],
    [
      "calls that only look like declarations",
      `import kit from "acme-kit"; kit[LIMIT]("b", ${BODY}); (kit || fare)("c", ${BODY}); it("a", ${BODY});`,
      { a: "real" },
    ],
    [
      "a suite whose body takes an argument",
      `describe.each([1])("km", (km) => { it("a", () => { expect(fare(km)).toBe(290); }); });`,
      { a: "real" },
    ],
    [
      "a suite that another file opens",
      `import { rides } from "./support/shared"; rides(() => { it("a", ${BODY}); });`,
      { a: "real" },
    ],
    ["a hook with no body", `beforeEach(); it("a", ${BODY});`, { a: "real" }],
    ["a library's function as a hook", `beforeEach(jest.useFakeTimers); it("a", ${BODY});`, { a: "real" }],
    [
      "an option that is set under a condition",
      `const options = {}; if (process.platform === "win32") options.skip = true; it("a", options, ${BODY});`,
      { a: "real" },
    ],
    ["a skipped test with no body", 'it.skip("a");', { a: "skipped-test" }],
    [
      "a mark on the suite that it stands in",
      `describe("b", () => { describe.serial(); it("a", ${BODY}); });`,
      { a: "real" },
    ],
    ["a body that is one of two", `it("a", LIMIT ? () => {} : () => {});`, { a: "unknown" }],
    [
      "a row that is shorter than the parameters",
      `it.each([[1]])("a", (km, cents) => { expect(fare(km)).toBe(cents); });`,
      { a: "real" },
    ],
  ])("%s", async (_, text, expected) => {
    expect((await audit(jsFiles(text, SHARED))).verdicts).toEqual(expected);
  });

  const ginkgo = (text) =>
    goFiles(
      `import . "github.com/onsi/ginkgo/v2"\nimport . "github.com/onsi/gomega"\nfunc TestAll(t *testing.T) { RunSpecs(t, "all") }\nvar _ = ${text}`,
    );
  test.each([
    ["a mark among the arguments", "skipped-test", 'It("a", Pending, func() { Expect(Fare(1)).To(Equal(290)) })'],
    ["a body that takes a context", "real", 'It("a", func(ctx SpecContext) { Expect(Fare(1)).To(Equal(290)) })'],
  ])("%s: %s", async (_, verdict, text) => {
    expect(await verdictIn(ginkgo(text))).toBe(verdict);
  });

  verdicts("js", [
    ["a hook that a test adds", "real", `afterEach(${BODY});`, { top: VITEST }],
    ["a suite inside a test", "real", `describe("inner", (inner) => { tip(inner); ${PINNED} });`, { top: VITEST }],
    ["a test that skips itself by title", "skipped-test~", `test.skip("until the rates settle"); ${PINNED}`],
  ]);
});

describe("decorators and hooks", () => {
  const CHECK = "assert fare(1) == 290";
  verdicts("py", [
    [
      "a list of marks for the file",
      "skipped-test",
      CHECK,
      { top: "pytestmark = [pytest.mark.slow, pytest.mark.skip]" },
    ],
    [
      "a list of marks that is named first",
      "skipped-test",
      CHECK,
      { top: "MARKS = [pytest.mark.slow, pytest.mark.skip]\npytestmark = MARKS" },
    ],
    [
      "a decorator that gives the test back",
      "no-assertion~",
      "fare(1)",
      { top: "def tagged(test): return test\n@tagged" },
    ],
    [
      "a library's decorator that marks nothing",
      "no-assertion~",
      "fare(1)",
      { top: 'import freezegun\n@freezegun.freeze_time("2020-01-01")' },
    ],
    [
      "a patch that brings its own double passes no argument",
      "self-mock",
      "assert fares.fare(1) == 290",
      { top: '@mock.patch("fares.fare", mock.Mock(return_value=290))' },
    ],
    ["a patch of a plain value", "no-assertion~", "fare(1)", { top: '@mock.patch("fares.LIMIT", 3)' }],
    ["a production decorator with no name", "unknown", "fare(1)", { top: "@(each or fare)" }],
    [
      "a column whose name is computed",
      "real",
      "assert fare(km) == 290",
      { params: "km, zone", top: '@pytest.mark.parametrize(["km", fares.COLUMN], [(1, 2)])' },
    ],
    [
      "a decorator that checks what the test returns",
      "real",
      "return fare(1)",
      { top: "def pinned(test):\n    def run(case): assert test(case) == 290\n    return run\n@pinned" },
    ],
    [
      "a module's own teardown",
      "real",
      "METER.start(1)",
      { top: "METER = Meter()\ndef teardown_function(function): assert METER.rides == [1]" },
    ],
    [
      "a swallowed check in a hook",
      "no-assertion~",
      "fare(1)",
      { top: "def setup_function():\n    try:\n        assert fare(1) == 290\n    except Exception:\n        pass" },
    ],
  ]);

  test("a parameter that is a pattern", async () => {
    const text =
      "use rstest::rstest;\n#[rstest]\n#[case((1, 290))]\nfn subject(#[case] (km, cents): (u32, u32)) { assert_eq!(fare(km), cents); }";
    expect(await verdictIn(rustFiles(text))).toBe("real");
  });
});

describe("skipping", () => {
  const context = { top: VITEST, params: "context" };
  verdicts("js", [
    ["a skip on a condition", "real", `context.skip(isLong(1)); ${PINNED}`, context],
    [
      "a reason that the runner does not ask for",
      "skipped-test~",
      `context.skip("until the rates settle"); ${PINNED}`,
      { params: "context" },
    ],
    ["a skip that never runs", "real", `if (false) context.skip(); ${PINNED}`, context],
    [
      "a helper in another file that skips on a condition",
      "real",
      `onLinux(context); ${PINNED}`,
      {
        ...context,
        top: `${VITEST} import { onLinux } from "./support/kit";`,
        files: {
          "test/support/kit.ts":
            'export function onLinux(context) { if (process.platform !== "linux") context.skip(); }',
        },
      },
    ],
  ]);

  const set = (name) => ({ is: "environment", name });
  const gatesOf = async (language, body, options) =>
    (await factsOf(language, body, options)).gates.map(({ runsIf }) => runsIf);
  const skipIf = (condition) =>
    gatesOf("py", `if ${condition}: pytest.skip()\nassert fare(1) == 290`, { params: "pytestconfig" });

  test("two variables that are needed together", async () => {
    expect(await skipIf('not (os.getenv("A") and os.getenv("B"))')).toEqual([{ is: "all", of: [set("A"), set("B")] }]);
  });

  test.each([
    ["a tidied variable that is compared with off", 'os.getenv("A").lower() == "0"'],
    ["a variable with no name", "not os.getenv()"],
    ["an option whose name is computed", "not pytestconfig.getoption(fares.OPTION)"],
  ])("%s is no gate", async (_, condition) => {
    expect(await skipIf(condition)).toEqual([]);
  });
});

describe("doubles of the repository's own code", () => {
  const replaced = ({ doubles }) => doubles.map(({ name, replaces, location }) => [name, replaces, location.line]);
  const MODULE = 'import * as fares from "../src/fare";';

  test("a fake replaces the class that has all its methods", async () => {
    const top =
      "type FakeQuote struct{}\nfunc (FakeQuote) Close() error { return nil }\nfunc (FakeQuote) Save() error { return nil }";
    expect(replaced(await factsOf("go", "Pay(&FakeQuote{})", { top }))).toEqual([["FakeQuote", "fare.go", 13]]);
  });

  test("a patch in another file is shown at the test", async () => {
    const files = {
      "test/support/kit.ts": `${MODULE.replace("..", "../..")}\nexport const flat = () => jest.spyOn(fares, "fare").mockReturnValue(1);`,
    };
    const top = 'import { flat } from "./support/kit";';
    expect(replaced(await factsOf("js", "flat();", { top, files }))).toEqual([["fare", "src/fare.ts", 3]]);
  });

  test("test support that production code passes on is not production code", async () => {
    const files = {
      "src/index.ts": 'export { seed } from "../test/support/kit";',
      "test/support/kit.ts": "export function seed() {}",
    };
    const top = 'import * as cab from "../src/index";';
    const facts = await factsOf("js", 'jest.spyOn(cab, "seed").mockReturnValue(1);', { top, files });
    expect(replaced(facts)).toEqual([["seed", undefined, 4]]);
  });

  test("an integration test's finding counts its other doubles", async () => {
    const text = `${MODULE}\nit("a", () => { jest.spyOn(fares, "fare").mockReturnValue(1); jest.spyOn(fares, "tip").mockReturnValue(1); });`;
    const { of } = await audit(jsFiles("", { "test/fare.integration.test.ts": text }));
    expect(of("mocked-integration").map(({ message }) => message)).toEqual([
      expect.stringContaining("src/fare.ts (and 1 more)"),
    ]);
  });

  test.each([
    ["first", 20, 5, "tests/test_a.py"],
    ["last", 5, 20, "tests/test_b.py"],
  ])("too many doubles are shown at the file with the most, when it comes %s", async (_, inFirst, inLast, file) => {
    const mocked = (count) =>
      `import fares\nfrom unittest import mock\n${Array.from({ length: count }, (_, km) => `def test_km_${km}():\n    with mock.patch("fares.fare"): assert fares.quote(${km}) == 1\n`).join("")}`;
    const { of } = await audit(pyFiles("", { "tests/test_a.py": mocked(inFirst), "tests/test_b.py": mocked(inLast) }));
    expect(of("mock-proliferation").map((found) => found.file)).toEqual([file]);
  });
});

describe("what is written down", () => {
  test("a check in a nameless helper says so in plain words", async () => {
    const { of } = await audit(
      jsFiles('const all = [(ride) => expect(ride).toBeDefined()]; it("a", () => { all[0](quote(1)); });'),
    );
    expect(of("hollow-assertion").map(({ message }) => message)).toEqual([expect.stringContaining("(in a helper)")]);
  });

  test("the lines of a template keep their indentation in the digest", async () => {
    const digest = async (indent) =>
      (await lastTestOf(jsFiles(`it("a", () => { expect(fare(1)).toBe(\`a\n${indent}b\`); });`))).bodyDigest;
    expect(new Set([await digest(""), await digest(" "), await digest(" ")]).size).toBe(2);
  });
});
