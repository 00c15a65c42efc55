import { change } from "../assign.js";
import { handOver, runCallback } from "../callbacks.js";
import { loopRegion } from "../control.js";
import { noteScript } from "../gaps.js";
import { argument } from "../libraries.js";
import { under } from "../machine.js";
import { elementOf } from "../members.js";
import { operate } from "../operators.js";
import { contentsOf, operation, originOf, originOfAll, taint, unaliased } from "../origin.js";
import { noteCallContext, noteFailure, siteOf } from "../record.js";
import { outwards } from "../regions.js";
import { pause, pendingAmong, start } from "../tasks.js";
import {
  constant,
  constantOf,
  OUTSIDE,
  PRODUCTION,
  result,
  type Sourced,
  structure,
  textOf,
  unknown,
  type Value,
  valuesOf,
} from "../values.js";
import type { Handlers, Use } from "./apply.js";
import { closuresAmong } from "./running.js";

/** Effects that compute a value, or touch the world outside the test. */

/** A method's receiver is its first operand. */
function operandsOf({ member, args }: Use): Sourced[] {
  return member.receiver ? [member.receiver, ...args] : args;
}

/** Runs the callbacks of `map`, `any` and the like on an element, and puts what they return in their place. */
function withCallbacksRun(use: Use, operands: Sourced[]): Sourced[] {
  const { m } = use;
  if (!operands.some((operand) => operand.value.kind === "closure")) return operands;
  const over = operands.find((operand) => operand.value.kind !== "closure")?.value ?? unknown();
  return operands.map((operand) => {
    const { value } = operand;
    if (value.kind !== "closure" || value.origin !== 0 || m.phase === "inspect") return operand;
    const recipient = { place: use, kind: "inline", first: elementOf(over), source: over } as const;
    const region = loopRegion(m, "loop", over);
    const call = (): Value => under(m, region, () => runCallback(m, value, originOf(over), recipient));
    return { ...operand, value: start(m, value, use, call) };
  });
}

/** The method of a production object is production code, whichever library's method has the same name. */
function noteProductionMethod(use: Use, value: Value): void {
  const { m, member, args, node, file } = use;
  const receiver = member.receiver && unaliased(member.receiver.value);
  if (!receiver || !(originOf(receiver) & PRODUCTION) || (receiver.kind === "structure" && !receiver.type)) return;
  if (receiver.kind === "structure" && value.kind === "operation" && value.op !== "same") taint(receiver, PRODUCTION);
  for (const arg of args) taint(arg.value, PRODUCTION);
  if (receiver.kind !== "result" && receiver.kind !== "reference" && receiver.kind !== "structure") return;
  const callee: Value = { kind: "read", origin: PRODUCTION, object: receiver, key: member.name };
  m.trace.methods.push({ node, file, value: result(callee, args, PRODUCTION) });
}

function addressOf(value: Value): string | undefined {
  const inner = unaliased(value);
  const parts = inner.kind === "structure" ? contentsOf(inner) : [inner];
  const known = parts.map((part) => constantOf(unaliased(part)));
  return known.length > 0 && !known.includes(undefined) ? known.join(":") : undefined;
}

export const VALUE_EFFECTS: Handlers<
  "operator" | "store" | "constant" | "environment" | "option" | "sleep" | "fake-timers" | "network" | "spawn"
