import type * as Tree from "../model/tree.js";
import { handOver } from "./callbacks.js";
import { classMember, closureOf, instantiate } from "./classes.js";
import { conductOf } from "./conduct.js";
import { applyMeaning } from "./effects/apply.js";
import { callDouble } from "./effects/doubles.js";
import { evaluate, sourcedAll } from "./evaluate.js";
import { noteGap, noteScript } from "./gaps.js";
import { type Entry, invoke } from "./invoke.js";
import { canFailTest, listedMember, meaningOf, methodOf } from "./libraries.js";
import { define, wholeOf } from "./link.js";
import { type Machine, newRegion, type Scope, under } from "./machine.js";
import { evaluateMember } from "./members.js";
import { choice, originOf, originOfAll, rootOf, taint, unaliased } from "./origin.js";
import { noteCallContext, noteCompiles, noteUnknown, observe, siteOf } from "./record.js";
import { outwards, type Place } from "./regions.js";
import { functionOf, shapeOf } from "./returns.js";
import { pause, start } from "./tasks.js";
import {
  type Class,
  type Closure,
  constant,
  constantOf,
  LOCAL,
  library,
  nameOf,
  OUTSIDE,
  PRODUCTION,
  type Result,
  result,
  type Sourced,
  standingAt,
  structure,
  textOf,
  unknown,
  unresolved,
  type Value,
  valuesOf,
} from "./values.js";

/** Names that promise a check. They never make one; they only make code that we cannot read unknown. */
const SOUNDS_LIKE_CHECK =
  /^_*([aA]ssert|[eE]xpect|[vV]erify|[sS]hould)(?![a-z])|^([cC]heck|test)[A-Z_]|_assert|Assert|assertion|[sS]napshot|[gG]olden|matcher|helper$/;

const MAX_CHOICES = 24;

export function evaluateCall(m: Machine, node: Tree.Call, scope: Scope, entry?: Entry): Value {
  const value = calleeOf(m, node, scope);
  const args = sourcedAll(m, node.args, scope, node.names);
  const callee: Sourced = { value, node: node.callee, file: scope.module.file, name: undefined };
  // How often, and how far, a component or a generator runs is up to other code.
  if (value.kind === "closure" && !value.scope.production && (node.element || value.node.stepwise)) {
    const given = node.element ? { supply: (): Value => unknown(), ...entry } : entry;
    const shown = under(m, newRegion(m, "inline", OUTSIDE), () => callValue(m, callee, args, node, scope, given));
    return originOf(shown) & (PRODUCTION | OUTSIDE) ? shown : unknown(OUTSIDE);
  }
  const configured = m.project.assertionFunctions.length > 0 && isConfigured(m, node.callee);
  if (!configured) return callValue(m, callee, args, node, scope, entry);
  const subject = { ...callee, node, value: unknown(OUTSIDE | originOfAll(args)) };
  observe(m, { claim: "satisfies", subject, library: "configured" }, subject);
  return callUnfollowed(m, standingAt(callee, library("plain", "")), args, node, scope);
}

/** The dotted name that an expression is written as, calls left out. */
function writtenName(node: Tree.Node): string {
  if (node.kind === "name") return node.name;
  if (node.kind === "call") return writtenName(node.callee);
  return node.kind === "member" ? `${writtenName(node.object)}.${typeof node.key === "string" ? node.key : ""}` : "";
}

function isConfigured(m: Machine, callee: Tree.Node): boolean {
  const name = `.${writtenName(callee).replace(/!$/, "")}`;
  return m.project.assertionFunctions.some((pattern) => {
    const source = pattern
      .replace(/!$/, "")
      .replaceAll("::", ".")
      .replace(/[^\w*]/g, "\\$&");
    return new RegExp(`\\.${source.replaceAll("*", "[\\w$]*")}$`).test(name);
  });
}

function calleeOf(m: Machine, node: Tree.Call, scope: Scope): Value {
  const { callee } = node;
  const inherited = superMember(m, callee, scope);
  if (inherited) return inherited;
  const value = callee.kind === "member" ? evaluateMember(m, callee, scope, true) : evaluate(m, callee, scope);
  if (m.phase !== "collect" || value.kind === "library" || node.args.length < 2) return value;
  return conventionalCallee(m, node, value, scope) ?? value;
}

