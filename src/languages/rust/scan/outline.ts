import { MAX_NESTING } from "../../../core/base/limits.js";
import type { Span } from "../../../core/model/tree.js";
import { type Attribute, attributesBefore, attributesWithin } from "./attributes.js";
import { firstString, inside, type Source, slice } from "./mask.js";

/** A `mod`, or a macro that brings files in. */
export interface ModuleItem {
  form: "inline" | "file" | "include" | "folder";
  /** The module's name, or the path that the macro is given. */
  name: string;
  attributes: Attribute[];
  parent?: ModuleItem;
  body: Span;
}

/** How a file is divided into modules, found without parsing. */
export interface Outline {
  attributes: Attribute[];
  items: ModuleItem[];
  /** It brings in files whose names are computed. */
  computed: boolean;
}

const ITEM =
  /\b(?:pub\s*(?:\([^()]*\)\s*)?)?mod\s+(?:r#)?([$\p{ID_Continue}]+)\s*([;{])|\b(include|automod::dir)!\s*[({[]/gu;

export function outline(source: Source): Outline {
  const { code } = source;
  const result: Outline = {
    attributes: attributesWithin(source, { start: 0, end: code.length }),
    items: [],
    computed: false,
  };
  const open: ModuleItem[] = [];
  for (const found of code.matchAll(ITEM)) {
    while (open.length > 0 && (open.at(-1) as ModuleItem).body.end < found.index) open.pop();
    if (open.length > MAX_NESTING) return { ...result, computed: true };
    const [written, name = "", ending, macro] = found;
    const last = found.index + written.length - 1;
    const body = ending === ";" ? { start: last, end: last } : inside(code, last);
    const attributes = attributesBefore(source, found.index);
    const item: ModuleItem = { form: "file", name, attributes, parent: open.at(-1), body };
    if (macro) {
      item.form = macro === "include" ? "include" : "folder";
      item.name = firstString(source, body) ?? "";
      if (slice(code, body).includes("!")) {
        // A file in OUT_DIR is generated; only a build script that lists files could name one of the package's own.
        result.computed ||= item.name !== "OUT_DIR";
        continue;
      }
    } else if (ending === "{") {
      item.form = "inline";
      attributes.push(...attributesWithin(source, body));
      open.push(item);
    } else if (name.startsWith("$")) result.computed = true;
    result.items.push(item);
  }
  return result;
}

/** The id of a module declared inline: `src/lib.rs#tests`, then `src/lib.rs#tests::edges`. */
export function childId(parent: string, name: string): string {
  return `${parent}${parent.includes(".rs#") ? "::" : "#"}${name}`;
}

export function fileOf(id: string): string {
  const at = id.indexOf(".rs#");
  return at < 0 ? id : id.slice(0, at + 3);
}

/** The module around an inline one. */
export function enclosingId(id: string): string | undefined {
  const file = fileOf(id);
  if (file === id) return undefined;
  const at = id.lastIndexOf("::");
  return at > file.length ? id.slice(0, at) : file;
}

export function idOf(file: string, item: ModuleItem | undefined): string {
  return item ? childId(idOf(file, item.parent), item.name) : file;
}

/** The item and the inline modules around it, outermost first. */
export function chainOf(item: ModuleItem | undefined): ModuleItem[] {
  return item ? [...chainOf(item.parent), item] : [];
}

/** The innermost inline module that holds an offset. */
export function moduleAt({ items }: Outline, offset: number): ModuleItem | undefined {
  return items.findLast(({ form, body }) => form === "inline" && body.start <= offset && offset < body.end);
}
