import type { Test, TestFile } from "../../core/model/facts.js";
import type { Run } from "../../core/model/prove.js";
import type { LanguageId } from "../../core/model/snapshot.js";
import type { Mend } from "./compiled.js";
import type { Command } from "./process.js";
import type { Scratch } from "./scratch.js";

/** The test files that one runner, started in one folder with one configuration, runs. */
export interface Suite {
  language: LanguageId;
  runner: string;
  /** Relative to the root; "" is the root. */
  directory: string;
  config?: string;
  files: TestFile[];
}

export interface RunOptions {
  /** How many test processes may run at once. */
  workers: number;
  /** Also spread the files of a runner that would run them one after another. */
  spread?: boolean;
  /** How long one test may take on unbroken code, in milliseconds. */
  timeout?: number;
  /** The copy holds other code than the user has run, so the memory limit applies. */
  altered?: boolean;
  /** Pass over the other tests of the files, which a runner with an agent would run too. */
  narrow?: boolean;
  /** Give each failed case its whole `output`, with the values that an assertion compared. */
  verbose?: boolean;
  /** For a compiled language: repairs the copy when it does not build. */
  mend?: Mend;
  /** For a compiled language: afterwards run each binary once with all its tests, for at most this many milliseconds. */
  together?: number;
  /** The folder in which compiled dependencies are kept between runs. */
  cache?: string;
  /** Further options and variables for Cargo. */
  cargo?: Pick<Command, "args" | "env">;
  /** Ends every process. What was learnt until then is still returned. */
  signal?: AbortSignal;
}

/**
 * Runs at least `tests`, in the copy as it stands, with the project's own runner and configuration. It never throws for
 * the project's faults: a runner that is missing, crashes or hangs is `trouble`. A case is `passed` only if the runner
 * said so of that very case.
 */
export type Runner = (scratch: Scratch, suite: Suite, tests: Test[], options: RunOptions) => Promise<Run>;
