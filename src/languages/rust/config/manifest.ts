import { isForeign } from "../../../core/base/file-kinds.js";
import { defineSearch, pathsMatching } from "../../../core/base/lookups.js";
import { lazy, memoize, perObject } from "../../../core/base/memo.js";
import { addTo } from "../../../core/base/order.js";
import { ancestorsOf, baseName, directoryOf, isWithin, joinPath, relativeTo } from "../../../core/base/paths.js";
import type { Placement } from "../../../core/model/facts.js";
import type { Snapshot } from "../../../core/model/snapshot.js";
import { documentOf } from "../../../repo/config-files.js";
import { type Document, isTable, type KeyPath, stringsOf, valueAt } from "../../../repo/formats/document.js";
import { globMatcher } from "../../../repo/globs.js";

type TargetKind = NonNullable<Placement["target"]>["kind"];

export interface CargoTarget {
  kind: TargetKind;
  name: string;
  /** The crate's root file. */
  path: string;
  /** Where the manifest declares it; absent when Cargo finds it by itself. */
  key?: KeyPath;
  requiredFeatures: string[];
  /** The `test` key, when it is set. */
  test?: boolean;
  harness: boolean;
}

export interface CargoPackage {
  name: string;
  directory: string;
  manifest: Document;
  /** Each feature, optional dependencies included, with what it switches on as written. */
  features: Map<string, string[]>;
  targets: CargoTarget[];
  /** By the name that code uses. `directory` is set for a path dependency. */
  dependencies: Map<string, { name: string; directory?: string; renamed: boolean }>;
}

export interface CargoWorkspace {
  directory: string;
  members: CargoPackage[];
  /** What a bare `cargo test` in the workspace's root selects. */
  defaultMembers: CargoPackage[];
}

export interface Cargo {
  packages(): CargoPackage[];
  /** The nearest package that holds a file or folder. */
  packageOf(path: string): CargoPackage | undefined;
  /** The workspace that Cargo finds when started in a folder. A lone package is a workspace of one. */
  workspaceOf(directory: string): CargoWorkspace | undefined;
}

const FOLDERS: [TargetKind, string, string][] = [
  ["bin", "src/bin", "autobins"],
  ["test", "tests", "autotests"],
  ["example", "examples", "autoexamples"],
  ["bench", "benches", "autobenches"],
];

export function crateName(name: string): string {
  return name.replaceAll("-", "_");
}

/** The features that are on when `requested` are, with everything they imply. Pass "default" for the defaults. */
export function enabledFeatures(owner: CargoPackage, requested: readonly string[]): Set<string> {
  const enabled = new Set(requested.filter((name) => owner.features.has(name)));
  for (const name of enabled) {
    for (const implied of owner.features.get(name) ?? []) {
      const feature = implied.split("/")[0] as string;
      if (owner.features.has(feature)) enabled.add(feature);
    }
  }
  return enabled;
}

export function readCargo(snapshot: Snapshot): Cargo {
  const manifestIn = memoize((directory) => {
    const file = joinPath(directory, "Cargo.toml");
    return snapshot.has(file) ? documentOf(snapshot, file) : undefined;
  });
  const foldersFrom = (path: string): string[] => ancestorsOf(joinPath(path, "Cargo.toml"));
  const rootOf = (directory: string): string | undefined =>
    foldersFrom(directory).find((folder) => valueAt(manifestIn(folder)?.data, "workspace"));

  const packageIn = memoize((directory): CargoPackage | undefined => {
    const manifest = manifestIn(directory);
    if (!manifest) return undefined;
    const name = manifest.problem ? baseName(directory) : valueAt(manifest.data, "package", "name");
    if (typeof name !== "string") return undefined;
    const root = rootOf(directory) ?? directory;
    const declared = dependencyEntries(manifest.data);
    const dependencies: CargoPackage["dependencies"] = new Map();
    for (const [key, entry] of declared) {
      const inherited = valueAt(entry, "workspace") === true;
      const spec = inherited ? valueAt(manifestIn(root)?.data, "workspace", "dependencies", key) : entry;
      const [path] = stringsOf(valueAt(spec, "path"));
      const [real] = stringsOf(valueAt(spec, "package"));
      dependencies.set(crateName(key), {
        name: real ?? key,
        renamed: real !== undefined,
        directory: path === undefined ? undefined : joinPath(inherited ? root : directory, path),
      });
    }
    // On demand, so that only what asks for the targets depends on which files there are.
    const targets = lazy(() => targetsOf(manifest.data, name, directory, snapshot));
    return {
      name,
      directory,
      manifest,
      features: featuresOf(manifest.data, declared),
      dependencies,
      get targets() {
        return targets();
      },
    };
  });

  const packages = lazy(() =>
    pathsMatching(snapshot, /(^|\/)Cargo\.toml$/)
      .filter((path) => !isForeign(path))
      .flatMap((path) => packageIn(directoryOf(path)) ?? []),
  );
  const packageOf = memoize((path) => {
    const folder = foldersFrom(path).find(packageIn);
    return folder === undefined ? undefined : packageIn(folder);
  });

  const workspaceAt = memoize((root): CargoWorkspace => {
    const listed = (key: string): string[] =>
      stringsOf(valueAt(manifestIn(root)?.data, "workspace", key)).map((path) => joinPath(root, path));
    const matching = (key: string): CargoPackage[] => {
      const patterns = listed(key);
      const matches = globMatcher(patterns, { dot: false });
      return packages().filter(({ directory }) => patterns.includes(directory) || matches(directory));
    };
    const excluded = ({ directory }: CargoPackage): boolean =>
      !listed("members").includes(directory) && listed("exclude").some((path) => isWithin(directory, path));
    const own = packageIn(root);
    const members = new Set([...(own ? [own] : []), ...matching("members").filter((member) => !excluded(member))]);
    for (const member of members) {
      for (const { directory } of member.dependencies.values()) {
        const found = directory !== undefined && isWithin(directory, root) ? packageIn(directory) : undefined;
        if (found && !excluded(found)) members.add(found);
      }
    }
    const chosen = matching("default-members");
    return {
      directory: root,
      members: [...members],
      defaultMembers: chosen.length ? chosen : own ? [own] : [...members],
    };
  });

  function workspaceOf(directory: string): CargoWorkspace | undefined {
    const root = rootOf(directory);
    const own = packageOf(directory);
    const workspace = root === undefined ? undefined : workspaceAt(root);
    if (!own || (workspace && (workspace.members.includes(own) || !isWithin(own.directory, workspace.directory)))) {
      return workspace;
    }
    return { directory: own.directory, members: [own], defaultMembers: [own] };
  }

  return { packages, packageOf, workspaceOf };
}

