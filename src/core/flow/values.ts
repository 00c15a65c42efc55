import type { Claim, Effect, KindNote, Meaning, Pattern } from "../model/library.js";
import type * as Tree from "../model/tree.js";
import type { Scope } from "./machine.js";
import type { Capture, Place, Region } from "./regions.js";
import type { Task } from "./tasks.js";
import type { Observation } from "./trace.js";

/** Where a value came from, as bits. A value with none is made of the test's own literals. */
export const PRODUCTION = 1;
export const DOUBLE = 2;
/** Computed by a function that the test file defines. */
export const LOCAL = 4;
/** A library, or anything we lost track of. */
export const OUTSIDE = 8;

interface Base {
  origin: number;
  /** The variable or field that it was first known by. */
  label?: string;
  /** A library module, or the test's handle: nothing that it is used with changes where it came from. */
  fixed?: boolean;
  /** Members that were assigned, or that must keep their identity. */
  members?: Map<string, Value>;
  /** The name of the unlisted or unresolved thing that it derives from. */
  foreign?: string;
  /** Checks that are lost if this value is dropped without being awaited. */
  pending?: Task[];
  /** It comes from a wait with a time limit. */
  deadline?: Meaning["deadline"];
  /** What kind of value a library table, or the syntax, says it is. */
  stated?: KindNote;
  /** If it was a promise, it now stands for what that gave. */
  awaited?: boolean;
  /** Failures held inside this value. */
  capture?: Capture;
  /** As the manager of a `with`: what becomes of a failure in the block, and how its patch ends. */
  manages?: Omit<Capture, "parent">;
  endPatch?: () => void;
  /** For a promise: the path on which nothing has been rejected yet. */
  attempt?: Region;
}

/** A value together with the text that it was written as. */
export interface Sourced {
  value: Value;
  node: Tree.Node;
  file: string;
  /** Its keyword, as an argument. */
  name?: string;
}

export interface Constant extends Base {
  kind: "constant";
  /** The structure that it was read from, which something may have changed. */
  holder?: Value;
  /** It was declared to be of a production type. */
  typed?: boolean;
  value: Tree.Constant;
}

/** A literal, or an instance of a class of the test code. Named entries are its `members`. */
export interface Structure extends Base {
  kind: "structure";
  items: Value[];
  /** Values spread into it, which may hold any other member. */
  spreads: Value[];
  type?: Value;
  /** It has been changed, so it may hold more than we saw. */
  open?: boolean;
  /** It is a comprehension with a condition. */
  filtered?: boolean;
  written?: { node: Tree.Collection; file: string };
  /** The origin of all that it was built from, however deep. */
  held: number;
  /** It is the test's own receiver. */
  handle?: boolean;
}

export interface Closure extends Base {
  kind: "closure";
  node: Tree.FunctionNode;
  scope: Scope;
  self?: Value;
}

export interface Class extends Base {
  kind: "class";
  node: Tree.ClassNode;
  scope: Scope;
  bases: Value[];
}

interface ModuleValue extends Base {
  kind: "module";
  id: string;
}

/** Something in production code, which is not opened until we must know what it is. */
export interface Reference extends Base {
  kind: "reference";
  /** The modules that may define it: several when it came through wildcards. */
  modules: string[];
  path: string[];
}

export interface MarkUse {
  effect: Extract<Effect, { is: "mark" }>;
  /** The member that was read. */
  name: string;
  args: Sourced[];
  node: Tree.Node;
  file: string;
  /** It applies only under this condition, as in `(ready ? it : it.skip)`. */
  condition?: { sourced: Sourced; holds: boolean };
}

/** What a chain of library calls has gathered so far. */
export interface Chain {
  subject?: Sourced;
  negated?: boolean;
  rejects?: boolean;
  /** The subject is a promise, and the check is on what it gives. */
  resolves?: boolean;
  soft?: boolean;
  pending?: boolean;
  marks?: MarkUse[];
  /** Shared along the chain: whether it has reached a check, and whether its further arguments may state one. */
  progress?: { checked: boolean; worded?: boolean };
  expectation?: Observation;
}

/** A value of a library API or, with a `meaning`, one of its functions. */
export interface Library extends Base {
  kind: "library";
  api: string;
  name: string;
  chain: Chain;
  meaning?: Meaning;
  /** The value whose method this is. */
  receiver?: Sourced;
  /** It is the runner's handle on the test, such as `t`. */
  handle?: boolean;
  /** It is the `this` of tests, which hooks in any file may have put things on. */
  shared?: boolean;
}

export interface Double extends Base {
  kind: "double";
  name: string;
  answer?: Value;
  implementation?: Value;
  /** What it calls while it has no answer of its own. */
  real?: Value;
  parent?: Double;
  /** The test gave it to the code under test, as one gives a callback. */
  handed?: boolean;
  /** The test itself called it, after this many calls of production code. */
  calledByTest?: number;
  /** Test code calls it with no arguments. */
  calledBare?: boolean;
  /** As a decorator, it is passed to the test. */
  injected?: boolean;
}

/** The record of a double's calls, or a part of it. */
export interface Calls extends Base {
  kind: "calls";
  double: Value;
  withArguments: boolean;
}

export interface Matcher extends Base {
  kind: "matcher";
  claim: Claim | "anything";
  negated: boolean;
  expected?: Sourced;
  tolerance?: Sourced;
  pattern?: Pattern;
}

