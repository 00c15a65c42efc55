import { createRequire } from "node:module";
import type * as Yaml from "yaml";
import { locator } from "../../core/base/lines.js";
import { type Document, type KeyPath, malformed } from "./document.js";

/** Counted with aliases written out, since that is what whoever walks the data pays for. */
const MAX_VALUES = 1_000_000;

/** GitLab's `!reference [a, b]` is read as `{ "!reference": ["a", "b"] }`. */
export const REFERENCE = "!reference";

/** Takes anchors and `<<`. A repeated key keeps its last value. Of several documents, the last with content is read. */
export function readYaml(file: string, text: string): Document {
  const yaml: typeof Yaml = createRequire(import.meta.url)("yaml");
  const at = locator(file, text);
  const documents = yaml.parseAllDocuments(text, { uniqueKeys: false, prettyErrors: false, logLevel: "silent" });
  const [error] = documents.flatMap((document) => document.errors);
  if (error) return malformed(file, at(error.pos[0]).line, `not valid YAML: ${error.message.split("\n")[0]}`);
  const root = documents.findLast(({ contents }) => yaml.isCollection(contents))?.contents;
  const reader = new Reader(yaml);
  try {
    const data = reader.read(root) ?? {};
    return { file, data, locate: (path) => at(reader.offsetOf(data, path)) };
  } catch (refusal) {
    if (!(refusal instanceof Refusal)) throw refusal;
    return malformed(file, at(refusal.offset).line, `not valid YAML: ${refusal.message}`);
  }
}

class Refusal extends Error {
  constructor(
    message: string,
    readonly offset: number,
  ) {
    super(message);
  }
}

/** One pass, where the library's own conversion searches the document again for each alias and keeps no positions. */
class Reader {
  private readonly anchors = new Map<string, { value: unknown; size: number }>();
  private readonly offsets = new Map<unknown, Map<string, number>>();
  private size = 0;

  constructor(private readonly yaml: typeof Yaml) {}

  read(node: Yaml.ParsedNode | null | undefined): unknown {
    if (!node) return null;
    if (this.yaml.isAlias(node)) return this.follow(node);
    const before = this.size++;
    const value = this.yaml.isMap(node) ? this.table(node) : this.yaml.isSeq(node) ? this.list(node) : node.value;
    if (node.anchor) this.anchors.set(node.anchor, { value, size: this.size - before });
    return value;
  }

  offsetOf(data: unknown, path: KeyPath): number {
    let value = data;
    let offset = 0;
    for (const key of path) {
      const found = this.offsets.get(value)?.get(String(key));
      if (found === undefined) break;
      offset = found;
      value = (value as Record<string, unknown>)[key];
    }
    return offset;
  }

  private follow(alias: Yaml.Alias.Parsed): unknown {
    const anchor = this.anchors.get(alias.source);
    if (!anchor) throw new Refusal(`no anchor named ${alias.source} is defined before this alias`, alias.range[0]);
    this.size += anchor.size;
    if (this.size > MAX_VALUES) throw new Refusal("its aliases expand to over a million values", alias.range[0]);
    return anchor.value;
  }

  private list(node: Yaml.YAMLSeq.Parsed): unknown {
    const list = node.items.map((item) => this.read(item));
    this.offsets.set(list, new Map(node.items.map((item, index) => [String(index), item.range[0]])));
    return node.tag === REFERENCE ? { [REFERENCE]: list } : list;
  }

  private table(node: Yaml.YAMLMap.Parsed): unknown {
    const values = new Map<string, unknown>();
    const offsets = new Map<string, number>();
    for (const pair of node.items) {
      const key = this.read(pair.key);
      const value = this.read(pair.value);
      if (key === "<<") {
        for (const parent of [value].flat()) {
          for (const [name, offset] of this.offsets.get(parent) ?? []) {
            if (values.has(name)) continue;
            values.set(name, (parent as Record<string, unknown>)[name]);
            offsets.set(name, offset);
          }
        }
      } else if (typeof key !== "object") {
        const place = pair.value && !this.yaml.isCollection(pair.value) ? pair.value : pair.key;
        values.set(String(key), value);
        offsets.set(String(key), place.range[0]);
      }
    }
    const table = Object.fromEntries(values);
    this.offsets.set(table, offsets);
    return table;
  }
}
