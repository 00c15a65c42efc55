import { describe, expect, test } from "vitest";
import { MISHAPS } from "../../../src/core/grade/phrases.js";
import { audit } from "../../support/audit.js";
import { factsOf, jsFiles, py, pyFiles, rs, verdictIn, verdicts } from "./support.js";

/** Rows of [what is protected, the evidence or the kind of modesty, the test's body, what surrounds it]. */
function grounds(language, rows) {
  test.each(rows)("%s: %s", async (_, expected, body, options) => {
    const { grounds: found } = await factsOf(language, body, options);
    expect(found?.evidence ?? found?.modesty ?? "real").toBe(expected);
  });
}

const js = (source) => ({ top: 'import { made } from "../src/made";', files: { "src/made.ts": source } });
const go = (source, more) => ({ files: { "made.go": `package fare\n${source}` }, ...more });

const GO_LIST = go("func List(km int) ([]string, error) { return nil, nil }");
const GO_RECORD = go("type Bill struct{ Cents int }\nfunc Make(km int) (*Bill, error) { return &Bill{km}, nil }");

describe("a test that cannot go red", () => {
  grounds("js", [
    ["an empty body", "empty", "// later"],
    ["an empty body, whatever it says", "empty", "// should not throw", { name: "compiles" }],
    ["only literals", "no-production-code", "const km = 5; console.log(km);"],
    ["only mocks", "no-production-code", "const bank = jest.fn(); bank.mockReturnValue(1);"],
    ["a library, which may reach the application", "smoke", 'await fetch("/fares");'],
    ["an import alone", "smoke", 'await import("../src/fare");'],
    ["a swallowed unit", "failures-swallowed", "try { fare(1); } catch {}"],
    [
      "a swallowed unit, whatever it says",
      "failures-swallowed",
      "try { fare(1); } catch {}",
      { name: "does not throw" },
    ],
    ["a swallowed request", "failures-swallowed", 'try { await fetch("/fares"); } catch {}'],
    ["swallowed setup", "smoke", "try { fare(1); } catch {}\ntip({});"],
    ["swallowed cleanup", "smoke", "const m = new Meter(); m.start(1); try { m.stop(); } catch {}"],
  ]);
  grounds("py", [
    ["a patch that is set up and never used", "no-production-code", "m = mock.Mock()\nm.fare.return_value = 1"],
    [
      "an empty body whose fixture runs the code",
      "smoke",
      "pass",
      { top: "@pytest.fixture\ndef paid():\n    return fare(1)", params: "paid" },
    ],
    ["an empty body whose fixture runs nothing", "empty", "pass", { params: "tmp_path" }],
  ]);
  grounds("go", [
    ["an error that is bound and dropped", "error-dropped", "err := Validate(1)\n_ = err"],
    ["a bare call, as errcheck has it written", "smoke", "_ = Validate(1)"],
    ["an error that is only logged", "error-dropped", '_, err := Parse("5")\nt.Log(err)'],
    [
      "a checked setup before a dropped error",
      "error-dropped",
      'require.NoError(t, Validate(1))\n_, err := Parse("5")\n_ = err',
    ],
    ["an error dropped in cleanup", "smoke", "q := MustParse()\nq.Each(nil)\n_ = q.Close()"],
    ["an error dropped in a deferred call", "smoke", "defer func() { _ = Validate(1) }()\nRun(nil)"],
    ["an error dropped where no panic is the claim", "stated", "// must not panic\nerr := Validate(1)\n_ = err"],
    ["a note to write it later", "no-production-code", 't.Log("later")'],
  ]);
  grounds("rs", [
    ["a result that is bound and dropped", "error-dropped", "let saved = save(1);\nlet _ = saved;"],
    ["a bare call, as `must_use` has it written", "smoke", "let _ = save(1);"],
    ["an empty body that says that the file compiles", "compile-time", "// The derives above must compile."],
    ["nested items", "compile-time", "fn takes(_: Zone) {}"],
  ]);
});

