import type { Language } from "../../core/model/workspace.js";
import { loadGrammar } from "../tree-sitter/parser.js";
import { LIBRARIES } from "./libraries/index.js";
import { openWorkspace } from "./workspace.js";

export async function createLanguage(): Promise<Language> {
  await loadGrammar("python");
  return {
    id: "python",
    dialect: {
      blockScoped: false,
      errorValues: false,
      customEquality: true,
      crashReport: /^Traceback/,
      emptyIsFalse: true,
      convertsText: /\.(de|en)code\(|\bbytes\b/,
      truthMethods: ["__bool__", "__len__"],
      specialMethods: { call: "__call__", enter: "__enter__", exit: "__exit__" },
      implicitMethod: /^__(?!call_|a?enter_|a?exit_)\w+__$/,
      catchesFailure: ["AssertionError", "Exception", "BaseException", "failureException"],
      ownFailure: { library: "pytest", caughtBy: ["BaseException"] },
      commentedTest: /^[ \t]*(?:async[ \t]+)?def[ \t]+(?<name>test\w*)[ \t]*\([^()]*\)[^:\n]*:[ \t]*\n\s*[^\s.]/gm,
    },
    libraries: LIBRARIES,
    open: openWorkspace,
  };
}
