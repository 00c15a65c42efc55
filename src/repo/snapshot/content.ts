import { lstatSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { UsageError } from "../../core/base/errors.js";
import { isOurSettings } from "../../core/base/file-kinds.js";
import { MAX_FILE_BYTES, MAX_SETTINGS_BYTES } from "../../core/base/limits.js";
import { normalise } from "./memory.js";

/** A file's text, or why it has none. */
export type Content = string | { unreadable: string };

export const ABSENT: Content = { unreadable: "it does not exist" };

export function limitFor(path: string): number {
  return isOurSettings(path) ? MAX_SETTINGS_BYTES : MAX_FILE_BYTES;
}

export function tooLarge(limit: number): Content {
  return { unreadable: `it is larger than ${limit >> 20} MB` };
}

const SNIFFED_BYTES = 8000;

/** Source may hold a stray NUL in a string, so one alone does not make a file binary. */
function isBinary(bytes: Buffer): boolean {
  const head = bytes.subarray(0, SNIFFED_BYTES);
  return head.includes(0) && head.filter((byte) => byte < 9 || byte > 0xf4).length > head.length / 50;
}

export function decode(bytes: Buffer): Content {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return normalise(new TextDecoder("utf-16le").decode(bytes));
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return normalise(new TextDecoder("utf-16be").decode(bytes));
  return isBinary(bytes) ? { unreadable: "it is a binary file" } : normalise(bytes.toString());
}

/** Where a path of the root really leads, if that is inside the root too. Throws for a broken link or a loop. */
function resolveInside(root: string, path: string): string | undefined {
  const real = realpathSync.native(join(root, path));
  return real.startsWith(root.endsWith(sep) ? root : root + sep) ? real : undefined;
}

/** Whether the path is a plain file inside the root, or a link to one. */
export function isFileInside(root: string, path: string): boolean {
  try {
    const real = resolveInside(root, path);
    return real !== undefined && statSync(real).isFile();
  } catch {
    return false;
  }
}

export function isLink(root: string, path: string): boolean {
  try {
    return lstatSync(join(root, path)).isSymbolicLink();
  } catch {
    return false;
  }
}

function whyFailed(error: unknown): Content {
  const { code } = error as NodeJS.ErrnoException;
  if (code === "ENOENT") return ABSENT;
  return { unreadable: code === "EACCES" ? "permission to read it is denied" : `reading it failed with ${code}` };
}

export function readContent(root: string, path: string, limit = limitFor(path)): Content {
  try {
    const real = resolveInside(root, path);
    if (real === undefined) return { unreadable: "it is a link to a place outside the repository" };
    const stats = statSync(real);
    if (!stats.isFile()) return { unreadable: "it is not a plain file" };
    return stats.size > limit ? tooLarge(limit) : decode(readFileSync(real));
  } catch (error) {
    return whyFailed(error);
  }
}

/** A file that the user named on the command line, wherever it lies. */
export function readGivenFile(path: string, limit: number): string {
  let content: Content;
  try {
    content = statSync(path).size > limit ? tooLarge(limit) : decode(readFileSync(path));
  } catch (error) {
    content = whyFailed(error);
  }
  if (typeof content !== "string") throw new UsageError(`cannot read ${path}: ${content.unreadable}`);
  return content;
}
