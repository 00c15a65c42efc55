import { handOver, runCallback } from "../callbacks.js";
import { discard, isVerdict } from "../discard.js";
import { catchesFailure, handlerRegion } from "../handlers.js";
import { handleOf, invoke } from "../invoke.js";
import { argument, libraryName } from "../libraries.js";
import { capturing, newRegion, under } from "../machine.js";
import { noteAwaited, originOf, originOfAll, unaliased } from "../origin.js";
import { noteUnknown, observe, siteOf } from "../record.js";
import { type Capture, outwards } from "../regions.js";
import { newTask } from "../tasks.js";
import {
  type Closure,
  constantOf,
  generated,
  type Native,
  nameOf,
  OUTSIDE,
  PRODUCTION,
  read,
  type Sourced,
  standingAt,
  structure,
  textOf,
  unknown,
  type Value,
} from "../values.js";
import type { Handlers, Use } from "./apply.js";
import { failWith, noteDone, reachDone } from "./checks.js";

/** Effects that run the functions they are given. */

export function closuresAmong(args: readonly Sourced[]): Closure[] {
  const values: Value[] = [];
  for (const { value } of args) {
    const inner = unaliased(value);
    if (inner.kind === "choice") values.push(...inner.options.map(unaliased));
    else values.push(inner);
  }
  return values.filter((value) => value.kind === "closure");
}

/** Runs the functions among the arguments as part of the test. One that answers true or false is a property. */
export function runParts(use: Use, context: string | undefined, polls = false, ignoresAnswer = false): Value {
  const { m, args, member } = use;
  const region = newRegion(m, polls ? "loop" : "inline", 0);
  const before = m.trace.observations.length;
  const onReturn = (returned: Sourced): void => {
    if (ignoresAnswer) {
      if (isVerdict(returned.value) && m.trace.observations.length === before) discard(m, returned);
    } else if (isVerdict(returned.value) || (polls && returned.value.origin & PRODUCTION)) {
      observe(m, { claim: "truthy", subject: returned, library: libraryName(member.api) }, returned);
    }
  };
  const supply = (_: unknown, index: number): Value =>
    index === 0 && context ? handleOf(context) : generated(OUTSIDE | (originOfAll(args) & PRODUCTION));
  const closures = closuresAmong(args).filter((closure) => !closure.scope.production);

  const last = args.at(-1)?.value;
  if (closures.length === 0 && context && last && last.kind !== "constant" && last.kind !== "structure") {
    noteUnknown(m, use, `it runs ${nameOf(last) || "a function"}, which crucible cannot follow`);
  }
  let origin = OUTSIDE;
  for (const closure of closures) {
    const skips = m.trace.skips.length;
    origin |= originOf(under(m, region, () => invoke(m, closure, [], use, { supply, callback: true, onReturn })));
    // A subtest that skips leaves the rest of the test running.
    if (context) m.trace.subtestSkips.push(...m.trace.skips.splice(skips));
  }
  if (context && closures.length > 0) m.trace.subtests++;
  return unknown(origin);
}

function promiseExecutor(use: Use): Value {
  const { m, file } = use;
  const settled = unknown(OUTSIDE);
  const resolve: Native = {
    kind: "native",
    origin: OUTSIDE,
    call(args, node) {
      settled.origin |= originOfAll(args) | (m.region?.origin ?? 0);
      reachDone({ m, node, file });
      return unknown();
    },
    handedOver(node, event) {
      settled.origin |= PRODUCTION;
      if (event) noteDone({ m, node, file }, true);
    },
  };
  const reject: Native = {
    kind: "native",
    origin: OUTSIDE,
    rejects: true,
    call([error], node) {
      if (m.region !== region) failWith({ m, node, file }, error ?? { node, file, value: unknown() });
      return unknown();
    },
  };
  const region = newRegion(m, "inline", 0);
  if (use.args.length === 0) {
    const parts = structure();
    parts.members = new Map(Object.entries({ promise: settled, resolve, reject }));
    return parts;
  }
  const args = [resolve, reject].map((value) => ({ value, node: use.node, file }));
  for (const closure of closuresAmong(use.args))
    under(m, region, () => invoke(m, closure, args, use, { callback: true }));
  return settled;
}

export const RUNNING_EFFECTS: Handlers<
  "run" | "postpone" | "delegate" | "capture" | "recover" | "then" | "promise" | "skip"
