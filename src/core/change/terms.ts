import { perObject } from "../base/memo.js";
import type { Term } from "../model/terms.js";
import { matchBy } from "./match.js";

/** Questions about one term. */

const [keys, shapes] = [perObject<Term, string>(), perObject<Term, string>()];

/** Equal for two spellings of one value. */
export function keyOf(term: Term | undefined): string {
  if (!term) return "";
  return keys(term, ({ is, name, value, parts }) => {
    if (is === "constant") return JSON.stringify(value);
    const inner = parts.map((part) => `${part.key ?? ""}=${keyOf(part)}`);
    return `${is} ${name}(${is === "choice" || name === "set" ? inner.sort() : inner})`;
  });
}

/** What is done with production code, whatever the inputs. */
export function shapeOf(term: Term): string {
  if (!term.production) return "";
  return shapes(term, ({ is, name, parts }) => `${is} ${name}(${[...new Set(parts.map(shapeOf))].filter(Boolean)})`);
}

export function within(term: Term | undefined): Term[] {
  const all = term ? [term] : [];
  for (const { parts } of all) all.push(...parts);
  return all;
}

export function constantsIn(term: Term | undefined): string[] {
  return within(term).flatMap(({ is, value }) => (is === "constant" ? [String(value)] : []));
}

export function isLiteral({ is, parts }: Term): boolean {
  return is === "constant" || (is === "data" && parts.every(isLiteral));
}

/** Whether `outer` is computed from the same use of production code as `inner`, and does more with it. */
export function wraps(outer: Term, inner: Term): boolean {
  const shape = shapeOf(inner);
  return shape !== "" && shape !== shapeOf(outer) && within(outer).some((part) => shapeOf(part) === shape);
}

/** The function or field of production code whose value it is. */
export function focusOf(term: Term): string | undefined {
  return within(term).find(({ is, production, name }) => production && name && /^(call|member|name)$/.test(is))?.name;
}

/**
 * The literals by which two values differ, or else the names. A whole term is never shown: it holds what the analysis
 * made of the code, and nobody wrote that.
 */
export function differenceOf(...sides: [old: Term[], next: Term[]]): { was: string; now: string } {
  const literalOf = ({ is, key, value }: Term): string =>
    is === "constant" ? `${key ? `${key}: ` : ""}${JSON.stringify(value)}` : "";
  const nameOf = ({ is, key, name }: Term): string =>
    [is !== "constant" && key, /^(name|member|call|data)$/.test(is) && /^\D/.test(name) && name]
      .filter(Boolean)
      .join(": ");
  const [literals, names] = [literalOf, nameOf].map((leafOf) =>
    sides.map((terms) => terms.flatMap(within).map(leafOf).filter(Boolean)),
  ) as [string[][], string[][]];
  const differences = [literals, literals.map((all, at) => [...all, ...(names[at] as string[])])].map(([old, next]) => {
    const { lost, fresh } = matchBy(old as string[], next as string[], [String]);
    return [[...new Set(lost)], [...new Set(fresh)]];
  });
  // Where the same literals only stand in another order, all are shown.
  const [was, now] = differences.find((both, at) => both[at ? "some" : "every"]((side) => side.length > 0)) ?? literals;
  return { was: `${was?.join(", ")}`, now: `${now?.join(", ")}` };
}
