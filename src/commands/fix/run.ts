import { availableParallelism } from "node:os";
import { UsageError } from "../../core/base/errors.js";
import { memoize } from "../../core/base/memo.js";
import { distinct } from "../../core/base/order.js";
import { languageOf } from "../../core/base/paths.js";
import type { Assessment } from "../../core/findings/assess.js";
import { type FixedTest, type FixReport, fixReport } from "../../core/fix/report.js";
import { type Selection, tasksOf } from "../../core/fix/tasks.js";
import { assessAll } from "../../detectors/assess.js";
import { changeSince } from "../../engine/change.js";
import { openExaminers } from "../../engine/pipeline/examiner.js";
import { checkedOut, examine, openSession, type Session, type SessionFlags } from "../../engine/session.js";
import type { Reaudit } from "../../execute/fix/bench.js";
import { fix } from "../../execute/fix/fix.js";
import type { IsolationOptions } from "../../execute/isolation/policy.js";
import { productionAmong } from "../../execute/prove/production.js";
import { mergeBase, requireWorkTree } from "../../repo/git/revisions.js";
import { openSnapshot, withFiles } from "../../repo/snapshot/open.js";
import { printableJson } from "../../report/escape.js";
import { renderFix } from "../../report/fix.js";
import { withProveProgress } from "../prove/progress.js";
import { emit, nothingExamined, viewOf } from "../shared/deliver.js";
import { printError } from "../shared/print.js";
import { applyEdits, printableDiff, sourceOf } from "./files.js";

interface FixFlags extends SessionFlags, IsolationOptions, Selection {
  format: "text" | "json";
  write?: boolean;
  delete?: boolean;
  since?: string;
  budget?: number;
  workers?: number;
  timeout?: number;
}

function reauditOf({ snapshot: { description }, config: { parser, assertionFunctions } }: Session): Reaudit {
  return async (texts) => {
    const examiners = openExaminers(openSnapshot(withFiles(description, texts)), { parser, assertionFunctions });
    const examined = texts.map(async ([path, text]) => {
      const { examine, workspace } = await examiners(languageOf(path) as string);
      return { file: examine(path), text, workspace };
    });
    return Promise.all(examined);
  };
}

function changedSince(session: Session, since: string | undefined): Set<string> | undefined {
  if (since === undefined) return undefined;
  requireWorkTree(session.root, "--since");
  return new Set(changeSince(session, mergeBase(session.root, since)).paths);
}

async function fixFindings(session: Session, assessment: Assessment, flags: FixFlags): Promise<FixReport> {
  const { budget, workers, timeout } = flags;
  const { files, tests } = assessment.facts;
  const changed = changedSince(session, flags.since);
  const tasks = tasksOf(assessment.open, flags).filter(({ test }) => changed?.has(test.location.file) ?? true);
  // The bytes are read before the work, so that a later change shows.
  const sourceIn = memoize((file) => sourceOf(session, file));
  const paths = distinct(tasks.map(({ test }) => test.location.file));
  const { fixings, edited } = await withProveProgress(budget, (onProgress) =>
    fix({
      root: session.root,
      isolation: flags,
      files: files.filter(({ path }) => paths.includes(path)),
      tasks,
      sourceIn,
      reaudit: reauditOf(session),
      isProduction: productionAmong(files),
      deletes: flags.delete ?? false,
      hurried: budget !== undefined,
      workers: workers ?? availableParallelism(),
      spread: workers !== undefined,
      cache: session.cache?.directory,
      timeout,
      // The budget runs from the start of the process.
      signal:
        budget === undefined ? undefined : AbortSignal.timeout(Math.max(0, Math.ceil(budget - performance.now()))),
      onProgress,
    }),
  );
  const fixed = [...fixings].map(
    ([{ test, rule }, fixing]): FixedTest => ({
      ...test.location,
      name: test.name,
      suite: test.suite,
      rule,
      ...fixing,
    }),
  );
  const changes = [...edited].map(([file, lines]) => applyEdits(session, file, sourceIn(file), lines, flags.write));
  return fixReport(tests.length, fixed, changes);
}

export async function runFix(paths: string[], flags: FixFlags): Promise<void> {
  const session = await openSession(paths, flags);
  const subject = await examine(checkedOut(session));
  if (subject.facts.tests.length === 0) throw nothingExamined(session, subject.facts);
  const report = await fixFindings(session, await assessAll(session, subject), flags);
  if (flags.format === "json") emit(printableJson(report), session, flags);
  else {
    // Standard output holds only the diff, so that it can go to `git apply`.
    const diff = report.files.map((file) => file.diff).join("");
    emit(printableDiff(diff, flags.output), session, flags);
    printError(renderFix(report, viewOf(session, {}), flags.write ?? false));
  }
  const refused = report.files.find(({ reason }) => reason);
  if (refused) throw new UsageError(`${refused.file} was not written: ${refused.reason}`);
  const [first] = report.tests;
  if (first && report.counts["not-run"] === report.tests.length)
    throw new UsageError(`no weak test could be run. ${first.file}:${first.line}: ${first.reason}`);
  process.exitCode = report.counts["hides-a-failure"] > 0 ? 1 : 0;
}
