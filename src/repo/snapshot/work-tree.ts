import { baseName, directoryOf, isWithin } from "../../core/base/paths.js";
import { readIndex } from "../git/objects.js";
import { records, tryGit } from "../git/run.js";
import { contentsOf, filesOf } from "./blobs.js";
import { isFileInside, isLink, readContent } from "./content.js";
import type { SnapshotDescription } from "./open.js";

/** Folders that tools fill. No snapshot holds them, whether or not they are ignored. */
const INSTALLED = [
  ".git",
  ".hg",
  ".jj",
  "node_modules",
  "site-packages",
  ".venv",
  ".tox",
  "__pycache__",
  "target/debug",
];
const INSTALLED_PATH = new RegExp(`(^|/)(${INSTALLED.join("|").replaceAll(".", "\\.")})(/|$)`);

/** A Python environment may have any name, and is known by its pyvenv.cfg. */
export function withoutInstalled(paths: string[]): string[] {
  const environments = paths.filter((path) => path.endsWith("/pyvenv.cfg")).map(directoryOf);
  return paths.filter((path) => !INSTALLED_PATH.test(path) && !environments.some((folder) => isWithin(path, folder)));
}

interface Listing {
  onDisk: string[];
  /** What a sparse checkout lacks. */
  leftOut: string[];
  strayLinks: string[];
}

/** Undefined where git has nothing to say: outside a work tree, or in a folder that it ignores. */
function listWithGit(root: string): Listing | undefined {
  const skipInstalled = INSTALLED.map((folder) => `--exclude=**/${folder}/`);
  const kinds = ["--cached", "--deleted", "--others", "--exclude-standard"];
  const listing = tryGit(root, ["ls-files", "-z", "-t", "--stage", ...kinds, ...skipInstalled]);
  if (!listing) return undefined;
  const paths = new Set<string>();
  const leftOut: string[] = [];
  const strayLinks = new Set<string>();
  for (const record of records(listing)) {
    const path = record.slice(record.startsWith("?") ? 2 : record.indexOf("\t") + 1);
    // Git vouches for a tracked plain file (H) unless it goes on to list it as removed (R). The disk decides the rest:
    // untracked files, links, submodules, and what a sparse checkout may leave out (S).
    if (record.startsWith("H 100") || isFileInside(root, path)) paths.add(path);
    else if (record.startsWith("S ")) leftOut.push(path);
    else if (isLink(root, path)) strayLinks.add(path);
    else paths.delete(path);
  }
  return { onDisk: [...paths], leftOut, strayLinks: [...strayLinks] };
}

async function listWithoutGit(root: string): Promise<Listing> {
  const [{ default: glob }, { default: ignore }] = await Promise.all([import("fast-glob"), import("ignore")]);
  const entries = glob.sync("**", {
    cwd: root,
    dot: true,
    onlyFiles: false,
    objectMode: true,
    followSymbolicLinks: false,
    suppressErrors: true,
    ignore: INSTALLED.map((folder) => `**/${folder}/**`),
  });
  const files = entries.filter(({ dirent }) => dirent.isFile()).map(({ path }) => path);
  const strayLinks: string[] = [];
  for (const { dirent, path } of entries)
    if (dirent.isSymbolicLink()) (isFileInside(root, path) ? files : strayLinks).push(path);
  // One list for the whole tree, outer files first, so that an inner file overrides them as it does in git.
  const rules = ignore({ ignorecase: false, allowRelativePaths: true });
  const lists = files.filter((path) => baseName(path) === ".gitignore");
  for (const list of lists.sort((a, b) => a.length - b.length)) {
    const text = readContent(root, list);
    if (typeof text === "string") rules.add(text.split("\n").map((line) => rebase(line, directoryOf(list))));
  }
  return { onDisk: rules.filter(files), leftOut: [], strayLinks: rules.filter(strayLinks) };
}

/** A line of `directory`'s .gitignore, as the root's would have to say it. */
function rebase(line: string, directory: string): string {
  const [, negation, pattern = ""] = /^(!?)(.*)$/s.exec(line) ?? [];
  if (directory === "" || pattern.trim() === "" || line.startsWith("#")) return line;
  const anchored = /\/./.test(pattern.trimEnd());
  return `${negation}/${directory.replace(/[\\*?[]/g, "\\$&")}/${anchored ? pattern.replace(/^\//, "") : `**/${pattern}`}`;
}

/** The files as they are on disk, and from git those that a sparse checkout leaves out. `root` is real and absolute. */
export async function describeWorkTree(root: string): Promise<SnapshotDescription> {
  const { onDisk, leftOut, strayLinks } = listWithGit(root) ?? (await listWithoutGit(root));
  const files = leftOut.length > 0 ? [...filesOf(root, readIndex(root).entries, withoutInstalled(leftOut))] : [];
  const overlay = contentsOf(root, files);
  const unfetched = files.map(([path]) => path).filter((path) => !overlay.has(path));
  return { root, paths: withoutInstalled([...onDisk, ...overlay.keys()]).sort(), overlay, unfetched, strayLinks };
}
