// Runs one build on one checkout. Reports are kept, so that a build that has not changed is not run again.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

const STORE = join(process.env.CRUCIBLE_CACHE_DIR ?? join(homedir(), ".cache"), "crucible-ecosystem");

function run(command, args, cwd) {
  return spawnSync(command, args, { cwd, encoding: "utf8", maxBuffer: 2 ** 30 });
}

/** A file that is only missing is no edit: a partial clone lacks its largest ones. */
function hasEdits(checkout) {
  return /^(?! D)./m.test(run("git", ["status", "--porcelain"], checkout).stdout);
}

/** Undefined for a checkout with local changes, whose report is not kept. */
function keptAt(build, checkout) {
  const commit = run("git", ["rev-parse", "HEAD"], checkout);
  if (commit.status !== 0 || hasEdits(checkout)) {
    return undefined;
  }
  const program = readFileSync(join(build, "dist", "program.js"));
  return join(STORE, `${createHash("sha256").update(program).update(commit.stdout).digest("hex")}.json`);
}

/** The JSON report, or an empty one with the `failure` that kept the audit from giving one. */
export function reportOf(build, checkout) {
  const kept = keptAt(build, checkout);
  if (kept && existsSync(kept)) return JSON.parse(readFileSync(kept, "utf8"));
  const audit = [join(build, "bin", "crucible.js"), "audit", "--no-cache", "--no-baseline", "--format=json"];
  const { stdout, stderr } = run(process.execPath, audit, checkout);
  if (!stdout) return { failure: stderr.trim() || "no report", examined: { tests: 0 }, findings: [], unknown: [] };
  if (kept) {
    mkdirSync(STORE, { recursive: true });
    writeFileSync(`${kept}.${process.pid}`, stdout);
    renameSync(`${kept}.${process.pid}`, kept);
  }
  return JSON.parse(stdout);
}
