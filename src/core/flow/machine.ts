import { PastLimit } from "../base/errors.js";
import { MAX_NESTING } from "../base/limits.js";
import type { Snapshot } from "../model/snapshot.js";
import type * as Tree from "../model/tree.js";
import type { Language, Resolution, Workspace } from "../model/workspace.js";
import { type Declared, newSuite, type Suite } from "./suite.js";
import { newTrace, type Phase, type Trace } from "./trace.js";
import type { Closure, Sourced, Structure, Value } from "./values.js";

/** The state of running one test file in the abstract: every arm of a branch once, every loop body once. */

export interface Project {
  snapshot: Snapshot;
  language: Language;
  workspace: Workspace;
  /** Names of functions that the configuration declares to be assertions. */
  assertionFunctions: string[];
}

export interface Scope {
  variables: Map<string, Value>;
  parent: Scope | undefined;
  module: Tree.Module;
  production: boolean;
  /** The guard in force when it was made: an assignment under any other may not happen. */
  guard: Guard | undefined;
  /** The run of the test that made it. */
  trace: Trace | undefined;
}

/** One arm of a branch, or a handler. */
export interface Arm {
  /** It holds a check, a failure or a skip, so a test cannot pass through it unchecked. */
  closed: boolean;
  /** It ends the test with a failure. */
  fails: boolean;
  logs: boolean;
  /** It holds a check that is not true by construction. */
  checks?: boolean;
}

/** A reason why the code at hand may or may not run. */
export interface Guard extends Arm {
  /** A `callback` is run by code that we do not follow; an `inline` one by a library, there and then. */
  kind: "branch" | "loop" | "attempt" | "handler" | "callback" | "inline";
  parent: Guard | undefined;
  /** Its own origin and that of all guards around it. */
  origin: number;
  /** For a branch: this arm runs when the condition is `holds`. For a handler: the error. */
  condition?: Sourced;
  holds?: boolean;
  /** It is the rest of a function, after an arm that left early. */
  implied?: boolean;
  /** The arm that runs instead. */
  other?: Arm;
  /** For a loop: the literal table that it goes through. */
  table?: Structure;
  /** For a callback: it waits for a named event. */
  event?: boolean;
  /** For a handler: the last call of production code that it covers. */
  attempted?: Sourced;
  /** For an attempt or a branch: how many calls of production code came before it. */
  callsBefore?: number;
  /** Every path through it fails, so it is its own condition that is checked. */
  alwaysFails?: boolean;
}

/** Something around the code at hand that stops a thrown failure. */
export interface Capture {
  parent: Capture | undefined;
  /** Why the failure is lost. Known only once the handler, or the rest of the test, has been read. */
  loses?: string;
  /** A throw here is what the test expects. */
  expected?: boolean;
}

export interface Frame {
  closure: Closure | undefined;
  parent: Frame | undefined;
  /** The call that made it. */
  call: Place | undefined;
  args?: Sourced[];
  /** Functions entered by name, not as callbacks. */
  depth: number;
  guard: Guard | undefined;
  returned: Value[];
  deferred: (() => void)[];
  /** What a `yield` runs: the body of the `with` that entered this frame. */
  onYield?: (value: Value) => void;
  yielded?: Value;
  /** Set where the caller judges what is returned. */
  onReturn?: (value: Sourced) => void;
  /** Set by `recover`. */
  recovered?: boolean;
}

export interface Place {
  node: Tree.Node;
  file: string;
}

