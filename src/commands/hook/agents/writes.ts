import { existsSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { UsageError } from "../../../core/base/errors.js";
import { MAX_FILE_BYTES } from "../../../core/base/limits.js";
import type { FileEvent } from "../../../core/model/events.js";
import { stringsOf, valueAt } from "../../../repo/formats/document.js";
import { tryGit } from "../../../repo/git/run.js";
import { readGivenFile } from "../../../repo/snapshot/content.js";
import { normalise } from "../../../repo/snapshot/memory.js";
import { applyChunks, type FilePatch, parsePatch, undoChunks } from "./patch.js";

/** Works out both versions of each file that a tool writes, whether the hook runs before the tool or after it. */

export interface ToolCall {
  cwd: string;
  input: unknown;
  response: unknown;
  /** The tool has run. */
  done: boolean;
  /** The text that the file had just before the call, if the hook saw it then. Null if there was no file. */
  seen(file: string): string | null | undefined;
}

/** Its `file` is still absolute. */
export type Write = Omit<FileEvent, "written">;

/** What other agents call the fields that Claude Code has. */
const OTHER_NAMES: Record<string, string[]> = {
  file_path: ["path", "absolute_path"],
  content: ["file_text", "contents"],
  old_string: ["old_str"],
  new_string: ["new_str"],
  originalFile: ["originalContent"],
};

export function textAt(data: unknown, key: string): string | undefined {
  const value = [key, ...(OTHER_NAMES[key] ?? [])]
    .map((name) => valueAt(data, name))
    .find((each) => typeof each === "string");
  return value === undefined ? undefined : normalise(value);
}

export function required(input: unknown, key: string): string {
  const text = textAt(input, key);
  if (text === undefined) throw new UsageError(`the hook event's tool_input has no "${key}" string`);
  return text;
}

export function onDisk(file: string): string | undefined {
  try {
    return readGivenFile(file, MAX_FILE_BYTES);
  } catch {
    return undefined;
  }
}

/** The last resort for an earlier version. It may be older than the one that the tool replaced. */
function tracked(file: string, from = dirname(file), path = basename(file)): string | undefined {
  const text = tryGit(from, ["cat-file", "blob", `:./${path}`]);
  if (text !== undefined) return normalise(`${text}\n`);
  // The folder may have gone with the file.
  return existsSync(from) || from === dirname(from)
    ? undefined
    : tracked(file, dirname(from), `${basename(from)}/${path}`);
}

function earlier({ seen }: ToolCall, file: string): string | undefined {
  const text = seen(file);
  return text === undefined ? tracked(file) : (text ?? undefined);
}

export function fromWrite(call: ToolCall): Write[] {
  const { cwd, input, response, done } = call;
  const file = resolve(cwd, required(input, "file_path"));
  const content = (valueAt(response, "userModified") === true && onDisk(file)) || required(input, "content");
  if (!done) return [{ kind: "write", file, before: onDisk(file), content }];
  const before =
    valueAt(response, "type") === "create" || valueAt(response, "originalContent") === null
      ? undefined
      : (textAt(response, "originalFile") ??
        withoutHunks(content, valueAt(response, "structuredPatch")) ??
        earlier(call, file));
  return [{ kind: "write", file, before, content }];
}

interface Replacement {
  old: string;
  next: string;
  all: boolean;
}

/** Undefined if a replacement does not fit in just the way that the tool demands. */
function replaced(text: string | undefined, replacements: Replacement[]): string | undefined {
  return replacements.reduce((current, { old, next, all }) => {
    if (old === "") return current ? undefined : next;
    const parts = current?.split(old) ?? [];
    return parts.length === 2 || (all && parts.length > 2) ? parts.join(next) : undefined;
  }, text);
}

/** Undoes the unified hunks that Claude Code reports. */
function withoutHunks(text: string, hunks: unknown): string | undefined {
  if (!Array.isArray(hunks) || hunks.length === 0) return undefined;
  const lines = text.split("\n");
  for (const hunk of hunks.toReversed()) {
    const [start, marked] = [Number(valueAt(hunk, "newStart")) - 1, stringsOf(valueAt(hunk, "lines"))];
    const old = marked.filter((line) => /^[ -]/.test(line)).map((line) => line.slice(1));
    lines.splice(Math.max(0, start), marked.filter((line) => /^[ +]/.test(line)).length, ...old);
  }
  return normalise(lines.join("\n"));
}

export function fromEdit(call: ToolCall): Write[] {
  const { cwd, input, response, done } = call;
  const file = resolve(cwd, required(input, "file_path"));
  const replacements = [valueAt(input, "edits") ?? input].flat().map(
    (edit): Replacement => ({
      old: required(edit, "old_string"),
      next: required(edit, "new_string"),
      all:
        valueAt(edit, "replace_all") === true ||
        valueAt(edit, "allow_multiple") === true ||
        Number(valueAt(edit, "expected_replacements")) > 1,
    }),
  );
  const now = onDisk(file);
  const edited = (before: string | undefined, content: string | undefined): Write[] =>
    content === undefined ? [] : [{ kind: "edit", file, before, content }];
  // An edit that does not fit is the tool's to refuse.
  if (!done) return edited(now, replaced(now, replacements));
  const original = textAt(response, "originalFile");
  if (original !== undefined) {
    return edited(original, (valueAt(response, "userModified") !== true && replaced(original, replacements)) || now);
  }
  const reversed = replacements.toReversed().map(({ old, next }) => ({ old: next, next: old, all: false }));
  return edited(
    replaced(now, reversed) ?? withoutHunks(now ?? "", valueAt(response, "structuredPatch")) ?? earlier(call, file),
    now,
  );
}

function fromFilePatch(call: ToolCall, { does, path, movedTo, chunks }: FilePatch): Write[] {
  const { cwd, done } = call;
  const [file, target] = [resolve(cwd, path), resolve(cwd, movedTo ?? path)];
  if (does !== "Update") {
    const before = done ? earlier(call, file) : onDisk(file);
    return [
      does === "Add"
        ? { kind: "write", file, before, content: applyChunks("", chunks) }
        : { kind: "edit", file, before, content: undefined },
    ];
  }
  const now = onDisk(done ? target : file);
  if (now === undefined) return [];
  const [before, content] = done
    ? [undoChunks(now, chunks, () => earlier(call, file)), now]
    : [now, applyChunks(now, chunks)];
  if (before === undefined || content === undefined) return [];
  if (target === file) return [{ kind: "edit", file, before, content }];
  return [
    { kind: "edit", file, before, content: undefined },
    { kind: "write", file: target, before: undefined, content },
  ];
}

export function fromPatch(call: ToolCall, patch: string): Write[] {
  return parsePatch(patch).flatMap((file) => fromFilePatch(call, file));
}
