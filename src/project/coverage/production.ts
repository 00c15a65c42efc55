import { mayBeProduction, namesOtherHolder, packageOf, saysGenerated } from "../../core/base/file-kinds.js";
import { pathsMatching } from "../../core/base/lookups.js";
import { baseName, isWithin, joinPath, languageOf, relativeTo } from "../../core/base/paths.js";
import type { LanguageId, Snapshot } from "../../core/model/snapshot.js";
import { codeOf } from "../../languages/scan.js";
import { countBranches, countLines, holdsLogic, shippedCode } from "./code-text.js";

const GO_TEST_PACKAGE = /(^|\/)(?!(la|con|at|pro|back|speed|load|pen|fas)test\/)\w+test\//;
const SETTINGS = /(^|[/._-])(config|configs|conf|settings)(\.\w+$|\/)/i;
const DEFINES_FUNCTION = /\b(def|function|func|fn)\b|=>/;
const READS_ENVIRONMENT = /\b(env|environ|[gG]etenv|LookupEnv)\b/;

const HEADER_LENGTH = 3000;
const TEST_SUPPORT: Record<LanguageId, RegExp> = {
  javascript:
    /^import .*["'](vitest|@jest\/globals|@testing-library\/[\w-]+|@playwright\/test|node:test|msw(\/\w+)?)["']/m,
  python: /^(import|from) (pytest|unittest)\b/m,
  go: /^(import )?[ \t]*"testing"$|^\/\/go:build (ignore\w*|tools|mage)\b/m,
  rust: /^#!\[cfg\(test\)\]/m,
};

/**
 * How many lines of production code a file holds. Zero for tests and their support, generated and vendored code,
 * build output, migrations, settings, examples, documentation, development scripts, and files with only types,
 * re-exports or data. Needs no parser.
 */
export function productionLines(snapshot: Snapshot, path: string): number {
  const text = mayBeProduction(snapshot, path) ? snapshot.read(path) : undefined;
  if (text === undefined) return 0;
  const language = languageOf(path) as LanguageId;
  if (TEST_SUPPORT[language].test(text) || isHarness(snapshot, path)) return 0;
  const code = shippedCode(text, language);
  const header = text.slice(0, codeOf(text.slice(0, HEADER_LENGTH), language).search(/^(?!package |")\S|$(?!\n)/m));
  if (saysGenerated(header) || !holdsLogic(code, language) || namesOtherHolder(snapshot, path, header)) return 0;
  if (language === "python" && (hasOwnLicence(snapshot, path) || isBesideSource(snapshot, path))) return 0;
  if (SETTINGS.test(path) && onlySettles(code)) return 0;
  const lines = countLines(code);
  const isMinified = code.length / lines > 1000 && lines < 20;
  return isMinified ? 0 : lines;
}

/** `licences/HUSL_LICENSE` for `husl.py`. */
function hasOwnLicence(snapshot: Snapshot, path: string): boolean {
  const stem = baseName(path).slice(0, -3).toLowerCase();
  return pathsMatching(snapshot, /(^|\/)licen[cs]es\/[^/]+$/i).some((file) =>
    baseName(file)
      .toLowerCase()
      .split(/[._-]?licen[cs]e[._-]?|\.\w+$/)
      .includes(stem),
  );
}

/** A project that keeps its packages in `src` does not ship the loose scripts in its other folders. */
function isBesideSource(snapshot: Snapshot, path: string): boolean {
  const home = packageOf(snapshot, path);
  const [top, ...below] = relativeTo(path, home).split("/") as [string, ...string[]];
  if (top === "src" || below.length === 0) return false;
  const packages = pathsMatching(snapshot, /(^|\/)__init__\.py$/);
  const holdsPackage = (folder: string): boolean => packages.some((file) => isWithin(file, joinPath(home, folder)));
  return holdsPackage("src") && !holdsPackage(top);
}

/** Functions with many branches are logic under another name. Choosing by the environment takes a few more. */
function onlySettles(code: string): boolean {
  return !DEFINES_FUNCTION.test(code) || countBranches(code) <= (READS_ENVIRONMENT.test(code) ? 12 : 2);
}

export function isGoProgram(text: string): boolean {
  return /^package main\b/m.test(text);
}

/** Test rigs that import no framework themselves. */
export function isHarness(snapshot: Snapshot, path: string): boolean {
  if (path.endsWith(".go")) {
    const folder = /^(.*\/)?integration\//.exec(path)?.[0];
    const usesTesting = (file: string): boolean =>
      file.startsWith(folder as string) &&
      !file.endsWith("_test.go") &&
      TEST_SUPPORT.go.test(snapshot.read(file) ?? "");
    // A program in a private folder is there for the module's developers.
    const isTool = /(^|\/)internal\//.test(path) && isGoProgram(snapshot.read(path) ?? "");
    return isTool || GO_TEST_PACKAGE.test(path) || (folder !== undefined && snapshot.paths.some(usesTesting));
  }
  // In the workspace of a published library, a program that is not published is there for its developers.
  const home = packageOf(snapshot, path);
  const isProgram = path.endsWith(".rs") && home !== "" && !snapshot.has(`${home}/src/lib.rs`);
  return (
    isProgram &&
    /^publish\s*=\s*false/m.test(snapshot.read(`${home}/Cargo.toml`) ?? "") &&
    /docs\.rs\//.test(snapshot.read("README.md") ?? "")
  );
}
