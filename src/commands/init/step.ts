import { lstatSync, readFileSync } from "node:fs";
import { isCollection, isSeq, parseDocument } from "yaml";
import { UsageError } from "../../core/base/errors.js";
import type { Session } from "../../engine/session.js";
import { pathInside } from "../../repo/target.js";
import { destinationOf, writeFile } from "../../repo/write.js";

/** One thing that `crucible init` does, or leaves. Planning writes nothing, so a dry run is the same plan. */
export type Step =
  | { does: "create"; path: string; text: string; note: string; executable?: boolean }
  /** `text` is the user's file with lines put in. Only crucible's own are changed. */
  | { does: "extend"; path: string; text: string; note: string }
  | { does: "keep"; path: string; note: string }
  | { does: "skip"; path?: undefined; note: string };

/** True of a broken link too: writing there would write somewhere else. */
export function exists(path: string): boolean {
  try {
    return Boolean(lstatSync(path));
  } catch {
    return false;
  }
}

/** As it is saved. Undefined for a link, or for anything else that could not be written back byte for byte. */
export function readOwnFile(path: string): string | undefined {
  if (!exists(path) || !lstatSync(path).isFile()) return undefined;
  const text = readFileSync(path, "utf8");
  return text.includes("\uFFFD") ? undefined : text;
}

export function createUnlessPresent(path: string, text: string, note: string): Step {
  return exists(path) ? { does: "keep", path, note: "already there" } : { does: "create", path, text, note };
}

/** Puts whole lines in at an offset, with the file's own line ends. */
export function insertLines(text: string, at: number, lines: string[]): string {
  const end = text.includes("\r\n") ? "\r\n" : "\n";
  const before = text.slice(0, at);
  return `${before}${/[^\n\uFEFF]$/.test(before) ? end : ""}${lines.join(end)}${end}${text.slice(at)}`;
}

/** Makes `lines` the first member of the block list or map at `path`. */
export function insertInYaml(text: string, path: string[], lines: string[]): string | undefined {
  const node = parseDocument(text).getIn(path, true);
  if (!isCollection(node) || node.flow || !node.range || isSeq(node) !== lines[0]?.startsWith("-")) return undefined;
  const lineStart = text.lastIndexOf("\n", node.range[0]) + 1;
  const indent = " ".repeat(node.range[0] - lineStart);
  return insertLines(
    text,
    lineStart,
    lines.map((line) => indent + line),
  );
}

/** The step itself, or one that says why it is left undone. */
export function ifSafe({ root, snapshot }: Session, step: Step): Step {
  if (!("text" in step)) return step;
  const inside = pathInside(root, step.path) ?? "";
  if (step.does === "create" && (snapshot.has(inside) || snapshot.unfetched?.includes(inside)))
    return { does: "keep", path: step.path, note: "already there, outside the sparse checkout" };
  try {
    destinationOf(root, step.path);
    return step;
  } catch (error) {
    if (error instanceof UsageError)
      return { does: "skip", note: error.message.replace(step.path, inside || step.path) };
    throw error;
  }
}

export function perform(root: string, step: Step): void {
  if ("text" in step) writeFile(root, step.path, step.text, { executable: step.does === "create" && step.executable });
}
