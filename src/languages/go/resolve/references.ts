import { lookUp } from "../../../core/base/lookups.js";
import { lazy, memoize } from "../../../core/base/memo.js";
import { directoryOf } from "../../../core/base/paths.js";
import type { Snapshot } from "../../../core/model/snapshot.js";
import { WORD } from "../scan/outline.js";
import { isTestFile, type Packages } from "./packages.js";

/** A declaration's own name and a method's receiver are matched first, so that only other mentions fill the group. */
const MENTION = new RegExp(
  String.raw`\bfunc(?:[ \t]*\([^()\n]*\))?[ \t]+${WORD}(?=[([])|\btype\s+${WORD}|(${WORD})`,
  "gu",
);
const TEST_MENTION = /(?<!\bfunc[ \t]+)\bTest\w*/g;

/** Which names the code mentions, apart from where it declares them. */
export class References {
  readonly #packages: Packages;
  /** For a name that starts with `Test`. */
  readonly isMentionedAnywhere: (name: string) => boolean;

  constructor(snapshot: Snapshot, packages: Packages) {
    this.#packages = packages;
    const mentions = packages.scans("test names", (file) =>
      packages.text(file).includes("Test") ? [...new Set(packages.code(file).match(TEST_MENTION))] : [],
    );
    const testNames = lazy(() => new Set(mentions().flatMap(([, names]) => names)));
    this.isMentionedAnywhere = lookUp(snapshot, "go mentions", (name) => testNames().has(name));
  }

  readonly #inFile = memoize((file): Set<string> => {
    const names = new Set<string>();
    for (const [, name] of this.#packages.code(file).matchAll(MENTION)) if (name) names.add(name);
    return names;
  });

  /** By the test files beside `file`, which are all that can see what a test file declares. */
  isMentionedBeside(file: string, name: string): boolean {
    const beside = this.#packages.filesIn(directoryOf(file)).filter(isTestFile);
    // Most names that are mentioned at all are so in their own file.
    return (
      (beside.includes(file) && this.#inFile(file).has(name)) || beside.some((other) => this.#inFile(other).has(name))
    );
  }
}
