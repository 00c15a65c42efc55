import { describe, expect, test } from "vitest";
import { audit } from "../../support/audit.js";
import { factsOf, jsFiles, pyFiles, verdictIn, verdicts } from "./support.js";

const PINS = "(got, want) => expect(got).toBe(want)";
const using = (top, files) => ({ top, files });

describe("helpers", () => {
  verdicts("js", [
    [
      "one that only checks presence",
      "hollow-assertion",
      "there(quote(1));",
      using("const there = (x) => expect(x).toBeDefined();"),
    ],
    [
      "through two barrels",
      "real",
      "pin(fare(1), 290);",
      using('import { pin } from "./a";', {
        "test/a.ts": 'export * from "./b"; export * from "./a";',
        "test/b.ts": `export const pin = ${PINS};`,
      }),
    ],
    [
      "behind a production barrel",
      "real",
      "pin(fare(1), 290);",
      using('import { pin } from "../src";', {
        "src/index.ts": 'export * from "./fare"; export * from "./testing/pin";',
        "src/testing/pin.ts": `export const pin = ${PINS};`,
      }),
    ],
    [
      "an assertion that a production barrel passes on",
      "real",
      "equal(fare(1), 290);",
      using('import { equal } from "../src";', {
        "src/index.ts": 'export { equal } from "./check";',
        "src/check.ts": 'export { equal } from "node:assert";',
      }),
    ],
    [
      "a CommonJS module that is the helper",
      "real",
      "pin(fare(1), 290);",
      using('const pin = require("./pin");', { "test/pin.js": `module.exports = ${PINS};` }),
    ],
    [
      "a CommonJS module imported by default",
      "real",
      "h.pin(fare(1), 290); again(1, 1);",
      using('import h, { pin as again } from "./h";', {
        "test/h.js": `const all = { pin: ${PINS} }; module.exports = all;`,
      }),
    ],
    [
      "a module with no default, imported by default",
      "real",
      "h.pin(fare(1), 290);",
      using('import h from "./h";', { "test/h.js": `export const pin = ${PINS};` }),
    ],
    [
      "a module that cannot be called",
      "unknown",
      'require("./h")(fare(1));',
      using("", { "test/h.js": "export const a = 1;" }),
    ],
    [
      "a name that the helper module lacks",
      "unknown",
      "pin(fare(1));",
      using('import { pin } from "./h";', { "test/h.js": "export const a = 1;" }),
    ],
    [
      "one chosen by a computed name",
      "unknown",
      "h[process.argv[0]](fare(1));",
      using('import * as h from "./h";', { "test/h.js": "export const a = 1;" }),
    ],
    [
      "an assertion chosen by a computed name",
      "unknown",
      "assert[process.argv[0]](fare(1));",
      using('import assert from "node:assert";'),
    ],
    [
      "one that a library has wrapped",
      "real",
      "await pin(fare(1), 290);",
      using(`import { promisify } from "node:util"; const pin = promisify(${PINS});`),
    ],
    ["one called through `call`", "real", "pin.call(null, fare(1), 290);", using(`const pin = ${PINS};`)],
    ["one called through `bind`", "real", "pin.bind(null)(fare(1), 290);", using(`const pin = ${PINS};`)],
    ["one stored on a function", "real", "pin.twice(fare(1), 290);", using(`function pin() {} pin.twice = ${PINS};`)],
    [
      "one with spread and default arguments",
      "real",
      "pin(...[fare(1)]);",
      using("const pin = (got, want = 290) => expect(got).toBe(want);"),
    ],
    ["one with rest arguments", "real", "pin(fare(1));", using("const pin = (...got) => expect(got).toEqual([290]);")],
    ["one whose default fills in", "real", "pin();", using("const pin = (got = fare(1)) => expect(got).toBe(290);")],
    [
      "a page object's method",
      "real",
      "new Page().total();",
      using(
        "class Base { total() { expect(this.cents).toBe(290); } } class Page extends Base { constructor() { super(); } get cents() { return fare(1); } total() { super.total(); } }",
      ),
    ],
    ["a static method", "real", "Page.total();", using("class Page { static total() { expect(fare(1)).toBe(290); } }")],
    [
      "one in a row of a table",
      "real",
      "for (const { check } of [{ check: null }, { check: () => expect(fare(1)).toBe(290) }]) check();",
    ],
    [
      "one that recurses",
      "real",
      "down(3);",
      using("function down(n) { if (n) down(n - 1); expect(fare(n)).toBe(1); }"),
    ],
    ["an empty generic one", "real", "same<number>(fare(1));", using("function same<T>(_: T) {}")],
    ["an empty plain one", "no-assertion~", "assertTotal(fare(1));", using("function assertTotal(_) {}")],
    ["a query taken out of its object", "real", "const { getByText } = quote(1); getByText('290');"],
    [
      "production code's own guard",
      "no-assertion~",
      "assertFare(1);",
      using('import { assertFare } from "../src/guard";', {
        "src/guard.ts": "export function assertFare(n) { if (n < 0) throw new Error(); }",
      }),
    ],
  ]);
  verdicts("py", [
    [
      "one that takes keywords",
      "real",
      "pin(want=290, got=fare(1), extra=1)",
      using("def pin(got, **rest):\n    assert got == rest['want']"),
    ],
    [
      "a callable object",
      "real",
      "Pin()(fare(1))",
      using("class Pin:\n    def __call__(self, got):\n        assert got == 290"),
    ],
    [
      "one defined on whichever import works",
      "real",
      "pin(fare(1))",
      using(
        "try:\n    from tests.h import pin\nexcept ImportError:\n    pin = None\nif os.name:\n    with open('a'):\n        (a, *b) = 1, 2\nelse:\n    pin = None",
        { "tests/h.py": "def pin(got):\n    assert got == 290\n" },
      ),
    ],
    [
      "one from a star import",
      "real",
      "pin(fare(1))",
      using("from acme import *\nfrom tests.h import *", {
        "tests/h.py": "from other import *\ndef pin(got):\n    assert got == 290\n",
      }),
    ],
    [
      "one that an unreadable star import may hold",
      "unknown",
      "pin(1)",
      { files: { "tests/test_fares.py": "from acme import *\ndef test_subject():\n    pin(1)\n" } },
    ],
    ["a library's own testing package", "unknown", "eq(fare(1), 290)", using("from json.testing import eq")],
    [
      "a decorator that checks",
      "real",
      "fare(1)",
      using(
        "def counted(test):\n    def run():\n        test()\n        assert fare(1) == 290\n    return run\n@counted",
      ),
    ],
    ["a decorator that we cannot read", "unknown", "fare(1)", using("import acme\n@acme.wrap")],
    ["a benchmark", "real", "@benchmark\ndef run():\n    fare(1)", { params: "benchmark" }],
  ]);
  verdicts("go", [
    ["a third party that is given t", "unknown", "kit.Run(t)"],
    ["a subtest that we cannot follow", "unknown", 't.Run("a", kit.Body)'],
    [
      "a matcher that no table lists",
      "unknown",
      "gomega.Expect(Fare(1)).Wibble(1)",
      using('import "github.com/onsi/gomega"'),
    ],
    [
      "one that takes t through an interface of its own",
      "real",
      "Pin(t, Fare(1))",
      using("", { "pin.go": "package fare\nfunc Pin(t interface{ Fail() }, n int) { if n != 290 { t.Fail() } }" }),
    ],
    ["production code that holds t", "unknown", "Pay(struct{ t *testing.T }{t})"],
    ["a `Must` constructor", "hollow-assertion~", "require.NotNil(t, MustParse())"],
    [
      "a method that an embedded helper promotes",
      "real",
      "h := outer{inner: &inner{t}}\nh.pin(Fare(1))",
      using(
        "type inner struct{ t *testing.T }\ntype outer struct{ *inner }\nfunc (i *inner) pin(n int) { require.Equal(i.t, 290, n) }",
      ),
    ],
    [
      "a helper's class known by a parameter's type",
      "real",
      "Run(func(h *rig) { h.pin() })",
      using("type rig struct{ t *testing.T }\nfunc (r *rig) pin() { if Fare(1) != 290 { panic(1) } }"),
    ],
  ]);
  verdicts("rs", [
    [
      "a builder whose method shares a field's name",
      "real",
      "Rig { km: 0 }.km(5).run();",
      using(
        "struct Rig { km: u32 }\nimpl Rig { fn km(&mut self, km: u32) -> &mut Rig { self.km = km; self } fn run(&self) { assert_eq!(fare(self.km), 450) } }",
      ),
    ],
    [
      "a production method that shares a field's name",
      "real",
      "let q = Quote { cents: 1, zone: Zone::Inner }; assert_eq!(q.cents(), 1);",
    ],
    [
      "a test kit in a crate of the repository's own",
      "real",
      "Kit::new().assert_finished();",
      using("", {
        "src/lib.rs":
          "pub struct Kit;\nimpl Kit { pub fn new() -> Kit { Kit } pub fn assert_finished(&self) { assert!(true) } }",
      }),
    ],
    ["the prelude beside an unreadable wildcard", "real", "assert_eq!(fare(1), 290);", using("use acme::*;")],
    ["variants brought in by a wildcard", "real", "assert_eq!(zone(1), Inner);", using("use cab::Zone::*;")],
    [
      "a type declared inside the test",
      "real",
      "struct Rig; impl Rig { fn run(&self) { assert_eq!(fare(1), 290) } } Rig.run();",
    ],
  ]);

  test("the configuration can name a function as an assertion", async () => {
    const files = jsFiles('import acme from "acme"; test("a", () => { acme.verify().total(fare(1)); });');
    expect((await audit(files)).verdicts).toEqual({ a: "unknown" });
    expect((await audit(files, { assertionFunctions: ["other!", "verify.to*"] })).verdicts).toEqual({ a: "real" });
  });

  test("a check is placed at the call of the helper that holds it", async () => {
    const { checks, startLine } = await factsOf("js", "\npin(fare(1), 290);", using(`const pin = ${PINS};`));
    expect(checks).toMatchObject([
      { helper: "pin", location: { line: startLine + 2 }, subject: "got", expected: "want" },
    ]);
  });

  test("helpers nested past the limit make the test unknown", async () => {
    const top = Array.from({ length: 15 }, (_, n) => `function h${n}() { h${n + 1}(); }`).join("\n");
    expect((await factsOf("js", "h0();", { top })).unknown).toMatchObject([
      { reason: "its helpers are nested more than 12 deep" },
    ]);
  });

  test("a switch too wide to follow makes the test unknown", async () => {
    const cases = Array.from({ length: 500 }, (_, n) => `case ${n}: t.Fail()`).join("\n");
    expect((await factsOf("go", `switch Fare(1) {\n${cases}\n}`)).unknown).toMatchObject([
      { reason: "it cannot be followed: its branches are nested more than 400 deep" },
    ]);
  });

  test("helpers that fan out are followed to the check at the bottom", async () => {
    const levels = Array.from({ length: 10 }, (_, n) => `function h${n}() { ${`h${n + 1}();`.repeat(10)} }`);
    const { checks } = await factsOf("js", "h0();", {
      top: `${levels.join("\n")}\nfunction h10() { expect(fare(1)).toBe(290); }`,
    });
    expect(checks).toHaveLength(6);
  });

  test("a test that takes too many steps is unknown, and its neighbour is still judged", async () => {
    const heavy = `function heavy() { ${"fare(1);".repeat(1000)} }\ntest("a", () => { ${"heavy();".repeat(100)} });`;
    const { verdicts } = await audit(jsFiles(`${heavy}\ntest("b", () => expect(fare(1)).toBe(290));`));
    expect(verdicts).toEqual({ a: "unknown", b: "real" });
  });
});

