import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { digest } from "../../core/findings/digest.js";
import { cacheDirectory } from "./place.js";

/** What the hook remembers between events. Unlike the cache's entries, notes outlive an upgrade and a full cache. */
export interface Notes {
  read<Value>(key: string): Value | undefined;
  write(key: string, value: unknown): void;
  remove(key: string): void;
  /** When the note was last written, by the file system's clock. */
  writtenAt(key: string): number | undefined;
}

const KEPT_MS = 30 * 24 * 60 * 60 * 1000;

function home(): string {
  return join(cacheDirectory(process.env, process.platform, homedir), "sessions-1");
}

/** The notes of one owner, such as a session. */
export function notesOf(owner: string): Notes {
  const pathOf = (key: string): string => join(home(), `${digest(owner)}-${digest(key)}`);
  const writtenAt = (key: string): number | undefined => statSync(pathOf(key), { throwIfNoEntry: false })?.mtimeMs;
  return {
    writtenAt,
    read: (key) => (writtenAt(key) === undefined ? undefined : JSON.parse(readFileSync(pathOf(key), "utf8"))),
    remove: (key) => rmSync(pathOf(key), { force: true }),
    write(key, value) {
      // Notes hold the user's uncommitted text, and the cache may lie inside the work tree.
      if (mkdirSync(home(), { recursive: true, mode: 0o700 })) writeFileSync(join(home(), ".gitignore"), "*\n");
      const draft = `${pathOf(key)}.${process.pid}`;
      writeFileSync(draft, JSON.stringify(value), { mode: 0o600 });
      renameSync(draft, pathOf(key));
    },
  };
}

export function forgetOldNotes(): void {
  for (const name of readdirSync(home()).filter((each) => each !== ".gitignore")) {
    const writtenAt = statSync(join(home(), name), { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - writtenAt > KEPT_MS) rmSync(join(home(), name), { force: true });
  }
}
