import { existsSync } from "node:fs";
import { isFileEvent } from "../../../core/events/events.js";
import type { AgentEvent } from "../../../core/model/events.js";
import { forgetOldNotes, type Notes, notesOf } from "../../../engine/cache/notes.js";
import { realPathOf, workTreeOf } from "../places.js";
import type { Start } from "./start.js";

/** A turn runs from the user's prompt to the agent's stop. The agent answers for what changes in between. */

interface Progress {
  /** The work trees that the agent has worked in. */
  roots: string[];
  /**
   * `waiting`: for the first prompt. `objected`: the agent was sent back. `answering`: a prompt has followed that,
   * which may be our own objection.
   */
  phase: "waiting" | "working" | "objected" | "answering" | "ended";
  /** The fingerprints of the findings that were reported in this turn. */
  raised: string[];
}

/** Who last wrote each file with an edit tool. All sessions share these. */
const WRITERS = notesOf("");

export class Turn {
  readonly #id: string | undefined;
  readonly #notes: Notes;
  #progress: Progress | undefined;

  constructor(session: string | undefined) {
    this.#id = session;
    this.#notes = notesOf(`session ${session}`);
    this.#progress = session === undefined ? undefined : this.#notes.read("progress");
  }

  /** Whether the session's start was recorded. */
  get isOpen(): boolean {
    return this.#progress !== undefined;
  }

  get roots(): string[] {
    return this.#progress?.roots.filter((root) => existsSync(root)) ?? [];
  }

  get progress(): Progress {
    return this.#progress ?? { roots: [], phase: "waiting", raised: [] };
  }

  update(change: Partial<Progress>): void {
    this.#progress = { ...this.progress, ...change };
    this.#notes.write("progress", this.#progress);
  }

  /** Where this turn began, and where the session did. */
  startsIn(root: string): { start?: Start; first?: Start } {
    return { start: this.#notes.read(`start ${root}`), first: this.#notes.read(`first ${root}`) };
  }

  /** `undone` gives the earlier text of files that the agent has changed already. */
  async #record(root: string, undone: AgentEvent[] = []): Promise<void> {
    const start = await (await import("./start.js")).recordStart(root, undone.filter(isFileEvent));
    this.#notes.write(`start ${root}`, start);
    if (!this.roots.includes(root)) this.#notes.write(`first ${root}`, start);
    // Hooks for parallel tool calls may have run in the meantime.
    this.#progress = this.#notes.read("progress");
    this.update({ roots: [...new Set([...this.roots, root])] });
  }

  async #follow(places: string[], undone?: AgentEvent[]): Promise<void> {
    for (const root of new Set(places.flatMap((place) => workTreeOf(place) ?? [])))
      if (!this.roots.includes(root)) await this.#record(root, undone);
  }

  async #beginAgain(phase: Progress["phase"]): Promise<void> {
    for (const root of this.roots) await this.#record(root);
    this.#notes.remove("idle");
    this.update({ phase, raised: [] });
  }

  /** A session that is resumed or compacted in the middle of a turn keeps its start. */
  async open(folders: string[], source?: unknown): Promise<void> {
    if (this.#id === undefined) return;
    // A script may give one id to sessions in different places.
    if (source === "startup" && !folders.some((folder) => this.roots.includes(workTreeOf(folder) as string)))
      this.update({ roots: [], phase: "waiting", raised: [] });
    if (this.progress.phase === "ended" && source !== "compact") await this.#beginAgain("waiting");
    await this.#follow(folders);
    this.update({});
    forgetOldNotes();
  }

  /** What the user changed while the agent was idle becomes part of the start. */
  async prompted(folders: string[]): Promise<void> {
    if (!this.isOpen) return;
    const { phase } = this.progress;
    const idleSince = this.#notes.writtenAt("idle");
    if (phase === "waiting" || phase === "ended") await this.#beginAgain("working");
    else if (idleSince !== undefined) {
      // The turn was interrupted, so its changes are still to be judged.
      const { withLaterChanges } = await import("./start.js");
      for (const root of this.roots) {
        const { start } = this.startsIn(root);
        if (start) this.#notes.write(`start ${root}`, await withLaterChanges(root, start, idleSince));
      }
    }
    if (phase === "objected") this.update({ phase: "answering" });
    await this.#follow(folders);
  }

  /** From now on, a change is not the agent's until it calls a tool. */
  rest(): void {
    this.#notes.write("idle", true);
  }

  /** Takes note of a tool call, which may lead the agent into another work tree. */
  async observe(isBefore: boolean, cwd: string, events: AgentEvent[]): Promise<void> {
    if (!this.isOpen) return;
    const writes = events.filter(isFileEvent).map((event) => ({ ...event, file: realPathOf(event.file) }));
    await this.#follow([cwd, ...writes.map(({ file }) => file)], writes);
    for (const { file, before } of writes) {
      if (isBefore) this.#notes.write(`seen ${file}`, before ?? null);
      else {
        this.#notes.remove(`seen ${file}`);
        WRITERS.write(file, this.#id);
      }
    }
    if (this.progress.phase === "waiting") this.update({ phase: "working" });
    if (isBefore) this.#notes.remove("idle");
    else this.rest();
  }

  seen(file: string): string | null | undefined {
    return this.isOpen ? this.#notes.read(`seen ${realPathOf(file)}`) : undefined;
  }

  /** When another session's edit tool last wrote the file, unless this one's has since. */
  writtenByOtherAt(file: string): number | undefined {
    return WRITERS.read(file) === this.#id ? undefined : WRITERS.writtenAt(file);
  }
}