describe("a test that pretends", () => {
  grounds("js", [
    ["a constant with no call", "pretends", "expect(true).toBe(true);", { name: "does not crash" }],
    ["a constant before the call", "pretends", "expect(true).toBe(true); tip({});"],
    ["a constant after a call that gives a value", "pretends", "fare(1); expect(true).toBe(true);"],
    ["a placeholder after a call that gives nothing", "smoke", "tip({}); expect(true).toBe(true);"],
    ["a check that cannot work, whatever the test says", "pretends", "expect(fare(1));", { name: "does not throw" }],
  ]);
  grounds("py", [["a comparison that is there not to raise", "stated", "# does not raise\nMeter() == Meter()"]]);

  const existence = (name, body = "expect(fare).toBeDefined();") => `test("${name}", () => { ${body} });`;
  const inSuite = (name, setup, spec) =>
    `describe("${name}", () => { let m; beforeEach(() => { m = ${setup}; }); ${spec} });`;
  test.each([
    ["two names for one check", "hollow-assertion", existence("rounds up") + "\n".repeat(2) + existence("adds tax")],
    ["one check alone", "hollow-assertion~", existence("rounds up")],
    [
      "checks on different names",
      "hollow-assertion~",
      `${existence("a", "expect(tip).toBeDefined();")}\n${existence("b")}`,
    ],
    [
      "one check under different setups",
      "hollow-assertion~",
      `${inSuite("a", "new Meter(1)", existence("by day", "expect(m).toBeDefined();"))}\n${inSuite("b", "new Meter(2)", existence("by night", "expect(m).toBeDefined();"))}`,
    ],
  ])("%s: %s", async (_, verdict, text) => {
    expect(await verdictIn(jsFiles(text))).toBe(verdict);
  });
});

