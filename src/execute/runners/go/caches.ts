import { mkdirSync, readdirSync, realpathSync, symlinkSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { lazy } from "../../../core/base/memo.js";
import { type Command, FIRST_RUN_LIMIT, runProcess } from "../process.js";
import type { Scratch } from "../scratch.js";

export interface GoCaches {
  /** The user's build and module caches. Only the compiler writes to them, and it runs none of the project's code. */
  writable: string[];
  /** For tests: the user's modules, and a build cache of their own. */
  env: Command["env"];
  /** Lets tests that run `go` themselves start from what the user has compiled already. */
  warm(): void;
}

const opened = new WeakMap<Scratch, Promise<GoCaches>>();

/** Each entry has a name of its own and never changes, so a link to it will do. */
function linkEntries(from: string, to: string): void {
  for (const shard of readdirSync(from).filter((name) => /^[\da-f]{2}$/.test(name))) {
    mkdirSync(join(to, shard), { recursive: true });
    const present = new Set(readdirSync(join(to, shard)));
    for (const name of readdirSync(join(from, shard))) {
      if (!present.has(name)) symlinkSync(join(from, shard, name), join(to, shard, name));
    }
  }
}

async function open(scratch: Scratch): Promise<GoCaches> {
  const own = scratch.folder("go-cache");
  const { stdout } = await runProcess(scratch, {
    program: "go",
    args: ["env", "GOCACHE", "GOMODCACHE", "GOPATH"],
    cwd: scratch.root,
    env: { GOTOOLCHAIN: "local", GOWORK: "off" },
    purpose: "build",
    caches: [],
    timeout: FIRST_RUN_LIMIT,
  });
  const [builds = "", modules = "", path = ""] = stdout.split(/\r?\n/);
  if (![builds, modules].every(isAbsolute) || process.platform === "win32") return { writable: [], env: {}, warm() {} };
  const checksums = join(path.split(delimiter)[0] as string, "pkg", "sumdb");
  const writable = [builds, modules, checksums].flatMap((folder) => {
    try {
      mkdirSync(folder, { recursive: true });
      scratch.sandbox.reveal(folder);
      return realpathSync(folder);
    } catch {
      // Go says so itself if it needs the folder.
      return [];
    }
  });
  return {
    writable,
    env: { GOCACHE: own, GOMODCACHE: modules, GOPATH: path },
    warm: lazy(() => linkEntries(builds, own)),
  };
}

export function goCachesOf(scratch: Scratch): Promise<GoCaches> {
  const caches = opened.get(scratch) ?? open(scratch);
  opened.set(scratch, caches);
  return caches;
}
