import { isTestPath } from "../base/file-kinds.js";
import { MAX_HELPER_DEPTH } from "../base/limits.js";
import { perPath } from "../base/memo.js";
import { directoryOf } from "../base/paths.js";
import type * as Tree from "../model/tree.js";
import { bind, typed } from "./assign.js";
import { runStatements } from "./control.js";
import { evaluate } from "./evaluate.js";
import { positional } from "./libraries.js";
import { childScope, cleaningUp, type Frame, type Machine, type Scope } from "./machine.js";
import { elementOf, readMember } from "./members.js";
import { choice, originOfAll } from "./origin.js";
import { noteUnknown } from "./record.js";
import type { Capture, Place } from "./regions.js";
import {
  type Closure,
  constant,
  library,
  OUTSIDE,
  PRODUCTION,
  type Sourced,
  setMember,
  structure,
  unknown,
  type Value,
  valuesOf,
} from "./values.js";

/** Entering a function of the test code, with its arguments bound. */

/** A helper's own helpers are entered only this often in one test, which keeps fan-out linear. */
const MAX_NESTED_ENTRIES = 6;
const MAX_THOROUGH_ENTRIES = 40;

export interface Entry {
  /** Gives each parameter that no argument fills its value. */
  supply?: (parameter: Tree.Parameter, index: number) => Value | undefined;
  /** It is run by someone else, so it does not count as a helper. */
  callback?: boolean;
  onYield?: Frame["onYield"];
  onReturn?: Frame["onReturn"];
}

export function invoke(
  m: Machine,
  closure: Closure,
  args: Sourced[],
  call: Place | undefined,
  entry: Entry = {},
): Value {
  const { node } = closure;
  const { frame: caller, region, capture, exit, trace } = m;
  const depth = caller.depth + (entry.callback ? 0 : 1);
  const entries = trace.entered.get(node) ?? 0;

  const place = call ?? { node, file: closure.scope.module.file };
  const limit = limitOf(m, node, depth, entries);
  if (limit) {
    noteUnknown(m, place, limit);
    return unknown(OUTSIDE | originOfAll(args));
  }
  const { damaged } = closure.scope.module;
  if (damaged.length > 0 && damaged.some(({ start, end }) => start < node.end && end > node.start))
    noteUnknown(m, place, "it runs code that has a syntax error");
  trace.entered.set(node, entries + 1);
  trace.testsHelper ||= isOffered(m, closure);
  trace.sharesHelper ||= m.phase === "body" && closure.scope.module.file !== m.file;
  const scope = childScope(m, closure.scope);
  const frame: Frame = {
    closure,
    parent: caller,
    call,
    args,
    depth,
    region,
    returned: [],
    deferred: [],
    onYield: entry.onYield,
    onReturn: entry.onReturn,
  };
  const recovery: Capture = { parent: capture };
  m.frame = frame;
  m.capture = recovery;
  m.exit = undefined;
  if (node.receiver)
    scope.variables.set(
      node.receiver,
      closure.self ?? (entry.callback ? unknown(OUTSIDE | (region?.origin ?? 0)) : unknown(OUTSIDE, node.receiver)),
    );
  bindParameters(m, node.params, args, scope, entry);
  runStatements(m, node.body, scope, false);
  const alwaysThrows = m.exit === "throw" && frame.returned.length === 0;
  m.capture = capture;
  runDeferred(m, frame, recovery);
  m.frame = caller;
  m.region = region;
  m.exit = alwaysThrows && !entry.callback && region?.kind === "branch" ? "throw" : exit;
  // Which of several returns is taken depends on the arguments.
  return frame.yielded ?? choice(frame.returned, frame.returned.length > 1 ? originOfAll(args) : 0);
}

const stemOf = perPath((file) => file.replace(/\w+$/, ""));

/** Whether it is a helper that the repository offers to others, and so may be what a test is about. */
function isOffered(m: Machine, { node, scope: { module, production } }: Closure): boolean {
  if (production) return false;
  if (module.file === m.file) {
    // It is public, and the test stands in a module within its own.
    const home = m.trace.test?.declaration?.module ?? module.id;
    return (
      home !== module.id &&
      home.startsWith(module.id) &&
      (m.project.snapshot.read(m.file) as string).startsWith("pub ", node.start)
    );
  }
  const { testOnlyFile } = m.project.language.dialect;
  // `login.test.ts` tests the `login.ts` beside it.
  if (m.file.startsWith(stemOf(module.file))) return true;
  // A package's `testing` module is a part of what it ships.
  if (!testOnlyFile) return !isTestPath(module.file.replace("/testing/", "/")) && !m.project.language.dialect.compiled;
  return !testOnlyFile.test(module.file) && directoryOf(module.file) === directoryOf(m.file);
}

