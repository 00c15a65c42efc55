import { ancestorsOf, isForeign, isTestPath, joinPath, languageOf, relativeTo } from "../../core/base/paths.js";
import type { LanguageId, Snapshot } from "../../core/model/snapshot.js";
import { codeOf, countBranches, countLines, holdsLogic, shippedCode } from "./code-text.js";

const MANIFESTS: Record<LanguageId, string[]> = {
  javascript: ["package.json"],
  python: ["pyproject.toml", "setup.py", "setup.cfg"],
  go: ["go.mod"],
  rust: ["Cargo.toml"],
};

const SIDE_FOLDER =
  /(^|\/)(\.[^/]+|_*(examples?|generated|stories|benchmarks?|benches|fuzz|migrations?|seeds|seeders|stubs?)_*|scripts?|docs?|docs_src|playgrounds?|extern(als)?|xtask|alembic\/versions|[^/]*\{\{[^/]*|typings|testing[_-]?utils?|test[_-]?(tools?|suite|infra|harness|setup)|\w+[_-](examples?|mocks?|fixtures?|fuzz|bench(marks?)?)|examples?[_-]\w+)\//i;
/** Deeper in a package, these names are as often part of the product. */
const SIDE_FOLDER_AT_TOP =
  /^(t|tools?|tooling|dev|devtools|dev[_-]tools|hack|backups?|ci|build|out|coverage|htmlcov|bench|perf|samples?|demos?|sandbox|public|static|assets|website|site|alembic|gen|release|misc|contrib|env)\//i;
const SIDE_FILE =
  /\.d\.[cm]?ts$|[._-](pb|pb\.\w+|pb2|pb2_grpc|gen|generated|mocks?|stories|story|bench|fixtures?|example)\.\w+$|(^|\/)(\.[^/]+|(zz_generated|mocks?|fakes?|example|demo|bench(mark)?|test)[._-][^/]*|[^/]+\.(config|conf|setup)(\.[\w-]+)?\.[cm]?[jt]s|(gulp|grunt|knex|danger|mage)file\.\w+|(?<!\/)tasks\.py|(setup|noxfile|fabfile|dodo|manage|[aw]sgi|_?version|versioneer|hatch_build)\.py|alembic\/env\.py|build\.rs|testing\.\w+)$/i;
const GO_TEST_PACKAGE = /(^|\/)(?!(la|con|at|pro|back|speed|load|pen|fas)test\/)\w+test\//;
const LICENCES = ["LICENSE", "LICENSE.txt", "LICENSE.md", "COPYING"];
const SETTINGS = /(^|[/._-])(config|configs|conf|settings)(\.\w+$|\/)/i;
const DEFINES_FUNCTION = /\b(def|function|func|fn)\b|=>/;
const READS_ENVIRONMENT = /\b(env|environ|[gG]etenv|LookupEnv)\b/;

const HEADER_LENGTH = 3000;
const GENERATED =
  /^[^\w\n]{0,20}(.{0,80}(@generated|do not (edit|modify)|(auto-?|automatically |machine[ -])generated (file|code|by|from))|(this (file|code|module) (is|was|has been) |code )?(auto-?|automatically )?generated (by|from|with|using|automatically)|this (file|code) (is|was) (auto-?|automatically )?generated|(vendored|copied) from)/im;
const TEST_SUPPORT: Record<LanguageId, RegExp> = {
  javascript:
    /^import .*["'](vitest|@jest\/globals|@testing-library\/[\w-]+|@playwright\/test|node:test|msw(\/\w+)?)["']/m,
  python: /^(import|from) (pytest|unittest)\b/m,
  go: /^(import )?[ \t]*"testing"$|^\/\/go:build (ignore|tools|mage)\b/m,
  rust: /^#!\[cfg\(test\)\]/m,
};

/** The folder of the package, module or crate that a source file belongs to. */
export function packageOf(snapshot: Snapshot, path: string): string {
  const manifests = MANIFESTS[languageOf(path) as LanguageId];
  return ancestorsOf(path).find((folder) => manifests.some((name) => snapshot.has(joinPath(folder, name)))) ?? "";
}

/** Whether the path alone leaves open that this is production code. Reads no file. */
export function mayBeProduction(snapshot: Snapshot, path: string): boolean {
  if (!languageOf(path) || isForeign(path) || isTestPath(path) || SIDE_FOLDER.test(path) || SIDE_FILE.test(path)) {
    return false;
  }
  const home = packageOf(snapshot, path);
  // A folder inside a package that has a licence of its own was copied from elsewhere.
  const isCopied = ancestorsOf(path).some(
    (folder) =>
      home.length < folder.length && folder.includes("/") && LICENCES.some((name) => snapshot.has(`${folder}/${name}`)),
  );
  const isCopiedKit = /(^|\/)components\/ui\//.test(path) && snapshot.has(joinPath(home, "components.json"));
  return (
    !SIDE_FOLDER_AT_TOP.test(path) && !SIDE_FOLDER_AT_TOP.test(relativeTo(path, home)) && !isCopied && !isCopiedKit
  );
}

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
  if (GENERATED.test(header) || !holdsLogic(code, language)) return 0;
  if (SETTINGS.test(path) && onlySettles(code)) return 0;
  const lines = countLines(code);
  const isMinified = code.length / lines > 1000 && lines < 20;
  return isMinified ? 0 : lines;
}

/** Functions with many branches are logic under another name. Choosing by the environment takes a few more. */
function onlySettles(code: string): boolean {
  return !DEFINES_FUNCTION.test(code) || countBranches(code) <= (READS_ENVIRONMENT.test(code) ? 12 : 2);
}

/** Test rigs that import no framework themselves. */
export function isHarness(snapshot: Snapshot, path: string): boolean {
  if (path.endsWith(".go")) {
    const folder = /^(.*\/)?integration\//.exec(path)?.[0];
    const usesTesting = (file: string): boolean =>
      file.startsWith(folder as string) &&
      !file.endsWith("_test.go") &&
      TEST_SUPPORT.go.test(snapshot.read(file) ?? "");
    return GO_TEST_PACKAGE.test(path) || (folder !== undefined && snapshot.paths.some(usesTesting));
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
