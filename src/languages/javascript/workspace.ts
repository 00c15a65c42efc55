import { emptyModule } from "../../core/model/build.js";
import type { Snapshot } from "../../core/model/snapshot.js";
import type { Module } from "../../core/model/tree.js";
import type { Role, Workspace } from "../../core/model/workspace.js";
import { lazy, memoize } from "../../core/text/memo.js";
import { ancestorsOf, isForeign, isSampleInput, isTestPath, isWithin, languageOf } from "../../core/text/paths.js";
import { Collection } from "./collection/index.js";
import { lowerModule } from "./lower/module.js";
import { Resolver } from "./resolution/index.js";
import { declaresTests, importedRunner, importsTestLibrary, LOOSE_TEST_CALL, SUITE_NAME } from "./scan.js";
import type { Parser } from "./syntax/parsed.js";

const TEST_NAME = /[.-](test|spec|cy)\.[cm]?[jt]sx?$/;
const MAX_METHOD_MODULES = 4;

function isSource(path: string): boolean {
  return languageOf(path) === "javascript" && !/\.d\.[cm]?ts$/.test(path) && !isForeign(path);
}

/** Matches a method in a class or object, or one that is put on an object or prototype. */
function methodPattern(name: string): RegExp {
  const escaped = name.replace(/[^\w]/g, "\\$&");
  return new RegExp(
    `^[ \\t]*(?:(?:async|static|public|protected|override) )*${escaped} ?(?:<.*>)?\\(.*\\{$|\\b${escaped} ?[:=] ?(?:async |function\\b|\\(.*=>)`,
    "m",
  );
}

export function openWorkspace(snapshot: Snapshot, parser: Parser): Workspace {
  const modules = new Map<string, Module>();
  const resolver = new Resolver(snapshot);
  const collection = new Collection(snapshot, (specifier, from) => {
    const resolution = resolver.resolve(specifier, from);
    return resolution && "module" in resolution ? resolution.module : undefined;
  });

  const role = memoize((id): Role => {
    if (!languageOf(id)) return "production";
    if (isTestPath(id)) return "support";
    const text = snapshot.read(id) ?? "";
    // Tests written beside the code leave it production code.
    if (text.includes("import.meta.vitest")) return "production";
    return importsTestLibrary(text) || declaresTests(text) ? "support" : "production";
  });

  const mayDeclareTests = (path: string): boolean => {
    if (!isSource(path) || isSampleInput(path)) return false;
    if (TEST_NAME.test(path)) return true;
    const isTest = isTestPath(path);
    if (!isTest && !SUITE_NAME.test(path) && !collection.isFound(path)) return false;
    const text = snapshot.read(path);
    if (text === undefined) return collection.isFound(path);
    if (!isTest) return declaresTests(text);
    return LOOSE_TEST_CALL.test(text) || (importedRunner(text) !== undefined && collection.isFound(path));
  };

  const read = (id: string): Module => {
    if (!languageOf(id)) return emptyModule(id, id);
    const text = snapshot.read(id);
    return text === undefined ? emptyModule(id, id, snapshot.whyUnreadable(id)) : lowerModule(parser, id, text);
  };

  const helpers = lazy(() =>
    snapshot.paths
      .filter((path) => isSource(path) && isTestPath(path) && !TEST_NAME.test(path))
      .map((path) => ({ path, text: snapshot.read(path) ?? "" })),
  );
  const definers = memoize((name) => {
    const mentions = helpers().filter(({ text }) => text.includes(name));
    const pattern = mentions.length > 0 ? methodPattern(name) : undefined;
    return mentions.filter(({ text }) => pattern?.test(text)).map(({ path }) => path);
  });

  return {
    testFiles: (within = snapshot.paths) => within.filter(mayDeclareTests),
    load(id) {
      const module = modules.get(id) ?? read(id);
      modules.set(id, module);
      return module;
    },
    resolve: (specifier, from) => resolver.resolve(specifier, from),
    role,
    fileOf: (id) => id,
    findMethod(name, from) {
      const distance = (path: string): number => ancestorsOf(from).findIndex((directory) => isWithin(path, directory));
      return definers(name)
        .toSorted((a, b) => distance(a) - distance(b))
        .slice(0, MAX_METHOD_MODULES);
    },
    declarations: () => [],
    collection: (file) => collection.of(file),
    release: (file) => void modules.delete(file),
  };
}
