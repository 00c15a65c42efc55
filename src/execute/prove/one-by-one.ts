import { type Attempt, isRed, type Mutant, type Observed, type Round, type Trial } from "../../core/model/prove.js";
import { inParallel } from "../runners/process.js";
import type { RunOptions } from "../runners/runner.js";

/** Runs one case in a new process, under a mutant or under none. Undefined: it was stopped, or the case did not run. */
export type RunOnce = (item: Observed, mutant?: Mutant) => Promise<Omit<Trial, "mutant"> | undefined>;

/** `Session.attempt` for an engine whose trials are isolated. */
export async function attemptOneByOne(
  round: Round,
  options: RunOptions,
  runOnce: RunOnce,
  report: (attempt: Attempt) => void,
): Promise<void> {
  const proven = new Set<number>();
  const noticed = new Set<string>();
  // What a quick test notices need not be tried on a slow one.
  const plans = round.plans.toSorted((a, b) => a.case.milliseconds - b.case.milliseconds);
  await inParallel(plans, options.workers, async (plan) => {
    const trials: Trial[] = [];
    async function run(mutant: Mutant): Promise<Trial["result"] | undefined> {
      const trial = options.signal?.aborted ? undefined : await runOnce(plan.case, mutant);
      if (!trial) return undefined;
      trials.push({ mutant, ...trial });
      if (isRed(trial.result)) noticed.add(mutant.function);
      return trial.result;
    }
    let { wanted } = plan;
    for (const mutant of plan.mutants) {
      const fails = async (): Promise<boolean> => (await run(mutant)) === "failed";
      if (!proven.has(plan.group) && (await fails()) && (await fails()) && --wanted === 0) proven.add(plan.group);
    }
    for (const mutant of plan.extras) {
      if (!noticed.has(mutant.function) && !trials.some((trial) => trial.mutant === mutant)) await run(mutant);
    }
    const isControl = plan.mutants.length + plan.extras.length === 0;
    if (isControl || trials.some((trial) => isRed(trial.result))) {
      // A test that fails anyway, by chance or when it runs alone, has noticed nothing.
      const control = await runOnce(plan.case);
      if (control) report({ case: plan.case.id, trials, red: isRed(control.result) ? "after" : undefined });
    } else if (trials.length > 0) report({ case: plan.case.id, trials });
  });
}
