import type { LanguageId } from "../core/model/snapshot.js";
import type { Language } from "../core/model/workspace.js";

export interface LanguageOptions {
  parser?: "oxc" | "typescript-estree";
}

/** A parser is loaded only when its language is present. */
const LOADERS: Record<LanguageId, () => Promise<{ createLanguage(options: LanguageOptions): Promise<Language> }>> = {
  javascript: () => import("./javascript/index.js"),
  python: () => import("./python/index.js"),
  go: () => import("./go/index.js"),
  rust: () => import("./rust/index.js"),
};

export async function loadLanguage(id: LanguageId, options: LanguageOptions = {}): Promise<Language> {
  return (await LOADERS[id]()).createLanguage(options);
}