function entriesOf(table: unknown): [string, unknown][] {
  return isTable(table) ? Object.entries(table) : [];
}

function dependencyEntries(data: unknown): [string, unknown][] {
  return [data, ...entriesOf(valueAt(data, "target")).map(([, table]) => table)].flatMap((table) =>
    ["dev_dependencies", "dev-dependencies", "dependencies"].flatMap((key) => entriesOf(valueAt(table, key))),
  );
}

function featuresOf(data: unknown, dependencies: [string, unknown][]): Map<string, string[]> {
  const features = new Map(entriesOf(valueAt(data, "features")).map(([name, list]) => [name, stringsOf(list)]));
  const mentioned = new Set([...features.values()].flat());
  for (const [name, entry] of dependencies) {
    if (valueAt(entry, "optional") && !mentioned.has(`dep:${name}`) && !features.has(name)) features.set(name, []);
  }
  return features;
}

/** For each folder, the files that Cargo would take as crate roots there: `x.rs` and `x/main.rs`. */
function groupRootFiles(paths: string[]): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const path of paths) {
    const folder = directoryOf(path);
    addTo(groups, folder, path);
    if (baseName(path) === "main.rs") addTo(groups, directoryOf(folder), path);
  }
  return groups;
}

const groupedRootFiles = perObject<Snapshot, Map<string, string[]>>();

const rootFilesIn = defineSearch("cargo root files", (snapshot, folder) =>
  groupedRootFiles(snapshot, ({ paths }) =>
    groupRootFiles(paths.filter((path) => path.endsWith(".rs") && !isForeign(path))),
  ).get(folder),
);

function targetsOf(data: unknown, packageName: string, directory: string, snapshot: Snapshot): CargoTarget[] {
  const target = (kind: TargetKind, name: string, path: string, key?: KeyPath): CargoTarget => {
    const table = key && valueAt(data, ...key);
    const [ownPath] = stringsOf(valueAt(table, "path"));
    const test = valueAt(table, "test");
    return {
      kind,
      name,
      path: ownPath === undefined ? path : joinPath(directory, ownPath.replaceAll("\\", "/")),
      key,
      requiredFeatures: stringsOf(valueAt(table, "required-features")),
      test: typeof test === "boolean" ? test : undefined,
      harness: valueAt(table, "harness") !== false,
    };
  };
  const [libName = crateName(packageName)] = stringsOf(valueAt(data, "lib", "name"));
  const libKey = valueAt(data, "lib") ? ["lib"] : undefined;
  const hasLib = libKey || valueAt(data, "package", "autolib") !== false;
  const targets = hasLib ? [target("lib", libName, joinPath(directory, "src/lib.rs"), libKey)] : [];
  const main = joinPath(directory, "src/main.rs");
  for (const [kind, relative, switchKey] of FOLDERS) {
    const folder = joinPath(directory, relative);
    const found = (rootFilesIn(snapshot, folder) ?? []).map((path) =>
      target(kind, relativeTo(path, folder).replace(/(\/main)?\.rs$/, ""), path),
    );
    if (kind === "bin" && snapshot.has(main)) found.unshift(target(kind, packageName, main));
    const tables = valueAt(data, kind);
    const declared = (Array.isArray(tables) ? tables : []).map((table, index) => {
      const [name = ""] = stringsOf(valueAt(table, "name"));
      const path = found.find((other) => other.name === name)?.path ?? (kind === "bin" ? main : "");
      return target(kind, name, path, [kind, index]);
    });
    // In the 2015 edition, declaring one target of a kind turns discovery off for that kind.
    const modern = (valueAt(data, "package", "edition") ?? "2015") !== "2015";
    const discovers = valueAt(data, "package", switchKey) ?? (modern || declared.length === 0);
    const isNew = (one: CargoTarget): boolean =>
      !declared.some(({ name, path }) => name === one.name || path === one.path);
    targets.push(...declared, ...(discovers ? found.filter(isNew) : []));
  }
  return targets.filter(({ path }) => snapshot.has(path));
}
