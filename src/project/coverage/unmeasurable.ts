import { packageOf } from "../../core/base/file-kinds.js";
import { groupBy } from "../../core/base/order.js";
import { baseName, directoryOf, isWithin, joinPath, languageOf } from "../../core/base/paths.js";
import type { LanguageId, Snapshot } from "../../core/model/snapshot.js";
import { isGoProgram } from "./production.js";

/** Production code that itself shows why a coverage run would leave it out. */

const SYSTEMS =
  "windows|win32|darwin|macos|osx|freebsd|openbsd|netbsd|solaris|aix|plan9|android|ios|wasm|wasi|emscripten";
const NAMED_FOR_SYSTEM = new RegExp(`(^|[/._])(${SYSTEMS})(_\\w+)?(/|\\.\\w+$)`, "i");

const NEEDS_SYSTEM: Partial<Record<LanguageId, RegExp>> = {
  python:
    /^(import|from) (_?winreg|msvcrt|_winapi|winsound|win32\w+|pywintypes|ctypes\.wintypes|AppKit|objc|pyodide)\b|^from ctypes import .*\b(windll|WinDLL|wintypes)\b|^assert sys\.platform\b/m,
  go: new RegExp(`^//go:build \\(?(${SYSTEMS}|js)\\b(?!.*\\|\\| *(linux|unix))`, "m"),
  rust: new RegExp(`^#!\\[cfg\\((target_\\w+ *= *")?(${SYSTEMS})`, "m"),
};

/** The module warns on import that it is deprecated. */
const DEPRECATED = /^warnings\.warn\((?:.*\n){0,8}?.*Deprecat/m;

const RUNNABLE = /^#!\/|\nif __name__ == ["']__main__["']/;

/** A program beside the packages may be a developer's tool, whatever its name. */
function isSideProgram(snapshot: Snapshot, path: string, text: string): boolean {
  const home = packageOf(snapshot, path);
  if (path.endsWith(".go")) return directoryOf(path) !== home && isGoProgram(text);
  if (path.endsWith(".rs")) return isWithin(path, joinPath(home, "src/bin"));
  const isPackaged = /(^|\/)(src|lib)\//.test(path) || snapshot.has(joinPath(directoryOf(path), "__init__.py"));
  return !isPackaged && RUNNABLE.test(text);
}

/** The compiler runs a procedural macro, so no test run can measure it. */
function isMacroCrate(snapshot: Snapshot, path: string): boolean {
  return /^proc[-_]macro\s*=\s*true/m.test(snapshot.read(joinPath(packageOf(snapshot, path), "Cargo.toml")) ?? "");
}

const FEW_MODULES = 5;

/** The folders in which most modules have a namesake one level up, as in a bundled older version. */
export function parallelVersions(sources: string[]): Set<string> {
  const all = new Set(sources);
  const hasNamesake = (path: string): boolean => all.has(joinPath(directoryOf(directoryOf(path)), baseName(path)));
  const isParallel = ([folder, paths]: [string, string[]]): boolean =>
    folder !== "" && paths.length >= FEW_MODULES && paths.filter(hasNamesake).length * 3 >= paths.length * 2;
  return new Set([...groupBy(sources, directoryOf)].filter(isParallel).map(([folder]) => folder));
}

export function explainsItsOmission(snapshot: Snapshot, path: string): boolean {
  const text = snapshot.read(path) ?? "";
  const language = languageOf(path) as LanguageId;
  return (
    NAMED_FOR_SYSTEM.test(path) ||
    isSideProgram(snapshot, path, text) ||
    NEEDS_SYSTEM[language]?.test(text) ||
    (language === "rust" && isMacroCrate(snapshot, path)) ||
    (language === "python" && DEPRECATED.test(text))
  );
}
