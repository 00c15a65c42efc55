import { closeSync, openSync, readSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";
import { StringDecoder } from "node:string_decoder";
import { type Entry, ORDERS_VARIABLE, type Orders } from "../agents/protocol.js";
import { type Command, type Exit, gistOf, runProcess } from "./process.js";
import type { RunOptions } from "./runner.js";
import type { Scratch } from "./scratch.js";

const POLL_INTERVAL = 100;
/** Command lines are short on Windows. */
const FILES_PER_COMMAND = 200;

/** How to start one runner with our agent inside it. */
export interface Launcher {
  /** `pool`: it spreads files over workers itself. `serial`: it runs them in turn. `single`: one process for each. */
  takes: "pool" | "serial" | "single";
  /** `files` are absolute. */
  command(files: string[]): Omit<Command, "signal" | "timeout">;
}

export type Start = Extract<Entry, { is: "start" }>;

export interface Job extends Pick<Orders, "mode" | "files" | "avoid" | "production" | "marks"> {
  /** How long one run of a case may take, in milliseconds. */
  limitOf(id: string): number;
  /** How long the runner may be silent outside any case. */
  patience: number;
  onEntry(entry: Entry): void;
}

export interface Ended {
  /** The runs that hung, or that the process died in. */
  lost: Start[];
  hung: boolean;
  exit: Exit;
  /** What the runner's output says went wrong. */
  gist: string;
}

/** Divides files among the starts of a runner. With `apart`, no two files share a process. */
export function batchesOf(
  launcher: Launcher,
  files: string[],
  options: RunOptions,
  apart = false,
): { batches: string[][]; workers: number } {
  const { takes } = launcher;
  const workers = takes === "single" || (takes === "serial" && options.spread) ? options.workers : 1;
  const single = takes === "single" || (apart && takes === "serial");
  const size = single ? 1 : Math.min(FILES_PER_COMMAND, Math.ceil(files.length / workers));
  const count = Math.ceil(files.length / size);
  return {
    batches: Array.from({ length: count }, (_, index) => files.slice(index * size, (index + 1) * size)),
    workers,
  };
}

/** Returns a function that gives the whole lines added to a file since it was last called. */
function follow(descriptor: number): () => Entry[] {
  const decoder = new StringDecoder();
  const buffer = Buffer.allocUnsafe(1 << 20);
  let rest = "";
  return () => {
    for (let size = readSync(descriptor, buffer); size > 0; size = readSync(descriptor, buffer)) {
      rest += decoder.write(buffer.subarray(0, size));
    }
    const lines = rest.split("\n");
    rest = lines.pop() as string;
    return lines.flatMap((line) => {
      try {
        return [JSON.parse(line)];
      } catch {
        // A worker was killed in the middle of a line.
        return [];
      }
    });
  };
}

/** Starts the runner once, hands on what its agent writes, and ends it when a case takes too long. */
export async function launch(scratch: Scratch, launcher: Launcher, job: Job, options: RunOptions): Promise<Ended> {
  const { mode, files, avoid, production, marks } = job;
  const { origin, root } = scratch;
  const folder = scratch.folder("run");
  const [ordersFile, journal] = [join(folder, "orders.json"), join(folder, "journal")];
  const orders: Orders = { origin, root, journal, workers: options.workers, mode, files, avoid, production, marks };
  writeFileSync(ordersFile, JSON.stringify(orders));
  const descriptor = openSync(journal, "w+");
  const read = follow(descriptor);
  const running = new Map<string, { start: Start; deadline: number }>();
  const watchdog = new AbortController();
  let lastHeard = performance.now();
  let overdue: Start[] = [];

  function catchUp(): void {
    for (const entry of read()) {
      lastHeard = performance.now();
      if (entry.is === "start") running.set(entry.id, { start: entry, deadline: lastHeard + job.limitOf(entry.id) });
      else if (entry.is !== "broken") running.delete(entry.id);
      job.onEntry(entry);
    }
  }

  const timer = setInterval(() => {
    catchUp();
    if (watchdog.signal.aborted) return;
    const now = performance.now();
    overdue = [...running.values()].filter(({ deadline }) => now > deadline).map(({ start }) => start);
    if (overdue.length > 0 || (running.size === 0 && now > lastHeard + job.patience)) watchdog.abort();
  }, POLL_INTERVAL);
  const command = launcher.command(Object.keys(files).map((file) => join(root, file)));
  const exit = await runProcess(scratch, {
    ...command,
    purpose: (mode === "plain" || mode === "observe") && !options.altered ? "green" : undefined,
    env: { ...command.env, [ORDERS_VARIABLE]: ordersFile },
    signal: AbortSignal.any([watchdog.signal, ...(options.signal ? [options.signal] : [])]),
  });
  clearInterval(timer);
  catchUp();
  closeSync(descriptor);
  const lost = exit.ended === "stopped" ? overdue : [...running.values()].map(({ start }) => start);
  const gist = gistOf(`${exit.stderr}\n${exit.stdout}`.replaceAll(root + sep, ""));
  return { lost, hung: watchdog.signal.aborted, exit, gist };
}
