import { stripVTControlCharacters } from "node:util";
import type { Pinning } from "../../core/fix/pinning.js";
import type { Fixing } from "../../core/fix/report.js";
import type { Version } from "../../core/fix/sheet.js";
import type { Task } from "../../core/fix/tasks.js";
import type { Test } from "../../core/model/facts.js";
import type { TestResult } from "../../core/prove/match.js";
import type { Bench } from "./bench.js";

/** One way to repair a test. */
export interface Draft extends Partial<Pick<Pinning, "pinned">> {
  version: Version;
  /** Why nothing is pinned in it, as a clause. */
  obstacle?: string;
}

/** A task on its way through the stages. It has left them once it has a `fixing`. */
export interface Job extends Task {
  /** What was done to checks that could not fail. */
  revived: string[];
  /** Best first. The first is the one in the copy. */
  drafts: Draft[];
  fixing?: Fixing;
}

export function open(jobs: Job[]): Job[] {
  return jobs.filter(({ fixing }) => !fixing);
}

export function forAPerson(reason: string): Fixing {
  return { outcome: "needs-a-person", reason };
}

const NOT_GREEN = { failed: "it fails as it is", broken: "it did not build or load", absent: "it did not run" };

export function notRun({ status, detail }: TestResult): Fixing {
  const reason = [NOT_GREEN[status as keyof typeof NOT_GREEN], detail].filter(Boolean).join(": ");
  return { outcome: "not-run", reason };
}

export function outputOf({ cases, detail = "" }: TestResult): string {
  return stripVTControlCharacters(cases.find(({ status }) => status === "failed")?.output || detail);
}

export function testsOf(jobs: Job[]): Test[] {
  return jobs.map(({ test }) => test);
}

/** Ends a job with no repair. */
export function giveUp(bench: Bench, job: Job, fixing: Fixing): void {
  bench.versions.delete(job.test);
  job.fixing = fixing;
}

/** Puts the next draft in the place of one that will not do. */
export function nextDraft(bench: Bench, job: Job, why: string): void {
  job.drafts.shift();
  if (job.drafts[0]) bench.versions.set(job.test, job.drafts[0].version);
  else giveUp(bench, job, forAPerson(why));
}
