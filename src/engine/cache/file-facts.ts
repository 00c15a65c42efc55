import { lookUp, nameOfLookup } from "../../core/base/lookups.js";
import { type Reading, readInto } from "../../core/base/memo.js";
import type { TestFile } from "../../core/model/facts.js";
import type { Language, Workspace } from "../../core/model/workspace.js";
import { summaryOf } from "../../core/verdict/summary.js";
import type { LanguageOptions } from "../../languages/index.js";
import type { Cache } from "./cache.js";
import type { Results } from "./results.js";

/** The facts of one language's test files, kept from one run to the next. */
export class FileFacts {
  readonly workspace: Workspace;
  readonly #results: Results;
  readonly #settings: string;
  readonly #prefix: string;
  readonly #opening: Reading = new Set();
  readonly #holdsTests: (path: string) => boolean;

  /** `settings` holds whatever bears on facts beside the files. */
  constructor({ snapshot, results }: Cache, settings: LanguageOptions, language: Language) {
    this.#results = results;
    this.#settings = JSON.stringify(settings);
    const prefix = language.id === "javascript" && settings.parser ? settings.parser : language.id;
    this.#prefix = prefix;
    [this.workspace, this.#holdsTests] = readInto(this.#opening, () => {
      const opened = language.open(snapshot);
      // In every language these search widely and parse little.
      const workspace = {
        ...opened,
        collection: lookUp(snapshot, `${prefix} collection`, opened.collection),
        findMethod: lookUp(snapshot, `${prefix} findMethod`, opened.findMethod),
        resolve: lookUp(snapshot, `${prefix} resolve`, opened.resolve),
        role: lookUp(snapshot, `${prefix} role`, opened.role),
      };
      return [workspace, lookUp(snapshot, `${prefix} tests`, (path) => opened.testFiles([path]).length > 0)] as const;
    });
  }

  #keyOf(path: string): string {
    return `file ${this.#settings} ${path}`;
  }

  holdsTests(path: string): boolean {
    return this.#results.digestOf(nameOfLookup(`${this.#prefix} tests`, path)) === "[true]";
  }

  markOf(path: string): string | undefined {
    return this.#results.markOf(this.#keyOf(path));
  }

  recall(path: string): TestFile | undefined {
    return this.#results.recall(this.#keyOf(path));
  }

  keep(path: string, examine: () => TestFile): TestFile {
    const reading: Reading = new Set([path, this.#opening]);
    const file = readInto(reading, () => {
      this.#holdsTests(path);
      return examine();
    });
    this.#results.keep(this.#keyOf(path), file, reading, summaryOf(file));
    return file;
  }
}
