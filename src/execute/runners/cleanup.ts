import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";

export function killGroup(pid: number, signal: NodeJS.Signals): void {
  try {
    if (process.platform === "win32") spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"]);
    else process.kill(-pid, signal);
  } catch {
    // It has already gone.
  }
}

/** Ends the process groups, then removes the folder that they worked in. Links in it are not followed. */
export function cleanUp(folder: string, groups: Iterable<number>): void {
  for (const pid of groups) killGroup(pid, "SIGKILL");
  try {
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  } catch {
    // The next run tries again.
  }
}
