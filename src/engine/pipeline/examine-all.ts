import { groupBy } from "../../core/base/order.js";
import { languageOf } from "../../core/base/paths.js";
import type { TestFile } from "../../core/model/facts.js";
import type { LanguageId, Snapshot } from "../../core/model/snapshot.js";
import { descriptionOf } from "../../repo/snapshot/open.js";
import type { Cache } from "../cache/cache.js";
import { Crew, seatsFor } from "./crew.js";
import { isVast, newDeal, play, RISKY_BYTES, takeSeat, tourOf } from "./deal.js";
import type { Examiners, Settings } from "./examiner.js";
import { tuneForShortRun } from "./v8.js";

export interface Bench {
  snapshot: Snapshot;
  settings: Settings;
  examiners: Examiners;
  cache?: Cache;
  threads?: number;
}

/** Delivers what the cache has, and returns the paths that are left. */
async function recall(paths: string[], examiners: Examiners, deliver: (file: TestFile) => void): Promise<string[]> {
  const left: string[] = [];
  const byLanguage = groupBy(paths, (path) => languageOf(path) as LanguageId);
  for (const language of byLanguage.keys()) await examiners(language);
  tuneForShortRun(true);
  for (const [language, ofLanguage] of byLanguage) {
    const examiner = await examiners(language);
    for (const path of ofLanguage.filter(examiner.holdsTests)) {
      const file = examiner.recall(path);
      if (file) deliver(file);
      else left.push(path);
    }
  }
  return left.sort();
}

/**
 * The facts of the test files among `paths`, in that order: from the cache, or from as many threads as pay.
 * `meanwhile` is other work for the main thread, which it does while the others start.
 */
export async function examineAll<Other>(
  paths: string[],
  { snapshot, settings, examiners, cache, threads }: Bench,
  meanwhile: () => Promise<Other>,
): Promise<[TestFile[], Other]> {
  const files = new Map<string, TestFile>();
  const keep = (file: TestFile): void => void files.set(file.path, file);
  const description = descriptionOf(snapshot);
  const deal = newDeal(cache ? await recall(paths, examiners, keep) : paths, description);
  const compact = isVast(deal) ? await import("./compact.js") : undefined;
  const waiting: Uint8Array[] = [];
  const deliver = compact ? (file: TestFile) => void waiting.push(compact.packed(file)) : keep;
  const seats = description ? seatsFor(deal, threads) : 1;
  const crew =
    description && seats > 1
      ? new Crew({ description, settings, place: cache?.place, deal, seats }, deliver, cache)
      : undefined;
  try {
    await takeSeat(deal, seats, examiners);
    const other = await meanwhile();
    const tour = tourOf(deal, 1, seats);
    if (crew) {
      const safe = tour.filter((at) => (deal.weights[at] as number) <= RISKY_BYTES);
      await play(deal, { tour: safe, seat: 1 }, examiners, (file) => {
        deliver(file);
        crew.takeDeliveries();
      });
      await crew.finished();
    }
    await play(deal, { tour, seat: 1 }, examiners, deliver);
    if (compact) {
      // The facts take the room that the other threads leave.
      await crew?.dismiss();
      for (const bytes of waiting) keep(compact.unpacked(bytes));
    }
    return [paths.flatMap((path) => files.get(path) ?? []), other];
  } finally {
    void crew?.dismiss();
  }
}
