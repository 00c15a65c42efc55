import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { UsageError } from "../../core/base/errors.js";
import { emptyContext } from "../../core/events/context.js";
import { isFileEvent } from "../../core/events/events.js";
import type { Finding } from "../../core/findings/report.js";
import type { AgentEvent } from "../../core/model/events.js";
import { EVENT_RULES } from "../../core/rules/events/index.js";
import { tryGit } from "../../repo/git/run.js";
import { printableJson, visible } from "../../report/escape.js";
import { print, printError } from "../shared/print.js";
import { answerTo } from "./answer.js";
import { type Payload, readPayload } from "./payload.js";

/** Both agents pass standard error to the model on this status, and take any other failure as ours alone. */
const OBJECTS = 2;
const FAILED = 1;
const MAX_EVENT_BYTES = 64 * 1024 * 1024;

async function standardInput(): Promise<string> {
  if (process.stdin.isTTY) throw new UsageError("pipe a hook event of Claude Code or Codex to standard input");
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of process.stdin) {
    bytes += chunk.length;
    if (bytes > MAX_EVENT_BYTES) throw new UsageError(`the hook event is larger than ${MAX_EVENT_BYTES >> 20} MB`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

/** Most events are commands that nothing objects to, and need no look at the repository. */
function needsRepository(event: AgentEvent): boolean {
  return (
    isFileEvent(event) || EVENT_RULES.some((rule) => rule.detect({ ...emptyContext(), event }).detections.length > 0)
  );
}

/** An agent runs its hooks wherever it has gone, so a folder that is not there is sought from the repository's top. */
function locateDetectors(folder: string): string {
  return resolve((!existsSync(folder) && tryGit(".", ["rev-parse", "--show-toplevel"])) || ".", folder);
}

async function findingsOf(given: AgentEvent[], detectors: string | undefined, builtInOnly = false): Promise<Finding[]> {
  if (given.length === 0 || (detectors === undefined && !given.some(needsRepository))) return [];
  const [{ openScene }, { judgeEvents }] = [await import("./scene.js"), await import("./judge.js")];
  const { scene, events } = await openScene(given, detectors);
  const config = builtInOnly ? { ...scene.config, guards: [] } : scene.config;
  return (await judgeEvents({ ...scene, config }, events)).findings;
}

function headingOf({ moment, events }: Payload, objects: boolean): string {
  const [{ kind }] = events as [AgentEvent];
  if (objects && (moment === "PreToolUse" || kind === "prompt")) return `this ${kind} is refused.`;
  const isMade = moment !== "PreToolUse" && events.some(isFileEvent);
  return isMade ? `the ${kind} was made, but it needs mending.` : `about this ${kind}:`;
}

function complain(error: unknown): void {
  const message = error instanceof UsageError ? error.message : `internal error: ${error}`;
  printError(`crucible hook: ${visible(message.slice(0, 500))}\n`);
  process.exitCode = FAILED;
}

async function answer(flags: { detectors?: string }): Promise<void> {
  const payload = await readPayload(await standardInput());
  const detectors = flags.detectors && locateDetectors(flags.detectors);
  if (existsSync(payload.cwd)) process.chdir(payload.cwd);
  const findings = await findingsOf(payload.events, detectors).catch((error) => {
    complain(error);
    // A broken guard or detector must not switch the built-in rules off.
    return findingsOf(payload.events, undefined, true).catch(() => []);
  });
  if (findings.length === 0) return;
  const objects = findings.some(({ severity }) => severity === "error");
  const text = answerTo(findings, headingOf(payload, objects));
  if (objects) {
    printError(`${text}\n`);
    process.exitCode = OBJECTS;
  } else {
    print(printableJson({ hookSpecificOutput: { hookEventName: payload.moment, additionalContext: text } }, 0));
  }
}

/** No fault of ours, or of the input, may block the agent. */
export async function runHook(flags: { detectors?: string }): Promise<void> {
  await answer(flags).catch(complain);
}
