import { addTo, distinct, groupBy } from "../../core/base/order.js";
import { adviceFor, repetitionOf } from "../../core/fix/advice.js";
import { markPeers, type Obstacle, type Sighting } from "../../core/fix/choice.js";
import { sourceOf, type TestCode } from "../../core/fix/code.js";
import { openCondition, requireCondition } from "../../core/fix/conditions.js";
import { valuesIn } from "../../core/fix/failure.js";
import { type Pinning, pinningsOf } from "../../core/fix/pinning.js";
import { probing } from "../../core/fix/placing.js";
import { type Revival, revivalsOf, takesAnyOutcome } from "../../core/fix/revive.js";
import type { Version } from "../../core/fix/sheet.js";
import { type Site, sitesOf, unitOf } from "../../core/fix/site.js";
import type { Test } from "../../core/model/facts.js";
import type { TestResult } from "../../core/prove/match.js";
import { verdictOf } from "../../core/verdict/judge.js";
import type { Bench, Results, Trial } from "./bench.js";
import { forAPerson, giveUp, type Job, notRun, open, outputOf, testsOf } from "./job.js";
import type { Entry } from "./recorder.js";
import { ELSEWHERE, locksFiles, outsideInfluence, surroundingsOf } from "./surroundings.js";

/** Revives checks, watches the values that the tests get, and writes the drafts of their repairs. */

/** The whole of a Go package or Rust target may run as long as the first run took, or this many milliseconds. */
const TOGETHER_FLOOR = 10_000;
const REVIVAL_ROUNDS = 3;
const ANY_OUTCOME = "it accepts an error as well as any result, so nothing says which is meant";
const NO_RESULT = "it has no result that crucible can name and check";

interface Watch {
  /** As it was when the statements were put in. */
  code: TestCode;
  /** Of the recording statement of each site, by its label. */
  ids: Map<string, number>;
  /** The assertions of each best draft so far. */
  tried: (string | undefined)[];
  /** Without those statements. */
  version: Version;
}

function editsFor(code: TestCode): Revival[] {
  const unit = unitOf(code)?.start;
  const revivals = revivalsOf(code, unit);
  const opening = revivals.length === 0 && unit !== undefined && openCondition(code, unit);
  return opening ? [opening] : revivals;
}

function apply(bench: Bench, job: Job, code: TestCode, revivals: Revival[]): void {
  const [edits, imports] = [revivals.flatMap((each) => each.edits), revivals.flatMap((each) => each.imports ?? [])];
  job.revived = distinct([...job.revived, ...revivals.map(({ did }) => did)]);
  bench.versions.set(job.test, bench.editedVersion(job.test, code, edits, imports));
}

/** Settles what needs no run, and revives the checks of the rest. One revival may lay another bare. */
async function revive(bench: Bench, jobs: Job[], rounds = REVIVAL_ROUNDS): Promise<void> {
  if (jobs.length === 0 || rounds === 0) return;
  const reading = await bench.read(testsOf(jobs));
  const pending: Test[] = [];
  const changed: Job[] = [];
  for (const job of jobs) {
    const { test } = job;
    const code = reading.code(test);
    const revivals = code && job.rule !== "duplicate-test" ? editsFor(code) : [];
    const neighbours = bench.files.find(({ path }) => path === test.location.file)?.tests ?? [];
    const advice = adviceFor(test, neighbours, code);
    if (code && !advice && locksFiles(code))
      job.fixing = forAPerson("it takes a file permission away, which does not bind root");
    else if (code && revivals.length > 0) {
      apply(bench, job, code, revivals);
      changed.push(job);
    } else if (job.revived.length === 0) job.fixing = advice ?? (code && repetitionOf(code, reading.code, { pending }));
    if (code && !job.fixing && job.revived.length === 0) pending.push(code.test);
  }
  await revive(bench, changed, rounds - 1);
}

/** Names the sites of a test in a way that lasts when lines are added to it. */
function labelsOf(code: TestCode, sites: Site[]): string[] {
  const calls = sites.map(({ call }) => sourceOf(code, call).replace(/\s/g, ""));
  return calls.map((call, index) => `${calls.slice(index).filter((other) => other === call).length} ${call}`);
}

