import { isOwnSource, isTestPath } from "../../core/base/file-kinds.js";
import { memoize } from "../../core/base/memo.js";
import { emptyModule } from "../../core/model/build.js";
import type { Snapshot } from "../../core/model/snapshot.js";
import type { Module } from "../../core/model/tree.js";
import type { Workspace } from "../../core/model/workspace.js";
import { declarationsOf } from "./collect/declarations.js";
import { collectionOf, isInput } from "./collect/index.js";
import { lowerFile } from "./lower/module.js";
import type { Unit } from "./lower/scope.js";
import { readCrates } from "./resolve/crates.js";
import { findDefinitions } from "./resolve/definitions.js";
import { MENTIONS_TEST } from "./scan/attributes.js";
import { fileOf } from "./scan/outline.js";

const DOC_COMMENT = /^[ \t]*\/\/[/!].*/gm;

export function openWorkspace(snapshot: Snapshot): Workspace {
  const crates = readCrates(snapshot);
  const definitions = findDefinitions(crates);
  const unitOf = memoize(
    (file): Unit =>
      lowerFile(crates, definitions, file, snapshot.read(file) ?? { unreadable: snapshot.whyUnreadable(file) }),
  );

  /** The module with an `impl` that defines `Type.method`, for a type that module `id` declares. */
  function implOf(id: string, name: string): { module: string; name: string } | undefined {
    const [type = "", method = ""] = name.split(".");
    const header = new RegExp(`\\bimpl\\b[^{;]{0,300}\\b${type}\\b`);
    const declares = new RegExp(`\\b(struct|enum)\\s+${type}\\b`);
    const defines = (other: string): boolean => {
      const text = crates.textOf(fileOf(other));
      if (other === id || !header.test(text) || (fileOf(other) !== fileOf(id) && declares.test(text))) return false;
      return load(other).body.some(
        (node) => node.kind === "assign" && node.target.kind === "name" && node.target.name === name,
      );
    };
    const module = /^\w+$/.test(type) ? definitions.findMethod(method, id).find(defines) : undefined;
    return module === undefined ? undefined : { module, name };
  }

  function load(id: string): Module {
    return unitOf(fileOf(id)).modules.get(id) ?? emptyModule(id, fileOf(id));
  }

  function mayDeclareTests(file: string): boolean {
    const text = snapshot.read(file);
    if (text === undefined) return isTestPath(file);
    const at = text.search(MENTIONS_TEST);
    if (
      at >= 0 &&
      (!text.slice(text.lastIndexOf("\n", at), at).includes("//") || MENTIONS_TEST.test(text.replace(DOC_COMMENT, "")))
    )
      return true;
    if (
      /\bfn test_\w+\(\)/.test(text) &&
      text.includes("assert") &&
      (text.includes("cfg(test)") || crates.role(file) === "support")
    )
      return true;
    return definitions.testMacroUse()?.test(text) ?? false;
  }

  return {
    testFiles: (within = crates.sources().filter(isOwnSource)) =>
      within.filter((file) => file.endsWith(".rs") && mayDeclareTests(file) && !isInput(crates, file)),
    load,
    resolve: crates.resolve,
    role: crates.role,
    fileOf,
    locate(id, name) {
      if (name.endsWith("!")) {
        const macro = definitions.macro(name.slice(0, -1), fileOf(id));
        return macro && macro.module !== id ? { module: macro.module, name } : undefined;
      }
      if (name.includes(".")) return implOf(id, name);
      const own = definitions.hidingPrelude(name, fileOf(id));
      if (own !== undefined && own !== id && load(id).wildcards.length > 0) return { module: own, name };
      const module = crates.childOf(id, name);
      return module === undefined ? undefined : { module };
    },
    findMethod: definitions.findMethod,
    isExtension: definitions.isExtension,
    declarations: (file) => declarationsOf(unitOf(file)),
    collection: (file) => collectionOf(crates, file),
    release(id) {
      for (const { forget } of [unitOf, crates, definitions]) forget(fileOf(id));
    },
  };
}
