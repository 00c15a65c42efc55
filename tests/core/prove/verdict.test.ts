import { describe, expect, it } from "vitest";
import { SURVIVED } from "../../../src/core/rules/prove/survived.js";
import { UNREACHED } from "../../../src/core/rules/prove/unreached.js";
import {
  caseOf,
  HOLLOW,
  LOOSE,
  lineOf,
  obeying,
  outcomeOf,
  PINS,
  play,
  projectOf,
  reach,
  scheduleOf,
  testsIn,
  testsOf,
} from "./support.js";

const NO_FIT = "inconclusive: no suitable mutation";
const UNCHANGED = "no mutant changed the value that it checks";

describe("which mutants count", () => {
  it("proves a test by the first change that fails a check", async () => {
    expect(await outcomeOf(PINS, [reach("total", ["wrong", "longer"])], { "total longer": "failed" })).toBe(
      "proven: total longer",
    );
  });

  it("does not let a crash elsewhere make a hollow test look strong", async () => {
    expect(await outcomeOf(HOLLOW, [reach("order"), reach("total")], { "order wrong": "crashed" })).toBe(
      "survived: total wrong",
    );
  });

  it.each([
    ["an empty result", [reach("total", ["empty", "wrong"])], "total empty"],
    ["broken internals", [reach("total"), reach("add", ["wrong"], { caller: "inside" })], "add wrong"],
    ["broken setup", [reach("order", ["wrong"], { caller: "setup" }), reach("total")], "order wrong"],
    ["a broken constructor", [reach("Cart", ["wrong"], { constructs: true }), reach("total")], "Cart wrong"],
  ])("lets %s clear a test that pins a value, but not a hollow one", async (_what, reaches, noticed) => {
    expect(await outcomeOf(PINS, reaches, { [noticed]: "failed" })).toBe(`proven: ${noticed}`);
    expect(await outcomeOf(HOLLOW, reaches, { [noticed]: "failed" })).toBe("survived: total wrong");
  });

  it.each(["inside", "shared"])(
    "does not take a field for a function of the same name that runs %s",
    async (caller) => {
      const reaches = [reach("order"), reach("total", ["wrong"], { caller })];
      expect(await outcomeOf("expect(order({}).total).toBeTruthy()", reaches)).toBe("survived: order wrong");
    },
  );

  it("judges a test that calls nothing itself by what its setup calls", async () => {
    expect(await outcomeOf(HOLLOW, [reach("total", ["wrong"], { caller: "setup" })])).toBe("survived: total wrong");
  });

  it.each([
    ["expect(order({}).lines[0].paid).toBeTruthy()", "survived: order wrong"],
    ["expect(order({}).isPaid).toBeTruthy(); expect(order({}).hasTax).toBeTruthy()", "survived: order wrong"],
    ["expect(order({}).settle()).toBeTruthy()", "proven: order empty"],
    ["expect(order({}).lines.includes(1)).toBeTruthy()", "proven: order empty"],
  ])("takes an emptied result as proof only where more than truth is asked: %s", async (body, outcome) => {
    expect(await outcomeOf(body, [reach("order", ["wrong", "empty"])], { "order empty": "failed" })).toBe(outcome);
  });

  it.each([
    [{ claim: "greater", expected: "0" }, "survived"],
    [{ claim: "at-least", expected: "0" }, "survived"],
    [{ claim: "empty", negated: true }, "survived"],
    [{ claim: "contains", expected: undefined }, "survived"],
    [{ claim: "type", expected: undefined }, "survived"],
    [{ claim: "greater", expected: "2" }, "proven"],
  ])("does not prove a test by an emptied result if any other result would pass it: %j", async (check, outcome) => {
    const [test] = await testsOf(PINS);
    const changed = { ...test, checks: [{ ...test.checks[0], ...check }] };
    const schedule = scheduleOf([changed], [caseOf(changed, [reach("total", ["wrong", "empty"], { opaque: true })])]);
    play(schedule, obeying({ "total empty": "failed" }));
    const [verdict] = schedule.verdicts();
    expect([verdict.outcome, SURVIVED.detect([verdict]).detections.every(({ mild }) => mild)]).toEqual([outcome, true]);
  });

  it("shows a wrong value of the checked function first, and one miss for each function", async () => {
    const reaches = [reach("total", ["skip", "wrong"]), reach("log", ["skip"]), reach("order")];
    expect(await outcomeOf(LOOSE, reaches)).toBe("survived: total wrong, order wrong, log skip");
  });

  it("does not prove a test for mere presence by a dropped effect, which can take the value away", async () => {
    expect(await outcomeOf(HOLLOW, [reach("total", ["skip", "wrong"])], { "total skip": "failed" })).toBe(
      "survived: total wrong",
    );
  });

  it("names a change that the engine did not describe", async () => {
    const [test] = await testsOf(HOLLOW);
    const schedule = scheduleOf([test], [caseOf(test, [reach("total")])]);
    play(schedule, (plan) => ({ case: plan.case.id, trials: [{ mutant: plan.mutants[0], result: "passed" }] }));
    expect(lineOf(schedule.verdicts()[0])).toBe("survived: total was broken");
  });
});

