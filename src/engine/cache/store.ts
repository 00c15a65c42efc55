import { hash, randomUUID } from "node:crypto";
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";

/** Plain data, so that a worker thread can be sent it. */
export interface StorePlace {
  directory: string;
  /** Tells this build of the tool from every other. It is part of each key. */
  build: string;
}

/** Texts by key. Nothing here fails: what cannot be read is absent, and what cannot be written is dropped. */
export interface Store {
  get(key: string): string | undefined;
  put(key: string, text: string): void;
}

const DIGEST_LENGTH = 22;
const BLOCK_BYTES = 4096;
const MAX_BYTES = 512 * 1024 * 1024;

export function digestOf(content: string | Buffer): string {
  return hash("sha256", content, "base64url").slice(0, DIGEST_LENGTH);
}

export function openStore({ directory, build }: StorePlace, maxBytes = MAX_BYTES): Store {
  // A folder of our own, since it gets emptied, and the one that we were given may hold anything.
  const folder = join(directory, "crucible-entries");
  /** Grows by a byte for each block written, so that the size of the whole is known without listing it. */
  const ledger = join(folder, "ledger");
  const fileOf = (key: string): string => join(folder, hash("sha256", `${build}\0${key}`).slice(0, 32));
  let state: "unprepared" | "ready" | "unwritable" = "unprepared";

  function prepare(): void {
    const blocks = statSync(ledger, { throwIfNoEntry: false })?.size ?? 0;
    if (blocks * BLOCK_BYTES > maxBytes) rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    // Some CI systems can only keep a cache that lies inside the work tree.
    if (!existsSync(ledger)) writeFileSync(join(folder, ".gitignore"), "*\n");
    state = "ready";
  }

  return {
    get(key) {
      const file = fileOf(key);
      try {
        // Throwing for an absent file costs ten times the look.
        if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return undefined;
        const bytes = readFileSync(file);
        const body = bytes.subarray(DIGEST_LENGTH);
        return bytes.toString("latin1", 0, DIGEST_LENGTH) === digestOf(body) ? body.toString() : undefined;
      } catch {
        return undefined;
      }
    },
    put(key, text) {
      if (state === "unwritable") return;
      try {
        if (state === "unprepared") prepare();
        const body = Buffer.from(text);
        const draft = join(folder, `${randomUUID()}.draft`);
        appendFileSync(ledger, ".".repeat(Math.ceil(body.length / BLOCK_BYTES)));
        writeFileSync(draft, Buffer.concat([Buffer.from(digestOf(body)), body]));
        renameSync(draft, fileOf(key));
      } catch {
        state = "unwritable";
      }
    },
  };
}
