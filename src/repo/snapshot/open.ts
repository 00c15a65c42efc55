import type { Snapshot } from "../../core/model/snapshot.js";
import { ABSENT, type Content, readContent } from "./content.js";
import { normalise } from "./memory.js";

/** One state of a repository as plain data, so that a worker thread can be sent it and open it. */
export interface SnapshotDescription {
  /** A real, absolute path. */
  root: string;
  /** Sorted. */
  paths: string[];
  /** The files that are not as the disk has them. */
  overlay: Map<string, Content>;
  unfetched?: string[];
  strayLinks?: string[];
}

export interface DiskSnapshot extends Snapshot {
  readonly description: SnapshotDescription;
}

/** The same state with these files added or replaced. */
export function withFiles(
  description: SnapshotDescription,
  files: [path: string, text: string][],
): SnapshotDescription {
  const paths = [...new Set([...description.paths, ...files.map(([path]) => path)])].sort();
  const overlay = new Map(description.overlay);
  for (const [path, text] of files) overlay.set(path, normalise(text));
  return { ...description, paths, overlay };
}

/**
 * Texts are remembered up to this many characters, then forgotten together, so that memory stays flat. A repository that
 * keeps filling that room is read again by each search anyway, so the room shrinks.
 */
const REMEMBERED_CHARACTERS = { most: 16_000_000, least: 3_000_000, shrinking: 0.9 };

export function openSnapshot(description: SnapshotDescription): DiskSnapshot {
  const { root, paths, overlay } = description;
  const known = new Set(paths);
  const remembered = new Map<string, Content>();
  let characters = 0;
  let room = REMEMBERED_CHARACTERS.most;

  function contentOf(path: string): Content {
    if (!known.has(path)) return ABSENT;
    const held = overlay.get(path) ?? remembered.get(path);
    if (held !== undefined) return held;
    if (characters > room) {
      room = Math.max(REMEMBERED_CHARACTERS.least, room * REMEMBERED_CHARACTERS.shrinking);
      remembered.clear();
      characters = 0;
    }
    const content = readContent(root, path);
    remembered.set(path, content);
    if (typeof content === "string") characters += content.length;
    return content;
  }

  return {
    description,
    paths,
    unfetched: description.unfetched,
    strayLinks: description.strayLinks,
    has: (path) => known.has(path),
    read(path) {
      const content = contentOf(path);
      return typeof content === "string" ? content : undefined;
    },
    whyUnreadable(path) {
      const content = contentOf(path);
      return typeof content === "string" ? "it is readable" : content.unreadable;
    },
  };
}

/** Undefined for a snapshot that lives only in this thread's memory. */
export function descriptionOf(snapshot: Snapshot): SnapshotDescription | undefined {
  return (snapshot as Partial<DiskSnapshot>).description;
}
