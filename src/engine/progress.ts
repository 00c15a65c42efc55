import type { Snapshot } from "../core/model/snapshot.js";
import { visible } from "../report/escape.js";

const QUIET_MS = 500;
const REDRAW_MS = 100;
const CLEAR_LINE = "\r\x1b[K";

let progress: { seen: Set<string>; due: number; drawn: boolean } | undefined;

function show(path: string): void {
  if (!progress) return;
  progress.seen.add(path);
  // The work is synchronous, so a timer would never fire.
  if (performance.now() < progress.due) return;
  const line = `Examining: ${progress.seen.size} files read, ${visible(path)}`;
  // Wrapping is off while it is drawn, whatever the width of its characters.
  process.stderr.write(`${CLEAR_LINE}\x1b[?7l${line}\x1b[?7h`);
  progress.due = performance.now() + REDRAW_MS;
  progress.drawn = true;
}

/** The same snapshot, whose reads `withProgress` shows. */
export function showingReads<Watched extends Snapshot>(snapshot: Watched): Watched {
  function read(path: string): string | undefined {
    show(path);
    return snapshot.read(path);
  }
  return { ...snapshot, read };
}

/** On a terminal, work that takes a while shows which file it is reading. The line is gone when it ends. */
export async function withProgress<Result>(work: () => Promise<Result>): Promise<Result> {
  if (progress || !process.stderr.isTTY || process.env.TERM === "dumb") return work();
  progress = { seen: new Set(), due: performance.now() + QUIET_MS, drawn: false };
  try {
    return await work();
  } finally {
    if (progress.drawn) process.stderr.write(CLEAR_LINE);
    progress = undefined;
  }
}