describe("a test that had an answer and did not look", () => {
  grounds("js", [
    ["a value that is bound and not read", "answer-unread", "const cents = fare(1);"],
    ["a value that is printed", "answer-printed", "console.log(`${fare(1)}`);"],
    ["a value that is only there", "answer-only-there", "expect(quote(1)).toBeDefined();"],
    ["a value that is formatted for later", "smoke", "const shown = console.log(fare(1)); tip(shown);"],
    ["a value that nothing keeps", "smoke", "fare(1);"],
    ["a value that is held on purpose", "smoke", "const _held = fare(1);"],
    [
      "a value that a library is given",
      "smoke",
      "const cents = fare(1); JSON.stringify(cents); setTimeout(tip, cents);",
    ],
    ["a value in a callback", "smoke", "each(() => { const cents = fare(1); });"],
    ["a value in a helper", "smoke", "warm();", { top: "function warm() { const cents = fare(1); }" }],
    ["nothing, bound", "smoke", "const none = tip({});"],
    ["a declared type", "compile-time", "const cents: number = fare(1);"],
    ["an object that was just made", "existence", "const meter = new Meter();"],
    [
      "an object of functions",
      "existence",
      "expect(made(1)).toBeDefined();",
      js("export const made = () => ({ run() {} });"),
    ],
    ["an import", "existence", "expect(fare).toBeDefined();"],
    ["a check on setup alone", "existence", "const m = new Meter(); expect(m).toBeDefined(); m.start(1);"],
    ["a generated id", "opaque-value", "expect(made()).toBeDefined();", js("export const made = (): string => id();")],
    [
      "a value that cannot be told",
      "opaque-value",
      "expect(made(1)).toBeDefined();",
      js("export const made = (n) => other(n);"),
    ],
    ["one field", "part-of-answer", "const q = quote(1); expect(q).toBeDefined(); expect(q.cents).toBeDefined();"],
    [
      "a function that may give null",
      "two-answers",
      "expect(made(1)).not.toBeNull();",
      js("export const made = (n) => (n ? { n } : null);"),
    ],
  ]);
  grounds("py", [
    ["a value assigned to the blank", "answer-unread", "_ = fare(1)"],
    ["a built-in type", "answer-only-there", "assert isinstance(made(1), list)", py("def made(n): return other(n)")],
    [
      "a function that may fall off its end",
      "two-answers",
      "assert made(1) is not None",
      py(
        "def made(n):\n    try:\n        with lock:\n            if n: return [n]\n    except KeyError:\n        return [0]",
      ),
    ],
    [
      "a function that returns on every path",
      "answer-only-there",
      "assert made(1) is not None",
      py("def made(n):\n    if n: return [n]\n    else: return [0]"),
    ],
    [
      "a list from the test's fixtures",
      "answer-only-there",
      "Meter().start(1)\nassert made() is not None",
      py("def made(): return [1]"),
    ],
    ["a list that nothing went into", "opaque-value", "assert made() is not None", py("def made(): return [1]")],
    ["generated input", "smoke", "_ = fare(km)", { top: "from hypothesis import given, strategies", params: "km" }],
  ]);
  grounds("go", [
    [
      "a result that is named and dropped",
      "answer-unread",
      "got, err := List(1)\nrequire.NoError(t, err)\n_ = got",
      GO_LIST,
    ],
    [
      "a result that is only logged",
      "answer-printed",
      "got, err := List(1)\nrequire.NoError(t, err)\nt.Log(got)",
      GO_LIST,
    ],
    [
      "a record that is only there",
      "answer-only-there",
      "got, err := Make(1)\nrequire.NoError(t, err)\nrequire.NotNil(t, got)",
      GO_RECORD,
    ],
    [
      "a record that comes from a library",
      "answer-only-there",
      "got, err := Make(1)\nrequire.NoError(t, err)\nrequire.NotNil(t, got)",
      go(
        'import "example.com/store"\ntype Bill struct{ Cents int }\nfunc Make(km int) (*Bill, error) { return store.Load(km) }',
      ),
    ],
    ["a result that goes into an error", "smoke", 'cents := Fare(1)\npanicked = fmt.Errorf("%d", cents)'],
    ["acceptance of the input", "two-answers", "_, err := List(1)\nrequire.NoError(t, err)", GO_LIST],
    [
      "nil as the way to refuse",
      "two-answers",
      "require.NotNil(t, Find(1))",
      go("func Find(km int) []string { return nil }"),
    ],
    ["an object with methods", "existence", 'q, err := Parse("5")\nrequire.NoError(t, err)\nrequire.NotNil(t, q)'],
    ["a type of a library", "smoke", "_ = Open(1)", go('import "os"\nfunc Open(n int) *os.File { return nil }')],
    [
      "an error that is checked after an early return",
      "two-answers",
      'err := Validate(1)\nif os.Getenv("KEY") == "" { return }\n_, err = List(1)\nif err != nil { t.Fatal(err) }',
      GO_LIST,
    ],
    [
      "an error that is dropped after an early return",
      "error-dropped",
      'if os.Getenv("KEY") == "" { return }\n_, err := List(1)\n_ = err',
      GO_LIST,
    ],
    ["a value that is dropped in a race", "smoke", "go Fare(2)\n_ = Fare(1)"],
    ["a value that is dropped beside an idle goroutine", "answer-unread", "go os.Getpid()\n_ = Fare(1)"],
    ["a fuzz target", "smoke", "t.Fuzz(func(t *testing.T, km int) { _ = Fare(km) })", { name: "FuzzFare" }],
  ]);
  grounds("rs", [
    ["a payload that is bound and not read", "answer-unread", 'let quote = parse("5").unwrap();'],
    ["a payload that is unwrapped and dropped", "two-answers", 'parse("5").unwrap();'],
    [
      "a generic helper",
      "compile-time",
      "let cents = fare(1); show(2);",
      { top: "fn show<T: Copy>(t: T) { drop(t); }" },
    ],
  ]);
});

describe("the other answer, pinned by another test of the file", () => {
  const rejects = (call) => ({ top: `#[test]\nfn rejects() { assert!(${call}.is_err()); }` });
  verdicts("rs", [
    ["makes acceptance real", "real", 'assert!(parse("5").is_ok());', rejects('parse("x")')],
    ["of another function does not", "hollow-assertion~", 'assert!(parse("5").is_ok());', rejects("save(1)")],
    [
      "does not for a computed number",
      "hollow-assertion~",
      "assert!(cents(5).is_ok());",
      rs("pub fn cents(km: u32) -> Result<u32, ()> { todo!() }", rejects("cents(0)")),
    ],
    [
      "makes success real where the function may only judge",
      "real",
      "assert!(fits(5).is_ok());",
      rs("pub fn fits(km: u32) -> Result<(), E> { other(km) }", rejects("fits(0)")),
    ],
    [
      "does not for a function that prints",
      "unverified-output",
      "assert!(show(5).is_ok());",
      rs('pub fn show(km: u32) -> Result<(), E> { println!("{}", km); Ok(()) }', rejects("show(0)")),
    ],
  ]);
  verdicts("go", [
    [
      "as an error that must be there",
      "real",
      '_, err := Parse("5")\nrequire.NoError(t, err)',
      { top: 'func TestRejects(t *testing.T) { if _, err := Parse("x"); err == nil { t.Fail() } }' },
    ],
  ]);
});

