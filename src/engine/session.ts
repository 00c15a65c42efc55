import { join, sep } from "node:path";
import { BASELINE_FILE, parseBaseline } from "../config/baseline-file.js";
import { CONFIG_FILE, type Config, parseConfig } from "../config/config.js";
import { matcherOf, policyOf } from "../config/policy.js";
import { UsageError } from "../core/base/errors.js";
import { lacksSource } from "../core/base/file-kinds.js";
import { MAX_SETTINGS_BYTES } from "../core/base/limits.js";
import { perObject } from "../core/base/memo.js";
import { isWithin } from "../core/base/paths.js";
import type { Policy, Subject } from "../core/findings/assess.js";
import type { Identity } from "../core/findings/report.js";
import type { ContextDetector } from "../core/model/detector.js";
import type { FileSummary } from "../core/model/facts.js";
import type { CoverageOptions } from "../project/coverage/index.js";
import { requireWorkTree } from "../repo/git/revisions.js";
import { checkOutput } from "../repo/output.js";
import { ABSENT, readContent, readGivenFile } from "../repo/snapshot/content.js";
import { type DiskSnapshot, openSnapshot } from "../repo/snapshot/open.js";
import { describeIndex } from "../repo/snapshot/revision.js";
import { describeWorkTree } from "../repo/snapshot/work-tree.js";
import { resolveTarget, type Target } from "../repo/target.js";
import { destinationOf } from "../repo/write.js";
import type { Cache, Shelf } from "./cache/cache.js";
import { cachePlace } from "./cache/place.js";
import type { StorePlace } from "./cache/store.js";
import { showingReads, withProgress } from "./progress.js";

export interface SessionFlags {
  root?: string;
  /** False with `--no-cache`. */
  cache?: boolean;
  /** False with `--no-baseline`. */
  baseline?: boolean;
  staged?: boolean;
  coverage?: string[];
  /** A folder whose code is run. */
  detectors?: string;
  /** What the command will write is checked before the work, against what it reads. */
  output?: string;
  updateBaseline?: boolean;
  message?: string;
}

/** What a command works on. To examine another side or fewer files, spread it and replace `snapshot` or `reported`. */
export interface Session extends Target {
  snapshot: DiskSnapshot;
  config: Config;
  policy: Policy;
  /** Those of `--detectors`. */
  detectors: ContextDetector[];
  baseline: Identity[];
  coverage: CoverageOptions;
  /** Absent with `--no-cache`. */
  cache?: StorePlace;
  /** Test files that need not be judged, since a change leaves them alone. */
  untouched?: FileSummary[];
  /** Within the paths given, and not ignored by the configuration. */
  reported(path: string): boolean;
}

/** The snapshot's version, or else the disk's: a file of ours counts even while it is untracked or ignored. */
export function readSettings({ description }: DiskSnapshot, name: string): string | undefined {
  const content = description.overlay.get(name) ?? readContent(description.root, name);
  if (typeof content === "string") return content;
  if (content === ABSENT) return undefined;
  throw new UsageError(`cannot read ${name}: ${content.unreadable}`);
}

/** For the index or a revision, where a file that is only on the disk does not count. */
export function trackedSettings(snapshot: DiskSnapshot, name: string): string | undefined {
  return snapshot.has(name) ? readSettings(snapshot, name) : undefined;
}

