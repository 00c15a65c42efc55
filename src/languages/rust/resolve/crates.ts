import { isForeign, isTestPath } from "../../../core/base/file-kinds.js";
import { keptLookUp, lookUp } from "../../../core/base/lookups.js";
import { lazy, memoize } from "../../../core/base/memo.js";
import { baseName, directoryOf, isWithin, joinPath } from "../../../core/base/paths.js";
import { openScans } from "../../../core/base/scans.js";
import type { Snapshot } from "../../../core/model/snapshot.js";
import type { Resolution, Role } from "../../../core/model/workspace.js";
import { type CargoPackage, type CargoTarget, crateName, readCargo } from "../config/manifest.js";
import { type Attribute, MENTIONS_TEST } from "../scan/attributes.js";
import { mask, slice } from "../scan/mask.js";
import {
  chainOf,
  childId,
  enclosingId,
  fileOf,
  idOf,
  type ModuleItem,
  type Outline,
  outline,
} from "../scan/outline.js";

/** One way in which a file gets compiled. */
export interface Link {
  owner: CargoPackage;
  target: CargoTarget;
  /** What brings it in; absent for the crate's root. */
  via?: { file: string; item: ModuleItem; link: Link };
}

/** The name of the module that holds the `#[test]` and `#[cfg(test)]` functions of a production module. */
export const TEST_ANNEX = "$test";

