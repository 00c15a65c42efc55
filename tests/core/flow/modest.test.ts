import { describe, expect, test } from "vitest";
import { judge } from "../../../src/core/verdict/judge.js";
import { audit } from "../../support/audit.js";
import { factsOf, goFiles, jsFiles, lastTestOf, py, pyFiles, rs, rustFiles, verdictIn, verdicts } from "./support.js";

describe("a number that answers yes or no", () => {
  const files = {
    "src/bits.ts": `export function has(mask: number): number { return mask & 4; }
export function isOpen(hour: number): number { if (hour > 8) return 1; return 0; }
export function sum(a: number): number { if (!a) return 0; return a + 1; }`,
  };
  const options = { files, top: 'import { has, isOpen, sum } from "../src/bits";' };
  verdicts("js", [
    ["a test of a bit", "real", "expect(has(4)).toBeTruthy();", options],
    ["one or zero", "real", "expect(isOpen(9)).toBeTruthy();", options],
    ["a sum that may be zero", "hollow-assertion", "expect(sum(9)).toBeTruthy();", options],
  ]);
});

describe("a check on success", () => {
  const SCANNER = `package fare
type Scanner struct { err error }
func NewScanner(text string) *Scanner { return &Scanner{} }
func (s *Scanner) Next() (int, bool) { return 0, false }
func (s *Scanner) Err() error { return s.err }
func Receipt(km int) []byte { return nil }
func Path(km int) string { return "" }
func Set(q *Quote, legs []Quote) { q.Legs = legs }
`;
  const options = { files: { "scan.go": SCANNER }, top: 'import "encoding/json"\nimport "net/url"' };
  verdicts("go", [
    [
      "of the call that ends a scan",
      "unverified-output",
      's := NewScanner("a")\nfor _, ok := s.Next(); ok; _, ok = s.Next() {}\nrequire.NoError(t, s.Err())',
      options,
    ],
    [
      "of a library that reads the result",
      "real",
      "var parsed any\nrequire.NoError(t, json.Unmarshal(Receipt(5), &parsed))",
      options,
    ],
    [
      "of a library that validates the result",
      "real",
      "_, err := url.Parse(Path(5))\nrequire.NoError(t, err)",
      options,
    ],
    [
      "of opening a file that the result names",
      "unverified-output",
      "_, err := os.ReadFile(Path(5))\nrequire.NoError(t, err)",
      options,
    ],
    [
      "of a library that only makes the input",
      "hollow-assertion~",
      '_, err := url.Parse("a")\nrequire.NoError(t, err)\nq := &Quote{}\nSet(q, nil)\nrequire.NotNil(t, q.Legs)',
      options,
    ],
  ]);

  test("a call that only words a log message is not the call under test", async () => {
    const body = 'err := Validate(5)\nif err != nil {\n\tt.Logf("%v %v", err, Fare(5))\n}';
    expect((await factsOf("go", body)).grounds.unit).toBe("Validate(5)");
  });

  const WAIT = "let got = tokio::time::timeout(LIMIT, arrivals()).await;\n";
  const files = { "src/lib.rs": "pub async fn arrivals() -> u32 { 1 }" };
  verdicts("rs", [["of a wait with a time limit", "real", `${WAIT}assert!(got.is_ok());`, { files }]]);

  test.each([
    ['assert_eq!(parse("?"), Err("unreadable"));', "real"],
    ['assert_eq!(parse("b").unwrap().cents, 1);', "hollow-assertion~"],
  ])("beside a test with %s is %s", async (other, verdict) => {
    const text = `#[test]\nfn other() { ${other} }\n#[test]\nfn accepts() { assert!(parse("a").is_ok()); }`;
    expect(await verdictIn(rustFiles(text))).toBe(verdict);
  });
});

describe("a check of a built-in type", () => {
  test.each([
    ["float", "real"],
    ["int", "hollow-assertion"],
  ])("beside a test that expects %s of the same function is %s", async (other, verdict) => {
    const text = `def test_other():\n    assert isinstance(fare(1.5), ${other})\ndef test_whole():\n    assert isinstance(fare(1), int)`;
    expect(await verdictIn(pyFiles(text))).toBe(verdict);
  });
});

