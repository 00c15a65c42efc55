import { setFlagsFromString } from "node:v8";

/**
 * With every core examining files, the optimising compiler has none to itself, and on Node 20 it takes half of all
 * the time. Later engines have a cheaper middle tier, and other flags.
 */
const FRUGAL = ["--no-turbo-inlining", "--interrupt-budget=250000"];
const USUAL = ["--turbo-inlining", "--interrupt-budget=67584"];

/**
 * Flags hold for the whole process, and V8 refuses compiled code that was saved under others. So they are set once
 * every thread has loaded the program, and put back before another does.
 */
export function optimiseFrugally(frugal: boolean): void {
  if (process.versions.v8.startsWith("11.")) setFlagsFromString((frugal ? FRUGAL : USUAL).join(" "));
}

/** Left to itself, V8 lets a heap grow to four times what is alive before it collects again. */
export function collectEarly(): void {
  setFlagsFromString("--heap-growing-percent=25");
}
