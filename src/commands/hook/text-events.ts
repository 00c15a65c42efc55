import { stripVTControlCharacters } from "node:util";
import { startOf } from "../../core/events/events.js";
import type { CommandEvent, OutputEvent, PromptEvent } from "../../core/model/events.js";
import { normalise } from "../../repo/snapshot/memory.js";
import { invocationsOf } from "../../shell/invocations.js";

/** The user sends the agent this prompt. */
export function prompt(text: string): PromptEvent {
  return { kind: "prompt", text: normalise(text), location: startOf("prompt") };
}

/** The agent is about to run this shell command line. */
export function command(text: string): CommandEvent {
  const line = normalise(text);
  return { kind: "command", text: line, location: startOf("command"), invocations: invocationsOf(line) };
}

/** A command printed this. */
export function output(text: string, options: { command?: string } = {}): OutputEvent {
  const { invocations } = command(options.command ?? "");
  return { kind: "output", text: normalise(stripVTControlCharacters(text)), location: startOf("output"), invocations };
}
