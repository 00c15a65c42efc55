import { isForeign, isSampleInput } from "../core/base/file-kinds.js";
import { locator } from "../core/base/lines.js";
import { memoize } from "../core/base/memo.js";
import { baseName } from "../core/base/paths.js";
import type { Location, Snapshot, Unknown } from "../core/model/snapshot.js";
import { type Document, malformed } from "../repo/formats/document.js";
import { readIni } from "../repo/formats/ini.js";
import { readJson } from "../repo/formats/json.js";
import { readToml } from "../repo/formats/toml.js";
import { readYaml } from "../repo/formats/yaml.js";

function readerOf(file: string): (file: string, text: string) => Document {
  if (file.endsWith(".toml")) return readToml;
  if (/\.ya?ml$/.test(file)) return readYaml;
  return /(\.json|nycrc|c8rc)$/.test(file) ? readJson : readIni;
}

/** Opens configuration files once, and keeps account of which were read and what could not be. */
export class ConfigFiles {
  private readonly documents = new Map<string, Document>();
  private readonly doubts = new Map<string, Unknown>();
  private readonly used = new Set<string>();

  /** A file's text with its comment lines blanked, and where each line starts. */
  private readonly searchable = memoize((file) => {
    const content = (this.snapshot.read(file) ?? "").replace(/^[ \t]*(#|\/\/).*/gm, (line) => " ".repeat(line.length));
    const starts = [0, ...[...content.matchAll(/\n/g)].map(({ index }) => index + 1)];
    return { content, starts, at: locator(file, content) };
  });

  constructor(readonly snapshot: Snapshot) {}

  /** The repository's own files of such a name, outside project templates. */
  named(name: RegExp): string[] {
    return this.snapshot.paths.filter(
      (path) => name.test(baseName(path)) && !isForeign(path) && !isSampleInput(path) && !path.includes("{{"),
    );
  }

  /** A cheap look before parsing. A file that cannot be read may hold anything. */
  mentions(file: string, pattern: RegExp): boolean {
    const text = this.snapshot.read(file);
    return text === undefined ? this.snapshot.has(file) : pattern.test(text);
  }

  open(file: string, read = readerOf(file)): Document {
    let document = this.documents.get(file);
    if (!document) {
      const text = this.snapshot.read(file);
      document = text === undefined ? malformed(file, 1, this.snapshot.whyUnreadable(file)) : read(file, text);
      const { locate } = document;
      const located = memoize((path) => locate(JSON.parse(path)));
      document = { ...document, locate: (path) => located(JSON.stringify(path)) };
      this.documents.set(file, document);
      this.count(file);
      if (document.problem) this.doubt(document.problem, document.problem.reason);
    }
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
