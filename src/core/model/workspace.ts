import type { Placement, Requirement, Skip, Uncollected } from "./facts.js";
import type { Libraries } from "./library.js";
import type { LanguageId, Snapshot } from "./snapshot.js";
import type { FunctionNode, Module, Node, Span } from "./tree.js";

/** A language front end. It translates, and owns what is its own: imports, collection, fixtures. */
export interface Language {
  id: LanguageId;
  dialect: Dialect;
  libraries: Libraries;
  open(snapshot: Snapshot): Workspace;
}

/** The few ways in which the same tree behaves differently from one language to the next. */
export interface Dialect {
  /** Whether a branch or loop body has variables of its own. */
  blockScoped: boolean;
  /** Whether a new variable is out of scope in its own initialiser, so that a closure there sees the one it hides. */
  declaresAfterValue?: boolean;
  /** Whether errors are returned as values, so that `err != nil` is a check on success. */
  errorValues: boolean;
  /** Whether a compiler checks a test, so that one which runs nothing may still claim something. */
  compiled?: boolean;
  /** Whether the compiler objects to a call whose result is not used, so that `_ =` is how a bare call is written. */
  mustUse?: boolean;
  /** Whether a closure holds the values that it captures, so that they go through whoever is given the closure. */
  movesCaptures?: boolean;
  /** Whether an empty collection is false, so that its truth says that something was found. */
  emptyIsFalse?: boolean;
  /** Whether a condition is always a boolean, so that nothing is merely truthy. */
  booleanConditions?: boolean;
  /** Whether methods have names of their own, so that `x.a()` never calls the field `a`. */
  methodsApart?: boolean;
  /** Matches the files that only tests are built with. Any other helper beside a test may be what it is about. */
  testOnlyFile?: RegExp;
  /** Matches the type of a parameter that only limits a call, and is no input to it. */
  contextType?: RegExp;
  /** Whether assigning a struct copies it. */
  structsAreCopied?: boolean;
  /** Whether a macro can tell code with a trailing comma from code without one. */
  readsPunctuation?: boolean;
  /** Whether a type can define its own equality, so that `x == x` may run production code. */
  customEquality?: boolean;
  /** Matches a part of what a program prints when it crashes. */
  crashReport?: RegExp;
  /** Matches a runner's configuration that loads code before the tests, which may replace parts of the platform. */
  setupOption?: RegExp;
  /** Methods by which a class decides whether its instances are truthy. */
  truthMethods?: string[];
  /** The methods that the language calls: when an instance is called, and before and after a `with` block. */
  specialMethods?: Record<"call" | "enter" | "exit", string>;
  /** Matches the name of a method that an operator or a built-in function calls. */
  implicitMethod?: RegExp;
  /** Matches code that turns bytes into text, or text into bytes. */
  convertsText?: RegExp;
  /** Matches a lookup whose key is a type. */
  lookupByType?: RegExp;
  /** Matches code that finds the test program's own path, to start it again. */
  ownProgram?: RegExp;
  /** Matches a module mock's factory that takes in the real module. */
  keepsRealModule?: RegExp;
  /** Matches the name of a generated class that serves a mock, and is none itself. */
  mockAccessory?: RegExp;
  /** Runners that record a failed check and do not throw it, so that no handler can swallow it. */
  recordingRunners?: string[];
  /** Whether calling an `async` function starts it. Otherwise nothing runs until the result is awaited. */
  eagerAsync?: boolean;
  /** Runners that go on until all work has ended, and report a failure that comes after its test. */
  outlastingRunners?: string[];
  /** Runners that fail the run, though not the test, for a rejection that comes while the file still runs. */
  watchfulRunners?: string[];
  /** Last names of the exception types that catch a failed check. */
  catchesFailure: string[];
  /** A library whose own failures get past those types, and the last names of the types that catch them. */
  ownFailure?: { library: string; caughtBy: string[] };
  /** Matches the text of a module or function that may declare tests by calling the runner, as `it(…)` does. */
  declaresByCall?: RegExp;
  /** Names that mean the `globals` member of that name wherever they come from, when called with a title and a body. */
  conventionalNames?: string[];
  /** Global and multiline. Matches a whole test's opening in a run of comments, markers removed; has a group `name`. */
  commentedTest: RegExp;
}

/** Production code is what tests are about. Its own validation is no check. */
export type Role = "support" | "production";