describe("unreadable code", () => {
  verdicts("js", [
    ["given the result", "unknown", "acme.run(fare(1));", using('import acme from "acme";')],
    [
      "given no result, in a test with no check",
      "unknown",
      'return acme("a", { expected: 1 });',
      using('import acme from "acme";'),
    ],
    [
      "given no result, beside a hollow check",
      "hollow-assertion",
      "acme(); expect(quote(1)).toBeDefined();",
      using('import acme from "acme";'),
    ],
    ["named like a check", "unknown", "const r = quote(1).assertPaid(); expect(r).toBeDefined();"],

    ["an import that leads nowhere", "unknown", "gone(1);", using('import { gone } from "./gone";')],
  ]);

  test("a method of a base class that we cannot read may be a check", async () => {
    const files = pyFiles("import acme\nclass TestA(acme.Case):\n    def test_a(self):\n        r = self.run_case()");
    expect(await verdictIn(files)).toBe("unknown");
  });

  test("an empty method may be filled in by a subclass", async () => {
    const base = "class TestA:\n    def verify(self):\n        pass\n    def test_a(self):\n        self.verify()\n";
    expect(await verdictIn(pyFiles(base))).toBe("no-assertion");
    expect(
      await verdictIn(pyFiles(`${base}class TestB(TestA):\n    def verify(self):\n        assert fare(1) == 290`)),
    ).toBe("unknown");
  });
});

