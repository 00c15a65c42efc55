import { spawn } from "node:child_process";
import {
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { UsageError } from "../../core/base/errors.js";
import { digestOf } from "../../engine/cache/store.js";
import { pathInside } from "../../repo/target.js";
import type { IsolationOptions, Redirect } from "../isolation/policy.js";
import { redirectToCopy } from "../isolation/redirect.js";
import { Sandbox } from "../isolation/sandbox.js";
import { agentPath } from "./agent-path.js";
import { cleanUp } from "./cleanup.js";
import { copyTree } from "./copy-tree.js";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** A folder that others may share can hold the copy of a process that we cannot see, so only old ones are stale. */
const STALE_AFTER = 60 * 60_000;

/** A copy of the project in which its code may be changed and run. */
export interface Scratch {
  /** The user's tree, which is only ever read. */
  origin: string;
  /** The copy. */
  root: string;
  /** The regular files that were copied, ignored ones too, relative to the root. */
  files: string[];
  sandbox: Sandbox;
  /** For a process that loads packages from `node_modules`, if any of those links to a package of the project. */
  redirect(): Redirect | undefined;
  /** A new empty folder outside the copy, for plans, journals, caches and build output. */
  folder(name: string): string;
  /** Writes files over the copy, by path from the root. Undefined deletes. */
  overlay(files: Iterable<[path: string, content: string | Uint8Array | undefined]>): void;
  /** Removes the files that tests have left in the copy and in their home and temporary folders. */
  tidy(): void;
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

/** The process that made a copy is in its name, or in that of a folder in it. */
function ownerOf(name: string): number | undefined {
  try {
    const names = /^crucible-scratch-\w+$/.test(name) ? readdirSync(join(tmpdir(), name)) : [name];
    return names.map((each) => Number(/^crucible-scratch-(\d+)-\w{6}$/.exec(each)?.[1])).find(Boolean);
  } catch {
    // It is another user's, or has just been removed.
    return undefined;
  }
}

/** After a power cut, not even the janitor has run. */
function removeStaleCopies(): void {
  for (const name of readdirSync(tmpdir())) {
    const pid = ownerOf(name);
    if (!pid || isAlive(pid)) continue;
    const found = lstatSync(join(tmpdir(), name), { throwIfNoEntry: false });
    if (found && Date.now() - found.mtimeMs > STALE_AFTER) cleanUp(join(tmpdir(), name), []);
  }
}

/** A compiler reuses its earlier work only at the same path. So a project's copy has the same one, if that is free. */
function newFolderFor(origin: string): string {
  const usual = join(tmpdir(), `crucible-scratch-${digestOf(origin).replace(/\W/g, "").slice(0, 12)}`);
  const own = `crucible-scratch-${process.pid}-`;
  try {
    mkdirSync(usual, { mode: 0o700 });
  } catch {
    return mkdtempSync(join(tmpdir(), own));
  }
  mkdtempSync(join(usual, own));
  return usual;
}

function listing(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.name === "node_modules") return [];
    return entry.isDirectory() ? [path, ...listing(path)] : [path];
  });
}

function fill(base: string, origin: string, sandbox: Sandbox): Scratch {
  const root = join(sandbox.work, "copy", basename(origin) || "root");
  const { files, linkedFolders, outside, hasWorkspace } = copyTree(origin, root);
  for (const path of [origin, ...outside]) sandbox.reveal(path);
  const kept = [...linkedFolders, ...sandbox.allowedFolders.flatMap((path) => pathInside(origin, path) ?? [])];
  const ours = new Set(listing(root));
  // A test may have removed the copy, or left a link in its place.
  const isIntact = (): boolean => existsSync(root) && realpathSync(root) === root;
  return {
    origin,
    root,
    files,
    sandbox,
    redirect: () =>
      hasWorkspace && isIntact() && pathInside(origin, base) === undefined
        ? redirectToCopy(origin, root, kept, mkdtempSync(join(base, "origin-")))
        : undefined,
    folder: (name) => mkdtempSync(join(sandbox.work, `${name}-`)),
    overlay(changes) {
      for (const [path, content] of changes) {
        const target = join(root, path);
        let existing = dirname(target);
        while (!existsSync(existing)) existing = dirname(existing);
        if (pathInside(root, realpathSync(existing)) === undefined) {
          throw new UsageError(`cannot change ${path} in a copy: it lies behind a link that leaves the project`);
        }
        const mode = lstatSync(target, { throwIfNoEntry: false })?.mode;
        rmSync(target, { recursive: true, force: true });
        if (content === undefined) continue;
        mkdirSync(dirname(target), { recursive: true });
        writeFileSync(target, content, { mode });
        for (let made = target; made !== root; made = dirname(made)) ours.add(made);
      }
    },
    tidy() {
      for (const path of isIntact() ? listing(root) : []) if (!ours.has(path)) cleanUp(path, []);
      sandbox.reset();
    },
  };
}

/** Copies the project for the length of `use`. The copy and its processes go however crucible ends. */
export async function withScratch<Result>(
  origin: string,
  options: IsolationOptions,
  use: (scratch: Scratch) => Promise<Result>,
): Promise<Result> {
  removeStaleCopies();
  // Only the native call expands a short Windows name such as RUNNER~1, as the test runners will.
  const home = realpathSync.native(newFolderFor(origin));
  const groups = new Set<number>();
  const janitor = spawn(process.execPath, [agentPath("janitor.cjs"), home], {
    cwd: tmpdir(),
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
    windowsHide: true,
  });
  janitor.stdin.on("error", () => {});
  const close = (): void => {
    cleanUp(home, groups);
    janitor.kill();
    for (const name of SIGNALS) process.off(name, interrupt);
  };
  const interrupt = (signal: NodeJS.Signals): void => {
    close();
    process.kill(process.pid, signal);
  };
  for (const name of SIGNALS) process.on(name, interrupt);
  const watch = (pid: number): (() => void) => {
    groups.add(pid);
    janitor.stdin.write(`${pid}\n`);
    return () => {
      groups.delete(pid);
      janitor.stdin.write(`${-pid}\n`);
    };
  };
  let sandbox: Sandbox | undefined;
  try {
    sandbox = new Sandbox(home, options, watch);
    return await use(fill(home, realpathSync(origin), sandbox));
  } finally {
    sandbox?.close();
    close();
  }
}
