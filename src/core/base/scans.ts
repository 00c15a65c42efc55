import type { Snapshot } from "../model/snapshot.js";
import { keptLookUp, lookUp } from "./lookups.js";
import { lazy, memoize } from "./memo.js";
import { compareText, groupBy } from "./order.js";

/** What was found in each file that had anything, by path. */
export type Scanned<Found> = [file: string, found: Found[]][];

/** Defines a scan. `find` is given a file and the key that the scan is asked with, and what it finds must survive JSON. */
export type Scans = <Found>(
  name: string,
  find: (file: string, key: string) => Found[],
) => (key?: string) => Scanned<Found>;

const LOTS = Array.from({ length: 32 }, (_, lot) => String(lot));

export function lotOf(path: string): string {
  let sum = 0;
  for (let at = 0; at < path.length; at++) sum = (sum * 31 + path.charCodeAt(at)) % 65521;
  return LOTS[sum % LOTS.length] as string;
}

/**
 * For searches through the text of all `files`. The cache keeps what was found in each lot of them, so that after a
 * change only one lot is read again. Call this, and define the scans, while the workspace is being opened.
 */
export function openScans(snapshot: Snapshot, language: string, files: () => readonly string[]): Scans {
  const lots = lazy(() => groupBy(files(), lotOf));
  const filesIn = lookUp(snapshot, `${language} lot`, (lot) => lots().get(lot) ?? []);
  return <Found>(name: string, find: (file: string, key: string) => Found[]) => {
    const scanLot = keptLookUp(snapshot, `${language} scan of ${name}`, (lot, key): Scanned<Found> => {
      const scanned = filesIn(lot).map((file) => [file, find(file, key)] as const);
      // As a copy, which does not keep the sources alive.
      return JSON.parse(JSON.stringify(scanned.filter(([, found]) => found.length > 0)));
    });
    const scan = memoize((key) => LOTS.flatMap((lot) => scanLot(lot, key)).sort(([a], [b]) => compareText(a, b)));
    return (key = "") => scan(key);
  };
}
