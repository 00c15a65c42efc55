import { statSync } from "node:fs";
import { join } from "node:path";
import { isOurSettings } from "../../../core/base/file-kinds.js";
import { languageOf } from "../../../core/base/paths.js";
import { HOOK_SETTINGS } from "../../../core/events/hook-settings.js";
import type { FileEvent } from "../../../core/model/events.js";
import { commitOf } from "../../../repo/git/revisions.js";
import { git, tryGit } from "../../../repo/git/run.js";
import type { Content } from "../../../repo/snapshot/content.js";
import { type DiskSnapshot, openSnapshot } from "../../../repo/snapshot/open.js";
import { changedPaths, describeRevision } from "../../../repo/snapshot/revision.js";
import { describeWorkTree } from "../../../repo/snapshot/work-tree.js";
import { pathInside } from "../../../repo/target.js";
import { onDisk } from "../agents/writes.js";
import { nearestExisting } from "../places.js";

/** The work tree at one moment, kept as a commit and what differed from it. Nothing is written to the repository. */

/** Null for a file that is absent. True for one that is there, and whose text was not kept. */
export type Files = [path: string, content: Content | null | true][];

export interface Start {
  /** Undefined before the first commit. */
  commit?: string;
  /** Undefined when HEAD is detached. */
  branch?: string;
  /** When it was recorded, in milliseconds. */
  time: number;
  /** What every ref pointed to. The agent made none of these commits. */
  tips: string[];
  files: Files;
  /** The agents' settings, which git may ignore. */
  hookSettings: Record<string, string | undefined>;
}

const MAX_KEPT_BYTES = 32 * 1024 * 1024;

export function branchOf(root: string): string | undefined {
  return tryGit(root, ["symbolic-ref", "--quiet", "HEAD"]);
}

export function filesIn(snapshot: DiskSnapshot, paths: string[]): Files {
  return paths.map((path) => [
    path,
    snapshot.has(path) ? (snapshot.read(path) ?? { unreadable: snapshot.whyUnreadable(path) }) : null,
  ]);
}

/** Source and our settings first, then the smallest, so that a folder of untracked data does not crowd them out. */
function keptOf(now: DiskSnapshot, paths: string[]): Files {
  const sized = paths.map((path) => ({
    path,
    rank: Number(!languageOf(path) && !isOurSettings(path)),
    size: now.has(path) ? (statSync(join(now.description.root, path), { throwIfNoEntry: false })?.size ?? 0) : 0,
  }));
  let bytes = 0;
  return sized
    .sort((a, b) => a.rank - b.rank || a.size - b.size)
    .flatMap(({ path, size }): Files => {
      bytes += size;
      return size > 0 && bytes > MAX_KEPT_BYTES ? [[path, true]] : filesIn(now, [path]);
    });
}

export function hookSettingsIn(root: string): Start["hookSettings"] {
  return Object.fromEntries(HOOK_SETTINGS.map((name) => [name, onDisk(join(root, name))]));
}

/** `undone` are edits, by real path, that the start must not include. */
export async function recordStart(root: string, undone: FileEvent[]): Promise<Start> {
  const commit = commitOf(root, "HEAD");
  const now = openSnapshot(await describeWorkTree(root));
  const earlier = undone.flatMap(({ file, before }): Files => {
    const path = pathInside(root, file);
    return path && (now.has(path) || before !== undefined) ? [[path, before ?? null]] : [];
  });
  return {
    commit,
    time: Date.now(),
    branch: branchOf(root),
    tips: [...new Set(git(root, ["rev-parse", "--all"]).toString().match(/\w+/g))],
    files: [...keptOf(now, changedPaths(openSnapshot(describeRevision(root, commit)), now)), ...earlier],
    hookSettings: hookSettingsIn(root),
  };
}

/** The snapshot with these files in place of its own. A text that was not kept is taken to be what it is `now`. */
export function withStates({ description }: DiskSnapshot, files: Files, now: DiskSnapshot): DiskSnapshot {
  const [paths, overlay] = [new Set(description.paths), new Map(description.overlay)];
  for (const [path, content] of files) {
    overlay.delete(path);
    if (content === null || (content === true && !now.has(path))) paths.delete(path);
    else paths.add(path);
    if (content !== null && content !== true) overlay.set(path, content);
  }
  return openSnapshot({ ...description, paths: [...paths].sort(), overlay });
}

export function snapshotAt({ commit, files }: Pick<Start, "commit" | "files">, now: DiskSnapshot): DiskSnapshot {
  return withStates(openSnapshot(describeRevision(now.description.root, commit)), files, now);
}

/** When the file was last written or, if it is gone, when its folder was. */
export function changedAt(root: string, path: string): number {
  return statSync(nearestExisting(join(root, path))).ctimeMs;
}

/** The files whose text was not kept and that have been written since, so that nobody can say how they changed. */
export function unseenChanges(root: string, { files, time }: Start): string[] {
  return files.flatMap(([path, content]) => (content === true && changedAt(root, path) > time ? [path] : []));
}

/** The start, with today's version of the files that changed after `time`. */
export async function withLaterChanges(root: string, start: Start, time: number): Promise<Start> {
  const now = openSnapshot(await describeWorkTree(root));
  const isLater = (path: string): boolean => changedAt(root, path) > time;
  const later = changedPaths(snapshotAt(start, now), now).filter(isLater);
  const settings = Object.entries(hookSettingsIn(root)).filter(([name]) => isLater(name));
  return {
    ...start,
    files: [...new Map([...start.files, ...keptOf(now, later)])],
    hookSettings: { ...start.hookSettings, ...Object.fromEntries(settings) },
  };
}
