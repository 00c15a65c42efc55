import { resolve } from "node:path";
import { UsageError } from "../../../core/base/errors.js";
import { fileEvent } from "../../../core/events/events.js";
import type { AgentEvent } from "../../../core/model/events.js";
import { isTable, stringsOf, valueAt } from "../../../repo/formats/document.js";
import { type Dialect, dialectOf, type Moment, type Tool } from "./dialects.js";
import { fromEdit, fromPatch, fromWrite, onDisk, required, type ToolCall, textAt, type Write } from "./writes.js";

/** One hook event, of whichever agent. */
export interface Payload {
  dialect: Dialect;
  /** The agent's own name for the moment, such as `PostToolUse`. */
  event: string;
  /** Undefined for one that we do not know. */
  moment?: Moment;
  session?: string;
  cwd: string;
  /** Where the agent works: the current folder, and the other roots of an editor's workspace. */
  folders: string[];
  fields: Record<string, unknown>;
}

const PATCH_COMMAND = /^\s*apply_patch\b[^\n]*\n?\*\*\* Begin Patch/;

function asEvents(writes: Write[]): AgentEvent[] {
  return writes.map(({ kind, file, before, content }) => fileEvent(kind, file, before, content));
}

/** Cursor gives a tool's result as JSON inside a string. */
function parsed(text: unknown): unknown {
  try {
    return JSON.parse(text as string);
  } catch {
    return text;
  }
}

function printedIn(fields: Record<string, unknown>): string {
  const result = fields.tool_response ?? fields.tool_result ?? parsed(fields.tool_output);
  if (typeof result === "string") return result;
  const parts = [
    ...["stdout", "stderr", "output", "text_result_for_llm"].map((key) => textAt(result, key)),
    textAt(result, "llmContent")?.replace(/^(Output|Stdout|Stderr): /gm, ""),
    ...["error", "error_message"].map((key) => textAt(fields, key)),
  ];
  return parts.filter(Boolean).join("\n");
}

async function fromShell(call: ToolCall, tool: Tool, fields: Record<string, unknown>): Promise<AgentEvent[]> {
  const { command, output } = await import("../text-events.js");
  const line = required(call.input, "command");
  if (PATCH_COMMAND.test(line)) return asEvents(fromPatch(call, line));
  const shell = tool === "powershell" || (tool === "shell" && process.platform === "win32") ? "powershell" : "bash";
  return [call.done ? output(printedIn(fields), { command: line, shell }) : command(line, { shell })];
}

function fromRead({ cwd, input }: ToolCall): AgentEvent[] {
  const file = resolve(cwd, required(input, "file_path"));
  const content = onDisk(file);
  return content === undefined ? [] : [{ kind: "read", file, content }];
}

/** Copilot CLI and Cursor give several tools one name, so the input says which it was. */
function fromFileTool(call: ToolCall, tool: Tool): Write[] {
  const { input } = call;
  const patch = typeof input === "string" ? input : (textAt(input, "patch") ?? textAt(input, "input"));
  if (patch !== undefined || tool === "patch") return fromPatch(call, patch ?? required(input, "command"));
  if (textAt(input, "old_string") !== undefined) return fromEdit(call);
  if (tool === "write" || textAt(input, "content") !== undefined) return fromWrite(call);
  // Copilot's editor also views files and inserts lines.
  return textAt(input, "command") === undefined ? fromEdit(call) : [];
}

/** None for what we do not know. Their files are still absolute. */
export async function eventsIn(payload: Payload, seen: ToolCall["seen"]): Promise<AgentEvent[]> {
  const { dialect, moment, cwd, fields } = payload;
  if (moment === "prompt") {
    if (typeof fields.prompt !== "string") throw new UsageError('the hook event has no "prompt" string');
    return [(await import("../text-events.js")).prompt(fields.prompt)];
  }
  const { tool_name: name, tool_input: input, tool_response: result } = fields;
  if (typeof name !== "string") throw new UsageError('the hook event has no "tool_name" string');
  const tool = valueAt(dialect.tools, name) as Tool | undefined;
  const response = valueAt(result, "returnDisplay") ?? result;
  const call: ToolCall = { cwd, input, response, done: moment !== "before", seen };
  if (tool === "bash" || tool === "powershell" || tool === "shell") return fromShell(call, tool, fields);
  if (!tool || moment === "failed" || valueAt(result, "error")) return [];
  return tool === "read" ? fromRead(call) : asEvents(fromFileTool(call, tool));
}

export function readPayload(text: string): Payload {
  let fields: unknown;
  try {
    fields = JSON.parse(text.replace(/^\uFEFF/, ""));
  } catch (error) {
    throw new UsageError(`standard input must be a hook event in JSON (${(error as Error).message})`);
  }
  const event = valueAt(fields, "hook_event_name");
  if (!isTable(fields) || typeof event !== "string")
    throw new UsageError('the hook event has no "hook_event_name" string');
  const dialect = dialectOf(fields);
  // On Windows, Cursor writes a root as `/c:/project`.
  const roots = stringsOf(fields.workspace_roots).map((root) => resolve(root.replace(/^\/(?=\w:)/, "")));
  const cwd = resolve(textAt(fields, "cwd") || roots[0] || ".");
  return {
    dialect,
    event,
    moment: valueAt(dialect.moments, event) as Moment | undefined,
    session: textAt(fields, "conversation_id") || textAt(fields, "session_id") || undefined,
    cwd,
    folders: [...new Set([cwd, ...roots])],
    fields,
  };
}
