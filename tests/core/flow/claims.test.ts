import { describe, expect, test } from "vitest";
import { factsOf, goFiles, jsFiles, verdictIn, verdicts } from "./support.js";

const PLAYWRIGHT = 'import { expect, test } from "@playwright/test";';

describe("a failure that is recorded, not thrown", () => {
  const swallowed = 'it("a", () => { try { expect(fare(1)).toBe(290); } catch {} });';

  test("cannot be swallowed under jasmine, as it can under jest", async () => {
    const jasmine = {
      "package.json": '{ "scripts": { "test": "jasmine test/*.ts" }, "devDependencies": { "jasmine": "5" } }',
    };
    expect(await verdictIn(jsFiles(swallowed, jasmine))).toBe("real");
    expect(await verdictIn(jsFiles(swallowed))).toBe("inert-assertion");
  });

  test("cannot be swallowed when the check is soft", async () => {
    expect(
      await verdictIn(jsFiles(`${PLAYWRIGHT} test("a", () => { try { expect.soft(fare(1)).toBe(290); } catch {} });`)),
    ).toBe("real");
  });
});

describe("frameworks that wrap or locate", () => {
  test.each([
    [
      "Angular's fakeAsync",
      'import { fakeAsync, TestBed } from "@angular/core/testing"; it("a", fakeAsync(() => { expect(TestBed.inject(Meter)).toBeDefined(); }));',
      "hollow-assertion~",
    ],
    [
      "a Playwright locator, which is always there",
      `${PLAYWRIGHT} test("a", ({ page }) => { expect(page.getByRole("button")).toBeTruthy(); });`,
      "tautology",
    ],
  ])("%s", async (_, text, verdict) => {
    expect(await verdictIn(jsFiles(text))).toBe(verdict);
  });

  test("an empty spec names what its hook checks", async () => {
    const dots = 'import . "github.com/onsi/ginkgo/v2"\nimport . "github.com/onsi/gomega"';
    const spec = (body) =>
      `${dots}\nfunc TestSuite(t *testing.T) { RunSpecs(t, "a") }\nvar _ = Describe("a", func() { JustBeforeEach(func() { Expect(Fare(1)).To(Equal(290)) }); It("b", func() {${body}}) })`;
    expect(await verdictIn(goFiles(spec("")))).toBe("real");
    expect(await verdictIn(goFiles(spec("Fare(2)")))).toBe("no-assertion~");
  });
});

describe("a test of the test's own helper", () => {
  const helper = "func even(n int) bool { return n%2 == 0 }";
  const body = "if !even(2) { t.Fail() }";
  verdicts("go", [
    ["that no other test uses", "self-mock", body, { top: helper }],
    [
      "that a real test uses too",
      "real",
      body,
      { top: `${helper}\nfunc TestFare(t *testing.T) { require.True(t, even(Fare(1))) }` },
    ],
  ]);
});

describe("presence, type or success as the very claim", () => {
  verdicts("py", [
    ["each exported name", "real", "for name in fares.__all__:\n    assert hasattr(fares, name)"],
    [
      "a member that the name is about",
      "hollow-assertion~",
      "assert Meter().created is not None",
      { name: "test_populates_created" },
    ],
    ["an import that the name is about", "hollow-assertion~", "assert callable(fare)", { name: "test_import_fare" }],
    ["nothing or anything of a type", "hollow-assertion", "r = quote(1)\nassert r is None or isinstance(r, dict)"],
    [
      "a text from a method that is given a text",
      "hollow-assertion",
      "assert Signer().sign('a') is not None",
      { top: "from made import *", files: { "made.py": "class Signer:\n    def sign(self, text) -> str: ...\n" } },
    ],
  ]);
  verdicts("go", [
    ["the type that a factory chose", "real", "require.IsType(t, &Quote{}, Pick())"],
    [
      "a helper that returns its own error on a mismatch",
      "real",
      "if err := same(Fare(1)); err != nil { t.Fail() }",
      { top: 'func same(n int) error { if n != 290 { return fmt.Errorf("no") }\nreturn nil }' },
    ],
    [
      "a strict mock with no expectation",
      "no-assertion~",
      "Pay(&MockBank{})",
      { top: "type MockBank struct{ ctrl *gomock.Controller }" },
    ],
    [
      "success of an outside system, in a helper",
      "unverified-output",
      "reach(t)",
      { top: 'func reach(t *testing.T) { require.NoError(t, os.Chdir("a")) }' },
    ],
  ]);

  test("a production constant that is compared is among the test's targets", async () => {
    expect((await factsOf("py", "assert LIMIT == 30")).targets).toEqual([{ file: "fares.py", name: "LIMIT" }]);
  });
});

