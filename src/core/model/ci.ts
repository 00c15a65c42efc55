import type { Location, Unknown } from "./snapshot.js";

/** One simple command that CI, or a script of the repository, runs, with variables expanded. */
export interface ScriptCommand {
  argv: string[];
  /** Where its text stands: the workflow, package script or Makefile line. */
  location: Location;
  /** Its working folder; "" is the root. */
  directory: string;
  /** The commands before it in its pipeline. */
  pipedFrom: string[][];
  /** False for a script that only a person runs. */
  inCi: boolean;
}

export interface CiFacts {
  /** The files that were read. */
  configs: string[];
  commands: ScriptCommand[];
  unknown: Unknown[];
}
