import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { isOurSettings, isProse } from "../../core/base/file-kinds.js";
import { lazy } from "../../core/base/memo.js";
import { baseName, languageOf } from "../../core/base/paths.js";
import { isTestData } from "../../core/change/goldens.js";
import type { TestFile } from "../../core/model/facts.js";
import { digestOf } from "../../engine/cache/store.js";
import { findOnPath } from "../isolation/host.js";
import { interpreterFor } from "../runners/python/launcher.js";
import type { Codebase } from "./codebase.js";
import { hasDocTests } from "./rust/doc-tests.js";

/** What a verdict may depend on besides its own test and the functions that the test ran. */

/** The variables that runners and toolchains read. */
const SETTINGS =
  /^(NODE_(OPTIONS|ENV|PATH)|PYTHON\w+|PYTEST_\w+|DJANGO_\w+|C?GO[A-Z_]+|RUST\w+|CARGO_\w+|TZ|LANG|LC_ALL|CI)$/;
/** A shell changes these between two runs of one command. */
const VOLATILE = /^(_|OLDPWD|SHLVL)$/;
/** Where npm, pnpm and Yarn list what they have installed. */
const INSTALL_RECORDS = [".package-lock.json", ".pnpm/lock.yaml", ".yarn-integrity", ".yarn-state.yml"];

function variables(wanted: (name: string) => boolean): string[] {
  return Object.entries(process.env)
    .flatMap(([name, value]) => (wanted(name) ? [`${name}=${value}`] : []))
    .sort();
}

function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).sort() : [];
}

function nodePackages(folder: string): unknown {
  const records = INSTALL_RECORDS.map((name) => join(folder, name)).filter(existsSync);
  return [namesIn(folder).filter((name) => !name.startsWith(".")), records.map((file) => digestOf(readFileSync(file)))];
}

function pythonPackages(interpreter: string): string[] {
  const libraries = join(dirname(dirname(interpreter)), "lib");
  const folders = namesIn(libraries).filter((name) => /^python[\d.]+t?$/.test(name));
  return folders
    .flatMap((name) => namesIn(join(libraries, name, "site-packages")))
    .filter((name) => name !== "__pycache__");
}

function programOf(path: string | undefined): unknown {
  return path && existsSync(path) && [realpathSync(path), statSync(path).size];
}

function toolchainOf(root: string, { language, placements }: Pick<TestFile, "language" | "placements">): unknown {
  if (language === "javascript") return undefined;
  if (language === "go") return programOf(findOnPath("go"));
  if (language === "rust") return programOf(findOnPath("rustc"));
  const program = interpreterFor(root, placements[0]?.directory ?? "");
  const interpreter = findOnPath(program) ?? program;
  return [programOf(interpreter), pythonPackages(interpreter)];
}

/** `output`: this run writes it. */
export type FileKind = "versioned" | "ignored" | "output";

export interface Surroundings {
  /** A digest of the installed packages, the toolchains, and the project's files but for tests and function bodies. */
  firm: string;
  /** A digest of all else that a test may have read: the code, the environment, ignored files and prose. */
  loose(): string;
}

export function surroundingsOf(
  codebase: Codebase,
  testFiles: TestFile[],
  kindOf: (file: string) => FileKind,
): Surroundings {
  const { root, tree, isProduction } = codebase.options;
  const holdsTests = new Set(testFiles.filter(({ tests }) => tests.length > 0).map(({ path }) => path));
  const bears = (file: string): boolean =>
    languageOf(file) !== undefined ||
    baseName(file).startsWith(".env") ||
    (kindOf(file) === "versioned" && !isOurSettings(file) && (!isProse(file) || isTestData(file)));
  const contents = codebase.files.filter(bears).flatMap((file) => {
    const outline = codebase.outline(file);
    // The outline leaves comments out, but in Rust they may hold tests.
    const documented = languageOf(file) === "rust" && hasDocTests(String(codebase.bytes(file)));
    if (outline) return [[file, outline.rest, holdsTests.has(file) || outline.tests, documented]];
    return holdsTests.has(file) && !isProduction(file) ? [] : [[file, digestOf(codebase.bytes(file))]];
  });
  const places = new Map(testFiles.map((file) => [`${file.language} ${file.placements[0]?.directory}`, file]));
  const toolchains = new Set([...places.values()].map((file) => JSON.stringify(toolchainOf(root, file))));
  const packages = tree.linkedFolders.filter((folder) => baseName(folder) === "node_modules");
  const installed = packages.map((folder) => nodePackages(join(root, folder)));
  const settings = variables((name) => SETTINGS.test(name));
  const firm = [contents, [...toolchains].sort(), installed, settings, process.platform, process.arch];
  const loose = lazy(() => {
    const code = [...codebase.sources, ...testFiles.map(({ path }) => path)].map(codebase.text);
    const others = codebase.files.flatMap((file) => {
      if (bears(file) || isOurSettings(file) || kindOf(file) === "output") return [];
      // An ignored file may be large.
      if (kindOf(file) === "ignored") return [file, statSync(join(root, file), { throwIfNoEntry: false })?.mtimeMs];
      // Code may read all of a folder, but it names what it reads in the root.
      return file.includes("/") || code.some((text) => text.includes(file))
        ? [file, digestOf(codebase.bytes(file))]
        : [];
    });
    return digestOf(String([code.map((text) => digestOf(text)), others, variables((name) => !VOLATILE.test(name))]));
  });
  return { firm: digestOf(JSON.stringify(firm)), loose };
}
