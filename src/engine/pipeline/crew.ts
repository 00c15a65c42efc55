import { availableParallelism } from "node:os";
import { MessageChannel, receiveMessageOnPort, Worker } from "node:worker_threads";
import type { TestFile } from "../../core/model/facts.js";
import type { Cache } from "../cache/cache.js";
import { type Deal, DONE, RISKY_BYTES, totalWeight } from "./deal.js";
import { unreadableFile } from "./examiner.js";
import { launcher, tuneForShortRun } from "./v8.js";
import type { Delivery, Job } from "./worker.js";

/** A thread compiles the program and parses shared helpers for itself, so it pays only with this much to examine. */
const BYTES_PER_THREAD = 400_000;
const MAX_THREADS = 8;
/** The stack is as large as the main thread's, so that a native parser gets as deep on either. */
const LIMITS = { maxYoungGenerationSizeMb: 48, stackSizeMb: 8 };

/** How many threads should share the deal, the main one included. */
export function seatsFor(deal: Deal, asked: number | undefined): number {
  if (!launcher) return 1;
  const paying = Math.min(Math.floor(totalWeight(deal) / BYTES_PER_THREAD), availableParallelism(), MAX_THREADS);
  return asked ?? Math.max(paying, deal.weights.some((weight) => weight > RISKY_BYTES) ? 2 : 1);
}

interface Member {
  worker: Worker;
  takeDeliveries(): void;
  finished: Promise<void>;
}

/** The worker threads of one deal. One that runs out of memory costs the file that it was at, and another takes its place. */
export class Crew {
  readonly #members: Member[] = [];
  #fault: Error | undefined;

  constructor(
    private readonly job: Job,
    private readonly deliver: (file: TestFile) => void,
    private readonly cache?: Cache,
  ) {
    tuneForShortRun(false);
    for (let seat = 2; seat <= job.seats; seat++) this.#hire(seat);
  }

  #hire(seat: number): void {
    const { port1: inbox, port2: port } = new MessageChannel();
    const worker = new Worker(launcher as string, {
      workerData: { job: this.job, seat, port },
      transferList: [port],
      resourceLimits: LIMITS,
    });
    let finish = (): void => {};
    const finished = new Promise<void>((resolve) => (finish = resolve));
    const receive = (delivery: Delivery): void => {
      if (typeof delivery === "string") this.deliver(JSON.parse(delivery));
      else {
        this.cache?.adopt(delivery);
        finish();
      }
    };
    const takeDeliveries = (): void => {
      for (let next = receiveMessageOnPort(inbox); next; next = receiveMessageOnPort(inbox)) receive(next.message);
    };
    inbox.on("message", receive).unref();
    worker.on("error", (error) => {
      takeDeliveries();
      this.#replace(seat, error);
      finish();
    });
    worker.on("exit", () => {
      takeDeliveries();
      finish();
    });
    this.#members.push({ worker, takeDeliveries, finished });
  }

  #replace(seat: number, error: NodeJS.ErrnoException): void {
    const { paths, claims } = this.job.deal;
    this.cache?.spoil();
    const at = claims.indexOf(seat);
    // One that failed before it took a file would fail again. The main thread does what is left.
    if (at < 0) return;
    Atomics.store(claims, at, DONE);
    if (error.code !== "ERR_WORKER_OUT_OF_MEMORY") {
      this.#fault ??= error;
      return;
    }
    this.deliver(unreadableFile(paths[at] as string, "there is not enough memory to examine it"));
    this.#hire(seat);
  }

  /** Called between the main thread's own files, so that the others' do not pile up for the end. */
  takeDeliveries(): void {
    for (const member of this.#members) member.takeDeliveries();
  }

  async finished(): Promise<void> {
    // The list grows when a member is replaced.
    for (const member of this.#members) await member.finished;
    if (this.#fault) throw this.#fault;
  }

  async dismiss(): Promise<void> {
    await Promise.all(this.#members.map(({ worker }) => worker.terminate()));
  }
}
