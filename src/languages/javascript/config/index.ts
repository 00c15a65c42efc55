import type * as Es from "oxc-parser";
import { isStackOverflow } from "../../../core/base/errors.js";
import { MAX_NESTING } from "../../../core/base/limits.js";
import { locator } from "../../../core/base/lines.js";
import { memoize } from "../../../core/base/memo.js";
import { directoryOf, joinPath, languageOf } from "../../../core/base/paths.js";
import type { Location, Snapshot } from "../../../core/model/snapshot.js";
import { documentOf } from "../../../repo/config-files.js";
import { type Document, isTable, type KeyPath, malformed, valueAt } from "../../../repo/formats/document.js";
import { readJson } from "../../../repo/formats/json.js";
import { keyOf } from "../lower/context.js";
import { declaredNames } from "../lower/statements.js";
import { parseWithOxc } from "../syntax/oxc.js";
import { parse } from "../syntax/parse.js";
import { externalModule, globalsOf, memberOf, unwrapConfig } from "./builtins.js";
import { bind, execute, type Frame } from "./evaluate.js";
import { findFile } from "./files.js";
import { originOf, put, ROOT, spreadInto, type Table, UNKNOWN } from "./values.js";

export { ROOT, settingAt, UNKNOWN } from "./values.js";

const MAX_STEPS = 50_000;

/** A path from a configuration, absolute or relative to `directory`, as a path of the repository. */
export function repositoryPath(path: string, directory: string): string {
  return path.startsWith(ROOT) ? joinPath(path.slice(ROOT.length)) : joinPath(directory, path);
}

function defaultOf(module: unknown): unknown {
  return isTable(module) && Object.hasOwn(module, "default") ? module.default : module;
}

function exportsOf(frame: Frame, statements: Es.Statement[], load: (specifier: string) => unknown): unknown {
  for (const node of statements) {
    if (node.type !== "ImportDeclaration" || node.importKind === "type") continue;
    const module = load(node.source.value);
    for (const item of node.specifiers) {
      const key = item.type === "ImportSpecifier" ? keyOf(item.imported, false) : "default";
      const named = key === "default" ? defaultOf(module) : memberOf(module, key);
      bind(frame, item.local, item.type === "ImportNamespaceSpecifier" ? module : named);
    }
  }
  execute(frame, statements);
  const exported: Table = {};
  const local = (key: string): unknown => (key in frame.scope ? frame.scope[key] : UNKNOWN);
  for (const node of statements) {
    if (node.type === "ExportDefaultDeclaration") exported.default = local("default");
    if (node.type === "ExportAllDeclaration") spreadInto(exported, load(node.source.value));
    if (node.type !== "ExportNamedDeclaration") continue;
    for (const { name } of declaredNames(node.declaration)) put(exported, name, local(name), undefined);
    for (const item of node.specifiers) {
      const key = keyOf(item.local, false) as string;
      const from = node.source && load(node.source.value);
      const value = node.source ? (key === "default" ? defaultOf(from) : memberOf(from, key)) : local(key);
      put(exported, keyOf(item.exported, false) as string, value, undefined);
    }
  }
  return Object.keys(exported).length > 0 ? exported : memberOf(frame.scope.module, "exports");
}

function evaluateScript(snapshot: Snapshot, entry: string): unknown {
  const budget = { steps: MAX_STEPS, depth: MAX_NESTING };
  const modules = new Map<string, unknown>();
  const evaluateFile = (file: string): unknown => {
    const text = snapshot.read(file) ?? "";
    if (!languageOf(file)) return file.endsWith(".json") ? readJson(file, text).data : UNKNOWN;
    const parsed = parse(parseWithOxc, file, text);
    if ("unreadable" in parsed) return UNKNOWN;
    const load = (specifier: unknown): unknown => {
      if (typeof specifier !== "string") return UNKNOWN;
      if (!/^[./]/.test(specifier)) return externalModule(specifier, directoryOf(entry));
      const found = findFile(snapshot, repositoryPath(specifier, directoryOf(file)));
      if (found === undefined) return UNKNOWN;
      // Unknown until it is done, which is what a cycle of imports gets.
      if (!modules.has(found)) modules.set(found, UNKNOWN).set(found, evaluateFile(found));
      return modules.get(found);
    };
    const exports = {};
    const scope = Object.assign(Object.create(null), globalsOf(file), {
      module: { exports },
      exports,
      require: load,
      import: load,
    });
    return exportsOf({ file, scope, budget, maybe: false }, parsed.program.body, load);
  };
  try {
    return unwrapConfig(defaultOf(evaluateFile(entry)));
  } catch (error) {
    // Merging a table that holds itself never ends.
    if (isStackOverflow(error)) return UNKNOWN;
    throw error;
  }
}

/**
 * Reads a JavaScript, TypeScript, JSON or YAML configuration file, and never runs it. Whatever only running it would tell is
 * UNKNOWN in `data`. `locate` may answer with a place in a file that this one imports.
 */
export function readScriptConfig(snapshot: Snapshot, file: string): Document {
  if (!languageOf(file) || snapshot.read(file) === undefined) return documentOf(snapshot, file, readJson);
  const data = evaluateScript(snapshot, file);
  if (typeof data !== "object" || data === null) {
    return malformed(file, 1, "the configuration cannot be worked out without running it");
  }
  const locatorOf = memoize((path) => locator(path, snapshot.read(path) ?? ""));
  const locate = (path: KeyPath): Location => {
    const key = path.at(-1);
    if (key === undefined) return { file, line: 1, column: 1 };
    const container = valueAt(data, ...path.slice(0, -1));
    const origin = typeof container === "object" && container !== null ? originOf(container, key) : undefined;
    return origin ? locatorOf(origin.file)(origin.at) : locate(path.slice(0, -1));
  };
  return { file, data, locate };
}
