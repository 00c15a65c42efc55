import { type SpawnSyncReturns, spawnSync } from "node:child_process";
import { UsageError } from "../../core/base/errors.js";

export interface GitOptions {
  input?: string;
  /** Configuration that overrides the repository's. */
  settings?: [key: string, value: string][];
}

function environment(settings: [string, string][]): NodeJS.ProcessEnv {
  const env: NodeJS.ProcessEnv = { ...process.env, GIT_OPTIONAL_LOCKS: "0", GIT_NO_LAZY_FETCH: "1", LC_ALL: "C" };
  // A hook in a linked work tree inherits GIT_DIR alone, which would make any folder that we ask about the top level.
  if (!env.GIT_WORK_TREE) delete env.GIT_DIR;
  let count = Number(env.GIT_CONFIG_COUNT ?? 0);
  for (const [key, value] of settings) {
    env[`GIT_CONFIG_KEY_${count}`] = key;
    env[`GIT_CONFIG_VALUE_${count++}`] = value;
  }
  return { ...env, GIT_CONFIG_COUNT: String(count) };
}

/** Never writes, fetches, or starts a program that the repository's configuration names. */
function spawnGit(cwd: string, args: string[], { input, settings = [] }: GitOptions): SpawnSyncReturns<Buffer> {
  return spawnSync("git", ["-c", "core.fsmonitor=", "-c", "protocol.allow=never", ...args], {
    cwd,
    input,
    env: environment(settings),
    maxBuffer: Number.POSITIVE_INFINITY,
    windowsHide: true,
  });
}

/** What git printed, less the last line end; undefined if it failed or is not installed. */
export function tryGit(cwd: string, args: string[]): string | undefined {
  const { status, stdout } = spawnGit(cwd, args, {});
  return status === 0 ? stdout.toString().replace(/\n$/, "") : undefined;
}

/** What git printed. A failure is a `UsageError` in git's own words. */
export function git(cwd: string, args: string[], options: GitOptions = {}): Buffer {
  const { status, stdout, stderr, error } = spawnGit(cwd, args, options);
  if (status === 0) return stdout;
  throw new UsageError(`git ${args[0]} failed: ${stderr?.toString().trim() || error?.message}`);
}

/** The records of a `-z` listing. */
export function records(output: Buffer | string): string[] {
  return output.toString().split("\0").slice(0, -1);
}
