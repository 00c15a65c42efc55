import {
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  renameSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { digestOf } from "../../../engine/cache/store.js";
import { pathInside } from "../../../repo/target.js";
import { cleanUp } from "../cleanup.js";
import type { Scratch } from "../scratch.js";

/** What Cargo says of a crate that it has compiled, or found `fresh`. */
export interface Artifact {
  target: { src_path: string };
  filenames: string[];
  fresh: boolean;
}

export interface TargetFolder {
  /** Cargo's output for this copy. It starts with what the last run kept. */
  folder: string;
  /** After a build that succeeded: puts what is new of the compiled dependencies and the incremental state into the cache. */
  keep(artifacts: Artifact[]): void;
}

/** How many projects keep their dependencies. Those that were used last stay. */
const MAX_KEPT = 8;

/** It has a folder for each of the project's own crates, and in that one for each compilation. */
const INCREMENTAL = join("debug", "incremental");

const opened = new WeakMap<Scratch, TargetFolder>();

/** Cargo compares the times of files. A link is left out, since a build script chooses where it leads. */
function copy(from: string, to: string, leftOut = new Set<string>()): void {
  const filter = (path: string): boolean => {
    const found = lstatSync(path);
    return (found.isFile() || found.isDirectory()) && !leftOut.has(path);
  };
  cpSync(from, to, { recursive: true, preserveTimestamps: true, filter });
}

/** Another run sees all of the copy or none of it. */
function swap(to: string, from: string, leftOut: Set<string>, drafts: string): void {
  const draft = mkdtempSync(join(drafts, "draft-"));
  copy(from, draft, leftOut);
  cleanUp(to, []);
  renameSync(draft, to);
}

function replace(kept: string, from: string, leftOut: Set<string>): void {
  const all = dirname(kept);
  mkdirSync(all, { recursive: true, mode: 0o700 });
  // The cache may lie in the work tree, and must stay out of git and of the copy.
  writeFileSync(join(all, ".gitignore"), "*\n");
  writeFileSync(join(all, "CACHEDIR.TAG"), "Signature: 8a477f597d28d172789f06886806bc55\n");
  swap(kept, from, leftOut, all);
  const folders = readdirSync(all, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? [join(all, entry.name)] : [],
  );
  for (const old of folders.sort((a, b) => lstatSync(b).mtimeMs - lstatSync(a).mtimeMs).slice(MAX_KEPT))
    cleanUp(old, []);
}

/** The compiler leaves the compilation before the last beside it. Their names start with the time. */
function keepLastCompilations(kept: string, folder: string): void {
  const foldersIn = (path: string): string[] =>
    readdirSync(path, { withFileTypes: true }).flatMap((entry) => (entry.isDirectory() ? [entry.name] : []));
  // A build script may have put a link on the way.
  if (realpathSync(join(folder, INCREMENTAL)) !== join(folder, INCREMENTAL)) return;
  mkdirSync(join(kept, INCREMENTAL), { recursive: true });
  for (const crate of foldersIn(join(folder, INCREMENTAL))) {
    const [from, to] = [folder, kept].map((root) => join(root, INCREMENTAL, crate)) as [string, string];
    const [last, ...older] = foldersIn(from).sort().reverse();
    if (last && !existsSync(join(to, last)))
      swap(to, from, new Set(older.map((name) => join(from, name))), dirname(kept));
  }
}

function open(scratch: Scratch, kept: string | undefined): TargetFolder {
  // The compiler reuses its work only in a folder of the same path. A test may have put something there.
  const folder = join(scratch.sandbox.work, "cargo");
  cleanUp(folder, []);
  mkdirSync(folder);
  /** The project's own crates are compiled again in each copy, from their incremental state. */
  const own = new Set([join(folder, INCREMENTAL)]);
  try {
    if (kept && existsSync(kept)) {
      copy(kept, folder);
      utimesSync(kept, new Date(), new Date());
    }
  } catch {
    // Another run is replacing it, and a part of a file would pass for the whole.
    cleanUp(folder, []);
  }
  return {
    folder,
    keep(artifacts) {
      const isOwn = ({ target }: Artifact): boolean => pathInside(scratch.root, target.src_path) !== undefined;
      for (const file of artifacts.filter(isOwn).flatMap(({ filenames }) => filenames)) own.add(file);
      try {
        if (kept && artifacts.some((artifact) => !artifact.fresh && !isOwn(artifact))) replace(kept, folder, own);
        if (kept && existsSync(kept)) keepLastCompilations(kept, folder);
      } catch {
        // What cannot be kept is compiled again.
      }
    },
  };
}

/**
 * One for each copy, so that dependencies are compiled once. The sandbox gets a copy of what is kept, and never the
 * cache itself. An `instrumented` build has other compiler flags.
 */
export function targetFolderOf(scratch: Scratch, cache: string | undefined, instrumented: boolean): TargetFolder {
  const kept = cache && join(cache, "crucible-cargo", digestOf(`${scratch.origin} ${instrumented}`));
  const found = opened.get(scratch) ?? open(scratch, kept);
  opened.set(scratch, found);
  return found;
}
