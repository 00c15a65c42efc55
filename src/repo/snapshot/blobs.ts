import { groupBy } from "../../core/base/order.js";
import { directoryOf, joinPath } from "../../core/base/paths.js";
import { readBlobs, type TreeEntry } from "../git/objects.js";
import { type Content, decode, limitFor, tooLarge } from "./content.js";

/** Files as git holds them. */

const LINK_MODE = "120000";
const MAX_LINK_HOPS = 8;
const MAX_LINK_BYTES = 4096;

/** Where each link leads, by the id of its blob. Both sides of a change mostly have the same. */
const links = new Map<string, string | undefined>();

/** Path to blob id for the plain files among `paths`, with each link to one of them standing for it, as on disk. */
export function filesOf(root: string, entries: Map<string, TreeEntry>, paths: string[]): Map<string, string> {
  const linkIds = [...entries.values()].filter(({ mode }) => mode === LINK_MODE).map(({ id }) => id);
  const unread = linkIds.filter((id) => !links.has(id));
  for (const [id, blob] of readBlobs(root, unread, MAX_LINK_BYTES)) links.set(id, blob?.toString());
  function follow(path: string, hops: number): string | undefined {
    const entry = entries.get(path);
    if (entry?.mode !== LINK_MODE) return entry?.mode.startsWith("100") ? entry.id : undefined;
    const target = links.get(entry.id);
    if (!target || target.startsWith("/") || hops === MAX_LINK_HOPS) return undefined;
    return follow(joinPath(directoryOf(path), target), hops + 1);
  }
  const files = new Map<string, string>();
  for (const path of paths) {
    const id = follow(path, 0);
    if (id) files.set(path, id);
  }
  return files;
}

/** Path to content. A file whose blob git lacks is left out. */
export function contentsOf(root: string, files: [path: string, id: string][]): Map<string, Content> {
  const contents = new Map<string, Content>();
  for (const [key, members] of groupBy(files, ([path]) => String(limitFor(path)))) {
    const [limit, ids] = [Number(key), members.map(([, id]) => id)];
    const blobs = readBlobs(root, ids, limit);
    for (const [path, id] of members) {
      const blob = blobs.get(id);
      if (blob !== undefined) contents.set(path, blob ? decode(blob) : tooLarge(limit));
    }
  }
  return contents;
}
