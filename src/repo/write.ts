import {
  accessSync,
  appendFileSync,
  chmodSync,
  chownSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readlinkSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, isAbsolute, join, parse, sep } from "node:path";
import { UsageError } from "../core/base/errors.js";
import { pathInside } from "./target.js";

/** The one way in which crucible writes a user's file. */

export interface Destination {
  /** Absolute, with every link resolved. */
  path: string;
  /** What is there now. */
  stats?: Stats;
  /** A device, a pipe or an open descriptor, which is written to and never replaced. */
  isStream: boolean;
  /** A link of the repository chose the place, so the user may not know it. */
  isLinked: boolean;
}

const MAX_LINKS = 40;
const DESCRIPTOR = /^\/(dev|proc\/\d+)\/fd\/\d+$/;
const SEPARATOR = sep === "/" ? "/" : /[\\/]/;

export function isInGitFolder(root: string, path: string): boolean {
  return /(^|\/)\.git(\/|$)/i.test(pathInside(root, path) ?? "");
}

/** Resolves the path one part at a time, as the system does, since its end need not exist and each link is judged. */
function follow(root: string, from: string, path: string, links: string[]): string {
  const { root: top } = parse(path);
  let current = isAbsolute(path) ? top : from;
  for (const part of path.slice(top.length).split(SEPARATOR)) {
    const next = join(current, part);
    if (DESCRIPTOR.test(next) || !lstatSync(next, { throwIfNoEntry: false })?.isSymbolicLink()) {
      current = next;
      continue;
    }
    if (links.push(next) > MAX_LINKS) throw new Error("its links form a loop");
    current = follow(root, current, readlinkSync(next), links);
    const link = pathInside(root, next);
    const leaves =
      pathInside(root, current) === undefined || (isInGitFolder(root, current) && !isInGitFolder(root, next));
    if (link !== undefined && leaves)
      throw new Error(`${link} is a link that leads out of the repository, to ${current}`);
  }
  return current;
}

function nearestExisting(path: string): string {
  return existsSync(path) ? path : nearestExisting(dirname(path));
}

function orRefuse<Result>(path: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw new UsageError(`cannot write ${path}: ${(error as Error).message}`);
  }
}

/** Where a write would go. Throws a `UsageError` if it would be refused, so call it before the work. `root` is real. */
export function destinationOf(root: string, given: string): Destination {
  return orRefuse(given, () => {
    const links: string[] = [];
    const path = follow(root, process.cwd(), given, links);
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) throw new Error("it is a folder");
    const isStream = DESCRIPTOR.test(path) || (stats !== undefined && !stats.isFile());
    if (!isStream) accessSync(nearestExisting(path), constants.W_OK);
    return { path, stats, isStream, isLinked: links.some((link) => pathInside(root, link) !== undefined) };
  });
}

/** A file can be writable and not replaceable: it is mounted on its own, or it or its folder is another user's. */
const NOT_REPLACEABLE = ["EACCES", "EPERM", "EROFS", "EBUSY"];

function replace({ path, stats }: Destination, text: string, mode: number): void {
  const draft = join(dirname(path), `.crucible-${process.pid}-${Math.random().toString(36).slice(2)}`);
  mkdirSync(dirname(path), { recursive: true });
  try {
    writeFileSync(draft, text, { flag: "wx", flush: true, mode: stats ? 0o600 : mode });
    if (stats) {
      chownSync(draft, stats.uid, stats.gid);
      chmodSync(draft, stats.mode);
    }
    renameSync(draft, path);
  } catch (error) {
    if (existsSync(draft)) rmSync(draft);
    if (!stats || !NOT_REPLACEABLE.includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
    writeFileSync(path, text);
  }
}

/** A reader sees the old file or the new one, never a part. An existing file keeps its mode and owner. */
export function writeFile(root: string, path: string, text: string, { executable = false } = {}): void {
  const destination = destinationOf(root, path);
  orRefuse(path, () => {
    if (destination.isStream) appendFileSync(destination.path, text);
    else replace(destination, text, executable ? 0o777 : 0o666);
  });
}
