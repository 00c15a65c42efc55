import { UsageError } from "../../core/base/errors.js";
import { type Index, readIndex, readTree, type TreeEntry } from "../git/objects.js";
import { contentsOf, filesOf } from "./blobs.js";
import { isFileInside } from "./content.js";
import type { DiskSnapshot, SnapshotDescription } from "./open.js";
import { withoutInstalled } from "./work-tree.js";

function lacking(path: string): UsageError {
  return new UsageError(`git lacks the content of ${path}. In a partial clone, \`git diff --stat BASE\` fetches it.`);
}

/** Nothing is checked out: a file comes from the disk where that has the same blob, and from git otherwise. */
function describe(root: string, entries: Map<string, TreeEntry>, index: Index): SnapshotDescription {
  const files = filesOf(root, entries, withoutInstalled([...entries.keys()]));
  const elsewhere: [path: string, id: string][] = [];
  files.forEach((id, path) => {
    if (index.differing.has(path) || index.entries.get(path)?.id !== id) elsewhere.push([path, id]);
  });
  const overlay = contentsOf(root, elsewhere);
  const unfetched: string[] = [];
  for (const [path, id] of elsewhere.filter(([path]) => !overlay.has(path))) {
    if (index.entries.get(path)?.id !== id || isFileInside(root, path)) throw lacking(path);
    files.delete(path);
    unfetched.push(path);
  }
  return { root, paths: [...files.keys()].sort(), overlay, unfetched };
}

const indexes = new WeakMap<SnapshotDescription, Index>();

/** What the next commit would hold. */
export function describeIndex(root: string): SnapshotDescription {
  const index = readIndex(root);
  const description = describe(root, index.entries, index);
  indexes.set(description, index);
  return description;
}

/** With no commit, as before the first one, it is empty. `beside` may spare a second reading of the index. */
export function describeRevision(
  root: string,
  commit: string | undefined,
  beside?: SnapshotDescription,
): SnapshotDescription {
  if (!commit) return { root, paths: [], overlay: new Map() };
  return describe(root, readTree(root, commit), (beside && indexes.get(beside)) ?? readIndex(root));
}

/** The paths that were added, removed or edited between two snapshots of one root, sorted. */
export function changedPaths(before: DiskSnapshot, after: DiskSnapshot): string[] {
  // A file that both sides lack is the same in both. Any other changed, and must not look as if it were removed.
  const unchanged = new Set(before.unfetched);
  const missing = after.unfetched?.find((path) => !unchanged.has(path));
  if (missing !== undefined) throw lacking(missing);
  const overlaid = [before, after].flatMap(({ description }) => [...description.overlay.keys()]);
  const changed = [
    ...before.paths.filter((path) => !after.has(path)),
    ...after.paths.filter((path) => !before.has(path)),
    ...overlaid.filter((path) => before.read(path) !== after.read(path)),
  ];
  return [...new Set(changed)].sort();
}
