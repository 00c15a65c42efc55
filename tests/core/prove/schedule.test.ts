import { describe, expect, it } from "vitest";
import { Schedule } from "../../../src/core/prove/schedule.js";
import { mergeFunctions } from "../../../src/core/prove/sweep.js";
import { caseOf, HOLLOW, lineOf, obeying, PINS, play, reach, scheduleOf, testsOf } from "./support.js";

async function single(body, reaches, isolated = false) {
  const [test] = await testsOf(body);
  return scheduleOf([test], [caseOf(test, reaches, { id: "a" })], isolated);
}

const verdictOf = (schedule) => lineOf(schedule.verdicts()[0]);

describe("rounds", () => {
  it("gives each test its own mutants in one round, the last call first", async () => {
    const tests = await testsOf(PINS, HOLLOW);
    const cases = [
      caseOf(tests[0], [reach("order"), reach("total", ["wrong", "longer"])]),
      caseOf(tests[1], [reach("order")]),
    ];
    expect(play(scheduleOf(tests, cases), obeying({ "total wrong": "failed" }))).toEqual([
      "warm: test 0 [total wrong,order wrong,total longer] test 1 [order wrong]",
    ]);
  });

  it("proves a parametrised test by any one of its cases, and says which test an attempt was for", async () => {
    const [test] = await testsOf(PINS);
    const schedule = scheduleOf(
      [test],
      ["a", "b"].map((id) => caseOf(test, [reach("total")], { id })),
    );
    play(schedule, (plan, mode) =>
      plan.case.id === "b" ? obeying({ "total wrong": "failed" })(plan, mode) : undefined,
    );
    expect(verdictOf(schedule)).toBe("proven: total wrong");
    expect(schedule.testOf({ case: "b", trials: [] })).toBe(test);
  });

  it("tries a missed dropped effect again in a new process, where no earlier run hides it", async () => {
    const schedule = await single(PINS, [reach("save", ["skip"])]);
    expect(play(schedule, obeying({ "fresh save skip": "failed" }))).toEqual([
      "warm: a [save skip]",
      "fresh: a [save skip]",
      "fresh: a [save skip]",
    ]);
    expect(verdictOf(schedule)).toBe("proven: save skip");
  });

  it("keeps the miss when the new process cannot apply the mutant", async () => {
    const schedule = await single(HOLLOW, [reach("save", ["skip"])]);
    play(schedule, obeying({ "fresh save skip": "unapplied" }));
    expect(verdictOf(schedule)).toBe("survived: save skip");
  });

  it("starts no process for a mutant that needs an earlier run in it", async () => {
    const mutants = [{ function: "save", operator: "skip", effect: true, replays: true }];
    const schedule = await single(HOLLOW, [reach("save", [], { mutants })]);
    expect(play(schedule, obeying())).toEqual(["warm: a [save skip]"]);
  });

  it("needs no second try when every trial has its own process", async () => {
    expect(play(await single(HOLLOW, [reach("save", ["skip"])], true), obeying())).toEqual(["warm: a [save skip]"]);
  });

  it("breaks what a file computes for all its tests from before it loads, one mutant a round", async () => {
    const tests = await testsOf(PINS, PINS, PINS);
    const shared = (name) => [reach(name, ["wrong"], { caller: "shared" })];
    const schedule = scheduleOf(
      tests,
      ["total", "order", "total"].map((name, at) => caseOf(tests[at], shared(name))),
    );
    expect(play(schedule, obeying())).toEqual([
      "early: test 0 [total wrong] test 2 [total wrong]",
      "early: test 1 [order wrong]",
    ]);
  });

  it("reports a test as the time budget ran out until all its trials are in", async () => {
    const schedule = await single(HOLLOW, [reach("save", ["skip"])]);
    const round = schedule.next();
    schedule.record(round, [], false);
    schedule.record(round, [], false);
    expect(verdictOf(schedule)).toBe("inconclusive: the time budget ran out");
    schedule.record(round, [obeying()(round.plans[0], "warm")], true);
    expect(verdictOf(schedule)).toBe("inconclusive: the time budget ran out");
  });
});

