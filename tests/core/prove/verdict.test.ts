import { describe, expect, it } from "vitest";
import { Schedule } from "../../../src/core/prove/schedule.js";
import { SURVIVED } from "../../../src/core/rules/prove/survived.js";
import {
  caseOf,
  FILE,
  HOLLOW,
  lineOf,
  obeying,
  outcomeOf,
  PINS,
  play,
  projectOf,
  reach,
  scheduleOf,
  testsOf,
} from "./support.js";

const NO_FIT = "inconclusive: no suitable mutation";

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

  it("judges a test that calls nothing itself by what its setup calls", async () => {
    expect(await outcomeOf(HOLLOW, [reach("total", ["wrong"], { caller: "setup" })])).toBe("survived: total wrong");
  });

  it.each([
    ["expect(order({}).lines[0].paid).toBeTruthy()", "survived: order wrong"],
    ["expect(order({}).isPaid).toBeTruthy(); expect(order({}).hasTax).toBeTruthy()", "survived: order wrong"],
    ["expect(order({}).lines.includes(1)).toBeTruthy()", "proven: order empty"],
  ])("takes an emptied result as proof only where more than truth is asked: %s", async (body, outcome) => {
    expect(await outcomeOf(body, [reach("order", ["wrong", "empty"])], { "order empty": "failed" })).toBe(outcome);
  });

  it.each([
    [{ claim: "greater", expected: "0" }, "survived"],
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
    expect(await outcomeOf(PINS, reaches)).toBe("survived: total wrong, order wrong, log skip");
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
      trials: plan.mutants.map((mutant) => ({ mutant, result: "timed-out", outOfMemory: true })),
    }));
    expect(lineOf(schedule.verdicts()[0])).toBe("inconclusive: used too much memory on broken code; see --max-memory");
  });

  it("needs to have seen all that the test ran", async () => {
    expect(await outcomeOf(HOLLOW, [], {}, { blind: "it forks" })).toBe(
      "inconclusive: it forks, which crucible cannot follow",
    );
  });

  it.each([
    [`expectTypeOf(total([1])).toEqualTypeOf<number>()`, "the compiler checks it"],
    ["expect(total([1])).not.toContain(1)", "it checks that something does not happen"],
    ["const before = total([2]); total([1]); expect(process.title).toBe(before)", "it may check that nothing changes"],
    [
      "total([1]); expect(globalThis.MAX_SIZE).toBe(total.length)",
      "it checks something that is not a function of the project",
    ],
    ["expect(order({}).coupon).toBe(undefined)", "it checks that something does not happen"],
    ["expect(order({}).constructor.name).toBe('Order')", "it checks something that is not a function of the project"],
    ["total([1]); expect(limits).toEqual({ most: 3 })", "it checks something that is not a function of the project"],
  ])("spares `%s`, which no such mutant could fail", async (body, why) => {
    expect(await outcomeOf(body.replace("<number>()", "(1)"), [reach("total")])).toBe(`${NO_FIT}: ${why}`);
  });

  it("spares a test that pins part of a value that has no wrong counterpart", async () => {
    const reaches = [reach("total", ["wrong"], { opaque: true })];
    expect(await outcomeOf(PINS, reaches)).toBe(`${NO_FIT}: there is no wrong value for what \`total\` gives`);
    expect(await outcomeOf(HOLLOW, reaches)).toBe("survived: total wrong");
  });

  it("spares a test with a real check when all of a function's mutants crashed", async () => {
    const reaches = [reach("order", ["wrong", "longer"]), reach("total")];
    expect(await outcomeOf(PINS, reaches, { "order wrong": "crashed", "order longer": "crashed" })).toBe(
      `${NO_FIT}: every wrong result of \`order\` crashed other code`,
    );
    expect(await outcomeOf(PINS, reaches, { "order wrong": "crashed" })).toBe("survived: total wrong, order longer");
  });

  it.each([
    ["present", "survived: total wrong"],
    ["type", `${NO_FIT}: it checks a class, and no mutant gave another`],
  ])("spares a test for a real check of a class, but not for a crash beside mere presence: %s", async (claim, line) => {
    const [test] = await testsOf(PINS);
    const typed = { ...test, checks: [{ ...test.checks[0], claim }] };
    const schedule = scheduleOf([typed], [caseOf(typed, [reach("order"), reach("total")])]);
    play(schedule, obeying({ "order wrong": "crashed" }));
    expect(lineOf(schedule.verdicts()[0])).toBe(line);
  });

  it("spares a test with a real check that missed only a dropped effect", async () => {
    expect(await outcomeOf(PINS, [reach("total", ["skip"])])).toBe(`${NO_FIT}: it may check that nothing changes`);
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

it.each([
  ["const MOST = 3;", "unreached: "],
  ['const MOST = require("./shop.js").limits.most;', NO_FIT],
])(
  "takes a name in capitals for the product's unless the test file gives it a value of its own: %s",
  async (line, start) => {
    const [test] = await testsOf("expect(process.exitCode).toBe(MOST)");
    const schedule = new Schedule(false);
    schedule.add(test, { status: "passed", cases: [caseOf(test)] }, { lines: [line], routes: [] });
    expect(lineOf(schedule.verdicts()[0])).toContain(start);
  },
);

it.each([
  [["total"], `${NO_FIT}: it checks something that is not a function of the project`],
  [["total", "order"], "survived: order wrong, total wrong"],
])("accuses a test of a field only if the function that made the object ran: %j", async (names, line) => {
  const body = '\nconst sum = total([1, 2]);\nconst made = order({ sum, name: "a" });\nexpect(made.name).toBe("a")';
  const [test] = await testsOf(body);
  const schedule = new Schedule(false);
  const cases = [
    caseOf(
      test,
      names.map((name) => reach(name)),
    ),
  ];
  schedule.add(test, { status: "passed", cases }, { lines: projectOf(body)[FILE].split("\n"), routes: [] });
  play(schedule, obeying());
  expect(lineOf(schedule.verdicts()[0])).toBe(line);
});

it.each([
  ["const RUNS = process.argv;", "survived"],
  ["const RUNS = total([2]);", "inconclusive"],
])(
  "accuses a test that checks only a constant of its own file, unless production code made it: %s",
  async (line, outcome) => {
    const [test] = await testsOf(PINS);
    const own = { ...test, checks: [{ ...test.checks[0], subject: "RUNS.length" }] };
    const schedule = new Schedule(false);
    schedule.add(own, { status: "passed", cases: [caseOf(own, [reach("total")])] }, { lines: [line], routes: [] });
    play(schedule, obeying());
    expect(schedule.verdicts()[0].outcome).toBe(outcome);
  },
);

describe("a check that may look at an effect, and not at the result", () => {
  const EFFECT = "\nconst cart = { lines: [] };\norder(cart);\nexpect(cart.paid).toBeTruthy()";
  const COPY = "\nconst cart = order({});\nconst text = JSON.stringify(cart);\nconst copy = JSON.parse(text);\n";
  const RESULT = "\nconst cart = await order({});\nexpect(cart.paid).toBeTruthy()";

  async function outcomeIn(body, results) {
    const [test] = await testsOf(body);
    const reaches = [reach("order", ["wrong", "skip"]), reach("isPaid", ["wrong", "empty"], { caller: "inside" })];
    const reading = { lines: projectOf(body)[FILE].split("\n"), routes: [] };
    const schedule = new Schedule(false);
    schedule.add(test, { status: "passed", cases: [caseOf(test, reaches)] }, reading);
    play(schedule, obeying(results));
    return lineOf(schedule.verdicts()[0]);
  }

  it.each([
    [EFFECT, { "isPaid wrong": "failed" }, "proven: isPaid wrong"],
    [EFFECT, { "isPaid empty": "failed" }, "survived: order wrong"],
    [EFFECT, { "order skip": "crashed" }, `${NO_FIT}: it may check an effect, and it crashed without that effect`],
    [`${COPY}expect(copy).toEqual(cart)`, {}, `${NO_FIT}: it compares two values that every mutant changes alike`],
    [`${COPY}expect(copy.name).toEqual("cart")`, {}, "survived: order wrong"],
    [`${COPY}const same = copy;\nexpect(copy).toEqual(same)`, {}, "survived: order wrong"],
    [RESULT, { "isPaid wrong": "failed" }, "survived: order wrong"],
    [RESULT, { "order skip": "crashed" }, "survived: order wrong"],
  ])("%j with %j", async (body, results, line) => {
    expect(await outcomeIn(body, results)).toBe(line);
  });
});

it.each([
  [PINS, `${NO_FIT}: it may check what a program does outside its functions`],
  [HOLLOW, "survived: total wrong"],
])("spares only a test with a real check if it starts a program: %s", async (body, line) => {
  expect(await outcomeOf(body, [reach("total")], {}, { program: true })).toBe(line);
});
