import type { TestFile } from "../model/facts.js";
import type { Snapshot } from "../model/snapshot.js";
import type { Language, Workspace } from "../model/workspace.js";

export interface Project {
  snapshot: Snapshot;
  language: Language;
  workspace: Workspace;
  /** Names of functions that the configuration declares to be assertions. */
  assertionFunctions: string[];
}

/** Derives the facts of one test file. The answer does not depend on which files were examined before. */
export function examineFile(project: Project, path: string): TestFile {
  throw new Error(`cannot examine ${path}: the ${project.language.id} flow is not built yet`);
}
