import type { Attempt, Caller, Case, Mode, Mutant, Trial } from "../../core/model/prove.js";

/** Crucible writes orders to a file, and the agent in the user's runner appends what happens to a journal. */
export const ORDERS_VARIABLE = "CRUCIBLE_ORDERS";

export interface Order {
  group: number;
  mutants: Mutant[];
  extras: Mutant[];
  wanted: number;
  dependent: boolean;
  /** Under a mutant, after how many milliseconds the runner itself should give the test up, where it can be told. */
  timeout: number;
}

export interface FileOrders {
  /** First and last lines of the tests to run. Absent: all. */
  ranges?: [number, number][];
  /** By case id. */
  plans: Record<string, Order>;
}

export interface Orders {
  origin: string;
  root: string;
  journal: string;
  workers: number;
  /** `plain` and `observe` run each case once with no mutant. */
  mode: "plain" | "observe" | Mode;
  files: Record<string, FileOrders>;
  /** Cases that have hung or killed the process. */
  avoid: string[];
  /** For an agent that instruments files as they load. */
  production?: string[];
  /** For such an agent: the line and the id of each mark, by test file. */
  marks?: Record<string, [line: number, id: number, form: string][]>;
}

export interface Sighting {
  /** See `functionId`. */
  id: string;
  caller: Caller;
  mutants: Omit<Mutant, "function">[];
  opaque?: boolean;
}

export interface SeenCase extends Case {
  sightings?: Sighting[];
  spawns?: boolean;
  touches?: boolean;
  marks?: number[];
  /** The ids of the functions and marks that ran outside any test, since the last case. */
  outside?: (string | number)[];
}

/** In the environment of a process that a test starts: its `ChildOrders`, as JSON. */
export const CHILD_VARIABLE = "CRUCIBLE_CHILD";

export interface ChildOrders {
  /** The file to which it adds a `ChildReport`, as it exits. */
  report: string;
  /** Without one, it observes. */
  mutant?: Mutant;
}

export interface ChildReport {
  /** It loaded production code. */
  touches?: boolean;
  sightings?: Sighting[];
  marks?: number[];
  change?: string;
  /** An error that nothing caught ended it. */
  crashed?: boolean;
}

export type Entry =
  /** A run of a case begins. In a plain or observing run, `case` comes whole. */
  | { is: "start"; id: string; case?: Omit<Case, "status" | "milliseconds">; mutant?: Mutant }
  /** A run has ended, with nothing to tell. */
  | { is: "stop"; id: string }
  /** `errors`: the whole messages of a failure and of its causes. */
  | { is: "case"; id: string; case: SeenCase; errors?: string }
  | { is: "trial"; id: string; trial: Trial }
  | { is: "end"; id: string; red?: Attempt["red"] }
  | { is: "broken"; file: string; detail: string; errors?: string };

/** `c`onstructor, `g`enerator, `r`eturns a value. The Python agent writes the same form. */
export function functionId(traits: string, line: number, column: number, name: string, file: string): string {
  return [traits, line, column, name.replaceAll("|", ""), file].join("|");
}

export function traitsOf(id: string): string {
  return id.slice(0, id.indexOf("|"));
}

/** What stands in a mutant that makes an edit, where another names its function. */
export function editId(edit: number): string {
  return `|${edit}`;
}

/** Undefined for the id of a function. */
export function editIn(id: string): number | undefined {
  return /^\|\d+$/.test(id) ? Number(id.slice(1)) : undefined;
}
