import { methodNames, ownMember } from "./classes.js";
import { noteAct } from "./discard.js";
import { handOverFunction } from "./effects/checks.js";
import { invoke } from "./invoke.js";
import { type Machine, newRegion, under } from "./machine.js";
import { bound } from "./members.js";
import { contentsOf, taint, unaliased } from "./origin.js";
import type { Place, Region } from "./regions.js";
import { type Class, type Closure, OUTSIDE, PRODUCTION, read, unknown, type Value } from "./values.js";

/** What happens to values that are given to code we do not follow: it may change them, and call them. */

const MAX_DEPTH = 4;

interface Recipient {
  place?: Place;
  /** What the callbacks' arguments derive from. */
  source?: Value;
  /** The value of their first argument, where that is known. */
  first?: Value;
  kind?: Region["kind"];
  event?: boolean;
  /** It is production code, whose work it is to call them. */
  listens?: boolean;
  /** They are methods of an object that it gets. */
  methods?: boolean;
}

/** Returns what the callbacks returned. */
export function handOver(m: Machine, values: Value[], origin: number, recipient: Recipient = {}): Value[] {
  const returned: Value[] = [];
  for (let at = 0; at < values.length; at++) {
    const value = values[at] as Value;
    if (value.kind === "constant") continue;
    taint(value, origin);
    if (m.phase === "body" && !value.fixed) m.trace.touched.add(unaliased(value));
    if (m.phase !== "inspect") reach(m, value, origin, recipient, returned, 0);
  }
  return returned;
}

function reach(m: Machine, given: Value, origin: number, recipient: Recipient, returned: Value[], depth: number): void {
  const value = unaliased(given);
  if (value.kind === "closure") {
    m.trace.servesItself ||= recipient.listens && depth === 0 && m.phase === "body" && value.node.params.length > 0;
    // One in a table or an object is not run again each time that the whole is passed.
    if (depth === 0 || !m.trace.entered.has(value.node)) returned.push(runCallback(m, value, origin, recipient));
  } else if (value.kind === "double") {
    value.handed ||= (origin & PRODUCTION) !== 0;
  } else if (value.kind === "native") {
    if (recipient.place) value.handedOver?.(recipient.place.node, recipient.event ?? false);
  } else if (value.kind === "result" && depth === 0 && !(value.callee.origin & PRODUCTION)) {
    // What a library makes of `resolve`, as by `once`, still ends the wait.
    for (const arg of value.args) if (arg.value.kind === "native") reach(m, arg.value, origin, recipient, returned, 1);
  } else if (value.kind === "library") {
    if (recipient.place) handOverFunction(m, value, origin, recipient.place, recipient.event ?? false);
  } else if (mayHoldCode(value) && (depth < MAX_DEPTH || goesDeeper(m, value))) {
    const type = value.kind === "structure" ? value.type : value;
    // A library runs a class that the test has written for it, as React does a component.
    if (type?.kind === "class" && (origin & PRODUCTION || (type.scope.trace === m.trace && type.origin & OUTSIDE)))
      runMethods(m, type, value, origin, recipient);
    // A function among named options is a hook for one event, and no callback for the end of the call.
    const holder = value.members && recipient.listens ? { ...recipient, event: true } : recipient;
    for (const part of contentsOf(value))
      if (part.kind !== "constant") reach(m, part, origin, holder, returned, depth + 1);
  }
}

function mayHoldCode(value: Value): boolean {
  return value.kind === "structure" ? !value.handle : value.kind === "choice" || value.kind === "class";
}

/** What lies deep in a value is searched only for a test that is about to be accused, and only once. */
function goesDeeper({ thorough, trace }: Machine, value: Value): boolean {
  if (!thorough || trace.searched.has(value)) return false;
  trace.searched.add(value);
  return true;
}

/** Production code may call any method of an object that the test defines. Those of a distant helper class can wait. */
function runMethods(m: Machine, type: Class, self: Value, origin: number, recipient: Recipient): void {
  if (type.scope.production || !(m.thorough || type.scope.trace === m.trace)) return;
  for (const name of methodNames(type)) {
    const method = ownMember(m, type, name);
    if (method?.kind !== "closure" || m.trace.entered.has(method.node)) continue;
    const node = { ...method.node, getter: false };
    m.trace.entered.set(method.node, 1);
    runCallback(m, bound(m, { ...method, node }, self, node) as Closure, origin, {
      ...recipient,
      first: undefined,
      methods: true,
    });
  }
}

export function runCallback(m: Machine, closure: Closure, origin: number, recipient: Recipient): Value {
  if (closure.scope.production) return unknown(PRODUCTION);
  const { place, source, first, kind = "callback", event, listens, methods } = recipient;
  const region = newRegion(m, kind, kind === "callback" ? origin | OUTSIDE : origin);
  region.event = event;
  if (listens) region.given = methods ? "method" : "function";
  const supply = (_: unknown, index: number): Value => {
    if (index === 0 && first) return first;
    const argument = read(source ?? unknown(), "", region.origin);
    argument.foreign = undefined;
    argument.argument = true;
    return argument;
  };
  const calls = m.trace.calls.length;
  const { acts } = m.trace;
  const returned = under(m, region, () => invoke(m, closure, [], place, { supply, callback: true }));
  // The last call of a function may be its value and not a statement.
  noteAct(m, returned);
  region.listens =
    listens && !methods && !closure.node.async && m.trace.calls.length === calls && m.trace.acts === acts;
  // What a callback returns goes to its caller too.
  if (kind === "callback") handOver(m, [returned], origin, { place });
  return returned;
}
