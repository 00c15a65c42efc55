import { existsSync, realpathSync, statSync } from "node:fs";
import systemPaths, { dirname, resolve } from "node:path";
import { UsageError } from "../core/base/errors.js";
import { PROJECT_FILES } from "../core/base/file-kinds.js";
import { topOf } from "./git/revisions.js";
import { tryGit } from "./git/run.js";

/** What a command was pointed at. */
export interface Target {
  /** A real, absolute path. */
  root: string;
  /** The files and folders to report on, relative to the root; "" is all of it. */
  paths: string[];
}

function existing(shown: string, ...candidates: string[]): string {
  for (const candidate of candidates) {
    try {
      return realpathSync.native(candidate);
    } catch {
      // The next one may exist.
    }
  }
  throw new UsageError(`no such file or folder: ${shown}`);
}

/** `path` relative to `root` with `/`, or undefined if it lies outside. */
export function pathInside(
  root: string,
  path: string,
  { relative, isAbsolute, sep } = systemPaths,
): string | undefined {
  const inner = relative(root, path);
  return isAbsolute(inner) || inner.split(sep)[0] === ".." ? undefined : inner.split(sep).join("/");
}

/** Whether `top` is the nearest folder around `folder` that has a repository. That spares most runs a call to git. */
function isPlainlyTop(top: string, folder: string): boolean {
  if (process.env.GIT_WORK_TREE || pathInside(top, folder) === undefined) return false;
  if (folder === top) return existsSync(resolve(top, ".git", "HEAD"));
  return !existsSync(resolve(folder, ".git")) && isPlainlyTop(top, dirname(folder));
}

/** The enclosing git work tree; else the one folder given; else the current folder, or the nearest that holds them all. */
function findRoot(paths: string[], cwd: string): string {
  const [first = cwd] = paths;
  let folder = statSync(first).isDirectory() ? first : dirname(first);
  const top = isPlainlyTop(cwd, folder) ? cwd : topOf(folder);
  const root = top && realpathSync.native(top);
  const isOneFolder = paths.length === 1 && folder === first;
  // A folder that the work tree ignores, such as an unpacked download, is no part of it.
  if (root && root !== folder && isOneFolder && tryGit(folder, ["check-ignore", "-q", "."]) !== undefined)
    return folder;
  if (root) return root;
  const holdsAll = (candidate: string): boolean => paths.every((path) => pathInside(candidate, path) !== undefined);
  // `crucible audit tests` in a project that has no git still needs the project's code and configuration.
  if (holdsAll(cwd) && (!isOneFolder || isProject(cwd))) return cwd;
  while (!holdsAll(folder) && folder !== dirname(folder)) folder = dirname(folder);
  return folder;
}

function isProject(folder: string): boolean {
  return ["crucible.json", ...PROJECT_FILES].some((name) => statSync(resolve(folder, name), { throwIfNoEntry: false }));
}

/** Paths are relative to the current folder or, failing that, to `--root`. */
export function resolveTarget(given: string[], rootOption?: string): Target {
  const cwd = existing(".", ".");
  const chosenRoot = rootOption === undefined ? undefined : existing(rootOption, rootOption);
  if (chosenRoot && !statSync(chosenRoot).isDirectory()) throw new UsageError(`--root is not a folder: ${rootOption}`);
  const absolute = given.map((path) => {
    const places = [cwd, chosenRoot ?? cwd].map((base) => resolve(base, path));
    return existing(path, ...(chosenRoot && pathInside(chosenRoot, cwd) === undefined ? places.reverse() : places));
  });
  if (absolute.length === 0) absolute.push(chosenRoot ?? cwd);
  const root = chosenRoot ?? findRoot(absolute, cwd);
  const paths = absolute.map((path) => {
    const inner = pathInside(root, path);
    if (inner === undefined) throw new UsageError(`${path} is outside the root, ${root}`);
    return inner;
  });
  return { root, paths };
}
