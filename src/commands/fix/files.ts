import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Line } from "../../core/fix/lines.js";
import { patched, unifiedDiff } from "../../core/fix/patch.js";
import type { FixedFile } from "../../core/fix/report.js";
import type { Session } from "../../engine/session.js";
import type { Source } from "../../execute/fix/fix.js";
import { normalise } from "../../repo/snapshot/memory.js";
import { writeFile } from "../../repo/write.js";
import { visible } from "../../report/escape.js";

const CHANGED = "the file changed while crucible was running";

function bytesOf(root: string, file: string): Buffer | undefined {
  try {
    return readFileSync(join(root, file));
  } catch {
    return undefined;
  }
}

/** A test file as it is stored, and whether it can be edited without touching its other bytes. */
export function sourceOf({ root, snapshot }: Session, file: string): Source {
  const bytes = bytesOf(root, file);
  const [raw, text] = [bytes?.toString() ?? "", snapshot.read(file) ?? ""];
  if (bytes && !isUtf8(bytes)) return { raw, text, refusal: "the file is not in UTF-8" };
  return { raw, text, refusal: normalise(raw) === text ? undefined : CHANGED };
}

export function applyEdits({ root }: Session, file: string, { raw }: Source, lines: Line[], write = false): FixedFile {
  const shown = { file, diff: unifiedDiff(file, raw, lines), written: false };
  if (!write) return shown;
  if (!bytesOf(root, file)?.equals(Buffer.from(raw))) return { ...shown, reason: CHANGED };
  try {
    writeFile(root, join(root, file), patched(raw, lines));
  } catch (error) {
    return { ...shown, reason: (error as Error).message };
  }
  return { ...shown, written: true };
}

/** A program needs the diff as it is. On a terminal, a test's text must not steer the display. */
export function printableDiff(diff: string, output: string | undefined): string {
  return output === undefined && process.stdout.isTTY ? diff.split(/\r?\n/).map(visible).join("\n") : diff;
}
