import { withinLimits } from "../../../core/base/errors.js";
import { block, collection, literal, opaque } from "../../../core/model/build.js";
import type { Node, Span } from "../../../core/model/tree.js";
import { computedEntry, listOf } from "../../shared/nodes.js";
import type { Syntax } from "../../tree-sitter/syntax.js";
import { closing, findOutside, inside, slice, split, stringValue, trim } from "../scan/mask.js";
import { firstOf, parsePart } from "../syntax/parse.js";
import { lowerBlock } from "./control.js";
import { lowerAll, lowerNumber } from "./expressions.js";
import { lowerPath } from "./paths.js";
import { affords, type Scope, textOf } from "./scope.js";

/** The parser leaves a macro's arguments as tokens. These read them again as what they are likely to be. */

/** Recovery from a syntax error costs as much as parsing this many characters. */
const WORK_OF_ERROR = 5000;

export function parseAgain(
  scope: Scope,
  prefix: string,
  part: string,
  suffix: string,
  start: number,
): Syntax | undefined {
  if (!affords(scope, part.length)) return undefined;
  const parsed = withinLimits(
    () => parsePart(prefix, part, suffix, start),
    () => undefined,
  );
  if (!parsed) affords(scope, WORK_OF_ERROR);
  return parsed;
}

export function parseList(scope: Scope, span: Span): Syntax[] | undefined {
  return firstOf(parseAgain(scope, "fn f(){f(", textOf(scope, span), ")}", span.start), "arguments")?.children;
}

export function lowerStatements(scope: Scope, span: Span): Node[] | undefined {
  const parsed = firstOf(parseAgain(scope, "fn f(){", textOf(scope, span), "}", span.start), "block");
  return parsed && lowerBlock(scope, parsed, false);
}

/** A pattern with its guard, as a `match_pattern`. */
export function parsePattern(scope: Scope, span: Span): Syntax | undefined {
  const written = textOf(scope, span).replace(/,\s*$/, "");
  return firstOf(parseAgain(scope, "fn f(){match f{", written, "=>0}}", span.start), "match_pattern");
}

/** One expression. Those of a single token need no parser. */
export function lowerOne(scope: Scope, span: Span): Node | undefined {
  const written = textOf(scope, span);
  if (/^" *"$/.test(written)) return literal(span, stringValue(slice(scope.text, span)));
  if (/^-?\d[\d_]*(\.\d+)?$/.test(written)) return lowerNumber(span, written);
  if (written === "true" || written === "false") return literal(span, written === "true");
  if (/^[a-z]\w*$/i.test(written)) return lowerPath(scope, span);
  const parsed = parseList(scope, span);
  return parsed?.length === 1 ? lowerAll(scope, parsed)[0] : undefined;
}

/** The expressions among tokens of any syntax. What cannot be read is opaque, with a reason if it may hold a check. */
export function lowerLoosely(scope: Scope, span: Span): Node[] {
  const pieces = split(scope.code, span, /[,;]|=>|(?<!:):(?!:)/y);
  if (pieces.length === 0) return [];
  const written = textOf(scope, span);
  const list = /^\s*(" *"|\w+)\s*$/.test(written) ? undefined : parseList(scope, span);
  if (list)
    return list.map(
      (node) =>
        lowerAll(scope, [node.type === "assignment_expression" ? (node.children.at(-1) as Syntax) : node])[0] ??
        opaque(node),
    );
  const statements = written.includes(";") ? lowerStatements(scope, span) : undefined;
  if (statements) return [block(span, statements)];
  return pieces.map((piece) => lowerOne(scope, piece) ?? unread(scope, piece));
}

export function unread(scope: Scope, span: Span): Node {
  const mayCheck = /assert|panic!|[\w>]\s*[(!]/.test(textOf(scope, span));
  return opaque(span, [], mayCheck ? "the arguments of a macro could not be read" : undefined);
}

/** The argument of `json!`. */
export function lowerJson(scope: Scope, given: Span): Node {
  const { code } = scope;
  const span = trim(code, given);
  const bracket = code[span.start];
  if (textOf(scope, span) === "null") return literal(span, null);
  if ((bracket !== "{" && bracket !== "[") || closing(code, span.start) !== span.end - 1)
    return lowerOne(scope, span) ?? opaque(span);
  const parts = split(code, inside(code, span.start));
  if (bracket === "[")
    return listOf(
      span,
      parts.map((part) => lowerJson(scope, part)),
    );
  const entries = parts.map((part) => {
    const colon = findOutside(code, part, /(?<!:):(?!:)/y);
    const key = lowerOne(scope, trim(code, { start: part.start, end: colon })) ?? opaque(part);
    const value = lowerJson(scope, { start: Math.min(colon + 1, part.end), end: part.end });
    return key.kind === "literal" ? { key: String(key.value), value } : computedEntry(part, key, value);
  });
  return collection(span, entries);
}