describe("what an accusation needs", () => {
  it("needs to know what a real check reads", async () => {
    const [test] = await testsOf(LOOSE);
    const bare = { ...test, checks: [{ ...test.checks[0], terms: undefined }] };
    const schedule = scheduleOf([bare], [caseOf(bare, [reach("total")])]);
    play(schedule, obeying());
    expect(lineOf(schedule.verdicts()[0])).toBe(`${NO_FIT}: ${UNCHANGED}`);
  });

  it("needs a green run", async () => {
    expect(await outcomeOf(HOLLOW, [reach("total")], {}, { status: "failed", detail: "boom" })).toBe(
      "inconclusive: fails on unchanged code: boom",
    );
  });

  it("needs evidence that the test ran", async () => {
    const schedule = scheduleOf(await testsOf(HOLLOW), []);
    expect(lineOf(schedule.verdicts()[0])).toBe("inconclusive: did not run: its runner did not run it");
  });

  it("needs evidence that a mutant was reached", async () => {
    expect(await outcomeOf(HOLLOW, [reach("total")], { "total wrong": "unapplied" })).toBe(NO_FIT);
  });

  it("needs every mutant to have ended", async () => {
    const outcome = await outcomeOf(HOLLOW, [reach("total", ["wrong", "longer"])], { "total longer": "timed-out" });
    expect(outcome).toBe("inconclusive: timed out on broken code");
  });

  it("says so when the memory limit stopped a mutant", async () => {
    const [test] = await testsOf(HOLLOW);
    const schedule = scheduleOf([test], [caseOf(test, [reach("total")])]);
    play(schedule, (plan) => ({
      case: plan.case.id,
      trials: plan.mutants.map((mutant) => ({ mutant, result: "timed-out", exhausted: "memory" })),
    }));
    expect(lineOf(schedule.verdicts()[0])).toBe("inconclusive: used too much memory on broken code; see --max-memory");
  });

  it("needs to have seen all that the test ran", async () => {
    expect(await outcomeOf(HOLLOW, [], {}, { blind: "it forks" })).toBe(
      "inconclusive: it forks, which crucible cannot follow",
    );
  });

  it.each([
    [HOLLOW, "survived: total wrong"],
    [`${HOLLOW}; expect(process.exitCode).toBeDefined()`, "inconclusive: it forks, which crucible cannot follow"],
    ["total([1])", "inconclusive: it forks, which crucible cannot follow"],
  ])("can do without that if every check saw a wrong result: %s", async (body, line) => {
    expect(await outcomeOf(body, [reach("total", ["wrong", "skip"])], {}, { blind: "it forks" })).toBe(line);
  });

  it.each([
    [`expectTypeOf(total([1])).toEqualTypeOf<number>()`, "the compiler checks it"],
    ["expect(total([1])).not.toContain(1)", "it checks that something does not happen"],
    ["const before = total([2]); total([1]); expect(process.title).toBe(before)", UNCHANGED],
    ["total([1]); expect(globalThis.MAX_SIZE).toBe(3)", "it checks something that is not a function of the project"],
    ["const start = Date.now(); total([1]); expect(Date.now() - start).toBeLessThan(1000)", UNCHANGED],
    ["const home = process.cwd(); total([1]); expect(process.title).not.toBe(home)", UNCHANGED],
    ["const home = process.cwd(); total([1]); expect(process.title).not.toEqual(home)", UNCHANGED],
    ["expect(order({}).coupon).toBe(undefined)", "it checks that something does not happen"],
    ["expect(order({})).toBeInstanceOf(limits.Order)", "it checks a class, and no mutant gave another"],
    ["expect(order({}).constructor.name).toBe('Order')", UNCHANGED],
    ["expect(Object.keys(order({}))).toContain('cents')", UNCHANGED],
    ["const cart = {}; order(cart); total([1]); expect(cart.cents).toBeLessThan(9)", UNCHANGED],
    ["expect(total([1])).toBeLessThan(total([2]))", "it compares two values that every mutant changes alike"],
    ["total([1]); expect(limits).toEqual({ most: 3 })", "it checks something that is not a function of the project"],
  ])("spares `%s`, which no such mutant could fail", async (body, why) => {
    expect(await outcomeOf(body.replace("<number>()", "(1)"), [reach("total"), reach("order")])).toBe(
      `${NO_FIT}: ${why}`,
    );
  });

  it("spares a test with a real check of a value that has no wrong counterpart", async () => {
    const reaches = [reach("total", ["wrong"], { opaque: true })];
    expect(await outcomeOf(LOOSE, reaches)).toBe(`${NO_FIT}: there is no wrong value for what \`total\` gives`);
    expect(await outcomeOf(HOLLOW, reaches)).toBe("survived: total wrong");
  });

  it.each([
    [
      "expect(order(total([1])).cents).toBeLessThan(9)",
      `${NO_FIT}: every wrong result of \`order\` crashed other code`,
    ],
    ["expect(total(order({}))).toBeLessThan(9)", "survived: total wrong"],
    [
      "(await import('unlisted')).verify(total(order({})))",
      `${NO_FIT}: every wrong result of \`order\` crashed other code`,
    ],
  ])("spares a test if every mutant crashed of the function whose result it may check: %s", async (body, line) => {
    expect(await outcomeOf(body, [reach("order"), reach("total")], { "order wrong": "crashed" })).toBe(line);
  });

  it("spares a test with a real check that missed only a dropped effect", async () => {
    expect(await outcomeOf(LOOSE, [reach("total", ["skip"])])).toBe(`${NO_FIT}: ${UNCHANGED}`);
  });

  it.each([
    LOOSE,
    "expect([3, 4, 5]).toContain(total([1, 2]))",
    "const sum = total([1, 2]); const { most } = { most: sum }; expect(most).not.toBe(9)",
    "const sum = total([1, 2]); const same = sum; expect(sum).toEqual(same)",
    "const sum = total([1, 2]); if (sum === 3) expect(sum).toBe(3)",
  ])("accuses `%s`, which saw the wrong value and let it pass", async (body) => {
    expect(await outcomeOf(body, [reach("total")])).toBe("survived: total wrong");
  });

  it("accuses a test that only rules out one constant, whatever it reads", async () => {
    expect(await outcomeOf("total([1]); expect(process.pid).not.toBe(3)", [reach("total")])).toBe(
      "survived: total wrong",
    );
  });

  it.each([
    [{ "total swallow": "unapplied" }, `${NO_FIT}: no mutant took its error away`],
    [{}, "survived: total swallow, order wrong"],
  ])("accuses a test of an error only if the error was taken away: %j", async (results, line) => {
    const body = "expect(() => total(order({}))).toThrow('no lines')";
    expect(await outcomeOf(body, [reach("order"), reach("total", ["swallow"])], results)).toBe(line);
  });
});

