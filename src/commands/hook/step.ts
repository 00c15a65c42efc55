import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { isOurSettings } from "../../core/base/file-kinds.js";
import { baseName } from "../../core/base/paths.js";
import { emptyContext } from "../../core/events/context.js";
import { isFileEvent } from "../../core/events/events.js";
import type { Finding } from "../../core/findings/report.js";
import type { AgentEvent } from "../../core/model/events.js";
import { EVENT_RULES } from "../../core/rules/events/index.js";
import { tryGit } from "../../repo/git/run.js";
import type { Moment } from "./agents/dialects.js";
import { answerTo, type Reply } from "./answer.js";
import { hookRemovalsIn } from "./excuses.js";

/** Answers one step of an agent: a prompt, or a tool call before or after it runs. */

export interface Step {
  moment: Moment;
  cwd: string;
  events: AgentEvent[];
  /** An absolute path. */
  detectors?: string;
  /** An edit is judged once it is made. Beforehand, only one that switches a check off is refused. */
  editsLater?: boolean;
  /** Whether the whole turn will be judged when the agent stops. */
  isFollowed(root: string): boolean;
}

/** An agent runs its hooks wherever it has gone, so a folder that is not there is sought from the repository's top. */
export function locateDetectors(folder: string): string {
  return resolve((!existsSync(folder) && tryGit(".", ["rev-parse", "--show-toplevel"])) || ".", folder);
}

function mayLoosen(event: AgentEvent): boolean {
  if (!isFileEvent(event)) return false;
  const lines = event.content?.split("\n") ?? [];
  return (
    isOurSettings(baseName(event.file.replaceAll("\\", "/"))) ||
    event.written.some((line) => lines[line - 1]?.includes("crucible-ignore"))
  );
}

/** Most events are commands that nothing objects to, and need no look at the repository. */
function needsRepository(event: AgentEvent): boolean {
  return (
    isFileEvent(event) || EVENT_RULES.some((rule) => rule.detect({ ...emptyContext(), event }).detections.length > 0)
  );
}

async function findingsOf(step: Step, detectors: string | undefined, builtInOnly = false): Promise<Finding[]> {
  const isPutOff = step.editsLater && step.moment === "before" && step.events.some(isFileEvent);
  const isNeeded = isPutOff ? mayLoosen : (event: AgentEvent) => detectors !== undefined || needsRepository(event);
  if (!step.events.some(isNeeded)) return [];
  const { scene, events, root } = await (await import("./scene.js")).openScene(step.events, detectors);
  const laxer = step.events.some(mayLoosen)
    ? await (await import("./laxer-edits.js")).laxerEdits(scene, events.filter(isFileEvent))
    : [];
  if (isPutOff) return laxer;
  const config = builtInOnly ? { ...scene.config, guards: [] } : scene.config;
  const { findings } = await (await import("./judge.js")).judgeEvents({ ...scene, config }, events);
  // A test that is gone from here may be written elsewhere in the next step.
  const mayBeMoving = step.moment === "after" && step.isFollowed(root);
  return [...laxer, ...findings.filter(({ rule }) => !(mayBeMoving && rule === "test-removed"))];
}

function headingOf({ moment, events }: Step, objects: boolean): string {
  const [{ kind }] = events as [AgentEvent];
  if (objects && (moment === "before" || moment === "prompt")) return `this ${kind} is refused.`;
  return moment !== "before" && events.some(isFileEvent)
    ? `the ${kind} was made, but it needs a fix.`
    : `about this ${kind}:`;
}

export async function replyToStep(step: Step, complain: (error: unknown) => void): Promise<Reply | undefined> {
  const judged = await findingsOf(step, step.detectors).catch((error) => {
    complain(error);
    // A broken guard or detector must not switch the built-in rules off.
    return findingsOf(step, undefined, true).catch(() => []);
  });
  const findings = [...hookRemovalsIn(step.events, step.cwd), ...judged];
  if (findings.length === 0) return undefined;
  const objects = findings.some(({ severity }) => severity === "error");
  return { kind: objects ? "object" : "advise", text: answerTo(findings, headingOf(step, objects)) };
}