describe("tests that misbehave", () => {
  const redWhenWarm = (red, results) => (plan, mode) => ({
    ...obeying(results)(plan, mode),
    red: mode === "warm" ? red : undefined,
  });

  it("gives a test that cannot be repeated a new process for each mutant, and discards its warm failure", async () => {
    const schedule = await single(HOLLOW, [reach("total", ["wrong", "longer"])]);
    expect(play(schedule, redWhenWarm("after", { "warm total wrong": "failed" })).slice(1)).toEqual([
      "fresh: a []",
      "fresh: a []",
      "fresh: a [total wrong]",
      "fresh: a [total longer]",
    ]);
    expect(verdictOf(schedule)).toBe("survived: total wrong");
  });

  it("takes no proof from a failure that does not come again", async () => {
    const schedule = await single(HOLLOW, [reach("total")]);
    const results = ["failed", "passed"];
    const byChance = (plan) => ({ case: "a", trials: [{ mutant: plan.mutants[0], result: results.shift() }] });
    expect(play(schedule, byChance)).toEqual(["warm: a [total wrong]", "warm: a [total wrong]"]);
    expect(verdictOf(schedule)).toBe("survived: total was broken");
  });

  it.each([
    [PINS, "inconclusive: it failed on broken code, but not in one of its own assertions"],
    [HOLLOW, "survived: total longer"],
  ])("judges `%s` when something else than its check failed", async (body, verdict) => {
    const schedule = await single(body, [reach("total", ["wrong", "longer"])]);
    play(schedule, ({ mutants: [wrong, longer] }) => ({
      case: "a",
      trials: [
        { mutant: wrong, result: "crashed", stray: true },
        { mutant: longer, result: "passed", change: "longer" },
      ],
    }));
    expect(verdictOf(schedule)).toBe(verdict);
  });

  it("calls a test flaky when it fails with no mutant in a new process", async () => {
    const schedule = await single(HOLLOW, [reach("total")]);
    play(schedule, (plan) => ({ case: plan.case.id, trials: [], red: "before" }));
    expect(verdictOf(schedule)).toBe("inconclusive: flaky: it passed, then failed on the same code");
  });

  it("keeps a test warm that only failed after another had left a mess", async () => {
    const tests = await testsOf(PINS, PINS);
    const schedule = scheduleOf(
      tests,
      tests.map((test) => caseOf(test, [reach("total")])),
    );
    const mess = [
      { case: "test 0", trials: [], red: "after" },
      { case: "test 1", trials: [], red: "before" },
    ];
    schedule.record(schedule.next(), mess, true);
    expect(play(schedule, obeying()).slice(2)).toEqual(["warm: test 1 [total wrong]", "fresh: test 0 [total wrong]"]);
  });

  it("gives up on a runner that will not run the test again", async () => {
    const schedule = await single(HOLLOW, [reach("total")]);
    expect(play(schedule, (plan) => ({ case: plan.case.id, trials: [] }))).toHaveLength(2);
    expect(verdictOf(schedule)).toBe("inconclusive: did not run: its runner did not run it a second time");
  });

  it("stops after three time-outs", async () => {
    const schedule = await single(HOLLOW, [reach("total", ["a", "b", "c", "d"])]);
    const hang = (plan) => ({ case: plan.case.id, trials: [{ mutant: plan.mutants[0], result: "timed-out" }] });
    expect(play(schedule, hang)).toHaveLength(3);
    expect(verdictOf(schedule)).toBe("inconclusive: timed out on broken code");
  });

  it("comes to an end when a runner lists one case twice", async () => {
    const [test] = await testsOf(HOLLOW);
    const schedule = scheduleOf([test], [caseOf(test, [reach("total")]), caseOf(test, [reach("total")])]);
    const round = schedule.next();
    schedule.record(
      round,
      round.plans.map((plan) => obeying()(plan, round.mode)),
      true,
    );
    expect(schedule.next()).toBeUndefined();
  });

  it.each([
    [PINS, /^inconclusive: timed out: it needs a new process for each mutant/],
    [HOLLOW, /^survived: total wrong 0/],
  ])("bounds the processes started for one test, and then accuses only a suspect: %s", async (body, verdict) => {
    const operators = Array.from({ length: 30 }, (_, at) => `wrong ${at}`);
    const schedule = await single(body, [reach("total", operators, { caller: "shared" })]);
    expect(play(schedule, obeying())).toHaveLength(24);
    expect(verdictOf(schedule)).toMatch(verdict);
  });
});

