import { UsageError } from "../../core/base/errors.js";
import { MAX_FILE_BYTES } from "../../core/base/limits.js";
import { directoryOf, joinPath } from "../../core/base/paths.js";
import { type Index, readBlobs, readIndex, readTree, type TreeEntry } from "../git/objects.js";
import { type Content, decode, isFileInside, TOO_LARGE } from "./content.js";
import type { DiskSnapshot, SnapshotDescription } from "./open.js";
import { withoutInstalled } from "./work-tree.js";

const LINK_MODE = "120000";
const MAX_LINK_HOPS = 8;
const MAX_LINK_BYTES = 4096;

/** The plain files of a tree, with each link to one of them standing for it, as on disk. */
function filesOf(root: string, entries: Map<string, TreeEntry>): Map<string, string> {
  const linkIds = [...entries.values()].filter(({ mode }) => mode === LINK_MODE).map(({ id }) => id);
  const links = readBlobs(root, linkIds, MAX_LINK_BYTES);
  function follow(path: string, hops: number): string | undefined {
    const entry = entries.get(path);
    if (entry?.mode !== LINK_MODE) return entry?.mode.startsWith("100") ? entry.id : undefined;
    const target = links.get(entry.id)?.toString();
    if (!target || target.startsWith("/") || hops === MAX_LINK_HOPS) return undefined;
    return follow(joinPath(directoryOf(path), target), hops + 1);
  }
  const files = new Map<string, string>();
  for (const path of withoutInstalled([...entries.keys()])) {
    const id = follow(path, 0);
    if (id) files.set(path, id);
  }
  return files;
}

/** Nothing is checked out: a file comes from the disk where that has the same blob, and from git otherwise. */
function describe(root: string, entries: Map<string, TreeEntry>, index: Index): SnapshotDescription {
  const files = filesOf(root, entries);
  const elsewhere = [...files].filter(([path, id]) => index.differing.has(path) || index.entries.get(path)?.id !== id);
  const blobs = readBlobs(
    root,
    elsewhere.map(([, id]) => id),
    MAX_FILE_BYTES,
  );
  const overlay = new Map<string, Content>();
  for (const [path, id] of elsewhere) {
    const blob = blobs.get(id);
    if (blob !== undefined) overlay.set(path, blob ? decode(blob) : TOO_LARGE);
    // What a sparse, partial clone never fetched is in no snapshot.
    else if (index.entries.get(path)?.id === id && !isFileInside(root, path)) files.delete(path);
    else
      throw new UsageError(
        `git lacks the content of ${path}. In a partial clone, \`git diff --stat BASE\` fetches it.`,
      );
  }
  return { root, paths: [...files.keys()].sort(), overlay };
}

/** What the next commit would hold. */
export function describeIndex(root: string): SnapshotDescription {
  const index = readIndex(root);
  return describe(root, index.entries, index);
}

/** With no commit, as before the first one, it is empty. */
export function describeRevision(root: string, commit: string | undefined): SnapshotDescription {
  return commit ? describe(root, readTree(root, commit), readIndex(root)) : { root, paths: [], overlay: new Map() };
}

/** The paths that were added, removed or edited between two snapshots of one root, sorted. */
export function changedPaths(before: DiskSnapshot, after: DiskSnapshot): string[] {
  const isOverlaid = (path: string): boolean =>
    [before, after].some(({ description }) => description.overlay.has(path));
  return [...new Set([...before.paths, ...after.paths])]
    .filter(
      (path) => before.has(path) !== after.has(path) || (isOverlaid(path) && before.read(path) !== after.read(path)),
    )
    .sort();
}
