import type { Snapshot } from "../../../core/model/snapshot.js";

const EXTENSIONS = [".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".json", ".vue", ".svelte"];

/** The file that a path in an import stands for: as written, its TypeScript source, with an extension, or an index. */
export function findFile(snapshot: Snapshot, path: string): string | undefined {
  if (snapshot.has(path)) return path;
  const [, stem, module = ""] = /^(.*)\.([cm]?)jsx?$/.exec(path) ?? [];
  const sources = stem === undefined ? [] : [`${stem}.${module}ts`, `${stem}.tsx`, `${stem}.ts`, `${stem}.jsx`];
  const index = path === "" ? "index" : `${path}/index`;
  const extended = (base: string): string | undefined => {
    const found = EXTENSIONS.find((extension) => snapshot.has(base + extension));
    return found && base + found;
  };
  return sources.find((source) => snapshot.has(source)) ?? extended(path) ?? extended(index);
}