describe("what neighbours and fixtures say about a test", () => {
  const autouse = (body) => `@pytest.fixture(autouse=True)\ndef tidy():\n${body}`;
  verdicts("js", [
    [
      "a neighbour that wants nothing from the same function",
      "real",
      "const held = quote(1); expect(held).not.toBeNull();",
      { top: 'it("b", () => expect(quote(0)).toBeNull());' },
    ],
    [
      "a neighbour that wants nothing from another function",
      "hollow-assertion",
      "const held = quote(1); expect(held).not.toBeNull();",
      { top: 'it("b", () => expect(fare(0)).toBeNull());' },
    ],
  ]);
  verdicts("py", [
    [
      "a handler in a fixture, which swallows nothing of the test's",
      "no-assertion~",
      "fare(1)",
      {
        name: "test_does_not_raise",
        top: autouse("    yield\n    try:\n        fare(0)\n    except Exception:\n        pass"),
      },
    ],
    ["what a filtered comprehension finds", "real", "assert [leg for leg in quote(1) if leg.paid]"],
    ["how much a filtered comprehension finds", "real", "assert len([leg for leg in quote(1) if leg.paid]) > 0"],
  ]);
  verdicts("go", [
    ["the body of a child process", "real", "os.Chdir(os.Args[0])", { top: 'var child = "-test.run=TestSubject"' }],
    [
      "a field promoted from what a constructor built",
      "real",
      "o := Outer2{Quote: MustParse()}\nif o.Km != 0 { t.Fail() }",
    ],
    [
      "a count that an action returns",
      "unverified-output",
      "_, err := Join()\nrequire.NoError(t, err)",
      {
        files: {
          "join.go":
            "package fare\nvar peers struct{ n int }\nfunc Join() (int, error) { peers.n++; return peers.n, nil }",
        },
      },
    ],
  ]);
  verdicts("rs", [
    [
      "a list lent mutably to an adaptor",
      "tautology~",
      "let mut b = vec![1]; [2].iter().zip(&mut b); assert!(b.contains(&1));",
    ],
    [
      "a bound that the compiler checks",
      "no-assertion~",
      "show(zone(1));",
      { top: "fn show<T: std::fmt::Debug>(t: T) { dbg!(t); }" },
    ],
  ]);

  test("a patch that runs for every test unasked is no test's own double", async () => {
    const top = autouse('    with mock.patch("fares.fare"):\n        yield');
    expect((await factsOf("py", "assert is_long(40)", { top })).doubles).toEqual([]);
  });

  test("the file's header may give the reason for a skip", async () => {
    const files = {
      ...jsFiles(""),
      "test/fare.test.ts":
        '/**\n * Fares.\n * These tests are skipped until the new tariff.\n */\nconst a = 1;\nit.skip("a", () => a);',
    };
    expect(await verdictIn(files)).toBe("skipped-test~");
  });
});

