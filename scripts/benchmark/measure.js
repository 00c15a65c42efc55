import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const BIN = fileURLToPath(new URL("../../bin/crucible.js", import.meta.url));
const PEAK_MEMORY = fileURLToPath(new URL("peak-memory.cjs", import.meta.url));
const SCRATCH = realpathSync(mkdtempSync(join(tmpdir(), "crucible-benchmark-")));
process.on("exit", () => rmSync(SCRATCH, { recursive: true, force: true }));
process.env.CRUCIBLE_CACHE_DIR = join(SCRATCH, "cache");

export const scratchFolder = () => mkdtempSync(join(SCRATCH, "work-"));
export const crucible = (...args) => [process.execPath, BIN, ...args];
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export function git(cwd, ...args) {
  const identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.invalid"];
  return execFileSync("git", [...identity, ...args], { cwd, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 30 });
}

/** Undefined if the program is not installed, or if one of ours could not do its job. */
export function seconds([program, ...args], cwd, { input = "", accepted = [0, 1] } = {}) {
  const start = performance.now();
  const { error, status } = spawnSync(program, args, { cwd, input, stdio: ["pipe", "ignore", "ignore"] });
  const failed = error?.code === "ENOENT" || (args.includes(BIN) && !accepted.includes(status));
  return failed ? undefined : (performance.now() - start) / 1000;
}

/** The median of what `once` gives. */
export function repeated(runs, once) {
  const times = Array.from({ length: runs }, (_, run) => once(run));
  return times.includes(undefined) ? undefined : median(times);
}

export function withPeakMemory([program, ...args], cwd, nodeOptions = []) {
  process.env.PEAK_MEMORY_FILE = join(SCRATCH, "peak");
  const time = seconds([program, ...nodeOptions, "--require", PEAK_MEMORY, ...args], cwd);
  return { time, megabytes: time && Math.round(Number(readFileSync(process.env.PEAK_MEMORY_FILE, "utf8")) / 1024) };
}

export function testFilesOf(cwd) {
  const [program, ...args] = crucible("list", "--format", "json");
  const { tests } = JSON.parse(execFileSync(program, args, { cwd, encoding: "utf8", maxBuffer: 1 << 30 }));
  return [...new Set(tests.map(({ file }) => file))];
}
