import type { Check } from "../model/facts.js";
import type { Claim } from "../model/library.js";
import type { Term } from "../model/terms.js";
import { keyOf, within } from "./terms.js";

/** Checks that a value stays under or over a limit. */

export const LOOSER_UPWARDS: Partial<Record<Claim, number>> = { less: 1, "at-most": 1, greater: -1, "at-least": -1 };

/** A limit may have a unit, as in `Duration::from_millis(100)`, or differ from one machine to another. */
function limitsOf(term: Term | undefined, unit = ""): { unit: string; value: number }[] {
  if (term?.is === "choice") return term.parts.flatMap((part) => limitsOf(part)).sort((a, b) => a.value - b.value);
  const [callee, amount, other] = term?.is === "call" && !term.production ? term.parts : [];
  if (amount && !other) return limitsOf(amount, `${keyOf(callee)} ${amount.key}`);
  return [{ unit, value: typeof term?.value === "number" ? term.value : Number.NaN }];
}

/** Each earlier limit with the later one; undefined unless they are numbers of the same units. */
export function movedLimits(old: Check, next: Check): [was: number, now: number][] | undefined {
  const [before, after] = [limitsOf(old.terms?.expected), limitsOf(next.terms?.expected)];
  const isComparable =
    LOOSER_UPWARDS[old.claim] !== undefined &&
    LOOSER_UPWARDS[old.claim] === LOOSER_UPWARDS[next.claim] &&
    `${before.map(({ unit }) => unit)}` === `${after.map(({ unit }) => unit)}` &&
    ![...before, ...after].some(({ value }) => Number.isNaN(value));
  return isComparable ? before.map(({ value }, at) => [value, Number(after[at]?.value)]) : undefined;
}

/** The check beside this one that limits the same value from the other side. */
export function otherBoundOf({ claim, subject, location }: Check, checks: Check[]): Check | undefined {
  return checks.find(
    (other) =>
      LOOSER_UPWARDS[other.claim] === -Number(LOOSER_UPWARDS[claim]) &&
      other.subject === subject &&
      Math.abs(other.location.line - location.line) <= 1,
  );
}

/** The clocks of the standard libraries. */
const CLOCK = /^(now|Now|hrtime|(time|monotonic|perf_counter|process_time)(_ns)?)$/;
/** Room for a slow machine. Code that is slow by mistake is usually much slower. */
const MOST_SLACK = 3;

const isClock = ({ is, name }: Term): boolean => is === "call" && CLOCK.test(name);

export function readsElapsedTime({ terms }: Check): boolean {
  return within(terms?.subject).some(({ name, parts }) => name === "-" && parts.some(isClock));
}

/** Whether it limits elapsed time, and has only been given some slack. */
export function isTimeSlack(old: Check, next: Check): boolean {
  const isTime = ({ terms }: Check): boolean => !terms?.subject.production && within(terms?.subject).some(isClock);
  const isNear = ([was, now]: [number, number]): boolean => now <= was * MOST_SLACK && was <= now * MOST_SLACK;
  return isTime(old) && isTime(next) && movedLimits(old, next)?.every(isNear) === true;
}