/** Why the function is not entered, if it is not. */
function limitOf(m: Machine, node: Tree.FunctionNode, depth: number, entries: number): string | undefined {
  if (isRunning(m.frame, node)) return "one of its helpers calls itself";
  if (depth > MAX_HELPER_DEPTH) return `its helpers are nested more than ${MAX_HELPER_DEPTH} deep`;
  const most = m.thorough ? MAX_THOROUGH_ENTRIES : MAX_NESTED_ENTRIES;
  const repeated = depth > 2 && entries >= most && m.trace.test;
  return repeated ? `its helpers call another helper more than ${most} times` : undefined;
}

function isRunning(innermost: Frame, node: Tree.FunctionNode): boolean {
  for (let frame: Frame | undefined = innermost; frame; frame = frame.parent)
    if (frame.closure?.node === node) return true;
  return false;
}

function runDeferred(m: Machine, frame: Frame, recovery: Capture): void {
  const before = m.trace.observations.length;
  for (let run = frame.deferred.pop(); run; run = frame.deferred.pop()) {
    m.exit = undefined;
    cleaningUp(m, run);
  }
  if (frame.recovered && m.trace.observations.length === before) {
    recovery.loses = { is: "recovered" };
  }
}

function bindParameters(m: Machine, params: Tree.Parameter[], args: Sourced[], scope: Scope, entry: Entry): void {
  if (params.length === 0) return;
  const ordered = severalResults(m, params, args, scope) ?? valuesOf(positional(args));
  const spread = ordered.find((value) => value.kind === "operation" && value.op === "spread");
  if (spread) ordered.length = ordered.indexOf(spread);
  const keywords = args.filter(({ name }) => name !== undefined);
  for (let index = 0; index < params.length; index++) {
    const parameter = params[index] as Tree.Parameter;
    const name = parameter.target.kind === "name" ? parameter.target.name : undefined;
    let value: Value | undefined;
    if (parameter.rest && !spread && !entry.supply) value = restOf(parameter.rest, ordered.slice(index), args);
    else if (!parameter.rest) value = keywords.find((arg) => arg.name === name)?.value ?? ordered[index];
    value ??= entry.supply?.(parameter, index) ?? (spread && elementOf(spread));
    value ??= parameter.fallback ? evaluate(m, parameter.fallback, scope) : constant(null);
    bind(m, parameter.target, isUntracked(value) ? byType(m, parameter, value, scope) : value, scope, true);
  }
}

/** In `must(parse(text))`, each result of the inner call is an argument. */
function severalResults(m: Machine, params: Tree.Parameter[], args: Sourced[], scope: Scope): Value[] | undefined {
  const only = args[0];
  if (!m.project.language.dialect.errorValues || args.length > 1 || only?.node.kind !== "call") return undefined;
  const fixed = params.filter(({ rest }) => !rest);
  return fixed.length > 1
    ? fixed.map((_, index) => readMember(m, only.value, `${index}`, only.node, scope))
    : undefined;
}

function isUntracked(value: Value): boolean {
  const pointee = value.kind === "operation" && value.op === "reference" ? value.operands[0]?.value : undefined;
  return value.kind === "unknown" || (pointee ?? value).kind === "read";
}

function restOf(kind: "positional" | "named", ordered: Value[], args: Sourced[]): Value {
  if (kind === "positional") return structure(ordered);
  const named = structure();
  for (const arg of args) if (arg.name) setMember(named, arg.name, arg.value);
  return named;
}

/** A value that we lost track of is still what its parameter declares: a `*testing.T`, or a helper's class. */
function byType(m: Machine, { type }: Tree.Parameter, value: Value, scope: Scope): Value {
  if (!type) return value;
  if (scope.production) return typed(type, scope, PRODUCTION);
  const named = type.name && evaluate(m, type.name, scope);
  if (named?.kind === "library" && !named.meaning && named.api !== "plain") return handleOf(named.api, value.origin);
  if (named?.kind !== "class" || named.scope.production) return value;
  const instance = structure([], named);
  instance.origin = value.origin | OUTSIDE;
  return instance;
}

export function handleOf(api: string, origin = OUTSIDE): Value {
  const handle = library(api, "the test", {}, origin);
  handle.handle = handle.fixed = true;
  return handle;
}