describe("fixtures and hooks", () => {
  const teardown = (options) =>
    `@pytest.fixture(${options})\ndef meter():\n    m = Meter()\n    yield m\n    assert m.rides == [1]`;
  verdicts("py", [
    [
      "a fixture that verifies what the test worked on",
      "real",
      "meter.start(1)",
      { top: teardown(""), params: "meter" },
    ],
    ["a fixture that verifies something else", "no-assertion~", "fare(1)", { top: teardown(""), params: "meter" }],
    ["a hygiene fixture", "no-assertion~", "meter.start(1)", { top: teardown("autouse=True"), params: "meter" }],
    [
      "a check in a fixture's setup",
      "no-assertion~",
      "fare(km)",
      { top: "@pytest.fixture\ndef km(km):\n    assert fare(1) == 290\n    return 1", params: "km" },
    ],
    [
      "a fixture that gives a helper",
      "real",
      "pin(fare(1))",
      {
        top: "@pytest.fixture\ndef pin(request):\n    def run(got):\n        assert got == 290\n    return run",
        params: "pin, spare=1",
      },
    ],
    [
      "a row of literals read back",
      "tautology",
      "assert a < b",
      { top: '@pytest.mark.parametrize(["a", "b"], [(1, 2)])', params: "a, b" },
    ],
    [
      "a row that goes to a fixture",
      "real",
      "assert a == 1",
      { top: '@pytest.mark.parametrize("a", [1], indirect=True)', params: "a" },
    ],
    ["a test that must fail", "real", "fare(1)", { top: "@unittest.expectedFailure" }],
  ]);

  test("what setUp stores reaches the test, and tearDown may check it", async () => {
    const text =
      "class A(unittest.TestCase):\n    def setUp(self):\n        self.m = Meter()\n    def tearDown(self):\n        self.assertEqual(self.m.rides, [1])\n    def test_a(self):\n        self.m.start(1)";
    expect(await verdictIn(pyFiles(text))).toBe("real");
    expect(await verdictIn(pyFiles(text.replace("self.m.start(1)", "fare(1)")))).toBe("no-assertion~");
  });

  test("a trap that a hook lays is the check of a test with no other", async () => {
    const text =
      'let meter; beforeEach(() => { meter = new Meter(() => fail("called")); }); it("a", () => { meter.start(0); });';
    expect(await verdictIn(jsFiles(text))).toBe("real");
  });

  test("a mocha hook shares its `this` with the test", async () => {
    const text =
      'beforeEach(function () { this.pin = (n) => expect(n).toBe(290); }); it("a", function () { this.pin(fare(1)); });';
    expect(await verdictIn(jsFiles(text))).toBe("real");
  });
});
