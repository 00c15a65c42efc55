import type * as Tree from "../model/tree.js";
import { bind } from "./assign.js";
import { callValue, evaluateCall } from "./calls.js";
import { innerScope, runStatements } from "./control.js";
import { discard } from "./discard.js";
import { evaluate } from "./evaluate.js";
import { capturing, cleaningUp, type Machine, newRegion, type Scope, under } from "./machine.js";
import { readMember } from "./members.js";
import { taint } from "./origin.js";
import { noteTimeLimit } from "./record.js";
import type { Capture, Place, Region } from "./regions.js";
import { constant, OUTSIDE, PRODUCTION, type Sourced, standingAt, unknown, type Value } from "./values.js";

/** `try` and `with`: what stops a failure, and what happens to it then. */

export function catchesFailure(
  m: Machine,
  type: Tree.Node,
  names = m.project.language.dialect.catchesFailure,
): boolean {
  if (type.kind === "collection") return type.entries.some((entry) => catchesFailure(m, entry.value, names));
  const name = type.kind === "member" ? type.key : type.kind === "name" && type.name;
  return names.includes(name as string);
}

/** The library whose failures get past a handler of these types. */
function sparedBy(m: Machine, types: Tree.Node[]): string | undefined {
  const { ownFailure } = m.project.language.dialect;
  const spared = ownFailure && types.length > 0 && !types.some((type) => catchesFailure(m, type, ownFailure.caughtBy));
  return spared ? ownFailure.library : undefined;
}

/** The region of a handler, whose other arm is the attempt running to its end. */
export function handlerRegion(m: Machine, attempt: Region, place: Place, attempted: Sourced | undefined): Region {
  const region = newRegion(m, "handler", PRODUCTION | OUTSIDE);
  const error = unknown(region.origin);
  error.caught = true;
  region.condition = standingAt(place, error);
  region.other = attempt;
  region.attempted = attempted;
  return region;
}

function onlyThrows([node, ...others]: Tree.Node[]): boolean {
  if (others.length > 0) return false;
  if (node?.kind === "try") return onlyThrows(node.body) && node.handlers.every(({ body }) => onlyThrows(body));
  // `1 / 0`
  if (node?.kind === "operator") return node.op === "compute" && node.operands.every(({ kind }) => kind === "literal");
  return node?.kind === "exit" && node.how === "throw";
}

export function runTry(m: Machine, node: Tree.Try, scope: Scope): Value {
  const { trace } = m;
  const capture: Capture = { parent: m.capture };
  const attempt = newRegion(m, "attempt", node.handlers.length > 0 ? OUTSIDE : 0);
  const [calls, waits] = [trace.calls.length, trace.waits];
  attempt.callsBefore = calls;
  // An attempt that only throws is there to give the test an error, so its handler always runs.
  attempt.staged = attempt.closed = onlyThrows(node.body);
  const run = (body: Tree.Node[]): Value => runStatements(m, body, innerScope(m, scope), false);
  if (node.handlers.length === 0) run(node.body);
  else capturing(m, capture, () => under(m, attempt, () => run(node.body)));
  const attempted = trace.calls.length > calls ? trace.calls.at(-1) : undefined;
  const retries = m.exit !== undefined && m.region?.kind === "loop";
  if (!m.exit) under(m, attempt, () => run(node.otherwise));
  let exit = m.exit;
  let decided = false;
  // A failure skips the attempt's `done()`, so the test times out.
  const hangs = trace.waits > waits;
  for (const handler of node.handlers) {
    const region = handlerRegion(m, attempt, { node, file: scope.module.file }, attempted);
    region.staged = attempt.staged;
    const catches = handler.catches.length === 0 || handler.catches.some((type) => catchesFailure(m, type));
    const carriesOn = runHandler(m, handler, region, scope);
    const recorded = m.project.language.dialect.recordingRunners?.includes(m.runner as string);
    const takesFailure = catches && !decided && !hangs && !retries && !recorded;
    if (takesFailure && region.checks && !region.fails) capture.fallback = region;
    if (takesFailure && carriesOn) {
      capture.loses = { is: "swallowed" };
      capture.spares = sparedBy(m, handler.catches);
    }
    decided ||= catches;
    // An attempt that returns, beside a handler that does not: what follows runs only after an error.
    if (exit === "return" && !m.exit) m.region = { ...region, implied: true };
    exit = m.exit && exit;
  }
  m.exit = undefined;
  cleaningUp(m, () => run(node.finalizer));
  m.exit ??= exit;
  return constant(null);
}

/** Returns whether the test goes on as if nothing had happened. */
function runHandler(m: Machine, handler: Tree.Handler, region: Region, scope: Scope): boolean {
  const { trace, frame } = m;
  const [writes, returns, unread] = [trace.writes, frame.returned.length, trace.unknown.length];
  const error = (region.condition as Sourced).value;
  m.exit = undefined;
  under(m, region, () => {
    const inner = innerScope(m, scope);
    if (handler.target?.kind === "name") inner.variables.delete(handler.target.name);
    if (handler.target) bind(m, handler.target, error, inner, true);
    runStatements(m, handler.body, inner, false);
  });
  const reported = frame.depth > 0 && frame.returned.length > returns;
  const noted = trace.writes > writes || trace.touched.has(error) || trace.unknown.length > unread;
  return !(region.fails || region.checks || reported || noted);
}

/** Python's `with`. */
export function runManaged(m: Machine, node: Tree.Block, manager: Tree.Node, scope: Scope): Value {
  const { frame } = m;
  let entered = false;
  let exit: Machine["exit"];
  const runBody = (value: Value): void => {
    const inside = m.frame;
    entered = true;
    m.frame = frame;
    if (node.target) bind(m, node.target, value, scope, true);
    runStatements(m, node.body, scope, false);
    exit = m.exit;
    m.exit = undefined;
    m.frame = inside;
  };
  const value =
    manager.kind === "call" ? evaluateCall(m, manager, scope, { onYield: runBody }) : evaluate(m, manager, scope);
  if (!entered) manage(m, { value, node: manager, file: scope.module.file }, runBody, scope);
  m.exit = exit === "throw" ? undefined : exit;
  return constant(null);
}

function manage(m: Machine, manager: Sourced, runBody: (value: Value) => void, scope: Scope): void {
  const { value, node } = manager;
  const calls = m.trace.calls.length;
  const { specialMethods } = m.project.language.dialect;
  if (value.manages) {
    capturing(m, { ...value.manages, parent: m.capture }, () => runBody(value));
  } else if (value.kind === "structure" && specialMethods) {
    const run = (name: string, args: Sourced[]): Value =>
      callValue(m, standingAt(manager, readMember(m, value, name, node, scope)), args, node, scope);
    runBody(run(specialMethods.enter, []));
    taint(value, PRODUCTION);
    run(specialMethods.exit, Array(3).fill(standingAt(manager, unknown(PRODUCTION))));
  } else {
    runBody(value);
  }
  // What the block does is there for the manager to see: captured output, recorded warnings.
  if (m.trace.calls.length > calls) taint(value, PRODUCTION);
  if (value.deadline) noteTimeLimit(m, manager);
  value.endPatch?.();
  if (value.foreign !== undefined) discard(m, manager);
}
