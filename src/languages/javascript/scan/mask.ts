import { CHAIN_LINK, MAX_NESTING } from "../../../core/base/limits.js";
import type { Prose } from "../../shared/prose.js";

/**
 * The one lexer of scripts. It finds comments, strings, regular expressions and the text of templates and JSX, and
 * estimates from the tokens how deep the tree will be. A bracket or JSX element is a level, and each operator or keyword
 * of one unbroken expression or statement is a link of a chain.
 */

/** The members of a union type lie side by side, and generated code has thousands. */
const UNION_LINK = CHAIN_LINK / 3;

const MAX_MEMBERS = 1500;

/** What the last token was. */
const OPERATOR = 0;
const OPERAND = 1;
/** `if`, `for`, `while` or `with`: a statement, not an operator, follows its parentheses. */
const HEADER = 2;
const SEMICOLON = 3;

/** What a keyword is: one that goes on from an operand, one that heads a statement, or one that precedes an operand. */
type Keyword = "infix" | "header" | "prefix";
const KEYWORDS = new Map<string, Keyword>();
/** By first letter, a bit for each length that a keyword has. It spares most names the look-up. */
const KEYWORD_LENGTHS = new Uint16Array(128);
for (const [kind, words] of [
  ["infix", "else in instanceof as satisfies extends"],
  ["header", "if for while with"],
  [
    "prefix",
    "new typeof void delete await yield async do return throw case default class function keyof readonly infer of",
  ],
] as const) {
  for (const word of words.split(" ")) {
    KEYWORDS.set(word, kind);
    (KEYWORD_LENGTHS[word.charCodeAt(0)] as number) |= 1 << word.length;
  }
}

