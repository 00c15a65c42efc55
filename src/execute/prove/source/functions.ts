import { firstWhere } from "../../../core/base/order.js";
import type { SourceFunction } from "../../../core/model/prove.js";
import type { LanguageId } from "../../../core/model/snapshot.js";
import type { Span } from "../../../core/model/tree.js";
import { digestOf } from "../../../engine/cache/store.js";
import { withoutComments } from "../../../languages/scan.js";
import { field, type Syntax } from "../../../languages/tree-sitter/index.js";
import { type Item, readItems } from "../../runners/rust/items.js";
import { type ParsedFile, sliceOf, walk } from "./parsed.js";

export interface Outline {
  language: LanguageId;
  /** Outer ones first. A closure that is only handed on is part of the function around it. */
  functions: (SourceFunction & Span)[];
  /** A digest of what stands outside them. */
  rest: string;
  /** The names that the top level gives a value, each with a digest of its statement. */
  constants: [name: string, gist: string][];
  /** A digest of the tests that Rust keeps beside the code, and their first and last lines. */
  tests: string;
  testLines: [number, number][];
}

const STRING_OR_SPACE = /(["'`])(?:\\.|(?!\1)[^\\\n])*\1|\s+/g;
/** `export` and a name for it: what is left of a statement that held nothing but a function. */
const EMPTY_DECLARATION = /^[ \t]*(export\s+)?((const|let)\s+[\w$]+\s*=\s*)?\0;?[ \t]*$/gm;
const ASSIGNED =
  /(?:^|\b(?:const|let|var|static|mut)[ \t])[ \t]*(?!(?:export|pub|const|let|var|static|mut|type)\b)([\p{L}_$][\p{L}\d_$]*)[^=\n(]*=(?![=>])/gmu;

/** Code without its layout. Strings stay as they are. */
export function withoutLayout(code: string): string {
  return code.replace(STRING_OR_SPACE, (found, quote) => (quote ? found : ""));
}

function gistOf({ language }: ParsedFile, code: string): string {
  if (language !== "python") return withoutLayout(code).replace(/[,;](?=[)\]}])/g, "");
  // Indentation has a meaning, but not within brackets.
  const lines = code.split(/(?<![([{,]\s*)\n(?!\s*[)\]}])/);
  const indented = lines.map((line) => (line.trim() ? `${line.search(/\S/)}${withoutLayout(line)}\n` : ""));
  return indented.join("").replace(/,(?=[)\]}])/g, "");
}

function lastWord(code: string): string {
  return /[\p{L}\d_$#]+(?=\P{L}*$)/u.exec(code.replace(/[<[:].*/s, ""))?.[0] ?? "";
}

/** The node that names a function: its own, or that of the variable or field which holds it. */
function nameNodeOf(node: Syntax, parent: Syntax): Syntax | undefined {
  const given = /^(value|init|right)$/.test(node.field ?? "") && ["key", "id", "left"].map((key) => field(parent, key));
  return field(node, "name") ?? field(node, "id") ?? (given ? given.find(Boolean) : undefined);
}

function ownerOf({ dialect, code }: ParsedFile, node: Syntax, above: Syntax[]): string | undefined {
  const receiver = field(node, "receiver")?.children[0];
  const owner = receiver ?? above.findLast(({ type }) => dialect.owner.test(type) || dialect.function.test(type));
  const name = owner && !dialect.function.test(owner.type) && ["type", "id", "name"].map((key) => field(owner, key));
  const found = name ? name.find(Boolean) : undefined;
  return found && lastWord(sliceOf(code, found).replace(/.*::/s, ""));
}

function testsAmong(items: Item[]): Span[] {
  return items.flatMap(({ node, attributes, forTests, members }) =>
    forTests ? [{ start: attributes[0]?.start ?? node.start, end: node.end }] : testsAmong(members),
  );
}

/** The functions of a production file. */
export function outlineOf(parsed: ParsedFile): Outline {
  const { file, language, dialect, root, code, locate } = parsed;
  const tests = language === "rust" ? testsAmong(readItems(parsed.text).items) : [];
  const blank = (text: string, { start, end }: Span): string =>
    text.slice(0, start) + " ".repeat(end - start) + text.slice(end);
  const bare = tests.reduce(blank, withoutComments(parsed.text, language));
  const found: (Span & { name: string; free: boolean })[] = [];
  walk(root, (node, above) => {
    if (tests.some(({ start, end }) => start <= node.start && node.end <= end)) return false;
    if (!dialect.function.test(node.type) || !field(node, "body")) return true;
    const parent = above.at(-1) as Syntax;
    const named = nameNodeOf(node, parent);
    const nested = above.some(({ type }) => dialect.function.test(type));
    if (!named && (nested || language === "rust")) return true;
    const owner = ownerOf(parsed, node, above);
    const own = named ? lastWord(sliceOf(code, named)) : "(anonymous)";
    const start = field(parent, "key") && named ? named.start : node.start;
    // A new method may override another, and Go calls a new `init` by itself.
    const free = named !== undefined && !owner && own !== "init" && !field(parent, "key");
    const name = owner ? owner + (language === "rust" ? "::" : ".") + own : own;
    found.push({ start, end: node.end, name, free });
    return true;
  });
  found.sort((a, b) => a.start - b.start || b.end - a.end);

  /** A stretch of some text, with a placeholder for each function in it. */
  function without(text: string, { start, end }: Span, from: number): string {
    let kept = "";
    let at = start;
    const after = (offset: number): number => firstWhere(found, (each) => each.start >= offset);
    for (const inner of found.slice(Math.max(from, after(start)), after(end))) {
      if (inner.start < at) continue;
      kept += text.slice(at, inner.start) + (inner.free && from === 0 ? "\0" : inner.name);
      at = inner.end;
    }
    return kept + text.slice(at, end);
  }

  const counts = new Map<string, number>();
  const functions = found.map(({ start, end, name }, at) => {
    counts.set(name, (counts.get(name) ?? 0) + 1);
    const digest = digestOf(without(parsed.text, { start, end }, at + 1));
    const gist = digestOf(gistOf(parsed, without(bare, { start, end }, at + 1)));
    const { line: lastLine, column: lastColumn } = locate(end - 1);
    return {
      ...locate(start),
      start,
      end,
      lastLine,
      lastColumn,
      name,
      key: `${file} ${name} ${counts.get(name)}`,
      digest,
      gist,
    };
  });
  const outside = (span: Span): string => without(bare, span, 0).replace(EMPTY_DECLARATION, "");
  const constants = root.children.flatMap((statement) => {
    const text = outside(statement);
    const gist = digestOf(gistOf(parsed, text));
    return [...text.matchAll(ASSIGNED)].map(([, name]): [string, string] => [name as string, gist]);
  });
  return {
    language,
    functions,
    rest: digestOf(gistOf(parsed, outside({ start: 0, end: bare.length }))),
    constants,
    tests: digestOf(tests.map((span) => sliceOf(parsed.text, span)).join()),
    testLines: tests.map(({ start, end }) => [locate(start).line, locate(end - 1).line]),
  };
}
