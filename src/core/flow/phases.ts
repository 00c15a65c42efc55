import type * as Tree from "../model/tree.js";
import { discard, isVerdict } from "./discard.js";
import { cleaningUp, type Machine } from "./machine.js";
import { noteFailure, observe } from "./record.js";
import type { Place } from "./regions.js";
import type { Declared } from "./suite.js";
import { join, pause } from "./tasks.js";
import type { Trace } from "./trace.js";
import { type MarkUse, PRODUCTION, type Sourced, standingAt, unknown } from "./values.js";

/** What every runner does with a test, however it was declared. */

export interface Run {
  test: Declared;
  trace: Trace;
  /** Its own and those of its suites. */
  marks: MarkUse[];
  /** How many of its parameters its decorators fill. */
  injected?: number;
}

function runCleanups(m: Machine): void {
  for (let cleanup = m.trace.cleanups.pop(); cleanup; cleanup = m.trace.cleanups.pop()) {
    pause(m);
    cleaningUp(m, cleanup);
  }
}

/** Where a test ends by waiting for production code under a time limit, and states nothing else, finishing is its claim. */
function noteDeadline(m: Machine): void {
  const { deadline, calls, observations } = m.trace;
  if (!deadline || deadline.after !== calls.length || calls.at(-1)?.phase !== "body") return;
  if (observations.some(({ phase, incidental }) => phase === "body" && !incidental)) return;
  const subject = standingAt(deadline.wait, unknown(PRODUCTION));
  observe(m, { claim: "satisfies", subject, library: "globals" }, subject);
}

export function inPhases(m: Machine, before: () => void, body: () => void, after: () => void): void {
  before();
  const setUp = m.trace.cleanups.splice(0);
  m.phase = "body";
  body();
  noteDeadline(m);
  // Returning before every check is skipping. A test with none may be the body of a process that another starts.
  const { skips, earlyReturns, observations } = m.trace;
  if (observations.some(({ phase, incidental }) => phase === "body" && !incidental)) skips.push(...earlyReturns);
  runCleanups(m);
  m.phase = "teardown";
  m.trace.cleanups = setUp;
  runCleanups(m);
  after();
}

/** A runner ignores what a test returns, unless the test is declared to answer true or false. */
export function returnJudge(m: Machine, body: Tree.FunctionNode): (returned: Sourced) => void {
  return (returned) => {
    const { returns } = body;
    if (returned.value.kind !== "constant") join(m, returned.value);
    const verdict = returns?.shape === "boolean" && returned.node.kind === "literal" ? returned.node.value : undefined;
    if (verdict === false) noteFailure(m, returned, "globals");
    else if (verdict === true) return;
    else if (
      returns?.shape === "boolean" ||
      (body.params.length > 0 && !m.trace.test?.declaration && isVerdict(returned.value))
    )
      observe(m, { claim: "truthy", subject: returned, library: "globals" }, returned);
    else if (returns?.fallible)
      observe(m, { claim: "succeeds", subject: returned, library: "globals", incidental: true }, returned);
    else if (isVerdict(returned.value) || returned.value.foreign !== undefined || returned.value.kind === "library") {
      discard(m, returned);
    }
  };
}

/** A test that is marked as one that must fail checks that it does. */
export function noteMustFail(m: Machine, marks: MarkUse[], place: Place): void {
  if (!marks.some((mark) => mark.effect.mark === "must-fail")) return;
  observe(m, { claim: "throws", subject: standingAt(place, unknown(PRODUCTION)), library: "globals" }, place);
}
