import { git, records, tryGit } from "./run.js";

export interface TreeEntry {
  mode: string;
  id: string;
}

export interface Index {
  entries: Map<string, TreeEntry>;
  /** The paths whose file on disk is not, or may not be, what the index holds. */
  differing: Set<string>;
}

/** Comparing a file with the index would start the repository's clean filters. */
function withoutFilters(root: string): [string, string][] {
  const keys = records(tryGit(root, ["config", "-z", "--name-only", "--get-regexp", "^filter\\."]) ?? "");
  return keys.map((key) => [key, key.endsWith(".required") ? "false" : ""]);
}

/** Inside a commit hook, git points GIT_INDEX_FILE at the index that is being committed, and this reads that. */
export function readIndex(root: string): Index {
  const index: Index = { entries: new Map(), differing: new Set() };
  const args = ["ls-files", "-z", "-v", "--stage", "--cached", "--modified"];
  for (const record of records(git(root, args, { settings: withoutFilters(root) }))) {
    const tab = record.indexOf("\t");
    // As in "H 100644 ID 0", before the tab.
    const stage = record[tab - 1];
    const path = record.slice(tab + 1);
    // Of a conflict's three stages, 2 is our side.
    if (stage === "0" || stage === "2")
      index.entries.set(path, { mode: record.slice(2, 8), id: record.slice(9, tab - 2) });
    if (record[0] !== "H") index.differing.add(path);
  }
  return index;
}

export function readTree(root: string, commit: string): Map<string, TreeEntry> {
  const entries = new Map<string, TreeEntry>();
  for (const record of records(git(root, ["ls-tree", "-r", "-z", commit]))) {
    // As in "100644 blob ID", before the tab.
    const tab = record.indexOf("\t");
    entries.set(record.slice(tab + 1), { mode: record.slice(0, 6), id: record.slice(record.indexOf(" ", 7) + 1, tab) });
  }
  return entries;
}

function catFile(root: string, mode: string, ids: string[]): Buffer {
  return git(root, ["cat-file", mode, "--buffer"], { input: ids.map((id) => `${id}\n`).join("") });
}

/** Lines of id, type and size, for these objects at least if git has them. */
function describeObjects(root: string, ids: string[]): string[] {
  let listing: Buffer;
  try {
    listing = catFile(root, "--batch-check", ids);
  } catch {
    // Some versions of git stop at the first object that a partial clone lacks. This lists those that it has.
    listing = git(root, ["cat-file", "--batch-check", "--batch-all-objects", "--unordered"]);
  }
  return listing.toString().trimEnd().split("\n");
}

/** Id to content. A blob of more than `limit` bytes is `null`, and is never read. One that git lacks is left out. */
export function readBlobs(root: string, ids: string[], limit: number): Map<string, Buffer | null> {
  const blobs = new Map<string, Buffer | null>();
  if (ids.length === 0) return blobs;
  const sizes = new Map<string, number>();
  const asked = new Set(ids);
  for (const line of describeObjects(root, [...asked])) {
    const [id = "", type, size] = line.split(" ");
    if (type !== "blob" || !asked.has(id)) continue;
    if (Number(size) > limit) blobs.set(id, null);
    else sizes.set(id, Number(size));
  }
  const output = catFile(root, "--batch", [...sizes.keys()]);
  let at = 0;
  for (const [id, size] of sizes) {
    const start = output.indexOf("\n", at) + 1;
    blobs.set(id, output.subarray(start, start + size));
    at = start + size + 1;
  }
  return blobs;
}
