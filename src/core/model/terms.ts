import type { Location } from "./snapshot.js";
import type { Constant } from "./tree.js";

/** What a test computes and demands, whatever its spelling. It is written only for `gate` and `prove`. */

/** A value, with the test's variables, constants, fixtures and helpers resolved. */
export interface Term {
  /**
   * `data` is a list, map or struct. A `choice` is one of its parts, such as a column of a table. The first part of a
   * `member` is its object, and of a `call` its callee. An `opaque` value has the literals of its text as parts.
   */
  is: "constant" | "data" | "choice" | "matcher" | "name" | "member" | "call" | "operator" | "opaque";
  /** Of the member, operator, type or matcher's claim. */
  name: string;
  value?: Constant;
  parts: Term[];
  /** Its field or keyword in the term that holds it. */
  key?: string;
  /** Production code has a part in it. */
  production?: true;
}

/** A condition that must be met for a check, or a test, to run. */
export interface Proviso {
  condition: Term;
  holds: boolean;
  /** The other path has checks of its own. */
  checked?: boolean;
}

/** What a value is computed from. */
export interface Lineage {
  /** Of the production functions and classes, and the members, on the way to it, nearest first. */
  names: string[];
  /** One of its sources is a constant, a class or a function that the project declares. */
  declared: boolean;
}

export interface CheckTerms {
  /** Of what it looks at, and of what it compares that with. There is only one if they are the same value. */
  lineages: Lineage[];
  subject: Term;
  expected?: Term;
  /** The pattern that an exception's message must match. */
  message?: Term;
  /** How many answers are each enough, as in `a == 1 or a == 2` and `a in (1, 2)`. */
  answers: number;
  /** How many conditions of any kind are each enough, as in `not error or error.code == 4`. */
  waysToPass: number;
  provisos: Proviso[];
  /** It stands in a block that must throw, so its failure is what the test wants. */
  inverted?: boolean;
  /** It stands in a fake or a callback, which other code calls. */
  calledBack?: boolean;
  /** The fields of the result that the test writes before it checks them. */
  overwritten: string[];
}

/** Any way in which the test, or a part of it, may not run or may fail unnoticed. */
export interface Escape {
  location: Location;
  /** `throws` is Rust's `#[should_panic]`. */
  form: "skip" | "xfail" | "throws";
  provisos: Proviso[];
}

export interface TestTerms {
  escapes: Escape[];
  /** The calls that change an object which a check then looks at. */
  acts: Term[];
  /** What it replaces in the production files that it calls. */
  patches: string[];
}
