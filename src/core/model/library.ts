import type { InertReason } from "./reasons.js";
import type { OperatorName } from "./tree.js";

/**
 * What libraries mean, as data. An API is a set of members; a member is read or called, has an effect, and gives a
 * value of another API. So `expect(x).not.toBe(1)` is `expect` (subject) -> `not` (negate) -> `toBe` (check).
 */
export interface Libraries {
  /** External module to API name. A key that ends in `*` matches by prefix. */
  modules: Record<string, string>;
  /**
   * Six names are special. `case`: the members of a test case whose base class cannot be read. `members`: the `kind` of a member of any value, known by its name alone. `globals`: names in scope everywhere. `methods`: members of values that the repository's
   * test code does not define (strings, lists, production results). `double`: members of any double. `plain`: give it
   * to a module (the standard library, say) none of whose functions checks anything; it needs no definition.
   */
  apis: Record<string, Api>;
  /**
   * Modules, globals and members by which code reaches out of the process, by name or `prefix*`. A `service` is the
   * network or another program; `ambient` is the clock, chance, the environment, the disk or a log.
   */
  outside?: Record<string, "service" | "ambient">;
}

/** Member name to meaning. `()` is a call of the value itself, and `$itself` holds its `kind`; `prefix*` matches by prefix, and `*` anything else. */
export type Api = Record<string, Meaning>;

export interface Meaning {
  /** The effect happens when the member is read, as with a namespace, `.not`, `it.skip` or chai's `.true`. */
  read?: boolean;
  /** The API of the result. Subject, negation and marks are carried along to it. */
  gives?: string;
  /** With none, it is harmless: it checks nothing, and functions passed to it are run. */
  does?: Effect;
  /** The checks that the call makes, or is given in a coroutine, run apart from the test. */
  task?: Pending & { carrier: Carrier };
  /** It waits only so long for the work that it is given, and then raises an error or returns one. */
  deadline?: "raises" | "returns";
  /** What kind of value it gives. */
  kind?: KindNote;
  /** Other meanings, chosen by the text of an argument, or of that argument's member `key`. */
  cases?: { at: Argument; key?: string; of: Record<string, Meaning> };
}

/** What is certain about a value, whatever the code under test does. */
export type Kind =
  /** A promise or a coroutine. */
  | "promise"
  | "generator"
  | "function"
  /** A list that is truthy even when it is empty. */
  | "list"
  /** A way to find an element, which is there whether or not the element is. */
  | "locator"
  /** The locator of an element that every page has. */
  | "page"
  /** Such an element itself. */
  | "root"
  /** Null when nothing is found, and never undefined. */
  | "nullable"
  /** Undefined when nothing is found, and never null. */
  | "optional"
  | "count"
  /** An HTTP status or an exit code. */
  | "status"
  /** The first item of its argument. */
  | "first"
  /** On a patch that has not begun: the method that begins it, and gives its double. */
  | "patched"
  /** The method changes its receiver in place, and gives nothing. */
  | "nothing"
  /** The method changes its receiver in place, and gives it back. */
  | "receiver"
  /** Whether a text has another text in it, as it always has the empty one. */
  | "text-match"
  /** A module that is imported by its name, which fails if there is none. */
  | "module"
  /** What a test library has rendered or mounted. */
  | "mounted"
  /** Whether it is there answers a question: a time's zone, a downcast. */
  | "answer"
  /** The items or rows that meet the condition which it is given. */
  | "selection"
  /** What a library makes of a text that it can refuse. */
  | "parsed"
  /** The method takes and gives nothing, so that it was called is all that there is to say. */
  | "signal"
  /** A new error value. */
  | "error"
  /** What is known of a file, so that getting it shows that the file exists. */
  | "file-facts"
  /** A part of the platform that works on its arguments alone. */
  | "platform"
  /** A part of the platform that works on the file which its first argument names. */
  | "files"
  /** The body of a test, which ends only once all the work that it started has. */
  | "draining"
  /** A temporary file or folder. */
  | "scratch"
  /** What the method does depends on a type that is written elsewhere, and may be the repository's. */
  | "conversion";

export interface KindNote {
  is?: Kind;
  /** It is a promise until it is awaited. */
  later?: boolean;
  /** Other types have a method of this name too, so this holds only for a built-in collection or text. */
  ofBuiltIn?: boolean;
}

/** What an expected argument is a part of. An empty one is a part of anything. */
export type Pattern = "text" | "keys" | "items";

/** How the failure of a check that runs apart from the test gets back to it. */
export type Carrier =
  /** It does not run at all until something awaits or enters it. */
  | "lazy"
  /** It gets there if the test awaits it, or is still waiting for anything else. */
  | "promise"
  /** A timer or goroutine: it gets there if the test is still running. */
  | "background"
  /** It is kept in a handle, and raised when that is awaited or asked for its result. */
  | "handle"
  /** It is kept in a handle, and joining that gives it as a value, which can be dropped in turn. */
  | "outcome"
  /** It ends its own thread, and nothing else. */
  | "thread";