describe("success as the whole result", () => {
  const made = (body, more = "") =>
    go(`import "os"\ntype Box struct{ n int }\nfunc Made(b *Box) error {\n${body}\n}\n${more}`);
  const CALL = "require.NoError(t, Made(&Box{}))";
  const REFUSES = "if b.n < 0 { return errShort }";
  verdicts("go", [
    ["is real for a function that only judges", "real", CALL, made(`${REFUSES}\nreturn nil`)],
    [
      "is real through another that judges",
      "real",
      CALL,
      made("return inner(b)", `func inner(b *Box) error { ${REFUSES}; return nil }`),
    ],
    [
      "is real where it asks questions",
      "real",
      CALL,
      made("if size(b) < 0 { return errShort }\nreturn nil", "func size(b *Box) int { b.n++; return 1 }"),
    ],
    ["is not for one that stores", "unverified-output", CALL, made(`${REFUSES}\nb.n = 1\nreturn nil`)],
    [
      "is not for one that calls for an effect",
      "unverified-output",
      CALL,
      made(`${REFUSES}\nos.Remove(b.name)\nreturn nil`),
    ],
    [
      "is not for one whose helper stores",
      "unverified-output",
      CALL,
      made(`${REFUSES}\nbump(b)\nreturn nil`, "func bump(b *Box) { b.n = 1 }"),
    ],
    ["is not for one that hands the work to a library", "unverified-output", CALL, made("return os.Remove(b.name)")],
    ["is not for one that calls itself", "unverified-output", CALL, made("return Made(b)")],
  ]);
});

describe("success, and the calls around it", () => {
  verdicts("go", [
    [
      "of a call whose value is closed later",
      "unverified-output",
      'q, err := Parse("5")\nrequire.NoError(t, err)\ndefer q.Close()',
    ],
    [
      "beside a type given by a value",
      "hollow-assertion~",
      "require.IsType(t, []string{}, Names(1))",
      go("func Names(n int) []string { return nil }"),
    ],
  ]);
  verdicts("rs", [
    [
      "of a function that only passes on another's refusal",
      "real",
      "assert!(fits(5).is_ok());",
      rs(
        "pub fn fits(km: u32) -> Result<(), E> { if km > 9 { return Err(E); } small(km)?; Ok(()) }\nfn small(km: u32) -> Result<(), E> { if km > 5 { Err(E) } else { Ok(()) } }",
      ),
    ],
    [
      "of a method that may fail, given a key",
      "hollow-assertion~",
      'assert!(Shop::new().seek("a").is_ok());',
      rs(
        "pub struct Shop;\nimpl Shop { pub fn new() -> Shop { Shop } pub fn seek(&self, key: &str) -> Result<Option<u8>, E> { todo!() } }",
      ),
    ],
  ]);
  verdicts("py", [
    ["the type of an error", "real", "assert isinstance(quote(-1).error, str)"],
    ["the type of what a key finds", "real", 'assert isinstance(Meter().ride("a"), str)'],
    [
      "the presence of what a key may find",
      "real",
      'assert Log().last("a") is not None',
      py("class Log:\n    def last(self, key) -> int | None: return other(key)"),
    ],
  ]);
});

