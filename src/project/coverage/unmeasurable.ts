import { languageOf } from "../../core/base/paths.js";
import type { LanguageId, Snapshot } from "../../core/model/snapshot.js";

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

export function explainsItsOmission(snapshot: Snapshot, path: string): boolean {
  const text = snapshot.read(path) ?? "";
  const language = languageOf(path) as LanguageId;
  return (
    NAMED_FOR_SYSTEM.test(path) ||
    NEEDS_SYSTEM[language]?.test(text) ||
    (language === "python" && DEPRECATED.test(text))
  );
}
