import { statSync } from "node:fs";
import { lazy } from "../../core/base/memo.js";
import type { Store } from "./store.js";

/** File systems round their times, FAT to two seconds. A file that changed more lately could change again unseen. */
const SETTLED_MS = 3000;

/** The digests of files on disk, known from an earlier run for as long as the files stay untouched. */
export interface Stamps {
  digestOf(path: string): string | undefined;
  /** Takes digests of what this process has read. */
  save(digests: Iterable<[path: string, digest: string]>): void;
}

export function openStamps(store: Store, root: string): Stamps {
  const key = `stamps ${root}`;
  const known = lazy(() => new Map<string, [stamp: string, digest: string]>(JSON.parse(store.get(key) ?? "[]")));
  const settledBy = Date.now() - 1000 * process.uptime() - SETTLED_MS;
  const confirmed = new Set<string>();

  /** A program can put back a file's size and modification time, but not the time at which its inode changed. */
  function stampOf(path: string): string | undefined {
    try {
      const { ino, size, mtimeMs, ctimeMs } = statSync(`${root}/${path}`);
      const settled = Math.max(mtimeMs, ctimeMs) < settledBy;
      return settled ? `${ino} ${size} ${mtimeMs} ${ctimeMs}` : undefined;
    } catch {
      return undefined;
    }
  }

  return {
    digestOf(path) {
      const [stamp, digest] = known().get(path) ?? [];
      if (!confirmed.has(path) && (stamp === undefined || stamp !== stampOf(path))) return undefined;
      confirmed.add(path);
      return digest;
    },
    save(digests) {
      let changed = false;
      for (const [path, digest] of digests) {
        const stamp = confirmed.has(path) ? undefined : stampOf(path);
        if (stamp === undefined) continue;
        changed ||= known().get(path)?.[0] !== stamp;
        known().set(path, [stamp, digest]);
        confirmed.add(path);
      }
      if (changed) store.put(key, JSON.stringify([...known()]));
    },
  };
}
