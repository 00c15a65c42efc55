import { describe, expect, test } from "vitest";
import { audit } from "../../support/audit.js";
import { jsFiles, py, pyFiles, rs, verdicts } from "./support.js";

describe("a check on the test's own values, which production code may have reached unseen", () => {
  const FLAG = "try:\n    from fares import *\n    failure = None\nexcept Exception as error:\n    failure = error";
  const GUARD = 'def make(kind):\n    assert kind in ("csv", "json")';
  const STREAM = "def stream():\n    yield 1\n";
  const READS = "with stream() as item:\n    assert item == 1";
  verdicts("py", [
    [
      "a dict passed under a computed keyword",
      "real",
      'for key in ("a", "b"):\n    given = {}\n    fare(**{key: given})\n    assert given == {}',
    ],
    ["a dict with no call before it", "tautology", "given = {}\nassert given == {}"],
    ["a constant that the call cannot change", "tautology", "km = 5\nfare(km)\nassert km == 5"],
    ["a name that a handler of the module may set", "unverified-output", "assert failure is None", { top: FLAG }],
    ["a name that nothing else sets", "tautology", "assert failure is None", { top: "failure = None" }],
    ["a helper's guard on its own argument", "no-assertion~", 'make("csv")\nMeter().start(1)', { top: GUARD }],
    ["that guard as the only thing that runs", "tautology", 'make("csv")', { top: GUARD }],
    ["what a production decorator hands on", "real", `@each\n${STREAM}${READS}`],
    [
      "what a plain context manager hands on",
      "tautology",
      `import contextlib\n@contextlib.contextmanager\n${STREAM}${READS}`,
    ],
  ]);
  const COUNTER = "count = 0\nasync def wait():\n    nonlocal count\n    await app.event()\n    count += 1\n";
  verdicts("py", [
    ["a pattern that production code made", "real", 'import re\nassert not re.compile(fare(1)).match("a")'],
    ["a pattern of the test's own", "tautology", 'import re\nassert not re.compile("b").match("a")'],
    [
      "a count that a task of the test keeps",
      "real",
      `import asyncio\n${COUNTER}asyncio.run(wait())\nassert count == 1`,
      { params: "app" },
    ],
  ]);
  verdicts("js", [
    [
      "a placeholder after code that cannot be resolved",
      "unknown",
      'await new (load2("cab").Book)().read();\nexpect(true).toBe(true);',
    ],
  ]);
  const TOKEN = rs("#[derive(Clone)]\npub struct Token { pub at: u32 }\npub trait Handle { fn len(&self) -> usize; }");
  verdicts("rs", [
    ["a field of a clone", "real", "let one = Token { at: 1 };\nlet two = one.clone();\nassert_eq!(two.at, 1);", TOKEN],
    [
      "a value that its declared type makes",
      "real",
      "let one: Token = [1].into_iter().collect();\nassert_eq!(one.at, 1);",
      TOKEN,
    ],
    [
      "a number that its declared type makes",
      "tautology",
      "let one: u32 = [1].into_iter().sum();\nassert_eq!(one, 1);",
      TOKEN,
    ],
    ["a field of the literal itself", "tautology", "let one = Token { at: 1 };\nassert_eq!(one.at, 1);", TOKEN],
    [
      "a length through a production trait",
      "real",
      'let file: Box<dyn Handle> = Box::new("abc");\nassert_eq!(file.len(), 3);',
      TOKEN,
    ],
    ["a length of the text itself", "tautology", 'let file = Box::new("abc");\nassert_eq!(file.len(), 3);', TOKEN],
  ]);
});

describe("a property that returns its verdict", () => {
  const property = async (body) =>
    (
      await audit({
        "Cargo.toml": '[package]\nname = "cab"\n',
        "src/lib.rs": "pub fn fare(km: u32) -> u32 { km }",
        "tests/fare.rs": `use cab::*;\nquickcheck::quickcheck! { fn holds(km: u32) -> bool {\n${body}\n} }`,
      })
    ).verdicts.holds;
  test("`false` under a condition on the result is a check", async () => {
    expect(await property("if km == 0 { return true; }\nif fare(km) < km { return false; }\ntrue")).toBe("real");
  });
  test("`true` alone is none", async () => {
    expect(await property("fare(km);\ntrue")).toBe("no-assertion");
  });
});

describe("assertions that production code offers", () => {
  const KIT = py("def assert_eq(a, b):\n    assert a == b");
  verdicts("py", [
    ["one that is given a result", "real", "assert_eq(fare(1), 290)", KIT],
    ["one that is given the test's input, as a validator is", "no-assertion~", "assert_eq(1, 1)", KIT],
  ]);
});