/** Puts recording statements into the tests that have no real check yet. */
async function watch(bench: Bench, jobs: Job[]): Promise<Map<Job, Watch>> {
  const reading = await bench.read(testsOf(jobs));
  const watches = new Map<Job, Watch>();
  let count = 0;
  for (const job of jobs) {
    const { test } = job;
    const code = reading.code(test);
    const version = bench.versionOf(test);
    const found = code && verdictOf(code.test) !== "real" ? sitesOf(code) : [];
    if (job.revived.length > 0) job.drafts = [{ version, obstacle: NO_RESULT }];
    if (!code || found.length === 0) {
      if (job.revived.length === 0) job.fixing = forAPerson(NO_RESULT);
      continue;
    }
    const sites = new Map(found.map((site) => [count++, site]));
    const record = (id: number, values: string[]): string => bench.shop.recorder.statement(test.language, id, values);
    const opening = (id: number): string | undefined => bench.shop.recorder.opening(test.language, id);
    bench.versions.set(test, bench.editedVersion(test, code, probing(code, sites, record, opening)));
    const ids = new Map([...sites.keys()].map((id, index) => [labelsOf(code, found)[index] as string, id]));
    watches.set(job, { code, ids, tried: [], version });
  }
  return watches;
}

/** A test that is red now was red before, or has a revived check that fails, or cannot be watched. */
async function explainReds(bench: Bench, reds: Job[], first: Results): Promise<void> {
  const before = await bench.before(testsOf(reds));
  for (const job of reds) {
    const result = before.get(job.test) as TestResult;
    if (result.status !== "passed") giveUp(bench, job, notRun(result));
    else if (job.drafts[0]) bench.versions.set(job.test, job.drafts[0].version);
    else
      giveUp(bench, job, forAPerson(`it does not pass when crucible reads its result: ${first.get(job.test)?.detail}`));
  }
  const revived = open(reds);
  if (revived.length === 0) return;
  const again = await bench.run(testsOf(revived), { narrow: bench.isCompiled, verbose: true, records: true });
  for (const job of revived) {
    const result = again.get(job.test) as TestResult;
    if (result.status === "passed") continue;
    const reason = `it fails once crucible has ${job.revived.join(" and ")}`;
    if (result.status !== "failed" || result.blocked)
      giveUp(bench, job, { ...notRun(result), reason: `${reason}: ${result.detail}` });
    else giveUp(bench, job, { outcome: "hides-a-failure", reason, failure: valuesIn(outputOf(result)) });
  }
}

/** For each recording statement: what it saw in each run that reached it. */
async function observe(bench: Bench, jobs: Job[], watches: Map<Job, Watch>): Promise<Map<number, Entry[][]>> {
  const seen = new Map<number, Entry[][]>();
  const onFault: Trial["onFault"] = (test) => {
    const job = jobs.find((each) => each.test === test) as Job;
    if (watches.delete(job) && job.drafts[0]) bench.versions.set(test, job.drafts[0].version);
    else giveUp(bench, job, forAPerson("it does not compile once crucible has edited it"));
  };
  async function run(some: Job[], trial: Trial): Promise<Results> {
    if (some.length === 0) return new Map();
    bench.shop.recorder.take();
    const results = await bench.run(testsOf(some), { ...trial, records: true, onFault });
    for (const [id, times] of groupBy(bench.shop.recorder.take(), ({ id }) => String(id)))
      addTo(seen, Number(id), times);
    return results;
  }
  const watched = (): Job[] => open(jobs).filter((job) => watches.has(job));
  const began = performance.now();
  bench.shop.show("running the tests");
  const first = await run(jobs, { narrow: bench.isCompiled });
  const together = Math.max(TOGETHER_FLOOR, Math.ceil(performance.now() - began));
  const reds = open(jobs).filter(({ test }) => first.get(test)?.status !== "passed");
  for (const job of reds) watches.delete(job);
  await explainReds(bench, reds, first);
  bench.shop.show("running the tests on another date");
  await run(watched(), { narrow: true, env: ELSEWHERE.second, together });
  // It may need the tests before it, or today's date.
  const isUnsure = (job: Job): boolean =>
    [...(watches.get(job) as Watch).ids.values()].some((id) => seen.get(id)?.length === 1);
  const again = watched().filter((job) => bench.isCompiled || isUnsure(job));
  await run(again, { narrow: bench.isCompiled, env: ELSEWHERE.third });
  return seen;
}

