import type { Check } from "../model/facts.js";
import type { Claim } from "../model/library.js";
import type { Term } from "../model/terms.js";
import type { Leeway } from "./leeway.js";
import { textOf } from "./terms.js";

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

/** A check as a clause: "`total` must equal `10`". */
export function demandOf(check: Check): string {
  const { negated, claim, terms } = check;
  // All that a macro writes has the text of the macro's call.
  const isExpanded = terms?.expected && check.subject === check.expected && check.subject.includes("!");
  // In a helper, the name of a parameter says less than the value that the test gave it.
  const isHandedOver = check.helper && terms?.expected?.is === "constant" && /^[a-z_]\w*$/.test(`${check.expected}`);
  // In `re.search(pattern, text)`, the pattern comes first.
  const isTurned =
    claim === "contains" &&
    terms?.subject.production &&
    terms.expected?.is === "constant" &&
    /^\w?["'/]/.test(check.subject);
  const must = `must ${negated ? "not " : ""}`;
  if (isTurned) return `\`${check.expected}\` ${must}match \`${check.subject}\``;
  const [subject, expected] = isExpanded
    ? contrasted(textOf(terms.subject), textOf(terms.expected as Term))
    : [check.subject, isHandedOver ? contrasted(textOf(terms.expected as Term))[0] : check.expected];
  return `\`${subject}\` ${must}${VERBS[claim] ?? (expected || claim === "snapshot" ? "match" : "hold")}${expected ? ` \`${expected}\`` : ""}`;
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
