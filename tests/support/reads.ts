import { readInto } from "../../src/core/base/memo.js";

/** The names of all that `work` reads, be it by way of a remembered result. */
export function readsOf(work) {
  const reading = new Set();
  readInto(reading, work);
  // A set also visits what is added to it on the way.
  for (const part of reading) if (typeof part !== "string") for (const inner of part) reading.add(inner);
  return [...reading].filter((part) => typeof part === "string");
}