/** `it("…", () => …)` declares a test, even where `it` comes through a wrapper that we cannot follow. */
function conventionalCallee(m: Machine, node: Tree.Call, value: Value, scope: Scope): Value | undefined {
  const [root = "", ...modifiers] = writtenName(node.callee).split(".");
  const titled = node.args.slice(1).some((arg) => arg.kind === "function" || arg.kind === "call");
  if (!titled || !m.project.language.dialect.conventionalNames?.includes(root)) return undefined;
  // A wrapper in the test's own file is followed like any other function.
  if (value.kind === "closure" && value.scope.module.file === m.file) return undefined;
  let callee = library("globals", "");
  for (const name of [root, ...modifiers]) {
    const next = listedMember(m, callee, name, node, scope);
    // A modifier that takes arguments has been called already, with we know not what.
    if (next?.kind === "library" && next.meaning?.does?.is !== "mark") callee = next;
  }
  return callee;
}

/** `super.method`, `super().method` and `super(…)`. */
function superMember(m: Machine, callee: Tree.Node, scope: Scope): Value | undefined {
  const object = callee.kind === "member" ? callee.object : callee;
  const head = object.kind === "call" && object !== callee ? object.callee : object;
  if (head.kind !== "name" || head.name !== "super") return undefined;
  const method = outwards(m.frame).find((frame) => frame.closure?.self)?.closure;
  const self = method?.self;
  const type = self?.kind === "structure" ? self.type : self;
  const key = callee.kind === "member" ? String(callee.key) : "constructor";
  const from = { value: self ?? unknown(), node: callee, file: scope.module.file };
  const holder = type?.kind === "class" ? definerOf(type, method as Closure) : undefined;
  const inherited = holder && classMember(m, holder, key, from, callee, scope, true);
  // The test of that name in a base class that we cannot read holds the checks.
  if (key === m.trace.test?.name && inherited?.kind !== "closure") return unresolved(key);
  return inherited ?? unknown(from.value.origin | OUTSIDE);
}

function definerOf(type: Class, method: Closure): Class | undefined {
  if (type.node.members.some((member) => member.value === method.node)) return type;
  return type.bases.map((base) => (base.kind === "class" ? definerOf(base, method) : undefined)).find(Boolean);
}

export function callValue(
  m: Machine,
  from: Sourced,
  args: Sourced[],
  node: Tree.Node,
  scope: Scope,
  entry?: Entry,
): Value {
  const callee = unaliased(from.value);
  const place = { node, file: scope.module.file };
  const instead = (value: Value): Value => callValue(m, standingAt(from, value), args, node, scope, entry);
  switch (callee.kind) {
    case "closure":
      if (callee.scope.production) break;
      return callHelper(m, callee, args, place, entry);
    case "class":
      if (callee.scope.production) break;
      return instantiate(m, callee, args, place);
    case "module":
      return instead(wholeOf(m, callee.id));
    case "library": {
      const meaning = callee.meaning ?? meaningOf(m, callee.api, "()");
      if (!meaning) break;
      const { api, name, chain, origin, receiver } = callee;
      const member = callee.meaning ? callee : library(api, name, chain, origin, meaning, receiver);
      return applyMeaning(m, member, args, node, scope);
    }
    case "double":
      return callDouble(m, callee, args, node, scope);
    case "native":
      return callee.call(args, node);
    case "choice": {
      const callable = callee.options.filter((option) => option.kind !== "constant");
      if (callable.splice(MAX_CHOICES).length > 0)
        noteUnknown(m, place, `it calls one of more than ${MAX_CHOICES} functions`);
      if (callable.length === 0) break;
      return choice(callable.map(instead), callee.origin);
    }
    case "structure": {
      const key = m.project.language.dialect.specialMethods?.call;
      const method = key && callee.type?.kind === "class" && classMember(m, callee.type, key, from, node, scope);
      if (method) return instead(method);
      break;
    }
    case "result": {
      // A helper that other code has wrapped, as by `promisify` or `curry`, is still that helper.
      const wrapped = callee.args.find(({ value }) => value.kind === "closure")?.value;
      if (wrapped?.kind !== "closure" || wrapped.scope.production || m.phase === "inspect") break;
      const value = callUnfollowed(m, standingAt(from, callee), args, node, scope);
      const supply = (): Value => unknown(value.origin);
      under(m, newRegion(m, "callback", value.origin), () => invoke(m, wrapped, [], place, { supply }));
      return value;
    }
    case "read":
      if (callee.object.kind === "closure" && (callee.key === "call" || callee.key === "apply")) {
        return callValue(m, { ...from, value: { ...callee.object, self: args[0]?.value } }, args.slice(1), node, scope);
      }
      if (callee.object.kind === "closure" && callee.key === "bind") return callee.object;
      // A query that was taken out of its object before it was called.
      if (from.node.kind === "name" && meaningOf(m, "methods", callee.key)?.does?.is === "check") {
        return instead(methodOf(m, "methods", standingAt(from, callee.object), callee.key, node, scope) as Value);
      }
      break;
    case "reference": {
      const defined = m.thorough ? define(m, callee) : callee;
      const helper = (defined.kind === "closure" || defined.kind === "class") && !defined.scope.production;
      const effect = defined.kind === "library" ? defined.meaning?.does?.is : undefined;
      // A library's object that production code has made, such as a compiled pattern, computes as that code chose.
      if (effect === "operator") return instead({ ...defined, origin: defined.origin | PRODUCTION });
      if (helper || effect) return instead(defined);
      // Whatever takes the test's handle is a helper, even if its file names no test library.
      if (defined.kind === "closure" && args.some(({ value }) => canFailTest(m, value))) {
        return instead(closureOf(defined.node, { ...defined.scope, production: false }));
      }
    }
  }
  return callUnfollowed(m, standingAt(from, callee), args, node, scope);
}

