import { UsageError } from "../../../core/base/errors.js";

/** Codex's apply_patch format. It has no line numbers: each chunk is found by its text, after the one before. */

export interface Chunk {
  /** The `@@` lines, each to be found before the chunk. */
  anchors: string[];
  old: string[];
  next: string[];
  atEnd: boolean;
}

export interface FilePatch {
  does: "Add" | "Update" | "Delete";
  path: string;
  movedTo?: string;
  chunks: Chunk[];
}

export function parsePatch(text: string): FilePatch[] {
  const lines = text.split(/\r?\n/);
  const begin = lines.findIndex((line) => line.trim().endsWith("*** Begin Patch"));
  const end = lines.findLastIndex((line) => line.trim().startsWith("*** End Patch"));
  if (begin < 0 || end < begin) throw new UsageError('the patch lacks "*** Begin Patch" or "*** End Patch"');
  const files: FilePatch[] = [];
  for (const line of lines.slice(begin + 1, end)) {
    const file = files.at(-1);
    // In an update, an indented marker is a line of context.
    const [, does, path] =
      /^\*\*\* (Add|Update|Delete) File: (.+)/.exec(file?.does === "Update" ? line : line.trim()) ?? [];
    if (path) files.push({ does: does as FilePatch["does"], path: path.trim(), chunks: [] });
    else if (file && line.startsWith("*** Move to: ")) file.movedTo = line.slice("*** Move to: ".length).trim();
    else if (file) addLine(file.chunks, line);
  }
  return files;
}

function addLine(chunks: Chunk[], line: string): void {
  const last = chunks.at(-1);
  const isAnchor = line.startsWith("@@");
  if (!last && line.trim() === "") return;
  if (!last || (isAnchor && last.old.length + last.next.length > 0))
    chunks.push({ anchors: [], old: [], next: [], atEnd: false });
  const chunk = chunks.at(-1) as Chunk;
  if (isAnchor) chunk.anchors.push(...[line.slice(3)].filter((anchor) => anchor.trim() !== ""));
  else if (line.startsWith("*** End of File")) chunk.atEnd = true;
  else {
    if (!line.startsWith("+")) chunk.old.push(line.slice(1));
    if (!line.startsWith("-")) chunk.next.push(line.slice(1));
  }
}

/** Every place from `from` on where the lines stand: exactly if anywhere, else whatever their indentation. */
function placesOf(wanted: string[], lines: string[], from: number): number[] {
  for (const shape of [(line: string) => line, (line: string) => line.trim()]) {
    const places: number[] = [];
    for (let at = from; at + wanted.length <= lines.length; at++) {
      if (wanted.every((line, index) => shape(line) === shape(lines[at + index] as string))) places.push(at);
    }
    if (places.length > 0) return places;
  }
  return [];
}

/** Undefined if the chunks do not fit. `sure` is false if one of them fits in more places than one. */
function rewrite(text: string, chunks: Chunk[], backwards: boolean): { text: string; sure: boolean } | undefined {
  const lines = text === "" ? [] : text.replace(/\n$/, "").split("\n");
  const pieces: string[][] = [];
  let [copied, sure] = [0, true];
  for (const { anchors, old, next, atEnd } of chunks) {
    let [sought, put] = backwards ? [next, old] : [old, next];
    const from = anchors.reduce((at, anchor) => (placesOf([anchor], lines, at)[0] ?? at - 1) + 1, copied);
    let places = placesOf(sought, lines, from);
    // A blank line between two chunks, or at the end of the file, is no part of either.
    if (places.length === 0 && sought.at(-1) === "") {
      [sought, put] = [sought.slice(0, -1), put.at(-1) === "" ? put.slice(0, -1) : put];
      places = placesOf(sought, lines, from);
    }
    const isLast = atEnd || old.length === 0;
    const at = isLast ? places.at(-1) : places[0];
    if (at === undefined) return undefined;
    sure &&= isLast || places.length === 1;
    pieces.push(lines.slice(copied, at), put);
    copied = at + sought.length;
  }
  return { text: `${[...pieces, lines.slice(copied)].flat().join("\n")}\n`, sure };
}

export function applyChunks(text: string, chunks: Chunk[]): string | undefined {
  return rewrite(text, chunks, false)?.text;
}

/** What the text was before the chunks were applied. `tracked` gives git's version, which settles a doubt. */
export function undoChunks(text: string, chunks: Chunk[], tracked: () => string | undefined): string | undefined {
  const undone = rewrite(text, chunks, true);
  const known = undone?.sure ? undefined : tracked();
  return known !== undefined && applyChunks(known, chunks) === text ? known : undone?.text;
}
