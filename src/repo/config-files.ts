import { lineStartsOf, locator, withoutCommentLines } from "../core/base/lines.js";
import { memoize, perObject } from "../core/base/memo.js";
import type { Location, Snapshot, Unknown } from "../core/model/snapshot.js";
import { type Document, malformed } from "./formats/document.js";
import { readIni } from "./formats/ini.js";
import { readJson } from "./formats/json.js";
import { readToml } from "./formats/toml.js";
import { readYaml } from "./formats/yaml.js";
import { ownFilesNamed } from "./searches.js";

type Reader = (file: string, text: string) => Document;

const FORMATS: [RegExp, Reader][] = [
  [/\.toml$/, readToml],
  [/\.ya?ml$/, readYaml],
  [/\.(jsonc?|nycrc|c8rc)$/, readJson],
  [/\.(ini|cfg)$/, readIni],
];

const readersOf = perObject<Snapshot, (read: Reader) => (file: string) => Document>();

function opener(snapshot: Snapshot, read: Reader): (file: string) => Document {
  return memoize((file) => {
    const text = snapshot.read(file);
    const document = text === undefined ? malformed(file, 1, snapshot.whyUnreadable(file)) : read(file, text);
    const located = memoize((path) => document.locate(JSON.parse(path)));
    return { ...document, locate: (path) => located(JSON.stringify(path)) };
  });
}

/**
 * Reads and parses a configuration file, once for all who ask. `other` reads one whose name does not tell its format.
 * A file that cannot be read or parsed has a `problem`.
 */
export function documentOf(snapshot: Snapshot, file: string, other: Reader = readIni): Document {
  const openerOf = readersOf(snapshot, () => {
    const openers = perObject<Reader, (file: string) => Document>();
    return (read) => openers(read, () => opener(snapshot, read));
  });
  return openerOf(FORMATS.find(([name]) => name.test(file))?.[1] ?? other)(file);
}

/** A cheap look before parsing. A file that cannot be read may hold anything. */
export function mayMention(snapshot: Snapshot, file: string, pattern: RegExp): boolean {
  if (!snapshot.has(file)) return false;
  const text = snapshot.read(file);
  return text === undefined || pattern.test(text);
}

/** Keeps account of which configuration files were examined, and what could not be. */
export class ConfigFiles {
  private readonly doubts = new Map<string, Unknown>();
  private readonly used = new Set<string>();

  /** A file's text with its comment lines blanked, and where each line starts. */
  private readonly searchable = memoize((file) => {
    const content = withoutCommentLines(this.snapshot.read(file) ?? "");
    return { content, starts: lineStartsOf(content), at: locator(file, content) };
  });

  constructor(readonly snapshot: Snapshot) {}

  /** The repository's own files of such a name, outside project templates. */
  named(name: RegExp): string[] {
    return ownFilesNamed(this.snapshot, name).filter((path) => !path.includes("{{"));
  }

  mentions(file: string, pattern: RegExp): boolean {
    return mayMention(this.snapshot, file, pattern);
  }

  open(file: string, other?: Reader): Document {
    const document = documentOf(this.snapshot, file, other);
    this.count(file);
    if (document.problem) this.doubt(document.problem, document.problem.reason);
    return document;
  }

  count(file: string): void {
    this.used.add(file);
  }

  doubt({ file, line }: { file: string; line: number }, reason: string): void {
    this.doubts.set(`${file}:${line}:${reason}`, { file, line, reason });
  }

  /** Where `text` stands, at or after `near`; else anywhere in that file, as a variable's value does; else `near`. */
  find(text: string, near: Location): Location {
    const { content, starts, at } = this.searchable(near.file);
    const from = starts[near.line - 1] ?? 0;
    const after = content.indexOf(text, from);
    const offset = after >= 0 ? after : content.lastIndexOf(text);
    return offset < 0 ? near : at(offset);
  }

  account(): { configs: string[]; unknown: Unknown[] } {
    return { configs: [...this.used].sort(), unknown: [...this.doubts.values()] };
  }
}
