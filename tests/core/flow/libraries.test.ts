import { describe, expect, test } from "vitest";
import { goFiles, verdictIn, verdicts } from "./support.js";

const VITEST = 'import { expect, test, vi } from "vitest";';

describe("matchers", () => {
  verdicts("js", [
    ["a throw that only a built-in can make", "real", 'expect(() => JSON.parse("{")).toThrow();'],
    ["a rejection with nothing in it", "real", "await expect(load(1)).rejects.toBeNull();"],
    ["an expectation of nothing", "inert-assertion", "fare(1); expect();"],
    ["console.assert, which only prints", "inert-assertion", "console.assert(fare(1) === 290);"],
    ["a matcher as the item of a list", "real", "expect(quote(1)).toContainEqual(expect.any(Number));"],
    ["a type that the matcher names", "hollow-assertion", "expect(quote(1)).toBeObject();"],
    ["a caught error that is truthy", "tautology", "try { fare(1); } catch (thrown) { expect(thrown).toBeTruthy(); }"],
    [
      "a caught error that is kept for later",
      "real",
      "let kept = null; await load(1).catch((thrown) => { expect(thrown.message).toBe('no'); kept = thrown; }); expect(kept).not.toBeNull();",
    ],
    [
      "a value of an unknown library",
      "hollow-assertion~",
      "fare(1); expect(ride).toBeDefined();",
      { top: 'import ride from "acme-kit";' },
    ],
    ["the first of what was found", "real", 'expect(quote(1).find("a")[0]).toBeDefined();'],
    ["a function that is written in the check", "tautology", "expect(() => 1).toBeTruthy();"],
  ]);

  const gocheck = (body) => ({
    "fare_test.go": `package fare\nimport . "gopkg.in/check.v1"\ntype S struct{}\nvar _ = Suite(&S{})\nfunc (s *S) TestSubject(c *C) { ${body} }\n`,
  });
  test.each([
    ["a checker takes the argument after it", "real", "c.Assert(Fare(1), Equals, 290)"],
    ["a checker of constants", "tautology", "c.Assert(1, Equals, 1)"],
    ["a checker with no argument", "hollow-assertion~", "c.Assert(MustParse(), NotNil)"],
  ])("%s: %s", async (_, verdict, body) => {
    expect(await verdictIn(goFiles("", gocheck(body)))).toBe(verdict);
  });

  const gomega = { top: 'import . "github.com/onsi/gomega"' };
  verdicts("go", [
    ["a negated matcher", "hollow-assertion~", "Expect(MustParse()).To(Not(BeNil()))", gomega],
    [
      "an error that must not be nil is a rejection",
      "real",
      '_, err := Parse(""); Expect(err).To(Not(BeNil()))',
      gomega,
    ],
    ["a negated matcher that we do not know", "real", "Expect(Fare(1)).To(Not(kit.BeFree()))", gomega],
    [
      "a matcher that runs a function",
      "real",
      "Expect(Fare(1)).To(Satisfy(func(cents int) bool { return cents == 290 }))",
      gomega,
    ],
    [
      "a pattern that comes before its text",
      "real",
      'assert.Assert(t, cmp.Regexp("^z", Outer.String()))',
      { top: 'import "gotest.tools/v3/assert"\nimport "gotest.tools/v3/assert/cmp"' },
    ],
  ]);
  verdicts("py", [
    ["a member that is only there", "hollow-assertion~", 'assert hasattr(Meter(), "rides")'],
    ["any of the results", "real", "assert any(cents == 290 for cents in quote(1))"],
    ["one of two results", "real", "assert (fare(1) if is_long(1) else fare(2))"],
  ]);
});

