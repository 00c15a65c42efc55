import { statSync } from "node:fs";
import { join } from "node:path";
import { addTo, groupBy } from "../../core/base/order.js";
import type { SourceFunction } from "../../core/model/prove.js";
import type { Codebase } from "./codebase.js";
import { type BuiltFile, builtFile } from "./source/source-maps.js";

export interface BuiltCopies {
  /** By the key of a source function. */
  copies: Map<string, SourceFunction[]>;
  /** By source file: the built files that are older than it. */
  stale: Map<string, string[]>;
}

/** By line, since a map may put the start of a function at the `export` before it. */
function sourcesByMap(codebase: Codebase, map: BuiltFile, copy: SourceFunction): SourceFunction[] {
  const origin = map.originOf(copy);
  if (!origin) return [];
  const around = codebase
    .outline(origin.file)
    ?.functions.filter(({ line, lastLine }) => line <= origin.line && origin.line <= lastLine);
  return around?.slice(-1) ?? [];
}

/** Finds the `wanted` source functions in the `built` files: through a source map, or else by name. */
export function builtCopies(codebase: Codebase, built: string[], wanted: SourceFunction[]): BuiltCopies {
  const { root } = codebase.options;
  const found: BuiltCopies = { copies: new Map(), stale: new Map() };
  const files = new Set(wanted.map(({ file }) => file));
  const byName = groupBy(wanted, ({ name }) => name);
  const timeOf = (file: string): number => statSync(join(root, file)).mtimeMs;
  for (const file of wanted.length > 0 ? built : []) {
    const map = builtFile(root, file);
    const sources = new Set(map?.sources.filter((source) => files.has(source)));
    if (map && sources.size === 0) continue;
    for (const copy of codebase.outline(file)?.functions ?? []) {
      for (const source of map ? sourcesByMap(codebase, map, copy) : (byName.get(copy.name) ?? [])) {
        addTo(found.copies, source.key, copy);
        if (files.has(source.file)) sources.add(source.file);
      }
    }
    for (const source of sources) if (timeOf(file) < timeOf(source)) addTo(found.stale, source, file);
  }
  return found;
}