export interface Machine {
  project: Project;
  file: string;
  runner: string | undefined;
  scopes: Map<string, Scope>;
  moduleValues: Map<string, Value>;
  mockedModules: Map<string, () => Value>;
  /** Names being looked up, so that a cycle of imports ends. */
  linking: Set<string>;
  /** Top-level definitions that have been evaluated, in order or on demand. */
  evaluated: Set<Tree.Node>;
  definitions: Map<Value, Value>;
  imports: Map<string, Resolution>;
  /** The test that last changed a value, and the values that some hook looks after. */
  writers: Map<Value, Declared>;
  maintained: Set<Value>;
  /** By the offset at which each starts. */
  declared: Map<number, Declared>;
  /** The bodies of tests and hooks. */
  bodies: Set<Tree.FunctionNode>;
  /** What happened outside any test. */
  fileTrace: Trace;
  suite: Suite;
  /** Production functions are opened when called, since one may turn out to be a helper. */
  thorough: boolean;
  steps: number;
  trace: Trace;
  phase: Phase;
  frame: Frame;
  guard: Guard | undefined;
  capture: Capture | undefined;
  /** How the statements at hand have been left. */
  exit: Tree.Exit["how"] | undefined;
  /** Why no check met now can fail the test. */
  lost: string | undefined;
}

function rootFrame(): Frame {
  const none = undefined;
  return { closure: none, parent: none, call: none, depth: 0, guard: none, returned: [], deferred: [] };
}

export function newMachine(project: Project, file: string, runner: string | undefined): Machine {
  const fileTrace = newTrace();
  return {
    project,
    file,
    runner,
    scopes: new Map(),
    moduleValues: new Map(),
    mockedModules: new Map(),
    linking: new Set(),
    evaluated: new Set(),
    definitions: new Map(),
    imports: new Map(),
    writers: new Map(),
    maintained: new Set(),
    declared: new Map(),
    bodies: new Set(),
    fileTrace,
    suite: newSuite(),
    thorough: false,
    steps: 0,
    trace: fileTrace,
    phase: "collect",
    frame: rootFrame(),
    guard: undefined,
    capture: undefined,
    exit: undefined,
    lost: undefined,
  };
}

/** Runs `action` from a clean slate, and then goes back to whatever was running. */
export function apart<Answer>(m: Machine, trace: Trace, phase: Phase, action: () => Answer): Answer {
  const saved = [m.trace, m.phase, m.frame, m.guard, m.capture, m.exit, m.lost] as const;
  m.trace = trace;
  m.phase = phase;
  m.frame = rootFrame();
  m.guard = m.capture = m.exit = m.lost = undefined;
  try {
    return action();
  } finally {
    [m.trace, m.phase, m.frame, m.guard, m.capture, m.exit, m.lost] = saved;
  }
}

export function childScope(m: Machine, parent: Scope): Scope {
  const { module, production } = parent;
  return { variables: new Map(), parent, module, production, guard: m.guard, trace: m.trace };
}

export function newGuard(m: Machine, kind: Guard["kind"], origin: number): Guard {
  const parent = m.guard;
  const [none, no] = [undefined, false];
  return {
    kind,
    parent,
    origin: origin | (parent?.origin ?? 0),
    closed: no,
    fails: no,
    logs: no,
    checks: no,
    alwaysFails: no,
    event: no,
    holds: none,
    condition: none,
    other: none,
    table: none,
    callsBefore: 0,
  };
}

export function under<Answer>(m: Machine, guard: Guard, action: () => Answer): Answer {
  const outer = m.guard;
  // Stopping here, and not where the stack ends, gives one answer on every thread.
  if (++m.trace.nesting > MAX_NESTING) throw new PastLimit(`its branches are nested more than ${MAX_NESTING} deep`);
  m.guard = guard;
  const answer = action();
  m.trace.nesting--;
  m.guard = outer;
  return answer;
}

export function capturing<Answer>(m: Machine, capture: Capture, action: () => Answer): Answer {
  const outer = m.capture;
  m.capture = capture;
  const answer = action();
  m.capture = outer;
  return answer;
}

/** A guard and those around it, or a capture and those around it: innermost first. */
export function outwards<Link extends { parent: Link | undefined }>(innermost: Link | undefined): Link[] {
  const links: Link[] = [];
  for (let link = innermost; link; link = link.parent) links.push(link);
  return links;
}
