import { memoize } from "../../core/base/memo.js";
import { ancestorsOf, directoryOf, joinPath } from "../../core/base/paths.js";
import type { LanguageId, Snapshot } from "../../core/model/snapshot.js";
import type { Workspace } from "../../core/model/workspace.js";
import { importsOf } from "../../languages/scan.js";

export interface ImportGraph {
  /** The repository's files that a file imports. */
  importedBy(file: string): string[];
  /** Whether some test imports the file, however indirectly. */
  reaches(file: string): boolean;
}

/** Modules that Python tests name in strings, as `patch` and `import_module` take them. */
const NAMED_MODULE = /\((?<=(?:patch|import_module|importorskip|__import__|setattr)\()\s*["']([\w.]+)["']/g;

/** Reads imports from the text, and walks out from the tests only as far as a question needs. */
export function importGraph(
  snapshot: Snapshot,
  workspace: Workspace,
  language: LanguageId,
  tests: string[],
): ImportGraph {
  const resolved = new Map<string, string[]>();
  const resolve = (specifier: string, from: string): string[] => {
    const key = `${directoryOf(from)}\0${specifier}`;
    if (!resolved.has(key)) {
      const target = workspace.resolve(specifier, from);
      const file = target && "module" in target ? workspace.fileOf(target.module) : undefined;
      // Python runs the `__init__.py` of each package on the way.
      const packages =
        file && language === "python" ? ancestorsOf(file).map((folder) => joinPath(folder, "__init__.py")) : [];
      resolved.set(key, file ? [file, ...packages].filter((path) => snapshot.has(path)) : []);
    }
    return resolved.get(key) as string[];
  };
  const importedBy = memoize((file) => {
    const text = snapshot.read(file) ?? "";
    const specifiers = importsOf(text, language).flatMap(({ specifier, from, typeOnly }) =>
      typeOnly ? [] : from ? [from, specifier] : specifier,
    );
    const named = language === "python" ? [...text.matchAll(NAMED_MODULE)].map((match) => match[1] as string) : [];
    const modules = [...new Set(named)].flatMap((name) => [name, name.replace(/\.\w+$/, "")]);
    return [...new Set([...specifiers, ...modules])].flatMap((specifier) => resolve(specifier, file));
  });
  const reached = new Set(tests);
  const pending = [...tests];
  let next = 0;
  return {
    importedBy,
    reaches(file) {
      while (!reached.has(file) && next < pending.length) {
        for (const imported of importedBy(pending[next++] as string)) {
          if (!reached.has(imported)) pending.push(imported);
          reached.add(imported);
        }
      }
      return reached.has(file);
    },
  };
}
