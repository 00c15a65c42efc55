import type { Test } from "../../core/model/facts.js";
import type { Attempt, Observed, Round, Run, SourceFunction } from "../../core/model/prove.js";
import type { RunOptions, Suite } from "../runners/runner.js";
import type { Scratch } from "../runners/scratch.js";
import type { Probes } from "./probes.js";

export interface EngineContext extends RunOptions {
  scratch: Scratch;
  probes: Probes;
  /** Whether a path from the root is production code, as opposed to tests, their support, or a dependency. */
  isProduction(path: string): boolean;
}

/** Breaks one language's code. Like a `Runner`, it never throws for the project's faults. */
export interface Engine {
  /** Every trial has a process of its own. */
  isolated: boolean;
  /** Whether tests that cannot be run here may check the code in this file. */
  hasOtherTests?(file: string): boolean;
  /** Whether the function has a probe. One that has none may run unseen. */
  watches(found: SourceFunction): boolean;
  open(suite: Suite): Session;
}

export interface Session {
  /** The green run of at least `tests`, with what each case reaches. It may be called again for other tests. */
  observe(tests: Test[]): Promise<Run<Observed>>;
  /** Carries plans out, and reports each as soon as it is done. */
  attempt(round: Round, report: (attempt: Attempt) => void): Promise<void>;
}

/** Instruments the copy, once for all the suites of the language. */
export type CreateEngine = (context: EngineContext) => Promise<Engine>;
