import { wordsOf } from "../grade/names.js";
import type { Span } from "../model/tree.js";
import { sourceOf, type TestCode } from "./code.js";
import { lineEnd, lineStart } from "./lines.js";
import type { Site } from "./site.js";

/** The comments that go with a weak check. Their words are not understood, but where they stand says what they are for. */

/** Words in brackets, and no call. */
const ASIDE = /\s\(\p{L}+ |（/u;

/** The comments on lines of their own that follow one another from a statement, upwards or downwards. */
function runFrom({ text, comments }: TestCode, edge: Span, isUp: boolean): Span[] {
  const run: Span[] = [];
  for (const comment of isUp ? comments.toReversed() : comments) {
    const last = run.at(-1) ?? edge;
    const [upper, lower] = isUp ? [comment, last] : [last, comment];
    const isAlone = text.slice(lineStart(text, comment.start), comment.start).trim() === "";
    if (isAlone && lineEnd(text, upper.end - 1) + 1 === lineStart(text, lower.start)) run.push(comment);
  }
  return run;
}

/** Those directly above a statement, and those directly below it that are above no other. */
export function remarksAt(code: TestCode, node: Span): { above: Span[]; below: Span[] } {
  const below = runFrom(code, node, false);
  const next = lineEnd(code.text, (below.at(-1) ?? node).end - 1) + 1;
  const leadsOn = /^[ \t]*[^\s})]/.test(code.text.slice(next, code.span.end));
  return { above: runFrom(code, node, true), below: leadsOn ? [] : below };
}

/**
 * Whether a check that stays has a comment which says why it is not stricter. A comment that gives the expected result is
 * one line above the check. One that excuses it runs on, has an aside, comes as an afterthought, or names the type that is
 * checked. With `isEmpty` the type is all that there is to say of the result.
 */
export function isExcused(code: TestCode, { statement, guards }: Site, isEmpty: boolean): boolean {
  return guards.some((guard) => {
    const { above, below } = remarksAt(code, guard);
    const isBeside = code.comments.some(({ start }) => guard.end <= start && start < lineEnd(code.text, guard.end));
    const said = guard === statement.node ? [] : above.map((comment) => sourceOf(code, comment));
    const [, type = ""] =
      /\.is(Array)\(/.exec(sourceOf(code, guard)) ?? (/(\w*)\W*$/.exec(sourceOf(code, guard)) as string[]);
    const namesType =
      code.test.checks.some(({ claim }) => claim === "type") &&
      said.length > 0 &&
      wordsOf(said.join()).split(" ").includes(wordsOf(type));
    return below.length > 0 || said.length > 1 || ASIDE.test(said.join()) || (!isEmpty && (isBeside || namesType));
  });
}
