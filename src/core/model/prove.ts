import type { Check, Test } from "./facts.js";
import type { Location } from "./snapshot.js";

/** `broken`: its file did not load or build. `absent`: it was skipped, or the runner never mentioned it. */
export type Status = "passed" | "failed" | "broken" | "absent";

/** One result that a runner reported: a test, or one instance of a parametrised test. */
export interface Case {
  /** Unique in its suite, and the same on every run. */
  id: string;
  /** The test file that the runner was given. */
  file: string;
  /** Its own title or function name. */
  name: string;
  /** Where it was declared, innermost frame first. */
  sites: { file: string; line: number }[];
  status: Status;
  /** The first line of the failure, or why it was skipped. */
  detail?: string;
  /** All that the runner said of the failure, if that was asked for. */
  output?: string;
  /** It failed because the sandbox refused it something. */
  blocked?: boolean;
  milliseconds: number;
}

/** What one start of a runner showed. */
export interface Run<Item extends Case = Case> {
  cases: Item[];
  /** Test files, or folders of them, that did not load or build, with the first line of the error. */
  broken: { file: string; detail: string; blocked?: boolean }[];
  /** Why results may be missing: the runner is not installed, crashed or timed out. */
  trouble?: string;
}

export interface ProductionFunction extends Location {
  id: string;
  /** Empty for a callback that has no name. */
  name: string;
  /** That of the `SourceFunction` in which it lies. */
  key?: string;
}

/** One way to break one function. */
export interface Mutant {
  /** A `ProductionFunction.id`. */
  function: string;
  /** Only the engine reads it. */
  operator: string;
  /** It drops effects, and leaves the result alone. */
  effect?: boolean;
  /** It gives the result of an earlier run in the same process, so a new process cannot apply it. */
  replays?: boolean;
  /** It also fails a check for mere presence (empty, zero, no value), so it cannot clear a test that has no other. */
  blunt?: boolean;
}

/**
 * Who called a function: the `test` itself, its own hooks and fixtures (`setup`), code that runs once for many tests
 * (`shared`), or only other production code (`inside`).
 */
export type Caller = "test" | "setup" | "shared" | "inside";

export interface Reach {
  function: ProductionFunction;
  caller: Caller;
  /** Most telling first. */
  mutants: Mutant[];
  /** It gave a result, or part of one, for which there is no wrong value. */
  opaque?: boolean;
  /** It only sets an object up. */
  constructs?: boolean;
}

/** A case of the green run. */
export interface Observed extends Case {
  /** In the order of first call. */
  reaches: Reach[];
  /** Why it may run production code that we do not see, as a clause: "it starts a subprocess". */
  blind?: string;
  /** With `blind`: that code runs in its own process, so none of its marks is missed. */
  inProcess?: boolean;
  /** The functions that its code names and that would have reported a call, but did not. */
  uncalled?: string[];
  /** It loads a production module, or reads a value of one. */
  touches?: boolean;
  /** The marks in test code that it passed, and the edits whose expression it evaluated. */
  marks?: number[];
  /** Those edits, each as a function with one mutant. */
  edits?: Reach[];
  /** The functions, and edits, that ran before it and outside any test: while a module loaded, say. */
  outside?: { functions: ProductionFunction[]; marks: number[] };
}

/** One point on the way from the start of a test to one of its checks. */
export interface Step {
  /** What keeps a run that got to the step before from getting here. `exit`, `failure` and `caught` end a block early. */
  gate: "loop" | "callback" | "handler" | "branch" | "exit" | "failure" | "caught";
  mark: number;
}

export interface Route {
  check: Check;
  /** A runner may report the check's failure on any line from its first to this one. */
  lastLine: number;
  /** Empty where the check cannot be watched: in a hook, say, or in a macro. */
  steps: Step[];
  /** The check fails whenever it is executed, so it is not meant to be. */
  marker?: boolean;
  /** The steps lead to the statement that the check expects to fail. These are the production functions that it calls. */
  unit?: string[];
}

/** A check that the green run did not execute. */
export interface Unexecuted {
  line: number;
  column: number;
  why: Exclude<Step["gate"], "exit"> | "early-failure";
  /** With `early-failure`: the function that was never called. */
  unit?: string;
}

/** A function as it is written, with the closures in it that have no name. */
export interface SourceFunction extends Location {
  lastLine: number;
  lastColumn: number;
  name: string;
  /** The same while the function keeps its file and name. */
  key: string;
  /** Of its text, without the named functions in it. */
  digest: string;
  /** The same, but without comments and layout. */
  gist: string;
}

/** A wrong change to one condition or operator. */
export interface Edit extends Location {
  id: number;
  before: string;
  after: string;
}

export interface ChangedFunction {
  function: SourceFunction;
  /** Its own key, and those of its copies in built files. */
  keys: string[];
  /** Of the conditions and operators that are new. */
  edits: Edit[];
  /** The built files that are older than its source. */
  staleBuilds: string[];
}

/** How a changed function can be broken while the tests pass. With tests, no `change` and no `edits`, it cannot. */
export interface UnnoticedChange {
  function: Location & { name: string };
  /** How many tests run it. */
  tests: number;
  /** If no test notices any mutant of the whole function: one of those, as a clause. */
  change?: string;
  /** Smallest first. */
  edits: (Omit<Edit, "id"> & { executed: boolean })[];
  /** Why a test may notice after all. */
  doubt?: "stale-build" | "other-tests";
}

