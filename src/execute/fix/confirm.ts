import type { Test } from "../../core/model/facts.js";
import type { TestResult } from "../../core/prove/match.js";
import { verdictOf } from "../../core/verdict/judge.js";
import type { Bench, Results } from "./bench.js";
import { forAPerson, giveUp, type Job, nextDraft, open, testsOf } from "./job.js";
import { typeErrorsIn } from "./type-check.js";

const ONLY_SUCCEEDS = "its result shows only that the call succeeds; check the effect that it has";
const HALF_DONE = "one of its checks would still be true of any result";
const NOT_COMPILING = "the assertion for it does not compile";

/** The tests that pass when nothing is changed, and no longer do. */
export async function brokenIn(bench: Bench, results: Results): Promise<Test[]> {
  const red = [...results].flatMap(([test, { status }]) => (status === "failed" || status === "broken" ? test : []));
  const before = await bench.before(red);
  return red.filter((test) => before.get(test)?.status === "passed");
}

/** Repeats a check on the jobs whose draft it has changed. */
async function untilSettled(jobs: Job[], check: (some: Job[]) => Promise<void>): Promise<void> {
  for (let some = open(jobs); some.length > 0; ) {
    const drafts = new Map(some.map((job) => [job, job.drafts[0]]));
    await check(some);
    some = open(some).filter((job) => job.drafts[0] !== drafts.get(job));
  }
}

async function audit(bench: Bench, jobs: Job[]): Promise<void> {
  const reading = await bench.read(testsOf(jobs));
  for (const job of jobs) {
    const now = reading.now(job.test);
    const verdict = now ? verdictOf(now) : "unknown";
    const objection = ["unverified-output", "hollow-assertion"].includes(verdict)
      ? ONLY_SUCCEEDS
      : `the audit would call the repaired test \`${verdict}\``;
    const why = job.drafts[0]?.obstacle ?? objection;
    if (verdict !== "real") nextDraft(bench, job, why);
    else if (now?.checks.some(({ strength, helper }) => strength === "tautology" && !helper))
      nextDraft(bench, job, HALF_DONE);
  }
}

async function checkTypes(bench: Bench, jobs: Job[]): Promise<void> {
  // `expect` takes any variable, and its matchers any literal.
  const isSafe = ({ revived, drafts }: Job): boolean =>
    revived.length === 0 && Boolean(drafts[0]?.pinned?.every((line) => /^expect\([\w$]+\)\./.test(line)));
  const faulty = bench.blame(await typeErrorsIn(bench, testsOf(jobs.filter((job) => !isSafe(job)))));
  for (const job of jobs) if (faulty.includes(job.test)) nextDraft(bench, job, NOT_COMPILING);
}

async function run(bench: Bench, jobs: Job[]): Promise<void> {
  const jobOf = (test: Test): Job | undefined => jobs.find((job) => job.test === test && !job.fixing);
  const onFault = (test: Test): void => {
    const job = jobOf(test);
    if (job) nextDraft(bench, job, NOT_COMPILING);
  };
  const results = await bench.run(testsOf(jobs), { narrow: bench.isCompiled, onFault });
  const others = new Map([...results].filter(([test]) => !jobOf(test)));
  for (const job of open(jobs)) {
    const { status, detail } = results.get(job.test) as TestResult;
    if (status !== "passed") giveUp(bench, job, forAPerson(`the repaired test does not pass in every run: ${detail}`));
  }
  // A repair that was red may have taken a neighbour with it.
  const isClean = open(jobs).length === jobs.length;
  const broken = await brokenIn(bench, others);
  if (broken.length > 0 && !isClean && open(jobs).length > 0) return run(bench, open(jobs));
  for (const { name, location } of broken)
    for (const job of open(jobs).filter(({ test }) => test.location.file === location.file))
      giveUp(bench, job, forAPerson(`"${name}" fails once this file is repaired`));
}

/** Keeps the first draft of each job that the audit calls real, that compiles, and that leaves its file green. */
export async function confirm(bench: Bench, jobs: Job[]): Promise<void> {
  bench.shop.show("checking the repairs");
  await untilSettled(jobs, async (some) => {
    await untilSettled(some, (each) => audit(bench, each));
    if (open(some).length > 0) await checkTypes(bench, open(some));
  });
  if (open(jobs).length > 0) await run(bench, open(jobs));
}