describe("functions that nothing notices", () => {
  const inside = (name, more = {}) => reach(name, ["wrong"], { caller: "inside", ...more });

  async function sweep(reachesOfEach, results, more = {}) {
    const tests = await testsOf(...reachesOfEach.map(() => PINS));
    const schedule = scheduleOf(
      tests,
      tests.map((test, at) => caseOf(test, [reach("total"), ...reachesOfEach[at]], more)),
    );
    const answer = (plan, mode) => obeying({ "total wrong": "failed", ...results[plan.case.id] })(plan, mode);
    play(schedule, answer);
    play(schedule, answer, () => schedule.nextSweep());
    return mergeFunctions(schedule.findings().map(({ verdict }) => verdict))
      .filter(({ name }) => name !== "total")
      .map(({ name, status, tests }) => `${name} ${status} ${tests}`);
  }

  it("lists one only after every test that runs it has missed, and never a nameless callback", async () => {
    const each = [inside("log"), inside("tax"), inside("")];
    expect(await sweep([each, each, each], { "test 2": { "tax wrong": "crashed" } })).toEqual([
      "log unnoticed 3",
      "tax noticed 3",
    ]);
  });

  it("searches only the changed functions with --since, and tries their edits in the first round", async () => {
    const [test] = await testsOf(PINS);
    const schedule = new Schedule(false, ({ name }) => name === "tax");
    const item = caseOf(test, [reach("total"), inside("log"), inside("tax")], { edits: [inside("|0")] });
    schedule.add(test, { status: "passed", cases: [item] });
    expect(schedule.next().plans[0].extras.map((mutant) => mutant.function)).toEqual(["tax", "|0"]);
  });

  it("leaves one unsettled when its tests are too slow to try them all", async () => {
    expect(await sweep([[inside("log")], [inside("log")]], {}, { milliseconds: 6000 })).toEqual(["log unsettled 2"]);
  });

  it("leaves one unsettled whose result has no wrong counterpart", async () => {
    expect(await sweep([[inside("log", { opaque: true })]], {})).toEqual(["log unsettled 1"]);
  });

  it("lets any suite or shard clear a function, and needs all to condemn it", () => {
    const found = (line, status) => ({ file: "a.js", line, column: 1, name: "f", status, tests: 1 });
    const parts = ["noticed", "unsettled", "unnoticed"].flatMap((status, line) => [
      found(line, "unnoticed"),
      found(line, status),
    ]);
    expect(mergeFunctions(parts).map(({ status, tests }) => `${status} ${tests}`)).toEqual([
      "noticed 2",
      "unsettled 2",
      "unnoticed 2",
    ]);
  });
});

it("asks for several failures at once after one that lay in no check, to spare starts of the runner", async () => {
  const [test] = await testsOf(PINS);
  const schedule = scheduleOf([test], [caseOf(test, [reach("total", ["wrong", "longer"])])]);
  const round = schedule.next();
  const [{ mutants, wanted }] = round.plans;
  schedule.record(round, [{ case: test.name, trials: [{ mutant: mutants[0], result: "crashed", stray: true }] }], true);
  expect([wanted, schedule.next().plans[0].wanted]).toEqual([1, 9]);
});

it("starts a process for only two mutants of what a file ran for other tests", async () => {
  const [test] = await testsOf(PINS);
  const shared = reach("order", ["wrong", "longer", "empty", "skip"], { caller: "shared" });
  const rounds = play(scheduleOf([test], [caseOf(test, [shared])]), obeying());
  expect(rounds).toEqual(["early: test 0 [order wrong]", "early: test 0 [order skip]"]);
});

describe("a slow test that reaches many functions", () => {
  const many = (caller) => Array.from({ length: 100 }, (_, at) => reach(`step${at}`, ["wrong"], { caller }));

  it.each([
    [PINS, "inside", "inconclusive: timed out: it is too slow to be run with every mutant"],
    [HOLLOW, "test", "survived: total wrong, step99 wrong, step98 wrong"],
  ])("meets only some of their mutants: %s", async (body, caller, line) => {
    const [test] = await testsOf(body);
    const schedule = scheduleOf(
      [test],
      [caseOf(test, [...many(caller), reach("total")], { milliseconds: 1000 })],
      true,
    );
    play(schedule, obeying());
    const [verdict] = schedule.verdicts();
    expect(lineOf(verdict)).toBe(line);
    expect(verdict.trials).toBeLessThan(40);
  });
});
