import { stripVTControlCharacters } from "node:util";
import type { Resource } from "../../core/model/prove.js";
import type { OnOutput } from "../isolation/child.js";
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
  ended: "exited" | "timed-out" | "exhausted" | "stopped" | "missing";
  /** What it took too much of. */
  exhausted?: Resource;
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

/** Why a test that was stopped at a limit has no result. */
export function overLimit({ sandbox }: Scratch, { exhausted }: Exit): { detail: string; blocked: true } {
  if (exhausted === "disk") return { detail: "it took more than half of the free disk space", blocked: true };
  const limit = Math.round(sandbox.limits.memory / 2 ** 20);
  return { detail: `it used more than ${limit} MB of memory; see --max-memory`, blocked: true };
}

/** Runs a program in the sandbox, within its limits of time, memory and disk. */
export async function runProcess(scratch: Scratch, command: Command): Promise<Exit> {
  const neverStarted = ({ ended, status, stdout, stderr }: Exit): boolean =>
    ended === "exited" && status !== 0 && stdout === "" && scratch.sandbox.failedToStart(stderr);
  const first = await start(scratch, command);
  // A socket that the sandbox was about to cover may have just gone.
  const exit = neverStarted(first) ? await start(scratch, command) : first;
  return neverStarted(exit) ? { ...exit, ended: "missing" } : exit;
}

async function start(scratch: Scratch, command: Command): Promise<Exit> {
  const { purpose, timeout, signal } = command;
  const { sandbox } = scratch;
  const started = performance.now();
  const exit: Exit = { ended: "exited", status: null, stdout: "", stderr: "", milliseconds: 0 };
  if (signal?.aborted) return { ...exit, ended: "stopped" };
  const collect: OnOutput = (stream, text) => {
    if (exit[stream].length < MAX_OUTPUT) exit[stream] += text;
  };
  const { pid, status } = sandbox.start({ ...command, env: command.env ?? {} }, collect, () => exit.ended !== "exited");
  if (pid === undefined) return { ...exit, ended: "missing", stderr: `cannot start ${command.program}` };
  const timers: NodeJS.Timeout[] = [];
  const end = (why: Exit["ended"], exhausted?: Resource): void => {
    if (exit.ended !== "exited") return;
    Object.assign(exit, { ended: why, exhausted });
    killGroup(pid, exhausted ? "SIGKILL" : "SIGTERM");
    timers.push(setTimeout(() => killGroup(pid, "SIGKILL"), GRACE_PERIOD));
  };
  const stop = (): void => end("stopped");
  const { limits } = sandbox;
  const unwatch =
    purpose === "build"
      ? undefined
      : purpose
        ? limits.measure(pid)
        : limits.enforce(pid, (what) => end("exhausted", what));
  if (timeout !== undefined) timers.push(setTimeout(() => end("timed-out"), timeout));
  signal?.addEventListener("abort", stop);
  exit.status = await status;
  timers.forEach(clearTimeout);
  signal?.removeEventListener("abort", stop);
  unwatch?.();
  return { ...exit, milliseconds: performance.now() - started };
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
