import { inField, pair, Shortcut } from "../../tree-sitter/shortcut.js";
import { type Syntax, syntax } from "../../tree-sitter/syntax.js";

const KEYWORDS =
  "and|as|assert|async|await|break|class|continue|def|del|elif|else|except|finally|for|from|global|if|import|in|is|lambda|nonlocal|not|or|pass|raise|return|try|while|with|yield|True|False|None";
const NAME = new RegExp(`(?!(?:${KEYWORDS})\\b)[A-Za-z_]\\w*(?![\\w"'])`, "y");
const MEMBERS = /(?:\.[A-Za-z_]\w*){1,20}/y;
const MEMBER = /[A-Za-z_]\w*/y;
const CONSTANT = /(?:True|False|None)\b|\.\.\./y;
const CONSTANTS: Record<string, string> = { T: "true", F: "false", N: "none", ".": "ellipsis" };
const INTEGER = /\d+(?![\w.])/y;
const FLOAT = /\d+\.\d+(?![\w.])/y;
const QUOTED = ['"', "'"]
  .map((quote) =>
    String.raw`QQQ[^Q\\]*(?:(?:\\[^]|Q(?!QQ))[^Q\\]*)*QQQ|Q(?!QQ)[^Q\\\n]*(?:\\[^][^Q\\\n]*)*Q`.replaceAll("Q", quote),
  )
  .join("|");