describe("a value that comes of a mock", () => {
  const files = { "tests/kit.py": "def year(clock):\n    return clock.today() - 2000" };
  const CLOCK = "clock = mock.Mock()\nclock.today.return_value = 2002\n";
  verdicts("py", [
    [
      "through a function of another file",
      "real",
      `${CLOCK}assert year(clock) == 2`,
      { top: "from kit import year", files },
    ],
    ["directly", "self-mock", `${CLOCK}assert clock.today() == 2002`],
  ]);
});

describe("the type of a member", () => {
  verdicts("js", [
    [
      "of the input, which the call may convert",
      "real",
      'const ride = { id: quote(1).cents };\ntip(ride);\nexpect(typeof ride.id).toBe("number");',
    ],
    ["of a result", "hollow-assertion~", 'expect(typeof quote(1).cents).toBe("number");'],
  ]);
});

describe("checks that only look like a search", () => {
  verdicts("py", [
    [
      "a module that is imported by name",
      "hollow-assertion~",
      "import importlib\nassert importlib.import_module(name) is not None",
      { top: '@pytest.mark.parametrize("name", ["fares"])', params: "name" },
    ],
    ["a time limit", "hollow-assertion~", "assert Meter().get(timeout=3) is not None"],
    ["a key", "real", 'assert Meter().get("night") is not None'],
    ["a comparison of arrays that is dropped", "inert-assertion", "import numpy\nnumpy.allclose(fare(1), 290)"],
    ["a comparison of arrays that is asserted", "real", "import numpy\nassert numpy.allclose(fare(1), 290)"],
  ]);
});

describe("tests with no check that are no error", () => {
  const DECODE = { "made.go": 'package fare\nimport "io"\nfunc Decode(from io.Reader) error { return nil }' };
  const decodes = (data) => `var buffer bytes.Buffer\nbuffer.Write(${data})\nerr := Decode(&buffer)\n_ = err`;
  const top = 'import "bytes"';
  verdicts("go", [
    [
      "a fuzzer's input that goes through a buffer",
      "no-assertion~",
      `t.Fuzz(func(_ *testing.T, data []byte) {\n${decodes("data")}\n})`,
      { top, name: "FuzzDecode", files: DECODE },
    ],
    ["the test's own input that does", "no-assertion", decodes('[]byte("a")'), { top, files: DECODE }],
  ]);
  verdicts("py", [
    ["an IPython doctest", "unknown", '"""\nIn [1]: fare(1)\nOut[1]: 290\n"""'],
    ["a docstring alone", "no-assertion", '"""In time, the fare."""'],
    [
      "a patch that is given an answer and never used",
      "no-assertion",
      "get.return_value.json.return_value = {}\npass",
      { top: '@mock.patch("requests.get")', params: "get" },
    ],
  ]);
  test("production code that takes too many steps to look into makes one test unknown, not its file", async () => {
    const long = `def made(km):\n${"    km = [km, km, km, km, km, km, km, km, km]\n".repeat(25_000)}    return km`;
    const tests =
      "from made import *\ndef test_long():\n    assert made(1)\ndef test_short():\n    assert fare(1) == 290";
    expect((await audit(pyFiles(tests, { "made.py": long }))).verdicts).toEqual({
      test_long: "unknown",
      test_short: "real",
    });
  });
});

test.each([
  ["# TODO:", true],
  ["# Known issue (see the tracker),", true],
  ["# kind = long ride,", false],
  ["# @slow", false],
])("a commented-out test under %j has a reason: %s", async (lead, mild) => {
  const { of } = await audit(pyFiles(`${lead}\n# def test_later():\n#     assert fare(1) == 290`));
  expect(of("skipped-test").map((finding) => finding.mild)).toEqual([mild]);
});

test.each([
  ["time.sleep(1)", 1],
  ["settle()", 0],
  ["time.sleep(1); meter.start(1); meter.start(2)", 0],
])("%s before a check is reported %i times as a sleep", async (pause, count) => {
  const text = `def settle():\n    time.sleep(1)\ndef test_ride():\n    meter = Meter()\n    ${pause}\n    assert meter.total == 290`;
  expect((await audit(pyFiles(text))).of("sleep-sync")).toHaveLength(count);
});

describe("names and values that are hard to follow", () => {
  verdicts("js", [
    ["a call of an unresolved table's item", "unknown", "missing[fare(1)]();"],
    ["promises in lists within lists", "real", "expect(await [[[[[[load(1)]]]]]]).toEqual([290]);"],
  ]);
});

