import { describe, expect, test } from "vitest";
import { audit } from "../../support/audit.js";
import { jsFiles, pyFiles, rs, verdictIn, verdicts } from "./support.js";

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