describe("words only soften", () => {
  const UNREAD = "const cents = fare(1);";
  grounds("js", [
    ...MISHAPS.split(" ").map((word) => [`does not ${word}`, "stated", UNREAD, { name: `does not ${word}` }]),
    ...[
      "no panics",
      "never hangs",
      "without raising",
      "doesn't crash",
      "don't block",
      "shouldn't fail",
      "won't leak",
      "compiles",
      "smoke test",
    ].map((name) => [name, "stated", UNREAD, { name }]),
    ["in a comment", "stated", `// This must not throw.\n${UNREAD}`],
    ...[
      "can compute",
      "computes the total",
      "handles null gracefully",
      "regression #123",
      "fails",
      "is not the same as a throw",
    ].map((name) => [`not ${name}`, "answer-unread", UNREAD, { name }]),
  ]);
  verdicts("js", [
    ...["skipped", "disabled", "TODO", "FIXME"].map((word) => [
      `a skip's reason that says ${word}, above its suite`,
      "skipped-test~",
      "",
      {
        files: {
          "test/z.test.ts": `import "x";\n// ${word} until the meter is back\ndescribe("a", () => {\n  it.skip("b", () => { fare(1); });\n});`,
        },
      },
    ]),
    [
      "another comment above its suite",
      "skipped-test",
      "",
      { files: { "test/z.test.ts": '// The meter\ndescribe("a", () => {\n  it.skip("b", () => { fare(1); });\n});' } },
    ],
  ]);
});

describe("an empty method", () => {
  const override = (base) => pyFiles(`${base}\nclass TestNight(Base):\n    def test_fare(self):\n        pass`);
  test.each([
    [
      "that overrides a test opts out of it",
      "skipped-test~",
      "class Base:\n    def test_fare(self):\n        assert fare(1) == 290",
    ],
    ["may override a test of a base that cannot be read", "skipped-test~", "from acme.suite import Base"],
    ["that overrides nothing is empty", "no-assertion", "class Base(unittest.TestCase):\n    km = 1"],
  ])("%s", async (_, verdict, base) => {
    expect(await verdictIn(override(base))).toBe(verdict);
  });
});

describe("a finding's words", () => {
  const only = async (text) => (await audit(jsFiles(text))).findings.find(({ rule }) => rule.endsWith("-assertion"));
  test.each([
    [
      "keep the await of `resolves`",
      "await expect(load(1)).resolves.toBeDefined();",
      "expect(await load(1)).toEqual(expected)",
    ],
    ["do not compare an import with a value", "expect(Meter).toBeDefined();", "Use it, and compare what it does"],
    ["let a smoke test stay one", "tip({});", "If the test should show more than that"],
    ["ask for the handler to go", "try { fare(1); } catch {}", "Remove the handler"],
  ])("%s", async (_, body, fix) => {
    expect((await only(`test("prices a ride", async () => { ${body} });`)).fix).toContain(fix);
  });

  test("name the call whose answer is ignored", async () => {
    expect((await only('test("prices a ride", () => { console.log(fare(1)); });')).message).toBe(
      "No assertion checks the result. The test only prints the value that `fare(1)` returns, so any wrong value passes.",
    );
  });

  test("are spelt as the other tests of the file are", async () => {
    const text =
      'import assert from "node:assert";\ntest("a", () => assert.equal(fare(1), 290));\ntest("b", () => { const c = fare(2); });';
    expect((await only(text)).fix).toContain("assert.deepStrictEqual(result, expected)");
  });
});

describe("a check on a type that may be all that there is to say", () => {
  const RECORD = py('def made(km):\n    return {"km": km}\ndef settings():\n    return {"km": 1}');
  const HOOK = "from made import *\n@pytest.fixture(autouse=True)\ndef started():\n    Meter().start(1)";
  grounds("py", [
    ["bytes", "opaque-value", "assert isinstance(made(1), bytes)", py("def made(km):\n    return b'%d' % km")],
    ["a dict that is made from the input", "answer-only-there", "assert isinstance(made(1), dict)", RECORD],
    [
      "a dict that takes no input, after a hook",
      "opaque-value",
      "assert isinstance(settings(), dict)",
      { ...RECORD, top: HOOK },
    ],
    ["a member of the answer", "part-of-answer", 'assert hasattr(made(1), "keys")', RECORD],
  ]);
  grounds("js", [
    [
      "a flag that takes no input",
      "opaque-value",
      'tip({});\nexpect(typeof made()).toBe("boolean");',
      js("export function made(): boolean { return true; }"),
    ],
    [
      "a failure that a helper swallows",
      "smoke",
      "attempt();",
      { top: "function attempt() { try { fare(1); } catch {} }" },
    ],
  ]);
});
