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
  const library = USES_TEST_LIBRARY.test(text) ? USES_TEST_LIBRARY.exec(codeOf(text))?.[2] : undefined;
  // A test library's own modules import one another.
  if (library && !id.split("/").some((folder) => folder === library || folder === `_${library}`)) return "support";
  return matchesPath(id, config.pythonFiles) && definesTests(text, config) ? "support" : "production";
}