/** A function that the core itself supplies, such as a promise's `resolve`. */
export interface Native extends Base {
  kind: "native";
  call(args: Sourced[], node: Tree.Node): Value;
  /** It is a promise's `reject`. */
  rejects?: boolean;
  /** What it means to hand it to other code. */
  handedOver?(node: Tree.Node, event: boolean): void;
}

export interface Read extends Base {
  kind: "read";
  object: Value;
  key: string;
  /** Its key was computed, as in `table[name]`. */
  keyed?: boolean;
  /** It is a method that production code adds to a type which is not its own. */
  extension?: boolean;
  /** It is what unfollowed code passed to a callback. */
  argument?: boolean;
}

export interface Result extends Base {
  kind: "result";
  callee: Value;
  args: Sourced[];
  /** What the callbacks among its arguments returned. */
  returned?: Value;
  /** The call may not have happened. */
  optional?: boolean;
}

export interface Operation extends Base {
  kind: "operation";
  op: Tree.OperatorName;
  operands: Sourced[];
  /** The library function that computed it. */
  by?: string;
  /** It called a function for each item of its first operand. */
  each?: boolean;
}

/** One of several values: a row of a table, or a variable after a branch. */
interface Choice extends Base {
  kind: "choice";
  options: Value[];
  /** For the value of a branch: what chose between them. */
  condition?: Sourced;
}

/** How the run was started: an environment variable, or a command-line option. */
export interface Setting extends Base {
  kind: "setting";
  of: "environment" | "option";
  /** Absent for the environment as a whole. */
  name?: string;
  fallback?: Value;
}

export interface Unknown extends Base {
  kind: "unknown";
  note?: { type: Tree.TypeNote; scope: Scope };
  /** It stands for a name whose definition was not found. */
  unresolved?: boolean;
  /** It is the error that a handler caught. */
  caught?: boolean;
  /** It says whether some code ran to its end without a panic. */
  outcome?: boolean;
  /** A fuzzer or a property test may have made it up. */
  generated?: boolean;
}

export type Value =
  | Constant
  | Structure
  | Closure
  | Class
  | ModuleValue
  | Reference
  | Library
  | Double
  | Calls
  | Matcher
  | Native
  | Read
  | Result
  | Operation
  | Choice
  | Setting
  | Unknown;

export function constant(value: Tree.Constant, origin = 0): Constant {
  return { kind: "constant", origin, label: undefined, value };
}

export function unknown(origin = OUTSIDE, foreign?: string): Unknown {
  return { kind: "unknown", origin, label: undefined, foreign };
}

export function generated(origin: number, foreign?: string): Unknown {
  return Object.assign(unknown(origin, foreign), { generated: true });
}

export function unresolved(name: string, origin = OUTSIDE): Unknown {
  return Object.assign(unknown(origin, name), { unresolved: true });
}

export function structure(items: Value[] = [], type?: Value): Structure {
  return {
    kind: "structure",
    origin: 0,
    label: undefined,
    members: undefined,
    items,
    spreads: [],
    type,
    written: undefined,
    held: 0,
  };
}

export const NO_CHAIN: Chain = {};

export function library(
  api: string,
  name: string,
  chain = NO_CHAIN,
  origin = OUTSIDE,
  meaning?: Meaning,
  receiver?: Sourced,
): Library {
  return { kind: "library", origin, label: undefined, fixed: false, api, name, chain, meaning, receiver };
}

export function double(name: string, parent?: Double): Double {
  return { kind: "double", origin: DOUBLE, name, parent };
}

export function read(object: Value, key: string, origin = object.origin): Read {
  return {
    kind: "read",
    origin,
    label: undefined,
    foreign: object.foreign,
    capture: undefined,
    object,
    key,
    keyed: false,
    argument: false,
  };
}

export function result(callee: Value, args: Sourced[], origin: number): Result {
  return {
    kind: "result",
    origin,
    label: undefined,
    foreign: callee.foreign,
    capture: callee.capture,
    callee,
    args,
    returned: undefined,
  };
}

/** A value in the place of some expression. Spreading would do, but is several times slower. */
export function standingAt({ node, file }: Place, value: Value): Sourced {
  return { value, node, file, name: undefined };
}

export function valuesOf(parts: readonly Sourced[]): Value[] {
  return parts.map((part) => part.value);
}

export function setMember(owner: Value, key: string, value: Value): Value {
  owner.members ??= new Map();
  owner.members.set(key, value);
  return value;
}

/** The literal that a value is known to be, or undefined. */
export function constantOf(value: Value | undefined): Tree.Constant | undefined {
  return value?.kind === "constant" && (value.origin & ~LOCAL) === 0 ? value.value : undefined;
}

export function textOf(value: Value | undefined): string | undefined {
  const known = constantOf(value);
  return typeof known === "string" ? known : undefined;
}

/** The last name in the expression that produced a value: `total` for `cart.total` and for `cart.total()`. */
export function nameOf(value: Value): string {
  switch (value.kind) {
    case "read":
      return value.key;
    case "result":
      return nameOf(value.callee);
    case "reference":
      return value.path.at(-1) ?? value.label ?? "";
    case "library":
    case "double":
      return value.name;
    default: {
      const declared = value.kind === "closure" || value.kind === "class" ? value.node.name : undefined;
      return declared ?? value.label ?? value.foreign ?? "";
    }
  }
}
