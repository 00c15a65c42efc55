import type { Config } from "../config/config.js";
import { contextOf, runsOn } from "../core/events/context.js";
import { type Assessment, assess, type RuleRun, runDetectors, type Subject } from "../core/findings/assess.js";
import type { ContextDetector } from "../core/model/detector.js";
import type { Snapshot } from "../core/model/snapshot.js";
import { AUDIT_RULES } from "../core/rules/index.js";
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