function callHelper(m: Machine, helper: Closure, args: Sourced[], place: Place, entry?: Entry): Value {
  const { trace } = m;
  const { acts, calls, observations, otherCalls } = trace;
  const done = (): number => calls.length + otherCalls.length + observations.length;
  const before = done();
  if (helper.node.body.length === 0) noteEmptyHelper(m, helper, place);
  const generic = m.thorough && m.phase === "body" && isGeneric(m, helper);
  trace.generic ||= generic;
  const value = start(m, helper, place, () => {
    const others = otherCalls.length;
    const returned = invoke(m, helper, args, place, entry);
    // It may return the error of any call that it makes, converted by the code of that error's type.
    const passesOn = helper.node.returns?.fallible && otherCalls.length > others && originOf(returned) === 0;
    return passesOn && m.project.language.dialect.mustUse ? unknown() : returnedBy(m, helper, args, returned);
  });
  const acted = trace.acts > acts;
  const onlyTypes = generic && !acted && done() === before;
  // With no argument and a fixed answer, only its type arguments can matter.
  if (onlyTypes && args.length === 0 && constantOf(value) === true) noteCompiles(m, place);
  trace.lastHelper = { call: place.node, acted, onlyTypes };
  return value;
}

function isGeneric(m: Machine, { node, scope }: Closure): boolean {
  return /^(pub\([^)]*\))?[^(=]*(<|\([^)]*: &?impl )/.test(
    (m.project.snapshot.read(scope.module.file) as string).slice(node.start, node.end),
  );
}

/** An empty generic function is there for its bounds, and an empty method may be there to be overridden. */
function noteEmptyHelper(m: Machine, helper: Closure, place: Place): void {
  const { node, scope, self } = helper;
  const text = m.project.snapshot.read(scope.module.file) as string;
  if (isGeneric(m, helper)) noteCompiles(m, place);
  else if (self?.kind === "structure" && self.handle && text.split(` ${node.name}(`).length > 2)
    noteUnknown(m, place, `it calls ${node.name}, which subclasses implement`);
}

/** What a helper makes of literals alone is not the test's own literal any more. */
function returnedBy(m: Machine, helper: Closure, args: Sourced[], value: Value): Value {
  if (helper.origin & PRODUCTION)
    m.trace.calls.push({ value, node: helper.node, file: helper.scope.module.file, phase: m.phase });
  if (helper.origin !== 0) return result(helper, args, helper.origin | originOf(value));
  const origin = helper.scope.module.file === m.file ? LOCAL : OUTSIDE;
  // What a function of another file computes from a mock is that function's work.
  if (value.kind === "operation" && origin === OUTSIDE) value.origin |= OUTSIDE;
  if ((value.origin & ~LOCAL) !== 0 || value.kind === "closure" || value.kind === "class") return value;
  if (value.kind === "constant") return constant(value.value, origin);
  value.origin = origin;
  return value;
}

