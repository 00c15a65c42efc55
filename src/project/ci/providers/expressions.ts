import { MAX_NESTING } from "../../../core/base/limits.js";
import { isResolved } from "../../../core/ci/words.js";
import { type Truth, UNRESOLVED } from "../../../core/model/ci.js";
import { isTable } from "../../../repo/formats/document.js";

/** GitHub's expression language, over contexts in which any value may be `UNRESOLVED`. */

export type Contexts = Record<string, unknown>;

const TOKEN = /'(?:[^']|'')*'|[=!<>]=|&&|\|\||\d+\.\d+|[\w-]+|\S/g;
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
  if (!isKnown(object) || !isKnown(key) || key === "*") return UNRESOLVED;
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

function evaluate(expression: string, contexts: Contexts): unknown {
  const tokens = expression.match(TOKEN) ?? [];
  if (tokens.length > MAX_NESTING) return UNRESOLVED;
  let next = 0;
  const take = (token: string): boolean => tokens[next] === token && Boolean(++next);

  /** `||` and `&&` give one of their operands. */
  function series(operator: "||" | "&&", operand: () => unknown): unknown {
    let value = operand();
    while (take(operator)) {
      const right = operand();
      const truth = truthOf(value);
      if (truth === undefined) value = right === (operator === "||") ? right : UNRESOLVED;
      else if (truth === (operator === "&&")) value = right;
    }
    return value;
  }

  function alternatives(): unknown {
    return series("||", () => series("&&", comparison));
  }

  function comparison(): unknown {
    const left = operand();
    if (!/^([=!]=|[<>]=?)$/.test(tokens[next] ?? "")) return left;
    const operator = tokens[next++] as string;
    const right = operand();
    return isKnown(left) && isKnown(right) && /^[=!]/.test(operator)
      ? equal(left, right) === (operator === "==")
      : UNRESOLVED;
  }

  function operand(): unknown {
    if (take("!")) {
      const truth = truthOf(operand());
      return truth === undefined ? UNRESOLVED : !truth;
    }
    let value = primary();
    while (tokens[next] === "." || tokens[next] === "[") {
      value = member(value, tokens[next++] === "." ? tokens[next++] : enclosed("]"));
    }
    return value;
  }

  function enclosed(closer: string): unknown {
    const value = alternatives();
    return take(closer) ? value : UNRESOLVED;
  }

  function primary(): unknown {
    const token = tokens[next++] ?? "";
    if (token === "(") return enclosed(")");
    if (token.startsWith("'")) return token.slice(1, -1).replaceAll("''", "'");
    if (/^(true|false|null|-?(0|[1-9]\d*)(\.\d+)?)$/.test(token)) return JSON.parse(token);
    if (!take("(")) return Object.hasOwn(contexts, token) ? contexts[token] : UNRESOLVED;
    const args: unknown[] = [];
    while (next < tokens.length && !take(")")) {
      args.push(alternatives());
      take(",");
    }
    return apply(token.toLowerCase(), args);
  }

  const value = alternatives();
  return next === tokens.length ? value : UNRESOLVED;
}
