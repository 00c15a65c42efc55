import type { CheckEffect, Pending } from "../../model/library.js";
import { handOver, runCallback } from "../callbacks.js";
import { callValue } from "../calls.js";
import { argument, canFailTest, libraryName, meaningOf, positional } from "../libraries.js";
import { capturing, type Machine } from "../machine.js";
import { noteAwaited, originOf, originOfAll, unaliased } from "../origin.js";
import { alwaysFails, noteFailure, observe } from "../record.js";
import { outwards, type Place } from "../regions.js";
import { newTask, type Task } from "../tasks.js";
import type { Observation } from "../trace.js";
import {
  constant,
  constantOf,
  DOUBLE,
  type Library,
  OUTSIDE,
  PRODUCTION,
  read,
  type Sourced,
  standingAt,
  textOf,
  unknown,
  type Value,
  valuesOf,
} from "../values.js";
import type { Handlers, Use } from "./apply.js";

export function mustBeAwaited(m: Machine, pending: Pending | undefined): boolean {
  return pending !== undefined && m.runner !== undefined && !pending.unless?.includes(m.runner);
}

/** Runs a function that a check is given, and returns what that check then looks at. */
function exercised(use: Use, given: Sourced, throws: boolean): Sourced {
  const { m, scope } = use;
  const value = unaliased(given.value);
  if (value.kind !== "closure") return given;
  const calls = m.trace.calls.length;
  const run = (): Value => runCallback(m, value, 0, { place: use, kind: "inline" });
  const returned = throws ? capturing(m, { parent: m.capture, expected: true }, run) : run();
  const called = m.trace.calls.length > calls ? m.trace.calls.at(-1) : undefined;
  if (!throws) return standingAt(given, returned);
  return called ?? { value: unknown(OUTSIDE), node: given.node, file: scope.module.file };
}

function check(use: Use, effect: CheckEffect): undefined {
  const { m, member, args, chain } = use;
  const library = libraryName(member.api);
  // `expect(200, body)` pins more than the status.
  const more =
    effect.claim === "status" &&
    effect.subject === undefined &&
    args.slice(1).some(({ value }) => value.kind !== "closure" && value.kind !== "library");
  const stated = more ? "satisfies" : effect.claim;
  const claim = chain.rejects && stated !== "matches" && !chain.negated ? "throws" : stated;
  const negated = (chain.negated ?? false) !== (effect.negated ?? false) && !(chain.rejects && effect.negated);

  const written = argument(args, effect.subject) ?? (effect.subject === undefined ? chain.subject : undefined);
  const fixed =
    effect.value === undefined ? undefined : { node: use.node, file: use.file, value: constant(effect.value) };
  const expected = fixed ?? completed(argument(args, effect.expected), args);
  if (chain.progress) chain.progress.checked = true;
  if (written && alwaysFails(claim, negated, written, expected)) {
    noteFailure(m, use, library, effect.soft);
    return;
  }
  const matcher = expected && unaliased(expected.value);
  const throws = claim === "throws" || (matcher?.kind === "matcher" && matcher.claim === "throws");
  const polled =
    claim === "matches" || claim === "satisfies" || chain.pending !== undefined || effect.subject === undefined;
  let subject = written ?? {
    node: use.node,
    file: use.file,
    value: unknown(OUTSIDE | originOfAll(args) | member.origin),
  };
  const isProperty = claim === "satisfies" && subject.value.kind === "closure";
  if (throws || isProperty || (polled && subject.node.kind === "function")) subject = exercised(use, subject, throws);
  if (throws && !written) use.carries.manages = { expected: true };
  if (throws && written && written.value.kind !== "closure" && claim === effect.claim) callGiven(use, written);
  if (args.some(isHandle)) handOver(m, valuesOf(args.filter(isHandle)), OUTSIDE, { place: use });
  const others = args.filter((arg) => arg !== written && arg.value.kind === "closure");
  const verdicts =
    others.length > 0 ? handOver(m, valuesOf(others), originOf(subject.value), { place: use, kind: "inline" }) : [];
  if (claim === "verified") for (const seen of m.trace.observations) seen.unverified = false;
  const tolerance = argument(args, effect.tolerance);
  const pinned = claim === "called-with" ? args.filter((arg) => arg !== written && !isHandle(arg)) : undefined;
  const seen = observe(m, { claim, negated, subject, expected, args: pinned, effect, tolerance, library }, use);
  for (const verdict of verdicts) seen.origin |= originOf(verdict) | OUTSIDE;
  seen.given = args;
  if (effect.lastResort) seen.lastResort = true;
  if (chain.resolves) seen.resolved = true;
  if (chain.soft) seen.capture = undefined;
  // `assert listener.called_once`: what only looks like a check is always there, and so is true.
  const named = subject.value.kind === "library" ? subject.value : undefined;
  if (named?.meaning?.does?.is === "inert" && claim === "truthy" && !negated)
    seen.lost ??= { is: named.meaning.does.reason, name: named.name };
  if (effect.custom && !(seen.origin & DOUBLE)) seen.origin |= OUTSIDE;
  // `toHaveProperty(key, value)` compares more than its first argument.
  if (claim === "contains" && effect.subject === undefined)
    seen.origin |= originOfAll(args.slice(1, 2), true) & PRODUCTION;
  if (claim === "satisfies") seen.origin |= originOfAll(args) | (written ? 0 : member.origin);
  const task = taskOf(use, effect, seen);
  if (task) use.carries.pending = [...(member.pending ?? []), task];
  use.carries.origin = seen.origin;
  if (effect.descends) {
    const value = read(subject.value, textOf(expected?.value) ?? "", originOf(subject.value));
    use.chain = { ...chain, subject: standingAt(use, value) };
  }
}