describe("a check that lies outside the test's own statements", () => {
  const RUN = "subprocess.run([sys.executable, '-c', script], check=True)";
  const top = "import subprocess, sys";
  const files = {
    "ledger.py": `class Ledger:
    def add(self, cents): self.total = cents
    def check_balance(self):
        assert self.total >= 0
    def check_in(self):
        self.total = 0
`,
  };
  const options = { files, top: "from ledger import Ledger" };
  verdicts("py", [
    ["a script that asserts", "unknown", `script = "import fares; assert fares.fare(5) == 450"\n${RUN}`, { top }],
    ["a script that only runs", "unverified-output", `script = "import fares; fares.fare(5)"\n${RUN}`, { top }],
    ["an object's check of its own state", "real", "book = Ledger()\nbook.add(5)\nbook.check_balance()", options],
    ["a method that acts", "no-assertion~", "book = Ledger()\nbook.add(5)\nbook.check_in()", options],
    [
      "a member that the code adds to the test's object",
      "real",
      "class Box: pass\nbox = Box()\neach(box)\nassert hasattr(box, 'cents')",
    ],
    ["a member of the code's own object", "hollow-assertion~", "assert hasattr(Meter(), 'rides')"],
  ]);
  const SAME = "const same = <A, B>(a: A, b: Exact<A, B>): [A, B] => [a, b] as any;";
  verdicts("js", [
    ["a generic helper that is called only for its types", "real", "same(fare(5), 0 as number);", { top: SAME }],
    ["a generic helper whose value is used", "no-assertion~", "tip(same(quote(5), 0));", { top: SAME }],
  ]);

  test("an event that ends the test counts on an object that a shared suite is given", async () => {
    const text = 'export function suite(store) { it("closes", (done) => { store.open().on("close", done); }); }';
    expect(await verdictIn(jsFiles(text))).toBe("real");
  });
});

describe("a helper's answer that the test drops", () => {
  const ACTS = "def enable(meter):\n    meter.start(1)\n    return meter.rides is not None";
  const ASKS = "def matches(meter):\n    return meter.rides == [1]";
  const REAL = "\nassert fare(5) == 450";
  verdicts("py", [
    ["is no check if the helper also acts", "real", `enable(Meter())${REAL}`, { top: ACTS }],
    ["is a lost check if it only compares", "real beside inert-assertion", `matches(Meter())${REAL}`, { top: ASKS }],
  ]);
});

describe("a count of a mock's calls", () => {
  const SPY = 'const meter = new Meter();\nconst spy = jest.spyOn(meter, "start");\n';
  verdicts("js", [
    ["below the number of attempts", "real", `${SPY}tip(meter);\ntip(meter);\nexpect(spy).toHaveBeenCalledTimes(1);`],
    ["of one for one attempt", "mock-only-assertion", `${SPY}tip(meter);\nexpect(spy).toHaveBeenCalledTimes(1);`],
    [
      "from the test's own listener",
      "real",
      "const spy = jest.fn();\neach(() => { spy(); });\nexpect(spy).toHaveBeenCalled();",
    ],
  ]);
});

describe("a pause that does not wait for the checked result", () => {
  const rules = async (files) => (await audit(files)).findings.map(({ rule }) => rule);
  const js = (body) => jsFiles(`test("loads a fare", async () => {\n${body}\n});`);
  const go = (body) => goFiles(`import "time"\nfunc TestFareIsKept(t *testing.T) {\n${body}\n}`);
  const TIMER = (settle) =>
    js(
      `const got = new Promise((resolve, reject) => { each(resolve); setTimeout(${settle}, 50); });\nexpect(await got).toBe(290);`,
    );
  const SLEEP = 'q, _ := Parse("a")\nrequire.Equal(t, 1, q.Km)\nq.Save()\ntime.Sleep(time.Second)\n';

  test.each([
    ["a timer that rejects", TIMER("reject"), false],
    ["a timer that resolves", TIMER("resolve"), true],
    ["a check that nothing has changed", go(`${SLEEP}require.Equal(t, 1, q.Km)`), false],
    ["a check that something has changed", go(`${SLEEP}require.Equal(t, 2, q.Km)`), true],
    ["a guard on other code", go(`${SLEEP}_, err := os.Getwd()\nrequire.NoError(t, err)`), false],
  ])("%s", async (_, files, reported) => {
    expect((await rules(files)).includes("sleep-sync")).toBe(reported);
  });
});

