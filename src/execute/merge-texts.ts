import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { tryGit } from "../repo/git/run.js";

/** Both sides' edits of `shared`, as git merges them. Undefined if they conflict. */
export function mergeTexts(ours: string, shared: string, theirs: string): string | undefined {
  const folder = mkdtempSync(join(tmpdir(), "crucible-merge-"));
  try {
    const files = Object.entries({ ours, shared, theirs });
    for (const [name, text] of files) writeFileSync(join(folder, name), text);
    return tryGit(folder, ["merge-file", "--stdout", ...files.map(([name]) => name)])?.concat("\n");
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
