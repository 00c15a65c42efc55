import type { LanguageId } from "../model/snapshot.js";

/** Paths here are relative to the root and use `/`; "" is the root. */

export function directoryOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** Joins and resolves `.` and `..`. A path that leaves the root keeps its leading `..`. */
export function joinPath(...parts: string[]): string {
  const joined = parts.join("/");
  if (!/(^|\/)\.{0,2}(\/|$)/.test(joined)) return joined;
  const segments: string[] = [];
  for (const segment of joined.split("/")) {
    if (segment === ".." && segments.length > 0 && segments.at(-1) !== "..") segments.pop();
    else if (segment !== "" && segment !== ".") segments.push(segment);
  }
  return segments.join("/");
}

/** Whether `path` is `directory` or lies below it. */
export function isWithin(path: string, directory: string): boolean {
  const { length } = directory;
  return length === 0 || ((path.length === length || path[length] === "/") && path.startsWith(directory));
}

/** `path` as seen from a `directory` that holds it. */
export function relativeTo(path: string, directory: string): string {
  return directory === "" ? path : path.slice(directory.length + 1);
}

/** The folders that hold `path`, nearest first, ending with the root. */
export function ancestorsOf(path: string): string[] {
  const directory = directoryOf(path);
  return directory === "" ? [""] : [directory, ...ancestorsOf(directory)];
}

const EXTENSIONS = new Map<string, LanguageId>([
  ...["", "c", "m"].flatMap((kind) =>
    ["js", "jsx", "ts", "tsx"].map((end) => [`.${kind}${end}`, "javascript"] as const),
  ),
  [".py", "python"],
  [".go", "go"],
  [".rs", "rust"],
]);

export function languageOf(path: string): LanguageId | undefined {
  return EXTENSIONS.get(path.slice(path.lastIndexOf(".")));
}
