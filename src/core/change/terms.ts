import { perObject } from "../base/memo.js";
import type { Term } from "../model/terms.js";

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

/** About as a person would write it. */
export function textOf(term: Term): string {
  const { is, name, value, parts } = term;
  if (is === "constant") return JSON.stringify(value);
  const texts = parts.map((part) => `${part.key ? `${part.key}: ` : ""}${textOf(part)}`);
  if (is === "data")
    return parts.some(({ key }) => key) ? `${name}{${texts.join(", ")}}` : `${name}[${texts.join(", ")}]`;
  if (is === "choice") return texts.join(" or ");
  // Rust's operator is also its last operand.
  const isInfix = /^\W+$/.test(name) && (parts.length === 2 || parts[2]?.value === name);
  if (is === "operator" && isInfix) return `(${texts.slice(0, 2).join(` ${name} `)})`;
  if (is === "member") return `${texts[0]}.${name}`;
  const isMethod = is === "call" && parts[0]?.is === "member";
  return is === "name" ? name : `${isMethod ? texts[0] : name}(${texts.slice(is === "call" ? 1 : 0).join(", ")})`;
}
