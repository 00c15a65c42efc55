import { inField, pair, Shortcut } from "../../tree-sitter/shortcut.js";
import { type Syntax, syntax } from "../../tree-sitter/syntax.js";
import { closing, isOpening } from "../scan/mask.js";

const KEYWORDS =
  "_|as|async|await|break|const|continue|dyn|else|enum|extern|false|fn|for|gen|if|impl|in|let|loop|macro_rules|match|mod|move|mut|pub|raw|ref|return|self|static|struct|trait|true|try|type|union|unsafe|use|where|while|yield";
const NAME = new RegExp(`(?!(?:${KEYWORDS})\\b)[A-Za-z_]\\w*`, "y");
const SEGMENTS = /(?:::[A-Za-z_]\w*)+/y;
const FIELD = /[A-Za-z_]\w*/y;
const NUMBER = /\d[\d_]*(?:\.\d+)?(?:[iuf](?:8|16|32|64|size))?(?!\w|\.[^a-z])/y;
const STRING = /" *"/y;
const BOOLEAN = /(?:true|false)\b/y;
const TEST = /#\[test\]/y;
const FN = /fn /y;
const NO_PARAMETERS = /\(\)/y;
const USE = /use \w+(?:::\w+)*(?:::\*|::\{\s*\w+(?:,\s*\w+)*,?\s*\})?;/y;
const LET = /let /y;
const MUT = /mut /y;
const AWAIT = /await\b/y;
const DISCARD = /_\b/y;
const TYPE = /&?[A-Za-z_][\w:]*(?:<[\w:&<>, ]+>)?(?= =)/y;
const TYPE_ARGUMENTS = /<[\w:&<>, ]+>(?=\()/y;
/** Up to the next place where a statement may start, or a macro's tokens do. */
const WORDS = /[^{};!]+/y;
const MACRO_OPENING = /!\s*\w*\s*[([{]/y;
const COMPARISONS = "==,!=,<,<=,>,>=";

/** Reads code whose comments and strings are masked. */
export class RustShortcut extends Shortcut {
  constructor() {
    super({
      breaks: "anywhere",
      operator: /[=!<>]=|[-+*/%|&^<>]+=?/y,
      levels: ["||", "&&", COMPARISONS, "+,-", "*,/,%"],
    });
  }

  protected walk(): void {
    const { text } = this;
    while (this.goesOn()) {
      this.take(WORDS);
      if (text[this.at] !== "!") {
        const start = ++this.at;
        if (this.goesOn() && this.at === start) this.#cutHere();
      } else if (/\w/.test(text.charAt(this.at - 1)) && this.take(MACRO_OPENING)) this.at = closing(text, this.at - 1);
      else this.at++;
    }
    this.goesOn();
  }

  #cutHere(): void {
    // A test is two nodes: its attribute, and then this function.
    let test: Syntax | undefined;
    const item = (): Syntax | undefined => {
      const marked = test;
      test = undefined;
      if (marked) return marked;
      this.first();
      const attribute = this.token("attribute_item", TEST);
      test = attribute && this.#plainFunction();
      return attribute ? test && attribute : this.token("use_declaration", USE);
    };
    this.cut("#[a]", "attribute_item", item);
    this.cut("a;", "expression_statement", () => this.#statement());
  }

  /** One with no parameters and no result, all of whose statements are plain. */
  #plainFunction(): Syntax | undefined {
    this.first();
    const start = this.at;
    const name = this.take(FN) ? this.token("identifier", NAME) : undefined;
    const parameters = name && this.token("parameters", NO_PARAMETERS);
    if (!name || !parameters || this.first() !== "{") return undefined;
    const opens = this.at++;
    const statements: Syntax[] = [];
    while (this.first() !== "}") {
      const statement = this.#statement();
      if (!statement) return undefined;
      statements.push(statement);
    }
    const body = syntax("block", opens, ++this.at, statements, "body");
    return syntax("function_item", start, this.at, [inField("name", name), inField("parameters", parameters), body]);
  }

  #statement(): Syntax | undefined {
    this.first();
    const start = this.at;
    const declares = this.take(LET);
    const parts = declares ? this.#declaration() : this.#effect();
    if (!parts || this.next() !== ";") return undefined;
    return syntax(declares ? "let_declaration" : "expression_statement", start, ++this.at, parts);
  }

  #declaration(): Syntax[] | undefined {
    this.take(MUT);
    const pattern = this.#binding();
    if (!pattern) return undefined;
    const parts = [inField("pattern", pattern)];
    if (this.next() === ":") {
      this.at++;
      this.first();
      const type = this.token("generic_type", TYPE);
      if (!type) return undefined;
      parts.push(inField("type", type));
    }
    if (this.next() !== "=") return undefined;
    this.at++;
    const value = this.expression();
    if (value) parts.push(inField("value", value));
    return value && parts;
  }

  #binding(): Syntax | undefined {
    return this.token("identifier", NAME) ?? this.token("_", DISCARD);
  }

  #effect(): Syntax[] | undefined {
    // A macro on its own may be an item, and what starts with a sign may go on from a block before it.
    const value = /\w/.test(this.text.charAt(this.at)) ? this.expression() : undefined;
    if (!value || value.type === "macro_invocation") return undefined;
    if (this.next() !== "=") return value.children.length > 0 ? [value] : undefined;
    this.at++;
    const right = this.expression();
    return right && [pair("assignment_expression", "left", value, "right", right)];
  }

  protected override binary(left: Syntax, operator: Syntax, right: Syntax): Syntax | undefined {
    // Comparisons do not chain, so these would be the brackets of type arguments.
    const chains = operator.type === ">" && left.type === "binary_expression" && left.children[1]?.type === "<";
    return chains ? undefined : super.binary(left, operator, right);
  }

  protected element(list: string): Syntax | undefined {
    if (list === "closure_parameters") return this.#binding();
    if (list !== "field_initializer_list") return this.expression();
    const start = this.at;
    const isBase = this.text.startsWith("..", start);
    if (isBase) this.at += 2;
    const name = isBase ? this.expression() : this.token("identifier", NAME);
    if (!name) return undefined;
    if (isBase || this.next() !== ":") {
      return syntax(isBase ? "base_field_initializer" : "shorthand_field_initializer", start, name.end, [name]);
    }
    this.at++;
    const value = this.expression();
    return value && pair("field_initializer", "field", name, "value", value);
  }

  protected operand(first: string): Syntax | undefined {
    const start = this.at;
    if (first === '"') return this.token("string_literal", STRING);
    if (first >= "0" && first <= "9") return this.token("integer_literal", NUMBER);
    if (first === "[") return this.list("array_expression", "]");
    if (first === "(") {
      const list = this.list("tuple_expression", ")");
      if (list?.children.length === 0) list.type = "unit_expression";
      else if (list && this.isParenthesized(list)) list.type = "parenthesized_expression";
      return list;
    }
    if (first === "|") {
      const parameters = this.list("closure_parameters", "|");
      const body = parameters && /[\w|]/.test(this.text.charAt(this.at - 2)) ? this.expression() : undefined;
      return parameters && body && pair("closure_expression", "parameters", parameters, "body", body);
    }
    if (first === "&" || first === "!" || first === "-" || first === "*") {
      this.at++;
      const mutable = first === "&" ? this.token("mutable_specifier", MUT) : undefined;
      const value = this.term();
      const type = first === "&" ? "reference_expression" : "unary_expression";
      return value && syntax(type, start, value.end, mutable ? [mutable, value] : [value]);
    }
    return this.take(NAME) ? this.#named(start) : this.token("boolean_literal", BOOLEAN);
  }

  /** What starts with a name: a path, a macro or a struct. */
  #named(start: number): Syntax | undefined {
    const isScoped = this.text[this.at] === ":" && this.take(SEGMENTS);
    const path = syntax(isScoped ? "scoped_identifier" : "identifier", start, this.at);
    if (this.text[this.at] === "!" && isOpening(this.text[this.at + 1])) {
      const tokens = syntax("token_tree", this.at + 1, closing(this.text, this.at + 1) + 1);
      this.at = tokens.end;
      return syntax("macro_invocation", start, tokens.end, [inField("macro", path), tokens]);
    }
    if (this.next() !== "{") return path;
    const body = this.list("field_initializer_list", "}");
    return body && pair("struct_expression", "name", path, "body", body);
  }

  protected suffixed(operand: Syntax, next: string): Syntax | undefined {
    const { start } = operand;
    if (next === "(") {
      const given = this.list("arguments", ")");
      return given && pair("call_expression", "function", operand, "arguments", given);
    }
    if (next === ".") {
      this.at++;
      if (this.take(AWAIT)) return syntax("await_expression", start, this.at, [operand]);
      const name = this.token("field_identifier", FIELD);
      return name && pair("field_expression", "value", operand, "field", name);
    }
    if (next === "?") return syntax("try_expression", start, ++this.at, [operand]);
    if (next === ":" && this.text[this.at + 1] === ":") {
      this.at += 2;
      const types = this.token("type_arguments", TYPE_ARGUMENTS);
      return types && pair("generic_function", "function", operand, "type_arguments", types);
    }
    if (next !== "[") return operand;
    const index = this.list("index", "]");
    if (index?.children.length !== 1) return undefined;
    return syntax("index_expression", start, index.end, [operand, index.children[0] as Syntax]);
  }
}