describe("doubles", () => {
  verdicts("js", [
    [
      "a module that is mocked by its import",
      "self-mock",
      "expect(fare(1)).toBe(undefined);",
      { top: `${VITEST} vi.mock(import("../src/fare"));` },
    ],
    [
      "a double with an empty answer",
      "self-mock",
      "const rate = jest.fn().mockReturnValue(); expect(rate()).toBeUndefined();",
    ],
    [
      "a double with an empty implementation",
      "self-mock",
      "const rate = jest.fn().mockImplementation(); expect(rate()).toBeUndefined();",
    ],
    [
      "a double that has been restored",
      "real",
      'const spy = jest.spyOn(fares, "fare"); spy.mockRestore(); expect(fares.fare(1)).toBe(290);',
      { top: 'import * as fares from "../src/fare";' },
    ],
    [
      "a patch made as the file loads",
      "self-mock",
      "expect(fares.fare(1)).toBe(290);",
      { top: 'import * as fares from "../src/fare"; jest.spyOn(fares, "fare").mockReturnValue(290);' },
    ],
    [
      "a call with no arguments, pinned as such",
      "real",
      "const bank = { pay: jest.fn() }; tip(bank); expect(bank.pay).toHaveBeenCalledWith();",
    ],
    [
      "a canned answer as the expected value",
      "self-mock",
      "const rates = jest.fn().mockReturnValue([1]); expect([1]).toEqual(rates());",
    ],
    [
      "a copy of the unit, beside an idle call of the real one",
      "self-mock",
      "fare(1); expect(copy(1)).toBe(290);",
      { top: "function copy(km) { return 250 + km * 40; }" },
    ],
    [
      "a hook that reads the calls of the test's double",
      "real",
      "tip(pay);",
      { top: "const pay = jest.fn(); afterEach(() => { expect(pay.mock.calls).toEqual([[290]]); });" },
    ],
  ]);
  verdicts("py", [
    [
      "a double's side effect that checks",
      "real",
      "def verify(cents): assert cents == 290\neach(mock.Mock(side_effect=verify))",
    ],
    [
      "a replacement that is passed by keyword",
      "self-mock",
      'with mock.patch("fares.fare", new=lambda km: 290):\n    assert fares.fare(1) == 290',
    ],
  ]);
  verdicts("go", [
    [
      "an expectation on a mock that we lost track of",
      "real",
      "verify(t, kit.Bank.Mock)",
      {
        top: 'func verify(t *testing.T, bank *mock.Mock) { bank.On("Debit", 290); Pay(bank); require.Len(t, bank.Calls, 2); bank.AssertExpectations(t) }',
      },
    ],
  ]);
  verdicts("rs", [
    [
      "arguments that are pinned after the answer",
      "real",
      "let mut bank = MockBank::new(); bank.expect_debit().return_const(()).with(eq(290)); save(bank);",
      { top: "use mockall::{automock, predicate::eq};\n#[automock]\ntrait Bank { fn debit(&self, cents: u32); }" },
    ],
  ]);
});

describe("functions that libraries run", () => {
  const FAST_CHECK = { top: 'import fc from "fast-check";' };
  verdicts("js", [
    ["a property that compares", "real", "fc.assert(fc.property(fc.nat(), (km) => fare(km) >= 250));", FAST_CHECK],
    ["a property that asks a predicate", "real", "fc.assert(fc.property(fc.nat(), (km) => isLong(km)));", FAST_CHECK],
    [
      "a property that spells its answers out",
      "real",
      "fc.assert(fc.property(fc.nat(), (km) => (isLong(km) ? true : false)));",
      FAST_CHECK,
    ],
    ["a callback in a chain of commands", "real", 'cy.get("a").then(() => { expect(fare(1)).toBe(290); });'],
    [
      "a promise that is resolved from outside",
      "real",
      "let go; const ready = new Promise((resolve) => { go = resolve; }); go(fare(1)); expect(await ready).toBe(290);",
    ],
    [
      "a promise that a production object resolves",
      "real",
      "const meter = new Meter(); expect(await new Promise((resolve) => { meter.onStop = resolve; })).toBe(290);",
    ],
    [
      "an event that must come, with no call before it",
      "real",
      'await new Promise((resolve) => process.once("exit", resolve));',
    ],
    ["a step after a promised check", "real", "await expect(load(1)).resolves.toBe(290).then(() => {});"],
    [
      "a step after a request",
      "real",
      'await request(new Meter()).get("/").then((reply) => { expect(reply.text).toBe("290"); });',
      { top: 'import request from "supertest";' },
    ],
    ["a step that checks nothing", "no-assertion~", "await load(1).then(() => {});"],
    [
      "a list that a hook fills",
      "real",
      "expect(all).toEqual([290]);",
      { top: "const all = []; beforeEach(() => { all.push(fare(1)); });" },
    ],
    [
      "a helper that always throws",
      "no-assertion~",
      "const boom = (thrown) => { throw thrown; }; fare(1); boom(LIMIT);",
    ],
  ]);
  verdicts("go", [["a subtest out of a map", "unknown", 't.Run("a", kit.Cases[os.Args[0]])']]);
  verdicts("rs", [
    ["a panic that no production code can cause", "no-assertion~", "let _ = std::panic::catch_unwind(|| 1);"],
    ["an attribute that may add checks", "unknown", "fare(1);", { top: "#[acme::golden]" }],
  ]);
  verdicts("py", [
    ["a bare failure, which no change can pass", "real", "assert False"],
    ["a script that holds the assertion", "unknown", 'fare("""\nimport fares\nassert fares.fare(1) == 290\n""")'],
  ]);
});
