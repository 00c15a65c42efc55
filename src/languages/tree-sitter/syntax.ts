import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Language, Parser, type Tree, type TreeCursor } from "web-tree-sitter";
import { MAX_NESTING } from "../../core/limits.js";
import type { Span } from "../../core/model/tree.js";
import { lazy, memoize } from "../../core/text/memo.js";

/** A tree-sitter node as plain data. Keywords and punctuation are left out unless they fill a field. */
export interface Syntax extends Span {
  type: string;
  field: string | undefined;
  children: Syntax[];
}

export interface Parsed {
  root: Syntax;
  comments: Span[];
  damaged: Span[];
}

export interface Grammar {
  language: "go" | "python" | "rust";
  comments: string[];
  /** Types that are never entered: names, numbers, and whatever no rule needs. */
  leaves: string[];
  /** Anonymous tokens to keep although they fill no field. */
  tokens?: string[];
}

export class TooDeep extends Error {
  constructor() {
    super(`it is nested more than ${MAX_NESTING} levels deep`);
  }
}

interface Kind {
  type: string;
  kept: boolean;
  leaf: boolean;
  comment: boolean;
}

/** Tells the reader to keep a node but not its children. */
export type Prune = (node: Syntax, parent: Syntax) => boolean;

const NO_CHILDREN: Syntax[] = [];

// The WebAssembly build: the native one needs a compiler wherever its prebuilt binary does not load, as on Debian 12.
const initialise = lazy(() => Parser.init());
const parsers = new Map<string, Parser>();

/** Must have ended before the language's reader is used. */
export const loadGrammar = memoize(async (name): Promise<void> => {
  await initialise();
  const file = createRequire(import.meta.url).resolve(`tree-sitter-${name}/tree-sitter-${name}.wasm`);
  parsers.set(name, new Parser().setLanguage(await Language.load(readFileSync(file))));
});

/** Returns a function that parses text in one cursor pass, and throws `TooDeep` past the nesting limit. */
export function syntaxReader(grammar: Grammar): (text: string, prune?: Prune) => Parsed {
  // Every cursor access is a call into WebAssembly, so names are fetched once for each id.
  const kinds = new Map<number, Kind>();
  const fields: string[] = [];

  function kindAt(cursor: TreeCursor): Kind {
    const id = cursor.nodeTypeId;
    let kind = kinds.get(id);
    if (!kind) {
      const type = cursor.nodeType;
      const named = cursor.nodeIsNamed;
      kind = {
        type,
        kept: named || (grammar.tokens?.includes(type) ?? false),
        leaf: !named || grammar.leaves.includes(type),
        comment: grammar.comments.includes(type),
      };
      kinds.set(id, kind);
    }
    return kind;
  }

  return (text, prune) => {
    const tree = parsers.get(grammar.language)?.parse(text) as Tree;
    const cursor = tree.walk();
    const broken = tree.rootNode.hasError;
    const comments: Span[] = [];
    const damaged: Span[] = [];

    function readChildren(parent: Syntax, depth: number): void {
      if (depth > MAX_NESTING) throw new TooDeep();
      if (!cursor.gotoFirstChild()) return;
      parent.children = [];
      do {
        const kind = kindAt(cursor);
        if (broken && (kind.type === "ERROR" || cursor.nodeIsMissing)) {
          damaged.push({ start: cursor.startIndex, end: cursor.endIndex });
        }
        if (kind.comment) {
          comments.push({ start: cursor.startIndex, end: cursor.endIndex });
          continue;
        }
        const fieldId = cursor.currentFieldId;
        if (!kind.kept && !fieldId) continue;
        if (fieldId) fields[fieldId] ??= cursor.currentFieldName as string;
        const node: Syntax = {
          type: kind.type,
          field: fields[fieldId],
          start: cursor.startIndex,
          end: cursor.endIndex,
          children: NO_CHILDREN,
        };
        parent.children.push(node);
        if (!kind.leaf && !prune?.(node, parent)) readChildren(node, depth + 1);
      } while (cursor.gotoNextSibling());
      cursor.gotoParent();
    }

    const root: Syntax = { type: cursor.nodeType, field: undefined, start: 0, end: text.length, children: NO_CHILDREN };
    if (root.type === "ERROR") damaged.push({ start: 0, end: text.length });
    try {
      readChildren(root, 0);
    } finally {
      cursor.delete();
      tree.delete();
    }
    return { root, comments, damaged };
  };
}

export function field(node: Syntax, name: string): Syntax | undefined {
  for (const child of node.children) if (child.field === name) return child;
  return undefined;
}