describe("tests that only look alike", () => {
  const rules = async (files) => (await audit(files)).findings.map(({ rule }) => rule);

  test.each([
    ["1,", []],
    ["1", ["duplicate-test"]],
  ])("a macro that is given `%s` beside one that is given `1`", async (input, expected) => {
    const body = (text) => `{ assert_eq!(cab::route![${text}], 1); }`;
    const text = `#[test]\nfn one_stop() ${body("1")}\n#[test]\nfn another_spelling() ${body(input)}`;
    expect(await rules(rustFiles(text))).toEqual(expected);
  });

  test("a test that changes its copy of a Rust constant leaves the constant alone", async () => {
    const text = `const BASE: Quote = Quote { cents: 1, zone: Zone::Inner };
#[test]\nfn changes_a_copy() { let mut own = BASE; own.cents = 2; assert_eq!(fare(own.cents), 330); }
#[test]\nfn reads_the_constant() { assert_eq!(total(&BASE), 290); }`;
    expect(await rules(rustFiles(text))).toEqual([]);
  });

  test.each([
    ["meter = new Meter();", []],
    ["", ["shared-state"]],
  ])("a listener reads a variable after the test has run `%s`", async (reset, expected) => {
    const text = `let meter;
test("starts a meter", () => { meter = new Meter(); expect(meter.start(1).total).toBe(290); });
test("reports a ride", () => { each(() => expect(meter.total).toBe(0)); ${reset} expect(fare(1)).toBe(290); });`;
    expect(await rules(jsFiles(text))).toEqual(expected);
  });
});

describe("what production code does to the test's own things", () => {
  const VIEW = "const View = ({ spy }) => { spy(VALUE); return null; };";
  const shown = (value) => ({
    top: `import { render } from "@testing-library/react";\n${VIEW.replace("VALUE", value)}`,
  });
  const BODY = "const spy = jest.fn();\nrender(View({ spy }));\nexpect(spy).toHaveBeenCalledWith(450);";
  const AFTER = 'import { after } from "lodash";';
  verdicts("js", [
    ["a mock that the test's component gives a result to", "real", BODY, shown("fare(5)")],
    [
      "a mock that it gives a literal to",
      "self-mock",
      BODY.replace("render(View({ spy }))", "View({ spy })"),
      shown("450"),
    ],
    [
      "an event that ends the test through a library's wrapper",
      "real",
      'await new Promise((resolve) => { new Meter().on("ride", after(2, resolve)); });',
      { top: AFTER },
    ],
  ]);
  verdicts("go", [
    [
      "a deferred check that the test got to its end",
      "tautology~",
      "steps := 0\ndefer func() { require.Equal(t, 1, steps) }()\nRun(func() {})\nsteps = 1",
    ],
    ["the same check in the body", "tautology", "steps := 1\nRun(func() {})\nrequire.Equal(t, 1, steps)"],
  ]);

  test.each([
    ["Meter()", []],
    ["{}", ["shared-state"]],
  ])("a method named `update` on a module's %s", async (value, expected) => {
    const text = `USER = ${value}
def test_builds_an_update():
    assert fare(USER.update(name="a")) == 1
def test_reads_a_name():
    assert quote(USER.get("name")) == 1`;
    expect((await audit(pyFiles(text))).findings.map(({ rule }) => rule)).toEqual(expected);
  });
});

describe("what only looks like a real check", () => {
  verdicts("js", [
    ["that the page has a body", "tautology", "fare(5);\nexpect(document.body).toBeTruthy();"],
    ["what the body holds", "real", 'fare(5);\nexpect(document.body.textContent).toBe("450");'],
  ]);
  const SETUP = 'fn config(name: &str) -> String { if std::env::args().count() > 1 { panic!("no") } name.to_string() }';
  const JUDGE = 'fn judge(cents: u32) { if cents != 450 { panic!("no") } }';
  verdicts("rs", [
    ["a duration that is not negative", "tautology", "assert!(timer().elapsed().as_millis() >= 0);"],
    ["an unwrap with a message of its own", "hollow-assertion~", 'parse("a").unwrap_or_else(|e| panic!("{e}"));'],
    ["a fallback", "real", 'assert_eq!(parse("a").map(|q| q.cents).unwrap_or_else(|_| 0), 1);'],
    [
      "a helper's guard before production code runs",
      "no-assertion~",
      'save(config("a").len() as u32);',
      { top: SETUP },
    ],
    [
      "such a guard in a loop",
      "no-assertion~",
      "save(count());",
      { top: 'fn count() -> u32 { for arg in std::env::args() { if arg.len() > 9 { panic!("no") } } 1 }' },
    ],
    [
      "items that a filter keeps",
      "real",
      "let far: Vec<_> = legs(1).iter().filter(|l| l.km > 9).collect();\nassert!(!far.is_empty());",
    ],
    [
      "items that are only mapped",
      "unverified-output",
      "let kms: Vec<_> = legs(1).iter().map(|l| l.km).collect();\nassert!(!kms.is_empty());",
    ],
    ["the status of a response", "unverified-output", "reqwest::get(url(1)).unwrap().error_for_status().unwrap();"],
    ["a helper's verdict on the result", "real", "judge(fare(5));", { top: JUDGE }],
  ]);
});