describe("a test that calls no production function", () => {
  it("is unreached, whatever its file ran for other tests", async () => {
    expect(await outcomeOf("expect(1).toBe(1)", [reach("total", ["wrong"], { caller: "shared" })])).toBe("unreached: ");
  });

  it.each(["expect(limits).toEqual({ most: 3 })", "expect(process.env.HOME).toBe(globalThis.DEFAULT_HOME)"])(
    "is not accused for pinning a constant: %s",
    async (body) => {
      expect(await outcomeOf(body, [])).toBe(
        `${NO_FIT}: it uses production code, but calls no function that can be broken`,
      );
    },
  );

  it("can be cleared, but not accused, by what its file ran under another name", async () => {
    const [body, reaches] = [
      "expect(Math.max(Date.now(), 1)).toBe(3)",
      [reach("total", ["wrong"], { caller: "shared" })],
    ];
    expect(await outcomeOf(body, reaches, { "total wrong": "failed" })).toBe("proven: total wrong");
    expect(await outcomeOf(body, reaches)).toMatch(/^inconclusive: no suitable mutation/);
  });

  it("is not accused when it checks what a module does as it loads", async () => {
    const body = "expect(process.exitCode).toBe(3)";
    expect(await outcomeOf(body, [], {}, { touches: true })).toMatch(/^inconclusive: no suitable mutation/);
    expect(await outcomeOf(body, [])).toBe("unreached: ");
  });

  it("is unreached when it has a check with no expected value", async () => {
    expect(await outcomeOf("expect(Date.now()).toBeDefined()", [])).toBe("unreached: ");
  });
});

