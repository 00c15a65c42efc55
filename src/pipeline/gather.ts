import { reviveIgnored } from "../core/ci/revive.js";
import { examineFile, type Project } from "../core/flow/examine-file.js";
import type { Facts } from "../core/model/detector.js";
import type { TestFile } from "../core/model/facts.js";
import type { LanguageId, Snapshot } from "../core/model/snapshot.js";
import { memoize } from "../core/text/memo.js";
import { isForeign, isSampleInput, languageOf } from "../core/text/paths.js";
import { type LanguageOptions, loadLanguage } from "../languages/index.js";
import { readCi } from "../project/ci/index.js";
import type { ProjectContext } from "../project/context.js";
import { type CoverageOptions, readCoverage } from "../project/coverage/index.js";
import { readProduct } from "../project/product/index.js";

export interface GatherOptions extends LanguageOptions {
  /** Which paths to judge and report on; by default all. */
  reported?: (path: string) => boolean;
  assertionFunctions?: string[];
  coverage?: CoverageOptions;
}

/** The one way from a snapshot to its facts. */
export async function gatherFacts(snapshot: Snapshot, options: GatherOptions = {}): Promise<Facts> {
  const { reported = () => true, assertionFunctions = [], coverage = { reports: [], floors: {}, root: "" } } = options;
  const projectOf = memoize(async (id): Promise<Project> => {
    const language = await loadLanguage(id as LanguageId, options);
    return { snapshot, language, workspace: language.open(snapshot), assertionFunctions };
  });
  const sources = snapshot.paths.filter((path) => languageOf(path) && !isForeign(path) && !isSampleInput(path));
  const chosen = sources.filter(reported);
  const examined: TestFile[] = [];
  for (const id of new Set(chosen.map((path) => languageOf(path) as LanguageId))) {
    const project = await projectOf(id);
    for (const path of project.workspace.testFiles(chosen.filter((path) => languageOf(path) === id))) {
      examined.push(examineFile(project, path));
      project.workspace.release(path);
    }
  }
  const ci = await readCi(snapshot, { files: examined, workspace: async (id) => (await projectOf(id)).workspace });
  const files = reviveIgnored(examined, ci);
  const context: ProjectContext = {
    snapshot,
    workspace: async (id) => (await projectOf(id)).workspace,
    files,
    ci,
    reported,
  };
  return {
    files,
    tests: files.flatMap((file) => file.tests),
    whole: chosen.length === sources.length,
    ci,
    coverage: await readCoverage(context, coverage),
    product: await readProduct(context),
  };
}
