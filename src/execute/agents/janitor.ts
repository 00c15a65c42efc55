import { createInterface } from "node:readline";
import { cleanUp } from "../runners/cleanup.js";

// Outlives crucible, to clean up after a SIGKILL. Each line of input adds (`12`) or drops (`-12`) a process group.
const groups = new Set<number>();
createInterface({ input: process.stdin })
  .on("line", (line) => (Number(line) > 0 ? groups.add(Number(line)) : groups.delete(-Number(line))))
  .on("close", () => cleanUp(process.argv[2] as string, groups));
