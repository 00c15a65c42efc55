import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

/** The file that starts a thread of the program, which the build defines. */
declare const LAUNCHER: string | undefined;

/** Undefined when our code runs inside another program, as the test kit does. That process is not ours to tune. */
export const launcher = typeof LAUNCHER === "undefined" ? undefined : LAUNCHER;

/**
 * Node 20 is set for programs that run long. Its optimising compiler would take half of all the time of an audit, and
 * its young generation would grow only when the audit is over. It would also take the trees of the first files for
 * long-lived, and make all later ones in the old generation, and start to mark that generation in a run that ends before
 * it is full. Later engines have a cheaper tier, and other flags.
 */
const SHORT_RUN = `--no-turbo-inlining --interrupt-budget=600000 --semi-space-growth-factor=16
  --no-allocation-site-pretenuring --no-incremental-marking`;
const USUAL = `--turbo-inlining --interrupt-budget=67584 --semi-space-growth-factor=2
  --allocation-site-pretenuring --incremental-marking`;

/**
 * Flags hold for the whole process, and V8 refuses compiled code that was saved under others. So they are set only when
 * every thread has loaded the parts of the program that it needs.
 */
export function tuneForShortRun(tuned: boolean): void {
  if (launcher && process.versions.v8.startsWith("11.")) setFlagsFromString(tuned ? SHORT_RUN : USUAL);
}

/** Left to itself, V8 lets a heap grow to four times what is alive before it collects again. */
export function collectEarly(): void {
  if (launcher) setFlagsFromString("--heap-growing-percent=25");
}

const LARGE_HEAP = 256 * 1024 * 1024;

/** For when the facts have been judged. V8 would not notice that they are garbage before a large report is written. */
export function collectIfLarge(): void {
  if (!launcher || getHeapStatistics().used_heap_size < LARGE_HEAP) return;
  setFlagsFromString("--expose-gc");
  runInNewContext("gc()");
}