const BRINGS_FILES = /\bmod\s+[^\s;{]+\s*;|\binclude!|automod::/;
const SUPPORT_NAME = /(^|_)(tests?|testing|mocks?|fakes?|fixtures?)(_|$)|^test/;
const SUPPORT_PATH = /util|helper|support|mock|fake|fixture|common|harness/i;
export const TEST_CRATE = /(^|[-_])test(s|ing)?[-_]?(utils?|helpers?|support|kit|lib|common|harness)|[-_]test(s|ing)$/;
const FUZZERS = ["libfuzzer_sys", "honggfuzz", "afl"];
const MAX_LINKS = 64;

export type Crates = ReturnType<typeof readCrates>;

/** The tree of modules that Cargo's targets and their `mod` items make, found from text alone. */
export function readCrates(snapshot: Snapshot) {
  const cargo = readCargo(snapshot);
  const textOf = (file: string): string => snapshot.read(file) ?? "";
  const sources = lazy(() => snapshot.paths.filter((path) => path.endsWith(".rs") && !isForeign(path)));
  const scans = openScans(snapshot, "rust", sources);
  const expressionOf = memoize((pattern) => new RegExp(pattern));
  const matches = scans("matches", (file, pattern) => (expressionOf(pattern).test(textOf(file)) ? [true] : []));
  /** The sources in which a regular expression is found. */
  const matching = (pattern: string): string[] => matches(pattern).map(([file]) => file);
  const outlineOf = memoize((file): Outline => {
    const text = textOf(file);
    return /\bmod\s|\binclude!|automod::|#!\[/.test(text)
      ? outline(mask(text))
      : { attributes: [], items: [], computed: false };
  });

  /** The files that an item brings in. `ownsFolder`: the file's modules lie beside it, as those of `mod.rs` do. */
  function filesOf(file: string, item: ModuleItem, ownsFolder: boolean): string[] {
    const here = directoryOf(file);
    if (item.form === "include") return [joinPath(here, item.name)].filter((path) => snapshot.has(path));
    if (item.form === "folder") {
      const folder = joinPath(cargo.packageOf(file)?.directory ?? "", item.name);
      return sources().filter((path) => path !== file && directoryOf(path.replace(/\/mod\.rs$/, ".rs")) === folder);
    }
    let folder = ownsFolder ? here : file.slice(0, -3);
    for (const outer of chainOf(item.parent)) {
      const [path] = pathsOf(outer.attributes);
      folder = path === undefined ? joinPath(folder, outer.name) : joinPath(outer.parent ? folder : here, path);
    }
    const given = pathsOf(item.attributes).map((path) => joinPath(item.parent ? folder : here, path));
    const usual = [joinPath(folder, `${item.name}.rs`), joinPath(folder, item.name, "mod.rs")];
    const replaced = item.attributes.some(({ name, when }) => name === "path" && !when);
    return [...(replaced ? [] : usual), ...given].filter((path) => snapshot.has(path));
  }

  /** Apart, so that an edit to any other file leaves the tree known to be the same. */
  const mayBringFiles = keptLookUp(snapshot, "rust parent", (file) => {
    const text = snapshot.read(file);
    return text === undefined || BRINGS_FILES.test(text);
  });

  const tree = lazy(() => {
    const links = new Map<string, Link[]>();
    const children = new Map<string, string>();
    /** Packages that bring in files we cannot name. */
    const uncertain = new Set<CargoPackage>();
    const pending = cargo
      .packages()
      .flatMap((owner) => owner.targets.map((target): [string, Link] => [target.path, { owner, target }]));
    for (const [file, link] of pending) {
      const known = links.get(file) ?? [];
      if (known.length >= MAX_LINKS || stepsOf(link).some((step) => step.file === file)) continue;
      // The first link is the file's home. A file in tests/ that another brings in is written for that other.
      const standsAlone = known[0]?.target.kind === "test" && !known[0].via;
      links.set(file, standsAlone && link.via ? [link, ...known] : [...known, link]);
      if (!mayBringFiles(file)) continue;
      const text = snapshot.read(file);
      if (text === undefined || outlineOf(file).computed) uncertain.add(link.owner);
      const by = link.via?.item;
      const ownsFolder =
        !by || by.form === "include" || baseName(file) === "mod.rs" || pathsOf(by.attributes).length > 0;
      for (const item of outlineOf(file).items) {
        const files = item.form === "inline" ? [] : filesOf(file, item, ownsFolder);
        // A `mod` that a macro writes is looked for beside the place where the macro is used.
        if (item.form === "file" && files.length === 0 && text?.includes("macro_rules!")) uncertain.add(link.owner);
        for (const child of files) {
          const name = item.form === "folder" ? crateName(baseName(child.replace(/(\/mod)?\.rs$/, ""))) : item.name;
          const key = childId(idOf(file, item.parent), name);
          if (!children.has(key)) children.set(key, child);
          pending.push([child, { ...link, via: { file, item, link } }]);
        }
      }
    }
    return { links, children, uncertain };
  });

  const linked = lookUp(
    snapshot,
    "rust links",
    (file) => tree().links.get(file) ?? [],
    (links) => links.map(summaryOf),
  );
  const home = lookUp(
    snapshot,
    "rust home",
    (file) => tree().links.get(file)?.[0],
    (link) => link && summaryOf(link),
  );
  const childFile = lookUp(snapshot, "rust child", (key) => tree().children.get(key));

  function linksOf(file: string): Link[] {
    // A link leads to its package, so whoever has one depends on the manifests.
    cargo.packages();
    return linked(file);
  }

  /** The first link. A helper module keeps it when one more test target brings the module in. */
  function homeOf(file: string): Link | undefined {
    cargo.packages();
    return home(file);
  }

  const ownerOf = (file: string): CargoPackage | undefined => homeOf(file)?.owner ?? cargo.packageOf(directoryOf(file));
  /** A package's library comes first among its targets. */
  const firstTarget = lookUp(snapshot, "rust first target", (directory) => cargo.packageOf(directory)?.targets[0]);
  function libraryOf(owner: CargoPackage | undefined): CargoTarget | undefined {
    const target = owner && firstTarget(owner.directory);
    return target?.kind === "lib" ? target : undefined;
  }
  const inlineModules = memoize(
    (file) =>
      new Map(outlineOf(file).items.flatMap((item) => (item.form === "inline" ? [[idOf(file, item), item]] : []))),
  );

  function rootOf(file: string): string {
    const linked = homeOf(file)?.target.path;
    const owner = ownerOf(file);
    return (
      linked ??
      (owner && isWithin(file, joinPath(owner.directory, "src")) ? firstTarget(owner.directory)?.path : file) ??
      file
    );
  }

  /** The module in which a file's text is pasted by `include!`. */
  function includerOf(file: string): string | undefined {
    const via = homeOf(file)?.via;
    return via?.item.form === "include" ? idOf(via.file, via.item.parent) : undefined;
  }

  function parentOf(id: string): string | undefined {
    const includer = includerOf(id);
    if (includer) return parentOf(includer);
    const via = homeOf(id)?.via;
    const parent = enclosingId(id) ?? (via && idOf(via.file, via.item.parent));
    if (parent || homeOf(id)) return parent;
    // No `mod` reaches the file: take the parent that it would have.
    const folder = directoryOf(id.replace(/\/mod\.rs$/, ".rs"));
    const candidates = [`${folder}.rs`, ...["mod.rs", "lib.rs", "main.rs"].map((name) => joinPath(folder, name))];
    return candidates.find((path) => path !== id && snapshot.has(path));
  }

  // Every name is first tried as a module, and most files declare none.
  const childrenOf = memoize((id): ((name: string) => string | undefined) =>
    outlineOf(fileOf(id)).items.length === 0 ? () => undefined : memoize((name) => findChild(id, name)),
  );
  const childOf = (id: string, name: string): string | undefined => childrenOf(id)(name);

  function findChild(id: string, name: string): string | undefined {
    const key = childId(id, name);
    const file = fileOf(id);
    const child =
      (mayBringFiles(file) ? childFile(key) : undefined) ?? (inlineModules(file).has(key) ? key : undefined);
    if (child || homeOf(file)) return child;
    const item = outlineOf(file).items.find((one) => one.form === "file" && idOf(file, one) === key);
    return item && (filesOf(file, item, true)[0] ?? filesOf(file, item, false)[0]);
  }

  /** The crates that a file can name. */
  const cratesIn = memoize((directory) => {
    const owner = cargo.packageOf(directory);
    const crates = new Map<string, Resolution>();
    for (const [key, { name, directory, renamed }] of owner?.dependencies ?? []) {
      const library = libraryOf(
        directory === undefined ? undefined : cargo.packages().find((one) => one.directory === directory),
      );
      crates.set(
        library && !renamed ? library.name : key,
        library ? { module: library.path } : { external: crateName(name) },
      );
    }
    const own = libraryOf(owner);
    if (own) crates.set(own.name, { module: own.path });
    return crates;
  });
  const cratesOf = (file: string): Map<string, Resolution> => cratesIn(ownerOf(file)?.directory ?? directoryOf(file));

  /** A specifier is a path of modules, or `@` and a module's id. */
  function resolve(specifier: string, from: string): Resolution | undefined {
    if (specifier.startsWith("@")) return { module: specifier.slice(1) };
    const [head = "", ...rest] = specifier.split("::");
    const file = fileOf(from);
    let module: string | undefined = from.endsWith(TEST_ANNEX) ? enclosingId(from) : from;
    if (head === "crate") module = rootOf(file);
    else if (head === "super") rest.unshift(head);
    else if (head !== "self") {
      const crate = cratesOf(file).get(head);
      if (crate && "external" in crate) return crate;
      // The 2015 edition reads a `use` path from the crate's root.
      module = crate?.module ?? (/^(std|core|alloc)$/.test(head) ? undefined : childOf(rootOf(file), head));
      if (!module) return { external: head };
    }
    for (const name of rest) module = module && (name === "super" ? parentOf(module) : childOf(module, name));
    return module ? { module } : undefined;
  }

  const resolversOf = memoize((from) => memoize((specifier) => resolve(specifier, from)));

  /** Lets go of the answers for a file's modules, which are quick to find again. */
  function forget(file: string): void {
    for (const id of [file, ...inlineModules(file).keys()]) {
      resolversOf.forget(id);
      childrenOf.forget(id);
    }
  }

  function isTestModule(file: string, item: ModuleItem): boolean {
    if (item.attributes.some(({ testOnly }) => testOnly)) return true;
    if (!SUPPORT_NAME.test(item.name)) return false;
    if (item.attributes.some(({ name, args }) => name === "cfg" && /\btest/.test(slice(textOf(file), args))))
      return true;
    return item.form === "inline" && MENTIONS_TEST.test(slice(textOf(file), item.body));
  }

  function isSupportFile(file: string): boolean {
    const text = textOf(file);
    if (text.includes("#![cfg(") && outlineOf(file).attributes.some(({ testOnly }) => testOnly)) return true;
    const links = linksOf(file);
    if (links.length === 0) return isTestPath(file) || SUPPORT_NAME.test(baseName(file).slice(0, -3));
    const inSources = (owner: CargoPackage): boolean => isWithin(file, joinPath(owner.directory, "src"));
    const forTests = (link: Link): boolean =>
      TEST_CRATE.test(link.owner.name) ||
      (link.target.kind === "bin" &&
        !inSources(link.owner) &&
        FUZZERS.some((name) => link.owner.dependencies.has(name))) ||
      /(^|\/)tests\//.test(link.owner.directory) ||
      (/^(test|bench)$/.test(link.target.kind) && (!link.via || !inSources(link.owner) || isTestPath(file))) ||
      stepsOf(link).some((step) => chainOf(step.item).some((item) => isTestModule(step.file, item)));
    if (links.every(forTests)) return true;
    // It is part of the product, so a name such as `commands/test.rs` is not enough.
    return isTestPath(file) && (SUPPORT_PATH.test(file) || (/\bassert\w*!/.test(text) && !text.includes("cfg(test)")));
  }

  const role: (id: string) => Role = lookUp(snapshot, "rust module role", (id) => {
    const outer = enclosingId(id);
    if (!outer) return isSupportFile(id) ? "support" : "production";
    // A module that the outline lacks is the annex, or was written by a macro that declares tests.
    const item = inlineModules(fileOf(id)).get(id);
    return !item || isTestModule(fileOf(id), item) ? "support" : role(outer);
  });

  const isUncertain = (owner: CargoPackage): boolean => tree().uncertain.has(owner);
  return {
    cargo,
    snapshot,
    libraryOf,
    textOf,
    sources,
    matching,
    scans,
    outlineOf,
    linksOf,
    ownerOf,
    rootOf,
    includerOf,
    childOf,
    cratesOf,
    resolve: (specifier: string, from: string) => resolversOf(from)(specifier),
    role,
    isUncertain,
    forget,
  };
}

function summaryOf(link: Link): unknown {
  return [link.owner.directory, link.target, stepsOf(link).map(({ file, item }) => [file, item])];
}

function pathsOf(attributes: Attribute[]): string[] {
  return attributes.flatMap(({ name, value }) =>
    name === "path" && value !== undefined ? [value.replaceAll("\\", "/")] : [],
  );
}

/** The `mod` items that lead from the crate's root to a file. */
export function stepsOf({ via }: Link): NonNullable<Link["via"]>[] {
  return via ? [...stepsOf(via.link), via] : [];
}
