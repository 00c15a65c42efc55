import { compareText, groupBy } from "../../core/base/order.js";
import type { FolderScore } from "../../core/findings/report.js";

/** In percent of the whole picture. */
interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Tile extends FolderScore, Box {
  /** It stands for the folders below it too. */
  deep: boolean;
}

const MOST_TILES = 60;
/** The picture's width over its height, as the style sheet sets it. */
const ASPECT = 3;

function sum(folders: FolderScore[], field: "tests" | "weak"): number {
  return folders.reduce((total, folder) => total + folder[field], 0);
}

type Cluster = FolderScore & { deep: boolean };

/** Starts from the root, and opens the folders with the most weak tests for as long as the tiles fit. */
function cluster(folders: FolderScore[]): Cluster[] {
  const settled: Cluster[] = [];
  const open = [{ path: "", depth: 0, members: folders, weak: 0, tests: 0 }];
  for (let next = open.pop(); next; next = open.pop()) {
    const { path, depth, members } = next;
    const children = groupBy(members, (folder) => folder.path.split("/", depth + 1).join("/"));
    if (depth > 0 && settled.length + open.length + children.size > MOST_TILES) {
      settled.push({ path, tests: next.tests, weak: next.weak, deep: true });
      continue;
    }
    for (const [child, group] of children) {
      if (group.length === 1) settled.push({ ...(group[0] as FolderScore), deep: false });
      else
        open.push({
          path: child,
          depth: depth + 1,
          members: group,
          weak: sum(group, "weak"),
          tests: sum(group, "tests"),
        });
    }
    open.sort((a, b) => a.weak - b.weak || a.tests - b.tests);
  }
  return settled;
}

function place(folders: Cluster[], box: Box): Tile[] {
  if (folders.length <= 1) return folders.map((folder) => ({ ...folder, ...box }));
  const total = sum(folders, "tests");
  let cut = 0;
  let taken = 0;
  do taken += (folders[cut++] as Cluster).tests;
  while (cut < folders.length - 1 && taken + (folders[cut] as Cluster).tests / 2 < total / 2);
  const [start, extent] =
    box.width * ASPECT > box.height * 1.6 ? (["x", "width"] as const) : (["y", "height"] as const);
  const size = (box[extent] * taken) / total;
  return [
    ...place(folders.slice(0, cut), { ...box, [extent]: size }),
    ...place(folders.slice(cut), { ...box, [start]: box[start] + size, [extent]: box[extent] - size }),
  ];
}

/** A tile's area is its number of tests, and folders that are neighbours stay so. */
export function treemap(folders: FolderScore[]): Tile[] {
  return place(
    cluster(folders).sort((a, b) => compareText(a.path, b.path)),
    { x: 0, y: 0, width: 100, height: 100 },
  );
}
