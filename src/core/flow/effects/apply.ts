import type { Effect, Meaning } from "../../model/library.js";
import type { Node } from "../../model/tree.js";
import { callUnfollowed } from "../calls.js";
import { chosenBy } from "../libraries.js";
import type { Machine, Scope } from "../machine.js";
import { originOfAll } from "../origin.js";
import type { Place } from "../regions.js";
import { pause, pendingAmong, runBeside, runTask } from "../tasks.js";
import {
  type Chain,
  type Library,
  library,
  NO_CHAIN,
  OUTSIDE,
  read as readOf,
  type Sourced,
  type Value,
  valuesOf,
} from "../values.js";
import { CHECK_EFFECTS, mustBeAwaited } from "./checks.js";
import { DECLARING_EFFECTS } from "./declare.js";
import { DOUBLE_EFFECTS } from "./doubles.js";
import { RUNNING_EFFECTS } from "./running.js";
import { VALUE_EFFECTS } from "./world.js";

/** One use of a library's member: a call, or a read that acts by itself. */
export interface Use extends Place {
  m: Machine;
  member: Library;
  args: Sourced[];
  scope: Scope;
  /** An effect replaces this to hand something on to the rest of the chain. */
  chain: Chain;
  /** What the result inherits besides. */
  carries: Partial<Pick<Value, "pending" | "capture" | "manages" | "origin">>;
}

/** An effect may return the value of its use. Otherwise that is a value of the API which the member gives. */
export type Handlers<Name extends Effect["is"]> = {
  [Is in Name]: (use: Use, effect: Extract<Effect, { is: Is }>) => Value | undefined;
};

let handlers: Handlers<Effect["is"]> | undefined;

export function applyMeaning(m: Machine, member: Library, args: Sourced[], node: Node, scope: Scope): Value {
  const { task: declared } = member.meaning as Meaning;
  const watched = declared?.carrier === "thread" && m.trace.test?.declaration?.watchesThreads;
  if (!declared || watched || (declared.unless && !mustBeAwaited(m, declared)))
    return applyEffect(m, member, args, node, scope);
  const { carrier } = declared;
  const run = carrier === "outcome" || carrier === "thread" ? runBeside : runTask;
  const [value, own] = run(m, carrier, () => applyEffect(m, member, args, node, scope));
  const given = pendingAmong(m, valuesOf(args)) ?? [];
  // A coroutine that it is given runs as its task.
  for (const task of given) Object.assign(task, { carrier, reason: { is: "unjoined" } });
  const tasks = own ? [...given, own] : given;
  if (tasks.length === 0) return value;
  if (carrier === "outcome") value.capture = { parent: undefined, task: tasks[0] };
  else if (carrier !== "thread") value.pending = tasks;
  return value;
}

function applyEffect(m: Machine, member: Library, args: Sourced[], node: Node, scope: Scope): Value {
  const { does, gives, read, kind } = chosenBy(args, member.meaning as Meaning);
  if (!read && does?.is !== "log" && does?.is !== "sleep") pause(m);
  const use: Use = { m, member, args, node, scope, file: scope.module.file, chain: member.chain, carries: {} };
  handlers ??= { ...CHECK_EFFECTS, ...DECLARING_EFFECTS, ...DOUBLE_EFFECTS, ...RUNNING_EFFECTS, ...VALUE_EFFECTS };
  let given: Value | undefined;
  if (does) given = (handlers[does.is] as (use: Use, effect: Effect) => Value | undefined)(use, does);
  else if (!read) given = harmless(use, gives);
  const origin = member.origin | OUTSIDE | (use.carries.origin ?? 0) | (given ? 0 : originOfAll(args));
  const value = given ?? library(gives ?? "plain", member.name, gives ? use.chain : NO_CHAIN, origin);
  if (read && !does && !member.receiver && !member.chain.subject) value.fixed = true;
  const { pending = member.pending, capture, manages } = use.carries;
  if (kind && !(node.kind === "call" && node.optional)) value.stated = kind;
  if (pending) value.pending = pending;
  if (member.meaning?.deadline) value.deadline = member.meaning.deadline;
  if (capture) value.capture = capture;
  if (manages) value.manages = manages;
  return value;
}

function harmless(use: Use, gives: string | undefined): Value | undefined {
  const { m, member, args, node, scope, file } = use;
  const callee: Value = member.receiver
    ? readOf(member.receiver.value, member.name, member.origin)
    : library("plain", member.name, NO_CHAIN, member.origin);
  callee.foreign = undefined;
  const value = callUnfollowed(m, { value: callee, node, file, name: undefined }, args, node, scope);
  use.carries.origin = value.origin;
  return gives ? undefined : value;
}
