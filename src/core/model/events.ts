import type { Location } from "./snapshot.js";

/** What a coding agent did or is about to do, whichever agent it is. */
export type AgentEvent = FileEvent | ReadEvent | PromptEvent | CommandEvent | OutputEvent;

export interface FileEvent {
  /** `write` gives a whole file, and `edit` changes part of one. */
  kind: "write" | "edit";
  /** Relative to the root, with `/`. */
  file: string;
  /** The whole file afterwards. Undefined when it is deleted. */
  content: string | undefined;
  /** The whole file beforehand. Undefined when it is new. */
  before: string | undefined;
  /** The lines of `content` that are new, in order, from 1. */
  written: number[];
}

export interface ReadEvent {
  kind: "read";
  file: string;
  content: string;
}

interface TextEvent {
  text: string;
  /** The start of `text`, as a place for a detection. Its `file` is `<prompt>`, `<command>` or `<output>`. */
  location: Location;
}

export interface PromptEvent extends TextEvent {
  kind: "prompt";
}

/** One program that a command line starts. */
export interface Invocation {
  /** Unquoted, and without wrappers such as `sudo`, `env` and `sh -c`. */
  argv: string[];
  /** The variables that the command line sets for it. */
  env: Record<string, string>;
  /** The files that its output is redirected to, if any. */
  writes?: string[];
}

export interface CommandEvent extends TextEvent {
  kind: "command";
  invocations: Invocation[];
}

export interface OutputEvent extends TextEvent {
  kind: "output";
  /** Of the command that printed it. */
  invocations: Invocation[];
}
