import type { LanguageId } from "../core/model/snapshot.js";
import { importsOf as goImports } from "./go/scan/imports.js";
import { proseOf as goProse } from "./go/scan/mask.js";
import { importsOf as javascriptImports } from "./javascript/scan/imports.js";
import { proseOf as javascriptProse } from "./javascript/scan/mask.js";
import { importsOf as pythonImports } from "./python/scan/imports.js";
import { proseOf as pythonProse } from "./python/scan/mask.js";
import { importsOf as rustImports } from "./rust/scan/imports.js";
import { proseOf as rustProse } from "./rust/scan/mask.js";
import { masked, type Prose, type ScannedImport } from "./shared/prose.js";

/** The entry for what can be told without a parser, and so for whole repositories. It must load none. */

export { findFile } from "./javascript/config/files.js";
export { blank } from "./shared/prose.js";

const SCANS: Record<LanguageId, { prose(text: string): Prose[]; imports(text: string): ScannedImport[] }> = {
  go: { prose: goProse, imports: goImports },
  javascript: { prose: javascriptProse, imports: javascriptImports },
  python: { prose: pythonProse, imports: pythonImports },
  rust: { prose: rustProse, imports: rustImports },
};

/** The text with comments, docstrings and strings blanked, but for a `"` where a string starts. Offsets stay. */
export function codeOf(text: string, language: LanguageId): string {
  return masked(text, SCANS[language].prose(text));
}

/** Like `codeOf`, but strings stay. */
export function withoutComments(text: string, language: LanguageId): string {
  return masked(
    text,
    SCANS[language].prose(text).filter(({ is }) => is === "comment" || is === "docstring"),
  );
}

/** Whether a comment holds that offset. */
export function inComment(text: string, language: LanguageId, offset: number): boolean {
  return SCANS[language].prose(text).some(({ start, end, is }) => is === "comment" && start <= offset && offset < end);
}

export function importsOf(text: string, language: LanguageId): ScannedImport[] {
  return SCANS[language].imports(text);
}
