import { isOwnFile, mayBeProduction } from "../core/base/file-kinds.js";
import { defineSearch } from "../core/base/lookups.js";
import { perObject } from "../core/base/memo.js";
import { baseName, directoryOf } from "../core/base/paths.js";
import type { Snapshot } from "../core/model/snapshot.js";

/** Questions about the list of files, whose answers few new files change. So a cached result outlasts the others. */

const searchNames = defineSearch("named", ({ paths }, source, flags) => {
  const pattern = new RegExp(source, flags);
  return paths.filter((path) => pattern.test(baseName(path)) && isOwnFile(path));
});

/** The repository's own files whose name matches. */
export function ownFilesNamed(snapshot: Snapshot, { source, flags }: RegExp): string[] {
  return searchNames(snapshot, source, flags);
}

/** The folders that hold those files, and the folders above them. */
export function foldersOf(paths: readonly string[]): Set<string> {
  const folders = new Set(paths.map(directoryOf));
  // A set also visits what is added to it on the way.
  for (const folder of folders) folders.add(directoryOf(folder));
  return folders;
}

const allFolders = perObject<Snapshot, Set<string>>();

export const isFolder = defineSearch(
  "folder",
  (snapshot, path) => path === "" || allFolders(snapshot, ({ paths }) => foldersOf(paths)).has(path),
);

/** The files whose path leaves open that they are production code. */
export const productionPaths = defineSearch("production", (snapshot) =>
  snapshot.paths.filter((path) => mayBeProduction(snapshot, path)),
);
