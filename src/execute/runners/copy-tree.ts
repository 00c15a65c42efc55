import {
  constants,
  copyFileSync,
  type Dirent,
  existsSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  realpathSync,
} from "node:fs";
import { dirname, join, resolve } from "node:path";
import { pathInside } from "../../repo/target.js";
import { linkTo } from "./platform.js";

const LEFT_OUT = /^(\.git|\.hg|__pycache__|\.tox|\.nox|\.stryker-tmp|crucible-scratch-.*)$/;

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    // What we may not read, the tests may not either.
    return [];
  }
}

export interface Copy {
  /** The regular files that were copied, relative to the root. */
  files: string[];
  /** The folders of installed packages, which are linked and not copied, relative to the root. */
  linkedFolders: string[];
  /** Where the links lead that leave the project. */
  outside: string[];
  /** Whether an installed package is a link to the project's own code. */
  hasWorkspace: boolean;
}

/** What a copy would hold. */
export type Tree = Pick<Copy, "files" | "linkedFolders">;

/** What becomes of an entry in the copy. `path` is its whole path. */
function kindOf(entry: Dirent, path: string): "packages" | "link" | "file" | "environment" | "folder" | undefined {
  if (LEFT_OUT.test(entry.name)) return undefined;
  if (entry.name === "node_modules") return "packages";
  if (!entry.isDirectory()) return entry.isSymbolicLink() ? "link" : entry.isFile() ? "file" : undefined;
  if (existsSync(join(path, "pyvenv.cfg"))) return "environment";
  // Cargo's target and the caches of pytest, mypy and ruff carry this tag.
  return existsSync(join(path, "CACHEDIR.TAG")) ? undefined : "folder";
}

export function listTree(origin: string, folder = "", tree: Tree = { files: [], linkedFolders: [] }): Tree {
  for (const entry of entriesOf(join(origin, folder))) {
    const child = folder === "" ? entry.name : `${folder}/${entry.name}`;
    const kind = kindOf(entry, join(origin, child));
    if (kind === "folder") listTree(origin, child, tree);
    else if (kind === "file") tree.files.push(child);
    else if (kind === "packages" || kind === "environment") tree.linkedFolders.push(child);
  }
  return tree;
}

export function copyTree(origin: string, root: string): Copy {
  const copy: Copy = { files: [], linkedFolders: [], outside: [], hasWorkspace: false };

  /** A link that leads into the project leads into the copy, so that a workspace package is the copy's own. */
  function link(from: string, to: string): boolean {
    const target = existsSync(from) ? realpathSync.native(from) : resolve(dirname(from), readlinkSync(from));
    const inside = pathInside(origin, target);
    const own = inside !== undefined && !inside.split("/").includes("node_modules");
    linkTo(own ? join(root, inside) : target, to, from);
    if (inside === undefined) copy.outside.push(target);
    return own;
  }

  /** A real folder of links to packages: tools put their caches beside those, not in the user's. */
  function linkPackages(from: string, to: string): void {
    mkdirSync(to, { recursive: true });
    const present = new Set(readdirSync(to));
    for (const { name } of entriesOf(from)) {
      if (name.startsWith("@") || name === ".bin") linkPackages(join(from, name), join(to, name));
      else if (present.has(name) || /^\.(vite|cache|tmp)/.test(name)) continue;
      else if (link(join(from, name), join(to, name))) copy.hasWorkspace = true;
    }
  }

  function copyFolder(path: string): void {
    mkdirSync(join(root, path), { recursive: true });
    for (const entry of entriesOf(join(origin, path))) {
      const child = path === "" ? entry.name : `${path}/${entry.name}`;
      const [from, to] = [join(origin, child), join(root, child)];
      const kind = kindOf(entry, from);
      if (kind === "environment" || (kind === "packages" && existsSync(from))) copy.linkedFolders.push(child);
      if (kind === "packages") linkPackages(from, to);
      else if (kind === "link") link(from, to);
      else if (kind === "file") copyFile(child);
      else if (kind === "environment") linkTo(from, to, from);
      else if (kind === "folder") copyFolder(child);
    }
  }

  function copyFile(path: string): void {
    try {
      copyFileSync(join(origin, path), join(root, path), constants.COPYFILE_FICLONE);
      copy.files.push(path);
    } catch (error) {
      if (!["EACCES", "ENOENT"].includes((error as NodeJS.ErrnoException).code as string)) throw error;
    }
  }

  copyFolder("");
  // Node also looks for packages above the root.
  for (let folder = origin; folder !== dirname(folder); folder = dirname(folder)) {
    const packages = join(dirname(folder), "node_modules");
    if (existsSync(packages)) linkPackages(packages, join(dirname(root), "node_modules"));
  }
  return copy;
}
