import { isForeign, isSampleInput } from "../../../core/base/file-kinds.js";
import { memoize, perObject } from "../../../core/base/memo.js";
import { ancestorsOf, baseName, directoryOf, joinPath } from "../../../core/base/paths.js";
import type { Snapshot } from "../../../core/model/snapshot.js";
import { type Document, valueAt } from "../../../repo/formats/document.js";
import { readScriptConfig } from "./index.js";

/** What resolution and collection share about one snapshot. */
export interface Packages {
  /** The repository's own files: no dependency, build output or sample input. */
  own: string[];
  /** The folders that hold a package.json. */
  directories: Set<string>;
  /** Each folder's tsconfig and jsconfig files, the plain one first. */
  compilerConfigs: Map<string, string[]>;
  /** Reads a configuration file once. */
  document(file: string): Document;
  manifest(directory: string): Document;
  /** The folder of the package that a file belongs to, or the root. */
  directoryFor(file: string): string;
  /** The version range that this package, or one above it, asks for. */
  dependency(name: string, directory: string): string | undefined;
}

const cache = perObject<Snapshot, Packages>();
const RELEVANT = /\.([cm]?[jt]sx?|jsonc?|ya?ml|sh)$|(^|\/)(Makefile|justfile|\.taprc)$/;

function open(snapshot: Snapshot): Packages {
  const own = snapshot.paths.filter((path) => RELEVANT.test(path) && !isForeign(path) && !isSampleInput(path));
  const directories = new Set(own.filter((path) => baseName(path) === "package.json").map(directoryOf));
  const compilerConfigs = new Map<string, string[]>();
  for (const file of own.filter((path) => /(^|\/)[tj]sconfig([.-][^/]*)?\.json$/.test(path))) {
    const others = compilerConfigs.get(directoryOf(file)) ?? [];
    compilerConfigs.set(directoryOf(file), file.endsWith("sconfig.json") ? [file, ...others] : [...others, file]);
  }
  const document = memoize((file) => readScriptConfig(snapshot, file));
  const manifest = (directory: string): Document => document(joinPath(directory, "package.json"));
  return {
    own,
    directories,
    compilerConfigs,
    document,
    manifest,
    directoryFor: (file) => ancestorsOf(file).find((directory) => directories.has(directory)) ?? "",
    dependency: (name, directory) =>
      ancestorsOf(joinPath(directory, "package.json"))
        .filter((above) => directories.has(above))
        .flatMap((above) =>
          ["devDependencies", "dependencies"].map((kind) => valueAt(manifest(above).data, kind, name)),
        )
        .find((range) => typeof range === "string"),
  };
}

export function packagesOf(snapshot: Snapshot): Packages {
  return cache(snapshot, open);
}