/** Set for a check that comes to nothing if its value is dropped. */
function taskOf({ m, args, chain }: Use, effect: CheckEffect, seen: Observation): Task | undefined {
  if (chain.pending || mustBeAwaited(m, effect.pending)) return newTask(m, "promise", [seen]);
  if (effect.managerUpTo !== undefined) {
    const spreads = args.some(({ node }) => node.kind === "operator" && node.op === "spread");
    const manages = !spreads && positional(args).length <= effect.managerUpTo;
    return manages ? newTask(m, "lazy", [seen], "never-entered") : undefined;
  }
  const given = argument(args, effect.reportsTo);
  const handle = given && unaliased(given.value);
  if (handle?.kind !== "structure" || handle.type?.kind !== "library") return undefined;
  return Object.assign(newTask(m, "lazy", [seen], "own-handle"), { reportsTo: handle });
}

/** In `Assert(got, Equals, want)` the matcher's own argument comes after it. */
function completed(expected: Sourced | undefined, args: Sourced[]): Sourced | undefined {
  if (expected?.value.kind !== "matcher" || expected.node.kind === "call") return expected;
  const next = args[args.indexOf(expected) + 1];
  return next ? { ...expected, value: { ...expected.value, expected: next, origin: originOf(next.value) } } : expected;
}

function isHandle({ value }: Sourced): boolean {
  return value.kind === "library" && value.handle === true;
}

/** `raises(Error, f, x)` calls `f`. */
function callGiven(use: Use, callee: Sourced): void {
  const { m, args, node, scope } = use;
  const rest = positional(args).slice(positional(args).indexOf(callee) + 1);
  if (callee.value.kind === "reference" || callee.value.kind === "read") callValue(m, callee, rest, node, scope);
}

/** `done()`, a promise's `resolve()`: the test passes only if this is reached. */
export function noteDone(use: Pick<Use, "m" | "node" | "file">, event: boolean): void {
  const { m, node, file } = use;
  const subject = m.trace.calls.at(-1) ?? { node, file, value: unknown(OUTSIDE) };
  observe(
    m,
    {
      claim: event ? "satisfies" : "throws",
      negated: !event,
      subject,
      library: "globals",
      incidental: !event,
      reached: true,
    },
    use,
  );
}

export function reachDone(use: Pick<Use, "m" | "node" | "file">): void {
  const regions = outwards(use.m.region);
  const callback = regions.find((region) => region.kind === "callback" && region.origin & PRODUCTION);
  const chosen = regions.some((region) => region.condition && region.origin & PRODUCTION && !region.implied);
  if (callback || chosen) noteDone(use, chosen || callback?.event === true);
}

