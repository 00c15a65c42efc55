import type { Location, Snapshot, Unknown } from "../core/model/snapshot.js";
import { locator } from "../core/text/lines.js";
import { baseName, isForeign, isSampleInput } from "../core/text/paths.js";
import { type Document, malformed } from "../formats/document.js";
import { readIni } from "../formats/ini.js";
import { readJson } from "../formats/json.js";
import { readToml } from "../formats/toml.js";
import { readYaml } from "../formats/yaml.js";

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
    const lines = (this.snapshot.read(near.file) ?? "").split("\n");
    const content = lines.map((line) => (/^\s*(#|\/\/)/.test(line) ? " ".repeat(line.length) : line)).join("\n");
    const from = lines.slice(0, near.line - 1).reduce((sum, line) => sum + line.length + 1, 0);
    const after = content.indexOf(text, from);
    const offset = after >= 0 ? after : content.lastIndexOf(text);
    return offset < 0 ? near : locator(near.file, content)(offset);
  }

  account(): { configs: string[]; unknown: Unknown[] } {
    return { configs: [...this.used].sort(), unknown: [...this.doubts.values()] };
  }
}