const go = (body, name = "TestIt(t *testing.T)") => ({
  "go.mod": "module shop\n",
  "shop.go": 'package shop\nconst most = 3\nfunc label() string { return "a" }\n',
  "shop_test.go": `package shop\nimport ("fmt"; "os"; "testing"; "github.com/stretchr/testify/assert")\nfunc ${name} {\n${body}\n}\n`,
});

it.each([
  ["most", NO_FIT],
  ["os.Getpid()", "unreached: "],
])("does not call a test unreached if its table holds a constant of the product: %s", async (cell, start) => {
  const body = `for _, row := range []struct{ got, want int }{{${cell}, 3}} {\nassert.Equal(t, row.want, row.got)\n}`;
  expect(await outcomeOf(go(body), [])).toContain(start);
});

it("takes a check against the type of an empty string for one that any string passes", async () => {
  expect(await outcomeOf(go('assert.IsType(t, "", label())'), [reach("label")])).toBe("survived: label wrong");
});

it.each([
  ["ExampleLabel()", 'fmt.Println("a")\n// Output: a', true],
  ["TestLabel(t *testing.T)", "assert.Equal(t, 1, os.Getpid())", undefined],
])("only warns of a Go example that runs no production code: %s", async (name, body, mild) => {
  const [test] = await testsIn(go(body, name));
  const { detections } = UNREACHED.detect(scheduleOf([test], [caseOf(test)]).verdicts());
  expect(detections.map((found) => found.mild)).toEqual([mild]);
});

it.each([
  [[reach("total")], `${NO_FIT}: it checks something that is not a function of the project`],
  [[reach("total"), reach("order")], "survived: order wrong, total wrong"],
  [[reach("order.__init__", ["wrong"], { constructs: true })], "survived: order.__init__ wrong"],
])("accuses a test of a field only if the function that made the object ran: %#", async (reaches, line) => {
  const body = "total([1, 2]); const made = order({ cents: 3 }); expect(made.cents).toBeLessThan(9)";
  expect(await outcomeOf(body, reaches)).toBe(line);
});

describe("a check that may look at an effect, and not at the result", () => {
  const EFFECT = "const cart = { lines: [] }; order(cart); expect(cart.paid).toBeTruthy()";
  const RESULT = "const cart = await order({}); expect(cart.paid).toBeTruthy()";

  it.each([
    [EFFECT, { "isPaid wrong": "failed" }, "proven: isPaid wrong"],
    [EFFECT, { "isPaid empty": "failed" }, `${NO_FIT}: ${UNCHANGED}`],
    [RESULT, { "isPaid wrong": "failed" }, "survived: order wrong"],
    [RESULT, { "order skip": "crashed" }, "survived: order wrong"],
  ])("%j with %j", async (body, results, line) => {
    const reaches = [reach("order", ["wrong", "skip"]), reach("isPaid", ["wrong", "empty"], { caller: "inside" })];
    expect(await outcomeOf(body, reaches, results)).toBe(line);
  });
});

it.each([
  ['if text == "no" { assert_eq!(text.len(), 2); }', "survived: Refusal::fmt wrong"],
  ["assert_eq!(text.len(), 2);", `${NO_FIT}: ${UNCHANGED}`],
])("knows a formatter by its type, and an exact check that a wrong value goes around: %s", async (check, line) => {
  const project = {
    "Cargo.toml": '[package]\nname = "shop"\nedition = "2021"\n',
    "src/lib.rs": "pub enum Refusal { Empty }",
    "tests/it.rs": `#[test]\nfn it() {\nlet text = shop::Refusal::Empty.to_string();\n${check}\n}`,
  };
  expect(await outcomeOf(project, [reach("Refusal::fmt")])).toBe(line);
});

