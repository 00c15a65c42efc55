import type { Snapshot } from "../../core/model/snapshot.js";
import { memoize } from "../../core/text/memo.js";
import { baseName, directoryOf } from "../../core/text/paths.js";
import { isBuiltByDefault, readBuildConstraint } from "./constraints.js";
import { type Outline, outlineOf } from "./outline.js";

export function isTestFile(path: string): boolean {
  return path.endsWith("_test.go");
}

/** The go command passes over a file whose name starts with `_` or `.`. */
export function isHidden(path: string): boolean {
  return /^[_.]/.test(baseName(path));
}

/** A method is also listed as `.method`. */
type NameIndex = Map<string, string[]>;

/** What the folders hold and declare, found without parsing. */
export class Packages {
  readonly #folders = new Map<string, string[]>();
  readonly text: (file: string) => string;
  readonly outline = memoize((file): Outline => outlineOf(this.text(file)));
  readonly #productionNames = memoize((folder) =>
    this.#index(this.filesIn(folder).filter((file) => !isTestFile(file))),
  );
  readonly #testNames = memoize((folder) => this.#index(this.filesIn(folder).filter(isTestFile)));

  constructor(snapshot: Snapshot) {
    this.text = (file) => snapshot.read(file) ?? "";
    for (const path of snapshot.paths) {
      if (!path.endsWith(".go") || isHidden(path)) continue;
      const files = this.#folders.get(directoryOf(path));
      if (files) files.push(path);
      else this.#folders.set(directoryOf(path), [path]);
    }
  }

  filesIn(folder: string): string[] {
    return this.#folders.get(folder) ?? [];
  }

  allFiles(): string[] {
    return [...this.#folders.values()].flat();
  }

  /** The name under which a folder is imported. */
  readonly nameOf = memoize((folder): string | undefined => {
    const files = this.filesIn(folder);
    const built = files.find((file) => !isTestFile(file) && !readBuildConstraint(this.text(file))?.ignored);
    const file = built ?? files[0];
    return file && this.outline(file).packageName.replace(built ? "" : /_test$/, "");
  });

  /** The files that declare a name, those of production first. Of twins, the one that is built by default leads. */
  declaring(folder: string, name: string, packageName: string | undefined): string[] {
    const inPackage = (file: string): boolean => this.outline(file).packageName === packageName;
    const production = this.#productionNames(folder).get(name)?.filter(inPackage) ?? [];
    if (production.length > 0 && !name.startsWith(".")) return production;
    return production.concat(this.#testNames(folder).get(name)?.filter(inPackage) ?? []);
  }

  /** The file's text with its comments taken out. */
  readonly code = memoize((file): string => {
    const text = this.text(file);
    let code = "";
    let from = 0;
    for (const { start, end } of this.outline(file).comments) {
      code += text.slice(from, start);
      from = end;
    }
    return code + text.slice(from);
  });

  #index(files: string[]): NameIndex {
    const index: NameIndex = new Map();
    const others = new Set(files.filter((file) => !isBuiltByDefault(file, this.text(file))));
    for (const file of [...files.filter((each) => !others.has(each)), ...others]) {
      for (const name of this.outline(file).names) {
        for (const key of name.includes(".") ? [name, name.slice(name.indexOf("."))] : [name]) {
          const holders = index.get(key);
          if (!holders) index.set(key, [file]);
          else if (holders.at(-1) !== file) holders.push(file);
        }
      }
    }
    return index;
  }
}
