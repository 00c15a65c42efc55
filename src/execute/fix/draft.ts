import { addTo, distinct, groupBy } from "../../core/base/order.js";
import { adviceFor } from "../../core/fix/advice.js";
import { markPeers, type Obstacle, type Sighting } from "../../core/fix/choice.js";
import type { TestCode } from "../../core/fix/code.js";
import { valuesIn } from "../../core/fix/failure.js";
import { pinningsOf } from "../../core/fix/pinning.js";
import { probing } from "../../core/fix/placing.js";
import type { Fixing } from "../../core/fix/report.js";
import { revivalsOf } from "../../core/fix/revive.js";
import type { Version } from "../../core/fix/sheet.js";
import { type Site, sitesOf, unitOf } from "../../core/fix/site.js";
import type { TestResult } from "../../core/prove/match.js";
import { verdictOf } from "../../core/verdict/judge.js";
import type { Bench, Results, Trial } from "./bench.js";
import { forAPerson, giveUp, type Job, notRun, open, outputOf, testsOf } from "./job.js";
import type { Entry } from "./recorder.js";
import { agesWithTime, ELSEWHERE, locksFiles, outsideInfluence, surroundingsOf } from "./surroundings.js";

/** Revives checks, watches the values that the tests get, and writes the drafts of their repairs. */

/** The whole of a Go package or Rust target may run as long as the first run took, or this many milliseconds. */
const TOGETHER_FLOOR = 10_000;
const NO_RESULT = "it has no result that crucible can name and check";

interface Watch {
  code: TestCode;
  /** By the id of their recording statement. */
  sites: Map<number, Site>;
  /** Without those statements. */
  version: Version;
}

/** Settles what needs no run, and revives the checks of the rest. */
async function revive(bench: Bench, jobs: Job[], deletes: boolean): Promise<void> {
  const reading = await bench.read(testsOf(jobs));
  for (const job of jobs) {
    const { test } = job;
    const code = reading.code(test);
    const revivals = code && job.rule !== "duplicate-test" ? revivalsOf(code, unitOf(code)?.start) : [];
    const neighbours = bench.files.find(({ path }) => path === test.location.file)?.tests ?? [];
    const advice = adviceFor(test, neighbours, code);
    if (code && !advice && locksFiles(code))
      job.fixing = forAPerson("it takes a file permission away, which does not bind root");
    else if (code && revivals.length > 0) {
      const [edits, imports] = [revivals.flatMap((each) => each.edits), revivals.flatMap((each) => each.imports ?? [])];
      job.revived = distinct(revivals.map(({ did }) => did));
      bench.versions.set(test, bench.editedVersion(test, code, edits, imports));
    } else if (advice?.isDuplicate && job.rule !== "duplicate-test" && !deletes) job.repeats = advice.reason;
    else if (advice) job.fixing = { outcome: advice.outcome, reason: advice.reason };
  }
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
    const ages = code !== undefined && agesWithTime(bench.shop.scratch, code);
    const found = code && !ages && verdictOf(code.test) !== "real" ? sitesOf(code) : [];
    const obstacle = ages ? "it gives a fixed date to code that may read the clock" : NO_RESULT;
    if (job.revived.length > 0) job.drafts = [{ version, obstacle }];
    if (!code || found.length === 0) {
      if (job.revived.length === 0) job.fixing = forAPerson(obstacle);
      continue;
    }
    const sites = new Map(found.map((site) => [count++, site]));
    const record = (id: number, values: string[]): string => bench.shop.recorder.statement(test.language, id, values);
    const opening = (id: number): string | undefined => bench.shop.recorder.opening(test.language, id);
    bench.versions.set(test, bench.editedVersion(test, code, probing(code, sites, record, opening)));
    watches.set(job, { code, sites, version });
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
    [...(watches.get(job) as Watch).sites.keys()].some((id) => seen.get(id)?.length === 1);
  await run(bench.isCompiled ? watched() : watched().filter(isUnsure), {
    narrow: bench.isCompiled,
    env: ELSEWHERE.third,
  });
  return seen;
}

export async function draft(bench: Bench, jobs: Job[], deletes: boolean): Promise<void> {
  await revive(bench, jobs, deletes);
  const watches = await watch(bench, open(jobs));
  const seen = await observe(bench, open(jobs), watches);
  const surroundings = surroundingsOf(bench.shop.scratch);
  const sightingOf = ([id, site]: [number, Site]): Sighting => ({
    site,
    runs: (seen.get(id) ?? []).map((times) => times.map(({ values }) => values)),
    caught: seen.get(id)?.[0]?.[0]?.caught,
    raised: seen.get(id)?.[0]?.[0]?.raised,
  });
  const sighted = new Map([...watches].map(([job, { sites }]) => [job, [...sites].map(sightingOf)]));
  markPeers([...sighted].map(([{ test }, sightings]) => ({ test, sightings })));
  for (const job of open(jobs)) {
    const watched = watches.get(job);
    if (watched) {
      const { code, sites, version } = watched;
      bench.versions.set(job.test, version);
      const sightings = sighted.get(job) as Sighting[];
      const outside = [...sites.keys()]
        .map((id) => outsideInfluence(bench.shop.scratch, code, seen.get(id) ?? []))
        .find(Boolean);
      const { pinnings, obstacle } = outside
        ? { pinnings: [], obstacle: { reason: outside } as Obstacle }
        : pinningsOf(code, sightings, surroundings);
      const drafts = pinnings.map(({ edits, imports, pinned }) => ({
        version: bench.editedVersion(job.test, code, edits, imports),
        pinned,
      }));
      const { reason, hidden } = obstacle;
      job.drafts = [
        ...drafts,
        ...(drafts.length > 0 ? [] : job.drafts.map((revived) => ({ ...revived, obstacle: reason }))),
      ];
      const hiding: Fixing | undefined = hidden ? { outcome: "hides-a-failure", reason, failure: [hidden] } : undefined;
      if (job.drafts.length === 0) giveUp(bench, job, hiding ?? forAPerson(reason));
    }
    if (job.drafts[0]) bench.versions.set(job.test, job.drafts[0].version);
  }
}
