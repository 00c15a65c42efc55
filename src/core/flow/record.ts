import { MAX_CHECKS_PER_TEST } from "../base/limits.js";
import type * as Tree from "../model/tree.js";
import type { Machine, Scope } from "./machine.js";
import { involves, originOf, originOfAll, unaliased } from "./origin.js";
import { type Capture, outwards, type Place, type Region } from "./regions.js";
import { claim } from "./tasks.js";
import type { Observation, Site } from "./trace.js";
import {
  constantOf,
  nameOf,
  OUTSIDE,
  PRODUCTION,
  type Sourced,
  standingAt,
  textOf,
  unknown,
  type Value,
} from "./values.js";

/** Writes what happens into the running test's trace. */

function isInTest(m: Machine, { node, file }: Place): boolean {
  const { test } = m.trace;
  if (!test || file !== m.file) return false;
  if (node.start >= test.start && node.start < test.end) return true;
  const body = test.body?.kind === "closure" && test.body.scope.module.file === file ? test.body.node : test;
  return node.start >= body.start && node.start < body.end;
}

export function siteOf(m: Machine, place: Place): Site {
  if (isInTest(m, place)) return { at: place.node.start };
  for (let frame = m.frame; frame.parent; frame = frame.parent) {
    if (frame.call && isInTest(m, frame.call)) {
      return { at: frame.call.node.start, helper: frame.closure?.node.name ?? frame.closure?.label ?? "a helper" };
    }
  }
  return { at: m.trace.test?.at ?? (place.file === m.file ? place.node.start : 0), helper: "a hook" };
}

export function noteUnknown(m: Machine, place: Place, reason: string): void {
  if (m.phase !== "setup" && m.phase !== "teardown") m.trace.unknown.push(Object.assign(siteOf(m, place), { reason }));
}

export function noteCallContext({ phase, trace, region, capture, frame }: Machine, value: Value): void {
  if (phase === "body")
    trace.fates?.calls.set(value, { region, capture, inHelper: frame.depth > 0, cleanup: trace.cleaning > 0 });
}

type Claimed = Pick<Observation, "claim" | "subject" | "library"> & Partial<Observation>;

function observation(m: Machine, claimed: Claimed, place: Place): Observation {
  const { subject, expected, args } = claimed;
  // Reading a field back runs nothing of its type, but comparing two whole values may.
  const inert = claimed.claim !== "equals" || subject.node.kind === "member";
  let origin = originOf(subject.value, inert && claimed.claim !== "snapshot" && claimed.claim !== "satisfies");
  if (claimed.claim !== "type") origin |= expected ? originOf(expected.value, inert) : originOfAll(args ?? [], inert);
  const { at, helper } = siteOf(m, place);
  const seen: Observation = {
    at,
    helper,
    claim: claimed.claim,
    negated: false,
    subject,
    expected,
    args: undefined,
    effect: undefined,
    given: undefined,
    tolerance: undefined,
    library: claimed.library,
    origin,
    phase: m.phase,
    region: m.region,
    capture: claimed.effect?.soft ? undefined : m.capture,
    lost: m.lost,
    deferred: m.trace.cleaning > 0,
    after: m.trace.calls.length,
    awaits: m.trace.awaits,
    acts: m.trace.acts,
  };
  return Object.assign(seen, claimed);
}

export function observe(m: Machine, claimed: Claimed, place: Place): Observation {
  const seen = observation(m, claimed, place);
  if (m.trace.observations.length < MAX_CHECKS_PER_TEST) m.trace.observations.push(seen);
  else if (m.trace.unknown.length === 0) noteUnknown(m, place, `it has more than ${MAX_CHECKS_PER_TEST} checks`);
  const subject = unaliased(seen.subject.value);
  const given = subject.kind === "unknown" && subject.caught && (seen.claim === "present" || seen.claim === "truthy");
  const telling = seen.origin !== 0 && !given && !seen.lost && !seen.incidental;
  for (let region = m.region; region; region = region.parent) {
    region.closed ||= !seen.lost;
    region.checks ||= telling;
  }
  if (m.trace.borrowed.length > 0) noteSharedState(m, seen);
  return seen;
}

/** The code there is written for the compiler to check. */
export function noteCompiles(m: Machine, place: Place): void {
  observe(m, { claim: "compiles", subject: standingAt(place, unknown()), library: "types" }, place);
}

