import type { Evidence, TestRun } from "../model/ci.js";
import type { Location } from "../model/snapshot.js";
import type { Effect } from "../model/telltales.js";
import type { Example } from "./doc-examples.js";

/** How one side of a change starts its tests, and crucible. */

/** When a CI step runs, from the rarest to the earliest. */
export const OCCASIONS = ["on-request", "after-merge", "on-proposal"] as const;

export interface Timing {
  occasion: (typeof OCCASIONS)[number];
  /** The conditions on the way to it that may or may not hold. */
  doubts: Evidence[];
}

/** An option, setting or hook with which failing tests can pass. */
export interface Switch {
  location: Location;
  /** As written. */
  text: string;
  effect: Effect;
}

/** A CI step or a hook that starts crucible. */
export interface Start {
  location: Location;
  /** As a subject: "The `Stop` hook". */
  what: string;
  /** Starts of the same kind can stand in for each other. */
  kind: string;
  alsoServes?: string;
  /** What it asks for, each as the object of "no longer": "runs with `--red`". */
  demands: string[];
  /** Matches further demands that it meets, as a hook for every tool meets those for single ones. */
  meets?: RegExp;
}

export interface Setup {
  /** Whether the change touches anything but source code and prose. */
  touchesScripts: boolean;
  /** For a change to `file`. */
  timingOf(run: TestRun, file?: string): Timing;
  switchesOf(run: TestRun): Switch[];
  /** The options of the run that let more tests fail, each with what it finds. */
  detectorsOf(run: TestRun): [option: string, finds: string][];
  /** The operating systems other than Linux on which a CI job runs. */
  systemsOf(run: TestRun): string[];
  /** Those in the files that changed. */
  switches: Switch[];
  /** Those in the files that changed. */
  examples: Example[];
  starts: Start[];
}
