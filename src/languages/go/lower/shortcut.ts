import type { Syntax } from "../../tree-sitter/syntax.js";

/**
 * Most of a test file is names, literals, calls and table rows. Once the parser has said where such an expression
 * lies, reading it from the text costs far less than walking it with the native cursor. Anything else is declined.
 * A name with its selectors becomes one node of the type `path`.
 */

const PATH = /(?!(?:func|struct|interface|chan|map)\b)[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*/y;
const NUMBER = /\d+(?:\.\d+)?(?![\w.])/y;
const STRING = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"|`[^`]*`/y;
const FIELD = /[A-Za-z_]\w*/y;
const MAX_DEPTH = 24;
const NO_CHILDREN: Syntax[] = [];

function syntax(type: string, start: number, end: number, children = NO_CHILDREN): Syntax {
  return { type, field: undefined, start, end, children };
}

function inField(field: string, node: Syntax): Syntax {
  node.field = field;
  return node;
}

export class Shortcut {
  readonly #text: string;
  #at = 0;
  /** Where the last attempt stopped. No node around that place is tried again, which keeps the work linear. */
  #declinedAt = -1;

  constructor(text: string) {
    this.#text = text;
  }

  /** Fills in the node and says so, or leaves it alone. */
  read(node: Syntax): boolean {
    if (node.start <= this.#declinedAt && this.#declinedAt < node.end) return false;
    this.#at = node.start;
    let read: Syntax | undefined;
    switch (node.type) {
      case "selector_expression":
        read = this.#token("path", PATH);
        break;
      case "call_expression":
      case "literal_element":
        read = this.#value(0);
        break;
      case "keyed_element":
        read = this.#element(0);
        break;
      case "literal_value":
        read = this.#list("literal_value", "}", 0);
        break;
      case "argument_list":
        read = this.#list("argument_list", ")", 0);
        break;
      case "expression_statement":
      case "expression_list":
        read = this.#series(node);
        break;
      default:
        return false;
    }
    if (read?.end !== node.end) {
      this.#declinedAt = this.#at;
      return false;
    }
    node.type = read.type;
    node.children = read.children;
    return true;
  }

  #skipSpace(): string | undefined {
    while (this.#text.charCodeAt(this.#at) <= 32) this.#at++;
    return this.#text[this.#at];
  }

  #token(type: string, pattern: RegExp): Syntax | undefined {
    const start = this.#at;
    pattern.lastIndex = start;
    if (!pattern.test(this.#text)) return undefined;
    this.#at = pattern.lastIndex;
    return syntax(type, start, this.#at);
  }

  #series({ type, start, end }: Syntax): Syntax | undefined {
    const values: Syntax[] = [];
    for (let value = this.#value(0); value; value = this.#value(0)) {
      values.push(value);
      if (this.#at >= end || this.#text[this.#at] !== ",") return syntax(type, start, this.#at, values);
      this.#at++;
    }
    return undefined;
  }

  #list(type: string, closer: string, depth: number): Syntax | undefined {
    const start = this.#at++;
    const elements: Syntax[] = [];
    while (this.#skipSpace() !== closer) {
      const element = this.#element(depth + 1);
      if (!element) return undefined;
      elements.push(element);
      const next = this.#skipSpace();
      if (next === ",") this.#at++;
      else if (next !== closer) return undefined;
    }
    return syntax(type, start, ++this.#at, elements);
  }

  #element(depth: number): Syntax | undefined {
    const key = this.#value(depth);
    if (!key || this.#text[this.#at] !== ":") return key;
    this.#at++;
    const value = this.#value(depth);
    return value && syntax("keyed_element", key.start, value.end, [key, value]);
  }

  #value(depth: number): Syntax | undefined {
    const first = this.#skipSpace() ?? "";
    const start = this.#at;
    if (depth > MAX_DEPTH) return undefined;
    if (first === '"') return this.#token("interpreted_string_literal", STRING);
    if (first === "`") return this.#token("raw_string_literal", STRING);
    if (first >= "0" && first <= "9") return this.#token("int_literal", NUMBER);
    if (first === "{") return this.#list("literal_value", "}", depth);
    if (first === "&" || first === "-" || first === "!") {
      const operator = inField("operator", syntax(first, start, ++this.#at));
      const operand = this.#value(depth + 1);
      return operand && syntax("unary_expression", start, operand.end, [operator, inField("operand", operand)]);
    }
    const isSlice = this.#text.startsWith("[]", start);
    if (isSlice) this.#at += 2;
    const path = this.#token("path", PATH);
    if (!path) return undefined;
    if (this.#text[this.#at] !== "{") return isSlice ? undefined : this.#suffixes(path, depth);
    const type = isSlice ? syntax("slice_type", start, path.end, [inField("element", path)]) : path;
    const body = this.#list("literal_value", "}", depth);
    return body && syntax("composite_literal", start, body.end, [inField("type", type), inField("body", body)]);
  }

  #suffixes(operand: Syntax, depth: number): Syntax | undefined {
    const next = this.#text[this.#at];
    if (next !== "(" && next !== ".") return operand;
    if (depth > MAX_DEPTH) return undefined;
    if (next === ".") this.#at++;
    const suffix = next === "(" ? this.#list("argument_list", ")", depth) : this.#token("field_identifier", FIELD);
    if (!suffix) return undefined;
    const [type, left, right] =
      next === "(" ? ["call_expression", "function", "arguments"] : ["selector_expression", "operand", "field"];
    const children = [inField(left, operand), inField(right, suffix)];
    return this.#suffixes(syntax(type, operand.start, suffix.end, children), depth + 1);
  }
}
