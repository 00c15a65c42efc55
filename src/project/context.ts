import type { CiFacts } from "../core/model/ci.js";
import type { FileSummary } from "../core/model/facts.js";
import type { LanguageId, Snapshot } from "../core/model/snapshot.js";
import type { Workspace } from "../core/model/workspace.js";

/** What the readers of coverage and product facts work from. */
export interface ProjectContext {
  snapshot: Snapshot;
  /** Loads the language's parser on first use. */
  workspace(language: LanguageId): Promise<Workspace>;
  /** The test files that are being judged, or that a change leaves alone. */
  files: FileSummary[];
  ci: CiFacts;
  /** Whether a finding in that file would be reported. Work for any other file can be left undone. */
  reported(path: string): boolean;
  /** What `work` gave in an earlier run, for the same `given` and `ci` and the same content of all that it read. */
  remember<Result>(name: string, given: unknown, work: () => Result | Promise<Result>): Promise<Result>;
}

/** Coverage is read while the tests are still being examined. */
export type CoverageContext = Omit<ProjectContext, "files">;
