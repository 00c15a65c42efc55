import { isForeign } from "../../../core/base/file-kinds.js";
import { lookUp } from "../../../core/base/lookups.js";
import { lazy, memoize } from "../../../core/base/memo.js";
import { ancestorsOf, baseName, directoryOf, joinPath } from "../../../core/base/paths.js";
import { openScans, type Scans } from "../../../core/base/scans.js";
import { emptyModule } from "../../../core/model/build.js";
import type { Snapshot } from "../../../core/model/snapshot.js";
import type { Module } from "../../../core/model/tree.js";
import type { Role } from "../../../core/model/workspace.js";
import { type PytestConfig, pytestConfigFor } from "../config/pytest.js";
import { lowerModule } from "../lower/module.js";
import { type Imports, isNamespace, openImports } from "./imports.js";
import { roleOf } from "./role.js";

/** The Python files of one snapshot, read and parsed on demand. */
export interface Sources extends Imports {
  snapshot: Snapshot;
  files(): string[];
  scans: Scans;
  /** The files whose text holds this text. */
  containing(text: string): string[];
  /** Empty when the file cannot be read. */
  text(file: string): string;
  role(id: string): Role;
  load(id: string): Module;
  release(file: string): void;
  config(file: string): PytestConfig;
  /** The `conftest.py` files that apply to a file, nearest first. */
  conftests(file: string): string[];
}

export function openSources(snapshot: Snapshot): Sources {
  const configOf = memoize((directory) => pytestConfigFor(snapshot, directory));
  const imports = openImports(snapshot, configOf);
  const load = memoize(lower);
  const textOf = (file: string): string => (snapshot.has(file) ? snapshot.read(file) : undefined) ?? "";
  const files = lazy(() => snapshot.paths.filter((path) => path.endsWith(".py") && !isForeign(path)));
  const scans = openScans(snapshot, "python", files);
  const holders = scans("text", (file, text) => (textOf(file).includes(text) ? [true] : []));
  const role = memoize((id) => roleOf(id, textOf(id), configOf(directoryOf(id))));

  function lower(id: string): Module {
    if (isNamespace(id)) return emptyModule(id, id);
    const text = snapshot.read(id);
    if (text === undefined) return emptyModule(id, id, snapshot.whyUnreadable(id));
    return lowerModule(id, text, role(id), (specifier, name) => {
      if (baseName(id) !== "__init__.py" || imports.submodule(id, name) === undefined) return false;
      const source = imports.resolve(specifier, id);
      return source !== undefined && "module" in source && source.module === id;
    });
  }

  return {
    ...imports,
    snapshot,
    files,
    scans,
    containing: lookUp(snapshot, "python text", (text) => holders(text).map(([file]) => file)),
    text: textOf,
    role,
    load,
    release: load.forget,
    config: (file) => configOf(directoryOf(file)),
    conftests: memoize((file) =>
      ancestorsOf(file)
        .map((folder) => joinPath(folder, "conftest.py"))
        .filter((path) => snapshot.has(path)),
    ),
  };
}
