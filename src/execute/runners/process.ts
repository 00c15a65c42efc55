import { spawn } from "node:child_process";
import { stripVTControlCharacters } from "node:util";
import { killGroup } from "./cleanup.js";
import type { Scratch } from "./scratch.js";

/** How long one test, or a build, may take when nothing is known about it. */
export const FIRST_RUN_LIMIT = 10 * 60_000;
const TIME_LIMIT_FLOOR = 6000;
const GRACE_PERIOD = 500;
const MAX_OUTPUT = 64 * 1024 * 1024;
const MAX_DETAIL = 200;

export interface Command {
  program: string;
  args: string[];
  /** Absolute. */
  cwd: string;
  /** Added to ours. Undefined removes a variable. */
  env?: Record<string, string | undefined>;
  /** In milliseconds. */
  timeout?: number;
  signal?: AbortSignal;
}

export interface Exit {
  /** `missing`: it could not be started. `stopped`: by the signal. */
  ended: "exited" | "timed-out" | "stopped" | "missing";
  /** Null when it was killed. */
  status: number | null;
  stdout: string;
  stderr: string;
  milliseconds: number;
}

/** How long something may take under a mutant, given how long it took in the green run. */
export function timeLimit(greenMilliseconds: number): number {
  return Math.max(TIME_LIMIT_FLOOR, 5 * greenMilliseconds);
}

/** The line of a tool's output that best says what went wrong. */
export function gistOf(output: string): string {
  const lines = stripVTControlCharacters(output)
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
  const telling = lines.find((line) => /^\W*[\w.]*(error|exception)\b[^:]*:/i.test(line));
  return (telling ?? lines[0] ?? "").slice(0, MAX_DETAIL);
}

/** Runs a program in a process group of its own, none of which outlives it, or us. */
export function runProcess(scratch: Scratch, command: Command): Promise<Exit> {
  const { program, args, cwd, env, timeout, signal } = command;
  const started = performance.now();
  const exit: Exit = { ended: "exited", status: null, stdout: "", stderr: "", milliseconds: 0 };
  if (signal?.aborted) return Promise.resolve({ ...exit, ended: "stopped" });
  const child = spawn(program, args, {
    cwd,
    env: { ...process.env, PWD: cwd, INIT_CWD: cwd, ...scratch.environment, ...env },
    stdio: ["ignore", "pipe", "pipe"],
    detached: true,
    windowsHide: true,
  });
  return new Promise((resolve) => {
    const { pid } = child;
    child.on("error", (error) => resolve({ ...exit, ended: "missing", stderr: error.message }));
    if (pid === undefined) return;
    const release = scratch.guard(pid);
    const timers: NodeJS.Timeout[] = [];
    const end = (why: Exit["ended"]): void => {
      exit.ended = why;
      killGroup(pid, "SIGTERM");
      timers.push(setTimeout(() => killGroup(pid, "SIGKILL"), GRACE_PERIOD));
    };
    const stop = (): void => end("stopped");
    if (timeout !== undefined) timers.push(setTimeout(() => end("timed-out"), timeout));
    signal?.addEventListener("abort", stop);
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (text: string) => {
        if (exit[name].length < MAX_OUTPUT) exit[name] += text;
      });
    }
    child.on("exit", () => {
      timers.splice(0).forEach(clearTimeout);
      signal?.removeEventListener("abort", stop);
      killGroup(pid, "SIGKILL");
      release();
      // A daemon that left the group may hold the pipes open for ever.
      timers.push(setTimeout(() => [child.stdout, child.stderr].map((pipe) => pipe.destroy()), 4 * GRACE_PERIOD));
    });
    child.on("close", (status) => {
      timers.forEach(clearTimeout);
      resolve({ ...exit, status, milliseconds: performance.now() - started });
    });
  });
}

/** Does `work` for every item, `workers` at a time, in order of start. */
export async function inParallel<Item>(
  items: Item[],
  workers: number,
  work: (item: Item) => Promise<void>,
): Promise<void> {
  const queue = items.values();
  const drain = async (): Promise<void> => {
    for (const item of queue) await work(item);
  };
  await Promise.all(Array.from({ length: Math.min(workers, items.length) }, drain));
}
