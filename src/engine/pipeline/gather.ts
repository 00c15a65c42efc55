import { CONFIG_FILE } from "../../config/config.js";
import { isOwnSource, isTestPath, mayConfigure } from "../../core/base/file-kinds.js";
import { reviveIgnored } from "../../core/ci/revive.js";
import type { CiFacts } from "../../core/model/ci.js";
import type { Facts } from "../../core/model/detector.js";
import type { FileSummary } from "../../core/model/facts.js";
import type { Snapshot } from "../../core/model/snapshot.js";
import { summariesOf } from "../../core/verdict/summary.js";
import type { LanguageOptions } from "../../languages/index.js";
import { readCi, readCiFor, withTests } from "../../project/ci/index.js";
import type { ProjectContext } from "../../project/context.js";
import type { CoverageOptions } from "../../project/coverage/index.js";
import type { Cache } from "../cache/cache.js";
import { digestOf } from "../cache/store.js";
import { examineAll } from "./examine-all.js";
import { openExaminers } from "./examiner.js";
import { confirmSetAside, sortSetAside, testsOutOfReach } from "./set-aside.js";

export interface GatherOptions extends LanguageOptions {
  /** Which paths to judge and report on; by default all. */
  reported?: (path: string) => boolean;
  /** Test files to leave out, which still count for the suite. */
  untouched?: FileSummary[];
  assertionFunctions?: string[];
  /** Whether the facts will be compared with those of another version, or with what a run showed. */
  compared?: boolean;
  coverage?: CoverageOptions;
  /** The snapshot must then read through the one that this watches. */
  cache?: Cache;
  /** The main one included. By default, as many as pay. */
  threads?: number;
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
  return path === CONFIG_FILE || (isOwnSource(path) && isTestPath(path) && !mayConfigure(path));
}

const CI_KEY = "ci";

/** All that CI and the scripts do, as far as that does not depend on the tests. */
export async function readWholeCi(snapshot: Snapshot, cache?: Cache): Promise<CiFacts> {
  return cache ? cache.results.remember(CI_KEY, () => readCi(snapshot)) : readCi(snapshot);
}

function rememberIn(cache: Cache | undefined): ProjectContext["remember"] {
  return async (name, given, work) =>
    cache
      ? cache.results.remember(`${name} ${digestOf(JSON.stringify([given, cache.results.markOf(CI_KEY)]))}`, work)
      : work();
}

/** The one way from a snapshot to its facts. */
export async function gatherFacts(snapshot: Snapshot, options: GatherOptions = {}): Promise<Facts> {
  const { reported = () => true, assertionFunctions = [], parser, cache, threads, untouched } = options;
  const settings = { parser, assertionFunctions, compared: options.compared };
  const examiners = openExaminers(snapshot, settings, cache);
  const workspace: ProjectContext["workspace"] = async (id) => (await examiners(id)).workspace;
  const wanted = snapshot.paths.filter(reported);
  const setAside = await sortSetAside(snapshot, wanted, examiners);
  const leftOut = new Set(untouched?.map(({ path }) => path));
  const chosen = [...wanted.filter((path) => isOwnSource(path) && !leftOut.has(path)), ...setAside.collected].sort();
  const given = options.coverage ?? { reports: [], floors: {}, root: "" };
  const whole = !snapshot.paths.some((path) => !reported(path) && isOwnSource(path));
  // No finding about coverage, entry points, badges or a CI step stands in a test file.
  const onlyTests = !whole && given.reports.length === 0 && wanted.every(isTestOrOurs);
  const shared = { snapshot, workspace, reported, remember: rememberIn(cache) };
  const [coverageReader, productReader] = onlyTests
    ? []
    : await Promise.all([import("../../project/coverage/index.js"), import("../../project/product/index.js")]);

  async function readRepository(): Promise<Pick<Facts, "ci" | "coverage"> | undefined> {
    // For a change the whole of CI is in the cache, which is quicker than to read a part.
    if (onlyTests && !untouched) return undefined;
    const ci = await readWholeCi(snapshot, cache);
    return { ci, coverage: (await coverageReader?.readCoverage({ ...shared, ci }, given)) ?? NO_COVERAGE };
  }

  const bench = { snapshot, settings, examiners, cache, threads };
  const [examined, repository] = await examineAll(chosen, bench, readRepository);
  const { ci: alone, coverage } = repository ?? { ci: readCiFor(snapshot, examined), coverage: NO_COVERAGE };
  const confirmed = confirmSetAside(examined, alone);
  const context = { ...shared, ci: alone, files: summariesOf({ files: confirmed.files, untouched }) };
  const ci = await withTests(
    context,
    context.files.filter(({ path }) => !leftOut.has(path)),
  );
  const files = reviveIgnored(confirmed.files, ci);
  const product = (await productReader?.readProduct(context)) ?? NO_PRODUCT;
  return {
    files,
    tests: files.flatMap((file) => file.tests),
    passedOver: [...setAside.passedOver, ...confirmed.passedOver, ...testsOutOfReach(snapshot, reported)],
    untouched,
    whole,
    ci,
    coverage,
    product,
  };
}
