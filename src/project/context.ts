import type { CiFacts } from "../core/model/ci.js";
import type { TestFile } from "../core/model/facts.js";
import type { LanguageId, Snapshot } from "../core/model/snapshot.js";
import type { Workspace } from "../core/model/workspace.js";

/** What the readers of coverage and product facts work from. */
export interface ProjectContext {
  snapshot: Snapshot;
  /** Loads the language's parser on first use. */
  workspace(language: LanguageId): Promise<Workspace>;
  files: TestFile[];
  ci: CiFacts;
  /** Whether a finding in that file would be reported. Work for any other file can be left undone. */
  reported(path: string): boolean;
}

/** Coverage is read while the tests are still being examined. */
export type CoverageContext = Omit<ProjectContext, "files">;
