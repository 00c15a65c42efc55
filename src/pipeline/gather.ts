import type { Cache } from "../cache/cache.js";
import type { Facts } from "../core/model/detector.js";
import type { Snapshot } from "../core/model/snapshot.js";
import { isForeign, isSampleInput, languageOf } from "../core/text/paths.js";
import type { LanguageOptions } from "../languages/index.js";
import type { ProjectContext } from "../project/context.js";
import type { CoverageOptions } from "../project/coverage/index.js";
import { examineAll } from "./examine-all.js";
import { openExaminers } from "./examiner.js";

export interface GatherOptions extends LanguageOptions {
  /** Which paths to judge and report on; by default all. */
  reported?: (path: string) => boolean;
  assertionFunctions?: string[];
  coverage?: CoverageOptions;
  /** The snapshot must then read through the one that this watches. */
  cache?: Cache;
  /** The main one included. By default, as many as pay. */
  threads?: number;
}

/** The one way from a snapshot to its facts. The readers are imported late, so that other threads start first. */
export async function gatherFacts(snapshot: Snapshot, options: GatherOptions = {}): Promise<Facts> {
  const { reported = () => true, assertionFunctions = [], parser, cache, threads } = options;
  const settings = { parser, assertionFunctions };
  const examiners = openExaminers(snapshot, settings, cache);
  const workspace: ProjectContext["workspace"] = async (id) => (await examiners(id)).workspace;
  const sources = snapshot.paths.filter((path) => languageOf(path) && !isForeign(path) && !isSampleInput(path));
  const chosen = sources.filter(reported);

  const [examined, { ciReading, coverage }] = await examineAll(
    chosen,
    { snapshot, settings, examiners, cache, threads },
    async () => {
      const ciReading = (await import("../project/ci/index.js")).readCi(snapshot);
      const { readCoverage } = await import("../project/coverage/index.js");
      const given = options.coverage ?? { reports: [], floors: {}, root: "" };
      return { ciReading, coverage: await readCoverage({ snapshot, workspace, ci: ciReading.alone, reported }, given) };
    },
  );
  const ci = await ciReading.withTests({ files: examined, workspace });
  const files = (await import("../core/ci/revive.js")).reviveIgnored(examined, ci);
  const { readProduct } = await import("../project/product/index.js");
  return {
    files,
    tests: files.flatMap((file) => file.tests),
    whole: chosen.length === sources.length,
    ci,
    coverage,
    product: await readProduct({ snapshot, workspace, files, ci, reported }),
  };
}
