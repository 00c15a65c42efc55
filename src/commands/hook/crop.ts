import { commonEnds } from "../../core/events/events.js";
import type { Assessment } from "../../core/findings/assess.js";
import type { Facts } from "../../core/model/detector.js";
import type { FileEvent } from "../../core/model/events.js";
import type { Test } from "../../core/model/facts.js";

/** An edit within a few tests of a long file is compared with the earlier version of those tests alone. */

export interface Crop {
  /** The earlier text with the other tests blanked. Its lines keep their numbers. */
  before: string;
  /** Whether a line of the later text is in the stretch that is compared. */
  holds(line: number): boolean;
  /** Whether the facts of `before` show that it can stand for the earlier text. */
  isFaithful(facts: Facts): boolean;
}

/** These weigh a test against the others of its file. */
const RELATIVE_RULES = ["duplicate-test", "shared-state"];

/** Whether those lines, counted from 0 and less the last, hold nothing but tests. A helper could bear on any test. */
function areTests(lines: string[], from: number, to: number, { files, tests }: Facts): boolean {
  const rest = [...lines];
  for (const { startLine, endLine } of tests) rest.fill("", startLine - 1, endLine);
  const isWhole = files.every((file) => !file.unreadable && file.unknown.length === 0);
  return isWhole && rest.slice(from, to).every((line) => line.trim() === "");
}

export function cropOf({ before, content }: FileEvent, { facts, open }: Assessment): Crop | undefined {
  if (before === undefined || content === undefined) return undefined;
  const [old, next] = [before.split("\n"), content.split("\n")];
  const { head, tail } = commonEnds(old, next);
  // The lines on either side count too, since a deletion leaves no others.
  const [from, to] = [head, next.length - tail + 1];
  const isNear = ({ startLine, endLine }: Test): boolean => startLine <= to && endLine >= from;
  const near = facts.tests.filter(isNear);
  const first = near.reduce((line, { startLine }) => Math.min(line, startLine), from);
  const last = near.reduce((line, { endLine }) => Math.max(line, endLine), to);
  const holds = (line: number): boolean => first <= line && line <= last;
  const others = facts.tests.filter((test) => !isNear(test));
  const kept = next.slice(Math.max(0, first - 1), last).join("\n");
  const words = new Set(kept.match(/\w+/g));
  const names = new Set(near.map(({ name }) => name));
  // Another test may share a line with these, be called by one, or be shadowed by one.
  const isEntangled = ({ name, startLine, endLine, language }: Test): boolean =>
    holds(startLine) || holds(endLine) || (language !== "javascript" && (words.has(name) || names.has(name)));
  const isRelative = open.some(({ finding }) => holds(finding.line) && RELATIVE_RULES.includes(finding.rule));
  if (
    others.length === 0 ||
    others.some(isEntangled) ||
    isRelative ||
    !areTests(next, head, next.length - tail, facts)
  ) {
    return undefined;
  }
  const cropped = [...old];
  for (const { startLine, endLine, language } of others) {
    const shift = startLine > last ? old.length - next.length : 0;
    cropped.fill("", startLine + shift - 1, endLine + shift);
    // A class may not be left empty.
    if (language === "python")
      cropped[startLine + shift - 1] = (old[startLine + shift - 1] as string).replace(/\S.*/, "pass");
  }
  const isFaithful = (earlier: Facts): boolean => areTests(old, head, old.length - tail, earlier);
  return { before: cropped.join("\n"), holds, isFaithful };
}
