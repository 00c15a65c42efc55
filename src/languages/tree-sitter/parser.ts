import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Language, Parser, type Tree } from "web-tree-sitter";
import { PastLimit } from "../../core/base/errors.js";
import { lazy, memoize } from "../../core/base/memo.js";
import type { Span } from "../../core/model/tree.js";
import { type Cut, excerptOf } from "./excerpt.js";
import type { Parsed, Syntax } from "./syntax.js";
import { TreeReader, type Vocabulary } from "./tree-reader.js";

export interface ParseOptions {
  cuts?: Cut[];
  /** Where the text stands in its file. It is added to every offset. */
  offset?: number;
}

/** Throws `PastLimit` for text that is past a limit. */
export type Parse = (text: string, options?: ParseOptions) => Parsed;

const CHUNK = 4096;
/** How many times over the lexer may read the text. An unclosed string or comment sends it to the end again and again. */
const MAX_READINGS = 20;
/** In hundreds of the parser's steps. Recovery from an error costs more with each token that it passes over. */
const MAX_RECOVERY = 100;

type GrammarName = "go" | "python" | "rust";

// The WebAssembly build: the native one needs a compiler wherever its prebuilt binary does not load, as on Debian 12.
const initialise = lazy(async () => {
  const wasmMemory = new WebAssembly.Memory({ initial: 512, maximum: 32768 });
  await Parser.init({ wasmMemory });
  return wasmMemory;
});
const grammars = new Map<string, { memory: WebAssembly.Memory; language: Language }>();

/** Must have ended before the language's parser is used. */
export const loadGrammar = memoize(async (name): Promise<Language> => {
  const memory = await initialise();
  const file = createRequire(import.meta.url).resolve(`tree-sitter-${name}/tree-sitter-${name}.wasm`);
  const language = await Language.load(readFileSync(file));
  grammars.set(name, { memory, language });
  return language;
});

/** The limits count work, not time, so that every machine refuses the same files. */
function parseWithinLimits(parser: Parser, text: string): Tree {
  let chunksLeft = MAX_READINGS * (text.length / CHUNK + 100);
  let recoveryLeft = MAX_RECOVERY;
  const tree = parser.parse((index) => (--chunksLeft < 0 ? "" : text.slice(index, index + CHUNK)), null, {
    progressCallback: ({ hasError }) => hasError && --recoveryLeft < 0,
  });
  if (tree && chunksLeft >= 0) return tree;
  tree?.delete();
  parser.reset();
  throw new PastLimit("it has too many syntax errors");
}

function move(node: Span & { children?: Syntax[] }, by: number): void {
  node.start += by;
  node.end += by;
  for (const child of node.children ?? []) move(child, by);
}

export function parserFor(name: GrammarName, vocabulary: Vocabulary): Parse {
  const open = lazy(() => {
    const grammar = grammars.get(name);
    if (!grammar) throw new Error(`The ${name} grammar has not been loaded.`);
    const { memory, language } = grammar;
    return { parser: new Parser().setLanguage(language), reader: new TreeReader(memory, language, vocabulary) };
  });

  return (text, { cuts = [], offset = 0 } = {}) => {
    const { parser, reader } = open();
    const excerpt = excerptOf(text, cuts);
    const tree = parseWithinLimits(parser, excerpt.text);
    try {
      const parsed = reader.read(tree, excerpt, { start: 0, end: text.length });
      if (offset !== 0) for (const part of [parsed.root, ...parsed.comments, ...parsed.damaged]) move(part, offset);
      return parsed;
    } finally {
      tree.delete();
    }
  };
}