/** The test's handle, `done`, or an assertion, given to other code to call. */
export function handOverFunction(m: Machine, given: Library, origin: number, place: Place, event: boolean): void {
  const effect = (given.meaning ?? meaningOf(m, given.api, "()"))?.does;
  if (effect?.is === "done") {
    m.trace.waits++;
    if (origin & PRODUCTION || event)
      noteDone({ m, ...place }, event || outwards(m.region).some((region) => region.event));
  } else if (effect?.is === "check" || effect?.is === "fail") {
    const subject = standingAt(place, unknown(origin));
    const claim = effect.is === "check" && effect.claim === "succeeds" ? "succeeds" : "satisfies";
    observe(m, { claim, subject, library: libraryName(given.api) }, place);
  } else if (canFailTest(m, given)) {
    m.trace.handed++;
  }
}

export function failWith(use: Pick<Use, "m" | "node" | "file">, error: Sourced): void {
  const value = unaliased(error.value);
  const made = value.kind === "result" || value.kind === "constant" || value.kind === "library";
  if (made || use.m.region?.condition) noteFailure(use.m, use, "globals", true);
  else observe(use.m, { claim: "succeeds", subject: error, library: "globals", capture: undefined }, use);
}

/** A call that is made only to describe what went wrong is not what the test is about. */
function noteMessage({ trace, region }: Machine, args: Sourced[]): void {
  if (region?.kind !== "branch" || !(region.origin & PRODUCTION) || region.implied) return;
  for (const { value, node } of args) {
    const context = node.kind === "call" && trace.fates?.calls.get(value);
    if (context) context.cleanup = true;
  }
}

export const CHECK_EFFECTS: Handlers<
  "subject" | "negate" | "settle" | "check" | "matcher" | "fail" | "inert" | "log" | "plan" | "done"
> = {
  check,
  subject(use, { at, needsMatcher, worded: takesWords, pending, soft }) {
    const subject = argument(use.args, at) ?? use.member.receiver ?? standingAt(use, unknown());
    const polls = pending === undefined ? undefined : mustBeAwaited(use.m, pending);
    const worded = takesWords && textOf(use.args[1]?.value) !== undefined;
    use.chain = { subject, soft, pending: polls, progress: needsMatcher ? { checked: false, worded } : undefined };
  },
  negate(use) {
    use.chain = { ...use.chain, negated: !use.chain.negated };
  },
  settle(use, { rejects, pending }) {
    noteAwaited((use.chain.subject as Sourced).value);
    use.chain = { ...use.chain, rejects, resolves: !rejects, pending: mustBeAwaited(use.m, pending) };
  },
  matcher({ m, args }, effect) {
    const inner = unaliased(args[0]?.value ?? unknown());
    // `Not(BeNil())`
    if (effect.claim === "matches" && inner.kind === "matcher") return { ...inner, negated: !inner.negated };
    const origin = originOfAll(args);
    const returned = handOver(m, valuesOf(args), OUTSIDE, { kind: "callback" });
    const [expected, tolerance] = [argument(args, effect.expected), argument(args, effect.tolerance)];
    return {
      kind: "matcher",
      origin: origin | (returned.length > 0 ? OUTSIDE : 0),
      claim: effect.claim,
      negated: effect.negated ?? false,
      expected,
      tolerance,
      pattern: effect.pattern,
    };
  },
  fail(use, { soft, continues }) {
    noteMessage(use.m, use.args);
    noteFailure(use.m, use, libraryName(use.member.api), soft);
    if (!continues && use.m.region?.condition) use.m.exit = "throw";
  },
  inert(use, { reason }) {
    const subject = use.chain.subject ?? standingAt(use, unknown());
    observe(
      use.m,
      {
        claim: "satisfies",
        subject,
        library: libraryName(use.member.api),
        lost: { is: reason, name: use.member.name },
      },
      use,
    );
  },
  log({ m, args }, { aside }) {
    if (m.region) m.region.logs = true;
    noteMessage(m, args);
    const value = unknown(OUTSIDE | originOfAll(args));
    if (!aside || m.phase !== "inspect") m.trace.fates?.printed.set(value, valuesOf(args));
    return value;
  },
  plan({ m, args }) {
    m.trace.countsChecks ||= args.length > 0;
    m.trace.planned = true;
  },
  done(use) {
    const [error] = use.args;
    use.m.trace.waits++;
    if (error && constantOf(error.value) !== null) failWith(use, error);
    else reachDone(use);
  },
};
