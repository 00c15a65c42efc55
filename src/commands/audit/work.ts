import { buildReport, gapsIn, unchangedReport } from "../../core/findings/build-report.js";
import type { Report } from "../../core/findings/report.js";
import { assessAll, ownSections } from "../../detectors/assess.js";
import { changeSince, findingsOfBase, isRelevant } from "../../engine/change.js";
import { examine, type Session } from "../../engine/session.js";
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

/** Every test is judged, not only those that changed: an edit to a helper can hollow out a test in another file. */
export async function auditChange(given: Session, flags: AuditFlags): Promise<Report> {
  const session = flags.staged && flags.updateBaseline ? await withUnstagedBaseline(given) : given;
  const { root } = session;
  const { since, failOn } = flags;
  const base = since === undefined ? undefined : baseSince(root, since, flags);
  const change = changeSince(session, base ? base.commit : commitOf(root, "HEAD"));
  const scope = base ? `since ${base.ref}` : "in the staged changes";
  if (!isRelevant(session, change)) return unchangedReport(failOn, scope);
  const subject = await examine(session);
  const assessment = await assessAll(session, subject);
  const changed = new Set(change.paths);
  const baseline = settleBaseline(session, assessment, flags, (file) => changed.has(file));
  const preexisting = await findingsOfBase(session, change, assessment);
  const report = buildReport(assessment, { failOn, baseline, preexisting, scope, sections: ownSections(assessment) });
  return { ...report, ...gapsIn(report, change.paths) };
}
