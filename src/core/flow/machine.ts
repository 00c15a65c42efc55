import type { CheckEffect, Claim } from "../model/library.js";
import type { Snapshot } from "../model/snapshot.js";
import type * as Tree from "../model/tree.js";
import type { Declaration, Language, Resolution, Workspace } from "../model/workspace.js";
import type { Closure, Double, MarkUse, Result, Sourced, Structure, Value } from "./values.js";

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

export type Phase = "collect" | "setup" | "body" | "teardown" | "inspect";

/** Where something happened, as seen from the test. */
export interface Site {
  /** An offset in the test's file. */
  at: number;
  /** The outermost helper through which it happened. */
  helper?: string;
}

/** A check as it was met. What it is worth is decided once the whole test has run. */
export interface Observation extends Site {
  claim: Claim;
  negated: boolean;
  subject: Sourced;
  expected?: Sourced;
  /** All arguments, for a claim about a call. */
  args?: Sourced[];
  effect?: CheckEffect;
  /** For a check on success: the call that it is about. */
  call?: Sourced;
  tolerance?: Sourced;
  /** The origin of subject and expectation at that moment. */
  origin: number;
  library: string;
  phase: Phase;
  guard: Guard | undefined;
  capture: Capture | undefined;
  /** Why it cannot fail the test. */
  lost?: string;
  /** It only stops a test that cannot go on: `unwrap`, `?`. */
  incidental?: boolean;
  /** It is a failure under a condition, not a call of an assertion. */
  byFailure?: boolean;
  /** It is the call that ends the test, which must be reached. */
  reached?: boolean;
  /** An expectation on a double, which counts once it is verified. */
  expectation?: boolean;
  unverified?: boolean;
  /** How many calls of production code came before it. */
  after: number;
}

export interface SkipUse extends Site {
  guard: Guard | undefined;
  condition?: { value: Value; holds: boolean };
  reason?: string;
  /** It comes after a check, or in teardown, so the test does run. */
  late: boolean;
}

export interface DoubleUse extends Place {
  name: string;
  /** What is replaced: a module, something in one, or an instance of a hand-written double. */
  target?: Value;
  double?: Double;
}

/** All that happened in one run of one test. */
export interface Trace {
  test: Declared | undefined;
  observations: Observation[];
  /** Checks in promises that were dropped, with the number of awaits up to then. */
  floating: { observations: Observation[]; awaits: number; why: string }[];
  awaits: number;
  /** How many variables and objects have been changed. */
  writes: number;
  skips: SkipUse[];
  subtestSkips: SkipUse[];
  doubles: DoubleUse[];
  patches: Map<Value, Map<string, Value>>;
  unknown: (Site & { reason: string })[];
  /** Unreadable code that is given no result. It matters only to a test with no check of its own. */
  doubts: (Site & { reason: string })[];
  /** Calls of production code, in order. */
  calls: (Sourced & { phase: Phase })[];
  /** Calls on production objects of methods that share a name with a built-in one. */
  methods: Sourced[];
  /** Unfollowed calls whose name promises a check. */
  suspects: (Sourced & Site & { value: Result; phase: Phase })[];
  /** Values that the body wrote, or gave to production code. */
  touched: Set<Value>;
  /** How often the test's handle has been given to other code. */
  handed: number;
  /** Functions that the body defines, and how often each function was entered. */
  defined: Closure[];
  entered: Map<Tree.FunctionNode, number>;
  /** Code that we did not follow may have changed the test's variables. */
  exposed: boolean;
  /** Expressions that read a member of a literal which nothing had changed. */
  readBack: Set<Tree.Node>;
  cleanups: (() => void)[];
  tables: Structure[];
  subtests: number;
  /** Mismatches that were only logged. */
  logged: Observation[];
  /** Values that another test wrote, as this one read them. */
  borrowed: { value: Value; name: string; at: number }[];
  sharedState?: { at: number; name: string; writer: string };
  sleeps: (Site & { observations: number })[];
  network?: Site & { address: string };
  planned?: boolean;
  /** One of its fixtures has parameters of its own. */
  parametrised?: boolean;
  /** It ends only when it calls `done`. */
  waits?: boolean;
  fakeTimers?: boolean;
  delegates?: boolean;
  spawns?: boolean;
  /** It holds a declared type that the compiler checks a production value against. */
  typed?: boolean;
  /** Handlers around production code that let every failure go. */
  swallows?: boolean;
  steps: number;
}

export interface Hook {
  body: Value;
  context?: string;
}

export interface Suite {
  parent: Suite | undefined;
  name: string | undefined;
  at: number;
  marks: MarkUse[];
  skips: SkipUse[];
  before: Hook[];
  after: Hook[];
  /** The `this` that its hooks and tests share. */
  context?: Value;
}

/** A test that has been found and can be run. */
export interface Declared extends Tree.Span {
  name: string;
  at: number;
  suite: Suite;
  marks: MarkUse[];
  body: Value | undefined;
  guard: Guard | undefined;
  context?: string;
  runner?: string;
  /** How often its declaration was reached. */
  repeats: number;
  /** It is declared inside a function, whose arguments may differ from call to call. */
  nested?: boolean;
  /** Set for a test that the front end declared. */
  declaration?: Declaration;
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

export function newTrace(test?: Declared): Trace {
  return {
    test,
    observations: [],
    floating: [],
    awaits: 0,
    writes: 0,
    skips: [],
    subtestSkips: [],
    doubles: [],
    patches: new Map(),
    unknown: [],
    doubts: [],
    calls: [],
    touched: new Set(),
    handed: 0,
    suspects: [],
    methods: [],
    defined: [],
    entered: new Map(),
    exposed: false,
    readBack: new Set(),
    cleanups: [],
    tables: [],
    subtests: 0,
    logged: [],
    borrowed: [],
    sleeps: [],
    steps: 0,
  };
}

export function newSuite(parent?: Suite, name?: string, at = 0, marks: MarkUse[] = []): Suite {
  return { parent, name, at, marks, skips: [], before: [], after: [] };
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
  m.guard = guard;
  const answer = action();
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
