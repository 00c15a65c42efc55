import type { Expr, ExprVisitor } from "@actions/expressions/ast";
import { Lexer } from "@actions/expressions/lexer";
import { Parser } from "@actions/expressions/parser";
import { memoize } from "../../core/base/memo.js";
import { not } from "../../core/ci/truth.js";
import { isResolved } from "../../core/ci/words.js";
import { type Truth, UNRESOLVED } from "../../core/model/ci.js";
import { isTable } from "../../repo/formats/document.js";

/** GitHub's expression language, over contexts in which any value may be `UNRESOLVED`. */

export type Contexts = Record<string, unknown>;

const CONTEXTS = "github env vars job jobs steps runner secrets strategy matrix needs inputs gitea forge".split(" ");
const FUNCTIONS = ["always", "success", "failure", "cancelled", "hashFiles"].map((name) => ({
  name,
  minArgs: 0,
  maxArgs: 255,
}));
const EMBEDDED = /\$\{\{((?:'[^']*'|[^'])*?)\}\}/g;

function isKnown(value: unknown): boolean {
  return typeof value !== "string" || isResolved(value);
}

function truthOf(value: unknown): Truth {
  return value === UNRESOLVED ? undefined : Boolean(value);
}

export function textOf(value: unknown): string {
  return value === null || value === undefined ? "" : typeof value === "object" ? UNRESOLVED : String(value);
}

export function interpolate(value: unknown, contexts: Contexts): string {
  return textOf(value).replace(EMBEDDED, (_, expression) => textOf(evaluate(expression, contexts)));
}

/** A value of the workflow. One that is a single expression keeps that expression's type. */
export function resolve(value: unknown, contexts: Contexts): unknown {
  if (Array.isArray(value)) return value.map((item) => resolve(item, contexts));
  if (isTable(value))
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, resolve(item, contexts)]));
  if (typeof value !== "string") return value;
  const [whole] = value.matchAll(EMBEDDED);
  return whole?.[0] === value.trim() ? evaluate(whole[1] as string, contexts) : interpolate(value, contexts);
}

/** Whether an `if` holds. */
export function conditionOf(value: unknown, contexts: Contexts): Truth {
  if (typeof value !== "string") return value !== false;
  return truthOf(value.includes("${{") ? resolve(value, contexts) : evaluate(value, contexts));
}

function member(object: unknown, key: unknown): unknown {
  if (!isKnown(object) || !isKnown(key)) return UNRESOLVED;
  if (typeof object !== "object" || object === null) return null;
  const found = Object.entries(object).find(([name]) => name.toLowerCase() === String(key).toLowerCase());
  // A table that holds the key `UNRESOLVED` may have any other key too.
  return found ? found[1] : Object.hasOwn(object, UNRESOLVED) ? UNRESOLVED : null;
}

function equal(left: unknown, right: unknown): boolean {
  if (typeof left === "string" && typeof right === "string") return left.toLowerCase() === right.toLowerCase();
  return Number(left) === Number(right);
}

function apply(name: string, args: unknown[]): unknown {
  const [first, second] = args;
  const [haystack = "", needle = ""] = args.map((arg) => textOf(arg).toLowerCase());
  if (name === "format") return textOf(first).replace(/\{(\d+)\}/g, (_, index) => textOf(args[Number(index) + 1]));
  if (!args.flat().every(isKnown)) return UNRESOLVED;
  switch (name) {
    case "always":
      return true;
    case "contains":
      return Array.isArray(first) ? first.some((item) => equal(item, second)) : haystack.includes(needle);
    case "startswith":
      return haystack.startsWith(needle);
    case "endswith":
      return haystack.endsWith(needle);
    case "join":
      return [first]
        .flat()
        .map(textOf)
        .join(textOf(second ?? ","));
    case "fromjson":
      try {
        return JSON.parse(textOf(first));
      } catch {
        return UNRESOLVED;
      }
    default:
      return UNRESOLVED;
  }
}

const parsed = memoize((expression): Expr | undefined => {
  try {
    return new Parser(new Lexer(expression).lex().tokens, CONTEXTS, FUNCTIONS).parse();
  } catch {
    // The library refuses bad syntax with a plain `Error`.
    return undefined;
  }
});

/** The library's own evaluator has no value that is only known when CI runs. */
function evaluate(expression: string, contexts: Contexts): unknown {
  // The `*` of a filter is the one node with no parts, and it cannot be visited.
  const visit = (node: Expr | undefined): unknown =>
    node && Object.keys(node).length > 0 ? node.accept(visitor) : UNRESOLVED;
  const visitor: ExprVisitor<unknown> = {
    visitLiteral: ({ literal }) => ("value" in literal ? literal.value : null),
    visitGrouping: ({ group }) => visit(group),
    visitContextAccess: ({ name }) => member({ ...contexts, [UNRESOLVED]: true }, name.lexeme),
    visitIndexAccess: ({ expr, index }) => member(visit(expr), visit(index)),
    visitFunctionCall: ({ functionName, args }) => apply(functionName.lexeme.toLowerCase(), args.map(visit)),
    visitUnary: ({ expr }) => not(truthOf(visit(expr))) ?? UNRESOLVED,
    visitBinary({ left, operator: { lexeme }, right }) {
      const sides = [visit(left), visit(right)];
      return sides.every(isKnown) && /^[=!]/.test(lexeme)
        ? equal(sides[0], sides[1]) === (lexeme === "==")
        : UNRESOLVED;
    },
    // `||` and `&&` give one of their operands.
    visitLogical: ({ operator: { lexeme }, args }) =>
      args.map(visit).reduce((value, right) => {
        const truth = truthOf(value);
        if (truth === undefined) return right === (lexeme === "||") ? right : UNRESOLVED;
        return truth === (lexeme === "&&") ? right : value;
      }),
  };
  return visit(parsed(expression));
}
