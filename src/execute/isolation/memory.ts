import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { totalmem } from "node:os";
import { kernelFile } from "./host.js";

/**
 * Memory is measured from outside, and a run that takes too much is killed. A limit on address space would break Node
 * and Go, which reserve far more than they use, and would raise an error that a test could mistake for a failed check.
 */

const MIB = 1024 * 1024;
const HEADROOM = 512 * MIB;
const INTERVAL = process.platform === "linux" ? 50 : 250;

interface Process {
  parent: number;
  bytes(): number;
}

/** Three times what unchanged code took, and some more, but no more than half the machine unless the tests need it. */
export function memoryLimit(peak: number, machine: number): number {
  return Math.min(HEADROOM + 3 * peak, Math.max(1.5 * peak, machine / 2));
}

function linuxProcess(pid: number): Process {
  const status = (): string => kernelFile(`/proc/${pid}/status`);
  return {
    parent: Number(/^PPid:\s+(\d+)/m.exec(status())?.[1]),
    bytes: () =>
      [...status().matchAll(/^(?:RssAnon|RssShmem|VmSwap):\s+(\d+)/gm)].reduce(
        (sum, [, kB]) => sum + 1024 * Number(kB),
        0,
      ),
  };
}

/** A process that is `known` keeps the parent that it first had, so an orphan still counts. */
function listProcesses(known: Map<number, Process>): Map<number, Process> {
  if (process.platform === "linux") {
    const pids = readdirSync("/proc").map(Number).filter(Boolean);
    return new Map(pids.map((pid) => [pid, known.get(pid) ?? linuxProcess(pid)]));
  }
  if (process.platform === "win32") return known;
  const rows = spawnSync("/bin/ps", ["-A", "-o", "pid=,ppid=,rss="], { encoding: "utf8" }).stdout ?? "";
  return new Map(
    [...rows.matchAll(/(\d+) +(\d+) +(\d+)/g)].map(([, pid, parent, kB]) => [
      Number(pid),
      { parent: Number(parent), bytes: () => 1024 * Number(kB) },
    ]),
  );
}

export class MemoryWatch {
  private peak = 0;
  private processes = new Map<number, Process>();
  /** The run that each process belongs to, by the id of the run's first process. */
  private readonly runs = new Map<number, number>();
  private readonly watched = new Map<number, (bytes: number) => void>();
  private timer?: NodeJS.Timeout;

  constructor(private readonly chosen?: number) {}

  /** In bytes, for one run with all its processes. */
  get limit(): number {
    return this.chosen ?? memoryLimit(this.peak, Math.min(totalmem(), process.constrainedMemory() || Infinity));
  }

  /** Learns from a run of unchanged code, until the returned function is called. */
  measure(pid: number): () => void {
    return this.watch(pid, (bytes) => {
      this.peak = Math.max(this.peak, bytes);
    });
  }

  /** Calls back if the run goes over the limit, until the returned function is called. */
  enforce(pid: number, onExcess: () => void): () => void {
    return this.watch(pid, (bytes) => bytes > this.limit && onExcess());
  }

  close(): void {
    clearInterval(this.timer);
  }

  private watch(pid: number, onSample: (bytes: number) => void): () => void {
    this.watched.set(pid, onSample);
    this.timer ??= setInterval(() => this.sample(), INTERVAL).unref();
    return () => this.watched.delete(pid);
  }

  private runOf(pid: number, depth = 0): number | undefined {
    if (this.watched.has(pid)) return pid;
    const parent = this.processes.get(pid)?.parent;
    // Ids are reused, so remembered parents can form a ring.
    return this.runs.get(pid) ?? (parent && depth < 64 ? this.runOf(parent, depth + 1) : undefined);
  }

  private sample(): void {
    if (this.watched.size === 0) return;
    this.processes = listProcesses(this.processes);
    for (const pid of this.runs.keys()) if (!this.processes.has(pid)) this.runs.delete(pid);
    const totals = new Map<number, number>();
    for (const [pid, { bytes }] of this.processes) {
      const run = this.runOf(pid);
      if (run === undefined) continue;
      this.runs.set(pid, run);
      totals.set(run, (totals.get(run) ?? 0) + bytes());
    }
    for (const [run, bytes] of totals) this.watched.get(run)?.(bytes);
  }
}
