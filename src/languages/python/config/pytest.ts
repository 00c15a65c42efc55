import { ancestorsOf, joinPath } from "../../../core/base/paths.js";
import type { Location, Snapshot } from "../../../core/model/snapshot.js";
import { documentOf, mayMention } from "../../../repo/config-files.js";
import { type Document, isTable, type KeyPath, stringsOf, valueAt } from "../../../repo/formats/document.js";
import { splitWords } from "../../../shell/words.js";

/** The one configuration that pytest uses. Paths in it are relative to `directory`. */
export interface PytestConfig {
  /** Absent when there is none, and pytest's defaults apply. */
  file?: string;
  directory: string;
  /** It could not be parsed, so nothing is certain about what is collected. */
  malformed: boolean;
  addopts: string[];
  addoptsLocation?: Location;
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
      if (table || own || document.problem) return settingsOf(folder, document, table ?? ["pytest"]);
    }
  }
  return settingsOf("", undefined, []);
}

function settingsOf(directory: string, document: Document | undefined, table: KeyPath): PytestConfig {
  const setting = (key: string): unknown => valueAt(document?.data, ...table, key);
  const list = (key: string, fallback: string[] = []): string[] => {
    const value = setting(key);
    if (value === undefined) return fallback;
    return typeof value === "string" ? splitWords(value) : stringsOf(value);
  };
  return {
    file: document?.file,
    directory,
    malformed: document?.problem !== undefined,
    addopts: list("addopts"),
    addoptsLocation: document?.locate([...table, "addopts"]),
    testpaths: list("testpaths"),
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
