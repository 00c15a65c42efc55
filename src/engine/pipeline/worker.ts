import type { MessagePort } from "node:worker_threads";
import { openSnapshot, type SnapshotDescription } from "../../repo/snapshot/open.js";
import type { StorePlace } from "../cache/store.js";
import type { Digests } from "../cache/traces.js";
import { type Deal, play, takeSeat, tourOf } from "./deal.js";
import { openExaminers, type Settings } from "./examiner.js";

export interface Job {
  description: SnapshotDescription;
  settings: Settings;
  place: StorePlace | undefined;
  deal: Deal;
  seats: number;
}

/** A file's facts as JSON, which is read twice as fast as a clone; and last, the files that the thread relied on. */
export type Delivery = string | Digests;

/** All that a worker thread does. */
export async function work(job: Job, seat: number, port: MessagePort): Promise<void> {
  const { description, settings, place, deal, seats } = job;
  const source = openSnapshot(description);
  const cache = place && new (await import("../cache/cache.js")).Cache(place, source);
  const examiners = openExaminers(cache?.snapshot ?? source, settings, cache);
  await takeSeat(deal, seats, examiners);
  const send = (delivery: Delivery): void => port.postMessage(delivery);
  await play(deal, { tour: tourOf(deal, seat, seats), seat }, examiners, (file) => send(JSON.stringify(file)));
  send(cache?.digests() ?? []);
}