/** The region that decides whether the code at hand runs: the innermost that looks at a result, if any does. */
function decidingRegion(m: Machine): Region | undefined {
  const regions = outwards(m.region).filter((region) => region.kind !== "inline" || region.origin & PRODUCTION);
  const onResult = (region: Region): boolean =>
    region.condition ? originOf(region.condition.value, true) !== 0 : region.origin !== 0;
  return regions.find(onResult) ?? regions.find((region) => region.condition);
}

/** A failure under a condition is a check that the condition does not hold. */
export function noteFailure(m: Machine, place: Place, library: string, soft = false): void {
  const region = decidingRegion(m);
  const capture = soft ? undefined : m.capture;
  for (const outer of outwards(m.region)) outer.fails = true;
  if (region?.kind === "handler") {
    // A handler that fails shows that what it covers did not throw, or did not time out.
    const subject = region.attempted ?? (region.condition as Sourced);
    observe(
      m,
      { claim: "throws", negated: true, subject, library, capture, region: region.parent, marker: true },
      place,
    );
  } else if (region?.condition) {
    const { holds, condition, parent, implied } = region;
    observe(
      m,
      { claim: "truthy", negated: holds, subject: condition, library, capture, region: parent, byFailure: true },
      implied ? place : condition,
    );
  } else {
    // It must not be reached: a callback that must not run, or the line after one that must throw.
    const subject = m.trace.calls.at(-1) ?? { ...place, value: { kind: "unknown", origin: OUTSIDE } as const };
    const claim = region?.kind === "attempt" ? "throws" : "satisfies";
    observe(m, { claim, subject, library, capture, origin: PRODUCTION, outright: true, marker: true }, place);
  }
}

