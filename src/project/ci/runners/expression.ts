import { MAX_NESTING } from "../../../core/base/limits.js";
import { isResolved } from "../../../core/ci/words.js";
import type { Filter } from "../../../core/model/ci.js";
import { EVERYTHING, UNKNOWN } from "./run.js";

/** Reads the `and`, `or`, `not` expressions of pytest's `-m` and `-k`, and nextest's filtersets. */
export function readExpression(text: string, termOf: (term: string) => Filter): Filter {
  const tokens = text.match(/(?!(?:not|and|or)\()\w+\((?:\/.*?\/|[^()]*)\)|[()!&|+]|[^\s()!&|+]+/g) ?? [];
  if (!isResolved(text) || tokens.length > MAX_NESTING) return UNKNOWN;
  if (tokens.length === 0) return EVERYTHING;
  let next = 0;
  let valid = true;
  const take = (...words: string[]): boolean => words.includes(tokens[next] ?? "") && Boolean(++next);

  function alternatives(): Filter {
    const of = [conjunction()];
    while (take("or", "|", "+")) of.push(conjunction());
    return { is: "any", of };
  }

  function conjunction(): Filter {
    const of = [operand()];
    while (take("and", "&") || tokens[next] === "-") of.push(operand());
    return { is: "all", of };
  }

  function operand(): Filter {
    if (take("not", "!", "-")) return { is: "not", of: operand() };
    if (!take("(")) return termOf(tokens[next++] ?? "");
    const inner = alternatives();
    valid &&= take(")");
    return inner;
  }

  const filter = alternatives();
  return valid && next === tokens.length ? filter : UNKNOWN;
}
