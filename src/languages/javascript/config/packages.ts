import { isOwnFile } from "../../../core/base/file-kinds.js";
import { defineSearch } from "../../../core/base/lookups.js";
import { memoize, perObject } from "../../../core/base/memo.js";
import { ancestorsOf, directoryOf, joinPath } from "../../../core/base/paths.js";
import type { Snapshot } from "../../../core/model/snapshot.js";
import { type Document, valueAt } from "../../../repo/formats/document.js";
import { foldersOf, ownFilesNamed } from "../../../repo/searches.js";
import { readScriptConfig } from "./index.js";

/** What resolution and collection share about one snapshot. */
export interface Packages {
  /** The repository's own files: no dependency, build output or sample input. */
  own(): string[];
  /** Those of them whose name matches. */
  named(name: RegExp): string[];
  /** The folders that hold them. */
  folders(): Set<string>;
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

const ownFiles = defineSearch("javascript files", ({ paths }) =>
  paths.filter((path) => RELEVANT.test(path) && isOwnFile(path)),
);
const ownFolders = defineSearch("javascript folders", (snapshot) => foldersOf(ownFiles(snapshot)));

function open(snapshot: Snapshot): Packages {
  const named = (name: RegExp): string[] => ownFilesNamed(snapshot, name).filter((path) => RELEVANT.test(path));
  const directories = new Set(named(/^package\.json$/).map(directoryOf));
  const compilerConfigs = new Map<string, string[]>();
  for (const file of named(/^[tj]sconfig([.-].*)?\.json$/)) {
    const others = compilerConfigs.get(directoryOf(file)) ?? [];
    compilerConfigs.set(directoryOf(file), file.endsWith("sconfig.json") ? [file, ...others] : [...others, file]);
  }
  const document = memoize((file) => readScriptConfig(snapshot, file));
  const manifest = (directory: string): Document => document(joinPath(directory, "package.json"));
  return {
    own: () => ownFiles(snapshot),
    named,
    folders: () => ownFolders(snapshot),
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
