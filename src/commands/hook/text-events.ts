import { stripVTControlCharacters } from "node:util";
import { startOf } from "../../core/events/events.js";
import type { CommandEvent, OutputEvent, PromptEvent } from "../../core/model/events.js";
import { normalise } from "../../repo/snapshot/memory.js";
import { invocationsOf } from "../../shell/invocations.js";
import { powerShellInvocationsOf } from "../../shell/powershell.js";

export type Shell = "bash" | "powershell";

/** The user sends the agent this prompt. */
export function prompt(text: string): PromptEvent {
  return { kind: "prompt", text: normalise(text), location: startOf("prompt") };
}

/** The agent is about to run this shell command line. */
export function command(text: string, options: { shell?: Shell } = {}): CommandEvent {
  const line = normalise(text);
  const invocations = options.shell === "powershell" ? powerShellInvocationsOf(line) : invocationsOf(line);
  return { kind: "command", text: line, location: startOf("command"), invocations };
}

/** A command printed this. */
export function output(text: string, options: { command?: string; shell?: Shell } = {}): OutputEvent {
  const { invocations } = command(options.command ?? "", options);
  return { kind: "output", text: normalise(stripVTControlCharacters(text)), location: startOf("output"), invocations };
}
