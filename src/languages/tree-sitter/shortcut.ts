import type { Span } from "../../core/model/tree.js";
import type { Cut } from "./excerpt.js";
import { type Syntax, syntax } from "./syntax.js";

/**
 * Most of a test file is plain statements: names, literals, calls and tables. A shortcut reads those several times
 * faster than tree-sitter does, to the same nodes, and leaves a stand-in for each run of them. It declines whatever
 * else it meets. The parser still reads the structure, and reads the whole text if a stand-in is not where a statement
 * may be, or if there is any syntax error.
 */

interface Lexicon {
  /** Sticky. Matches a comment that may stand inside a statement. */
  comment?: RegExp;
  /** Where a line may end without ending the statement. */
  breaks: "anywhere" | "in brackets" | "before an operand";
  /** Sticky. Matches a binary operator. */
  operator: RegExp;
  /** Binary operators, apart by commas, the loosest first. */
  levels: string[];
}

/** Beyond these the parser takes over, and with it the limit on nesting. */
const MAX_DEPTH = 24;
const MAX_LINKS = 40;

export function inField(field: string, node: Syntax): Syntax {
  node.field = field;
  return node;
}

/** A node that is made of two others, each in its field. */
export function pair(type: string, leftField: string, left: Syntax, rightField: string, right: Syntax): Syntax {
  return syntax(type, left.start, right.end, [inField(leftField, left), inField(rightField, right)]);
}

export abstract class Shortcut {
  protected text = "";
  protected at = 0;
  #brackets = 0;
  #depth = 0;
  #cuts: Cut[] = [];
  #comments: Span[] = [];
  /** The caller's own cuts that lie ahead, the next one last. */
  #hidden: Cut[] = [];
  readonly #lexicon: Lexicon;
  readonly #operators = new Map<string, { type: string; level: number }>();

  constructor(lexicon: Lexicon) {
    this.#lexicon = lexicon;
    for (const [level, operators] of lexicon.levels.entries()) {
      for (const type of operators.split(",")) this.#operators.set(type, { type, level });
    }
  }

  /** Walks the text, and calls `cut` wherever a statement may start. */
  protected abstract walk(): void;
  /** A literal, a name, something in brackets, or a prefix operator with its operand. */
  protected abstract operand(first: string): Syntax | undefined;
  /** The operand with one more call, member or index; itself if none follows. */
  protected abstract suffixed(operand: Syntax, next: string): Syntax | undefined;
  /** What stands between the commas of a list of that type. */
  protected abstract element(list: string): Syntax | undefined;

  protected binary(left: Syntax, operator: Syntax, right: Syntax): Syntax | undefined {
    const children = [inField("left", left), inField("operator", operator), inField("right", right)];
    return syntax("binary_expression", left.start, right.end, children);
  }

  /** Gives the caller's cuts among its own, and the comments that lie in its own. */
  scan(text: string, hidden: Cut[]): { cuts: Cut[]; comments: Span[] } {
    this.text = text;
    this.at = 0;
    this.#cuts = [];
    this.#comments = [];
    this.#hidden = hidden.toReversed();
    this.walk();
    return { cuts: this.#cuts, comments: this.#comments };
  }

  /** Passes over the caller's cuts that have been reached, and says whether any text is left. */
  protected goesOn(): boolean {
    const hidden = this.#hidden;
    while (hidden.length > 0 && (hidden[hidden.length - 1] as Cut).start <= this.at) {
      const cut = hidden.pop() as Cut;
      if (cut.start >= (this.#cuts.at(-1)?.end ?? 0)) this.#cuts.push(cut);
      this.at = Math.max(this.at, cut.end);
    }
    return this.at < this.text.length;
  }

  /** Reads nodes for as long as `read` gives them, and puts a stand-in in their place. Says whether there were any. */
  protected cut(standIn: string, over: string, read: (index: number) => Syntax | undefined): boolean {
    const nodes: Syntax[] = [];
    let end = this.at;
    this.#brackets = 0;
    this.#depth = 0;
    for (let node = read(0); node; node = read(nodes.length)) {
      nodes.push(node);
      end = node.end;
    }
    const comments = this.#comments;
    const start = nodes[0]?.start ?? end;
    while (comments.length > 0 && (comments[comments.length - 1] as Span).start >= end) comments.pop();
    this.at = end;
    if (nodes.length > 0) this.#cuts.push({ start, end, standIn, graft: { over, nodes } });
    return nodes.length > 0;
  }

  /** Moves past a match of a sticky pattern. */
  protected take(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    if (!pattern.test(this.text)) return false;
    this.at = pattern.lastIndex;
    return true;
  }

  protected token(type: string, pattern: RegExp): Syntax | undefined {
    const start = this.at;
    return this.take(pattern) ? syntax(type, start, this.at) : undefined;
  }

  /** Moves to the next character that is no space, and gives it. With `lines`, it passes line ends and comments. */
  protected skip(lines: boolean): string {
    const { text } = this;
    for (let at = this.at; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code === 32 || code === 9 || (code === 10 && lines)) continue;
      this.at = at;
      const { comment } = this.#lexicon;
      if (!lines || (code !== 35 && code !== 47) || !comment || !this.take(comment)) return text[at] as string;
      this.#comments.push({ start: at, end: this.at });
      at = this.at - 1;
    }
    this.at = text.length;
    return "";
  }

  /** The next character where an operand is due. */
  protected first(): string {
    return this.skip(this.#brackets > 0 || this.#lexicon.breaks !== "in brackets");
  }

  /** The next character after an operand. */
  protected next(): string {
    const { breaks } = this.#lexicon;
    return this.skip(breaks === "anywhere" || (breaks === "in brackets" && this.#brackets > 0));
  }

  /** An operand with its suffixes. */
  protected term(): Syntax | undefined {
    if (++this.#depth > MAX_DEPTH) return undefined;
    let node = this.operand(this.first());
    for (let links = 0; node; links++) {
      const longer = this.suffixed(node, this.next());
      if (longer === node) break;
      node = links < MAX_LINKS ? longer : undefined;
    }
    this.#depth--;
    return node;
  }

  /** An expression whose operators are of this level or bind more tightly. */
  protected expression(loosest = 0): Syntax | undefined {
    let left = this.term();
    for (let links = 0; left; links++) {
      const start = this.at;
      const next = this.text[start];
      if (next === "," || next === ")" || !this.take(this.#lexicon.operator)) break;
      const known = this.#operators.get(this.text.slice(start, this.at));
      if (!known || links > MAX_LINKS) return undefined;
      if (known.level < loosest) {
        this.at = start;
        break;
      }
      const operator = syntax(known.type, start, this.at);
      const right = this.expression(known.level + 1);
      left = right && this.binary(left, operator, right);
    }
    return left;
  }

  /** A list, from the opening bracket at hand to its closer. */
  protected list(type: string, closer: string): Syntax | undefined {
    const start = this.at++;
    const elements: Syntax[] = [];
    if (++this.#brackets > MAX_DEPTH) return undefined;
    while (this.first() !== closer) {
      const element = this.element(type);
      if (!element) return undefined;
      elements.push(element);
      const next = this.next();
      if (next === ",") this.at++;
      else if (next !== closer) return undefined;
    }
    this.#brackets--;
    return syntax(type, start, ++this.at, elements);
  }

  /** Whether a list in parentheses is one expression in parentheses, and no tuple. */
  protected isParenthesized({ children, end }: Syntax): boolean {
    return (
      children.length === 1 &&
      !this.text
        .slice((children[0] as Syntax).end, end)
        .trimStart()
        .startsWith(",")
    );
  }
}
