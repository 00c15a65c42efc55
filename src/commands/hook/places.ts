import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";

export function nearestExisting(path: string): string {
  return existsSync(path) || path === dirname(path) ? path : nearestExisting(dirname(path));
}

/** Links are followed as far as the path exists, since the root is a real path. */
export function realPathOf(path: string): string {
  return nearestExisting(path) === path ? realpathSync.native(path) : join(realPathOf(dirname(path)), basename(path));
}

/**
 * The top of the git work tree that holds the path. It is asked for at each tool call, so git is not started.
 * A home folder that keeps its dotfiles in git is no project, and its files are not ours to record.
 */
export function workTreeOf(path: string): string | undefined {
  for (let folder = realPathOf(path); folder !== dirname(folder); folder = dirname(folder))
    if (existsSync(join(folder, ".git"))) return folder === realPathOf(homedir()) ? undefined : folder;
  return undefined;
}
