import type { Grounds } from "./grounds.js";
import type { Claim } from "./library.js";
import type { Reason } from "./reasons.js";
import type { LanguageId, Location, Unknown } from "./snapshot.js";
import type { CheckTerms, TestTerms } from "./terms.js";

/** What the core found out about tests. Plain data: rules see this and never syntax. */

/** What a check is worth. */
export type Strength =
  /** It can fail on a wrong value. */
  | "real"
  /** It only shows that something ran: a success status, a file that exists, a length above zero, no throw. */
  | "ran"
  /** It only shows that a double was called. */
  | "called"
  /** It only shows that a value with more content is present, truthy, of some type, or Ok. */
  | "hollow"
  /** It is true by construction. */
  | "tautology"
  /** No production code decides it: it reads a double, or a copy in the test file. */
  | "mocked"
  /** It is written, but cannot fail the test. */
  | "inert";

export interface Check {
  /** In the test's own file: the check itself, or the call of the helper that holds it. */
  location: Location;
  claim: Claim;
  negated: boolean;
  strength: Strength;
  /** What it looks at, as short source text. */
  subject: string;
  /** What it compares with, as short source text. */
  expected?: string;
  /** How far off a value may be. Larger is looser. */
  tolerance?: number;
  /** Why it is worth less, for any strength but `real`. */
  reason?: Reason;
  /** The library API whose spelling it uses. */
  library: string;
  /** The outermost helper through which it runs. */
  helper?: string;
  /** It fails whenever it is executed: it marks a place that must not be reached. */
  marker?: boolean;
  /** It sits under a condition on the result, and the other path passes unchecked. */
  conditional: boolean;
  /** The condition is that production code calls the callback which holds it. */
  inCallback?: boolean;
  /** Only for `gate` and `prove`. */
  terms?: CheckTerms;
}

export interface Double {
  location: Location;
  /** What is replaced, as written. */
  name: string;
  /** The repository's own production file that is replaced, if it is one. */
  replaces?: string;
}

export interface Skip {
  /** `ignored` is Rust's `#[ignore]`, which a run can ask for. `override` empties an inherited test. */
  form: "skip" | "todo" | "xfail" | "empty-table" | "commented-out" | "ignored" | "override";
  location: Location;
  /** From an argument or an adjacent comment. It is empty when one is given that is only known at run time. */
  reason?: string;
  /** For a test in a comment: it calls a name that its file does not know, so it may be left over from removed code. */
  leftover?: boolean;
}

export interface Uncollected {
  /** A clause: "no `mod` declares this file". */
  why: string;
  /** A sentence. */
  fix: string;
  /** Nothing need be lost: it may be left out on purpose, to be started by hand, or a copy of it does run. */
  harmless?: boolean;
}

/** A condition on how the runner is started. */
export type Condition =
  /** Set and not empty; or, with `equals`, set to just that. */
  | { is: "environment"; name: string; equals?: string }
  /** A Go build tag. */
  | { is: "tag"; name: string }
  /** A feature of the test's own Cargo package. */
  | { is: "feature"; name: string }
  /** A command-line option of the runner, such as `-short` or `--runslow`. */
  | { is: "option"; name: string }
  | { is: "not"; of: Condition }
  | { is: "all" | "any"; of: Condition[] }
  /** Anything else: the platform, a version, a service that answers. It may hold. */
  | { is: "unknown" };

export interface Requirement {
  runsIf: Condition;
  location: Location;
  /** Its `unknown` parts hold in every usual build on Linux. */
  usual?: boolean;
}

/** One runner configuration that collects a test file. */
export interface Placement {
  runner: string;
  /** The folder of the package, module or crate that the runner is started in; "" is the root. */
  directory: string;
  config?: string;
  /** A vitest, jest or Playwright project, or the Cargo package's name. */
  project?: string;
  /** Cargo's target. */
  target?: { kind: "lib" | "bin" | "test" | "example" | "bench"; name: string };
}

/** How a test is filed, by its folders, file name, suite and markers. */
export type Tier = "unit" | "integration" | "e2e" | "unfiled";

/** A production function or value that the test uses. */
export interface Target {
  /** Where it was imported from, which may be a barrel or a package folder. */
  file: string;
  name: string;
}

export interface Test {
  /** Its own title or function name, without its suite. */
  name: string;
  suite: string[];
  location: Location;
  /** First and last line, decorators included. */
  startLine: number;
  endLine: number;
  language: LanguageId;
  runner?: string;
  /** For a test with no real check: the assertion library that its file uses most, whose spelling a fix should have. */
  library?: string;
  tier: Tier;
  /** Marker names that a run can select by. */
  labels: string[];
  checks: Check[];
  doubles: Double[];
  targets: Target[];
  /** What it hands a result to that we cannot read. */
  unknown: Unknown[];
  /** What a run must meet for the test to be part of it. Custom detectors know the field by this name. */
  gates: Requirement[];
  skip?: Skip;
  focus?: Location;
  uncollected?: Uncollected;
  /** It holds no statement. */
  empty: boolean;
  /** It only starts tests that are judged on their own. */
  delegates: boolean;
  /** For a test with no real check: why that is an error, or only a warning. */
  grounds?: Grounds;
  /** A fixed real sleep between the action and a check. */
  sleep?: Location;
  /** A fixed port, or a real network address. */
  resource?: { location: Location; address: string };
  /** Module-level state that a check reads, which another test writes and nothing resets. */
  sharedState?: { location: Location; name: string; writer: string };
  /** Digest of its body, whatever the layout, comments and positions. */
  bodyDigest: string;
  /** Digest of what else decides its inputs: suite, hooks, decorators, parameters. */
  setupDigest: string;
  /** For each row of its tables: a digest that layout does not change, a space, and the row as short source text. */
  rows: string[];
  /** It runs once for each row of a table that we could not count. */
  uncountedRows: boolean;
  /** How many results its runner reports for it, as far as its tables and subtests can be counted. */
  cases: number;
  /** Only for `gate` and `prove`. */
  terms?: TestTerms;
}

export interface TestFile {
  path: string;
  language: LanguageId;
  tests: Test[];
  placements: Placement[];
  configs: string[];
  /** Why nothing could be read. */
  unreadable?: string;
  unknown: Unknown[];
  /** Each comment that mentions `crucible-ignore`. */
  directives: { line: number; endLine: number; text: string }[];
  /** The repository's files and packages that it, or the helpers it uses, imports. */
  imports: string[];
}

/** What is kept in view of a test file whose tests are not judged one by one. */
export interface FileSummary extends Pick<TestFile, "path" | "language" | "configs" | "imports"> {
  tests: number;
  checks: number;
  /** The tests that are neither skipped nor uncollected. */
  running: number;
  /** Those of them that replace production code. */
  mocked: number;
  /** How many results its runners report, as far as they can be counted. */
  results: number;
  /** The tables that could not be counted, or 1 if the file is unreadable. */
  uncounted: number;
  /** The environment variables that its tests' conditions ask about. */
  variables: string[];
}

/** A test file that was not examined, though nothing in crucible.json ignores it. */
export interface PassedOver {
  file: string;
  /** The folder whose name set it aside, or else its own. */
  folder: string;
  reason: "other-project" | "generated" | "not-run" | "unreadable" | "not-fetched" | "link";
}