describe("a call that is not the one under test", () => {
  const RUN = 'let output = std::process::Command::new("cab").output().unwrap();\n';
  const PRINT = 'println!("{:?}", output.status.code());\n';
  verdicts("rs", [
    ["a printed part of a program's result", "unverified-output", `${RUN}${PRINT}assert!(output.status.success());`],
  ]);

  const style = (type) => ({
    files: {
      "style.go": `package fare
import "github.com/charmbracelet/lipgloss"
type Badge struct{}
func (Badge) Render(text string) string { return text }
type Styles struct { Title ${type} }
func NewStyles() *Styles { return &Styles{} }`,
    },
  });
  const RENDER = 's := NewStyles()\n_ = s.Title.Render("a")';
  verdicts("go", [
    ["a library's method with the name of one of ours", "no-assertion~", RENDER, style("lipgloss.Style")],
    ["our method of that name", "no-assertion", RENDER, style("Badge")],
  ]);

  const wrapper = (ending) => `def logged(test):
    def run():
        try:
            return test()
        except Exception:
            ${ending}
    return run
@logged`;
  verdicts("py", [
    ["a decorator that only passes an error on", "no-assertion~", "Meter().start(1)", { top: wrapper("raise") }],
    [
      "a decorator that fails on one",
      "unverified-output",
      "Meter().start(1)",
      { top: wrapper('pytest.fail("raised")') },
    ],
  ]);
});

describe("a check that is all there is to say", () => {
  const files = {
    "driver.go": `package fare
func Flags() Registry { return registry }`,
  };
  const LOOKUP = 'for _, name := range []string{"a", "b"} {\n\trequire.NotNil(t, Flags().Lookup(name))\n}';
  verdicts("go", [["a lookup of each key in a table", "real", LOOKUP, { files }]]);

  const BRANCHES = "if SWITCH { assert_eq!(fare(1), 290); } else { assert_eq!(fare(2), 330); }";
  const top = `macro_rules! by_flag { ($flag:expr) => { ${BRANCHES.replace("SWITCH", "$flag")} } }`;
  verdicts("rs", [
    ["a branch that a macro's argument chooses", "real", "by_flag!(true);", { top }],
    ["a branch that is written to be dead", "real beside inert-assertion", BRANCHES.replace("SWITCH", "true")],
  ]);
});

