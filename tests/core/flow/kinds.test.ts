import { describe, expect, test } from "vitest";
import { factsOf, verdicts } from "./support.js";

/** Rows of [what is protected, the reason of the last check that is not real, or `real`, the body, what surrounds it]. */
function reasons(language, shared, rows) {
  test.each(rows.map(([title, reason, body, options]) => ({ title, reason, body, options })))(
    `${language}: $title: $reason`,
    async ({ reason, body, options }) => {
      const { checks } = await factsOf(language, body, { ...shared, ...options });
      expect(checks.findLast((check) => check.reason)?.reason.is ?? checks[0].strength).toBe(reason);
    },
  );
}

const JS = {
  top: 'import { Cart, isPaid, names, stops } from "../src/cart";\nimport { screen } from "@testing-library/dom";\nimport assert from "node:assert";',
  files: {
    "src/cart.ts": `export async function isPaid(id) { return id > 1; }
export function names(): string[] { return []; }
export function stops(source) { return source.read(); }
export class Cart { isEmpty() { return this.size === 0; } add(item) {} async isSaved() { return true; } label(): string { return ""; } }`,
  },
};

const PY = {
  top: "import subprocess, asyncio, acme\nfrom cart import *\ncase = unittest.TestCase()",
  files: {
    "cart.py": `import acme
async def is_paid(id): return id > 1
@acme.blocking
async def is_sent(id): return id > 1
def names(): return ["a"]
def label() -> str: return "a"
def stops(source): return source.read()
def legs(route):
    with route:
        for leg in route:
            if leg.skipped: pass
            else: yield leg
class Cart:
    def is_empty(self): return self.size == 0
    @property
    def is_full(self): return self.size == 9
`,
  },
};

const PLAYWRIGHT = { top: 'import { test, expect } from "@playwright/test";', params: "{ page }" };
const GOMEGA = { top: 'import . "github.com/onsi/gomega"\nimport "strings"\nimport "os/exec"' };

describe("a value that is always there", () => {
  reasons("js", JS, [
    ["a promise is truthy", "promise-itself", "expect(isPaid(1)).toBeTruthy();"],
    ["a promise is defined", "promise-itself", "expect(isPaid(1)).toBeDefined();"],
    ["a promise in a variable is truthy", "promise-itself", "const paid = isPaid(1);\nassert.ok(paid);"],
    ["a method's promise is truthy", "promise-itself", "assert(new Cart().isSaved());"],
    ["a kept promise may be meant as one", "only-present", "const paid = isPaid(1);\nexpect(paid).toBeDefined();"],
    ["an awaited promise", "real", "expect(await isPaid(1)).toBeTruthy();"],
    ["a promise that the matcher settles", "real", "await expect(isPaid(1)).resolves.toBeTruthy();"],
    ["promises awaited together", "real", "const [paid] = await Promise.all([isPaid(1)]);\nassert.ok(paid);"],
    ["what `then` receives", "real", "await isPaid(1).then((paid) => assert.ok(paid));"],
    ["a promise that is polled", "real", "await expect.poll(() => isPaid(1)).toBeTruthy();"],
    ["a call that may not happen", "real", "expect(new Cart()?.isSaved()).toBeTruthy();"],
    ["a method known only by its name", "real", "expect(stops(1).isSaved()).toBeTruthy();"],
    ["all that a query finds is truthy", "always-there", 'expect(screen.queryAllByText("a")).toBeTruthy();'],
    ["a node list is defined", "always-there", 'expect(stops(1).querySelectorAll("p")).toBeDefined();'],
    ["a filtered array is truthy", "always-there", "expect(names().filter((name) => name)).toBeTruthy();"],
    ["a filter of a filter", "always-there", "expect(names().filter((a) => a).filter((b) => b)).toBeTruthy();"],
    ["another type's filter", "real", "expect(stops(1).filter((name) => name)).toBeTruthy();"],
    ["a predicate that is not called", "function-itself", "expect(new Cart().isEmpty).toBeTruthy();"],
    ["a predicate that is called", "real", "expect(new Cart().isEmpty()).toBeTruthy();"],
    [
      "a list of an object's methods",
      "only-truthy",
      "const cart = new Cart();\nassert(cart.isEmpty);\nassert(cart.add);",
    ],
  ]);
  reasons("js", PLAYWRIGHT, [
    ["a locator is truthy", "always-there", 'expect(page.getByText("a")).toBeTruthy();'],
    ["an answer that is not awaited", "promise-itself", 'expect(page.locator("a").isVisible()).toBeTruthy();'],
    ["an answer that is awaited", "real", 'expect(await page.locator("a").isVisible()).toBeTruthy();'],
    ["the body is visible", "only-page", 'await expect(page.locator("body")).toBeVisible();'],
    ["the body has a text", "real", 'await expect(page.locator("body")).toContainText("a");'],
    ["an element in the body is visible", "real", 'await expect(page.locator("body").locator("p")).toBeVisible();'],
    ["a lone wait for something to go", "real", 'await page.locator("a").waitFor({ state: "hidden" });'],
  ]);
  reasons("py", PY, [
    ["a coroutine is truthy", "promise-itself", "assert is_paid(1)"],
    ["a coroutine that is run", "real", "assert asyncio.run(is_paid(1))"],
    ["a decorator may run the coroutine", "real", "assert is_sent(1)"],
    ["a generator expression is truthy", "always-there", 'case.assertTrue(name == "a" for name in names())'],
    ["a generator under all", "real", 'assert all(name == "a" for name in names())'],
    ["a list comprehension", "real", 'assert [name for name in names() if name == "a"]'],
    ["a filter is truthy", "always-there", 'assert filter(lambda name: name == "a", names())'],
    ["a generator function's result is truthy", "always-there", "assert legs(1)"],
    ["a folder's entries are truthy", "always-there", "assert stops(1).iterdir()"],
    ["a predicate that is not called", "function-itself", "assert Cart().is_empty"],
    ["a property", "real", "assert Cart().is_full"],
    ["a mock's assertion that is not called", "function-itself", "f = mock.Mock()\neach(f)\nassert f.assert_called"],
  ]);
});

