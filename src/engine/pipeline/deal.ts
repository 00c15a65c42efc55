import { statSync } from "node:fs";
import { isTestPath } from "../../core/base/file-kinds.js";
import { sumOf } from "../../core/base/order.js";
import { languageOf } from "../../core/base/paths.js";
import type { TestFile } from "../../core/model/facts.js";
import type { LanguageId } from "../../core/model/snapshot.js";
import type { SnapshotDescription } from "../../repo/snapshot/open.js";
import type { Examiners } from "./examiner.js";
import { collectEarly, tuneForShortRun } from "./v8.js";

/** Source files that threads share out among themselves, with no message passed. */
export interface Deal {
  paths: string[];
  /** About how many bytes of tests each holds. */
  weights: number[];
  /** For each file: `OPEN`, `DONE`, or the seat of the thread that is at it. The main thread has seat 1. */
  claims: Int32Array;
  /** Counts the threads that have loaded what they need. */
  seated: Int32Array;
}

const OPEN = 0;
export const DONE = -1;

/** A file this large could exhaust a heap. That ends a worker thread, but on the main thread it ends the process. */
export const RISKY_BYTES = 1024 * 1024;

/** Above this share of one thread's work, a file goes first, so that no thread is left alone with it at the end. */
const LARGE_SHARE = 1 / 16;

function weightOf({ root, overlay }: SnapshotDescription, path: string): number {
  if (!isTestPath(path) && !path.endsWith(".rs")) return 0;
  const held = overlay.get(path);
  if (held !== undefined) return typeof held === "string" ? held.length : 0;
  try {
    return statSync(`${root}/${path}`).size;
  } catch {
    return 0;
  }
}

export function newDeal(paths: string[], description?: SnapshotDescription): Deal {
  const weights = paths.map((path) => (description ? weightOf(description, path) : 0));
  const shared = (length: number): Int32Array => new Int32Array(new SharedArrayBuffer(length * 4));
  return { paths, weights, claims: shared(paths.length), seated: shared(1) };
}

export function totalWeight({ weights }: Deal): number {
  return sumOf(weights, Number);
}

/** With this much to examine, memory matters more than the time that it takes to save it. */
export function isVast(deal: Deal): boolean {
  return totalWeight(deal) > 32_000_000;
}

/**
 * The order in which a thread tries the files: the large ones, then all from a starting point of its own. Neighbours
 * open the same helpers and production code, so each thread parses those for its own stretch only.
 */
export function tourOf(deal: Deal, seat: number, seats: number): number[] {
  const all = [...deal.paths.keys()];
  if (seats === 1) return all;
  const weight = (at: number): number => deal.weights[at] as number;
  const share = totalWeight(deal) / seats;
  const large = all.filter((at) => weight(at) > share * LARGE_SHARE).sort((a, b) => weight(b) - weight(a));
  let start = 0;
  for (let passed = 0; start < all.length && passed < share * ((seat - 1) % seats); start++) passed += weight(start);
  return [...large, ...all.slice(start), ...all.slice(0, start)];
}

/** Loads the languages of the deal. The last thread to have done so tunes V8 for all. */
export async function takeSeat(deal: Deal, seats: number, examiners: Examiners): Promise<void> {
  for (const language of new Set(deal.paths.map(languageOf))) await examiners(language as LanguageId);
  if (Atomics.add(deal.seated, 0, 1) !== seats - 1) return;
  tuneForShortRun(true);
  if (isVast(deal)) collectEarly();
}

/** Examines each file of the tour that holds tests, and that no other thread has taken. */
export async function play(
  deal: Deal,
  { tour, seat }: { tour: number[]; seat: number },
  examiners: Examiners,
  deliver: (file: TestFile) => void,
): Promise<void> {
  const [{ paths, claims }, frugal] = [deal, isVast(deal)];
  for (const at of tour) {
    if (Atomics.load(claims, at) !== OPEN) continue;
    const path = paths[at] as string;
    const examiner = await examiners(languageOf(path) as LanguageId);
    if (Atomics.compareExchange(claims, at, OPEN, seat) !== OPEN) continue;
    if (examiner.holdsTests(path)) deliver(examiner.examine(path, frugal));
    Atomics.store(claims, at, DONE);
  }
}