> = {
  run(use, { context, later, polls, ignoresAnswer }) {
    const { m, member } = use;
    const { region } = m;
    if (!later) use.carries.origin = runParts(use, context, polls, ignoresAnswer).origin;
    else
      m.trace.cleanups.push(() =>
        region ? under(m, region, () => runParts(use, undefined)) : runParts(use, undefined),
      );
    return member.meaning?.gives ? undefined : unknown(use.carries.origin);
  },
  postpone({ m: { frame }, scope }) {
    frame.stale = outwards(scope).find(({ sharedIn }) => sharedIn === frame.parent);
  },
  delegate({ m }) {
    m.trace.delegates = true;
  },
  capture(use, { catches }) {
    const { m, args } = use;
    const closures = closuresAmong(args);
    if (closures.length === 0) {
      const swallows = catches !== undefined && args.some((arg) => catchesFailure(m, arg.node));
      use.carries.manages = swallows ? { loses: { is: "suppressed" } } : {};
      return unknown(OUTSIDE | originOfAll(args));
    }
    const capture: Capture = { parent: m.capture };
    const calls = m.trace.calls.length;
    capturing(m, capture, () => handOver(m, closures, OUTSIDE, { place: use, kind: "inline" }));
    use.carries.capture = capture;
    const outcome = unknown(OUTSIDE | (m.trace.calls.length > calls ? PRODUCTION : 0));
    outcome.outcome = true;
    return outcome;
  },
  recover({ m }) {
    const deferring = m.frame.parent ?? m.frame;
    deferring.recovered = true;
    const panic = unknown(PRODUCTION | OUTSIDE);
    panic.label = "panic";
    return panic;
  },
  // biome-ignore lint/suspicious/noThenProperty: the effect is named after the method, and this table is never awaited
  then(use, { handler }) {
    const { m, args, member } = use;
    const promise = member.receiver ?? standingAt(use, unknown());
    const before = m.trace.observations.length;
    const attempt = promise.value.attempt ?? newRegion(m, "attempt", originOf(promise.value));
    // What was attempted is the call that gave the promise, whoever's it is.
    attempt.callsBefore = -1;
    noteAwaited(promise.value);
    const onRejection = argument(args, handler);
    const settled = read(promise.value, "", originOf(promise.value) | OUTSIDE);
    for (const arg of args.filter((arg) => arg !== onRejection)) {
      const recipient = { place: use, kind: "inline", first: promise.value } as const;
      const returned = under(m, attempt, () => handOver(m, [arg.value], settled.origin, recipient));
      for (const value of returned) settled.origin |= originOf(value);
    }
    const region = handlerRegion(m, attempt, use, promise);
    const error = (region.condition as Sourced).value;
    for (const closure of closuresAmong(onRejection ? [onRejection] : [])) {
      under(m, region, () => runCallback(m, closure, 0, { place: use, kind: "inline", first: error }));
    }
    if (onRejection && onRejection.value.kind !== "closure")
      handOver(m, [onRejection.value], settled.origin, { place: use });
    settled.attempt = attempt;
    const checks = m.trace.observations.slice(before);
    const own = checks.length > 0 ? [newTask(m, "promise", checks)] : [];
    use.carries.pending =
      promise.value.pending || checks.length > 0 ? [...(promise.value.pending ?? []), ...own] : undefined;
    return settled;
  },
  promise: promiseExecutor,
  skip(use, { when, unless, reason }) {
    const { m, args } = use;
    const given = argument(args, when);
    const value = given && textOf(given.value) === undefined ? given.value : undefined;
    const stated = argument(args, reason) ?? args.find((arg) => textOf(arg.value));
    noteSkip(use, value && { value, holds: !unless }, stated && stated.value !== value ? stated : undefined);
    if (!value) for (const region of outwards(m.region)) region.closed = true;
  },
};

export function noteSkip(
  use: Use,
  condition: { value: Value; holds: boolean } | undefined,
  reason: Sourced | undefined,
): void {
  const { m } = use;
  const text = reason && constantOf(reason.value) !== null ? (textOf(reason.value) ?? "") : undefined;
  const late =
    m.phase === "teardown" ||
    m.trace.observations.some(
      (seen) =>
        seen.phase === "body" && !seen.helper && !seen.incidental && !seen.byFailure && seen.claim !== "succeeds",
    );
  // A helper in another file may be one of several that the build chooses between.
  const distant = !condition && use.file !== m.file ? { value: unknown(), holds: true } : undefined;
  const always = distant && !outwards(m.region).some((region) => region.condition);
  if (!m.lost)
    m.trace.skips.push({
      ...siteOf(m, use),
      region: m.region,
      condition: always ? distant : condition,
      reason: text,
      late,
    });
}