describe("null and undefined", () => {
  reasons("js", JS, [
    ["a query's null is defined", "other-absence", 'expect(screen.queryByRole("a")).toBeDefined();'],
    ["a query's null is not undefined", "other-absence", 'expect(stops(1).queryByText("a")).not.toBeUndefined();'],
    ["an element by id is defined", "other-absence", 'expect(document.getElementById("a")).toBeDefined();'],
    ["a query is not null", "real", 'expect(screen.queryByRole("a")).not.toBeNull();'],
    ["a query is truthy", "real", 'expect(stops(1).querySelector("a")).toBeTruthy();'],
    ["an optional chain may be undefined", "real", 'expect(stops(1)?.querySelector("a")).toBeDefined();'],
    ["an optional query by id", "real", 'expect(stops(1)?.getElementById("a")).toBeDefined();'],
    ["an array's find is never null", "other-absence", "expect(names().find((name) => name)).not.toBeNull();"],
    ["an array's find is defined", "real", "expect(names().find((name) => name)).toBeDefined();"],
    ["another type's find", "real", "expect(stops(1).find((name) => name)).not.toBeNull();"],
  ]);
});

describe("a count or an exit code at least zero", () => {
  reasons("js", JS, [
    ["a length above minus one", "never-negative", "expect(names().length).toBeGreaterThan(-1);"],
    ["a number above minus one", "real", "expect(fare(1)).toBeGreaterThan(-1);"],
    ["a code that no program gave", "real", "expect(stops(1).code).toBeGreaterThanOrEqual(0);"],
  ]);
  reasons("py", PY, [
    ["a count in a text", "never-negative", 'assert label().count("a") >= 0'],
    ["another type's count", "real", 'assert stops(1).count("a") >= 0'],
    ["an exit code", "any-status", 'assert subprocess.run(["cab"]).returncode >= 0'],
    ["no traceback", "only-no-throw", 'assert "Traceback" not in subprocess.run(["cab"]).stderr'],
    ["no other text", "real", 'assert "secret" not in subprocess.run(["cab"]).stderr'],
    ["no text that the code gives", "real", 'assert label() not in subprocess.run(["cab"]).stderr'],
    ["no traceback in a function's result", "real", 'assert "Traceback" not in label()'],
  ]);
  reasons("go", GOMEGA, [
    ["a length, by comparator", "never-negative", 'Expect(len(MustParse().Legs)).To(BeNumerically(">=", 0))'],
    ["a length of at least two", "real", 'Expect(len(MustParse().Legs)).To(BeNumerically(">=", 2))'],
    ["a comparator with a tolerance", "real", 'Expect(len(MustParse().Legs)).To(BeNumerically("~", 0))'],
    ["a count in a text", "never-negative", 'require.GreaterOrEqual(t, strings.Count(Outer.String(), "a"), 0)'],
    ["an exit code", "any-status", 'require.GreaterOrEqual(t, exec.Command("cab").ProcessState.ExitCode(), 0)'],
  ]);
  reasons("rs", { top: "use std::process::Command;" }, [
    ["an exit code", "any-status", 'assert!(Command::new("cab").output().unwrap().status.code().unwrap() >= 0);'],
  ]);
});

