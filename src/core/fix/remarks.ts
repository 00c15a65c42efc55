import type { Pin } from "../model/fix.js";
import type { Span } from "../model/tree.js";
import { sourceOf, type TestCode } from "./code.js";
import { lineEnd, lineStart } from "./lines.js";
import { isVoid } from "./parts.js";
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
 * Whether a check that stays has a comment, which as often as not says why it is not stricter. Only an empty result goes with
 * nearly any comment, unless that runs on, has an aside or comes as an afterthought.
 */
export function isExcused(code: TestCode, { statement, guards }: Site, pins: Pin[]): boolean {
  const isFull = pins.some(({ value }) => !isVoid(value));
  return (
    pins.length > 0 &&
    guards.some((guard) => {
      const { above, below } = remarksAt(code, guard);
      const isBeside = code.comments.some(({ start }) => guard.end <= start && start < lineEnd(code.text, guard.end));
      const said = guard === statement.node ? [] : above.map((comment) => sourceOf(code, comment));
      return (
        below.length > 0 || said.length > 1 || ASIDE.test(said.join()) || (isFull && (isBeside || said.length > 0))
      );
    })
  );
}
