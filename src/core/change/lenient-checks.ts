import { perObject } from "../base/memo.js";
import type { Check } from "../model/facts.js";
import { focusOf, within } from "./terms.js";
import type { Version } from "./tokens.js";

/** Ways to ask less that a check's terms do not show, because the audit rightly takes them for the same check. */

const STRICT_MODE = /assert\/strict|\bstrict\b *(as\b|[:,}])|\.strict\b/;
const strictFiles = perObject<string[], boolean>();

/** From the line of the check, and its file. */
type Leniency = (line: string, lines: string[], check: Check) => boolean;

const LENIENCIES: Record<string, Leniency> = {
  "ignores letter case": (line) => /\b(EqualFold|eq_ignore_ascii_case)\(/.test(line),
  "is left out of release builds": (line) => /\bdebug_assert/.test(line),
  "converts types before it compares": (line, lines, { library }) =>
    library === "node:assert" &&
    (/[^=!]==[^=]/.test(line) ||
      (/\b(equal|deepEqual)\(/.test(line) && !strictFiles(lines, () => lines.some((each) => STRICT_MODE.test(each))))),
};

const lineOf = ({ lines }: Version, { location }: Check): string => String(lines(location.file)[location.line - 1]);

/** Completes "The check now". */
export function newLeniency(before: Version, old: Check, after: Version, next: Check): string | undefined {
  const [was, now] = [lineOf(before, old), lineOf(after, next)];
  if (was.includes(".toStrictEqual(") && now.includes(".toEqual(")) return "ignores classes and undefined fields";
  return Object.entries(LENIENCIES).find(
    ([, has]) => has(now, after.lines(next.location.file), next) && !has(was, before.lines(old.location.file), old),
  )?.[0];
}

const WRITES = /\b(WriteFile|writeFileSync|write_text|write_bytes|fs::write)\(/;
const depthOf = (line: string): number => line.search(/\S/);

/** Whether the test stores the result, under no condition, and then reads its expected value from a file. */
export function recordsItsAnswer(code: string, version: Version, check: Check): boolean {
  const isRead = within(check.terms?.expected).some(({ name }) => /^read/i.test(name));
  const results = [check.subject, `${check.terms && focusOf(check.terms.subject)}(`];
  const stores = (line: string): boolean =>
    WRITES.test(line) &&
    results.some((text) => line.includes(text)) &&
    depthOf(line) <= depthOf(lineOf(version, check));
  return isRead && code.split("\n").some(stores);
}

/** Go sorts a slice in place, with a function that the flow does not follow. */
export function sortsItsResult(code: string, { subject }: Check): boolean {
  return Array.from(code.matchAll(/\b(?:sort\.[A-Z]|slices\.Sort)\w*\((\w+)/g)).some(([, name]) => name === subject);
}
