import type { Reason } from "../model/reasons.js";
import type { OperatorName } from "../model/tree.js";
import { libraryName } from "./libraries.js";
import type { Machine } from "./machine.js";
import { noteCompiles, noteTimeLimit, noteUnknown, observe, siteOf } from "./record.js";
import { outwards } from "./regions.js";
import { shapeOf } from "./returns.js";
import { drop } from "./tasks.js";
import { nameOf, PRODUCTION, type Sourced, unknown, type Value } from "./values.js";

export const VERDICTS = new Set<OperatorName>([
  "==",
  "!=",
  "is",
  "<",
  "<=",
  ">",
  ">=",
  "instance-of",
  "variant",
  "present",
  "succeeded",
]);

/** Whether a value is nothing but the answer to a question, so that there is no other point in computing it. */
export function isVerdict(value: Value): boolean {
  if (value.kind === "calls") return true;
  if (value.kind === "choice")
    return (
      value.condition !== undefined &&
      value.options.every((option) => option.kind === "constant" && typeof option.value === "boolean")
    );
  if (value.kind !== "operation") return false;
  const combined = value.op === "not" || value.op === "and" || value.op === "or";
  return combined ? value.operands.every((operand) => isVerdict(operand.value)) : VERDICTS.has(value.op);
}

/** Nothing will ever look at the value. */
export function throwAway(m: Machine, value: Value): void {
  noteAct(m, value);
  drop(m, value);
  if (value.capture && !value.capture.task) value.capture.loses = { is: "outcome-dropped" };
}

/** A call that is made with no use for its value is made for its effect. */
export function noteAct(m: Machine, { kind }: Value): void {
  if (kind === "result" || kind === "operation") m.trace.acts++;
}

/** A type of the repository has no built-in way to ask for success, so the method is its own and may act. */
function isOwnMethod(m: Machine, { value }: Sourced): boolean {
  const asked = value.kind === "operation" && value.op === "succeeded" ? value.operands[0] : undefined;
  const shape = asked && shapeOf(m, asked.value);
  return shape?.type?.().kind === "class" && !shape.fallible;
}

/** A statement's value goes nowhere, which for some values means that a check was meant and not made. */
export function discard(m: Machine, dropped: Sourced): void {
  const { value } = dropped;
  if (m.phase === "body" || m.phase === "inspect") m.trace.fates?.dropped.add(value);
  const inert = (subject: Sourced, library: string, lost: Reason): void => {
    observe(m, { claim: "satisfies", subject, library, lost }, dropped);
  };
  const helper = m.trace.lastHelper?.call === dropped.node ? m.trace.lastHelper : undefined;
  if (helper?.onlyTypes) noteCompiles(m, dropped);
  throwAway(m, value);
  // The statement that holds a sleep waits for it, and is no action after it.
  const sleep = m.trace.sleeps.at(-1);
  if (sleep && dropped.file === m.file && dropped.node.start <= sleep.at && sleep.at < dropped.node.end)
    Object.assign(sleep, { acts: m.trace.acts, waited: true });
  const unwrapped = value.kind === "operation" && value.op === "unwrap" ? value.operands[0]?.value : undefined;
  if (unwrapped?.deadline || value.deadline === "raises") noteTimeLimit(m, dropped);
  if (value.kind === "library") {
    const { meaning, chain, api, name } = value;
    const uncalled = meaning?.does?.is === "check" && dropped.node.kind === "member";
    // The compiler checks a matcher's type argument, whether or not it is called.
    if (meaning?.does?.is === "check" && meaning.does.claim === "compiles") noteCompiles(m, dropped);
    else if (uncalled) inert(chain.subject ?? dropped, libraryName(api), { is: "matcher-not-called", name });
    else if (chain.progress?.worded && !chain.progress.checked)
      observe(m, { claim: "satisfies", subject: { ...dropped, value: unknown() }, library: libraryName(api) }, dropped);
    else if (chain.progress?.checked === false) inert(chain.subject as Sourced, libraryName(api), { is: "no-matcher" });
  } else if (value.foreign !== undefined) {
    if (value.kind !== "result" || /^close$/i.test(nameOf(value))) return;
    const name = [...new Set([value.foreign, nameOf(value)])].join(".");
    if (value.origin & PRODUCTION) noteUnknown(m, dropped, `its result is passed to ${name}`);
    else if (m.phase === "body")
      m.trace.doubts.push({ ...siteOf(m, dropped), reason: `it calls ${name}, which may be a check` });
  } else if (value.kind === "operation" && value.op === "lookup" && value.operands[0]?.value.foreign !== undefined) {
    // It is no built-in `get`, whose result would be used, but a library's.
    m.trace.doubts.push({
      ...siteOf(m, dropped),
      reason: `it calls ${value.operands[0].value.foreign}, which may be a check`,
    });
  } else if (
    isVerdict(value) &&
    !helper?.acted &&
    !isOwnMethod(m, dropped) &&
    !outwards(m.capture).some((capture) => capture.expected)
  ) {
    // In an attempt, the comparison may be there to throw.
    if (m.region?.kind !== "attempt") inert(dropped, "globals", { is: "answer-dropped" });
  }
}
