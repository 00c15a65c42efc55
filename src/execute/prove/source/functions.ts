import type { SourceFunction } from "../../../core/model/prove.js";
import type { Span } from "../../../core/model/tree.js";
import { digestOf } from "../../../engine/cache/store.js";
import { withoutComments } from "../../../languages/scan.js";
import { field, type Syntax } from "../../../languages/tree-sitter/index.js";
import { type ParsedFile, sliceOf, walk } from "./parsed.js";

export interface Outline {
  /** Outer ones first. A closure that is only handed on is part of the function around it. */
  functions: (SourceFunction & Span)[];
  /** A digest of what stands outside them. */
  rest: string;
}

const STRING_OR_SPACE = /(["'`])(?:\\.|(?!\1)[^\\\n])*\1|\s+/g;
/** `export` and a name for it: what is left of a statement that held nothing but a function. */
const EMPTY_DECLARATION = /^\s*(export\s+)?((const|let)\s+[\w$]+\s*=\s*)?\0;?\s*$/gm;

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

/** The functions of a file, without those that `isTest` lines belong to. */
export function outlineOf(parsed: ParsedFile, isTest: (line: number) => boolean): Outline {
  const { file, language, dialect, root, code, locate } = parsed;
  const bare = withoutComments(parsed.text, language);
  const found: (Span & { name: string; free: boolean; test: boolean })[] = [];
  walk(root, (node, above) => {
    if (!dialect.function.test(node.type) || !field(node, "body")) return true;
    const parent = above.at(-1) as Syntax;
    const named = nameNodeOf(node, parent);
    const nested = above.some(({ type }) => dialect.function.test(type));
    if (!named && (nested || language === "rust")) return true;
    const owner = ownerOf(parsed, node, above);
    const own = named ? lastWord(sliceOf(code, named)) : "(anonymous)";
    const test = isTest(locate(node.start).line);
    const start = field(parent, "key") && named ? named.start : node.start;
    // A new method may override another, and Go calls a new `init` by itself.
    const free = named !== undefined && !owner && own !== "init" && !field(parent, "key");
    const name = owner ? owner + (language === "rust" ? "::" : ".") + own : own;
    found.push({ start, end: node.end, name, free, test });
    return !test;
  });

  /** A stretch of some text, with a placeholder for each function in it. */
  function without(text: string, { start, end }: Span, from: number): string {
    let kept = "";
    let at = start;
    for (const inner of found.slice(from)) {
      if (inner.start >= end) break;
      if (inner.start < at) continue;
      kept += text.slice(at, inner.start) + (inner.free && from === 0 ? "\0" : inner.name);
      at = inner.end;
    }
    return kept + text.slice(at, end);
  }

  const counts = new Map<string, number>();
  const functions = found.flatMap(({ start, end, name, test }, at) => {
    if (test) return [];
    counts.set(name, (counts.get(name) ?? 0) + 1);
    const own = without(bare, { start, end }, at + 1);
    const digests = {
      digest: digestOf(without(parsed.text, { start, end }, at + 1)),
      gist: digestOf(gistOf(parsed, own)),
    };
    const key = `${file} ${name} ${counts.get(name)}`;
    return [{ ...locate(start), start, end, lastLine: locate(end - 1).line, name, key, ...digests }];
  });
  const rest = without(bare, { start: 0, end: bare.length }, 0).replace(/#\[test\]\s*/g, "");
  return { functions, rest: digestOf(gistOf(parsed, rest.replace(EMPTY_DECLARATION, ""))) };
}
