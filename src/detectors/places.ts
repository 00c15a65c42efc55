import { languageOf } from "../core/base/paths.js";
import type { PlaceOf } from "../core/guards/guard.js";
import type { Snapshot } from "../core/model/snapshot.js";
import type { Workspace } from "../core/model/workspace.js";
import { loadLanguage } from "../languages/index.js";

/** Python and Rust import names as well as modules, so the module is the longest start of a name that leads somewhere. */
const LAST_NAME = { python: /\.[^.]*$/, rust: /::[^:]*$/, javascript: undefined, go: undefined };

/** Follows imports as the audit does, through aliases and packages, in the languages of `paths`. */
export async function openPlaces(snapshot: Snapshot, paths: string[]): Promise<PlaceOf> {
  const workspaces = new Map<string, Workspace>();
  for (const id of new Set(paths.map(languageOf))) if (id) workspaces.set(id, (await loadLanguage(id)).open(snapshot));
  return function placeOf(name, from): string | undefined {
    const language = languageOf(from);
    const workspace = language && workspaces.get(language);
    // In Rust these start from the enclosing `mod` block, which the scan of imports does not know.
    if (!workspace || /^(super|self)(::|$)/.test(name)) return undefined;
    const isFromRoot = name.startsWith("./");
    const found = workspace.resolve(name, isFromRoot ? "file" : from);
    if (found && "module" in found) return workspace.fileOf(found.module);
    if (isFromRoot) return name.slice(2);
    const last = LAST_NAME[language];
    return last?.test(name) ? placeOf(name.replace(last, ""), from) : undefined;
  };
}
