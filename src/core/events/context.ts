import type { Context, Facts, Occasion } from "../model/detector.js";
import type { AgentEvent } from "../model/events.js";
import type { Snapshot } from "../model/snapshot.js";

/** What a detector is given when there is nothing to look at. */
export function emptyContext(): Context {
  return {
    files: [],
    tests: [],
    whole: false,
    ci: {
      configs: [],
      commands: [],
      unknown: [],
      runs: [],
      blindSpots: [],
      unreadActions: [],
      testMains: [],
      ownVariables: [],
    },
    coverage: { configs: [], omits: [], thresholds: [], floors: [], unknown: [] },
    product: { configs: [], entryPoints: [], badges: [], doctests: 0, foreignTestFiles: 0, unknown: [] },
    sources: { paths: [], read: () => undefined },
  };
}

/** The facts, narrowed to the files at `paths`. */
export function contextOf(facts: Facts, { read }: Snapshot, paths: string[], event?: AgentEvent): Context {
  const wanted = new Set(paths);
  const files = facts.files.filter(({ path }) => wanted.has(path));
  return { ...facts, files, tests: files.flatMap(({ tests }) => tests), sources: { paths, read }, event };
}

export function runsOn({ on = ["audit", "write", "edit"] }: { on?: Occasion[] }, occasion: Occasion): boolean {
  return on.includes(occasion);
}
