import type { Language } from "../../core/model/workspace.js";
import { loadGrammar } from "../tree-sitter/parser.js";
import { LIBRARIES } from "./libraries/index.js";
import { openWorkspace } from "./workspace.js";

export async function createLanguage(): Promise<Language> {
  await loadGrammar("rust");
  return {
    id: "rust",
    dialect: {
      blockScoped: true,
      declaresAfterValue: true,
      errorValues: false,
      customEquality: true,
      methodsApart: true,
      booleanConditions: true,
      crashReport: /^(thread .*)?panic(ked( at)?)?$/,
      compiled: true,
      mustUse: true,
      structsAreCopied: true,
      readsPunctuation: true,
      movesCaptures: true,
      ownProgram: /\bcurrent_exe\(/,
      lookupByType: /\.get(_mut)?::<.*>\(\)$/,
      catchesFailure: [],
      commentedTest:
        /^[ \t]*#\[(?:\w+::)*(?:test|rstest)\b.*\]\s*(?:#\[.*\]\s*)*(?:pub\s+)?(?:async\s+)?fn\s+(?<name>\w+)\s*\(/gm,
    },
    libraries: LIBRARIES,
    open: openWorkspace,
  };
}