describe("a check on which answer was given", () => {
  const js = (source) => ({ top: 'import { vet } from "../src/vet";', files: { "src/vet.ts": source } });
  const VET = "class KIND { code = 1; }\nexport function vet(km) { if (km < 0) return new KIND(); }";
  const WAITED = "load(1).then(() => { expect(true).toBe(true); done(); });";
  verdicts("js", [
    [
      "an error that a validator returns",
      "real",
      "expect(vet(-1)).toBeTruthy();",
      js(VET.replaceAll("KIND", "FareError")),
    ],
    ["any other object", "hollow-assertion~", "expect(vet(-1)).toBeTruthy();", js(VET.replaceAll("KIND", "Refund"))],
    ["a marker in a callback that the test waits for", "tautology~", WAITED, { params: "done" }],
    [
      "a value from a function that another test makes throw",
      "hollow-assertion~",
      "expect(quote(1)).toBeDefined();",
      { top: 'test("refuses", () => { expect(() => quote(-1)).toThrow(); });' },
    ],
    [
      "a sum of lengths that is not negative",
      "tautology",
      "expect(quote(1).legs.length + quote(2).legs.length).toBeGreaterThanOrEqual(0);",
    ],
    ["a sum that may be", "real", "expect(quote(1).legs.length + quote(2).cents).toBeGreaterThanOrEqual(0);"],
    [
      "a truth that was just tested",
      "hollow-assertion",
      "const long = isLong(1);\nif (long) expect(long).toBeTruthy();",
    ],
    [
      "the first thing that was rendered",
      "hollow-assertion~",
      "expect(render(each).container.firstChild).toBeTruthy();",
      { top: 'import { render } from "@testing-library/react";' },
    ],
    [
      "the class of a marker",
      "hollow-assertion~",
      "expect(vet(1)).toBeDefined();",
      js("class Free {}\nexport function vet(km): Free { return other(km); }"),
    ],
    ["the same marker after the call", "tautology", "await load(1);\nexpect(true).toBe(true);"],
  ]);

  const made = (member) => py(`class Free:\n    ${member}\ndef price(km) -> Free:\n    return Free()`);
  verdicts("py", [
    [
      "a match of a compiled pattern",
      "real",
      'assert re.compile("29").match(str(fare(1))) is not None',
      { top: "import re" },
    ],
    ["a row that a query finds", "real", "fare(1)\nassert Meter.objects.filter(km=1).exists()"],
    ["the first such row", "real", "fare(1)\nassert Meter.query.filter_by(km=1).first() is not None"],
    ["any row at all", "unverified-output", "fare(1)\nassert Meter.objects.all().exists()"],
    ["the type of a marker", "hollow-assertion~", "assert isinstance(price(1), Free)", made("pass")],
    ["the type of a record", "hollow-assertion", "assert isinstance(price(1), Free)", made("cents: int")],
  ]);

  const vet = (says) =>
    rs(
      `pub fn vet(km: u32) -> Result<(), String> { if km > 9 { return Err(String::new()); } ${says}("near"); Ok(()) }`,
    );
  verdicts("rs", [
    ["an empty test for the other platforms", "no-assertion~", "", { top: '#[cfg(not(target_arch = "aarch64"))]' }],
    ["an empty test for all of them", "no-assertion", ""],
    ["success of a validator that logs", "real", "vet(1).unwrap();", vet("debug!")],
    ["success of a function that prints", "unverified-output", "vet(1).unwrap();", vet("println!")],
  ]);
});

test("takes `@SkipTest` for a skip", async () => {
  const files = pyFiles(
    "class TestFare(unittest.TestCase):\n    @unittest.SkipTest\n    def test_fare(self):\n        assert fare(1) == 290",
  );
  expect(await verdictIn(files)).toBe("skipped-test");
});

test("points at the test's own weak check, and not at that of a helper", async () => {
  const files = pyFiles(
    "def prepare():\n    assert len(quote(1)) > 0\ndef test_quote():\n    prepare()\n    assert len(quote(2)) > 0",
  );
  expect(judge(await lastTestOf(files)).check.subject).toBe("quote(2)");
});

test("points at the check that says more than that a call succeeded", async () => {
  const facts = await factsOf("go", "q := &Quote{}\nrequire.NoError(t, q.Save())\nrequire.NotEmpty(t, q.Legs)");
  expect(judge(facts).check.subject).toBe("q.Legs");
});

test("quotes the whole comment above a skip as its reason", async () => {
  const { skip } = await lastTestOf(
    jsFiles('// The meter is\n// out of order.\ntest.skip("subject", () => { fare(1); });'),
  );
  expect(skip.reason).toBe("The meter is out of order.");
});

test("takes a fixture that every test gets for no input of the call under test", async () => {
  const source = "class Fleet:\n    def ids(self):\n        return [1]\ndef reset(level): pass";
  const top = "from made import *\n@pytest.fixture(autouse=True)\ndef clean():\n    reset(1)";
  const verdictAfter = (setup) =>
    verdictIn(
      pyFiles(`${top}\ndef test_ids():\n    ${setup}\n    assert isinstance(Fleet().ids(), list)`, {
        "made.py": source,
      }),
    );
  expect([await verdictAfter("pass"), await verdictAfter("reset(2)")]).toEqual([
    "hollow-assertion~",
    "hollow-assertion",
  ]);
});

