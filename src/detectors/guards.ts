import { CONFIG_FILE, type Config } from "../config/config.js";
import { matcherOf } from "../config/policy.js";
import { UsageError } from "../core/base/errors.js";
import { flawOf } from "../core/guards/flaw.js";
import { guardDetector } from "../core/guards/guard.js";
import type { ContextDetector } from "../core/model/detector.js";
import type { Snapshot } from "../core/model/snapshot.js";
import { TIME_LIMIT_MS } from "./contain.js";
import { guardReaders } from "./imports.js";
import { runContained } from "./run.js";

/** The limit is for a pattern that backtracks without end, and must not be met by a large repository. */
const TIME_FOR_A_FILE_MS = 50;

/**
 * The guards as detectors, each shown first to read a file and to hold on its samples. With `only`, those that cover
 * none of these paths are left out.
 */
export async function openGuards(config: Config, snapshot: Snapshot, only?: string[]): Promise<ContextDetector[]> {
  const isIgnored = await matcherOf(config.ignore);
  const detectors: ContextDetector[] = [];
  for (const guard of config.guards) {
    const [isListed, isAllowed] = [await matcherOf(guard.files), await matcherOf(guard.allow ?? [])];
    const covers = (path: string): boolean => isListed(path) && !isAllowed(path) && !isIgnored(path);
    if (only && !only.some(covers)) continue;
    const paths = snapshot.paths.filter(covers);
    const samples = [guard.mustFire, guard.mustStaySilent].flat();
    const named = samples.flatMap((sample) => (typeof sample === "string" ? [] : sample.file));
    const readers = guardReaders(snapshot);
    const placeOf = guard.layers && (await (await import("./places.js")).openPlaces(snapshot, [...paths, ...named]));
    const timeLimitMs = TIME_LIMIT_MS + paths.length * TIME_FOR_A_FILE_MS;
    const detector = { ...guardDetector(guard, covers, readers, placeOf), timeLimitMs };
    const flaw = flawOf(guard, (context) => runContained(detector, context), paths, snapshot.read);
    if (flaw) throw new UsageError(`${CONFIG_FILE}: the guard "${guard.id}" ${flaw}.`);
    detectors.push(detector);
  }
  return detectors;
}
