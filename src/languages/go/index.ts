import type { Language } from "../../core/model/workspace.js";
import { loadGrammar } from "../tree-sitter/parser.js";
import { IMPORTS_GINKGO } from "./collect/index.js";
import { LIBRARIES } from "./libraries/index.js";
import { openWorkspace } from "./workspace.js";

export async function createLanguage(): Promise<Language> {
  await loadGrammar("go");
  return {
    id: "go",
    dialect: {
      blockScoped: true,
      declaresAfterValue: true,
      errorValues: true,
      booleanConditions: true,
      crashReport: /^panic:? ?$/,
      compiled: true,
      structsAreCopied: true,
      testOnlyFile: /_test\.go$/,
      contextType: /^context\.Context$/,
      ownProgram: /\bos\.Args\[0\]|\bos\.Executable\(/,
      mockAccessory: /MockRecorder$/,
      catchesFailure: [],
      declaresByCall: new RegExp(`${IMPORTS_GINKGO.source}|\\b[FPX]?(?:It|Specify|Describe|DescribeTable)\\(\\s*["\`]`),
      commentedTest:
        /^[ \t]*func[ \t]+(?:\([^()\n]*\)[ \t]*)?(?<name>Test(?!Main\b)(?![a-z])\w*)\((?:\w+ \*\w+\.[TC])?\)[ \t]*\{/gm,
    },
    libraries: LIBRARIES,
    open: openWorkspace,
  };
}
