import { inField, pair, Shortcut } from "../../tree-sitter/shortcut.js";
import { type Syntax, syntax } from "../../tree-sitter/syntax.js";

const KEYWORDS =
  "break|case|chan|const|continue|default|defer|else|fallthrough|for|func|go|goto|if|import|interface|map|package|range|return|select|struct|switch|type|var";
/** A name with its selectors is one node, of the type `path`. */
const PATH = new RegExp(`(?!(?:${KEYWORDS})\\b)[A-Za-z_]\\w*(?:\\.[A-Za-z_]\\w*){0,20}`, "y");
const FIELD = /[A-Za-z_]\w*/y;
const NUMBER = /(?:0x[\da-fA-F]+|(?:0|[1-9]\d*)(?:\.\d+)?)(?![\w.])/y;
const STRING = /"[^"\\\n]*(?:\\[\\"a-fnrtvx0-7uU][^"\\\n]*)*"|`[^`]*`/y;
const PROSE = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|'[^'\\\n]*(?:\\.[^'\\\n]*)*'?|`[^`]*`?/y;
const WORDS = /[^\n"'`/{}()]*[^\s"'`/{}()]/y;
const ASSIGNS = /[:+-]?=/y;
const RETURN = /return /y;
const TYPE_START = /\[\]|map\[/y;
const MAX_TYPE_DEPTH = 6;

export class GoShortcut extends Shortcut {
  constructor() {
    super({
      comment: /\/\/.*/y,
      breaks: "before an operand",
      operator: /[-+*/%&|<>^!=]=|&&|\|\||[-+*%&|<>^]+|\/(?![/*])/y,
      levels: ["||", "&&", "==,!=,<,<=,>,>=", "+,-,|,^", "*,/,%,<<,>>,&"],
    });
  }

  protected walk(): void {
    const { text } = this;
    /** For each open bracket, whether it may hold statements or the elements of a literal. */
    const open: boolean[] = [];
    let last = 0;
    while (this.goesOn()) {
      const start = this.at;
      const character = text[start];
      if (character === "{") open.push(!text.startsWith("interface", last - 8));
      else if (character === "(") open.push(false);
      else if (character === "}" || character === ")") open.pop();
      else if (character === "\n") {
        this.at++;
        this.skip(false);
        if (open.at(-1) && this.#cutAfter(text[last] as string)) last = this.at - 1;
        continue;
      } else if (this.take(WORDS) || this.take(PROSE)) {
        if (character !== "/") last = this.at - 1;
        continue;
      }
      if (character !== " " && character !== "\t") last = start;
      this.at++;
    }
  }

  #cutAfter(previous: string): boolean {
    if (this.text[this.at] === "/" || this.text[this.at] === "\n") return false;
    if (/[\w{})\]"'`:]/.test(previous) && this.cut("__", "expression_statement", () => this.#statement())) return true;
    return (previous === "{" || previous === ",") && this.cut("__", "literal_element", (index) => this.#row(index));
  }

  #row(index: number): Syntax | undefined {
    if (index > 0) this.at++;
    const row = this.element("literal_value");
    // A bare name may also be the first of several fields of a struct, or of several variables.
    return row && row.type !== "path" && this.next() === "," ? row : undefined;
  }

  #statement(): Syntax | undefined {
    this.first();
    const statement = this.#simpleStatement(this.at);
    return this.next() === "\n" || this.text.startsWith("//", this.at) ? statement : undefined;
  }

  #simpleStatement(start: number): Syntax | undefined {
    const returns = this.take(RETURN) && this.next() !== "\n" && this.text[this.at] !== "/";
    const left = returns || this.at === start ? this.#series() : undefined;
    if (!left) return undefined;
    if (returns) return syntax("return_statement", start, left.end, [left]);
    const sign = this.at;
    if (!this.take(ASSIGNS)) {
      const isCall = left.children.length === 1 && left.children[0]?.type === "call_expression";
      return isCall ? syntax("expression_statement", start, left.end, left.children) : undefined;
    }
    const operator = syntax(this.text.slice(sign, this.at), sign, this.at, undefined, "operator");
    const right = this.#series();
    if (!right) return undefined;
    if (operator.type === ":=") return pair("short_var_declaration", "left", left, "right", right);
    return syntax("assignment_statement", start, right.end, [inField("left", left), operator, inField("right", right)]);
  }

  #series(): Syntax | undefined {
    const values: Syntax[] = [];
    for (let value = this.expression(); value; value = this.expression()) {
      values.push(value);
      if (this.next() !== ",") return syntax("expression_list", (values[0] as Syntax).start, value.end, values);
      this.at++;
    }
    return undefined;
  }

  protected element(list: string): Syntax | undefined {
    if (list !== "literal_value") return this.expression();
    const key = this.#value();
    if (!key || this.next() !== ":") return key;
    this.at++;
    const value = this.#value();
    return value && pair("keyed_element", "key", key, "value", value);
  }

  #value(): Syntax | undefined {
    return this.first() === "{" ? this.list("literal_value", "}") : this.expression();
  }

  protected operand(first: string): Syntax | undefined {
    const start = this.at;
    if (first === '"' || first === "`") return this.token("interpreted_string_literal", STRING);
    if (first >= "0" && first <= "9") return this.token("int_literal", NUMBER);
    if (first === "&" || first === "-" || first === "!") {
      const operator = syntax(first, start, ++this.at);
      const operand = this.text[this.at] === first ? undefined : this.term();
      return operand && pair("unary_expression", "operator", operator, "operand", operand);
    }
    const path = this.token("path", PATH);
    const type = path ?? (first === "[" || first === "m" ? this.#type(0) : undefined);
    if (type && this.text[this.at] === "{") {
      const body = this.list("literal_value", "}");
      return body && pair("composite_literal", "type", type, "body", body);
    }
    if (path || !type || this.text[this.at] !== "(") return path;
    const given = this.list("argument_list", ")");
    if (given?.children.length !== 1) return undefined;
    const parts = [inField("type", type), inField("operand", given.children[0] as Syntax)];
    return syntax("type_conversion_expression", start, given.end, parts);
  }

  #type(depth: number): Syntax | undefined {
    const start = this.at;
    const first = this.text[start];
    if (depth > MAX_TYPE_DEPTH) return undefined;
    if (first === "*") this.at++;
    else if (!this.take(TYPE_START)) return this.token("path", PATH);
    const inner = this.#type(depth + 1);
    if (!inner) return undefined;
    if (first === "*") return syntax("pointer_type", start, inner.end, [inner]);
    if (first === "[") return syntax("slice_type", start, inner.end, [inField("element", inner)]);
    const value = this.text[this.at++] === "]" ? this.#type(depth + 1) : undefined;
    return value && syntax("map_type", start, value.end, [inField("key", inner), inField("value", value)]);
  }

  protected suffixed(operand: Syntax, next: string): Syntax | undefined {
    if (next === "(") {
      // These two take a type, which the grammar reads in a way of its own.
      if (operand.end - operand.start < 5 && /^(make|new)$/.test(this.text.slice(operand.start, operand.end))) return;
      const given = this.list("argument_list", ")");
      return given && pair("call_expression", "function", operand, "arguments", given);
    }
    if (next === ".") {
      this.at++;
      this.first();
      const name = this.token("field_identifier", FIELD);
      return name && pair("selector_expression", "operand", operand, "field", name);
    }
    if (next !== "[") return operand;
    const index = this.list("index", "]");
    // Brackets that are followed by arguments may hold type arguments.
    if (index?.children.length !== 1 || this.text[this.at] === "(") return undefined;
    const parts = [inField("operand", operand), inField("index", index.children[0] as Syntax)];
    return syntax("index_expression", operand.start, index.end, parts);
  }
}