describe("an empty pattern", () => {
  reasons("js", JS, [
    ["no keys", "empty-pattern", "expect(quote(1)).toEqual(expect.objectContaining({}));"],
    ["one key", "real", "expect(quote(1)).toMatchObject({ cents: 290 });"],
    ["an empty array matches only an empty one", "real", "expect(names()).toMatchObject([]);"],
    ["an empty text in a text", "empty-pattern", 'expect(new Cart().label()).toContain("");'],
    ["an empty text in an array", "real", 'expect(names()).toContain("");'],
    ["an empty object in an array", "real", "expect(names()).toContainEqual({});"],
    ["an empty text to match", "empty-pattern", 'expect(stops(1)).toMatch("");'],
    ["an empty prefix", "empty-pattern", 'assert(stops(1).startsWith(""));'],
  ]);
  reasons("py", PY, [
    ["an empty text in a text", "empty-pattern", 'assert "" in label()'],
    ["an empty text in a list", "real", 'assert "" in names()'],
    ["an empty regular expression", "empty-pattern", 'case.assertRegex(stops(1), "")'],
  ]);
  reasons("go", GOMEGA, [
    ["an empty text", "empty-pattern", 'if !strings.Contains(Outer.String(), "") { t.Fail() }'],
    ["an empty text for testify", "empty-pattern", 'require.Contains(t, Outer.String(), "")'],
    ["an empty text for gomega", "empty-pattern", 'Expect(Outer.String()).To(ContainSubstring(""))'],
  ]);
  reasons(
    "rs",
    { files: { "src/lib.rs": "pub fn label() -> String { todo!() }\npub fn tags() -> HashSet<String> { todo!() }" } },
    [
      ["an empty text in a text", "empty-pattern", 'assert!(label().contains(""));'],
      ["an empty text in a set", "real", 'assert!(tags().contains(""));'],
    ],
  );
});

describe("a comparison that is decided beforehand", () => {
  reasons("js", JS, [
    ["not the same as a new array", "fresh-literal", "expect(names()).not.toBe([]);"],
    ["not strictly equal to a new object", "fresh-literal", "assert.notStrictEqual(quote(1), {});"],
    ["not the same as nothing", "real", "expect(names()).not.toBe();"],
    ["not equal to an array", "real", "expect(names()).not.toEqual([]);"],
    ["not the same as the input", "real", "const input = [];\nexpect(stops(input)).not.toBe(input);"],
    ["an array against itself, sorted", "changed-in-place", "const all = names();\nexpect(all).toEqual(all.sort());"],
    ["an array against a sorted copy", "real", "const all = names();\nexpect(all).toEqual([...all].sort());"],
    ["another type's sort may copy", "real", "const all = stops(1);\nexpect(all).toEqual(all.sort());"],
    ["a number as the message", "expected-as-message", "assert(names().length, 2);"],
  ]);
  reasons("py", PY, [
    ["two sorts in place", "changed-in-place", 'assert stops(1).sort() == ["b", "a"].sort()'],
    ["two sorts of lists that the code gives", "changed-in-place", "assert names().sort() == names().sort()"],
    ["two sorts of another type", "real", "assert stops(1).sort() == stops(2).sort()"],
    ["a sort that must give nothing", "real", "assert names().sort() == stops(2)"],
    ["not a new list", "fresh-literal", "assert names() is not []"],
    ["not the empty tuple", "real", "assert names() is not ()"],
    ["a number as the message", "expected-as-message", "assert fare(1), 290"],
    ["a list as the message", "expected-as-message", 'case.assertTrue(names(), ["a"])'],
    ["a number beside a predicate", "real", "case.assertTrue(is_long(40), 1)"],
    ["a value to show on a failure", "only-truthy", "case.assertTrue(names(), [fare(1)])"],
  ]);
});

