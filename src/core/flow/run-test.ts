import { withinLimits } from "../base/errors.js";
import { newFates } from "./fates.js";
import { apart, type Machine } from "./machine.js";
import type { Run } from "./phases.js";
import { outwards } from "./regions.js";
import { runDeclared } from "./run-declared.js";
import { runRegistered } from "./run-registered.js";
import type { Declared } from "./suite.js";
import { newTrace } from "./trace.js";

/** Runs one test as its runner would: hooks and fixtures, the body, then cleanup. */

export function newRun(test: Declared): Run {
  return {
    test,
    trace: newTrace(test),
    marks: [...test.marks, ...outwards(test.suite).flatMap((suite) => suite.marks)],
  };
}

/** One test that cannot be followed must not take the others with it. */
export function abandon({ test, trace }: Run, limit: string): void {
  trace.observations.length = 0;
  trace.unknown.unshift({ at: test.at, reason: `it cannot be followed: ${limit}` });
}

export function runTest(m: Machine, test: Declared): Run {
  const run = newRun(test);
  const { trace } = run;
  trace.loadsForEffect = m.fileTrace.loadsForEffect;
  if (m.thorough) trace.fates = newFates();
  for (const [owner, patches] of m.fileTrace.patches) trace.patches.set(owner, new Map(patches));
  const mocked = m.mockedModules;
  withinLimits(
    () =>
      apart(m, trace, "setup", () =>
        test.declaration ? runDeclared(m, run, test.declaration) : runRegistered(m, run),
      ),
    (limit) => abandon(run, limit),
  );
  m.mockedModules = mocked;
  if (trace.planned) trace.doubts.push({ at: test.at, reason: "it plans checks that crucible cannot find" });
  return run;
}
