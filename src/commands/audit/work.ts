import type { Assessment, Judged } from "../../core/findings/assess.js";
import { buildReport, gapsIn, unchangedReport } from "../../core/findings/build-report.js";
import type { Identity, Report } from "../../core/findings/report.js";
import type { Facts } from "../../core/model/detector.js";
import type { FileSummary } from "../../core/model/facts.js";
import { summariesOf } from "../../core/verdict/summary.js";
import { assessAll, ownSections } from "../../detectors/assess.js";
import { changeSince, findingsOfBase, isRelevant } from "../../engine/change.js";
import { withProgress } from "../../engine/progress.js";
import { examine, type Session } from "../../engine/session.js";
import { untouchedBy } from "../../engine/untouched.js";
import { commitOf, mergeBase, requireWorkTree } from "../../repo/git/revisions.js";
import { type Base, baseOfPush } from "../shared/base.js";
import { settleBaseline, withUnstagedBaseline } from "../shared/baseline.js";
import type { ReportFlags } from "../shared/deliver.js";

export interface AuditFlags extends ReportFlags {
  since?: string;
  compare?: string;
}

export async function auditAll(session: Session, flags: AuditFlags): Promise<Report> {
  const subject = await examine(session);
  const assessment = await assessAll(session, subject);
  const baseline = settleBaseline(session, assessment, flags);
  return buildReport(assessment, { failOn: flags.failOn, baseline, sections: ownSections(assessment) });
}

function baseSince(root: string, ref: string, flags: AuditFlags): Base {
  requireWorkTree(root, "--since");
  const base = { ref, commit: mergeBase(root, ref) };
  return baseOfPush(root, base, flags) ?? base;
}

/** Up to this many test files, the report on a change counts the old findings of them all. */
const SMALL_SUITE = 50;

/** A test is judged if anything that it depends on changed: an edit to a helper can hollow out a test in another file. */
export async function auditChange(given: Session, flags: AuditFlags): Promise<Report> {
  const session = flags.staged && flags.updateBaseline ? await withUnstagedBaseline(given) : given;
  const { root } = session;
  const { since, failOn } = flags;
  const base = since === undefined ? undefined : baseSince(root, since, flags);
  const change = changeSince(session, base ? base.commit : commitOf(root, "HEAD"));
  const scope = base ? `since ${base.ref}` : "in the staged changes";
  if (!isRelevant(session, change)) return unchangedReport(failOn, scope);
  const changed = new Set(change.paths);
  const reportOn = (assessment: Assessment, baseline: Identity[], preexisting: Identity[]): Report => {
    const report = buildReport(assessment, { failOn, baseline, preexisting, scope, sections: ownSections(assessment) });
    return { ...report, ...gapsIn(report, change.paths) };
  };
  const isLocal = ({ findings }: Report): boolean => findings.every(({ file, test }) => test && changed.has(file));

  /** With `untouched`, it gives up unless all that is new lies in changed tests, since only those are judged in full. */
  async function judge(untouched?: FileSummary[]): Promise<Report> {
    const narrowed = { ...session, untouched };
    const assessment = await assessAll(session, await examine(narrowed));
    const baseline = settleBaseline(session, assessment, flags, (file) => changed.has(file));
    const preexisting = await findingsOfBase(narrowed, change, assessment);
    const report = reportOn(assessment, baseline, preexisting);
    const isBrief = mayBeBrief && report.examined.files > SMALL_SUITE && isLocal(report);
    if (isBrief) return reportOn(await onlyIn(session, assessment, changed), baseline, preexisting);
    return untouched ? judge() : report;
  }

  // A custom detector may weigh all the tests, and a baseline is worth a full audit.
  const mayBeBrief = !flags.updateBaseline && session.detectors.length === 0;
  const untouched = mayBeBrief ? await withProgress(() => untouchedBy(session, change)) : [];
  return judge(untouched.length > SMALL_SUITE ? untouched : undefined);
}

/** The same for any cache, which decides only how many of the other files had to be judged. */
async function onlyIn(session: Session, wide: Assessment, changed: Set<string>): Promise<Assessment> {
  const reported = (file: string): boolean => changed.has(file) && wide.reported(file);
  const files = wide.facts.files.filter(({ path }) => changed.has(path));
  const facts: Facts = {
    ...wide.facts,
    files,
    tests: files.flatMap(({ tests }) => tests),
    untouched: summariesOf(wide.facts).filter(({ path }) => !changed.has(path)),
    ci: { ...wide.facts.ci, testMains: wide.facts.ci.testMains.filter(({ location }) => changed.has(location.file)) },
  };
  const { runs, decides } = await assessAll(session, { ...wide, facts, reported });
  const isShown = ({ finding }: Judged): boolean => changed.has(finding.file);
  return {
    ...wide,
    facts,
    runs,
    decides,
    open: wide.open.filter(isShown),
    suppressed: wide.suppressed.filter(isShown),
  };
}