/** A call of production code, of a library function that checks nothing, or of something we cannot read. */
export function callUnfollowed(m: Machine, from: Sourced, args: Sourced[], node: Tree.Node, scope: Scope): Value {
  const callee = from.value;
  const place = { node, file: scope.module.file };
  const own = originOf(callee);
  const origin = own | originOfAll(args) | (own & PRODUCTION ? 0 : OUTSIDE);
  const value = result(callee, args, origin & ~LOCAL);
  if (node.kind === "call" && node.optional) value.optional = true;
  const { handed } = m.trace;
  if (origin & PRODUCTION) m.trace.calls.push({ value, node, file: place.file, phase: m.phase });
  else m.trace.otherCalls.push(value);
  noteCallContext(m, value);
  const event = textOf(args[0]?.value) !== undefined;
  const values = valuesOf(args);
  if (callee.kind === "read") values.push(callee.object);
  const returned = handOver(m, values, value.origin, {
    place,
    source: value,
    event,
    listens: rootOf(callee) !== undefined,
  });
  if (returned.length > 0) {
    value.returned = structure(returned);
    value.origin |= originOf(value.returned);
    taint(callee, value.origin);
  }
  notePossibleCheck(m, from, value, place, m.trace.handed > handed, own);
  noteGap(m, callee, place);
  noteScript(m, args, place);
  pause(m);
  return value;
}

/** A test kit of the repository's own: `handle.assert_finished()`. Where errors must be handled, no validator panics, so a plain function is one too. */
function isOwnAssertion(m: Machine, call: Result, name: string): boolean {
  const { callee, args } = call;
  const { mustUse } = m.project.language.dialect;
  // One that is named as a check gives nothing and can only refuse, as an object's check of its own state does.
  if ((mustUse || (callee.kind === "read" && args.length === 0)) && /^(check|verify)/i.test(name)) {
    const shape = shapeOf(m, call);
    return shape?.shape === "nothing" && !shape.fallible && conductOf(m, call) === "judges";
  }
  // A validator under test is given the test's input, and an assertion is given a result.
  const judgesResult = callee.kind === "read" || args.some(({ value }) => originOf(value) & PRODUCTION);
  const named = mustUse ? /^(debug_)?assert(_|$)/.test(name) : judgesResult && /^[aA]ssert[_A-Z]/.test(name);
  return named && functionOf(m, callee) !== undefined;
}

/** A call that we do not follow may hold a check, if it is given the test's handle or is named like one. */
function notePossibleCheck(
  m: Machine,
  from: Sourced,
  value: Result,
  place: Place,
  givenHandle: boolean,
  own: number,
): void {
  const callee = from.value;
  const name = nameOf(callee);
  const receiver = callee.kind === "read" ? callee.object : undefined;
  const ofTheTest = givenHandle || (receiver?.kind === "structure" && receiver.handle);
  const unreadable = callee.foreign !== undefined && (ofTheTest || SOUNDS_LIKE_CHECK.test(callee.foreign));
  // A later version or a fork of a test library has checks that its table lacks.
  const isUnlisted = receiver?.kind === "library" && receiver.api !== "plain" && !receiver.meaning;
  if (unreadable || (givenHandle && (own & PRODUCTION || isUnlisted))) {
    noteUnknown(m, place, `${givenHandle ? "the test" : "its result"} is passed to ${writtenName(from.node) || name}`);
  } else if (own & PRODUCTION && m.thorough && isOwnAssertion(m, value, name)) {
    observe(m, { claim: "satisfies", subject: standingAt(place, value), library: "globals" }, place);
  } else if (
    from.node !== place.node &&
    (callee.foreign !== undefined || callee.kind === "read" || own & PRODUCTION) &&
    SOUNDS_LIKE_CHECK.test(name)
  ) {
    m.trace.suspects.push({ ...place, ...siteOf(m, place), value, phase: m.phase });
  }
}
