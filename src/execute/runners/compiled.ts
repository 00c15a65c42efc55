import { existsSync, readFileSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { distinct } from "../../core/base/order.js";
import type { Test } from "../../core/model/facts.js";
import type { Case, Run } from "../../core/model/prove.js";
import type { Snapshot } from "../../core/model/snapshot.js";
import { memorySnapshot, normalise } from "../../repo/snapshot/memory.js";
import { pathInside } from "../../repo/target.js";
import { DEFAULT_TIMEOUT } from "./green-run.js";
import { type Command, type Exit, inParallel, overLimit, runProcess } from "./process.js";
import type { Runner, RunOptions, Suite } from "./runner.js";
import type { Scratch } from "./scratch.js";

const VENDORED = /(^|\/)vendor\//;

export type Reading = Pick<Case, "status" | "detail" | "blocked">;

/** One test in a test binary. */
export interface Launch {
  id: string;
  test: Test;
  /** Runs this test and no other. */
  command: Command;
  /** What the output says of this very test. */
  read(exit: Exit): Reading;
}

/** A line that the compiler rejects. */
export interface Fault {
  /** Relative to the root. */
  file: string;
  line: number;
}

export interface Build extends Omit<Run, "cases"> {
  launches: Launch[];
}

/** Changes the copy so that a failed build is worth another try, and says whether it did. One list for each error. */
export type Mend = (errors: Fault[][]) => boolean;

/** Compiles the binaries that hold `tests`. */
export type Builder = (tests: Test[]) => Promise<Build>;

/** A file of the copy as it stands; empty if it is gone. */
export function textIn(scratch: Scratch, file: string): string {
  const path = join(scratch.root, file);
  return existsSync(path) ? normalise(readFileSync(path, "utf8")) : "";
}

/** Some files of the copy, as they stand now. */
export function snapshotOf(scratch: Scratch, wanted: (file: string) => boolean): Snapshot {
  const files = scratch.files.filter(
    (file) => wanted(file) && !VENDORED.test(file) && existsSync(join(scratch.root, file)),
  );
  return memorySnapshot(Object.fromEntries(files.map((file) => [file, textIn(scratch, file)])));
}

/** A path that `manifest` gives, rewritten to lead into the copy if it meant the project, and elsewhere if it did not. */
export function relocated(scratch: Scratch, manifest: string, path: string): string {
  const target = resolve(scratch.origin, dirname(manifest), path);
  const inside = pathInside(scratch.origin, target);
  const staysInside = pathInside(scratch.root, resolve(scratch.root, dirname(manifest), path)) !== undefined;
  if (inside !== undefined && staysInside && !isAbsolute(path)) return path;
  if (inside === undefined) scratch.sandbox.reveal(target);
  return inside === undefined ? target : join(scratch.root, inside);
}

/** Rewrites those files of the copy whose name matches, where that changes them. */
export function rewrite(scratch: Scratch, names: RegExp, change: (text: string, file: string) => string): void {
  for (const file of scratch.files.filter((path) => names.test(path) && !VENDORED.test(path))) {
    const text = textIn(scratch, file);
    const changed = change(text, file);
    if (changed !== text) scratch.overlay([[file, changed]]);
  }
}

function readExit(scratch: Scratch, exit: Exit, read: Launch["read"], timeout: number): Reading {
  if (exit.ended === "timed-out") return { status: "failed", detail: `timed out after ${timeout / 1000} s` };
  if (exit.exhausted) return { status: "failed", ...overLimit(scratch, exit) };
  const reading = read(exit);
  if (reading.status !== "failed") return reading;
  return { ...reading, ...scratch.sandbox.explain(reading.detail, `${exit.stdout}\n${exit.stderr}`) };
}

/** Runs one test on unbroken code. Undefined if it was stopped. */
export async function runAlone(
  scratch: Scratch,
  { id, test, command, read }: Launch,
  options: RunOptions,
  env?: Command["env"],
): Promise<Case | undefined> {
  const { signal, timeout = DEFAULT_TIMEOUT } = options;
  const purpose = options.altered ? undefined : "green";
  const exit = await runProcess(scratch, { ...command, env: { ...command.env, ...env }, purpose, timeout, signal });
  if (exit.ended === "stopped") return undefined;
  const reading = readExit(scratch, exit, read, timeout);
  const { name, location } = test;
  const output = options.verbose && { output: `${exit.stdout}\n${exit.stderr}` };
  return { id, file: location.file, name, sites: [location], ...reading, ...output, milliseconds: exit.milliseconds };
}

export function timedOut({ detail }: Case): boolean {
  return detail?.startsWith("timed out after ") ?? false;
}

/** Runs each test in a process of its own. */
export async function runEach<Item extends Case>(
  { launches, ...rest }: Build,
  { workers }: RunOptions,
  run: (launch: Launch) => Promise<Item | undefined>,
): Promise<Run<Item>> {
  const results = new Map<Launch, Item | undefined>();
  await inParallel(launches, workers, async (launch) => void results.set(launch, await run(launch)));
  // Tests that their runner would take in turn may share a file or a port. Two passes tell those from the flaky.
  for (const launch of workers > 1 && launches.length > 1 ? launches : []) {
    const first = results.get(launch);
    if (first?.status !== "failed" || timedOut(first)) continue;
    if ((await run(launch))?.status === "passed") results.set(launch, await run(launch));
  }
  return { ...rest, cases: launches.flatMap((launch) => results.get(launch) ?? []) };
}

/** The `Runner` of a language whose tests are compiled into binaries. */
export function compiledRunner(builderOf: (scratch: Scratch, suite: Suite, options: RunOptions) => Builder): Runner {
  return async (scratch, suite, tests, options) => {
    const { together: timeout, signal } = options;
    const build = await builderOf(scratch, suite, options)(tests);
    const run = await runEach(build, options, (launch) => runAlone(scratch, launch, options));
    for (const { command } of timeout ? distinct(build.launches, ({ command }) => command.program) : [])
      await runProcess(scratch, { ...command, args: [], purpose: "green", timeout, signal });
    return run;
  };
}
