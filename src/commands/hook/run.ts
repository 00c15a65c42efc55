import { existsSync } from "node:fs";
import { UsageError } from "../../core/base/errors.js";
import { printableJson, visible } from "../../report/escape.js";
import { print, printError } from "../shared/print.js";
import { dialectOf } from "./agents/dialects.js";
import { eventsIn, type Payload, readPayload } from "./agents/payload.js";
import type { Reply } from "./answer.js";
import { Turn } from "./session/turn.js";
import { locateDetectors, replyToStep } from "./step.js";

interface HookFlags {
  detectors?: string;
  json?: boolean;
  editsLater?: boolean;
}

/** Claude Code and Codex pass standard error to the model on this status, and take any other failure as ours alone. */
const OBJECTS = 2;
const FAILED = 1;
const MAX_EVENT_BYTES = 64 * 1024 * 1024;

async function standardInput(): Promise<string> {
  if (process.stdin.isTTY) throw new UsageError("pipe a coding agent's hook event to standard input");
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of process.stdin) {
    bytes += chunk.length;
    if (bytes > MAX_EVENT_BYTES) throw new UsageError(`the hook event is larger than ${MAX_EVENT_BYTES >> 20} MB`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

async function replyTo(
  payload: Payload,
  flags: HookFlags,
  complain: (error: unknown) => void,
): Promise<Reply | undefined> {
  const { moment, cwd, folders, fields } = payload;
  if (!moment) return undefined;
  const detectors = flags.detectors && locateDetectors(flags.detectors);
  if (existsSync(cwd)) process.chdir(cwd);
  const turn = new Turn(payload.session);
  if (moment === "stop") return (await import("./session/stop.js")).replyToStop(turn, payload, detectors, complain);
  if (moment === "start") return turn.open(folders, fields.source).then(() => undefined);
  // Hooks may be added in the middle of a session. Those that `init` adds, with `--json`, include one for its end.
  if (moment === "prompt" && flags.json && !turn.isOpen) await turn.open([]).catch(complain);
  if (moment === "prompt") await turn.prompted(folders).catch(complain);
  const events = await eventsIn(payload, (file) => turn.seen(file));
  if (moment !== "prompt") await turn.observe(moment === "before", cwd, events).catch(complain);
  const isFollowed = (root: string): boolean => turn.roots.includes(root);
  return replyToStep({ moment, cwd, events, detectors, editsLater: flags.editsLater, isFollowed }, complain);
}

function inJson({ kind, text }: Reply, payload: Payload | undefined): object[] {
  const { dialect = dialectOf(undefined), moment = "stop", event = "" } = payload ?? {};
  if (kind === "tell") return dialect.tell(text);
  if (kind === "sendBack") return [dialect.sendBack(text)];
  return [kind === "object" ? dialect.object(text, moment, event) : dialect.advise(text, event)];
}

/** No fault of ours, or of the input, may block the agent. */
export async function runHook(flags: HookFlags): Promise<void> {
  const faults: string[] = [];
  function complain(error: unknown): void {
    const message = error instanceof UsageError ? error.message : `internal error: ${error}`;
    faults.push(`crucible hook: ${visible(message.slice(0, 500))}`);
  }
  let payload: Payload | undefined;
  let reply: Reply | undefined;
  try {
    payload = readPayload(await standardInput());
    reply = await replyTo(payload, flags, complain);
  } catch (error) {
    complain(error);
  }
  for (const fault of faults) printError(`${fault}\n`);
  if (flags.json || payload?.dialect.needsJson) {
    if (faults.length > 0) reply ??= { kind: "tell", text: faults.join("\n") };
  } else if (reply?.kind === "object") {
    printError(`${reply.text}\n`);
    process.exitCode = OBJECTS;
    return;
  } else if (faults.length > 0 && reply?.kind !== "sendBack") {
    process.exitCode = FAILED;
  }
  const lines = reply ? inJson(reply, payload) : [];
  for (const line of lines.filter((each) => Object.keys(each).length > 0)) print(printableJson(line, 0));
}
