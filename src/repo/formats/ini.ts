import type { Location } from "../../core/model/snapshot.js";
import { type Document, malformed } from "./document.js";

/**
 * Python's dialect, in which an indented line continues the value above it; the INI packages for Node read that as a
 * new key. `data` is section -> key -> value. The path [section, key, n] locates line n of the value.
 */
export function readIni(file: string, text: string): Document {
  const data: Record<string, Record<string, string>> = Object.create(null);
  const places = new Map<string, Location>();
  let section: string | undefined;
  let open: { table: Record<string, string>; key: string; indent: number; lines: number } | undefined;
  for (const [index, raw] of text.split("\n").entries()) {
    const line = raw.trim();
    if (line === "" || /^[#;]/.test(line)) continue;
    const indent = raw.search(/\S/);
    const place = { file, line: index + 1, column: indent + 1 };
    if (open && indent > open.indent) {
      open.table[open.key] += `\n${line}`;
      places.set([section, open.key, open.lines++].join("\n"), place);
      continue;
    }
    const header = /^\[(.+?)\]\s*([#;].*)?$/.exec(line)?.[1];
    const separator = line.search(/[=:]/);
    if (header !== undefined) {
      section = header;
      data[section] ??= Object.create(null);
      places.set(section, place);
      open = undefined;
    } else if (section !== undefined && separator > 0) {
      const key = line.slice(0, separator).trim().toLowerCase();
      open = { table: data[section] as Record<string, string>, key, indent, lines: 1 };
      open.table[key] = line.slice(separator + 1).trim();
      places.set([section, key].join("\n"), place);
    } else {
      return malformed(file, place.line, "not valid INI: expected a [section] or key = value");
    }
  }
  const locate: Document["locate"] = (path) =>
    places.get(path.join("\n")) ?? (path.length > 0 ? locate(path.slice(0, -1)) : { file, line: 1, column: 1 });
  return { file, data, locate };
}
