import { spawn } from "node:child_process";
import { stripVTControlCharacters } from "node:util";
import type { Needs } from "../isolation/sandbox.js";
import { killGroup } from "./cleanup.js";
import type { Scratch } from "./scratch.js";

/** How long one test, or a build, may take when nothing is known about it. */
export const FIRST_RUN_LIMIT = 10 * 60_000;
const TIME_LIMIT_FLOOR = 6000;
const GRACE_PERIOD = 500;
const MAX_OUTPUT = 64 * 1024 * 1024;
const MAX_DETAIL = 200;

export interface Command extends Needs {
  program: string;
  args: string[];
  /** Absolute. */
  cwd: string;
  /** Added to ours. Undefined removes a variable. */
  env?: Record<string, string | undefined>;
  /**
   * `green` runs tests on unchanged code, and sets the memory limit. `build` compiles. Anything else may run changed
   * code, and is held to that limit.
   */
  purpose?: "green" | "build";
  /** In milliseconds. */
  timeout?: number;
  signal?: AbortSignal;
}

export interface Exit {
  /** `missing`: it could not be started. `stopped`: by the signal. */
  ended: "exited" | "timed-out" | "out-of-memory" | "stopped" | "missing";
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

/** Why a test that was stopped at the memory limit has no result. */
export function outOfMemory({ sandbox }: Scratch): { detail: string; blocked: true } {
  const limit = Math.round(sandbox.memory.limit / 2 ** 20);
  return { detail: `it used more than ${limit} MB of memory; see --max-memory`, blocked: true };
}

/**
 * The only way to start a process in the copy. It runs in the sandbox, in a session and process group of its own, none
 * of which outlives it, or us.
 */
export async function runProcess(scratch: Scratch, command: Command): Promise<Exit> {
  const neverStarted = ({ ended, status, stdout, stderr }: Exit): boolean =>
    ended === "exited" && status !== 0 && stdout === "" && scratch.sandbox.failedToStart(stderr);
  const first = await start(scratch, command);
  // A socket that the sandbox was about to cover may have just gone.
  const exit = neverStarted(first) ? await start(scratch, command) : first;
  return neverStarted(exit) ? { ...exit, ended: "missing" } : exit;
}

function start(scratch: Scratch, command: Command): Promise<Exit> {
  const { purpose, timeout, signal } = command;
  const { sandbox } = scratch;
  const started = performance.now();
  const exit: Exit = { ended: "exited", status: null, stdout: "", stderr: "", milliseconds: 0 };
  if (signal?.aborted) return Promise.resolve({ ...exit, ended: "stopped" });
  const { program, args, cwd, env } = sandbox.confine({ ...command, env: command.env ?? {} }, command);
  const child = spawn(program, args, {
    cwd,
    env,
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
    const exceed = (): void => {
      exit.ended = "out-of-memory";
      killGroup(pid, "SIGKILL");
    };
    const { memory } = sandbox;
    const unwatch = purpose === "build" ? undefined : purpose ? memory.measure(pid) : memory.enforce(pid, exceed);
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
      unwatch?.();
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
