import type { Snapshot } from "../../core/model/snapshot.js";

/** Text as every reader expects it, however it was saved. */
export function normalise(text: string): string {
  const unmarked = text.replace(/^\uFEFF/, "");
  return unmarked.includes("\r") ? unmarked.replace(/\r\n?/g, "\n") : unmarked;
}

export function memorySnapshot(files: Record<string, string>): Snapshot {
  const texts = new Map(Object.entries(files).map(([path, text]) => [path, normalise(text)]));
  return {
    paths: [...texts.keys()].sort(),
    has: (path) => texts.has(path),
    read: (path) => texts.get(path),
    whyUnreadable: () => "it does not exist",
  };
}
