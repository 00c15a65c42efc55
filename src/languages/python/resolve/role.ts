import { isTestPath } from "../../../core/base/file-kinds.js";
import type { Role } from "../../../core/model/workspace.js";
import { matchesName, matchesPath } from "../config/patterns.js";
import type { PytestConfig } from "../config/pytest.js";
import { codeOf } from "../scan/mask.js";

const USES_TEST_LIBRARY =
  /^(import|from) +(_?pytest|unittest|mock|hypothesis|(django|rest_framework)\.test|(numpy|pandas|torch)\._?testing|assertpy|hamcrest|testtools|nose)\b/m;
const DEFINITION = /\bdef[ \t]+([^\s([]+)/g;

export function definesTests(text: string, config: PytestConfig): boolean {
  const patterns = ["test", "runTest", ...config.pythonFunctions];
  for (const [, name] of text.matchAll(DEFINITION)) if (matchesName(name as string, patterns)) return true;
  return false;
}

export function roleOf(id: string, text: string, config: PytestConfig): Role {
  if (isTestPath(id) || isTestPath(`${id}/`)) return "support";
  if (USES_TEST_LIBRARY.test(text) && USES_TEST_LIBRARY.test(codeOf(text))) return "support";
  return matchesPath(id, config.pythonFiles) && definesTests(text, config) ? "support" : "production";
}
