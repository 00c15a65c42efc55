import { isOwnSource } from "../../core/base/file-kinds.js";
import { keptLookUp } from "../../core/base/lookups.js";
import { memoize } from "../../core/base/memo.js";
import { baseName, directoryOf, joinPath } from "../../core/base/paths.js";
import * as build from "../../core/model/build.js";
import type { Snapshot } from "../../core/model/snapshot.js";
import type { Module } from "../../core/model/tree.js";
import type { Declaration, FileCollection, Resolution, Role, Workspace } from "../../core/model/workspace.js";
import { MAX_METHOD_HOLDERS } from "../shared/methods.js";
import { declarationsOf } from "./collect/declarations.js";
import { collectionOf, isMisnamed } from "./collect/index.js";
import { type GoModules, readGoModules } from "./config/modules.js";
import { lowerModule } from "./lower/module.js";
import { isTestFile, Packages } from "./resolve/packages.js";
import { References } from "./resolve/references.js";
import { roleOfFile, roleOfPackage } from "./resolve/role.js";
import { isPlatformFile, readBuildConstraint } from "./scan/constraints.js";

/** A package's id is its folder, and this for the root. */
const ROOT = ".";

/** By convention, the last segment with no version and no `go-`. */
function conventionalName(importPath: string): string {
  const last = baseName(importPath.replace(/[/.]v\d+$/, ""));
  return last.replace(/^go-|[-.]go$/g, "").replace(/[-.]/g, "");
}

/** A fork of a test library keeps its name and its API. */
function upstreamOf(importPath: string): string {
  return importPath
    .replace(/^github\.com\/[^/]+(?=\/(ginkgo|gomega)(\/|$))/, "github.com/onsi")
    .replace(/^github\.com\/[^/]+\/testify(\/v\d+)?(?=\/)/, "github.com/stretchr/testify");
}

/** A flag in a file that only some builds include has a twin with the other value. */
function forgetFlags(module: Module): void {
  for (const node of module.body) {
    if (node.kind === "assign" && node.value.kind === "literal" && typeof node.value.value === "boolean") {
      node.value = build.opaque(node.value);
    }
  }
}

class GoWorkspace implements Workspace {
  readonly #snapshot: Snapshot;
  readonly #packages: Packages;
  readonly #modules: GoModules;
  readonly #references: References;
  readonly #importedPackages: (file: string) => string[];

  constructor(snapshot: Snapshot) {
    this.#snapshot = snapshot;
    this.#packages = new Packages(snapshot);
    this.#modules = readGoModules(snapshot);
    this.#references = new References(snapshot, this.#packages);
    this.#importedPackages = keptLookUp(snapshot, "go imports", (file) => this.#packagesImportedBy(file));
  }