it.each([
  ["pathlib.Path(__file__).stat().st_size", "survived: total wrong"],
  ["sys.modules['shop'].__version__", `${NO_FIT}: it checks something that is not a function of the project`],
])("takes a module's special attribute for the project's, but not the test's own path: %s", async (subject, line) => {
  const project = {
    "shop.py": "def total(a):\n    return sum(a)\n",
    "test_shop.py": `import pathlib, sys\nfrom shop import total\ndef test_it():\n    total([1])\n    assert ${subject} != 3\n`,
  };
  expect(await outcomeOf(project, [reach("total")])).toBe(line);
});

it.each([
  ["expect(total([1, 2])).not.toBe(0)", "survived: total wrong, order wrong"],
  ["expect(order({}).status).not.toBe(0)", "proven: total empty"],
])(
  "takes `%s` for no more than a check that a result is above zero, unless it may be an exit status",
  async (body, line) => {
    const reaches = [reach("order"), reach("total", ["wrong", "empty"])];
    expect(await outcomeOf(body, reaches, { "total empty": "failed" })).toBe(line);
  },
);

it("does not call a modest test of a production constant unreached", async () => {
  expect(await outcomeOf("expect(limits.most).toBeGreaterThan(0)", [])).toContain(NO_FIT);
  const project = {
    "Cargo.toml": '[package]\nname = "shop"\n',
    "src/lib.rs": 'pub const WORDS: &[&str] = &["a"];',
    "tests/a.rs": "use shop::WORDS;\n#[test]\nfn has_words() { assert!(!WORDS.is_empty()); }",
  };
  expect(await outcomeOf(project, [])).toContain(NO_FIT);
});

it.each([
  ["expect(total([1, 2])).toMatch(/.*/)", "survived: total wrong"],
  ["expect(total([1, 2]).name).toMatch(/.*/)", `${NO_FIT}: ${UNCHANGED}`],
  ['expect(total([1, 2])).toContain("a")', `${NO_FIT}: ${UNCHANGED}`],
])("knows whether a pattern has let a wrong result pass in `%s`", async (body, line) => {
  expect(await outcomeOf(body, [reach("total")])).toBe(line);
});

it("accuses a test that only asks for the truth of the object which a function hands back", async () => {
  const project = {
    "shop.py": "def tag(response):\n    response.tagged = True\n    return response\n",
    "test_shop.py": "import io\nfrom shop import tag\ndef test_it():\n    assert tag(io.StringIO())\n",
  };
  expect(await outcomeOf(project, [reach("tag", ["skip"])])).toBe("survived: tag skip");
});

it("knows which function a default import is", async () => {
  const project = {
    "shop.js": "const total = (a) => a[0] + a[1]; export default total;",
    "a.test.js":
      'import { expect, it } from "vitest"; import sum from "./shop.js"; it("a", () => { expect(sum([1])).toBeLessThan(9e9); });',
  };
  expect(await outcomeOf(project, [reach("total")])).toBe("survived: total wrong");
});

it("takes a check that a result is not `{}` for one that it is not empty", async () => {
  expect(
    await outcomeOf("expect(order({})).not.toEqual({})", [reach("order", ["wrong", "empty"])], {
      "order empty": "failed",
    }),
  ).toBe("survived: order wrong");
});

