import type { Observation, Trace } from "../flow/trace.js";
import { PRODUCTION, type Sourced } from "../flow/values.js";
import { isSuccessCheck } from "../grade/claims.js";
import { claimsAbsence } from "../grade/conditional.js";
import { type FileView, quote } from "./file-view.js";

type Sleep = Trace["sleeps"][number];

function isSame(view: FileView, one: Observation, other: Observation): boolean {
  const text = (part: Sourced | undefined): string | undefined => part && quote(view, part);
  return (
    one.claim === other.claim &&
    one.negated === other.negated &&
    text(one.subject) === text(other.subject) &&
    text(one.expected) === text(other.expected)
  );
}

/** No event can be awaited to show that nothing has happened, or that what held before still does. */
function waitsForCheck(view: FileView, { observations }: Trace, sleep: Sleep): boolean {
  const later = observations
    .slice(sleep.observations)
    .filter(({ phase, incidental }) => phase === "body" && !incidental);
  // A check of success may only guard a further action.
  const next = later.find((seen) => !isSuccessCheck(seen)) ?? later.at(-1);
  // After a further action, or more than one further call, the sleep was a part of the setup.
  if (!next || next.acts > sleep.acts || next.after > sleep.calls + 1 || sleep.helper || claimsAbsence(next))
    return false;
  if (isSuccessCheck(next) && !(next.origin & PRODUCTION)) return false;
  const earlier = observations
    .slice(0, sleep.observations)
    .findLast(({ subject }) => quote(view, subject) === quote(view, next.subject));
  // A variable may have been given a new value since.
  return !earlier || next.subject.node.kind === "name" || !isSame(view, earlier, next);
}

/** The first fixed sleep that stands between an action and its check. */
export function sleepOf(view: FileView, trace: Trace): Sleep | undefined {
  if (trace.fakeTimers || view.m.fileTrace.fakeTimers) return undefined;
  return trace.sleeps.find((sleep) => sleep.waited && waitsForCheck(view, trace, sleep));
}
