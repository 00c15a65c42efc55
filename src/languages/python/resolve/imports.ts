import { isForeign, isSampleInput } from "../../../core/base/file-kinds.js";
import { lookUp } from "../../../core/base/lookups.js";
import { lazy, memoize } from "../../../core/base/memo.js";
import { groupBy } from "../../../core/base/order.js";
import { ancestorsOf, baseName, directoryOf, joinPath } from "../../../core/base/paths.js";
import type { Snapshot } from "../../../core/model/snapshot.js";
import type { Resolution } from "../../../core/model/workspace.js";
import type { PytestConfig } from "../config/pytest.js";
import { isKnownLibrary, isNeverOwn } from "../libraries/index.js";

/** A module's id is its file, or for a namespace package its folder. */
export interface Imports {
  resolve(specifier: string, from: string): Resolution | undefined;
  submodule(id: string, name: string): string | undefined;
}

export function isNamespace(id: string): boolean {
  return !/\.pyi?$/.test(id);
}

/** A specifier for a module that is known by its id, which no Python source can spell. */
export function specifierFor(id: string): string {
  return `/${id}`;
}

export function openImports(snapshot: Snapshot, configOf: (directory: string) => PytestConfig): Imports {
  const sources = lazy(() => snapshot.paths.filter((path) => !isNamespace(path)));
  const folders = lazy(() => new Set([...new Set(sources().map(directoryOf))].flatMap(selfAndAncestors)));
  const holdsCode = lookUp(snapshot, "python folder", (folder) => folders().has(folder));
  const isPackage = (folder: string): boolean => snapshot.has(joinPath(folder, "__init__.py"));

  const moduleAt = memoize((path): string | undefined => {
    const file = [joinPath(path, "__init__.py"), `${path}.py`, `${path}.pyi`].find((each) => snapshot.has(each));
    return file ?? (holdsCode(path) ? path : undefined);
  });

  /** What is on `sys.path` for a file in this folder, however the tests are usually started. */
  const rootsOf = memoize((directory): string[] => {
    const config = configOf(directory);
    const enclosing = selfAndAncestors(directory).filter((folder) => folder === "" || !isPackage(folder));
    const configured = config.pythonpath.map((path) => joinPath(config.directory, path));
    const layouts = enclosing.flatMap((folder) => ["", "src", "lib"].map((layout) => joinPath(folder, layout)));
    return [...new Set([...configured, ...layouts])].filter((root) => holdsCode(root));
  });

  /** Import paths, without extension, by their last name. */
  const pathsByName = lazy(() => {
    const own = sources().filter((file) => !isForeign(file) && !isSampleInput(file));
    return groupBy(
      own.map((file) => file.replace(/(\/__init__)?\.pyi?$/, "")),
      baseName,
    );
  });

  const endingIn = lookUp(snapshot, "python suffix", (path) =>
    (pathsByName().get(baseName(path)) ?? []).filter((each) => each.endsWith(`/${path}`)),
  );

  const editsPath = memoize((file) =>
    [file, ...ancestorsOf(file).map((folder) => joinPath(folder, "conftest.py"))].some(
      (each) => snapshot.has(each) && snapshot.read(each)?.includes("sys.path"),
    ),
  );

  /** Another package of a monorepo, or a folder that something adds to `sys.path`: the one nearest match. */
  function bySuffix(path: string, from: string): string | undefined {
    const matches = endingIn(path);
    const atTop = matches.filter((each) => !isPackage(each.slice(0, -path.length - 1)));
    const candidates = atTop.length === 0 && (path.includes("/") || editsPath(from)) ? matches : atTop;
    for (const folder of ancestorsOf(from)) {
      const near = new Set(candidates.filter((each) => folder === "" || each.startsWith(`${folder}/`)));
      if (near.size > 0) return near.size === 1 ? moduleAt([...near][0] as string) : undefined;
    }
    return undefined;
  }

  const onPathOf = memoize((directory) =>
    memoize((path) => rootsOf(directory).flatMap((root) => moduleAt(joinPath(root, path)) ?? [])),
  );

  function find(path: string, from: string, isLibrary: boolean): string | undefined {
    const found = onPathOf(directoryOf(from))(path);
    const regular = found.find((id) => !isNamespace(id));
    // An installed package wins over a mere folder of its name.
    if (regular !== undefined || isLibrary) return regular;
    return bySuffix(path, from) ?? found[0];
  }

  function resolve(specifier: string, from: string): Resolution | undefined {
    if (specifier.startsWith("/")) return { module: specifier.slice(1) };
    const dots = specifier.search(/[^.]|$/);
    const parts = specifier.slice(dots).split(".");
    if (dots > 0) {
      const module = moduleAt(joinPath(directoryOf(from), "../".repeat(dots - 1), ...parts));
      return module === undefined ? undefined : { module };
    }
    if (specifier === "" || isNeverOwn(specifier)) return { external: specifier };
    const isLibrary = isKnownLibrary(parts[0] as string);
    for (let length = parts.length; length > 0; length--) {
      const module = find(parts.slice(0, length).join("/"), from, isLibrary);
      if (module === undefined) continue;
      if (length === parts.length) return { module };
      // A namespace package may have further parts installed elsewhere.
      if (!isNamespace(module)) return undefined;
    }
    return { external: specifier };
  }

  const packageFolder = memoize((id) => {
    if (isNamespace(id)) return id;
    return baseName(id) === "__init__.py" ? directoryOf(id) : undefined;
  });

  const resolversByFile = memoize((from) => memoize((specifier) => resolve(specifier, from)));
  return {
    resolve: (specifier, from) => resolversByFile(from)(specifier),
    submodule(id, name) {
      const folder = packageFolder(id);
      return folder === undefined ? undefined : moduleAt(folder === "" ? name : `${folder}/${name}`);
    },
  };
}

function selfAndAncestors(directory: string): string[] {
  return directory === "" ? [""] : [directory, ...ancestorsOf(directory)];
}