describe("what only looks like a lookup, a literal or an omission", () => {
  const rides = {
    "rides.py": "class Log:\n    def of(self, who) -> list: ...\n    def get_all(self, who) -> list: ...\n",
  };
  const withLog = { top: "from rides import Log", files: rides };
  verdicts("py", [
    ["either boolean", "hollow-assertion", "assert is_long(5) in (True, False)"],
    ["one boolean or nothing", "real", "assert is_long(5) in (True, None)"],
    ["the declared type of a keyed call", "hollow-assertion", 'assert isinstance(Log().of("ann"), list)', withLog],
    ["a list that must not be empty", "hollow-assertion~", 'assert Log().get_all("ann")', withLog],
  ]);
  verdicts("rs", [
    ["a slice lent mutably", "real", "let mut v = vec![0, 0]; flip(&mut v[1..]); assert_eq!(v, [0, 1]);"],
    ["a lookup by type", "real", "let q = Quote::new(); assert!(q.get::<i8>().is_some());"],
  ]);
  verdicts("go", []);
});

describe("a check that is not written as one", () => {
  const raising = "def test_rejects():\n    with pytest.raises(ValueError):\n        fare(-1)";
  const described = "class A:\n    @each\n    def p(self): return 1\na = A()\na.p = 2\nassert a.p == 2";
  verdicts("py", [
    ["a call that a neighbour wants to throw", "no-assertion~", "fare(1)", { top: raising }],
    ["a call of something else", "no-assertion~", "quote(1)", { top: raising }],
    ["a bug's number", "no-assertion~", "quote(1)  # see #328"],
    ["a time that knows its zone", "real", "assert quote(1).tzinfo is not None"],
    ["a member under a production decorator", "real", described],
    ["a member under the language's own", "tautology", described.replace("each", "staticmethod")],
  ]);
  const attempt = (inside, after) => `try { expect(fare(1)).toBe(290); ${inside} } catch {} ${after}`;
  verdicts("js", [
    ["a wait that production code offers", "unknown", "await new Meter().waitForIdle(100);"],
    [
      "an expect that production code offers",
      "unknown",
      "expect(fare(1)).toBe(290);",
      {
        top: 'import { expect } from "../src/rig";',
        files: { "src/rig.ts": "export const expect = (value) => new Rig(value);" },
      },
    ],
    ["a failure that skips done", "real", attempt("done();", ""), { params: "done" }],
    ["a done that is reached all the same", "inert-assertion", attempt("", "done();"), { params: "done" }],
    ["a field under a production decorator", "real", "class A { @each x = 0; }\nexpect(new A().x).toBe(0);"],
  ]);
});

describe("a search, and the last step of a wait", () => {
  verdicts("py", [
    ["the first that a filter picks", "real", "assert next((q for q in quote(1) if q.km == 1), None) is not None"],
    ["the first of all", "hollow-assertion~", "assert next((q for q in quote(1)), None) is not None"],
    ["the list that a search gives", "hollow-assertion~", "assert isinstance(fares.detect_rides(1), list)"],
    ["a list from a function that cannot be found", "hollow-assertion~", 'assert isinstance(fares.get("zones"), list)'],
  ]);
  verdicts("js", [
    [
      "done handed on by an event",
      "real",
      'const m = new Meter(); m.on("error", () => m.close(done));',
      { params: "done" },
    ],
    [
      "a prototype that production code may have changed",
      "real",
      "const r = { km: 1 }; fare(1); expect(r.cents).toBeUndefined();",
    ],
    [
      "the missing member of a literal",
      "tautology",
      "const r = { km: 1 }; expect(r).toBeDefined(); expect(r.cents).toBeUndefined();",
    ],
  ]);

  verdicts("rs", [
    ["a question answered either way", "tautology", "let z = zone(1); assert!(!z.far() || z.far());"],
    ["two questions", "real", "let z = zone(1); assert!(!z.far() || z.dear());"],
    ["two functions", "real", "assert!(!far() || dear());"],
    ["an empty test that is there to compile", "no-assertion~", "// Only shows that this compiles."],
    ["an empty test that is still to be written", "no-assertion", "// Must not panic."],
  ]);

  test("the title may give the reason for a skip", async () => {
    expect(await verdictIn(jsFiles('it.skip("rounds - SKIPPED: no tariff yet", () => fare(1));'))).toBe(
      "skipped-test~",
    );
  });
});
