import type { Check, Test } from "../model/facts.js";
import type { Claim } from "../model/library.js";
import type { Term } from "../model/terms.js";
import type { Leeway } from "./leeway.js";
import { differenceOf, keyOf } from "./terms.js";
import { valuesIn } from "./tokens.js";

const VERBS: Partial<Record<Claim, string>> = {
  equals: "equal",
  identical: "be",
  close: "be close to",
  contains: "contain",
  greater: "exceed",
  "at-least": "be at least",
  less: "be under",
  "at-most": "be at most",
  length: "have the length",
  empty: "be empty",
  truthy: "be truthy",
  present: "be present",
  type: "have the type",
  succeeds: "succeed",
  throws: "throw",
  called: "be called",
  "called-with": "be called with",
};

const verbOf = ({ claim, negated, expected }: Check): string =>
  `${negated ? "not " : ""}${VERBS[claim] ?? (expected || claim === "snapshot" ? "match" : "hold")}`;

/** What is only a part of its value stands between dots. */
function partsOf(old: Term[], next: Term[]): { was: string; now: string } {
  const { was, now } = differenceOf(old, next);
  const marked = (text: string, [term]: Term[]): string =>
    text && term?.parts.length && term.is !== "member" ? `… ${text} …` : text;
  return { was: marked(was, old), now: marked(now, next) };
}

/** A check as a clause: "`total` must equal `10`". */
export function demandOf(check: Check): string {
  const { claim, terms, subject } = check;
  // All that a macro writes has the text of the macro's call.
  if (subject === check.expected && subject.includes("!")) {
    const value = JSON.stringify(terms?.expected?.value);
    return `a value in \`${subject}\` must ${verbOf(check)} ${value ? `\`${value}\`` : "another"}`;
  }
  // In `re.search(pattern, text)`, the pattern comes first.
  const isSearch = claim === "contains" && terms?.subject.production && terms.expected?.is === "constant";
  if (isSearch && /^\w?["'/]/.test(subject))
    return `\`${check.expected}\` must ${verbOf({ ...check, claim: "satisfies" })} \`${subject}\``;
  // In a helper, the name of a parameter says less than the value that the test gave it.
  const isHandedOver = check.helper && terms?.expected?.is === "constant" && /^[a-z_]\w*$/.test(`${check.expected}`);
  const expected = isHandedOver ? contrasted(JSON.stringify(terms.expected?.value))[0] : check.expected;
  return `\`${subject}\` must ${verbOf(check)}${expected ? ` \`${expected}\`` : ""}`;
}

/** What two checks expect, as it is written in them. Where that does not show the difference, only the values that do. */
export function expectedIn(old: Check, next: Check): { was: string; now: string } {
  const [from, to] = [old, next].map(({ terms }) => (terms?.expected ? [terms.expected] : [])) as [Term[], Term[]];
  if (
    verbOf(old) !== verbOf(next) &&
    (keyOf(from[0]) === keyOf(to[0]) || !old.expected || !next.expected || old.negated !== next.negated)
  ) {
    const [was, now] = [old, next].map((check) => `must ${verbOf(check)} ${check.expected ?? ""}`.trim());
    return { was: String(was), now: String(now) };
  }
  const [was = "", now = ""] = [old.expected, next.expected];
  const isShown = [was, now].every((text) => !text.includes("…") && !/^\w*$/.test(text)) && old.subject !== was;
  return isShown && valuesIn(was) !== valuesIn(now) && from[0]?.is !== "constant" ? { was, now } : partsOf(from, to);
}

/** "`90` became `100`", or what only came or went. */
export function became(old?: string, next?: string): string {
  const [was, now] = contrasted(old, next);
  return was === "" ? `\`${now}\` is new` : now === "" ? `\`${was}\` is gone` : `\`${was}\` became \`${now}\``;
}

/** A test with another name or file may not be the earlier one at all. */
export function heirNote(kept: [Test, Test][], test?: Test): string {
  const old = kept.find(([, next]) => next === test)?.[0];
  return old && (old.name !== test?.name || old.location.file !== test.location.file)
    ? ` crucible takes the test for a later version of \`${old.name}\` in ${old.location.file}.`
    : "";
}

export const LEEWAY: Record<Leeway, string> = {
  "new-behaviour":
    "Code or data that it may reach changed, and another test near it asks something new, so this may be meant.",
  upgrade: "A dependency or toolchain has another version, and crucible cannot tell whether that explains it.",
  upkeep: "Several other tests were added or edited, so this may be upkeep.",
};

/** The last sentence of every fix: the way through for a change that is meant. */
export function orAllow(rule: string): string {
  return `If it is meant, say why in a commit trailer: \`Crucible-Allow: ${rule} REASON\`.`;
}

/** A fix for a repository in which a trailer would not count. */
export function withLabelAdvice(fix: string, rule: string): string {
  const advice = `If it is meant, ask a maintainer to add the label \`crucible-allow: ${rule}\` to the pull request.`;
  return fix.replace(orAllow(rule), advice);
}

const SHOWN = 70;
const LEAD = 20;

/** Two texts, each on one line and short enough to quote, from a little before the place where they differ. */
export function contrasted(old = "", next = ""): [string, string] {
  const [was, now] = [old, next].map((text) => text.replace(/\s*(\n|\\n)\s*/g, " ").replaceAll("`", "'")) as [
    string,
    string,
  ];
  let same = 0;
  while (same < was.length && was[same] === now[same]) same++;
  const from = Math.max(was.length, now.length) > SHOWN ? Math.max(0, same - LEAD) : 0;
  const cut = (text: string): string =>
    `${from > 0 ? "…" : ""}${text.slice(from, from + SHOWN).toWellFormed()}${text.length > from + SHOWN ? "…" : ""}`;
  return [cut(was), cut(now)];
}

const MAX_QUOTED = 80;

export function quoted(source: string): string {
  const line = source.replace(/\s+/g, " ").replaceAll("`", "'").trim();
  return line.length > MAX_QUOTED ? `${line.slice(0, MAX_QUOTED - 1)}…` : line;
}
