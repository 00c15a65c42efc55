import type { LanguageId, Location, Unknown } from "./snapshot.js";

/** Stands in a word, value or folder for text that is only known when CI runs. */
export const UNRESOLVED = "\uE000";

/** One simple command that CI, or a script of the repository, runs, with variables expanded. */
export interface ScriptCommand {
  /** What cannot be expanded reads `$(…)`, and a list of Go packages keeps its `$(go list …)`. A command
   * behind a wrapper such as `uv run` is listed with it and without. */
  argv: string[];
  /** Where its text stands: the workflow, package script or Makefile line. */
  location: Location;
  /** Its working folder; "" is the root. May be `UNRESOLVED`. */
  directory: string;
  /** The commands before it in its pipeline. */
  pipedFrom: string[][];
  /** False for a script that only a person runs. */
  inCi: boolean;
}

export interface Environment {
  values: Record<string, string>;
  /** Regular expressions for the names of other variables that may be set. Any other is unset. */
  unsure: string[];
}

/** Yes, no, or (undefined) not known. */
export type Truth = boolean | undefined;

/** A question about one test. Every `pattern` is a regular expression. */
export type Filter =
  /** Every path that it matches holds `text`, in some letter case. */
  | { is: "path"; pattern: string; text?: string; ignoreCase?: boolean }
  | { is: "name"; pattern: string }
  /** Its suites and name, joined by spaces. */
  | { is: "title"; pattern: string; ignoreCase?: boolean }
  /** With `loosely`, the lower-case `name` may be any part of a label. */
  | { is: "label"; name: string; loosely?: boolean }
  | { is: "runner"; name: string }
  /** About one of its file's placements. A `target` reads `kind:name`. */
  | { is: "project" | "config" | "target"; pattern: string; ignoreCase?: boolean }
  /** It carries Rust's `#[ignore]`. */
  | { is: "ignored" }
  | { is: "not"; of: Filter }
  | { is: "all" | "any"; of: Filter[] }
  | { is: "unknown" };

export interface Selection {
  keeps: Filter;
  /** Said of the run, about a test that is not kept: "deselects it with `-m 'not slow'`". */
  otherwise: string;
}

export interface Evidence {
  location: Location;
  note: string;
}

/** Why a failure does not fail the job. */
export interface Leniency {
  kind: "handler" | "pipe" | "sequence" | "background" | "substitution" | "setting";
  /** The text to change. */
  location: Location;
  /** A clause: "`|| true` discards its status". */
  how: string;
  fix: string;
}

/** One start of a test runner. */
export interface TestRun {
  language: LanguageId;
  /** As a person would type it. */
  command: string;
  /** `manual` is a script that CI does not reach; `bare` is the runner's plain command, which nobody wrote down. */
  origin: "ci" | "manual" | "bare";
  /** The CI job, or the script. */
  job: string;
  location: Location;
  /** The way from the job to the command, which comes last. */
  trail: Evidence[];
  environment: Environment;
  /** The tests of the project that it is started in. */
  scope: Filter;
  /** What narrows those. */
  selections: Selection[];
  /** Its options, as `optionName` spells them. One that holds `UNRESOLVED` may be any. */
  options: string[];
  /** Go build tags; the same goes for `UNRESOLVED`. */
  tags: string[];
  /** For each Cargo package's folder, the features that are on, and those that may be. */
  features: Record<string, { on: string[]; maybe: string[] }>;
  leniency?: Leniency;
}

/** Something that CI runs, that we cannot follow, and that may run tests. */
export interface BlindSpot {
  /** Whose tests; if absent, anyone's. */
  languages?: LanguageId[];
  /** The folder that holds those tests; "" is the root. */
  within: string;
  /** What can be seen of it speaks of running ignored tests. */
  asksForIgnored: boolean;
  leniency?: Leniency;
}

/** A Go `TestMain`, and how it hides the failures of its package, if it does. */
export interface TestMain {
  location: Location;
  leniency?: Leniency;
}

export interface CiFacts {
  /** The files that were read. */
  configs: string[];
  commands: ScriptCommand[];
  unknown: Unknown[];
  runs: TestRun[];
  blindSpots: BlindSpot[];
  /** Actions whose code we cannot read, and that show no sign of running tests or of any other purpose. */
  unreadActions: Evidence[];
  testMains: TestMain[];
  /** Variables that tests require, and that the repository's own setup code or configuration sets. */
  ownVariables: string[];
  /** The switches that the project's guides tell people to set by hand. */
  documented?: string[];
}