const IN_WORD = Uint8Array.from({ length: 128 }, (_, code) => Number(/[\w$#\\]/.test(String.fromCharCode(code))));

function isInWord(code: number): boolean {
  return code > 127 || IN_WORD[code] === 1;
}

const STRING = /"[^"\\\n]*(?:\\[\s\S][^"\\\n]*)*"?|'[^'\\\n]*(?:\\[\s\S][^'\\\n]*)*'?/y;
const REGEX = /\/(?:[^/\\[\n]+|\\.|\[[^\]\\\n]*(?:\\.[^\]\\\n]*)*\]?)*\/?/y;
const TEMPLATE_TEXT = /[^`\\$]*(?:(?:\\[\s\S]|\$(?!\{))[^`\\$]*)*/y;
const JSX_START = /<(?:>|[A-Za-z_$](?![\w$]*(?:,| extends |>\((?![^<]*<\/)))|\s)/y;
const JSX_TEXT = /[^{<]*/y;
const JSX_TAG = /[^{<>"'/]*/y;
const LINE_COMMENT = /\/\/.*/y;
const HASHBANG = /#!.*/y;
/** A line that starts with a slash after a block is a new statement, and not a division. */
const REGEX_AFTER_BLOCK = /(?<=\}[ \t]*\n\s*)\/[^\s=]/y;

/** What is counted between one pair of brackets. */
interface Level {
  /** The depth at which it was opened. */
  base: number;
  /** Of `<` and of JSX elements, which a comma does not close. */
  angles: number;
  elements: number;
  /** Inside an opening JSX tag: one, and one more for each list of type arguments. */
  tag: number;
  /** The depth of the latest `if`, to which its `else` goes back. */
  lastIf: number;
  members: number;
  opener: "bracket" | "header" | "template";
}

class Scanner {
  readonly #text: string;
  readonly #jsx: boolean;
  readonly #outer: Level[] = [];
  #level: Level = { base: -1, angles: 0, elements: 0, tag: 0, lastIf: 0, members: 0, opener: "bracket" };
  #depth = 0;
  #last = OPERATOR;

  readonly #prose: Prose[] | undefined;

  /** Adds to `prose` what it finds. Without one, it stops where the nesting is too deep. */
  constructor(text: string, jsx: boolean, prose?: Prose[]) {
    this.#text = text;
    this.#jsx = jsx;
    this.#prose = prose;
  }

  get endsInMarkup(): boolean {
    return [...this.#outer, this.#level].some(({ elements }) => elements > 0);
  }

  /** Whether it came to the end. */
  scan(): boolean {
    const text = this.#text;
    const { length } = text;
    const limit = this.#prose ? Number.POSITIVE_INFINITY : MAX_NESTING;
    for (let at = this.#note("comment", 0, this.#past(HASHBANG, 0)); at < length; ) {
      const code = text.charCodeAt(at);
      if (code <= 32) {
        at++;
        continue;
      }
      if (this.#level.elements > 0) at = this.#level.tag > 0 ? this.#tag(at) : this.#children(at);
      else if (isInWord(code)) {
        const start = at++;
        while (at < length && isInWord(text.charCodeAt(at))) at++;
        const mayBeKeyword = code < 128 && at - start < 16 && (KEYWORD_LENGTHS[code] as number) & (1 << (at - start));
        const isMember = start > 1 && text[start - 1] === "." && text[start - 2] !== ".";
        if (mayBeKeyword && !isMember) this.#word(text.slice(start, at), at);
        else this.#operand();
      } else at = this.#token(at);
      if (this.#depth > limit) return false;
    }
    return true;
  }

  #note(is: Prose["is"], start: number, end: number): number {
    if (end > start) this.#prose?.push({ start, end: Math.min(end, this.#text.length), is });
    return end;
  }

  #past(pattern: RegExp, at: number): number {
    pattern.lastIndex = at;
    return pattern.test(this.#text) ? pattern.lastIndex : at;
  }

  #comment(at: number): number {
    const text = this.#text;
    if (text[at + 1] !== "*") return this.#note("comment", at, this.#past(LINE_COMMENT, at));
    const end = text.indexOf("*/", at + 2);
    return this.#note("comment", at, end < 0 ? text.length : end + 2);
  }

  #open(opener: Level["opener"]): void {
    this.#outer.push(this.#level);
    this.#level = { base: this.#depth++, angles: 0, elements: 0, tag: 0, lastIf: 0, members: 0, opener };
    this.#last = OPERATOR;
  }

  #close(at: number): number {
    const { base, opener } = this.#level;
    this.#level = this.#outer.pop() ?? this.#level;
    const isLink = this.#text[at] !== "}" && opener !== "header";
    this.#depth = Math.max(0, base) + (isLink ? CHAIN_LINK : 0);
    this.#last = opener === "header" ? OPERATOR : OPERAND;
    return opener === "template" ? this.#template(at + 1) : at + 1;
  }

  #restart(): void {
    this.#depth = this.#level.base + 1;
    this.#level.angles = 0;
  }

  #template(from: number): number {
    const at = this.#past(TEMPLATE_TEXT, from);
    this.#last = OPERAND;
    const goesOn = this.#text[at] === "$";
    if (goesOn) this.#open("template");
    return this.#note(this.#text[from - 1] === "`" ? "string" : "text", from - 1, at + (goesOn ? 2 : 1));
  }

  #element(step: 1 | -1): void {
    this.#level.elements += step;
    this.#level.tag = Math.max(0, step);
    this.#depth += step;
    this.#last = OPERAND;
  }

  #children(from: number): number {
    const text = this.#text;
    const at = this.#note("text", from, this.#past(JSX_TEXT, from));
    if (text[at] === "{") this.#open("bracket");
    else if (text[at + 1] !== "/") this.#element(1);
    else {
      this.#element(-1);
      return text.indexOf(">", at) + 1 || text.length;
    }
    return at + 1;
  }

  #tag(from: number): number {
    const text = this.#text;
    const at = this.#past(JSX_TAG, from);
    const character = text[at];
    if (character === '"' || character === "'")
      return this.#note("string", at, text.indexOf(character, at + 1) + 1 || text.length);
    if (character === "/") {
      if (text[at + 1] !== ">") return Math.max(at + 1, this.#comment(at));
      this.#element(-1);
      return at + 2;
    }
    if (character === "{") this.#open("bracket");
    else if (character === "<") {
      this.#level.tag++;
      this.#depth++;
    } else if (text[at - 1] !== "=" && --this.#level.tag > 0) this.#depth--;
    return at + 1;
  }

  /** A `>` or `void` at the end of a line ends the type of a member, unless there are too many to believe that. */
  #endsMember(at: number): boolean {
    if (this.#text[at] !== "\n" || ++this.#level.members > MAX_MEMBERS) return false;
    this.#last = OPERAND;
    return true;
  }

  /** Two operands in a row belong to two statements. */
  #operand(): void {
    if (this.#last === OPERAND || this.#last === SEMICOLON) this.#restart();
    this.#last = OPERAND;
  }

  #word(word: string, end: number): void {
    const keyword = KEYWORDS.get(word);
    if (keyword !== "infix") this.#operand();
    if (!keyword || (word === "void" && this.#endsMember(end))) return;
    this.#depth = word === "else" ? this.#level.lastIf : this.#depth + CHAIN_LINK;
    if (word === "if") this.#level.lastIf = this.#depth;
    this.#last = keyword === "header" ? HEADER : OPERATOR;
  }

  #token(at: number): number {
    const text = this.#text;
    const character = text[at];
    const last = this.#last;
    switch (character) {
      case "(":
      case "[":
      case "{":
        if (last === SEMICOLON || (character === "{" && last === OPERAND && text[at - 1] === "}")) this.#restart();
        this.#open(last === HEADER ? "header" : "bracket");
        return at + 1;
      case ")":
      case "]":
      case "}":
        return this.#close(at);
      case ",":
        if (this.#level.angles === 0) this.#restart();
        this.#last = OPERATOR;
        return at + 1;
      case ";":
        this.#last = SEMICOLON;
        return at + 1;
      case '"':
      case "'":
        this.#operand();
        return this.#note("string", at, this.#past(STRING, at));
      case "`":
        this.#depth += CHAIN_LINK;
        return this.#template(at + 1);
      case "/":
        if (text[at + 1] === "/" || text[at + 1] === "*") return this.#comment(at);
        if (last === OPERAND && this.#past(REGEX_AFTER_BLOCK, at) === at) break;
        this.#operand();
        return this.#note("string", at, this.#past(REGEX, at));
      case "<":
        if (this.#jsx && last !== OPERAND && text[at - 1] !== "<" && this.#past(JSX_START, at) > at) {
          this.#element(1);
          return at + 1;
        }
        this.#level.angles++;
        break;
      case ">":
        if (this.#level.angles === 0 || text[at - 1] === "=") break;
        this.#level.angles--;
        if (this.#endsMember(at + 1)) return at + 1;
        break;
    }
    this.#operator(character as string, at);
    return at + 1;
  }

  #operator(character: string, at: number): void {
    const text = this.#text;
    if (this.#last === SEMICOLON) this.#restart();
    const isDouble = text[at + 1] === character && character !== "!" && character !== "<";
    // The characters of `===`, `&&`, `=>` and the like make one link, which the last of them adds.
    const goesOn =
      text[at + 1] === "=" || (character === "=" && text[at + 1] === ">") || (isDouble && text[at + 2] !== character);
    if (!goesOn) this.#depth += character === "|" && text[at - 1] !== "|" ? UNION_LINK : CHAIN_LINK;
    // TypeScript's `x!`, and `x++`, are still operands.
    const isPostfix =
      character === "!" || ((character === "+" || character === "-") && (isDouble || text[at - 1] === character));
    if (this.#last !== OPERAND || !isPostfix) this.#last = OPERATOR;
  }
}

export function nestsTooDeeply(text: string, jsx: boolean): boolean {
  return !new Scanner(text, jsx).scan();
}

/** What opens like an element and is never closed, as TypeScript's `<T>value`, shows that the text has no JSX. */
export function proseOf(text: string, jsx = true): Prose[] {
  const prose: Prose[] = [];
  const scanner = new Scanner(text, jsx, prose);
  scanner.scan();
  return scanner.endsInMarkup ? proseOf(text, false) : prose;
}