/** A module of the repository, or a name to look up in `Libraries.modules`. */
export type Resolution = { module: string } | { external: string };

/**
 * One language's view of one snapshot. Everything is computed on demand, and remembered through `memo.ts` or
 * `lookups.ts`. Its functions are its own properties and need no `this`, so that a copy can replace some of them.
 */
export interface Workspace {
  /** Files that may declare a test, collected or not, found without parsing: among `within`, or else the own sources. */
  testFiles(within?: readonly string[]): string[];
  /**
   * Parses and lowers. Never throws: see `Module.unreadable`. With `isBorrowed`, only some of its definitions are wanted,
   * so a function's body may be left unparsed, and its syntax errors unknown, until it is read.
   */
  load(id: string, isBorrowed?: boolean): Module;
  /** Undefined when the specifier points into the repository but nothing is there. */
  resolve(specifier: string, from: string): Resolution | undefined;
  /** Decided without parsing: `support` is in a test file or support folder, or uses a test or assertion library. */
  role(id: string): Role;
  /** The file that a module id stands for, without parsing. */
  fileOf(id: string): string;
  /**
   * Where a name that module `id` does not define may be found: `name` in another file of its Go package, or (with
   * no `name` in the answer) a Python submodule.
   */
  locate?(id: string, name: string): { module: string; name?: string } | undefined;
  /** The few modules, nearest first, whose text seems to define a method of that name. */
  findMethod(name: string, from: string): string[];
  /** Whether the repository holds the source of a test library that is read from the tables. */
  definesTestLibrary?(): boolean;
  /** Whether production code adds a method of that name to types that are not its own, as seen from that file. */
  isExtension?(name: string, from: string): boolean;
  /** The tests that the file declares by name or attribute. Those declared by a call are found by the core. */
  declarations(file: string): Declaration[];
  /** How the file's tests get to run. */
  collection(file: string): FileCollection;
  /** What a test's or fixture's parameter receives by its name: a fixture, or a value of a library API. */
  provide?(name: string, test: Declaration, asker?: FunctionNode): Provider | { api: string } | undefined;
  /** Forgets the trees of a file that has been judged, so that memory stays flat. */
  release(file: string): void;
}

export interface FileCollection {
  /** `vitest`, `jest`, `mocha`, `node:test`, `playwright`, `pytest`, `unittest`, `go`, `cargo`, … */
  runner?: string;
  /** Every runner configuration that collects the file. Empty when that is not known. */
  placements: Placement[];
  /** Set only when it is certain that no runner finds the file. */
  uncollected?: Uncollected;
  /** No runner finds it, and a test names it, so it is that test's input. */
  input?: boolean;
  /** Build tags, required features and the like. */
  requirements?: Requirement[];
  /** The configuration files that were read to decide this. */
  configs: string[];
}

export interface Provider {
  module: string;
  body: FunctionNode;
  /** For a method: an expression, in that module, for its class. */
  owner?: Node;
  /** It is a fixture with parameters of its own, for each of which its tests run once. */
  parametrised?: boolean;
}

/** The span covers the whole test, decorators and attributes included. */
export interface Declaration extends Span, Provider {
  name: string;
  /** Where the name stands. */
  at: number;
  /** Enclosing classes or modules, outermost first. */
  suite: string[];
  /** Methods of the owner, or else functions of the module, to run before and after. Absent ones are passed over. */
  before?: string[];
  after?: string[];
  /** Decorators that apply beyond the body's own: those of its class, and `pytestmark`. */
  marks?: Node[];
  /** Fixtures that run without being asked for. */
  fixtures?: string[];
  /** A check that the declaration itself makes: `#[should_panic]`, `// Output:`. */
  expects?: { claim: "throws" | "snapshot"; at: number; expected?: string };
  /** Rows given by attribute, such as `#[case(…)]`. */
  rows?: Node[];
  skip?: Skip;
  requirements?: Requirement[];
  /** It is only compiled where some condition does not hold. */
  conditional?: boolean;
  uncollected?: Uncollected;
  /** It is a coroutine that its runner calls and does not await. */
  neverAwaited?: boolean;
  /** Its runner is set to fail it for an exception in any thread. */
  watchesThreads?: boolean;
  /** Why the test cannot be judged, such as an attribute macro that may rewrite it. */
  unknown?: string;
}
