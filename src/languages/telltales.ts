import type { LanguageId } from "../core/model/snapshot.js";
import type { Telltales } from "../core/model/telltales.js";
import { TELLTALES as go } from "./go/scan/telltales.js";
import { TELLTALES as javascript } from "./javascript/scan/telltales.js";
import { TELLTALES as python } from "./python/scan/telltales.js";
import { TELLTALES as rust } from "./rust/scan/telltales.js";

/** The entry for the spellings that only the gate needs. */
export const TELLTALES: Record<LanguageId, Telltales> = { go, javascript, python, rust };
