import type { Report } from "../../core/findings/report.js";
import { openSession, remember, type Session } from "../../engine/session.js";
import { deliver } from "../shared/deliver.js";
import type { AuditFlags } from "./work.js";

/** A report that the cache has is printed without loading any parser or rule. */
export async function runAudit(paths: string[], flags: AuditFlags): Promise<void> {
  const session = await openSession(paths, flags);
  const audited = session.paths.includes("") ? undefined : [...new Set(session.paths)].sort();
  const compare =
    flags.compare === undefined ? undefined : (await import("./compare.js")).comparerFor(flags.compare, audited);
  const ofChange = flags.staged || flags.since !== undefined;
  async function audit(subject: Session): Promise<Report> {
    const { auditAll, auditChange } = await import("./work.js");
    const report = await (ofChange ? auditChange : auditAll)(subject, flags);
    (await import("../../engine/pipeline/v8.js")).collectIfLarge();
    return report;
  }
  // These depend on more than the snapshot, or do more than report.
  const isOwnCase = ofChange || flags.updateBaseline || "detectors" in flags;
  const report = await (isOwnCase ? audit(session) : remember(session, ["audit", flags.failOn], audit));
  await deliver({ ...report, paths: audited, comparison: compare?.(report) }, session, flags);
}
