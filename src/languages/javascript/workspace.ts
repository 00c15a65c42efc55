import { isOwnSource, isSupportPath, isTestPath } from "../../core/base/file-kinds.js";
import { keptLookUp } from "../../core/base/lookups.js";
import { memoize } from "../../core/base/memo.js";
import { ancestorsOf, isWithin, joinPath, languageOf } from "../../core/base/paths.js";
import { emptyModule } from "../../core/model/build.js";
import type { Snapshot } from "../../core/model/snapshot.js";
import type { Module } from "../../core/model/tree.js";
import type { Role, Workspace } from "../../core/model/workspace.js";
import { Collection, type Loaded } from "./collect/index.js";
import { findFile } from "./config/files.js";
import { IN_SOURCE, PRODUCT, productOf, testsOf } from "./lower/in-source.js";
import { lowerModule } from "./lower/module.js";
import { Resolver } from "./resolve/index.js";
import { methodFinder } from "./resolve/methods.js";
import { specifiersIn } from "./scan/imports.js";
import {
  declaresTests,
  importedRunner,
  importsTestLibrary,
  LOADS_UNNAMED_FILES,
  LOOSE_TEST_CALL,
  SUITE_NAME,
  usesGlobalExpect,
} from "./scan/tests.js";
import type { Parser } from "./syntax/parsed.js";

const TEST_NAME = /[.-](test|spec|cy)\.[cm]?[jt]sx?$/;

function isSource(path: string): boolean {
  return languageOf(path) === "javascript" && !/\.d\.[cm]?ts$/.test(path);
}

const ASSERTS_FOR_TESTS = { folder: /^support\//, text: /["'](node:)?assert(\/strict)?["']/ };
const KIT_FOLDER = /(^|\/)(mocks?|fakes?|testing)\//;

/** Mocks for the package's users are production code: they are a published package, or an index above exports them. */
function isShipped(snapshot: Snapshot, path: string): boolean {
  const match = KIT_FOLDER.exec(path);
  if (!match || isTestPath(path.replace(KIT_FOLDER, "$1"))) return false;
  const folder = path.slice(0, match.index + match[0].length - 1);
  const manifest = snapshot.read(joinPath(folder, "package.json"));
  if (manifest !== undefined) return !/"private":\s*true/.test(manifest);
  return ancestorsOf(folder).some((above) => {
    const index = findFile(snapshot, joinPath(above, "index"));
    const imports = specifiersIn((index && snapshot.read(index)) ?? "");
    return imports.some((specifier) => specifier.startsWith(".") && isWithin(joinPath(above, specifier), folder));
  });
}

function fileOf(id: string): string {
  return id.endsWith(PRODUCT) ? id.slice(0, -PRODUCT.length) : id;
}

export function openWorkspace(snapshot: Snapshot, parser: Parser): Workspace {
  const resolver = new Resolver(snapshot);
  const loadedBy = keptLookUp(snapshot, "javascript loaded", (file): Loaded => {
    const text = snapshot.read(file) ?? "";
    const found = specifiersIn(text).map((specifier) => resolver.resolve(specifier, file));
    return {
      named: found.flatMap((resolution) => (resolution && "module" in resolution ? resolution.module : [])),
      unnamed: LOADS_UNNAMED_FILES.test(text),
    };
  });
  const collection = new Collection(snapshot, loadedBy);

  const role = memoize((id): Role => {
    if (!languageOf(id)) return "production";
    if (isSupportPath(snapshot, id) && !isShipped(snapshot, id)) return "support";
    const text = snapshot.read(id) ?? "";
    // Tests written beside the code leave it production code.
    if (text.includes(IN_SOURCE)) return "production";
    // Production code uses Node's `assert` too.
    if (ASSERTS_FOR_TESTS.folder.test(id) && ASSERTS_FOR_TESTS.text.test(text)) return "support";
    return importsTestLibrary(text) || declaresTests(text) || usesGlobalExpect(text) ? "support" : "production";
  });

  const mayDeclareTests = (path: string): boolean => {
    if (!isSource(path)) return false;
    if (TEST_NAME.test(path)) return true;
    const isTest = isTestPath(path);
    if (!isTest && !SUITE_NAME.test(path) && !collection.isFound(path)) return false;
    const text = snapshot.read(path);
    if (text === undefined) return collection.isFound(path);
    if (!isTest) return declaresTests(text);
    return LOOSE_TEST_CALL.test(text) || (importedRunner(text) !== undefined && collection.isFound(path));
  };

  const load = memoize((id): Module => {
    const file = fileOf(id);
    if (!languageOf(file)) return emptyModule(id, file);
    const text = snapshot.read(file);
    if (text === undefined) return emptyModule(id, file, snapshot.whyUnreadable(file));
    const module = lowerModule(parser, file, text);
    if (id !== file) return productOf(module);
    return text.includes(IN_SOURCE) ? testsOf(module) : module;
  });

  return {
    testFiles: (within = snapshot.paths.filter(isOwnSource)) => within.filter(mayDeclareTests),
    load,
    resolve: (specifier, from) =>
      specifier === PRODUCT ? { module: from + PRODUCT } : resolver.resolve(specifier, from),
    role,
    fileOf,
    findMethod: methodFinder(snapshot, (file) => loadedBy(file).named),
    declarations: () => [],
    collection: (file) => collection.of(file),
    release: load.forget,
  };
}
