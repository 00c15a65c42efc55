import type { Term } from "../model/terms.js";
import { matchBy } from "./match.js";
import { type Relation, relatePatterns } from "./patterns.js";
import { constantsIn, isLiteral, keyOf, within } from "./terms.js";

/** How what one expected value accepts compares with what another did. */

export interface Reading {
  /** It is a part of the value: a substring, a pattern, some of the fields. */
  partial?: boolean;
  /**
   * What became of the test's table. With `edited` it has as many rows as before. With `moved`, the rows that it lost
   * live on elsewhere, so its columns say nothing.
   */
  table: "edited" | "resized" | "moved";
}

const GRAVEST_FIRST: Relation[] = ["changed", "looser", "unclear", "tighter"];
const gravestOf = (all: Relation[]): Relation => GRAVEST_FIRST.find((one) => all.includes(one)) ?? "same";

const isNamed = ({ is, parts }: Term): boolean => is === "name" || (is === "member" && parts[0]?.is === "name");

/** A struct's field holds this when it is left out. */
const isZero = (term: Term): boolean => term.is === "constant" && !term.value;

/** The indentation of an inline snapshot is not part of it. */
const unindented = (value: unknown): string => String(value).replace(/\s*\n\s*/g, "\n");

function relateConstants({ value: old }: Term, { value: next }: Term, { partial }: Reading): Relation {
  if (unindented(old) === unindented(next)) return "same";
  return partial && typeof old === "string" && typeof next === "string" ? relatePatterns(old, next) : "changed";
}

function relateChoices(old: Term, next: Term, reading: Reading): Relation {
  const optionsOf = (term: Term): Term[] => (term.is === "choice" ? term.parts : [term]);
  const { lost, fresh } = matchBy(optionsOf(old), optionsOf(next), [keyOf]);
  if (reading.table === "moved") return "unclear";
  if (lost.length === 0 || fresh.length === 0) {
    const isSet = [...lost, ...fresh].some((option) => !isZero(option) && (isLiteral(option) || isNamed(option)));
    return reading.table !== "edited" ? "same" : isSet ? "changed" : "unclear";
  }
  const relations = lost.map((option, index) => relate(option, fresh[index] ?? option, reading));
  // Among new rows, which is the edited one cannot be told by its place.
  const isKept = (option: Term): boolean =>
    fresh.some((other) => !/changed|looser/.test(relate(option, other, reading)));
  return fresh.length > lost.length && lost.length * fresh.length < 1000 && lost.every(isKept)
    ? "unclear"
    : gravestOf(relations);
}

function relateData(old: Term, next: Term, reading: Reading): Relation {
  if (old.name && next.name && old.name !== next.name) return "changed";
  const isKeyed = ({ parts }: Term): boolean => parts.some(({ key }) => key !== undefined);
  if (isKeyed(old) !== isKeyed(next) && old.parts.length * next.parts.length > 0) {
    const [was, is] = [old, next].map((term) => constantsIn(term).sort().join());
    return was === is ? "same" : "unclear";
  }
  const isOrdered = !reading.partial && next.name !== "set";
  const { pairs, lost, fresh } = matchBy(old.parts, next.parts, [
    ({ key = "" }) => key,
    (part) => (isOrdered ? "" : keyOf(part)),
    ({ key }) => (key === undefined ? "item" : ""),
  ]);
  const counts = (parts: Term[]): boolean => parts.some((part) => !(part.key && old.name && isZero(part)));
  const isKnown = (parts: Term[]): boolean => old.parts.concat(next.parts, parts).every(({ is }) => is !== "opaque");
  const differs = (parts: Term[], partly: Relation): Relation =>
    !counts(parts) ? "same" : !isKnown(parts) ? "unclear" : reading.partial ? partly : "changed";
  return gravestOf([
    ...pairs.map(([was, is]) => relate(was, is, { ...reading, partial: reading.partial && was.is === "data" })),
    differs(lost, "looser"),
    differs(fresh, "tighter"),
  ]);
}

/** Functions of the standard libraries that make another value of the same type. */
const NORMALISES = /^((to_?)?(sort(ed)?|reversed?|(lower|upper)(case)?)|trim|strip|replace(all)?|sub|slice|min|max)$/i;

