import { availableParallelism } from "node:os";
import { UsageError } from "../../core/base/errors.js";
import { MAX_REPORT_BYTES } from "../../core/base/limits.js";
import { buildReport, unchangedReport } from "../../core/findings/build-report.js";
import { assessVerdicts } from "../../core/prove/assess.js";
import { describeVerdict, mergeReports, type ProveReport, proveReport } from "../../core/prove/report.js";
import { everyTest, type Selection, type Shard, selectChanged, shardOf } from "../../core/prove/select.js";
import { changeSince } from "../../engine/change.js";
import { checkedOut, examine, openSession, type Session } from "../../engine/session.js";
import type { IsolationOptions } from "../../execute/isolation/policy.js";
import { productionAmong } from "../../execute/prove/production.js";
import { prove } from "../../execute/prove/prove.js";
import { valueAt } from "../../repo/formats/document.js";
import { readJson } from "../../repo/formats/json.js";
import { mergeBase, requireWorkTree } from "../../repo/git/revisions.js";
import { readGivenFile } from "../../repo/snapshot/content.js";
import { settleBaseline } from "../shared/baseline.js";
import type { ReportFlags } from "../shared/deliver.js";
import { deliver } from "../shared/deliver.js";
import { withProveProgress } from "./progress.js";

interface ProveFlags extends ReportFlags, IsolationOptions {
  since?: string;
  budget?: number;
  shard?: Shard;
  workers?: number;
  timeout?: number;
  merge?: boolean;
  quick?: boolean;
}

function readReport(name: string): ProveReport {
  const { data } = readJson(name, readGivenFile(name, MAX_REPORT_BYTES));
  const lists = ["tests", "functions", "findings", "rules", "fixed"].every((key) => Array.isArray(valueAt(data, key)));
  if (lists && valueAt(data, "schemaVersion") === 1 && valueAt(data, "examined") && valueAt(data, "counts"))
    return data as ProveReport;
  throw new UsageError(`${name} is not a report of crucible prove --format json`);
}

function changedSince(session: Session, since: string): string[] {
  requireWorkTree(session.root, "--since");
  return changeSince(session, mergeBase(session.root, since)).paths;
}

async function proveSession(session: Session, flags: ProveFlags): Promise<ProveReport> {
  const { since, budget, shard, workers, timeout, failOn } = flags;
  // The budget runs from the start of the process.
  const signal =
    budget === undefined ? undefined : AbortSignal.timeout(Math.max(0, Math.ceil(budget - performance.now())));
  const changed = since === undefined ? undefined : changedSince(session, since);
  const subject = await examine(checkedOut(session));
  const { files } = subject.facts;
  const isProduction = productionAmong(files);
  const selection: Selection = changed ? selectChanged(files, changed, isProduction) : everyTest(files);
  const { verdicts, functions } = await withProveProgress(budget, (onProgress) =>
    prove({
      root: session.root,
      isolation: flags,
      files,
      tests: shard ? shardOf(selection.tests, shard) : selection.tests,
      keeps: selection.keeps,
      isProduction,
      workers: workers ?? availableParallelism(),
      spread: workers !== undefined,
      hurried: budget !== undefined,
      quick: flags.quick ?? false,
      timeout,
      signal,
      onProgress,
    }),
  );
  if (changed && verdicts.length === 0 && subject.facts.tests.length > 0) {
    return proveReport(unchangedReport(failOn, `since ${since}`), [], [], shard);
  }
  const assessment = assessVerdicts(subject, verdicts);
  const report = buildReport(assessment, { failOn, baseline: settleBaseline(session, assessment, flags) });
  return proveReport(report, verdicts.map(describeVerdict), functions, shard);
}

export async function runProve(paths: string[], flags: ProveFlags): Promise<void> {
  if (flags.merge && paths.length === 0) throw new UsageError("--merge needs the JSON reports to join");
  const session = await openSession(flags.merge ? [] : paths, flags);
  const report = flags.merge ? mergeReports(paths.map(readReport)) : await proveSession(session, flags);
  await deliver(report, session, flags);
  const [first] = report.tests;
  if (report.verdict === "nothing-examined" && first) {
    throw new UsageError(`no test got a verdict. ${first.file}:${first.line}: ${first.reason}`);
  }
}
