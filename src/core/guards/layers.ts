import { isWithin, joinPath } from "../base/paths.js";
import type { Layers } from "../model/guard.js";

export interface Layer {
  path: string;
  level: number;
}

/** Longest first, so that a folder that is listed itself is no part of the listed folder around it. */
export function listLayers(layers: Layers = []): Layer[] {
  return layers
    .flatMap((paths, level) => [paths].flat().map((path) => ({ path: joinPath(path), level })))
    .sort((a, b) => b.path.length - a.path.length);
}

/** `src/db` also holds `src/db.rs`, which is where Rust and Python may keep the top of that module. */
export function layerOf(layers: Layer[], path: string): Layer | undefined {
  return layers.find((layer) => isWithin(path, layer.path) || path.replace(/\.\w+$/, "") === layer.path);
}

export function mayImport(from: Layer, to: Layer): boolean {
  return from === to || to.level < from.level;
}

/** Whether `next` lets through something that `old` refused. `isScanned` says whether the guard still reads a folder. */
export function areLaxer(old: Layer[], next: Layer[], isScanned: (path: string) => boolean): boolean {
  if (next.length === 0) return old.length > 0;
  const places = [...old, ...next].map(({ path }) => ({ path, was: layerOf(old, path), is: layerOf(next, path) }));
  return places.some(({ path, was, is }) => {
    // A new layer around old ones takes in every folder that is added there later.
    if (!was) return old.some((layer) => isWithin(layer.path, path));
    // The guard reports the files of a folder that is no longer listed, but only if it reads them.
    if (!is) return !isScanned(path);
    return places.some((to) => to.was && to.is && !mayImport(was, to.was) && mayImport(is, to.is));
  });
}