const TRAP = /should(n'?t| not| never)|must not|unexpected|unreachable|not be (called|reached)|\bno \w+ should/i;

export function noteThrow(m: Machine, place: Place, thrown: Sourced | undefined): void {
  const isMeant = ({ expected, loses }: Capture): boolean => expected || loses?.is === "suppressed";
  if (outwards(m.capture).some(isMeant) || /skip/i.test(thrown ? nameOf(thrown.value) : "")) return;
  const region = decidingRegion(m);
  // A helper that passes an error on, having logged it or cleaned up, claims nothing.
  if (!thrown && region?.kind === "handler" && m.frame.depth > 0) return;
  const message = thrown?.value.kind === "result" ? textOf(thrown.value.args[0]?.value) : textOf(thrown?.value);
  const inCallback = outwards(m.region).some((outer) => outer.kind === "callback");
  // A callback or an attempt that throws by design is the test's input, not its verdict.
  const byDesign = inCallback ? region?.kind !== "branch" && region?.kind !== "handler" : !region && m.frame.depth > 0;
  const staged =
    region?.staged ||
    (region?.kind === "attempt"
      ? region.callsBefore === m.trace.calls.length
      : region?.kind === "loop" && region.parent?.kind === "attempt");
  if (!(byDesign || staged) || TRAP.test(message ?? "")) noteFailure(m, place, "globals");
  else if (m.region?.given && m.phase === "body") {
    // Production code must not call it, or must contain its failure.
    const subject = standingAt(place, unknown(PRODUCTION));
    observe(m, { claim: "satisfies", subject, library: "globals", marker: true, lastResort: true }, place);
  }
}

/** Whether a check fails whatever happens, as `assert False` does. */
export function alwaysFails(claim: string, negated: boolean, subject: Sourced, expected: Sourced | undefined): boolean {
  if (
    subject.node.kind !== "literal" ||
    (expected && expected.node.kind !== "literal" && expected.node.kind !== "member" && expected.node.kind !== "call")
  )
    return false;
  const [left, right] = [constantOf(subject.value), constantOf(expected?.value)];
  if (claim === "truthy") return Boolean(left) === negated;
  return (claim === "equals" || claim === "identical") && right !== undefined && (left === right) === negated;
}

export function noteLogged(m: Machine, condition: Sourced): void {
  const { value } = condition;
  if (m.frame.depth > 0 || outwards(m.region).some(({ kind }) => kind === "callback")) return;
  if (value.kind !== "operation" || !(value.origin & PRODUCTION) || (value.op !== "!=" && value.op !== "not")) return;
  const claimed = { claim: "truthy", negated: true, subject: condition, library: "globals" } as const;
  m.trace.logged.push(observation(m, { ...claimed, lost: { is: "only-logged" } }, condition));
}

/** The test's body returns before any check, on a condition that production code has no part in. */
export function noteEarlyReturn(m: Machine, place: Place): void {
  const { trace, region } = m;
  if (m.phase !== "body" || region?.kind !== "branch" || region.origin & PRODUCTION || region.implied) return;
  if (trace.observations.every(({ phase }) => phase !== "body"))
    trace.earlyReturns.push({ ...siteOf(m, place), region, late: false });
}

export function noteTimeLimit({ trace, lost, region }: Machine, wait: Sourced): void {
  if (!lost && outwards(region).every(({ table }) => table)) trace.deadline = { wait, after: trace.calls.length };
}

export function noteOverwrite({ project, trace }: Machine, owner: Value, key: string): void {
  if (project.compared && owner.origin & PRODUCTION)
    trace.overwrites.push({ owner, key, after: trace.observations.length });
}

/** A value is changed. It is `unseen` if no later test is known to read the change, as with a copy. */
export function noteWrite(m: Machine, value: Value, unseen = false): void {
  const { trace } = m;
  trace.writes++;
  trace.acts++;
  trace.met?.changed.add(value);
  if (m.phase !== "body" || !trace.test) {
    m.writers.delete(value);
    return;
  }
  trace.touched.add(value);
  // What only a helper changes, such as a counter of ids, is that helper's own business. Cleanup puts a value back.
  if (trace.cleaning > 0) m.writers.delete(value);
  else if (!isInHelper(m) && !unseen) m.writers.set(value, trace.test);
}

/** A function from outside the test is a helper, even if other code calls it back. */
function isInHelper(m: Machine): boolean {
  const { depth, closure } = m.frame;
  return depth > 0 || (closure !== undefined && !isInTest(m, { node: closure.node, file: closure.scope.module.file }));
}

/** The test gives a shared variable a value of its own, which its callbacks will see and not the old one. */
export function noteReplaced({ trace }: Machine, old: Value): void {
  const shared = trace.sharedState;
  if (shared?.inCallback && shared.value === old) trace.sharedState = undefined;
}

export function noteRead(m: Machine, node: Tree.Name, scope: Scope, value: Value): Value {
  const { trace } = m;
  if (trace.fates && m.phase === "body")
    for (const held of value.kind === "choice" ? [value, ...value.options] : [value]) trace.fates.read.add(held);
  trace.met?.read.add(value);
  if (trace.tasks.length > 0) claim(value);
  if (m.frame.stale) noteStale(m, node, scope, value);
  if (value.origin === 0 && value.kind !== "closure" && !trace.exposed && m.phase === "body") {
    // Code that we did not follow may have changed a variable from outside the test.
    let holder: Scope | undefined = scope;
    while (holder?.trace === trace && !holder.variables.has(node.name)) holder = holder.parent;
    trace.exposed = holder?.trace !== trace;
  }
  if (m.writers.size === 0 || value.fixed) return value;
  if (m.phase === "setup" || m.phase === "teardown") m.maintained.add(value);
  const writer = m.writers.get(value);
  if (writer && writer !== trace.test && m.phase === "body")
    trace.borrowed.push({ value, name: node.name, at: node.start });
  return value;
}

function noteStale(m: Machine, node: Tree.Name, scope: Scope, value: Value): void {
  if (outwards(scope).find(({ variables }) => variables.has(node.name)) !== m.frame.stale) return;
  m.frame.stale = undefined;
  const subject = { node, file: scope.module.file, value };
  observe(m, { claim: "satisfies", subject, library: "globals", lost: { is: "last-row-only" } }, subject);
}

function noteSharedState(m: Machine, seen: Observation): void {
  const { trace } = m;
  const operands = [seen.subject, ...(seen.expected ? [seen.expected] : [])];
  for (const { value, name } of trace.borrowed) {
    const writer = m.writers.get(value);
    if (!writer || writer === trace.test || m.maintained.has(value) || seen.phase !== "body") continue;
    if (operands.some((operand) => involves(operand.value, (part) => part === value))) {
      const inCallback = outwards(seen.region).some(({ kind }) => kind === "callback");
      trace.sharedState ??= { at: seen.at, name, writer: writer.name, value, inCallback };
    }
  }
}