export async function openSession(given: string[], flags: SessionFlags): Promise<Session> {
  const { root, paths } = resolveTarget(given, flags.root);
  if (flags.staged) requireWorkTree(root, "--staged");
  if (flags.output !== undefined) checkOutput(root, flags.output, [flags.coverage ?? [], flags.message ?? []].flat());
  if (flags.updateBaseline) destinationOf(root, join(root, BASELINE_FILE));
  const snapshot = openSnapshot(flags.staged ? describeIndex(root) : await describeWorkTree(root));
  // `git add --intent-to-add` puts an empty file in the index, which the commit will not hold.
  const settingsOf = (name: string): string | undefined =>
    flags.staged ? trackedSettings(snapshot, name) || undefined : readSettings(snapshot, name);
  const loaded =
    flags.detectors === undefined ? undefined : (await import("../detectors/load.js")).loadDetectors(flags.detectors);
  const ids = loaded?.map(({ id }) => id);
  const config = await parseConfig(settingsOf(CONFIG_FILE), ids);
  const isIgnored = await matcherOf(config.ignore);
  const reports = (flags.coverage ?? []).map((name) => ({ name, text: readGivenFile(name, MAX_SETTINGS_BYTES) }));
  // A floor's finding stands in our own file, wherever the code lies.
  const isWanted = (file: string): boolean => file === CONFIG_FILE || paths.some((path) => isWithin(file, path));
  return {
    root,
    paths,
    snapshot,
    config,
    policy: await policyOf(config, ids),
    detectors: loaded ?? [],
    baseline: flags.baseline === false ? [] : parseBaseline(settingsOf(BASELINE_FILE)),
    coverage: { reports, floors: config.coverageFloors, root: root.split(sep).join("/") },
    cache: flags.cache === false ? undefined : cachePlace(),
    reported: (file) => isWanted(file) && !isIgnored(file),
  };
}

/** Without the tests that a sparse checkout leaves out, which can be read but not run. */
export function checkedOut(session: Session): Session {
  return { ...session, reported: (file) => session.reported(file) && !session.snapshot.description.overlay.has(file) };
}

const caches = new WeakMap<DiskSnapshot, Cache<DiskSnapshot>>();

const shelves = perObject<StorePlace, Shelf>();

export async function cacheOf({ cache: place, snapshot, root }: Session): Promise<Cache<DiskSnapshot> | undefined> {
  if (!place) return undefined;
  const { Cache, openShelf } = await import("./cache/cache.js");
  const shelf = shelves(place, () => {
    const opened = openShelf(place, root);
    // Once, however many snapshots the command examines.
    process.once("exit", () => opened.traces.save());
    return opened;
  });
  const cache = caches.get(snapshot) ?? new Cache(place, showingReads(snapshot), shelf);
  caches.set(snapshot, cache).set(cache.snapshot, cache);
  return cache;
}

/**
 * What `work` gave in an earlier run on the same files and settings, or else gives now. Its result must survive JSON,
 * and depend only on `key` and on the session that it is handed.
 */
export async function remember<Result>(
  session: Session,
  key: unknown,
  work: (session: Session) => Promise<Result>,
): Promise<Result> {
  const cache = await cacheOf(session);
  if (!cache) return work(session);
  const { paths, config, baseline, coverage } = session;
  // The root bears only on a coverage report, so a checkout in another place is answered too.
  const settings = [
    key,
    paths,
    config,
    baseline,
    coverage.reports.length > 0 && coverage,
    session.snapshot.unfetched,
    session.snapshot.strayLinks,
  ];
  return cache.remember(settings, () => work({ ...session, snapshot: cache.snapshot }));
}

function threadsAsked(): number | undefined {
  const { CRUCIBLE_THREADS: asked } = process.env;
  if (!asked) return undefined;
  if (/^[1-9]\d?$/.test(asked)) return Number(asked);
  throw new UsageError(`CRUCIBLE_THREADS must be a number from 1 to 99, not "${asked}"`);
}

export async function examine(session: Session, compared?: boolean): Promise<Subject> {
  const { paths, config, policy, coverage, reported, untouched } = session;
  const { parser, assertionFunctions } = config;
  const cache = await cacheOf(session);
  const snapshot = cache?.snapshot ?? showingReads(session.snapshot);
  const { gatherFacts } = await import("./pipeline/gather.js");
  const facts = await withProgress(() =>
    gatherFacts(snapshot, {
      reported,
      untouched,
      parser,
      assertionFunctions,
      compared,
      coverage,
      cache,
      threads: threadsAsked(),
    }),
  );
  cache?.saveStamps();
  // What the configuration ignores is no part of the suite, so leaving it out does not make the run a partial one.
  const whole = (facts.whole || paths.includes("")) && !lacksSource(snapshot);
  return { snapshot, facts: { ...facts, whole }, policy, reported };
}
