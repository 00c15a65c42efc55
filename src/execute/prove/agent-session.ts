import { memoize } from "../../core/base/memo.js";
import { groupBy } from "../../core/base/order.js";
import type {
  Attempt,
  Mutant,
  Observed,
  Plan,
  ProductionFunction,
  Reach,
  Round,
  Trial,
} from "../../core/model/prove.js";
import { standInOf } from "../agents/operators.js";
import { type Order, type Orders, type SeenCase, type Sighting, traitsOf } from "../agents/protocol.js";
import { type FindLauncher, ordersFor, runGreen } from "../runners/green-run.js";
import { batchesOf, type Job, type Launcher, launch } from "../runners/harness.js";
import { inParallel, timeLimit } from "../runners/process.js";
import type { Suite } from "../runners/runner.js";
import type { EngineContext, Session } from "./engine.js";

export interface AgentLanguage {
  findLauncher: FindLauncher;
  /** For an agent that instruments files as they load. */
  sources?: Pick<Orders, "production" | "marks">;
  /** Why the tests of a file may run production code that is not instrumented. */
  blindness?(file: string): string | undefined;
}

const HASTY_FLOOR = 300;

const functionOf = memoize((id): ProductionFunction => {
  const [, line, column, name = "", ...file] = id.split("|");
  return { id, name, file: file.join("|"), line: Number(line), column: Number(column) };
});

function reachOf({ id, caller, mutants, opaque }: Sighting): Reach {
  return {
    function: functionOf(id),
    caller,
    mutants: mutants.map((mutant) => ({
      ...mutant,
      function: id,
      replays: standInOf(mutant.operator)?.is === "replay" || undefined,
    })),
    opaque,
    constructs: traitsOf(id).includes("c"),
  };
}

/** Sooner than the watchdog, which costs a new process. Waiting on a callback that never comes is common. */
function orderOf({ case: { milliseconds }, group, mutants, extras, wanted, dependent, suspect }: Plan): Order {
  const timeout = suspect ? 0.9 * timeLimit(milliseconds) : Math.max(HASTY_FLOOR, 4.5 * milliseconds);
  return { group, mutants, extras, wanted, dependent, timeout: Math.ceil(timeout) };
}

/** A session with a runner that has our agent inside it, and can repeat a test without starting again. */
export function openAgentSession(context: EngineContext, suite: Suite, language: AgentLanguage): Session {
  const { scratch } = context;
  const { sources } = language;
  const launcher = language.findLauncher(scratch, suite, context);
  const blindness = memoize((file) => language.blindness?.(file));
  let greenMilliseconds = 0;

  function observed({ sightings = [], spawns, outside = [], ...item }: SeenCase): Observed {
    const blind = spawns ? "it may run the code in a subprocess" : blindness(item.file);
    const functions = outside.filter((id) => typeof id === "string").map(functionOf);
    const marks = outside.filter((id) => typeof id === "number");
    return { ...item, reaches: sightings.map(reachOf), blind, outside: { functions, marks } };
  }

  /** An assertion in production code is a guard, and no check. */
  function withoutGuards(trial: Trial): Trial {
    const failures = trial.failures?.filter(({ sites: [first] }) => !first || !context.isProduction(first.file));
    return trial.failures?.length && !failures?.length ? { ...trial, result: "crashed" } : { ...trial, failures };
  }

  async function carryOut(mode: Round["mode"], plans: Plan[], report: (attempt: Attempt) => void): Promise<void> {
    const byId = new Map(plans.map((plan) => [plan.case.id, plan]));
    const unfinished = new Map<string, Trial[]>();
    const started = new Set<string>();
    const files = [...groupBy(plans, (plan) => plan.case.file)].map(([file, own]) => {
      const orders = own.map((plan) => [plan.case.id, orderOf(plan)]);
      return [file, { plans: Object.fromEntries(orders) }];
    });
    const job: Job = {
      mode,
      files: Object.fromEntries(files),
      avoid: [],
      production: sources?.production,
      limitOf: (id) => timeLimit(byId.get(id)?.case.milliseconds ?? 0),
      patience: timeLimit(greenMilliseconds) * 2,
      onEntry(entry) {
        if (entry.is === "broken" || !byId.has(entry.id)) return;
        const trials = unfinished.get(entry.id) ?? [];
        started.add(entry.id);
        unfinished.set(entry.id, trials);
        if (entry.is === "trial") trials.push(withoutGuards(entry.trial));
        if (entry.is !== "end") return;
        unfinished.delete(entry.id);
        report({ case: entry.id, trials, red: entry.red });
      },
    };
    const { lost, hung, exit } = await launch(scratch, launcher as Launcher, job, context);
    const { exhausted } = exit;
    for (const { id, mutant } of lost.filter((start) => byId.has(start.id))) {
      const trials = unfinished.get(id) as Trial[];
      unfinished.delete(id);
      report(
        mutant
          ? { case: id, trials: [...trials, { mutant, result: "timed-out", exhausted }] }
          : { case: id, trials, red: "after" },
      );
    }
    if (context.signal?.aborted) return;
    // The runner ended in good order without repeating these.
    for (const id of exit.ended === "exited" ? unfinished.keys() : []) report({ case: id, trials: [], red: "before" });
    // An early mutant may keep a whole file from loading.
    for (const plan of mode === "early" ? plans.filter((plan) => !started.has(plan.case.id)) : []) {
      report({
        case: plan.case.id,
        trials: [{ mutant: plan.mutants[0] as Mutant, result: hung || exhausted ? "timed-out" : "crashed", exhausted }],
      });
    }
  }

  return {
    async observe(tests) {
      const files = ordersFor(suite, tests, true);
      const began = performance.now();
      const run = await runGreen(scratch, launcher, { mode: "observe", files, ...sources }, context);
      greenMilliseconds = Math.max(greenMilliseconds, performance.now() - began);
      return { ...run, cases: run.cases.map(observed) };
    },
    async attempt({ mode, plans }, report) {
      // A file that an earlier run wrote would hide that a mutant no longer writes it.
      if (mode !== "warm") scratch.tidy();
      const byFile = groupBy(plans, (plan) => plan.case.file);
      const { batches, workers } = batchesOf(launcher as Launcher, [...byFile.keys()], context, mode === "early");
      await inParallel(batches, workers, (files) =>
        carryOut(
          mode,
          files.flatMap((file) => byFile.get(file) as Plan[]),
          report,
        ),
      );
    },
  };
}
