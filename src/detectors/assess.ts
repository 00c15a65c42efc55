import type { Config } from "../config/config.js";
import { RULE_IDS } from "../config/rule-ids.js";
import { contextOf, runsOn } from "../core/events/context.js";
import { type Assessment, assess, type RuleRun, runDetectors, type Subject } from "../core/findings/assess.js";
import type { Section } from "../core/findings/report.js";
import type { ContextDetector } from "../core/model/detector.js";
import type { Snapshot } from "../core/model/snapshot.js";
import { AUDIT_RULES } from "../core/rules/index.js";
import { figure } from "../report/wording.js";
import { runContained } from "./run.js";

/** Where a team's own rules come from. */
export interface OwnRules {
  /** The state in which the guards must hold, which need not be the one that is judged. */
  snapshot: Snapshot;
  config: Config;
  detectors: ContextDetector[];
}

/** The guards and the custom detectors. With `only`, guards that cover none of those paths are left out. */
export async function ownDetectors(
  { snapshot, config, detectors }: OwnRules,
  only?: string[],
): Promise<ContextDetector[]> {
  if (config.guards.length === 0) return detectors;
  return [...(await (await import("./guards.js")).openGuards(config, snapshot, only)), ...detectors];
}

export async function auditRuns(own: OwnRules, { snapshot, facts, policy, reported }: Subject): Promise<RuleRun[]> {
  const runs = runDetectors(AUDIT_RULES, facts);
  const detectors = (await ownDetectors(own)).filter(
    (each) => runsOn(each, "audit") && policy.levelOf(each.id) !== "off",
  );
  if (detectors.length === 0) return runs;
  const context = contextOf(facts, snapshot, snapshot.paths.filter(reported));
  return [...runs, ...detectors.map((detector) => runContained(detector, context))];
}

/** Judges by every rule of an audit: those built in, the guards and the custom detectors. */
export async function assessAll(own: OwnRules, subject: Subject): Promise<Assessment> {
  return assess(subject, await auditRuns(own, subject));
}

/** How much each guard and custom detector examined, so that one which reached nothing does not look like a pass. */
export function ownSections({ runs }: Assessment): Section[] {
  const rows = runs
    .filter(({ id }) => !RULE_IDS.includes(id))
    .map(({ id, examined, examines = "" }) => [
      id,
      examined > 0 ? `${figure(examined)} ${examines}`.trim() : "nothing",
    ]);
  return rows.length > 0
    ? [{ title: "Guards and custom detectors", table: { columns: ["rule", "examined"], rows } }]
    : [];
}
