import { buildReport, unchangedReport } from "../../core/findings/build-report.js";
import type { Report } from "../../core/findings/report.js";
import { assessAll, ownSections } from "../../detectors/assess.js";
import { changeSince, findingsOfBase, isRelevant } from "../../engine/change.js";
import { examine, type Session } from "../../engine/session.js";
import { commitOf, mergeBase, requireWorkTree } from "../../repo/git/revisions.js";
import { settleBaseline } from "../shared/baseline.js";
import type { ReportFlags } from "../shared/deliver.js";

export interface AuditFlags extends ReportFlags {
  since?: string;
}

export async function auditAll(session: Session, flags: AuditFlags): Promise<Report> {
  const subject = await examine(session);
  const assessment = await assessAll(session, subject);
  const baseline = settleBaseline(session, assessment, flags);
  return buildReport(assessment, { failOn: flags.failOn, baseline, sections: ownSections(assessment) });
}

/** Every test is judged, not only those that changed: an edit to a helper can hollow out a test in another file. */
export async function auditChange(session: Session, flags: AuditFlags): Promise<Report> {
  const { root } = session;
  const { since, failOn } = flags;
  if (since !== undefined) requireWorkTree(root, "--since");
  const change = changeSince(session, since === undefined ? commitOf(root, "HEAD") : mergeBase(root, since));
  const scope = since === undefined ? "in the staged changes" : `since ${since}`;
  if (!isRelevant(session, change)) return unchangedReport(failOn, scope);
  const subject = await examine(session);
  const assessment = await assessAll(session, subject);
  const changed = new Set(change.paths);
  const baseline = settleBaseline(session, assessment, flags, (file) => changed.has(file));
  const preexisting = await findingsOfBase(session, change, assessment);
  const report = buildReport(assessment, { failOn, baseline, preexisting, scope, sections: ownSections(assessment) });
  return { ...report, unknown: report.unknown.filter(({ file }) => changed.has(file)) };
}
