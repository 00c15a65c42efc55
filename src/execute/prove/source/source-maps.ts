import { existsSync, readFileSync } from "node:fs";
import { SourceMap } from "node:module";
import { dirname, join, resolve } from "node:path";
import type { Location } from "../../../core/model/snapshot.js";
import { pathInside } from "../../../repo/target.js";

export interface BuiltFile {
  /** Paths from the root. */
  sources: string[];
  /** Where a place in the built file was written. */
  originOf(place: Location): Location | undefined;
}

const REFERENCE = /\/\/# sourceMappingURL=(\S+)\s*$/;

function mapOf(path: string): { json: string; folder: string } | undefined {
  const reference = REFERENCE.exec(readFileSync(path, "utf8"))?.[1];
  const inline = reference?.startsWith("data:") && reference.slice(reference.indexOf(",") + 1);
  if (inline) return { json: Buffer.from(inline, "base64").toString(), folder: dirname(path) };
  const file = reference ? resolve(dirname(path), decodeURIComponent(reference)) : `${path}.map`;
  return existsSync(file) ? { json: readFileSync(file, "utf8"), folder: dirname(file) } : undefined;
}

/** Undefined for a file that has no source map, or one that cannot be read. */
export function builtFile(root: string, file: string): BuiltFile | undefined {
  try {
    const found = /\.[cm]?js$/.test(file) ? mapOf(join(root, file)) : undefined;
    if (!found) return undefined;
    const payload = JSON.parse(found.json);
    const map = new SourceMap(payload);
    const pathOf = (source: string): string | undefined =>
      pathInside(root, resolve(found.folder, payload.sourceRoot ?? "", source));
    return {
      sources: payload.sources.flatMap((source: string) => pathOf(source) ?? []),
      originOf({ line, column }) {
        const entry = map.findEntry(line - 1, column - 1);
        const source = "originalSource" in entry && entry.originalSource && pathOf(entry.originalSource);
        return source ? { file: source, line: entry.originalLine + 1, column: entry.originalColumn + 1 } : undefined;
      },
    };
  } catch {
    return undefined;
  }
}