describe("a mock of the repository's own code in an integration test", () => {
  const BANK =
    "import requests\nclass Bank:\n    def post(self):\n        return requests.post('/')\n    def fee(self, km):\n        return km * 2\n";
  test.each([
    ["one method that only calls a service", 'mock.patch.object(bank.Bank, "post")', BANK, 0],
    ["one method with logic", 'mock.patch.object(bank.Bank, "fee")', BANK, 1],
    ["that method of one object", 'mock.patch.object(bank.Bank(), "fee")', BANK, 1],
    ["a module of settings", 'mock.patch.dict(sys.modules, {"bank": mock.Mock()})', "URL = '/'", 0],
  ])("%s", async (_, patch, source, count) => {
    const text = `import bank, fares, sys\nfrom unittest import mock\ndef test_pays():\n    with ${patch}:\n        assert fares.fare(1) == 290`;
    const { of } = await audit(pyFiles("", { "bank.py": source, "tests/integration/test_pay.py": text }));
    expect(of("mocked-integration")).toHaveLength(count);
  });
});

test("a thousand lines of comments after a Python test are no syntax error", async () => {
  const old = `# def test_old():\n${"#     assert fare(kilometres_of_the_ride) == cents_of_the_ride\n".repeat(1000)}`;
  const text = `def test_first():\n    assert fare(1) == 290\n${old}def test_last():\n    assert fare("# 2") == 330`;
  expect((await audit(pyFiles(text))).verdicts).toEqual({
    test_first: "real",
    test_old: "skipped-test",
    test_last: "real",
  });
});

describe("a wrapper that passes its arguments on to the runner", () => {
  const WRAPPER = "export const stable = (...args) => { if (process.env.CANARY) it.skip(...args); else it(...args); };";
  const verdictsOf = async (text, kit = WRAPPER) =>
    (
      await audit(
        jsFiles(`import { stable } from "./kit";\n${text}\nit("plain", () => expect(fare(1)).toBe(290));`, {
          "test/kit.ts": kit,
        }),
      )
    ).verdicts;
  test("declares the test that it is given", async () => {
    const text = 'stable("pinned", () => { expect(fare(1)).toBe(290); });\nstable("empty", () => {});';
    expect(await verdictsOf(text)).toEqual({ pinned: "real", empty: "no-assertion", plain: "real" });
  });
  test("declares an unknown one, where the arguments are not known", async () => {
    expect(await verdictsOf('it("far", ...rest);\nit(...rest);')).toEqual({
      far: "unknown",
      "": "unknown",
      plain: "real",
    });
  });
});

describe("modest tests that are no error", () => {
  const HOST = py(
    "class Host:\n    def collect(self, *names): self.seen = names\n    def sockets(self): return {'open': self.seen}",
  );
  verdicts("py", [
    ["objects that are only put in order", "inert-assertion~", "Meter() < Meter()"],
    ["numbers that are", "inert-assertion", "fare(1) < fare(2)"],
    [
      "an answer that no input went into",
      "no-assertion~",
      "host = Host()\nhost.collect()\nfound = host.sockets()",
      HOST,
    ],
    ["an answer that some did", "no-assertion", 'host = Host()\nhost.collect("a")\nfound = host.sockets()', HOST],
  ]);
  verdicts("js", [
    [
      "a count of calls that the test makes with no arguments",
      "real",
      "const spy = jest.fn();\neach(() => spy());\nexpect(spy).toHaveBeenCalledTimes(1);",
    ],
    [
      "a condition on what is then expected",
      "real",
      "const want = load(1);\nif (!want) return;\nexpect(want).toBe(new Meter().start(1));",
    ],
  ]);
});

test.each([
  ["tests/fares", "real"],
  ["crates/fares", "no-assertion"],
])("a function with an assertion in a crate under %s makes its test %s", async (folder, verdict) => {
  const { verdicts: found } = await audit({
    [`${folder}/Cargo.toml`]: '[package]\nname = "fares"\n',
    [`${folder}/src/lib.rs`]:
      "fn priced(km: u32) { assert_eq!(cab::fare(km), 290); }\n#[test]\nfn short() { priced(1); }",
  });
  expect(found.short).toBe(verdict);
});

describe("checks that stand out of sight", () => {
  const inheriting = (call) =>
    `from pandas_kit import Base\nclass TestOwn(Base):\n    def test_groups(self):\n        ${call}`;
  test.each([
    ["in the inherited test of the same name", "super().test_groups()", "unknown"],
    ["nowhere", "Meter().start(1)", "no-assertion"],
  ])("%s", async (_, call, verdict) => {
    expect((await audit(pyFiles(inheriting(call)))).verdicts.test_groups).toBe(verdict);
  });
  verdicts("py", [
    [
      "in an unlisted library's `get`",
      "unknown",
      'TestApp(Meter()).get("/", status=403)',
      { top: "from webtest import TestApp" },
    ],
    ["not in a dict's", "no-assertion~", 'quote(1).get("cents")'],
    [
      "in a list that only a callback fills",
      "real",
      "calls = []\neach(lambda cents: calls.append(True))\nassert calls",
    ],
  ]);
});

