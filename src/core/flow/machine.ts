import { PastLimit } from "../base/errors.js";
import { MAX_NESTING } from "../base/limits.js";
import type { Reason } from "../model/reasons.js";
import type { Snapshot } from "../model/snapshot.js";
import type * as Tree from "../model/tree.js";
import type { Language, Resolution, Workspace } from "../model/workspace.js";
import type { Summary } from "./autouse.js";
import type { Conduct } from "./conduct.js";
import type { Capture, Place, Region } from "./regions.js";
import { type Declared, newSuite, type Suite } from "./suite.js";
import { newTrace, type Phase, type Trace } from "./trace.js";
import type { Closure, Sourced, Value } from "./values.js";

/** The state of running one test file in the abstract: every arm of a branch once, every loop body once. */

export interface Project {
  snapshot: Snapshot;
  language: Language;
  workspace: Workspace;
  /** Names of functions that the configuration declares to be assertions. */
  assertionFunctions: string[];
  /** The facts will be compared with those of another version, which takes their terms. */
  compared?: boolean;
  /** Takes no shortcut, so that a test can hold the shortcuts to the same verdicts. */
  unabridged?: boolean;
}

export interface Scope {
  variables: Map<string, Value>;
  parent: Scope | undefined;
  module: Tree.Module;
  production: boolean;
  /** The region in force when it was made: an assignment under any other may not happen. */
  region: Region | undefined;
  /** The run of the test that made it. */
  trace: Trace | undefined;
  /** For the variables that all turns of a loop share: the function that runs the loop. */
  sharedIn?: Frame;
}

export interface Frame {
  closure: Closure | undefined;
  parent: Frame | undefined;
  /** The call that made it. */
  call: Place | undefined;
  args?: Sourced[];
  /** Functions entered by name, not as callbacks. */
  depth: number;
  region: Region | undefined;
  returned: Value[];
  deferred: (() => void)[];
  /** What a `yield` runs: the body of the `with` that entered this frame. */
  onYield?: (value: Value) => void;
  yielded?: Value;
  /** Set where the caller judges what is returned. */
  onReturn?: (value: Sourced) => void;
  /** Set by `recover`. */
  recovered?: boolean;
  /** The variables of a loop that will have ended by the time that the rest of this function runs. */
  stale?: Scope;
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
  /** What each production function does, for each depth at which it was asked. */
  conducts: Map<Tree.FunctionNode, Conduct[]>;
  imports: Map<string, Resolution>;
  /** The test that last changed a value, and the values that some hook looks after. */
  writers: Map<Value, Declared>;
  maintained: Set<Value>;
  /** Whether a test or hook has given a variable of a module another value. */
  hasRebound: boolean;
  summaries: Summary[];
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
  region: Region | undefined;
  capture: Capture | undefined;
  /** How the statements at hand have been left. */
  exit: Tree.Exit["how"] | undefined;
  /** Why no check met now can fail the test. */
  lost: Reason | undefined;
}

function rootFrame(): Frame {
  const none = undefined;
  return { closure: none, parent: none, call: none, depth: 0, region: none, returned: [], deferred: [] };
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
    conducts: new Map(),
    imports: new Map(),
    writers: new Map(),
    maintained: new Set(),
    hasRebound: false,
    summaries: [],
    declared: new Map(),
    bodies: new Set(),
    fileTrace,
    suite: newSuite(),
    thorough: false,
    steps: 0,
    trace: fileTrace,
    phase: "collect",
    frame: rootFrame(),
    region: undefined,
    capture: undefined,
    exit: undefined,
    lost: undefined,
  };
}

/** Runs `action` from a clean slate, and then goes back to whatever was running. */
export function apart<Answer>(m: Machine, trace: Trace, phase: Phase, action: () => Answer): Answer {
  const { trace: outerTrace, phase: outerPhase, frame, region, capture, exit, lost } = m;
  m.trace = trace;
  m.phase = phase;
  m.frame = rootFrame();
  m.region = m.capture = m.exit = m.lost = undefined;
  try {
    return action();
  } finally {
    m.trace = outerTrace;
    m.phase = outerPhase;
    m.frame = frame;
    m.region = region;
    m.capture = capture;
    m.exit = exit;
    m.lost = lost;
  }
}

export function childScope(m: Machine, parent: Scope): Scope {
  const { module, production } = parent;
  return { variables: new Map(), parent, module, production, region: m.region, trace: m.trace };
}

export function newRegion(m: Machine, kind: Region["kind"], origin: number): Region {
  const parent = m.region;
  const none = undefined;
  const no = false;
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
    implied: no,
    listens: no,
    holds: none,
    condition: none,
    other: none,
    table: none,
    callsBefore: 0,
  };
}

export function under<Answer>(m: Machine, region: Region, action: () => Answer): Answer {
  const outer = m.region;
  // Stopping here, and not where the stack ends, gives one answer on every thread.
  if (++m.trace.nesting > MAX_NESTING) throw new PastLimit(`its branches are nested more than ${MAX_NESTING} deep`);
  m.region = region;
  const answer = action();
  m.trace.nesting--;
  m.region = outer;
  return answer;
}

export function cleaningUp({ trace }: Machine, action: () => void): void {
  trace.cleaning++;
  action();
  trace.cleaning--;
}

export function capturing<Answer>(m: Machine, capture: Capture, action: () => Answer): Answer {
  const outer = m.capture;
  m.capture = capture;
  const answer = action();
  m.capture = outer;
  return answer;
}