/** Once the runs have reached the unit, a condition around it or its checks becomes an assertion. */
function uncondition(bench: Bench, watches: Map<Job, Watch>, seen: Map<number, Entry[][]>): void {
  for (const [job, watch] of watches) {
    bench.versions.set(job.test, watch.version);
    const { code } = watch;
    const sites = sitesOf(code);
    const index = sites.findIndex(({ isUnit }) => isUnit);
    const isReached = Number(seen.get(watch.ids.get(labelsOf(code, sites)[index] as string) as number)?.length) > 1;
    const revival = isReached ? requireCondition(code, sites[index] as Site) : undefined;
    if (revival) apply(bench, job, code, [revival]);
    watch.version = bench.versionOf(job.test);
  }
}

/**
 * Writes the drafts of the watched jobs from what the runs saw, beside the repairs that are kept so far. A job that was left
 * to a person is taken up again if its best draft is now another.
 */
async function plan(bench: Bench, watches: Map<Job, Watch>, seen: Map<number, Entry[][]>): Promise<void> {
  const { scratch } = bench.shop;
  const weak = [...watches].filter(([{ fixing }]) => fixing?.outcome !== "repaired");
  for (const [{ test }, { version }] of weak) bench.versions.set(test, version);
  const reading = await bench.read(weak.map(([{ test }]) => test));
  const sighted = weak.map(([job, watch]) => {
    const code = reading.code(job.test) as TestCode;
    const sites = sitesOf(code);
    const entries = labelsOf(code, sites).map((label) => seen.get(watch.ids.get(label) as number) ?? []);
    const sightings = sites.map((site, index): Sighting => {
      const runs = entries[index] as Entry[][];
      const { caught, raised } = runs[0]?.[0] ?? {};
      return { site, runs: runs.map((times) => times.map(({ values }) => values)), caught, raised };
    });
    const outside =
      entries.map((runs) => outsideInfluence(scratch, code, runs)).find(Boolean) ??
      (sites.length === 0 ? NO_RESULT : undefined);
    return { job, watch, code, test: job.test, sightings, outside };
  });
  markPeers(sighted);
  const surroundings = surroundingsOf(scratch);
  for (const { job, watch, code, sightings, outside } of sighted) {
    let { pinnings, obstacle } = outside
      ? { pinnings: [], obstacle: { reason: outside } as Obstacle }
      : pinningsOf(code, sightings, surroundings);
    if (pinnings.length > 0 && takesAnyOutcome(code, job.revived)) [pinnings, obstacle] = [[], { reason: ANY_OUTCOME }];
    const best = pinnings[0]?.pinned.join();
    if (job.fixing && (best === undefined || watch.tried.includes(best))) {
      bench.versions.delete(job.test);
      continue;
    }
    const { reason, hidden } = obstacle;
    watch.tried.push(best);
    job.fixing = undefined;
    job.drafts = pinnings.map(({ edits, imports, pinned }) => ({
      version: bench.editedVersion(job.test, code, edits, imports),
      pinned,
    }));
    if (job.drafts.length === 0 && job.revived.length > 0 && !hidden)
      job.drafts = [{ version: watch.version, obstacle: reason }];
    const repetition = job.revived.length === 0 && best && repetitionOf(code, reading.code, pinnings[0] as Pinning);
    if (repetition) giveUp(bench, job, repetition);
    else if (job.drafts[0]) bench.versions.set(job.test, job.drafts[0].version);
    else giveUp(bench, job, hidden ? { outcome: "hides-a-failure", reason, failure: [hidden] } : forAPerson(reason));
  }
}

/**
 * What is pinned depends on the other tests, so a repair can make another possible. The result drafts those, which a second run
 * would otherwise find, and says whether there are any.
 */
export async function draft(bench: Bench, jobs: Job[]): Promise<() => Promise<boolean>> {
  await revive(bench, jobs);
  const watches = await watch(bench, open(jobs));
  const seen = await observe(bench, open(jobs), watches);
  for (const job of watches.keys()) if (job.fixing) watches.delete(job);
  uncondition(bench, watches, seen);
  await plan(bench, watches, seen);
  return async () => {
    if (jobs.some(({ fixing }) => fixing?.outcome === "repaired")) await plan(bench, watches, seen);
    return open(jobs).length > 0;
  };
}