test.each([
  ["pins that there is none", "expect(new Meter().on).toBeNull();", "real"],
  ["pins something else", "expect(fare(1)).toBe(290);", "hollow-assertion"],
])("a check for a function, beside a test that %s", async (_, other, verdict) => {
  const text = `it("off", () => { ${other} });\nit("on", () => { expect(typeof new Meter().on).toBe("function"); });`;
  expect((await audit(jsFiles(text))).verdicts.on).toBe(verdict);
});

test.each([
  ['test(() => { assert_equals(1, f()); }, "finds it");', 0],
  ['it("finds it", () => { expect(f()).toBe(1); });', 1],
])("%s outside the runner's patterns is uncollected %i times", async (text, count) => {
  const { of } = await audit({
    "package.json": '{ "scripts": { "test": "mocha" }, "devDependencies": { "mocha": "11" } }',
    "test/a.js": 'it("runs", () => {});',
    "test/platform/b.window.js": text,
  });
  expect(of("uncollected-test")).toHaveLength(count);
});

describe("what only looks like the test's own", () => {
  const files = { "test/kit.ts": "export const suiteOf = (names) => () => names;" };
  verdicts("js", [
    [
      "a function that another file made",
      "real",
      'expect(typeof suiteOf([])).toBe("function");',
      { top: 'import { suiteOf } from "./kit";', files },
    ],
    ["a function that the test wrote", "tautology", 'const suite = () => 1;\nexpect(typeof suite).toBe("function");'],
  ]);
  test.each([
    ["is made by another test", "def test_watch():\n    assert fare(TestedRide()) == 1", "unknown"],
    ["is not", "", "no-assertion"],
  ])("an empty test whose class %s", async (_, rest, verdict) => {
    const text = `class TestedRide:\n    def test_method(self):\n        pass\n${rest}`;
    expect((await audit(pyFiles(text))).verdicts.test_method).toBe(verdict);
  });
  verdicts("py", [
    [
      "text that is decoded from bytes",
      "hollow-assertion~",
      "assert isinstance(made(1), str)",
      py("def made(km):\n    return bytes(km).decode()"),
    ],
    [
      "text that is computed",
      "hollow-assertion",
      "assert isinstance(made(1), str)",
      py('def made(km):\n    return f"{km} km"'),
    ],
  ]);
});

describe("more tests that do more than they show", () => {
  const top = 'import type { Quote } from "../src/fare";\nconst stub = (() => "") as Quote;';
  verdicts("js", [
    ["a call of a stub that has a production type", "no-assertion~", 'stub("night", { km: 1 });', { top }],
  ]);
  test.each([
    ['msg="no fare"', "real"],
    ['"no fare"', "tautology"],
  ])("an inherited assertion that is given %s", async (given, verdict) => {
    const text = `class TestFare(unittest.TestCase):\n    def test_refuses(self):\n        with self.assertRefuses(${given}):\n            fare(-1)`;
    expect((await audit(pyFiles(text))).verdicts.test_refuses).toBe(verdict);
  });
  test("a commented-out test has a reason at the end of its first line", async () => {
    const { of } = await audit(
      jsFiles(
        '// it("later", () => { // needs the new tariff\n//   expect(fare(1)).toBe(290);\n// });\nit("now", () => {});',
      ),
    );
    expect(of("skipped-test").map((finding) => finding.mild)).toEqual([true]);
  });
});

test("what an automatic fixture reads back is no part of the tests that follow it", async () => {
  const conftest =
    'import pytest\n@pytest.fixture(autouse=True)\ndef tariff():\n    rates = {"km": 40}\n    assert rates["km"] == 40';
  const tests = ["a", "b", "c"].map((name) => `def test_${name}():\n    assert fare(1) == 290`).join("\n");
  const { verdicts: found, findings } = await audit(pyFiles(tests, { "tests/conftest.py": conftest }));
  expect(Object.values(found)).toEqual(["real", "real", "real"]);
  expect(findings.filter(({ rule }) => rule === "tautology")).toEqual([]);
});

test("a focus by a global name is reported at its own line", async () => {
  const { of } = await audit(
    jsFiles('it("a", () => {});\nfit("b", () => {});\nfdescribe("c", () => { it("d", () => {}); });'),
  );
  expect(of("focused-test").map(({ line }) => line)).toEqual([3, 4]);
});
