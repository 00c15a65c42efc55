import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import { UsageError } from "../../core/base/errors.js";
import { MAX_REPORT_BYTES } from "../../core/base/limits.js";
import { buildReport, unchangedReport } from "../../core/findings/build-report.js";
import type { FunctionVerdict, Verdict } from "../../core/model/prove.js";
import { assessVerdicts } from "../../core/prove/assess.js";
import { examineChanges } from "../../core/prove/changes.js";
import { describeVerdict, mergeReports, type ProveReport, proveReport, reasonsAmong } from "../../core/prove/report.js";
import { everyTest, type Shard, selectChanged, shardOf } from "../../core/prove/select.js";
import { mergeFunctions } from "../../core/prove/sweep.js";
import { OUT_OF_TIME } from "../../core/prove/verdict.js";
import { openStore, type Store } from "../../engine/cache/store.js";
import { checkedOut, examine, openSession, type Session } from "../../engine/session.js";
import type { IsolationOptions } from "../../execute/isolation/policy.js";
import { type Accounting, type AccountOptions, account } from "../../execute/prove/accounts.js";
import { Codebase } from "../../execute/prove/codebase.js";
import { NO_FOCUS } from "../../execute/prove/focus.js";
import { Memory } from "../../execute/prove/memory.js";
import { productionAmong } from "../../execute/prove/production.js";
import { type FileKind, surroundingsOf } from "../../execute/prove/surroundings.js";
import { listTree } from "../../execute/runners/copy-tree.js";
import { valueAt } from "../../repo/formats/document.js";
import { readJson } from "../../repo/formats/json.js";
import { readGivenFile } from "../../repo/snapshot/content.js";
import { pathInside } from "../../repo/target.js";
import { settleBaseline } from "../shared/baseline.js";
import type { ReportFlags } from "../shared/deliver.js";
import { deliver } from "../shared/deliver.js";
import { withProveProgress } from "./progress.js";
import { compareWith } from "./since.js";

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

type Work = Pick<AccountOptions, "codebase" | "files" | "tests" | "keeps" | "focus">;

/** How tests are proven in one state of the project, with what is remembered of them. */
function accountantOf(
  session: Session,
  flags: ProveFlags,
  store: Store | undefined,
): (work: Work) => Promise<Accounting> {
  const { budget, workers, timeout, quick } = flags;
  // The budget runs from the start of the process.
  const signal =
    budget === undefined ? undefined : AbortSignal.timeout(Math.max(0, Math.ceil(budget - performance.now())));
  const output = flags.output && pathInside(session.root, resolve(flags.output));
  const kindOf = (file: string): FileKind =>
    file === output ? "output" : session.snapshot.has(file) ? "versioned" : "ignored";
  const { isolation, allowNetwork, allowSockets, allowWrite, maxMemory } = flags;
  const settings = [quick, timeout, isolation, allowNetwork, allowSockets, allowWrite, maxMemory];
  return async (work) => {
    const { codebase, files } = work;
    if (store) await codebase.outlineAll();
    const memory = store && new Memory(store, codebase, files, settings, surroundingsOf(codebase, files, kindOf));
    return withProveProgress(budget, (onProgress) =>
      account({
        ...work,
        memory,
        isolation: flags,
        workers: workers ?? availableParallelism(),
        spread: workers !== undefined,
        hurried: budget !== undefined,
        cache: session.cache?.directory,
        quick,
        timeout,
        signal,
        onProgress,
      }),
    );
  };
}

function verdictsIn({ accounts }: Accounting): Verdict[] {
  return [...accounts.values()].flatMap(({ verdict }) => verdict ?? []);
}

async function proveSession(session: Session, flags: ProveFlags): Promise<ProveReport> {
  const { since, shard, failOn, quick } = flags;
  const { root } = session;
  const subject = await examine(checkedOut(session), true);
  const { files } = subject.facts;
  const store = session.cache && openStore(session.cache);
  const accountFor = accountantOf(session, flags, store);
  const codebase = new Codebase({ root, tree: listTree(root), isProduction: productionAmong(files), store });
  const comparison = since === undefined ? undefined : await compareWith(session, subject, codebase, since);
  const { tests, keeps } = comparison ? selectChanged(files, comparison.difference) : everyTest(files);
  const focus = comparison?.focus;
  const accounting = await accountFor({ codebase, files, tests: shard ? shardOf(tests, shard) : tests, keeps, focus });
  const { accounts, remembered } = accounting;
  const verdicts = verdictsIn(accounting);
  // A test that the budget left out, or that is in another shard, might have noticed.
  const cutShort = verdicts.some(({ reason }) => reason === OUT_OF_TIME);
  const searched = quick || cutShort || (shard?.count ?? 1) > 1 ? [] : (focus?.changed ?? []);
  const changes = examineChanges(
    searched.filter((each) => session.reported(each.function.file)),
    accounts,
  );
  const scope = since && `since ${since}`;
  if (scope && verdicts.length + changes.length === 0 && subject.facts.tests.length > 0) {
    return proveReport(unchangedReport(failOn, scope), [], [], { shard });
  }
  const preexisting = await comparison?.olderFindings(verdicts, async (base, baseFiles, baseTests) =>
    verdictsIn(
      await accountFor({ codebase: base, files: baseFiles, tests: baseTests, keeps: () => true, focus: NO_FOCUS }),
    ),
  );
  const assessment = assessVerdicts(subject, verdicts, changes);
  const report = buildReport(assessment, {
    failOn,
    scope,
    preexisting,
    baseline: settleBaseline(session, assessment, flags),
  });
  const functions = mergeFunctions(
    [...accounts.values()].flatMap((each) => each.functions.map(({ key, ...found }) => found)),
  );
  const settled = functions.map(
    (found): FunctionVerdict =>
      cutShort && found.status === "unnoticed" ? { ...found, status: "unsettled", change: undefined } : found,
  );
  return proveReport(report, verdicts.map(describeVerdict), settled, { shard, remembered: remembered || undefined });
}

export async function runProve(paths: string[], flags: ProveFlags): Promise<void> {
  if (flags.merge && paths.length === 0) throw new UsageError("--merge needs the JSON reports to join");
  const session = await openSession(flags.merge ? [] : paths, flags);
  const report = flags.merge ? mergeReports(paths.map(readReport)) : await proveSession(session, flags);
  await deliver(report, session, flags);
  const [reason] = reasonsAmong(report.tests);
  if (report.verdict === "nothing-examined" && reason) throw new UsageError(`no test got a verdict. ${reason}`);
}
