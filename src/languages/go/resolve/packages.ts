import { isOwnFile } from "../../../core/base/file-kinds.js";
import { lookUp } from "../../../core/base/lookups.js";
import { lazy, memoize } from "../../../core/base/memo.js";
import { addTo, groupBy } from "../../../core/base/order.js";
import { baseName, directoryOf } from "../../../core/base/paths.js";
import { openScans, type Scans } from "../../../core/base/scans.js";
import type { Snapshot } from "../../../core/model/snapshot.js";
import { filesByName } from "../../shared/methods.js";
import { masked } from "../../shared/prose.js";
import { isBuiltByDefault, isPlatformFile, readBuildConstraint } from "../scan/constraints.js";
import { type Outline, outlineOf } from "../scan/outline.js";

export function isTestFile(path: string): boolean {
  return path.endsWith("_test.go");
}

/** The go command passes over a file whose name starts with `_` or `.`. */
export function isHidden(path: string): boolean {
  return /^[_.]/.test(baseName(path));
}

/** Lower leads. A stub whose functions skip at once says nothing of the build in which the tests do run. */
function rankAmongTwins(file: string, text: string): number {
  const conditional = isPlatformFile(file) || readBuildConstraint(text);
  if (conditional && /^func .*\{\s*(?:\w+\.Helper\(\)\s*)?\w+\.Skip/m.test(text)) return 2;
  return isBuiltByDefault(file, text) ? 0 : 1;
}

const METHOD = /^func \([^()\n]*\) (\w+)\(/gm;

/** A method is also listed as `.method`. */
type NameIndex = Map<string, string[]>;

/** What the folders hold and declare, found without parsing. */
export class Packages {
  readonly filesIn: (folder: string) => string[];
  /** Apart, so that a new test file does not disturb the packages that import its folder. */
  readonly #productionIn: (folder: string) => string[];
  readonly scans: Scans;

  /** The files, anywhere but among tests and dependencies, that define a method of that name. */
  readonly methodHolders: (name: string) => string[];
  readonly text: (file: string) => string;
  readonly outline = memoize((file): Outline => outlineOf(this.text(file)));
  readonly #productionNames = memoize((folder) => this.#index(this.#productionIn(folder)));
  readonly #testNames = memoize((folder) => this.#index(this.filesIn(folder).filter(isTestFile)));

  constructor(snapshot: Snapshot) {
    this.text = (file) => snapshot.read(file) ?? "";
    const folders = lazy(() =>
      groupBy(
        snapshot.paths.filter((path) => path.endsWith(".go") && !isHidden(path)),
        directoryOf,
      ),
    );
    this.filesIn = lookUp(snapshot, "go files", (folder) => folders().get(folder) ?? []);
    this.#productionIn = lookUp(snapshot, "go production files", (folder) =>
      this.filesIn(folder).filter((file) => !isTestFile(file)),
    );
    this.scans = openScans(snapshot, "go", () => [...folders().values()].flat());
    const methodNames = this.scans("methods", (file) =>
      isTestFile(file) || !isOwnFile(file)
        ? []
        : Array.from(this.text(file).matchAll(METHOD), ([, name]) => name as string),
    );
    const holders = lazy(() => filesByName(methodNames()));
    this.methodHolders = lookUp(snapshot, "go method", (name) => holders().get(name) ?? []);
  }

  /** The name under which a folder is imported. */
  readonly nameOf = memoize((folder): string | undefined => {
    const built = this.#productionIn(folder).find((file) => !readBuildConstraint(this.text(file))?.ignored);
    const file = built ?? this.filesIn(folder)[0];
    return file && this.outline(file).packageName.replace(built ? "" : /_test$/, "");
  });

  /** The files that declare a name, those of production first. Of twins, the one that is built by default leads. */
  declaring(folder: string, name: string, packageName: string | undefined): string[] {
    const inPackage = (file: string): boolean => this.outline(file).packageName === packageName;
    const production = this.#productionNames(folder).get(name)?.filter(inPackage) ?? [];
    if (production.length > 0 && !name.startsWith(".")) return production;
    return production.concat(this.#testNames(folder).get(name)?.filter(inPackage) ?? []);
  }

  /** The file's text with its comments blanked. */
  readonly code = memoize((file): string => masked(this.text(file), this.outline(file).comments));

  #index(files: string[]): NameIndex {
    const index: NameIndex = new Map();
    const ranks = new Map(files.map((file) => [file, rankAmongTwins(file, this.text(file))]));
    for (const file of files.toSorted((a, b) => (ranks.get(a) as number) - (ranks.get(b) as number))) {
      for (const name of this.outline(file).names) {
        addTo(index, name, file);
        if (name.includes(".")) addTo(index, name.slice(name.indexOf(".")), file);
      }
    }
    return index;
  }
}