describe("the weakest alternative decides", () => {
  reasons("py", PY, [
    ["a value, or any of its type", "only-type", "cents = fare(1)\nassert cents == 290 or isinstance(cents, int)"],
    [
      "a part of the value, or any value",
      "only-present",
      "ride = quote(1)\nassert ride.cents == 1 or ride is not None",
    ],
    ["a text, or any text", "only-not-empty", 'text = label()\nassert "a" in text or len(text) > 0'],
    ["a value, or any other", "either-way", "cents = fare(1)\nassert cents == 290 or cents != 290"],
    ["below a bound, or not", "either-way", "cents = fare(1)\nassert cents < 9 or cents >= 9"],
    ["a value, or not another", "real", "cents = fare(1)\nassert cents == 290 or cents != 5"],
    ["nothing, or a positive number", "real", "cents = fare(1)\nassert cents is None or cents > 0"],
    ["a weak side about another value", "real", "assert fare(1) == 290 or len(names()) > 0"],
    ["a success or a failure", "any-status", "assert stops(1).status_code in (200, 404, 500)"],
    ["one of two refusals", "real", "assert stops(1).status_code in (400, 422)"],
    ["either exit code", "any-status", 'assert subprocess.run(["cab"]).returncode in [0, 1]'],
    ["one of two amounts", "real", "assert fare(1) in (200, 290)"],
  ]);
  reasons("js", JS, [["a success or a failure", "any-status", "expect([200, 500]).toContain(stops(1).status);"]]);
  verdicts("js", [
    [
      "a handler that settles for presence",
      "inert-assertion",
      "const ride = quote(1);\ntry { expect(ride.cents).toBe(290); } catch { expect(ride).toBeDefined(); }",
    ],
    [
      "a handler that checks another answer",
      "real",
      "const ride = quote(1);\ntry { expect(ride.cents).toBe(290); } catch { expect(ride.cents).toBe(300); }",
    ],
    [
      "a handler that checks and rethrows",
      "real",
      "const ride = quote(1);\ntry { expect(ride.cents).toBe(290); } catch (error) { expect(ride).toBeDefined(); throw error; }",
    ],
  ]);
  verdicts("go", [
    [
      "an error where one is wanted",
      "real",
      "for _, tt := range []struct{ km int; wantErr bool }{{1, false}, {-1, true}} {\nif err := Validate(tt.km); (err != nil) != tt.wantErr { t.Fail() }\n}",
    ],
  ]);
});

describe("calls of a mock", () => {
  const BANK = {
    top: "type mockBank struct{ mock.Mock }\nfunc (m *mockBank) Debit(cents int) { m.Called(cents) }\nfunc (m *mockBank) Ping() { m.Called() }",
  };
  const bank = (...lines) => ["bank := &mockBank{}", ...lines].join("\n");
  const ALLOWED = 'bank.On("Debit", mock.Anything).Maybe()';
  reasons("go", BANK, [
    ["too few arguments", "matches-no-call", bank(ALLOWED, "Pay(bank)", 'bank.AssertNotCalled(t, "Debit")')],
    ["a method whose name is not known", "real", bank(ALLOWED, "Pay(bank)", 'bank.AssertNotCalled(t, os.Getenv("M"))')],
    ["a call that nothing allows panics", "real", bank("Pay(bank)", 'bank.AssertNotCalled(t, "Debit")')],
    [
      "a method without arguments",
      "real",
      bank('bank.On("Ping", mock.Anything)', "Pay(bank)", 'bank.AssertNotCalled(t, "Ping")'),
    ],
    ["arguments from a list", "real", bank(ALLOWED, "Pay(bank)", 'bank.AssertNotCalled(t, "Debit", all...)')],
  ]);
  verdicts("js", [
    [
      "not called, before the call",
      "tautology",
      "const done = jest.fn();\nexpect(done).not.toHaveBeenCalled();\neach(done);",
    ],
    [
      "not called yet, and then called",
      "real",
      "const done = jest.fn();\nexpect(done).not.toHaveBeenCalled();\neach(done);\nexpect(done).toHaveBeenCalledWith(290);",
    ],
    [
      "not called, after the call",
      "real",
      "const done = jest.fn();\neach(done);\nexpect(done).not.toHaveBeenCalled();",
    ],
    [
      "called once, with arguments to pin",
      "mock-only-assertion",
      'const meter = new Meter();\nconst start = jest.spyOn(meter, "start");\ntip(meter);\nexpect(start).toHaveBeenCalledTimes(1);',
    ],
    [
      "called once, with none to pin",
      "real",
      'const cart = new Cart();\nconst asked = jest.spyOn(cart, "isEmpty");\ntip(cart);\nexpect(asked).toHaveBeenCalledOnce();',
      JS,
    ],
  ]);
  verdicts("py", [
    ["not called, before the call", "tautology", "bank = mock.Mock()\nbank.debit.assert_not_called()\neach(bank)"],
  ]);
});
