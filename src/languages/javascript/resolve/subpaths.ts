import { isTable } from "../../../repo/formats/document.js";

/** Every path in a target of `exports` or `paths`, whatever the conditions. */
function leaves(target: unknown): string[] {
  if (typeof target === "string") return [target];
  return typeof target === "object" && target !== null ? Object.values(target).flatMap(leaves) : [];
}

/** Looks a name up in a table whose keys may hold one `*`: the exact key first, then the longest prefix. */
export function mapSubpath(table: unknown, name: string): string[] {
  if (!isTable(table)) return [];
  if (Object.hasOwn(table, name)) return leaves(table[name]);
  return Object.keys(table)
    .filter((key) => key.includes("*") && name.startsWith(key.slice(0, key.indexOf("*"))))
    .sort((a, b) => b.indexOf("*") - a.indexOf("*"))
    .flatMap((key) => {
      const [prefix = "", suffix = ""] = key.split("*");
      if (!name.endsWith(suffix) || name.length < key.length - 1) return [];
      const middle = name.slice(prefix.length, name.length - suffix.length);
      return leaves(table[key]).map((target) => target.replaceAll("*", () => middle));
    });
}

/** The paths, relative to the package, that its manifest gives for a subpath such as `.` or `./utils`. */
export function entryPaths(manifest: unknown, subpath: string): string[] {
  const { exports, source, module, main } = isTable(manifest) ? manifest : ({} as Record<string, unknown>);
  const bySubpath = isTable(exports) && Object.keys(exports).some((key) => key.startsWith("."));
  const exported = mapSubpath(bySubpath ? exports : { ".": exports }, subpath);
  const declared = subpath === "." ? leaves([source, module, main]) : [];
  return [...exported, ...declared, subpath, `src/${subpath}`].filter((path) => !/\.d\.[cm]?ts$/.test(path));
}

const BUILT = /(^|\/)(?:dist|build|lib|out|esm?|cjs)(?:\/(?:esm?|cjs|src|node|commonjs))*(\/|$)/;

/** Where the source of a built file may be, likeliest first. */
export function sourcePaths(path: string): string[] {
  if (!BUILT.test(path)) return [];
  const sources = [
    path.replace(BUILT, "$1src$2"),
    path.replace(BUILT, "$1lib$2"),
    path.replace(BUILT, "$1").replace(/\/$/, ""),
  ];
  return sources.map((source) => source.replace(/(\.(esm|cjs|umd|min))?\.[cm]?js$/, ""));
}
