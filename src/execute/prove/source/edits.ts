import type { Span } from "../../../core/model/tree.js";
import { withoutComments } from "../../../languages/scan.js";
import { field, type Syntax } from "../../../languages/tree-sitter/index.js";
import { type ParsedFile, sliceOf, walk } from "./parsed.js";

/** A small wrong change to one condition or operator. */
export interface SourceEdit extends Span {
  /** The expression as it is and as it would be, each on one line. */
  before: string;
  after: string;
  /** Where its result is a number, and no truth value. */
  arithmetic?: Span;
}

const SWAPS: Record<string, string> = {
  "<": "<=",
  "<=": "<",
  ">": ">=",
  ">=": ">",
  "==": "!=",
  "!=": "==",
  "===": "!==",
  "!==": "===",
  is: "is not",
  "is not": "is",
  "&&": "||",
  "||": "&&",
  and: "or",
  or: "and",
  "+": "-",
  "-": "+",
  "*": "/",
  "/": "*",
  "//": "*",
};
const LOGICAL = /^(&&|\|\||and|or)$/;
const EQUALITY = /^([=!]==?|is.*)$/;
const ARITHMETIC = /^[-+*/]+$/;
/** Checks of the program's own, and what the compiler works out. */
const LEFT_ALONE = /^(assert_statement|const_(declaration|item|block)|static_item|array_type|TS\w*Type\w*)$/;
const MAX_LENGTH = 300;

function isCondition(node: Syntax, parent: Syntax): boolean {
  // Python's grammar has no field for these two.
  if (parent.type === "conditional_expression") return parent.children[1] === node;
  return parent.type === "if_clause" || (/^(test|condition)$/.test(node.field ?? "") && parent.type !== "SwitchCase");
}

/** Every edit of the conditions and operators in the functions of a file, outer expressions first. */
export function editsOf(parsed: ParsedFile): SourceEdit[] {
  const { language, dialect, root, code, text } = parsed;
  const bare = withoutComments(text, language);
  const edits: SourceEdit[] = [];
  const flat = (part: string): string => part.replace(/\\?\s*\n\s*/g, " ");

  /** A copy of the expression has to fit on one line, and must declare nothing. */
  function canCopy(node: Syntax): boolean {
    let plain = node.end - node.start <= MAX_LENGTH;
    walk(node, ({ type, start, end }) => {
      const spansLines = /string|Template/.test(type) && text.slice(start, end).includes("\n");
      plain &&= !spansLines && !dialect.function.test(type) && !/^(let_|Yield|yield|Assignment|named_expr)/.test(type);
    });
    return plain;
  }

  function add(node: Syntax, after: string, arithmetic?: Span): void {
    const before = flat(sliceOf(bare, node));
    if (before !== after && canCopy(node)) edits.push({ start: node.start, end: node.end, before, after, arithmetic });
  }

  function addSwap(node: Syntax, isWholeCondition: boolean): void {
    const operands = node.children.filter((child) => !child.field?.startsWith("operator"));
    const [left, right] = operands;
    if (!left || !right || operands.length > 2) return;
    const written = /[^\s()]+(?: not\b)?/.exec(code.slice(left.end, right.start));
    const operator = written?.[0] ?? "";
    const swapped = Object.hasOwn(SWAPS, operator) ? SWAPS[operator] : undefined;
    // Forcing the condition either way says more.
    if (!written || !swapped || (isWholeCondition && EQUALITY.test(operator))) return;
    const place = { start: left.end + written.index, end: left.end + written.index + operator.length };
    const arithmetic = ARITHMETIC.test(operator);
    const isText = /["'`]/.test(sliceOf(bare, node));
    const isConstant = !/[\p{L}_]/u.test(sliceOf(code, node));
    // Elsewhere than in a condition, `a || b` gives a default.
    const isDefault =
      LOGICAL.test(operator) && language === "javascript" && /^\s*(["'`[{]|\d)/.test(sliceOf(bare, right));
    if ((arithmetic && (isText || isConstant)) || isDefault) return;
    const after = bare.slice(node.start, place.start) + swapped + bare.slice(place.end, node.end);
    add(node, flat(after), arithmetic ? place : undefined);
  }

  walk(root, (node, above) => {
    const parent = above.at(-1);
    const callee = language === "rust" && node.type === "call_expression" && field(node, "function");
    if (LEFT_ALONE.test(node.type) || (callee && text[callee.end] === "!")) return false;
    if (!parent || !above.some(({ type }) => dialect.function.test(type))) return true;
    // A bracket at the start of a statement would continue the one before it.
    if (above.some(({ type, start }) => type === "ExpressionStatement" && start === node.start)) return true;
    const condition = isCondition(node, parent);
    if (condition && !/^(true|false)$/i.test(sliceOf(code, node))) {
      const loops = dialect.loop.test(parent.type) || parent.type === "for_clause";
      for (const value of loops ? ["false" as const] : (["false", "true"] as const))
        add(node, dialect.constants[value]);
    }
    if (dialect.operation.test(node.type)) addSwap(node, condition);
    return true;
  });
  return edits;
}
