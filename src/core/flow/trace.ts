import type { CheckEffect, Claim } from "../model/library.js";
import type { Reason } from "../model/reasons.js";
import type * as Tree from "../model/tree.js";
import type { Fates } from "./fates.js";
import type { Capture, Place, Region } from "./regions.js";
import type { Declared } from "./suite.js";
import type { Task } from "./tasks.js";
import type { Closure, Double, Result, Sourced, Structure, Value } from "./values.js";

/** The record of running one test, from which it is graded and described. */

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
  /** The arguments of the library's function, as they were passed. */
  given?: Sourced[];
  /** For a check on success: the call that it is about. */
  call?: Sourced;
  tolerance?: Sourced;
  /** The origin of subject and expectation at that moment. */
  origin: number;
  library: string;
  phase: Phase;
  region: Region | undefined;
  capture: Capture | undefined;
  /** Why it cannot fail the test. */
  lost?: Reason;
  /** It only stops a test that cannot go on: `unwrap`, `?`. */
  incidental?: boolean;
  /** It counts only in a test that has no other check. */
  lastResort?: boolean;
  /** It is made as the test or a helper ends. */
  deferred: boolean;
  /** Its subject is a promise, which the check awaits. */
  resolved?: boolean;
  /** It is a failure under a condition, not a call of an assertion. */
  byFailure?: boolean;
  /** It is a failure under no condition. */
  outright?: boolean;
  /** It fails whenever its place is reached. */
  marker?: boolean;
  /** It is the call that ends the test, which must be reached. */
  reached?: boolean;
  /** An expectation on a double, which counts once it is verified. */
  expectation?: boolean;
  unverified?: boolean;
  /** How many calls of production code came before it. */
  after: number;
  /** The trace's counts at that moment. */
  awaits: number;
  acts: number;
}

export interface SkipUse extends Site {
  region: Region | undefined;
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

/** The values that some code read by name, and those that it changed. */
export interface Met {
  read: Set<Value>;
  changed: Set<Value>;
  /** The names of the members that it read. */
  keys: Set<string>;
  /** It looked for a member in the test's own class. */
  inherits: boolean;
}

/** All that happened in one run of one test. */
export interface Trace {
  test: Declared | undefined;
  observations: Observation[];
  tasks: Task[];
  /** The dropped tasks whose failure still gets there if the test goes on long enough. */
  floating: Task[];
  awaits: number;
  /** How many things have been done for their effect, checks and logs left out. */
  acts: number;
  /** The last statement that fails if its work takes too long, and how many calls of production code came up to it. */
  deadline?: { wait: Sourced; after: number };
  /** How many variables and objects have been changed. */
  writes: number;
  skips: SkipUse[];
  subtestSkips: SkipUse[];
  earlyReturns: SkipUse[];
  doubles: DoubleUse[];
  patches: Map<Value, Map<string, Value>>;
  /** Writes to production code and to its results, with how many checks came before each. */
  overwrites: { owner: Value; key: string; after: number }[];
  unknown: (Site & { reason: string })[];
  /** Unreadable code that is given no result. It matters only to a test with no check of its own. */
  doubts: (Site & { reason: string })[];
  /** Calls of production code, in order. */
  calls: (Sourced & { phase: Phase })[];
  /** Calls that were not followed, and that no production value took part in. */
  otherCalls: Result[];
  /** How long some of these lists were once the fixtures that every test gets unasked had run. */
  unasked?: Record<"calls" | "otherCalls" | "methods", number>;
  /** Calls on production objects of methods that share a name with a built-in one. */
  methods: Sourced[];
  /** Unfollowed calls whose name promises a check. */
  suspects: (Sourced & Site & { value: Result; phase: Phase })[];
  /** Values that the body wrote, or gave to production code. */
  touched: Set<Value>;
  /** Deeply nested values in which functions have been looked for. */
  searched: Set<Value>;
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
  sharedState?: { at: number; name: string; writer: string; value: Value; inCallback: boolean };
  sleeps: (Site & { observations: number; calls: number; acts: number; waited?: boolean })[];
  network?: Site & { address: string };
  planned?: boolean;
  /** Its plan gives the number of checks. */
  countsChecks?: boolean;
  /** One of its fixtures has parameters of its own. */
  parametrised?: boolean;
  /** In how many places it calls `done`, or hands it over. With any, it ends only then. */
  waits: number;
  fakeTimers?: boolean;
  delegates?: boolean;
  spawns?: boolean;
  /** It runs a helper that its own package offers to others, so its literals are input to the code under test. */
  testsHelper?: boolean;
  /** Its body passes a function such as a handler of requests to production code, and not among options. */
  servesItself?: boolean;
  /** Its body runs a helper of another file. */
  sharesHelper?: boolean;
  /** Production code runs beside the test's own flow. */
  concurrent?: boolean;
  /** It holds a declared type that the compiler checks a production value against. */
  typed?: boolean;
  /** It declares a type or a variable in terms of an imported type. */
  namesTypes?: boolean;
  /** It calls a generic helper, whose bounds the compiler checks. */
  generic?: boolean;
  /** The latest call of a helper: whether that did something for its effect, or is generic and did nothing at all. */
  lastHelper?: { call: Tree.Node; acted: boolean; onlyTypes: boolean };
  /** What the test's functions returned when they were stored in a production object. */
  callbackAnswers: Value[];
  fates?: Fates;
  /** Kept while fixtures are being summarised. */
  met?: Met;
  /** Production code is imported only for what loading it does, as a polyfill is. */
  loadsForEffect?: boolean;
  /** How many deferred calls, cleanups and `finally` blocks are being run. */
  cleaning: number;
  steps: number;
  /** How many regions are being run, one inside the other. */
  nesting: number;
}

export function newTrace(test?: Declared): Trace {
  return {
    test,
    observations: [],
    tasks: [],
    floating: [],
    acts: 0,
    awaits: 0,
    waits: 0,
    writes: 0,
    skips: [],
    subtestSkips: [],
    earlyReturns: [],
    doubles: [],
    patches: new Map(),
    overwrites: [],
    unknown: [],
    doubts: [],
    calls: [],
    touched: new Set(),
    searched: new Set(),
    handed: 0,
    suspects: [],
    methods: [],
    otherCalls: [],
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
    callbackAnswers: [],
    generic: false,
    // So that all traces have one layout.
    testsHelper: undefined,
    sharesHelper: undefined,
    loadsForEffect: undefined,
    concurrent: undefined,
    parametrised: undefined,
    delegates: undefined,
    typed: undefined,
    namesTypes: undefined,
    unasked: undefined,
    lastHelper: undefined,
    fates: undefined,
    met: undefined,
    cleaning: 0,
    steps: 0,
    nesting: 0,
  };
}