> = {
  operator(use, { op, negated, swapped, each, races }) {
    const { m, member, node, scope, file } = use;
    const operands = withCallbacksRun(use, operandsOf(use));
    // Whatever is lent out mutably may be written to further down the chain.
    for (const { value } of use.args)
      if (value.kind === "operation" && value.op === "reference" && op === "compute") taint(value, OUTSIDE);
    // A sleep that something else may beat is a time limit.
    if (races) m.trace.sleeps = m.trace.sleeps.filter(({ at }) => at < node.start || at >= node.end);
    const holder = operands[0]?.value.capture;
    // `Vec::new()` and `dict()` make something that can be filled.
    if (operands.length === 0) return operation("same", [{ node, file, value: structure() }]);
    const value = operate(m, op, swapped ? operands.toReversed() : operands, node, scope);
    // The library's object may have been made from production data, as a compiled pattern is.
    if (value.kind === "operation") value.origin |= member.origin & PRODUCTION;
    noteProductionMethod(use, value);
    if (op === "same" || op === "compute") use.carries.capture = holder;
    if (op === "compute" && value.kind === "operation") value.by = member.name;
    if (each && value.kind === "operation") value.each = true;
    if (op === "same" || each) use.carries.pending = pendingAmong(m, valuesOf(operands));
    return negated ? operation("not", [{ value, node, file }]) : value;
  },
  store(use) {
    const { m } = use;
    const [receiver, ...stored] = operandsOf(use) as [Sourced, ...Sourced[]];
    const owner = unaliased(receiver.value);
    const values = valuesOf(stored);
    // A goroutine sends its complaint about a result to the test.
    const isOnResult = m.region?.kind === "branch" && originOf((m.region.condition as Sourced).value) & PRODUCTION;
    if (isOnResult && values[0]?.stated?.is === "error") noteFailure(m, use, "globals", true);
    if (owner.kind === "structure" && !(originOf(owner) & PRODUCTION && owner.type)) owner.items.push(...values);
    else handOver(m, values, originOf(owner) | OUTSIDE, { place: use });
    const value = unknown(originOf(receiver.value) | originOfAll(stored));
    noteProductionMethod(use, value);
    // A production object's method of that name may change nothing.
    if (owner.kind === "result" && owner.callee.origin & PRODUCTION) {
      taint(receiver.value, originOfAll(stored), true);
      m.trace.touched.add(owner);
    } else change(m, receiver.value, originOfAll(stored), true);
    for (const given of values) if (m.phase === "body") m.trace.touched.add(given);
    return value;
  },
  constant: (_, { value }) => constant(value),
  environment({ args }, effect) {
    if (effect.name === undefined) return { kind: "setting", origin: OUTSIDE, of: "environment" };
    const name = textOf(unaliased(argument(args, effect.name)?.value ?? unknown()));
    return name ? { kind: "setting", origin: OUTSIDE, of: "environment", name, fallback: args[1]?.value } : unknown();
  },
  option({ args }, { option = textOf(args[0]?.value) }) {
    return option ? { kind: "setting", origin: OUTSIDE, of: "option", name: option } : unknown();
  },
  sleep(use) {
    const { m, args } = use;
    const closures = closuresAmong(args);
    for (const closure of closures) runCallback(m, closure, OUTSIDE, { place: use });
    if (closures.length === 0) pause(m);
    const instant = args.every((arg) => arg.value.kind === "native" || constantOf(arg.value) === 0);
    const direct = outwards(m.region).every(
      (region) => region.kind !== "callback" && (region.kind !== "loop" || region.table),
    );
    const acted = m.trace.calls.some((call) => call.phase === "body");
    // A coroutine that the test writes for other code to run sleeps to stand for slow work.
    const { closure, depth } = m.frame;
    const isInput = depth > 0 && closure?.node.async && closure.scope.trace === m.trace;
    const isLimit = args.some(({ value }) => value.kind === "native" && value.rejects);
    if (closures.length === 0 && !instant && !isLimit && !isInput && direct && acted && m.phase === "body") {
      m.trace.sleeps.push({
        ...siteOf(m, use),
        observations: m.trace.observations.length,
        calls: m.trace.calls.length,
        acts: m.trace.acts,
      });
    }
  },
  "fake-timers"({ m }) {
    m.trace.fakeTimers = true;
  },
  network(use, effect) {
    const { m, args, member } = use;
    const given = argument(args, effect.address);
    const address = given && addressOf(given.value);
    if (address && m.phase === "body") m.trace.network ??= { ...siteOf(m, use), address };
    const origin = OUTSIDE | member.origin | originOfAll(args) | (m.trace.calls.length > 0 ? PRODUCTION : 0);
    const value = unknown(origin);
    noteCallContext(m, value);
    if (member.origin & PRODUCTION) m.trace.calls.push({ node: use.node, file: use.file, value, phase: m.phase });
    handOver(m, valuesOf(args), origin, { place: use });
    return value;
  },
  spawn(use) {
    const { m, args, member, node, file } = use;
    const value = result(member, args, PRODUCTION | OUTSIDE);
    m.trace.calls.push({ node, file, value, phase: m.phase });
    noteCallContext(m, value);
    m.trace.spawns = true;
    noteScript(m, args, use);
    handOver(m, valuesOf(args), value.origin, { place: use });
    use.carries.origin = value.origin;
    return member.meaning?.gives ? undefined : value;
  },
};
