import type { LanguageId } from "../../core/model/snapshot.js";
import type { CreateEngine } from "./engine.js";

export const ENGINES: Record<LanguageId, () => Promise<{ createEngine: CreateEngine }>> = {
  javascript: () => import("./javascript/index.js"),
  python: () => import("./python/index.js"),
  go: () => import("./go/index.js"),
  rust: () => import("./rust/index.js"),
};
