import { spawnSync } from "node:child_process";
import { readdirSync, statfsSync } from "node:fs";
import { totalmem } from "node:os";
import type { Resource } from "../../core/model/prove.js";
import { kernelFile } from "./host.js";

/**
 * Memory and disk are measured from outside, and a run that takes too much is killed. A limit on address space would
 * break Node and Go, which reserve far more than they use, and a test could mistake its error for a failed check.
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

export class Limits {
  private peak = 0;
  /** Changed code may take half of the disk space that was free before its first run. */
  private reserve?: number;
  private processes = new Map<number, Process>();
  /** The run that each process belongs to, by the id of the run's first process. */
  private readonly runs = new Map<number, number>();
  private readonly watched = new Map<number, (bytes: number) => void>();
  private timer?: NodeJS.Timeout;

  /** `folder` is on the disk that the runs write to. */
  constructor(
    private readonly folder: string,
    private readonly chosen?: number,
  ) {}

  /** In bytes, for one run with all its processes. */
  get memory(): number {
    return this.chosen ?? memoryLimit(this.peak, Math.min(totalmem(), process.constrainedMemory() || Infinity));
  }

  /** Learns from a run of unchanged code, until the returned function is called. */
  measure(pid: number): () => void {
    return this.watch(pid, (bytes) => {
      this.peak = Math.max(this.peak, bytes);
    });
  }

  /** Calls back if the run goes over a limit, until the returned function is called. */
  enforce(pid: number, onExcess: (resource: Resource) => void): () => void {
    const before = this.freeSpace();
    this.reserve ??= before / 2;
    // What an earlier run left behind is not this one's fault.
    const floor = Math.min(this.reserve, before - MIB);
    return this.watch(pid, (bytes) => {
      if (bytes > this.memory) onExcess("memory");
      else if (this.freeSpace() < floor) onExcess("disk");
    });
  }

  close(): void {
    clearInterval(this.timer);
  }

  private freeSpace(): number {
    const { bavail, bsize } = statfsSync(this.folder);
    return bavail * bsize;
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
