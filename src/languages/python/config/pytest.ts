import { ancestorsOf, joinPath } from "../../../core/base/paths.js";
import type { Snapshot } from "../../../core/model/snapshot.js";
import { documentOf, mayMention } from "../../../repo/config-files.js";
import { type Document, isTable, type KeyPath, stringsOf, valueAt } from "../../../repo/formats/document.js";
import { isFolder } from "../../../repo/searches.js";
import { Arguments } from "../../../shell/arguments.js";
import { RUNNERS } from "../../../shell/runners.js";
import { splitWords } from "../../../shell/words.js";

/** The one configuration that pytest uses. Paths in it are relative to `directory`. */
export interface PytestConfig {
  /** Absent when there is none, and pytest's defaults apply. */
  file?: string;
  directory: string;
  /** It could not be parsed, so nothing is certain about what is collected. */
  malformed: boolean;
  addopts: string[];
  testpaths: string[];
  pythonpath: string[];
  pythonFiles: string[];
  pythonClasses: string[];
  pythonFunctions: string[];
  norecursedirs: string[];
  strictXfail: boolean;
  /** Some warnings are errors, as that for an exception in a thread may then be. */
  warningsFail: boolean;
}

/** In order of precedence. A file that is pytest's own wins even when it is empty. */
const CANDIDATES: { name: string; own?: boolean; tables: KeyPath[] }[] = [
  { name: "pytest.toml", own: true, tables: [["pytest"]] },
  { name: ".pytest.toml", own: true, tables: [["pytest"]] },
  { name: "pytest.ini", own: true, tables: [["pytest"]] },
  { name: ".pytest.ini", own: true, tables: [["pytest"]] },
  {
    name: "pyproject.toml",
    tables: [
      ["tool", "pytest", "ini_options"],
      ["tool", "pytest"],
    ],
  },
  { name: "tox.ini", tables: [["pytest"]] },
  { name: "setup.cfg", tables: [["tool:pytest"]] },
];

const SKIPPED_FOLDERS = ["*.egg", ".*", "_darcs", "build", "CVS", "dist", "node_modules", "venv", "{arch}"];

/** What pytest reads when it is started in `directory`, or is given that folder as its argument. */
export function pytestConfigFor(snapshot: Snapshot, directory: string): PytestConfig {
  for (const folder of ancestorsOf(joinPath(directory, "pytest.ini"))) {
    for (const { name, own, tables } of CANDIDATES) {
      const file = joinPath(folder, name);
      if (!(own ? snapshot.has(file) : mayMention(snapshot, file, /pytest/))) continue;
      const document = documentOf(snapshot, file);
      const table = tables.find((path) => isTable(valueAt(document.data, ...path)));
      if (table || own || document.problem) return settingsOf(snapshot, folder, document, table ?? ["pytest"]);
    }
  }
  return settingsOf(snapshot, "", undefined, []);
}

function settingsOf(
  snapshot: Snapshot,
  directory: string,
  document: Document | undefined,
  table: KeyPath,
): PytestConfig {
  const written = valueAt(document?.data, ...table, "addopts");
  const addopts = typeof written === "string" ? splitWords(written) : stringsOf(written);
  const added = new Arguments(addopts, RUNNERS.pytest);
  const setting = (key: string): unknown =>
    added
      .all("-o --override-ini")
      .findLast((each) => each.startsWith(`${key}=`))
      ?.slice(key.length + 1) ?? valueAt(document?.data, ...table, key);
  const paths = added.operands
    .map((id) => id.split("::")[0] as string)
    .filter((path) => snapshot.has(joinPath(directory, path)) || isFolder(snapshot, joinPath(directory, path)));
  const list = (key: string, fallback: string[] = []): string[] => {
    const value = setting(key);
    if (value === undefined) return fallback;
    return typeof value === "string" ? splitWords(value) : stringsOf(value);
  };
  const stated = list("testpaths");
  return {
    file: document?.file,
    directory,
    malformed: document?.problem !== undefined,
    addopts,
    // Paths in `addopts` replace `testpaths`, unless they may be the value of an option that we do not know.
    testpaths: paths.some((path) => !added.doubtful.has(path))
      ? paths
      : [...stated, ...(stated.length > 0 ? paths : [])],
    pythonpath: list("pythonpath"),
    pythonFiles: list("python_files", ["test_*.py", "*_test.py"]),
    pythonClasses: list("python_classes", ["Test"]),
    pythonFunctions: list("python_functions", ["test"]),
    norecursedirs: list("norecursedirs", SKIPPED_FOLDERS),
    warningsFail: [...list("filterwarnings"), ...list("addopts")].some((word) =>
      /^(-W|--pythonwarnings=)?error/.test(word),
    ),
    strictXfail: /^(y|yes|t|true|on|1)$/i.test(
      String(setting("strict_xfail") ?? setting("xfail_strict") ?? setting("strict")),
    ),
  };
}
