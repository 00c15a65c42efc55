import { isForeign, isSampleInput, isTestPath, packageOf } from "../../core/base/file-kinds.js";
import { lazy, memoize } from "../../core/base/memo.js";
import { directoryOf, isWithin, languageOf } from "../../core/base/paths.js";
import type { EntryPoint } from "../../core/model/product.js";
import type { LanguageId, Snapshot } from "../../core/model/snapshot.js";
import { readGoModules } from "../../languages/go/project.js";
import { importsOf } from "../../languages/scan.js";
import type { ProjectContext } from "../context.js";
import { countBranches, countLines, shippedCode } from "../coverage/code-text.js";
import type { Entry } from "./entries.js";
import { type ImportGraph, importGraph } from "./imports.js";
import { spawnFinder } from "./spawns.js";

type Reach = EntryPoint["reach"];

const MAX_SHIM_LINES = 25;
const MAX_SHIM_BRANCHES = 2;
/** Imports, and the branches with which a launcher only starts or reports a failure. */
const CEREMONY =
  /^import \([^)]*\)|^(import|from|use|mod|package) .*|\bif .*(\berr != nil|__name__|require\.main|import\.meta|let Err\().*/gm;
const RUST_TEST = /#\[(cfg\((all\()?test\b|(\w+::)*test\b)/;

/** Says of each entry point how the tests reach it. Reads every test file, whichever are being judged. */
export async function traceEntries(context: ProjectContext, entries: Entry[]): Promise<EntryPoint[]> {
  const { snapshot } = context;
  const isTestCode = (path: string): boolean =>
    languageOf(path)
      ? isTestPath(path) || /(playwright|cypress)\.config\./.test(path)
      : /\.(sh|bats|txtar|trycmd|t)$/.test(path) && isTestPath(path);
  const tests = [
    ...new Set([
      ...snapshot.paths.filter((path) => !isForeign(path) && isTestCode(path)),
      ...context.files.map((file) => file.path),
    ]),
  ];
  const isSpawned = spawnFinder(snapshot, tests);
  const graphOf = memoize(async (id) => {
    const own = tests.filter((path) => languageOf(path) === id && !isSampleInput(path));
    return importGraph(snapshot, await context.workspace(id as LanguageId), id as LanguageId, own);
  });
  const goModules = lazy(() => readGoModules(snapshot));
  const testedFolders = new Set(tests.filter((path) => path.endsWith("_test.go")).map(directoryOf));
  const entryFiles = new Set(entries.map(({ file }) => file));

  async function reachOf(file: string): Promise<Reach> {
    const language = languageOf(file) as LanguageId;
    const text = snapshot.read(file);
    if (text === undefined) return "unknown";
    const inOwnTests =
      language === "go" ? testedFolders.has(directoryOf(file)) : language === "rust" && RUST_TEST.test(text);
    if (inOwnTests || context.files.some(({ imports }) => imports.includes(file))) return "imported";
    if (entries.some((entry) => entry.file === file && isSpawned(entry))) return "spawned";
    if (language === "rust") return isThin(snapshot, [file]) && callsTestedRust(snapshot, file) ? "shim" : "none";
    if (language === "go") {
      const folders = [...text.matchAll(/"([\w./-]+)"/g)].map((match) =>
        goModules().folderOf(match[1] as string, file),
      );
      const files = snapshot.paths.filter((path) => path.endsWith(".go") && directoryOf(path) === directoryOf(file));
      const isTested = (folder?: string): boolean =>
        folder !== undefined &&
        [...testedFolders].some((tested) => (folder === "" ? tested === "" : isWithin(tested, folder)));
      return isThin(snapshot, files) && folders.some(isTested) ? "shim" : "none";
    }
    const graph = await graphOf(language);
    if (isThin(snapshot, [file]) && launchesCoveredCode(graph, file, text)) return "shim";
    return graph.reaches(file) ? "imported" : "none";
  }

  /** What it launches is tested, is judged as an entry point itself, or is build output that we cannot see. */
  function launchesCoveredCode(graph: ImportGraph, file: string, text: string): boolean {
    const imported = graph.importedBy(file).filter((path) => path !== file);
    const modules = imported.filter((path) => !path.endsWith("__init__.py"));
    const targets = modules.length > 0 ? modules : imported;
    if (targets.length === 0)
      return (
        importsOf(text, languageOf(file) as LanguageId).some(({ specifier }) => specifier.startsWith(".")) ||
        countLines(text) < 10
      );
    return targets.some((path) => entryFiles.has(path) || graph.reaches(path));
  }

  const points: EntryPoint[] = [];
  for (const file of entryFiles) {
    const { kind, name, declared } = entries.find((entry) => entry.file === file) as Entry;
    const location = declared.file === file ? declared : { file, line: 1, column: 1 };
    points.push({ kind, name, declared, location, reach: await reachOf(file) });
  }
  return points;
}

function isThin(snapshot: Snapshot, files: string[]): boolean {
  const code = files
    .map((file) => shippedCode(snapshot.read(file) ?? "", languageOf(file) as LanguageId))
    .join("\n")
    .replace(CEREMONY, "");
  return countLines(code.replace(/^[\s)\]};,]+$/gm, "")) <= MAX_SHIM_LINES && countBranches(code) <= MAX_SHIM_BRANCHES;
}

/** Whether test code, of this crate or one that the file names, calls a function that the file calls. */
function callsTestedRust(snapshot: Snapshot, file: string): boolean {
  const code = shippedCode(snapshot.read(file) ?? "", "rust");
  const calls = [...code.matchAll(/\b([a-z_]\w*)\(/g)].map((match) => match[1]);
  const own = [...new Set(calls)].filter(
    (name) => !/^(main|new|from|into|exit|args|collect|skip|unwrap|expect|to_string|map|iter|init)$/.test(name ?? ""),
  );
  if (own.length === 0) return true;
  const called = new RegExp(`\\b(${own.join("|")})\\(`);
  const home = packageOf(snapshot, file);
  const isNear = (path: string): boolean => {
    const crate = packageOf(snapshot, path);
    return crate === home || code.includes(crate.replace(/.*\//, "").replaceAll("-", "_"));
  };
  return snapshot.paths.some((path) => {
    const text = path.endsWith(".rs") && isNear(path) ? (snapshot.read(path) ?? "") : "";
    const start = isTestPath(path) ? 0 : text.search(RUST_TEST);
    return start >= 0 && called.test(text.slice(start));
  });
}
