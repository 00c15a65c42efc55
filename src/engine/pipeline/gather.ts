import { isOwnSource, isTestPath } from "../../core/base/file-kinds.js";
import type { Facts } from "../../core/model/detector.js";
import type { Snapshot } from "../../core/model/snapshot.js";
import type { LanguageOptions } from "../../languages/index.js";
import type * as Ci from "../../project/ci/index.js";
import type { ProjectContext } from "../../project/context.js";
import type { CoverageOptions } from "../../project/coverage/index.js";
import type { Cache } from "../cache/cache.js";
import { examineAll } from "./examine-all.js";
import { openExaminers } from "./examiner.js";
import { confirmSetAside, sortSetAside, unfetchedTests } from "./set-aside.js";

export interface GatherOptions extends LanguageOptions {
  /** Which paths to judge and report on; by default all. */
  reported?: (path: string) => boolean;
  assertionFunctions?: string[];
  /** Whether the facts will be compared with those of another version. */
  compared?: boolean;
  coverage?: CoverageOptions;
  /** The snapshot must then read through the one that this watches. */
  cache?: Cache;
  /** The main one included. By default, as many as pay. */
  threads?: number;
}

interface Repository {
  ciReading: Ci.CiReading;
  coverage: Facts["coverage"];
}

const NO_COVERAGE: Facts["coverage"] = { configs: [], unknown: [], omits: [], thresholds: [], floors: [] };
const NO_PRODUCT: Facts["product"] = {
  configs: [],
  unknown: [],
  entryPoints: [],
  badges: [],
  doctests: 0,
  foreignTestFiles: 0,
};

/** A runner's settings may lie among the tests, and may leave code out of coverage. */
function isTestOrOurs(path: string): boolean {
  return path === "crucible.json" || (isOwnSource(path) && isTestPath(path) && !/config|conf\.|rc\./.test(path));
}

/** The one way from a snapshot to its facts. The readers are imported late, so that other threads start first. */
export async function gatherFacts(snapshot: Snapshot, options: GatherOptions = {}): Promise<Facts> {
  const { reported = () => true, assertionFunctions = [], parser, cache, threads } = options;
  const settings = { parser, assertionFunctions, compared: options.compared };
  const examiners = openExaminers(snapshot, settings, cache);
  const workspace: ProjectContext["workspace"] = async (id) => (await examiners(id)).workspace;
  const wanted = snapshot.paths.filter(reported);
  const setAside = await sortSetAside(snapshot, wanted, examiners);
  const chosen = [...wanted.filter(isOwnSource), ...setAside.collected].sort();
  const given = options.coverage ?? { reports: [], floors: {}, root: "" };

  async function readRepository(read: (reader: typeof Ci) => Ci.CiReading): Promise<Repository> {
    const ciReading = read(await import("../../project/ci/index.js"));
    if (onlyTests) return { ciReading, coverage: NO_COVERAGE };
    const { readCoverage } = await import("../../project/coverage/index.js");
    return { ciReading, coverage: await readCoverage({ snapshot, workspace, ci: ciReading.alone, reported }, given) };
  }

  const whole = !snapshot.paths.some((path) => !reported(path) && isOwnSource(path));
  // No finding about coverage, entry points, badges or a CI step stands in a test file.
  const onlyTests = !whole && given.reports.length === 0 && wanted.every(isTestOrOurs);
  const [examined, repository] = await examineAll(
    chosen,
    { snapshot, settings, examiners, cache, threads },
    async () => (onlyTests ? undefined : readRepository(({ readCi }) => readCi(snapshot))),
  );
  const { ciReading, coverage } =
    repository ?? (await readRepository(({ readCiFor }) => readCiFor(snapshot, examined)));
  const confirmed = confirmSetAside(examined, ciReading.alone);
  const ci = await ciReading.withTests({ files: confirmed.files, workspace });
  const files = (await import("../../core/ci/revive.js")).reviveIgnored(confirmed.files, ci);
  const context = { snapshot, workspace, files, ci, reported };
  const product = onlyTests ? NO_PRODUCT : await (await import("../../project/product/index.js")).readProduct(context);
  return {
    files,
    tests: files.flatMap((file) => file.tests),
    passedOver: [...setAside.passedOver, ...confirmed.passedOver, ...unfetchedTests(snapshot, reported)],
    whole,
    ci,
    coverage,
    product,
  };
}
