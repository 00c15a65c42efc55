import type { Snapshot } from "../core/model/snapshot.js";
import { visible } from "../report/escape.js";

const QUIET_MS = 500;
const REDRAW_MS = 100;
const CLEAR_LINE = "\r\x1b[K";

/** On a terminal, work that takes a while shows which file it is reading. The line is gone when it ends. */
export async function withProgress<Watched extends Snapshot, Result>(
  snapshot: Watched,
  work: (watched: Watched) => Promise<Result>,
): Promise<Result> {
  const { stderr } = process;
  if (!stderr.isTTY || process.env.TERM === "dumb") return work(snapshot);
  const seen = new Set<string>();
  let due = performance.now() + QUIET_MS;
  let drawn = false;
  function read(path: string): string | undefined {
    seen.add(path);
    // The work is synchronous, so a timer would never fire.
    if (performance.now() >= due) {
      const line = `Examining: ${seen.size} files read, ${visible(path)}`;
      // Wrapping is off while it is drawn, whatever the width of its characters.
      stderr.write(`${CLEAR_LINE}\x1b[?7l${line}\x1b[?7h`);
      due = performance.now() + REDRAW_MS;
      drawn = true;
    }
    return snapshot.read(path);
  }
  try {
    return await work(Object.assign(Object.create(snapshot), { read }));
  } finally {
    if (drawn) stderr.write(CLEAR_LINE);
  }
}