  readonly testFiles = (within: readonly string[] = this.#snapshot.paths.filter(isOwnSource)): string[] => {
    const holdsTests = (path: string): boolean =>
      isTestFile(path) || (isMisnamed(path) && /^func Test/m.test(this.#packages.text(path)));
    return within.filter(holdsTests);
  };

  readonly #whole = memoize((id) => this.#read(id, true));
  readonly #outlined = memoize((id) => this.#read(id, false));

  readonly load = (id: string, isBorrowed = false): Module =>
    !isBorrowed && (isTestFile(id) || isMisnamed(id)) ? this.#whole(id) : this.#outlined(id);

  #read(file: string, whole: boolean): Module {
    if (!this.#snapshot.has(file)) return build.emptyModule(file, this.fileOf(file));
    const text = this.#snapshot.read(file);
    if (text === undefined) return build.emptyModule(file, file, this.#snapshot.whyUnreadable(file));
    const outline = whole ? undefined : this.#packages.outline(file);
    const module = lowerModule(file, text, (specifier) => this.#importedName(specifier, file), outline);
    if (isPlatformFile(file) || readBuildConstraint(text)) forgetFlags(module);
    // A build constraint may ask for a later version for this one file.
    const minor = this.#modules.moduleOf(file)?.minor;
    module.minor = minor;
    module.sharesLoopVariables = minor !== undefined && minor < 22 && !/^\/\/go:build .*\bgo1\./m.test(text);
    return module;
  }

  #importedName(specifier: string, from: string): string {
    const folder = this.#folderOf(specifier, from);
    return (folder !== undefined && this.#packages.nameOf(folder)) || conventionalName(specifier);
  }

  readonly #foldersFrom = memoize((folder) =>
    memoize((specifier) => this.#findFolder(specifier, joinPath(folder, "file"))),
  );

  #folderOf(specifier: string, from: string): string | undefined {
    return this.#foldersFrom(directoryOf(from))(specifier);
  }

  #findFolder(specifier: string, from: string): string | undefined {
    const folder = this.#modules.folderOf(specifier, from);
    if (folder !== undefined || this.#modules.moduleOf(from)) return folder;
    // With no go.mod, the repository's own import paths are host/owner/name followed by a folder.
    const below = specifier.split("/").slice(3).join("/");
    const named =
      below === "" ? this.#packages.nameOf("") === conventionalName(specifier) : this.#packages.nameOf(below);
    return named && /^[^/]*\./.test(specifier) ? below : undefined;
  }

  readonly resolve = (specifier: string, from: string): Resolution | undefined => {
    const folder = this.#folderOf(specifier, from);
    if (folder === undefined) return { external: upstreamOf(specifier) };
    return this.#packages.filesIn(folder).length > 0 ? { module: folder || ROOT } : undefined;
  };

  readonly role = memoize(
    (id): Role =>
      this.#snapshot.has(id) ? roleOfFile(this.#packages, id) : roleOfPackage(this.#packages, this.fileOf(id)),
  );

  readonly fileOf = (id: string): string => {
    return id === ROOT ? "" : id;
  };

  #declaring(id: string, name: string): string[] {
    if (!this.#snapshot.has(id)) {
      return this.#packages.declaring(this.fileOf(id), name, this.#packages.nameOf(this.fileOf(id)));
    }
    return this.#packages.declaring(directoryOf(id), name, this.#packages.outline(id).packageName);
  }

  readonly locate = (id: string, name: string): { module: string; name: string } | undefined => {
    const files = this.#declaring(id, name).filter((file) => file !== id);
    const module = files.length > 1 ? (files.find((file) => this.#builtTogether(id, file)) ?? files[0]) : files[0];
    return module === undefined ? undefined : { module, name };
  };

  #builtTogether(one: string, other: string): boolean {
    const [mine, theirs] = [one, other].map((file) => {
      const suffix = isPlatformFile(file) && /_([^_]+)(?<!_test)(?:_test)?\.go$/.exec(file)?.[1];
      return suffix || /^\/\/go:build (.*)/m.exec(this.#packages.text(file))?.[1];
    });
    return mine !== undefined && mine === theirs;
  }

  #packagesImportedBy(file: string): string[] {
    return this.load(file).body.flatMap((node) => {
      if (node.kind !== "assign" || node.value.kind !== "import") return [];
      const found = this.resolve(node.value.specifier, file);
      return found && "module" in found ? [found.module] : [];
    });
  }

  readonly findMethod = (name: string, from: string): string[] => {
    const own = this.#declaring(from, `.${name}`);
    const imported = this.#importedPackages(from).flatMap((id) =>
      this.#declaring(id, `.${name}`).filter((file) => !isTestFile(file) || directoryOf(file) === directoryOf(from)),
    );
    const near = [...own.filter((file) => file === from), ...own, ...imported];
    const isProduction = (file: string): boolean => this.role(file) === "production";
    const far = near.some(isProduction) ? [] : this.#packages.methodHolders(name).filter(isProduction);
    // A name that several distant types share says nothing about which of them is meant.
    return [...new Set(far.length === 1 ? [...near, ...far] : near)].slice(0, MAX_METHOD_HOLDERS);
  };

  readonly declarations = (file: string): Declaration[] => {
    return declarationsOf({ workspace: this, packages: this.#packages, references: this.#references }, file);
  };

  readonly collection = (file: string): FileCollection => {
    return collectionOf(this.#packages, this.#modules, file);
  };

  readonly release = (file: string): void => {
    this.#whole.forget(file);
    this.#outlined.forget(file);
  };
}

export function openWorkspace(snapshot: Snapshot): Workspace {
  return new GoWorkspace(snapshot);
}