describe("a check that a mock or a plan does not make idle", () => {
  const metered = (answer) =>
    `cab = mock.Mock()\ncab.is_free = mock.Mock(return_value=True)\neach(cab)\nassert cab.is_free() is ${answer}`;
  const sibling = (name) => `from made import *\ndef test_none():\n    assert len(${name}(0)) == 0`;
  const MADE = { "made.py": "def faults(km) -> list: ...\ndef label(km) -> str: ..." };
  verdicts("py", [
    ["an answer that production code has changed", "real", metered("False")],
    ["the answer that the test set", "self-mock", metered("True")],
    [
      "a list that another test finds empty",
      "real",
      "assert len(faults(1)) > 0",
      { top: sibling("faults"), files: MADE },
    ],
    ["a text that it does", "unverified-output", "assert len(label(1)) > 0", { top: sibling("label"), files: MADE }],
  ]);

  test("a failure that a handler catches still counts against the plan", async () => {
    const body = "t.plan(1);\ntry { fare(-1); t.assert.fail(); } catch { t.assert.ok(true); }";
    expect(await verdictIn(jsFiles(`import { test } from "node:test";\ntest("subject", (t) => {\n${body}\n});`))).toBe(
      "real",
    );
  });
});

test("takes a hook for input to a method, and not to a plain function", async () => {
  const source =
    "export const ids = () => [1];\nexport class Fleet { ids() { return [1]; } }\nexport function reset(level) {}";
  const top = 'import { Fleet, ids, reset } from "../src/fleet";\nbeforeEach(() => { reset(1); });';
  const verdictOn = (call) =>
    verdictIn(
      jsFiles(`${top}\ntest("subject", () => { expect(${call}).toBeDefined(); });`, { "src/fleet.ts": source }),
    );
  expect([await verdictOn("ids()"), await verdictOn("new Fleet().ids()")]).toEqual([
    "hollow-assertion~",
    "hollow-assertion",
  ]);
});

describe("a weak test that its runner or its subject excuses", () => {
  const FLOATING = "load(1).then((cents) => { expect(cents).toBe(290); });";
  verdicts("js", [
    [
      "a floating promise under vitest",
      "inert-assertion~",
      FLOATING,
      { top: 'import { expect, test } from "vitest";' },
    ],
    ["a floating promise under jest", "inert-assertion", FLOATING],
  ]);
  const files = { "idle.go": "package fare\nfunc Flush() error { return nil }" };
  const METRICS = { top: 'import "github.com/prometheus/client_golang/prometheus/testutil"' };
  verdicts("go", [
    ["success of a function that does nothing", "real", "require.NoError(t, Flush())", { files }],
    ["success of one that changes something", "unverified-output", "require.NoError(t, MustParse().Save())"],
    [
      "metrics that Prometheus compares",
      "real",
      'require.NoError(t, testutil.GatherAndCompare(MustParse(), "a 1"))',
      METRICS,
    ],
  ]);
});

describe("a check or a call that looks like another", () => {
  verdicts("js", [
    ["the body is in the document", "tautology", "each(1);\nexpect(document.body).toBeInTheDocument();"],
    ["a result is", "real", "expect(quote(1)).toBeInTheDocument();"],
  ]);
  const SPINNER = rs(
    "pub struct Spinner; pub fn spin() -> Spinner { Spinner }\npub fn run() -> ExitStatus { todo!() }",
  );
  verdicts("rs", [
    ["the `success` of a production type", "no-assertion~", "let status = spin();\nstatus.success();", SPINNER],
    ["that of a process", "inert-assertion", "let status = run();\nstatus.success();", SPINNER],
  ]);
});

describe("a result that is only logged, after success was checked", () => {
  const files = {
    "send.go": `package fare
import "fmt"
func (q *Quote) Send(to string) (string, error) { fmt.Println(to); return "id" + to, nil }
func (q *Quote) Label(to string) (string, error) { return "to" + to, nil }`,
  };
  const logged = (method) => `text, err := MustParse().${method}("a")\nrequire.NoError(t, err)\nt.Log(text)`;
  verdicts("go", [
    ["is a receipt if the call acts", "hollow-assertion~", logged("Send"), { files }],
    ["is an ignored answer if not", "hollow-assertion", logged("Label"), { files }],
  ]);
});