const STRING = new RegExp(`(?:[rbu]|rb|br)?(?:${QUOTED})`, "y");
/** What says nothing about where a statement ends. An unclosed string takes the rest with it. */
const PROSE = new RegExp(String.raw`[^\n"'#\\()[\]{}]+|${QUOTED}|#.*|\\\n?|["'][^]*`, "y");
const PREFIX = /not |await |[-+~](?![-+~])/y;
/** Names that the grammar may take for the keyword of a statement. */
const AMBIGUOUS = /(?:print|exec|match|case|type)\b/y;
const KEYWORD_STATEMENT = /(?:assert|return|raise) /y;
/** What an expression follows in the header of a compound statement. */
const HEADER = /@|(?:async )?with (?!\()|(?:el)?if /y;
const HEADER_END = /[:\n]|as /y;
const BLANK_LINES = /[ \t]*(?:#.*)?\n/y;
const COMPARISONS = "==,!=,<,<=,>,>=,in,not in,is,is not";
const COMPARES = new Set(COMPARISONS.split(","));
/** The level of the comparisons, which is what `not` applies to. */
const UNDER_NOT = 2;

export class PythonShortcut extends Shortcut {
  constructor() {
    super({
      comment: /#.*/y,
      breaks: "in brackets",
      operator: /[=!<>]=|[-+*/%|&^<>@]+=?|(?:and|or|in|not in|is not|is)\b/y,
      levels: ["or", "and", COMPARISONS, "|", "+,-", "*,/,%,//"],
    });
  }

  protected walk(): void {
    while (this.goesOn()) {
      if (this.take(BLANK_LINES)) continue;
      const line = this.at;
      this.skip(false);
      const start = this.at;
      if (!this.goesOn()) return;
      if (this.at === start) this.#cutLine(this.text.slice(line - 1, start) || "\n");
      this.#passLine();
    }
  }

  /** `margin` is a line end and the line's indentation. */
  #cutLine(margin: string): void {
    if (this.take(HEADER)) {
      this.skip(false);
      this.cut("__", "identifier", (index) => (index === 0 ? this.#header() : undefined));
      return;
    }
    this.cut("__", "expression_statement", (index) => {
      if (index > 0) this.skip(true);
      const isSibling = index === 0 || this.text.startsWith(margin, this.at - margin.length);
      const statement = isSibling ? this.#statement(this.at) : undefined;
      const next = this.next();
      return next === "\n" || next === "#" || next === "" ? statement : undefined;
    });
  }

  #passLine(): void {
    for (let depth = 0; this.at < this.text.length; ) {
      if (this.take(PROSE)) continue;
      const character = this.text[this.at++] as string;
      if (character !== "\n") depth += "([{".includes(character) ? 1 : -1;
      else if (depth <= 0) return;
    }
  }

  #header(): Syntax | undefined {
    const value = this.expression();
    return value?.type === "call" && this.take(HEADER_END) ? value : undefined;
  }

  #statement(start: number): Syntax | undefined {
    if (this.take(AMBIGUOUS)) return undefined;
    const keyword = this.take(KEYWORD_STATEMENT) ? this.text[start + 1] : undefined;
    const value = this.expression();
    if (!value) return undefined;
    if (keyword === "s") {
      if (this.next() !== ",") return syntax("assert_statement", start, value.end, [value]);
      this.at++;
      const message = this.expression();
      return message && syntax("assert_statement", start, message.end, [value, message]);
    }
    if (keyword) return syntax(keyword === "e" ? "return_statement" : "raise_statement", start, value.end, [value]);
    const next = this.next();
    const whole = next === "=" || next === ":" ? this.#assignment(value) : value;
    return whole && syntax("expression_statement", start, whole.end, [whole]);
  }

  #assignment(target: Syntax): Syntax | undefined {
    if (target.type !== "identifier" && target.type !== "attribute" && target.type !== "subscript") return undefined;
    const parts = [inField("left", target)];
    if (this.text[this.at] === ":") {
      this.at++;
      const type = this.expression();
      if (!type) return undefined;
      parts.push(syntax("type", type.start, type.end, undefined, "type"));
    }
    if (this.text[this.at] === "=") {
      this.at++;
      const value = this.expression();
      if (!value) return undefined;
      parts.push(inField("right", value));
    }
    return syntax("assignment", target.start, (parts.at(-1) as Syntax).end, parts);
  }

  protected override binary(left: Syntax, operator: Syntax, right: Syntax): Syntax | undefined {
    const { start } = left;
    if (COMPARES.has(operator.type)) {
      const earlier = left.type === "comparison_operator" ? left.children : [left];
      return syntax("comparison_operator", start, right.end, [...earlier, inField("operators", operator), right]);
    }
    const type = operator.type === "and" || operator.type === "or" ? "boolean_operator" : "binary_operator";
    return syntax(type, start, right.end, super.binary(left, operator, right)?.children);
  }

  protected element(list: string): Syntax | undefined {
    const start = this.at;
    if (list === "argument_list" && this.text[start] === "*") {
      const type = this.text[++this.at] === "*" ? "dictionary_splat" : "list_splat";
      if (type === "dictionary_splat") this.at++;
      const spread = this.term();
      return spread?.type === "identifier" ? syntax(type, start, spread.end, [spread]) : undefined;
    }
    const key = this.expression();
    const isKeyword = list === "argument_list" && key?.type === "identifier" && this.text[this.at] === "=";
    if (!key || (!isKeyword && list !== "dictionary")) return key;
    if (this.text[this.at++] !== (isKeyword ? "=" : ":")) return undefined;
    const value = this.expression();
    return value && pair(isKeyword ? "keyword_argument" : "pair", isKeyword ? "name" : "key", key, "value", value);
  }

  protected operand(first: string): Syntax | undefined {
    const start = this.at;
    if (first === "[") return this.list("list", "]");
    if (first === "{") return this.list("dictionary", "}");
    if (first === "(") {
      const list = this.list("tuple", ")");
      if (list && this.isParenthesized(list)) list.type = "parenthesized_expression";
      return list;
    }
    if (first >= "0" && first <= "9") return this.token("integer", INTEGER) ?? this.token("float", FLOAT);
    if (first !== '"' && first !== "'" && this.take(NAME)) {
      const isDotted = this.text[this.at] === "." && this.take(MEMBERS);
      return syntax(isDotted ? "attribute" : "identifier", start, this.at);
    }
    return this.#strings() ?? this.token(CONSTANTS[first] as string, CONSTANT) ?? this.#prefixed(first);
  }

  #strings(): Syntax | undefined {
    const first = this.token("string", STRING);
    if (!first || !"\"'".includes(this.next() || " ")) return first;
    const parts = [first];
    for (let part = this.token("string", STRING); part; part = this.token("string", STRING)) {
      parts.push(part);
      this.next();
    }
    return syntax("concatenated_string", first.start, (parts.at(-1) as Syntax).end, parts);
  }

  #prefixed(first: string): Syntax | undefined {
    const start = this.at;
    if (!this.take(PREFIX)) return undefined;
    const operand = first === "n" ? this.expression(UNDER_NOT) : this.term();
    if (!operand) return undefined;
    if (first === "a") return syntax("await", start, operand.end, [operand]);
    if (first === "n") return syntax("not_operator", start, operand.end, [inField("argument", operand)]);
    return pair("unary_operator", "operator", syntax(first, start, start + 1), "argument", operand);
  }

  protected suffixed(operand: Syntax, next: string): Syntax | undefined {
    if (next === "(") {
      const given = this.list("argument_list", ")");
      return given && pair("call", "function", operand, "arguments", given);
    }
    if (next === ".") {
      this.at++;
      const name = this.token("identifier", MEMBER);
      return name && pair("attribute", "object", operand, "attribute", name);
    }
    if (next !== "[") return operand;
    const keys = this.list("subscript", "]");
    if (!keys || keys.children.length === 0) return undefined;
    for (const key of keys.children) key.field = "subscript";
    return syntax("subscript", operand.start, keys.end, [inField("value", operand), ...keys.children]);
  }
}
