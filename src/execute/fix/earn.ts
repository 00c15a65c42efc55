import { gainedChecks, showsSurvival } from "../../core/fix/merit.js";
import type { Test } from "../../core/model/facts.js";
import type { Mutant, Trial, Verdict } from "../../core/model/prove.js";
import { keyOf } from "../../core/prove/ledger.js";
import { verdictOf } from "../../core/verdict/judge.js";
import { type ProveOptions, prove } from "../prove/prove.js";
import { ambienceOf } from "./ambient.js";
import type { Bench } from "./bench.js";
import { forAPerson, giveUp, type Job, open, testsOf } from "./job.js";
import { ELSEWHERE } from "./surroundings.js";

/** A repair is kept only if it fails on a mutant that the test passed on before. */

type Setting = Pick<ProveOptions, "root" | "isolation" | "isProduction">;

interface Showing {
  /** The test as it was proven. */
  now?: Test;
  verdict?: Verdict;
  trials: Trial[];
  /** Why its result may differ elsewhere, from the code that it ran. */
  influence?: string;
}

/** A weak test is spared the blunt mutants, but the old test has to meet whichever one its repair fails on. */
function unsuspected(test: Test): Test {
  return { ...test, grounds: undefined, delegates: true };
}

/** Proves the present versions. `allows` says which mutants a job's test is to meet. */
async function show(
  bench: Bench,
  jobs: Job[],
  setting: Setting,
  allows: (job: Job, mutant: Mutant) => boolean,
): Promise<Map<Job, Showing>> {
  const { scratch, options } = bench.shop;
  if (jobs.length === 0) return new Map();
  const reading = await bench.read(testsOf(jobs));
  const showings = new Map(jobs.map((job): [Job, Showing] => [job, { now: reading.now(job.test), trials: [] }]));
  const jobOf = new Map<Test, Job>();
  const proven = new Map<Test, Test>();
  for (const [job, { now }] of showings) {
    if (!now) continue;
    // A failure of a check that the test always had is no proof of the repair.
    const test = bench.versions.has(job.test) ? { ...now, checks: gainedChecks(job.test, now) } : unsuspected(now);
    proven.set(now, test);
    jobOf.set(test, job);
  }
  const showingOf = (test: Test): Showing => showings.get(jobOf.get(test) as Job) as Showing;
  scratch.restore();
  scratch.tidy();
  bench.lay();
  scratch.sandbox.overrides = ELSEWHERE.third;
  const { verdicts, traces } = await prove({
    ...setting,
    ...options,
    files: reading.files.map((file) => ({ ...file, tests: file.tests.map((test) => proven.get(test) ?? test) })),
    tests: [...jobOf.keys()],
    keeps: () => true,
    hurried: false,
    quick: false,
    onProgress: ({ doing }) => bench.shop.show(doing),
    repair: {
      scratch,
      allows: (test, mutant) => allows(jobOf.get(test) as Job, mutant),
      onAttempt: (test, { red, trials }) => void showingOf(test).trials.push(...(red ? [] : trials)),
    },
  });
  scratch.sandbox.overrides = {};
  scratch.restore();
  for (const verdict of verdicts) showingOf(verdict.test).verdict = verdict;
  // The old versions run the same code.
  const influenceOn =
    jobs.some(({ test }) => bench.versions.has(test)) && (await ambienceOf(bench, setting.isProduction));
  for (const [test, { green }] of traces) {
    const code = reading.code((jobOf.get(test) as Job).test);
    const reached = green.cases.flatMap(({ reaches }) => reaches.map((reach) => reach.function));
    showingOf(test).influence = code && influenceOn ? influenceOn(code, reached) : undefined;
  }
  return showings;
}

function whyUnproven({ now, verdict }: Showing): string {
  if (!now || verdictOf(now) !== "real") return "the audit would not call the repaired test real";
  if (verdict?.outcome === "unreached") return "it runs no production function that crucible can break";
  if (verdict?.outcome === "survived") return "the repaired test still passes on broken code";
  return `the repair could not be proven: ${verdict?.reason}`;
}

export async function earn(bench: Bench, jobs: Job[], { root, isolation, isProduction }: Setting): Promise<void> {
  const setting = { root, isolation, isProduction };
  const after = await show(bench, jobs, setting, () => true);
  const killers = new Map<Job, Trial>();
  for (const [job, showing] of after) {
    const { now, verdict, trials, influence } = showing;
    const isProven = now && verdictOf(now) === "real" && verdict?.outcome === "proven";
    const killer = trials.findLast(
      ({ result, mutant }) => result === "failed" && mutant.function === verdict?.changes[0]?.function.id,
    );
    if (isProven && killer && !influence) killers.set(job, killer);
    else giveUp(bench, job, forAPerson(influence ?? whyUnproven(showing)));
  }
  const doubtful = open(jobs).filter(
    (job) => !showsSurvival(job.test, after.get(job)?.now as Test, killers.get(job) as Trial),
  );
  const repaired = new Map(doubtful.map(({ test }) => [test, bench.versionOf(test)]));
  for (const { test } of doubtful) bench.versions.delete(test);
  const isKiller = (job: Job, mutant: Mutant): boolean => keyOf(mutant) === keyOf((killers.get(job) as Trial).mutant);
  const before = await show(bench, doubtful, setting, isKiller);
  for (const [test, version] of repaired) bench.versions.set(test, version);
  for (const job of open(jobs)) {
    const { change = "was broken" } = killers.get(job) as Trial;
    const { name, file, line } = after.get(job)?.verdict?.changes[0]?.function ?? { name: "", file: "", line: 0 };
    const survived =
      before.get(job)?.trials.some((trial) => trial.result === "passed" && isKiller(job, trial.mutant)) ?? true;
    const revived = job.revived.length > 0 ? job.revived : undefined;
    const notices = { function: name, file, line, change };
    if (survived) job.fixing = { outcome: "repaired", revived, pinned: job.drafts[0]?.pinned, notices };
    else giveUp(bench, job, forAPerson("the repaired test fails on no bug that it passed on before"));
  }
}
