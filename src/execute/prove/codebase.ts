import { readFileSync } from "node:fs";
import { join } from "node:path";
import { withinLimits } from "../../core/base/errors.js";
import { memoize } from "../../core/base/memo.js";
import { languageOf } from "../../core/base/paths.js";
import type { SourceFunction } from "../../core/model/prove.js";
import type { Location } from "../../core/model/snapshot.js";
import { digestOf, type Store } from "../../engine/cache/store.js";
import { normalise } from "../../repo/snapshot/memory.js";
import type { Tree } from "../runners/copy-tree.js";
import { type Outline, outlineOf } from "./source/functions.js";
import { type ParsedFile, type ParseFile, parserOf } from "./source/parsed.js";

/** Texts that stand in for files of the project. Undefined: the file is not there. */
export type Overlay = Map<string, string | undefined>;

export interface CodebaseOptions {
  root: string;
  tree: Tree;
  isProduction(path: string): boolean;
  overlay?: Overlay;
  store?: Store;
}

function holds(found: SourceFunction, { line, column }: Location): boolean {
  const afterStart = line > found.line || (line === found.line && column >= found.column);
  return afterStart && (line < found.lastLine || (line === found.lastLine && column <= found.lastColumn));
}

/** One state of the project, as files and as the functions of its production code. */
export class Codebase {
  readonly files: string[];
  /** The production files that are in a language which we read. */
  readonly sources: string[];
  readonly text = memoize((file) => normalise(this.bytes(file).toString()));
  private readonly outlines = new Map<string, Outline | undefined>();
  private readonly byKey = new Map<string, SourceFunction>();
  private parseFile?: ParseFile;

  constructor(readonly options: CodebaseOptions) {
    const { tree, overlay = new Map(), isProduction } = options;
    const isThere = (file: string): boolean => !overlay.has(file) || overlay.get(file) !== undefined;
    this.files = [...new Set([...tree.files, ...overlay.keys()])].filter(isThere).sort();
    this.sources = this.files.filter((file) => languageOf(file) && isProduction(file));
  }

  /** Empty if the file is not there. */
  bytes(file: string): Buffer {
    const { root, overlay } = this.options;
    try {
      return overlay?.has(file) ? Buffer.from(overlay.get(file) ?? "") : readFileSync(join(root, file));
    } catch {
      return Buffer.alloc(0);
    }
  }

  async loadParsers(): Promise<void> {
    this.parseFile ??= await parserOf(this.sources);
  }

  /** After `loadParsers`. */
  parse(file: string): ParsedFile | undefined {
    return this.parseFile?.(file, this.text(file));
  }

  /** Reads every outline, and loads a parser only if one of them is not in the cache. */
  async outlineAll(): Promise<void> {
    if (this.sources.some((file) => !this.recall(file))) await this.loadParsers();
    for (const file of this.sources) this.outline(file);
  }

  /** After `loadParsers` or `outlineAll`. Undefined for a file that is no production code, or does not parse. */
  outline(file: string): Outline | undefined {
    if (!languageOf(file) || !this.options.isProduction(file)) return undefined;
    if (!this.recall(file)) {
      const parsed = this.parse(file);
      const outline = withinLimits(
        () => parsed && outlineOf(parsed),
        () => undefined,
      );
      this.options.store?.put(this.entryOf(file), JSON.stringify({ outline }));
      this.keep(file, outline);
    }
    return this.outlines.get(file);
  }

  /** The innermost function around a place. */
  functionAt(place: Location): SourceFunction | undefined {
    return this.outline(place.file)?.functions.findLast((found) => holds(found, place));
  }

  /** Among the files that have been outlined. */
  functionNamed(key: string): SourceFunction | undefined {
    return this.byKey.get(key);
  }

  private entryOf(file: string): string {
    return `outline ${file} ${digestOf(this.text(file))}`;
  }

  private recall(file: string): boolean {
    const stored = this.outlines.has(file) ? undefined : this.options.store?.get(this.entryOf(file));
    if (stored) this.keep(file, JSON.parse(stored).outline);
    return this.outlines.has(file);
  }

  private keep(file: string, outline: Outline | undefined): void {
    this.outlines.set(file, outline);
    for (const found of outline?.functions ?? []) this.byKey.set(found.key, found);
  }
}