describe("a test that the audit accepts, but that says little", () => {
  /** Every precise mutant passes, and the coarse one fails. */
  async function judged(body, results = { "total empty": "failed" }, operators = ["wrong", "empty"], more = {}) {
    const [test] = await (typeof body === "string" ? testsOf(body) : testsIn(body));
    const schedule = scheduleOf([test], [caseOf(test, [reach("total", operators, more)])]);
    play(schedule, obeying(results));
    const [verdict] = schedule.verdicts();
    return SURVIVED.detect([verdict]).detections.map(({ mild }) => (mild ? "warning" : "error"))[0] ?? verdict.outcome;
  }
  const python = (line) => ({
    "shop.py": "class Sum: pass\ndef total(a):\n    return a.sum()\n",
    "test_shop.py": `import math\nfrom decimal import Decimal\nfrom shop import Sum, total\ndef test_it():\n    ${line}\n`,
  });
  const rust = (body) => ({
    "Cargo.toml": '[package]\nname = "shop"\nedition = "2021"\n',
    "src/lib.rs":
      "pub struct Sum { pub name: String, pub cents: u8 }\npub fn total(n: u8) -> Result<Sum, ()> { todo!() }",
    "tests/it.rs": `use shop::*;\n#[test]\nfn it() {\n${body}\n}\n#[test]\nfn refuses() { assert!(total(0).is_err()); }`,
  });

  it.each([
    ["expect(total([1])).not.toBeNaN()", "expect(total([1])).toBeNaN()"],
    ["expect(Number.isFinite(total([1]))).toBe(true)", "expect(Number.isFinite(total([1]))).toBe(false)"],
    ["expect(total([1])).toBeGreaterThan(-1)", "expect(total([1])).toBeGreaterThan(1)"],
    ["expect(total([1])).toBeGreaterThanOrEqual(1)", "expect(total([1])).toBeGreaterThanOrEqual(2)"],
    ["expect(total([1]).id).not.toBe(0)", "expect(total([1]).exitCode).not.toBe(0)"],
    ["expect(total([1]).id).toBeGreaterThan(0)", "expect(total([1]).errors.length).toBeGreaterThan(0)"],
    ["expect(total([1])).not.toEqual([])", "expect(total([1])).not.toBe(false)"],
    [
      "expect(total([1])).toEqual({ id: expect.any(Number) })",
      "expect(total([1])).toEqual({ id: expect.any(Number), tags: [] })",
    ],
    [
      "expect(total([1])).toMatchObject({ id: expect.any(Number) })",
      'expect(total([1])).toMatchObject({ id: expect.any(Number), name: "" })',
    ],
    [python('assert total([1]) not in (None, "")'), python('assert total([1]) not in (None, "a")')],
    [python("assert not math.isnan(total([1]))"), python("assert math.isnan(total([1]))")],
    [python("assert total([1]).cents >= 0.0"), python("assert total([1]).errors")],
    [rust("assert!(!total(1).unwrap().name.is_empty());"), rust("assert!(total(1).is_ok());")],
  ])("is not proven by an emptied result in %j, as %j is", async (weak, sound) => {
    expect([await judged(weak), await judged(sound)]).toEqual(["warning", "proven"]);
  });

  it.each([["expect(total([1])).toBeInstanceOf(Date)"], [python("assert isinstance(total([1]), Decimal)")]])(
    "is proven by another class in %j, since choosing it may be the behaviour",
    async (body) => {
      expect(await judged(body)).toBe("proven");
    },
  );

  it.each([
    ["toBeLessThanOrEqual(1)", "passed", "survived: clear skip"],
    ["toBeLessThan(1)", "failed", "proven: clear skip"],
    ["toBe(0)", "passed", "proven: size wrong"],
  ])("lets only the act decide a bound on its effect: %s", async (matcher, skipped, outcome) => {
    const body = `const cart = order({}); cart.clear(); expect(cart.size()).${matcher}`;
    const results = { "size wrong": "failed", "clear skip": skipped };
    expect(await outcomeOf(body, [reach("clear", ["skip"]), reach("size")], results)).toBe(outcome);
  });

  it.each([
    ["const out = []; total(out); expect(out.length).toBeLessThan(9)", "warning"],
    ["const start = Date.now(); total([]); expect(Date.now() - start).toBeLessThan(9)", "inconclusive"],
  ])("takes a bound on an argument for one on the effect: %s", async (body, outcome) => {
    expect(await judged(body, {}, ["skip"])).toBe(outcome);
  });

  it("is not proven by an extra field, if it lists only the fields' types", async () => {
    const body = "expect(total([1])).toEqual({ id: expect.any(Number) })";
    expect(await judged(body, { "total longer": "failed" }, ["wrong", "longer"])).toBe("warning");
  });

  it.each([
    [rust("if let Ok(sum) = total(1) { assert_eq!(sum.cents, 3); }"), ["wrong", "empty", "fail"], "warning"],
    ["const sum = total([1]); if (sum) expect(sum).toBe(3)", ["wrong", "empty"], "warning"],
    ["const sum = total([1]); if (sum) expect(sum).toBe(3)", ["wrong"], "proven"],
    ["expect(total([1])).toBe(3)", ["wrong", "empty"], "proven"],
  ])("is not proven by a wrong result if it passes with none: %j under %j", async (body, operators, outcome) => {
    expect(await judged(body, { "total wrong": "failed" }, operators)).toBe(outcome);
  });

  it.each([
    ["if err := c.Remove(); err != nil { t.Fatal(err) }", "survived: Remove skip"],
    ["c.Remove()\nif c.Size != 0 { t.Fail() }", "proven: Add skip"],
  ])("takes an error that broken setup causes for a crash: %s", async (last, outcome) => {
    const project = {
      "go.mod": "module shop\n",
      "shop.go": `package shop\ntype Cart struct{ Size int }\nfunc (c *Cart) Add() { c.Size++ }
        func (c *Cart) Remove() error { c.Size--\nreturn check(c) }`,
      "shop_test.go": `package shop\nimport "testing"\nfunc TestIt(t *testing.T) {\nc := &Cart{}\nc.Add()\n${last}\n}`,
    };
    const reaches = [reach("Add", ["skip"]), reach("Remove", ["skip"])];
    expect(await outcomeOf(project, reaches, { "Add skip": "failed" })).toBe(outcome);
  });

  it.each([
    ['if err != nil && !strings.Contains(err.Error(), "none") { t.Fail() }', "warning"],
    ['if err == nil || !strings.Contains(err.Error(), "none") { t.Fail() }', "proven"],
  ])("is proven by another error only if it demands one: %s", async (last, outcome) => {
    const project = {
      "go.mod": "module shop\n",
      "shop.go": "package shop\nfunc total(n int) (string, error) { return label(n) }\n",
      "shop_test.go": `package shop\nimport ("strings"; "testing")\nfunc TestIt(t *testing.T) {\n_, err := total(0)\n${last}\n}`,
    };
    expect(await judged(project, { "total reword": "failed" }, ["swallow", "reword"])).toBe(outcome);
  });

  it("shows the last call first, where there is no check", async () => {
    const reaches = [reach("order"), reach("total", ["skip"])];
    expect(await outcomeOf("total(order([1]))", reaches)).toBe("survived: total skip, order wrong");
  });

  it("only warns of a check for the truth of a result that holds something opaque", async () => {
    const body = python("assert total([1])");
    expect([await judged(body, {}, ["wrong"], { opaque: true }), await judged(body, {})]).toEqual(["warning", "error"]);
  });

  it("only warns, as the audit does, where a check of a type is followed by one that the result is not empty", async () => {
    const project = (more) => ({
      ...projectOf(`const lines = total("a,b"); expect(Array.isArray(lines)).toBe(true); ${more}`),
      "shop.js": "export function total(text) { return [text, text]; }",
    });
    const filled = project("expect(lines.length).toBeGreaterThan(0)");
    expect([await judged(filled), await judged(project(""))]).toEqual(["warning", "error"]);
  });

  it("takes Go's check of an error for a guard, if the test goes on to the value", async () => {
    const project = (last) => ({
      "go.mod": "module shop\n",
      "shop.go": "package shop\nfunc total(n int) (string, error) { return label(n) }\n",
      "shop_test.go": `package shop\nimport "testing"\nfunc TestIt(t *testing.T) {
        text, err := total(1)\nif err != nil { t.Fatal(err) }\n${last}\n}
        func TestRefuses(t *testing.T) {\nif _, err := total(0); err == nil { t.Fail() }\n}`,
    });
    expect(await judged(project('if text == "" { t.Fail() }'))).toBe("warning");
    expect(await judged(project('if text != "a" { t.Fail() }'))).toBe("proven");
  });

  it.each([
    ['const sum = total([1]); sum.name = "a"; expect(sum.name).toBe("a")', "warning"],
    ['const sum = total([1]); sum.name = "a"; sum.settle(); expect(sum.name).toBe("a")', "inconclusive"],
    ['const sum = total([1]); expect(sum.name).toBe("a")', "inconclusive"],
    [python("r = total([1]); assert sorted(r) == sorted(r)"), "warning"],
    [python("r = total([1]); assert sorted(r) == r"), "inconclusive"],
    [rust("let n = total(1).unwrap().name.len(); assert_eq!(n, n);"), "warning"],
  ])("tells a value that is compared with itself from one that must stay as it is: %j", async (body, outcome) => {
    expect(await judged(body, {})).toBe(outcome);
  });

  it.each([
    ['try { total([]) } catch (e) { expect(e.message).toBe("none") }', "warning"],
    ['let e; try { total([]) } catch (caught) { e = caught } expect(!e || e.message === "none").toBe(true)', "warning"],
    ['expect(() => total([])).toThrow("none")', "proven"],
  ])("is not proven by another error if it passes with none: %s", async (body, outcome) => {
    expect(await judged(body, { "total reword": "failed" }, ["swallow", "reword"])).toBe(outcome);
  });
});
