import { withinLimits } from "../../../core/base/errors.js";
import { MAX_FILE_BYTES } from "../../../core/base/limits.js";
import { type Locator, locator } from "../../../core/base/lines.js";
import { languageOf } from "../../../core/base/paths.js";
import type { LanguageId } from "../../../core/model/snapshot.js";
import type { Span } from "../../../core/model/tree.js";
import { codeOf } from "../../../languages/scan.js";
import { field, loadGrammar, parserFor, type Syntax } from "../../../languages/tree-sitter/index.js";
import { DIALECTS, type Dialect } from "./dialects.js";

/** A file of any language, as one kind of tree. */
export interface ParsedFile {
  file: string;
  language: LanguageId;
  dialect: Dialect;
  text: string;
  /** The text with its comments and strings blanked. */
  code: string;
  root: Syntax;
  locate: Locator;
}

/** Gives undefined for a file that is too large, or does not parse. */
export type ParseFile = (file: string, text: string) => ParsedFile | undefined;

type ReadTree = (file: string, text: string) => { root: Syntax; damaged: Span[] } | undefined;

function fromEstree(node: Span & { type: string }, field?: string): Syntax {
  const children = Object.entries(node).flatMap(([key, value]) =>
    [value].flat().flatMap((child) => (typeof child?.type === "string" ? [fromEstree(child, key)] : [])),
  );
  return { type: node.type, start: node.start, end: node.end, field, children };
}

async function treeReaderOf(language: LanguageId): Promise<ReadTree> {
  if (language === "javascript") {
    const { parseWithOxc } = await import("../../../languages/javascript/source.js");
    return (file, text) => {
      const parsed = parseWithOxc(file, text);
      return "program" in parsed ? { root: fromEstree(parsed.program as never), damaged: parsed.damaged } : undefined;
    };
  }
  await loadGrammar(language);
  if (language === "rust") {
    const { mask, parse } = await import("../../../languages/rust/source.js");
    return (_, text) => parse(mask(text).code);
  }
  const read = parserFor(language, { comments: ["comment", "line_continuation"], leaves: ["string", "type"] });
  return (_, text) => read(`${text}\n`);
}

/** Loads the parsers of the languages that these files are written in. */
export async function parserOf(files: Iterable<string>): Promise<ParseFile> {
  const readers = new Map<LanguageId | undefined, ReadTree>();
  for (const language of new Set([...files].flatMap((file) => languageOf(file) ?? []))) {
    readers.set(language, await treeReaderOf(language));
  }
  return (file, text) => {
    const language = languageOf(file) as LanguageId;
    const read = text.length <= MAX_FILE_BYTES ? readers.get(language) : undefined;
    const tree = withinLimits(
      () => read?.(file, text),
      () => undefined,
    );
    if (!tree || tree.damaged.length > 0) return undefined;
    const code = codeOf(text, language);
    return { file, language, dialect: DIALECTS[language], text, code, root: tree.root, locate: locator(file, text) };
  };
}

/** The nodes that hold an offset, outermost first. */
export function pathTo(root: Syntax, offset: number): Syntax[] {
  const child = root.children.find(({ start, end }) => start <= offset && offset < end);
  return [root, ...(child ? pathTo(child, offset) : [])];
}

/** Calls `visit` with each node and those around it, outermost first, until it returns false for one. */
export function walk(node: Syntax, visit: (node: Syntax, above: Syntax[]) => unknown, above: Syntax[] = []): void {
  if (visit(node, above) === false) return;
  above.push(node);
  for (const child of node.children) walk(child, visit, above);
  above.pop();
}

/** The nodes of a kind in a subtree, outer ones first. Nothing inside a `closed` node is looked at. */
export function nodesIn(root: Syntax, kind: RegExp, closed?: RegExp): Syntax[] {
  const found: Syntax[] = [];
  walk(root, (node) => {
    if (kind.test(node.type)) found.push(node);
    return !closed?.test(node.type);
  });
  return found;
}

/** The last name of what a call calls: `total` in `shop.total(1)` and in `shop::total::<u8>(1)`. */
export function calleeOf({ code }: ParsedFile, call: Syntax): string {
  const callee = field(call, "callee") ?? field(call, "function") ?? call;
  const named = callee.type === "generic_function" ? (field(callee, "function") as Syntax) : callee;
  return /[\p{L}\d_$]*$/u.exec(sliceOf(code, named))?.[0] as string;
}

export function sliceOf(text: string, { start, end }: Span): string {
  return text.slice(start, end);
}
