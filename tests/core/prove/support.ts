import { resultsOf } from "../../../src/core/prove/match.js";
import { Schedule } from "../../../src/core/prove/schedule.js";
import { gatherFacts } from "../../../src/engine/pipeline/gather.js";
import { memorySnapshot } from "../../../src/repo/snapshot/memory.js";

export const FILE = "shop.test.js";
export const PINS = "expect(total([1, 2])).toBe(3)";
/** The audit accepts it, but most wrong values pass. */
export const LOOSE = "expect(total([1, 2])).toBeLessThan(9e9)";
export const HOLLOW = "expect(total([1, 2])).toBeDefined()";

export function projectOf(...bodies) {
  const tests = bodies.map((body, at) => `it("test ${at}", async () => { ${body}; });`);
  return {
    "package.json": '{ "devDependencies": { "vitest": "4" } }',
    "shop.js":
      "export const limits = { most: 3 }; export const total = (a) => a[0] + a[1]; export const order = (a) => ({ ...a });",
    [FILE]: [
      'import { expect, expectTypeOf, it } from "vitest"; import { limits, order, total } from "./shop.js";',
      ...tests,
    ].join("\n"),
  };
}

/** The facts of one test for each body, the first on line 2. */
export function testsOf(...bodies) {
  return testsIn(projectOf(...bodies));
}

export async function testsIn(project) {
  return (await gatherFacts(memorySnapshot(project), { compared: true })).tests;
}

/** A function that a case reaches. The operator `empty` is blunt, and `skip` drops effects. */
export function reach(name, operators = ["wrong"], more = {}) {
  return {
    function: { id: name, name, file: "shop.js", line: name.length, column: name.charCodeAt(0) },
    caller: "test",
    mutants: operators.map((operator) => ({
      function: name,
      operator,
      blunt: operator === "empty",
      effect: operator === "skip",
    })),
    ...more,
  };
}

export function caseOf(test, reaches = [], more = {}) {
  const { name, location } = test;
  return {
    id: name,
    file: location.file,
    name,
    sites: [location],
    status: "passed",
    milliseconds: 1,
    reaches,
    ...more,
  };
}

export function scheduleOf(tests, cases, isolated = false) {
  const schedule = new Schedule(isolated);
  for (const [test, green] of resultsOf(tests, { cases, broken: [] })) schedule.add(test, green);
  return schedule;
}

/** Carries a plan out as an engine does. `results` maps "function operator" to its result, by default `passed`. */
export function obeying(results = {}) {
  return (plan, mode) => {
    const trials = [];
    for (const mutant of [...plan.mutants, ...plan.extras]) {
      const key = `${mutant.function} ${mutant.operator}`;
      const needless = trials.some(
        (trial) => trial.mutant === mutant || (trial.result === "failed" && plan.mutants.includes(mutant)),
      );
      if (needless) continue;
      const trial = { mutant, result: results[`${mode} ${key}`] ?? results[key] ?? "passed", change: mutant.operator };
      trials.push(...(trial.result === "failed" && mode === "warm" ? [trial, trial] : [trial]));
    }
    return { case: plan.case.id, trials };
  };
}

/** Runs rounds until none is left, and returns each as "mode: case [mutants]". */
export function play(schedule, answer, next = () => schedule.next()) {
  const log = [];
  for (let round = next(); round; round = next()) {
    const { mode, plans } = round;
    const shown = plans.map(
      (plan) => `${plan.case.id} [${plan.mutants.map((mutant) => `${mutant.function} ${mutant.operator}`)}]`,
    );
    log.push(`${mode}: ${shown.join(" ")}`);
    schedule.record(
      round,
      plans.flatMap((plan) => answer(plan, mode) ?? []),
      true,
    );
  }
  return log;
}

/** The verdict on one test, given by its body or its project, in a line. */
export async function outcomeOf(body, reaches, results = {}, more = {}) {
  const [test] = await (typeof body === "string" ? testsOf(body) : testsIn(body));
  const schedule = scheduleOf([test], [caseOf(test, reaches, more)]);
  play(schedule, obeying(results));
  return lineOf(schedule.verdicts()[0]);
}

export function lineOf({ outcome, reason, changes }) {
  return `${outcome}: ${reason ?? changes.map((change) => `${change.function.name} ${change.change}`).join(", ")}`;
}
