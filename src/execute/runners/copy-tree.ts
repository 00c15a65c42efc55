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
      if (LEFT_OUT.test(entry.name)) continue;
      const isEnvironment = entry.isDirectory() && existsSync(join(from, "pyvenv.cfg"));
      if (isEnvironment || (entry.name === "node_modules" && existsSync(from))) copy.linkedFolders.push(child);
      if (entry.name === "node_modules") linkPackages(from, to);
      else if (entry.isSymbolicLink()) link(from, to);
      else if (entry.isFile()) copyFile(child);
      else if (!entry.isDirectory()) continue;
      else if (isEnvironment) linkTo(from, to, from);
      // Cargo's target and the caches of pytest, mypy and ruff carry this tag.
      else if (!existsSync(join(from, "CACHEDIR.TAG"))) copyFolder(child);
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