/** A positional index (negative counts from the end), or a keyword with the index it may also be passed at. */
export type Argument = number | { name: string; at?: number };

export type Claim =
  | "equals"
  /** Equal within a tolerance. */
  | "close"
  | "identical"
  /** The subject holds the expected item, text, key or pattern. */
  | "contains"
  | "greater"
  | "at-least"
  | "less"
  | "at-most"
  | "length"
  | "empty"
  /** Of a boolean or comparison this is exact; the core decides. `assertTrue` is truthy, `assertFalse` negated. */
  | "truthy"
  /** Not null, nil, None or undefined. `toBeNull` is this, negated. */
  | "present"
  | "type"
  /** A file is there. */
  | "exists"
  /** The subject is an error value, and there must be none: `NoError`, `ifError`. `require.Error` is this, negated. */
  | "succeeds"
  /** The subject, a function or the `with` block, must throw. Negated: it must not. */
  | "throws"
  /** An HTTP status or exit code equals the expected one. With no expected argument: it is a success. */
  | "status"
  | "snapshot"
  /** A double was called, or called so many times (expected). */
  | "called"
  /** A double was called with all the remaining arguments. */
  | "called-with"
  /** The expectations set on a double earlier are verified. */
  | "verified"
  /** Enforced by the compiler. */
  | "compiles"
  /** The expected argument is a matcher (see the `matcher` effect), which holds the claim. */
  | "matches"
  /** Any other claim about content, and throwing queries such as `getByText`. */
  | "satisfies";

export type Mark =
  | "skip"
  /** The first argument is the condition. */
  | "skip-if"
  | "run-if"
  | "todo"
  /** Expected to fail, and passes either way unless strict. */
  | "xfail"
  /** Must fail: `test.fails`, `expectedFailure`. */
  | "must-fail"
  | "only"
  | "serial"
  /** The argument `table` holds the rows. */
  | "each"
  /** A marker that a run can select by, named after the member that was read: `pytest.mark.slow`. */
  | "label";

export type Effect =
  /**
   * Starts a chain such as `expect(x)`. With `needsMatcher`, a chain that ends in no check is inert, unless it
   * is `worded` and a text follows the subject.
   */
  | { is: "subject"; at: Argument; needsMatcher?: boolean; worded?: boolean; soft?: boolean; pending?: Pending }
  | { is: "negate" }
  /** `.resolves` and `.rejects`. */
  | { is: "settle"; rejects?: boolean; pending?: Pending }
  | CheckEffect
  /**
   * Builds a value that stands for a claim: `Equal(1)`, `expect.any(T)`, `approx(1)`. `anything` pins nothing, and
   * `matches` is the opposite of the matcher that it is given: `Not(BeNil())`.
   */
  | {
      is: "matcher";
      claim: Claim | "anything";
      expected?: Argument;
      negated?: boolean;
      tolerance?: Argument;
      pattern?: Pattern;
    }
  /** Fails the test where it stands. A `soft` failure is recorded, not thrown, so no handler swallows it. */
  | { is: "fail"; soft?: boolean; continues?: boolean }
  /** Written like a check, but cannot fail: a misspelt mock assertion. */
  | { is: "inert"; reason: InertReason }
  /** Prints or formats, and nothing more. What a logger prints is `aside`: it is not what a function is there for. */
  | { is: "log"; aside?: boolean }
  /** Skips the running test. With `when`, only if that argument is given and holds (or, with `unless`, does not). */
  | { is: "skip"; when?: Argument; unless?: boolean; reason?: Argument }
  /** `t.plan(n)`, `expect.assertions(n)`. */
  | { is: "plan" }
  /** A function that must be called for the test to pass, and fails it when given an error: `done`. */
  | { is: "done" }
  /**
   * Declares a test, suite or hook. Title, options (`skip`, `only`, `todo`) and body are found among the arguments by
   * their kind. Inside a running test, a test is a subtest, and a `skip` mark with no body skips the running test.
   * `context` is the API of the body's first parameter and of its `this`. A suite with `hooks` takes them as members
   * of its options, and that is their API. `parameter` is the API of what a suite's function is given.
   */
  | {
      is: "declare";
      what: "test" | "suite" | "before" | "after";
      context?: string;
      mark?: Mark;
      runner?: string;
      hooks?: string;
      parameter?: string;
    }
  | MarkEffect
  /** Runs the functions it is given as part of the test: `t.Run`, `waitFor`; or `later`, as cleanup. */
  | { is: "run"; context?: string; later?: boolean; polls?: boolean; ignoresAnswer?: boolean }
  /** The rest of the subtest runs only after the function that started it has returned: `t.Parallel()`. */
  | { is: "postpone" }
  /** Runs tests that are judged on their own: `suite.Run`, `RunSpecs`. The caller lacks no check. */
  | { is: "delegate" }
  /** Failures in the function or `with` block are held in the result, and lost unless that is looked at. */
  | { is: "capture"; catches?: Argument }
  /** Go's `recover`: in a deferred function, it swallows the enclosing function's panics. */
  | { is: "recover" }
  /** `new Promise(executor)`: reaching `resolve` ends the wait, and `reject` fails it. With no executor, it gives all three. */
  | { is: "promise" }
  /** A promise method. `handler` is the index of its rejection handler. */
  | { is: "then"; handler?: number }
  /**
   * A pure function, as the operator it amounts to. A method's receiver is the first operand. With `each`, it calls a
   * function for each item, and waiting for its result does not wait for those calls. With `races`, the first operand to
   * end is enough.
   */
  | { is: "operator"; op: OperatorName; negated?: boolean; swapped?: boolean; each?: boolean; races?: boolean }
  /** A method that stores its arguments in its receiver: `push`, `append`, `insert`. */
  | { is: "store" }
  /** A known value: `http.StatusOK`. */
  | { is: "constant"; value: string | number | boolean }
  | ({ is: "double" } & Behaviour)
  /**
   * Replaces `key` of `object` with a double, or with `replacement`. Where no key is passed, `object` is a dotted path.
   * A `spy` calls the real thing until it is given an answer.
   */
  | ({ is: "patch"; object: Argument; key?: Argument; replacement?: Argument; spy?: boolean } & Behaviour)
  /** `vi.mock(specifier, factory?)`; with `undo`, `vi.unmock`. */
  | { is: "mock-module"; undo?: boolean }
  /** The real module, whatever is mocked: `vi.importActual(specifier)`. */
  | { is: "import-actual" }
  /** On a double: sets what it returns, or the function that it runs. As a `read` member, assigning to it does. */
  | { is: "answer"; implementation?: boolean; real?: boolean }
  /** On a double: the record of its calls, such as `called`, `call_count` or `mock.calls`. */
  | { is: "calls"; withArguments?: boolean }
  /**
   * On a double: expects a call, with the arguments from index `pins` on. A `strict` one is verified without being
   * asked (gomock, mockall). A later `expectation` in the same chain adds to it. With `none`,
   * or zero `times`, it refuses every call but those expected later.
   */
  | { is: "expectation"; pins?: number; strict?: boolean; none?: boolean; times?: Argument }
  /** Reads the environment variable that `name` names. With no `name`, this is the environment itself. */
  | { is: "environment"; name?: Argument }
  /** True when the run has this command-line option (`-short`), or the one its first argument names. */
  | { is: "option"; option?: string }
  | { is: "sleep" }
  | { is: "fake-timers" }
  /** Binds or connects to the port, address or URL at `address`. */
  | { is: "network"; address: Argument }
  /** Starts a process, which may be the repository's own program. */
  | { is: "spawn" };