function isNormalised(old: Term, next: Term): boolean {
  return old.is !== "call" && NORMALISES.test(next.name) && within(next).some((part) => keyOf(part) === keyOf(old));
}

/** Whether an argument of the call is now put through such a function first. */
export function rewritesInput(old: Term, next: Term): boolean {
  return (
    old.is === "call" && next.parts.some((part, at) => at > 0 && old.parts[at] && isNormalised(old.parts[at], part))
  );
}

function relateUnlike(old: Term, next: Term): Relation {
  if (next.is === "matcher") return isLiteral(old) ? "looser" : "unclear";
  // `(KeyError, TypeError)` in the place of `KeyError` accepts more, and `{ instanceOf: KeyError }` does not.
  const kept = old.is === "name" && next.is === "data" && next.parts.find((part) => keyOf(part) === keyOf(old));
  if (kept) return kept.key === undefined ? "looser" : "unclear";
  if (isNamed(old) && isNamed(next) && old.name !== next.name) return "changed";
  const [was, is] = [constantsIn(old), constantsIn(next)];
  if (isLiteral(old) && isLiteral(next)) return was.join() === is.join() && was.length > 0 ? "same" : "changed";
  // A number that has also been put in other clothes, such as `Decimal("100")`.
  const isNumber = (all: string[], term: Term): boolean =>
    all.length === 1 && !term.production && term.is !== "operator" && /^-?[\d.]+$/.test(all.join());
  return isNumber(was, old) && isNumber(is, next) && Number(was[0]) !== Number(is[0]) ? "changed" : "unclear";
}

/** The library that a function or constant comes from is no value, and neither is the `id` of a `pytest.param`. */
function valuesOf({ is, name, parts }: Term): Term[] {
  const isLabel = (part: Term, at: number): boolean =>
    at === 0 ? isNamed(part) && !part.production : name === "param" && part.key === "id";
  return is === "call" || is === "member" ? parts.filter((part, at) => !isLabel(part, at)) : parts;
}

/** `weight + 1` or `weight * 2` in the place of `weight`. */
export function isShifted(old: Term, { is, name, parts }: Term): boolean {
  const [other, ...more] = parts.filter((part) => keyOf(part) !== keyOf(old));
  const neutral = /^[*/]/.test(name) ? 1 : 0;
  const amounts = other?.is === "choice" ? other.parts : [other];
  const moves = amounts.some((amount) => typeof amount?.value === "number" && amount.value !== neutral);
  return is === "operator" && /^([-+*/]+|or)$/.test(name) && parts.length > 1 && more.length === 0 && moves;
}

export function relate(old: Term, next: Term, reading: Reading): Relation {
  if (keyOf(old) === keyOf(next)) return "same";
  if ((isLiteral(old) && isNormalised(old, next)) || isShifted(old, next) || isShifted(next, old)) return "changed";
  if (old.is === "choice" || next.is === "choice") return relateChoices(old, next, reading);
  if (old.is === "constant" && next.is === "constant") return relateConstants(old, next, reading);
  if (old.is === "data" && next.is === "data") return relateData(old, next, reading);
  if (old.is !== next.is || old.name !== next.name) return relateUnlike(old, next);
  const partial = old.is === "matcher" ? old.name === "contains" : reading.partial;
  const { pairs, lost, fresh } = matchBy(valuesOf(old), valuesOf(next), [
    ({ key = "" }) => key,
    ({ key }) => (key ? "" : "item"),
  ]);
  if (lost.length + fresh.length > 0) return "unclear";
  return gravestOf(pairs.map(([was, is]) => relate(was, is, { ...reading, partial })));
}

function wordsChanged(old: Term[], next: Term[]): string {
  const [was, is] = [old, next].map((terms) =>
    terms
      .flatMap(constantsIn)
      .join(" ")
      .toLowerCase()
      .split(/[^\p{L}\p{N}]+/u),
  );
  const { lost, fresh } = matchBy<string>(was as string[], is as string[], [(word) => word]);
  return [lost, fresh].map((words) => [...new Set(words.filter(Boolean))].sort()).join("\n");
}

/** Whether a name in the input was replaced by another, and the expected value only follows it. */
export function followsInput(input: [Term[], Term[]], old: Term, next: Term): boolean {
  const changed = wordsChanged([old], [next]);
  return /\p{L}/u.test(changed) && changed === wordsChanged(...input);
}
