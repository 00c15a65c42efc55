import { isBuiltin } from "node:module";
import { ancestorsOf, directoryOf, joinPath, languageOf, relativeTo } from "../core/base/paths.js";
import type { GuardReaders, Imported } from "../core/guards/guard.js";
import type { Snapshot } from "../core/model/snapshot.js";
import { codeOf, importsOf } from "../languages/scan.js";

/** What a file imports, types included, under the names that a guard's patterns are matched against. */

function scriptNames(specifier: string, path: string): Imported["names"] {
  if (/^\.\.?(\/|$)/.test(specifier)) return [`./${joinPath(directoryOf(path), specifier)}`];
  const bare = specifier.replace(/^node:/, "");
  return isBuiltin(specifier) ? [specifier, bare, `node:${bare}`] : [specifier];
}

/** A relative import is named from its top package. */
function pythonName(specifier: string, path: string, snapshot: Snapshot): string {
  return specifier.replace(/^\.+/, (dots) => {
    const folders = ancestorsOf(path);
    const top = folders.find((folder) => !snapshot.has(joinPath(folder, "__init__.py"))) ?? "";
    const folder = relativeTo(folders[dots.length - 1] ?? "", top);
    return folder && `${folder.replaceAll("/", ".")}.`;
  });
}

export function guardReaders(snapshot: Snapshot): GuardReaders {
  return {
    importsOf(path, text) {
      const language = languageOf(path);
      if (!language) return undefined;
      return importsOf(text, language)
        .filter(({ inexact }) => !inexact)
        .map(({ specifier, at }): Imported => {
          if (language === "javascript") return { names: scriptNames(specifier, path), at };
          return { names: [language === "python" ? pythonName(specifier, path, snapshot) : specifier], at };
        });
    },
    codeOf(path, text) {
      const language = languageOf(path);
      return language ? codeOf(text, language) : text;
    },
  };
}