/** The arguments that say what a new double does when it is called. */
export interface Behaviour {
  /** Its canned result. */
  answer?: Argument;
  /** A function that it runs. */
  implementation?: Argument;
  /** The real thing that it calls. */
  wraps?: Argument;
}

/** Adds a mark to the chain, for a later `declare` or for use as a decorator. */
interface MarkEffect {
  is: "mark";
  mark: Mark;
  reason?: Argument;
  table?: Argument;
  /** The names of the parameters that take the table's columns. */
  names?: Argument;
  /** If this is given, the columns go to fixtures and not to the test. */
  indirect?: Argument;
  /** For `xfail`: the condition under which it holds, and whether the test is run at all. */
  when?: Argument;
  runs?: Argument;
}

/** The check settles later, so it is lost unless awaited. `unless` lists runners that await it by themselves. */
export interface Pending {
  unless?: string[];
}

export interface CheckEffect {
  is: "check";
  claim: Claim;
  /** By default the chain's subject, or the double whose member this is. */
  subject?: Argument;
  expected?: Argument;
  /** Stands for the expected argument: `toBeTrue`, chai's `.true`. */
  value?: string | number | boolean;
  tolerance?: Argument;
  /** The tolerance counts digits, so a larger one is tighter. */
  digits?: boolean;
  pattern?: Pattern;
  /** Objects are equal only if they are the same object. */
  identity?: boolean;
  /** For `present`: the one value that counts as absent, where the language has two. */
  absent?: "null" | "undefined";
  /** The text that is shown on a failure. */
  message?: Argument;
  /** The name of the mocked method. Only a call with just the arguments that follow it counts. */
  method?: number;
  /** The repository or a plugin defines it, so it may run any code on its subject. */
  custom?: boolean;
  /** The rest of its chain is about the member that it names. */
  descends?: boolean;
  /** It only shows that an element is on the page. */
  shown?: boolean;
  /** It also passes if its subject never existed, so it is a test's claim only if the test has no other. */
  lastResort?: boolean;
  negated?: boolean;
  soft?: boolean;
  pending?: Pending;
  /** With no more positional arguments than this it gives a context manager, and checks nothing until that is entered. */
  managerUpTo?: number;
  /** The handle that it records a failure on, which is all that it does about one. */
  reportsTo?: Argument;
}