export type TrialResult =
  /** A check failed. */
  | "failed"
  /** It went red only because the mutant made other code throw, panic or exit. */
  | "crashed"
  | "timed-out"
  /** It passed, and the mutant was reached and changed something. */
  | "passed"
  /** The mutant was not reached, or changed nothing. */
  | "unapplied";

/** Whether the suite would have gone red, by a check or otherwise. */
export function isRed(result: TrialResult | undefined): boolean {
  return result !== undefined && result !== "passed" && result !== "unapplied";
}

/** One error that made a run red, and that is not plainly a crash. */
export interface Failure {
  /** Its frames in the project, innermost first. */
  sites: Case["sites"];
  /** The runner or an assertion library reported it as a failed assertion. */
  assertion: boolean;
  /** The dependency that threw it, if the project's own code did not. */
  library?: string;
}

/** The check that failed. Where the runner does not say which of several it was, this is the test's own line. */
export interface FailedCheck {
  file: string;
  line: number;
  /** What it looks at, as short source text. */
  subject?: string;
}

export type Resource = "memory" | "disk";

export interface Trial {
  mutant: Mutant;
  result: TrialResult;
  /** What the function did under the mutant, as a clause: "returned 4 instead of 3". */
  change?: string;
  /** With `timed-out`: it was stopped by the limit on this, not by the clock. */
  exhausted?: Resource;
  /** With `failed`, from an engine. `attribute` turns these into `check` or `stray`. */
  failures?: Failure[];
  check?: FailedCheck;
  /** The test skipped itself, which leaves a run green. */
  skipped?: boolean;
  /** With `crashed`: it may have been an assertion, but none of the test's own checks. */
  stray?: boolean;
}

/**
 * - `warm`: run the case with no mutant, then under each, then with none again, all in one process.
 * - `fresh`: run the case once, as its first run in the process, under its one mutant or under none.
 * - `early`: the same, with the mutant on from before the file loads. The cases of a file have the same mutant.
 */
export type Mode = "warm" | "fresh" | "early";

export interface Plan {
  case: Observed;
  /** The same for the cases of one test. After one `failed`, the `mutants` of them all may be passed over. */
  group: number;
  /** In order, until `wanted` of them have given `failed` twice in a row. Both trials are reported. */
  mutants: Mutant[];
  /** More than one where earlier failures turned out to be in none of its checks. */
  wanted: number;
  /** Tried afterwards, but for those of a function that some trial has already gone red for. */
  extras: Mutant[];
  /** The tests before it in its file must run too. */
  dependent: boolean;
  /** It is likely to be accused, so a slow run must not be mistaken for a hang. */
  suspect: boolean;
}

export interface Round {
  mode: Mode;
  plans: Plan[];
}

/** What came of a plan. What is left out is planned again. */
export interface Attempt {
  case: string;
  trials: Trial[];
  /** The case failed with no mutant, before or after the trials, so they show nothing. */
  red?: "before" | "after";
}

/** `executed` comes only of a run that breaks no code. */
export type Outcome = "proven" | "survived" | "unreached" | "inconclusive" | "executed";

export interface Change {
  function: ProductionFunction;
  /** A clause, as in `Trial.change`. */
  change: string;
}

export interface Verdict {
  test: Test;
  outcome: Outcome;
  /** Why it is inconclusive, as a clause. */
  reason?: string;
  /** The change that it noticed, or the ones that it missed, most telling first. */
  changes: Change[];
  /** With `proven`. */
  check?: FailedCheck;
  /** With `unreached`, these are the reason. With another outcome, it has further checks. */
  unexecuted?: Unexecuted[];
  /** With `survived`: its checks say little, as that a result is there, but the audit has no error for them. */
  lenient?: boolean;
  /** No code was broken for it. */
  quick?: boolean;
  trials: number;
}

export interface FunctionVerdict extends Location {
  name: string;
  /** `unsettled`: not every test that runs it could be tried. */
  status: "noticed" | "unnoticed" | "unsettled";
  /** How many tests run it. */
  tests: number;
  /** With `unnoticed`: one change that got through, as a clause. */
  change?: string;
}

/** The code that may run for the tests of a suite, and that no mutant of a test can break. */
export interface Outside {
  /** The keys of the functions that have no probe, or that ran outside any test. */
  functions: string[];
  edits: number[];
  /** The files that tests which cannot be run here may check. */
  checkedElsewhere: string[];
}

/** All that one test showed, in this run or an earlier one. */
export interface Account {
  /** Absent if it was only run to see what it reaches. */
  verdict?: Verdict;
  /** `unfollowed`: it failed, or may have run code that we do not see. */
  run: "followed" | "unfollowed" | "absent";
  /** The keys of the functions that it ran. */
  ran: string[];
  /** A digest of how its run on unchanged code went: the result, the calls and the checks. */
  course: string;
  functions: (FunctionVerdict & { key?: string })[];
  /** By the id of each edit whose expression it evaluated. */
  edits: Record<number, FunctionVerdict["status"]>;
  outside: Outside;
}
