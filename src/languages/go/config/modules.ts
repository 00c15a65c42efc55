import { isForeign, isSampleInput } from "../../../core/base/file-kinds.js";
import { pathsMatching } from "../../../core/base/lookups.js";
import { ancestorsOf, baseName, directoryOf, isWithin, joinPath } from "../../../core/base/paths.js";
import type { Snapshot } from "../../../core/model/snapshot.js";

export interface GoModule {
  /** The folder that holds go.mod. */
  directory: string;
  /** The prefix of its packages' import paths. */
  path: string;
  /** The minor version of Go that its go.mod asks for. */
  minor?: number;
}

export interface GoModules {
  all: GoModule[];
  /** The module that a file belongs to. */
  moduleOf(file: string): GoModule | undefined;
  /** The folder that an import path names, if that is in the repository. */
  folderOf(importPath: string, from: string): string | undefined;
}

const MODULE = /^[ \t]*module\s*\(?\s*"?([^\s")]+)/m;
const LOCAL_REPLACEMENT = /^[ \t]*(?:replace[ \t]+)?"?([^\s"]+)"?(?:[ \t]+v\S+)?[ \t]*=>[ \t]*"?(\.[^\s"]*)/gm;

/** Reads every go.mod and go.work of a snapshot. */
export function readGoModules(snapshot: Snapshot): GoModules {
  const byDirectory = new Map<string, GoModule>();
  const replacements = new Map<string, GoModule[]>();
  for (const file of pathsMatching(snapshot, /(^|\/)go\.(mod|work)$/)) {
    if (isForeign(file)) continue;
    const directory = directoryOf(file);
    const text = (snapshot.read(file) ?? "").replace(/\/\/.*/g, "");
    const path = baseName(file) === "go.mod" ? MODULE.exec(text)?.[1] : undefined;
    if (path)
      byDirectory.set(directory, {
        directory,
        path,
        minor: Number(/^[ \t]*go[ \t]+1\.(\d+)/m.exec(text)?.[1]) || undefined,
      });
    const replaced = [...text.matchAll(LOCAL_REPLACEMENT)].map(([, path = "", target = ""]) => ({
      path,
      directory: joinPath(directory, target.replaceAll("\\", "/")),
    }));
    const inside = replaced.filter((module) => !isWithin(module.directory, ".."));
    replacements.set(directory, [...inside, ...(replacements.get(directory) ?? [])]);
  }
  const all = [...byDirectory.values()];
  const shipped = all.filter(({ directory }) => !isSampleInput(`${directory}/`));

  function moduleOf(file: string): GoModule | undefined {
    return ancestorsOf(file)
      .map((directory) => byDirectory.get(directory))
      .find(Boolean);
  }

  function folderOf(importPath: string, from: string): string | undefined {
    if (importPath.startsWith(".")) return joinPath(directoryOf(from), importPath);
    const replaced = ancestorsOf(from).flatMap((directory) => replacements.get(directory) ?? []);
    let best: GoModule | undefined;
    for (const module of [moduleOf(from), ...replaced, ...shipped]) {
      if (module && isWithin(importPath, module.path) && module.path.length > (best?.path.length ?? 0)) best = module;
    }
    return best && joinPath(best.directory, importPath.slice(best.path.length));
  }

  return { all, moduleOf, folderOf };
}
