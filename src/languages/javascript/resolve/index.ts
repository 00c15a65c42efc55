import { isBuiltin } from "node:module";
import { isForeign } from "../../../core/base/file-kinds.js";
import { lazy, memoize } from "../../../core/base/memo.js";
import { addTo } from "../../../core/base/order.js";
import { ancestorsOf, directoryOf, joinPath } from "../../../core/base/paths.js";
import type { Snapshot } from "../../../core/model/snapshot.js";
import type { Resolution } from "../../../core/model/workspace.js";
import { stringsOf, valueAt } from "../../../repo/formats/document.js";
import { findFile } from "../config/files.js";
import { packagesOf } from "../config/packages.js";
import { type Alias, compilerAliases, runnerAliases } from "./aliases.js";
import { entryPaths, mapSubpath, sourcePaths } from "./subpaths.js";

/** Prefixes that frameworks map to the package's sources, in configuration that we may not see. */
const CONVENTIONAL_ALIAS = /^(?:[@~]{1,2}|\$(?=lib))\/?(?<=\/|\$)(.*)$/;
/** A test framework means the same even in the repository that holds its source, or a package named after it. */
const FRAMEWORK = /^(vitest|@effect\/vitest|@jest\/globals|@playwright\/test|mocha|ava|tape?|uvu|cypress|bun:test)$/;

export class Resolver {
  private readonly byName = lazy(() => {
    const packages = packagesOf(this.snapshot);
    const byName = new Map<string, string[]>();
    for (const directory of packages.directories) {
      const [name] = stringsOf(valueAt(packages.manifest(directory).data, "name"));
      if (name !== undefined) addTo(byName, name, directory);
    }
    return byName;
  });

  private readonly fromRunners = lazy(() => runnerAliases(this.snapshot));

  private readonly aliasesIn = memoize((directory): Alias[] => [
    ...this.fromRunners().flatMap((entry) => (entry.directory === directory ? [entry.alias] : [])),
    ...compilerAliases(this.snapshot, directory),
  ]);

  private readonly remembered = memoize((directory) =>
    memoize((specifier) => this.lookUp(specifier, joinPath(directory, "file"))),
  );

  constructor(private readonly snapshot: Snapshot) {}

  resolve(specifier: string, from: string): Resolution | undefined {
    return this.remembered(directoryOf(from))(specifier);
  }

  /** A file, or for build output the source that it is made from. */
  private source(path: string): string | undefined {
    const file = findFile(this.snapshot, path);
    if (file !== undefined && !isForeign(file)) return file;
    return this.firstOf(sourcePaths(path), (source) => findFile(this.snapshot, source)) ?? file;
  }

  private firstOf(paths: string[], find: (path: string) => string | undefined): string | undefined {
    for (const path of paths) {
      const file = find(path);
      if (file !== undefined) return file;
    }
    return undefined;
  }

  private inPackage(directory: string, subpath: string): string | undefined {
    const paths = entryPaths(packagesOf(this.snapshot).manifest(directory).data, subpath);
    return this.firstOf(paths, (path) => this.source(joinPath(directory, path)));
  }

  private at(path: string): string | undefined {
    const isPackage = packagesOf(this.snapshot).directories.has(path);
    return (isPackage ? this.inPackage(path, ".") : undefined) ?? this.source(path);
  }

  /** Bundlers and `NODE_PATH` can make `lib/fare` mean the package's own folder, unless a dependency has that name. */
  private fromRoot(specifier: string, name: string, home: string): string | undefined {
    if (name === specifier) return undefined;
    const file = this.at(joinPath(home, specifier));
    const declares = (field: string): boolean =>
      valueAt(packagesOf(this.snapshot).manifest(home).data, field, name) !== undefined;
    return file === undefined || ["dependencies", "devDependencies", "peerDependencies"].some(declares)
      ? undefined
      : file;
  }

  private lookUp(written: string, from: string): Resolution | undefined {
    const specifier = written.replace(/\?.*/, "");
    const found = (module: string | undefined): Resolution | undefined =>
      module === undefined ? undefined : { module };
    if (/^\.\.?(\/|$)/.test(specifier)) {
      const path = joinPath(directoryOf(from), specifier);
      return found(/(^|\/)\.{0,2}$/.test(specifier) ? (this.inPackage(path, ".") ?? this.at(path)) : this.at(path));
    }
    if (isBuiltin(specifier) || FRAMEWORK.test(specifier)) return { external: specifier.replace(/^node:/, "") };
    const packages = packagesOf(this.snapshot);
    const home = packages.directoryFor(from);
    const imports = specifier.startsWith("#")
      ? mapSubpath(valueAt(packages.manifest(home).data, "imports"), specifier)
      : [];
    const aliased = ancestorsOf(from).flatMap((directory) =>
      this.aliasesIn(directory).flatMap((alias) => alias(specifier)),
    );
    const [, rest] = CONVENTIONAL_ALIAS.exec(specifier) ?? [];
    const guessed = rest === undefined ? [] : ["src", "", "app"].map((folder) => joinPath(home, folder, rest));
    const candidates = [...imports.map((path) => joinPath(home, path)), ...aliased, ...guessed];
    const module = this.firstOf(candidates, (path) => this.at(path));
    // With `baseUrl`, `firebase` is still the package, and not firebase.json.
    const shadows =
      module !== undefined && !specifier.includes("/") && !specifier.startsWith("#") && module.endsWith(".json");
    if (!shadows && (module !== undefined || rest !== undefined || imports.length > 0)) return found(module);
    const [name = ""] = /^(@[^/]+\/)?[^/]+/.exec(specifier) ?? [];
    const directories = this.byName().get(name) ?? [];
    const directory = directories.includes(home) ? home : directories[0];
    const member = directory === undefined ? undefined : this.inPackage(directory, `.${specifier.slice(name.length)}`);
    return (
      found(member ?? this.fromRoot(specifier, name, home)) ?? {
        external: specifier.replace(/^(npm|jsr):(@?[^@]+)(@[^/]*)?/, "$2"),
      }
    );
  }
}
