import type { Dialect, Language } from "../../core/model/workspace.js";
import type { LanguageOptions } from "../index.js";
import { LIBRARIES } from "./libraries/index.js";
import { LOOSE_TEST_CALL } from "./scan/tests.js";
import { parseWithOxc } from "./syntax/oxc.js";
import { loadTypeScriptEstree } from "./syntax/typescript-estree.js";
import { openWorkspace } from "./workspace.js";

const DIALECT: Dialect = {
  blockScoped: true,
  errorValues: false,
  catchesFailure: [],
  declaresByCall: LOOSE_TEST_CALL,
  eagerAsync: true,
  watchfulRunners: ["vitest", "jest", "mocha"],
  outlastingRunners: ["node:test", "ava", "tap", "tape", "deno"],
  setupOption: /setupFiles|preload|\brequire"?:|--(require|import)\b| -r /,
  keepsRealModule: /\b(importOriginal|importActual|requireActual|actual|original)\b/,
  recordingRunners: ["jasmine", "karma"],
  conventionalNames: ["it", "test", "describe", "suite", "context"],
  commentedTest:
    /^[ \t]*(?:it|test)(?:\.\w+)?\(\s*(["'`])(?<name>.+?)\1\s*,\s*(?:async\s*)?(?:function\b[^(]*)?(?:\([^)]*\)|\w+)\s*(?:=>\s*)?\{/gm,
};

export async function createLanguage(options: LanguageOptions = {}): Promise<Language> {
  const parser = options.parser === "typescript-estree" ? await loadTypeScriptEstree() : parseWithOxc;
  return {
    id: "javascript",
    dialect: DIALECT,
    libraries: LIBRARIES,
    open: (snapshot) => openWorkspace(snapshot, parser),
  };
}
