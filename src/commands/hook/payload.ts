import { resolve } from "node:path";
import { UsageError } from "../../core/base/errors.js";
import { fileEvent } from "../../core/events/events.js";
import type { AgentEvent } from "../../core/model/events.js";
import { isTable, valueAt } from "../../repo/formats/document.js";
import { fromEdit, fromPatch, fromWrite, onDisk, required, type ToolCall, textAt, type Write } from "./writes.js";

/** One hook event of Claude Code or Codex. The two share an envelope, and differ in their tools. */
export interface Payload {
  /** The agent's own name for the moment, such as `PostToolUse`. */
  moment: string;
  cwd: string;
  /** None for what we do not know. Their files are still absolute. */
  events: AgentEvent[];
}

const TOOL_MOMENTS = ["PreToolUse", "PostToolUse", "PostToolUseFailure"];

function asEvents(writes: Write[]): AgentEvent[] {
  return writes.map(({ kind, file, before, content }) => fileEvent(kind, file, before, content));
}

/** Codex gives one string, and Claude Code the two streams or, when the command failed, an error. */
function printedIn(payload: Record<string, unknown>): string {
  const response = payload.tool_response;
  if (typeof response === "string") return response;
  const streams = [textAt(response, "stdout"), textAt(response, "stderr"), textAt(payload, "error")];
  return streams.filter(Boolean).join("\n");
}

async function fromShell(call: ToolCall, payload: Record<string, unknown>): Promise<AgentEvent[]> {
  const { command, output } = await import("./text-events.js");
  const line = required(call.input, "command");
  if (/^\s*apply_patch\b[^\n]*\n?\*\*\* Begin Patch/.test(line)) return asEvents(fromPatch(call, line));
  return [call.done ? output(printedIn(payload), { command: line }) : command(line)];
}

function fromRead({ cwd, input }: ToolCall): AgentEvent[] {
  const file = resolve(cwd, required(input, "file_path"));
  const content = onDisk(file);
  return content === undefined ? [] : [{ kind: "read", file, content }];
}

async function eventsIn(payload: Record<string, unknown>, moment: string, cwd: string): Promise<AgentEvent[]> {
  if (moment === "UserPromptSubmit") {
    if (typeof payload.prompt !== "string") throw new UsageError('the hook event has no "prompt" string');
    return [(await import("./text-events.js")).prompt(payload.prompt)];
  }
  if (!TOOL_MOMENTS.includes(moment)) return [];
  const { tool_name: tool, tool_input: input, tool_response: response } = payload;
  if (typeof tool !== "string") throw new UsageError('the hook event has no "tool_name" string');
  const call: ToolCall = { cwd, input, response, done: moment !== "PreToolUse" };
  if (tool === "Bash") return fromShell(call, payload);
  if (moment === "PostToolUseFailure") return [];
  if (tool === "Read") return fromRead(call);
  if (tool === "Write") return asEvents(fromWrite(call));
  if (tool === "Edit" || tool === "MultiEdit") return asEvents(fromEdit(call));
  return tool === "apply_patch" ? asEvents(fromPatch(call, required(input, "command"))) : [];
}

export async function readPayload(text: string): Promise<Payload> {
  let payload: unknown;
  try {
    payload = JSON.parse(text.replace(/^\uFEFF/, ""));
  } catch (error) {
    throw new UsageError(`standard input must be a hook event in JSON (${(error as Error).message})`);
  }
  const moment = valueAt(payload, "hook_event_name");
  if (!isTable(payload) || typeof moment !== "string")
    throw new UsageError('the hook event has no "hook_event_name" string');
  const cwd = resolve(textAt(payload, "cwd") ?? ".");
  return { moment, cwd, events: await eventsIn(payload, moment, cwd) };
}
