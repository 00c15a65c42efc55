/** A value that a running test held, as far as a test could write it down. */
export type Seen = (
  | Scalar
  /** `items` may be only the first few. A `set` has no order. */
  | { is: "list"; items: Seen[]; length: number; form?: "tuple" | "set" }
  /** Read by key. With `size`, `entries` may be only some. */
  | { is: "map"; entries: [string, Seen][]; size?: number }
  /** Read by field. A `plain` one has no class and no other fields, so a literal can equal it. */
  | { is: "object"; entries: [string, Seen][]; plain?: boolean }
  /** Rust's `Ok` and `Some`. */
  | { is: "ok" | "some"; value: Seen }
  /** A function, a mock, a date, or anything else that has no literal. */
  | { is: "other" }
) & {
  /** Its type, where an assertion has to name it. */
  type?: string;
  /** It is held as any type, so a literal equals it only if that has the same type. */
  boxed?: boolean;
};

export type Scalar =
  /** `isRendered`: it is no text, but is turned into this one to be compared. */
  | { is: "text"; value: string; isRendered?: boolean }
  /** As source text, since JSON would round a large integer. */
  | { is: "number"; value: string }
  | { is: "boolean"; value: boolean }
  /** `value` is the language's word for it: `null`, `undefined`, `None`, `nil`. */
  | { is: "nothing"; value: string }
  /** A member of an enum, with what it holds. */
  | { is: "variant"; value: string }
  /** `value` is the message. */
  | { is: "error"; value: string }
  /** Go's nil error, and Rust's `Ok(())`. */
  | { is: "success"; value?: undefined };

/** An error of a kind that a wrong setup causes, which production code met and caught. */
export interface Caught {
  message: string;
  /** Nothing but the setup can be its cause: a database or a server is not there, or a mock has no answer. */
  isSetup: boolean;
}

/** One step from a value to a part of it. */
export type Step =
  { by: "field" | "key"; name: string } | { by: "index"; name: number } | { by: "ok" | "some"; name?: undefined };

/** One thing to assert about a part of a value. */
export interface Pin {
  path: Step[];
  /**
   * `contains`: the text or the error's message holds `value`. `near`: a number whose last digits may differ between
   * machines. `members`: a list has these items in some order. `has`: it has this one among others. `above` and `below`:
   * `value` is the name of another number.
   */
  claim: "equals" | "contains" | "near" | "length" | "members" | "has" | "above" | "below";
  value: Seen;
}

/** What decides how an assertion is spelt in one place. */
export interface Setting {
  /** The assertion library that the test or its file uses, or else the runner. */
  library: string;
  /** The minor version of the language that the project asks for. */
  minor?: number;
  file: string;
  /** The whole file. */
  source: string;
  /** The test, from its first line to that place. */
  before: string;
  /** How many columns the lines will be indented by. */
  column: number;
  /** One level of indentation. */
  indent: string;
}

/** Statements, with no indentation of their own, and the imports that they need. */
export interface Written {
  lines: string[];
  imports?: string[];
}

export type Influence = "chance" | "date" | "clock" | "machine" | "network";

/** How a language and its libraries spell what `crucible fix` writes. What to write is decided in `core/fix`. */
export interface Writer {
  /** Whether a list of such items may have come out of a hash table, so that a few equal runs do not settle its order. */
  mayShuffle(items: Seen[]): boolean;
  /** Ways to assert all of the pins on a variable, best first. A later one is for when the compiler rejects the earlier. */
  assertions(subject: string, pins: Pin[], setting: Setting): Written[];
  /** Asserts that a condition is true. */
  holds(condition: string, setting: Setting): Written;
  /** Ends the test if a variable holds nothing. Only where reading a field of nothing would end the other tests too. */
  guard?(subject: string, setting: Setting): string[];
  /** For the last name of a call that fails a test and goes on: the one that ends the test. */
  stopping?: Record<string, string>;
  /** The condition that a variable holds a success, and that it holds nothing. `%` stands for its name. */
  conditions?: { success: string; absence: string };
  /** Matches the condition that a variable holds something, or has a member. Its group is the name. */
  presence?: RegExp;
  /** Matches a statement that only gets rid of a variable. Its group is the name. */
  discard: RegExp;
  /** Shortens assertions that take several lines, for a report. */
  abridged?(code: string): string;
  /** A statement that gives a value these names, of which `fresh` are new. */
  binding(names: string[], fresh: string[], value: string, setting: Setting): string;
  /** A name for a result. `callee` is given where the test has several. */
  resultName(callee?: string): string;
  /** The usual name of an error, where a function returns one beside its other results. */
  errorName?: string;
  /** Matches the name of a field that a test can read, but should only if its file does already. */
  privateField?: RegExp;
  /** What shows, in the code that a test runs, that its result may differ elsewhere. The probe notices the rest. */
  ambient: [is: Influence, sign: RegExp, only?: { beside?: RegExp; unless?: RegExp }][];
  /** Matches a call that gives the folder in which the tests run, or one above the test file. */
  ownFolder?: RegExp;
  /** Matches a condition that is not written with an operator. */
  condition?: RegExp;
  /** Matches a statement that is there only to swallow failures. */
  suppressor?: RegExp;
  /** Matches a handler that skips the test where a module is not installed. */
  optionalImport?: RegExp;
  /** Matches a statement that only prints. */
  log: RegExp;
  /** The text that makes a file import something, and where it goes. Undefined if the file has it already. */
  importing(name: string, source: string): { at: number; text: string } | undefined;
  /** What goes before and after an expression to wait for it. Absent if the language has no such thing. */
  awaits?: [before: string, after: string];
  /** Whether any function may be made `async` without a word to its caller. */
  mayBecomeAsync?: boolean;
  /** For the last name of a call that cannot fail: the name that was meant. */
  meant: Record<string, string>;
  /** What takes the place of the comma in a truth check that was given an expected value, where it is a statement. */
  comparison?: string;
  /** Matches a line as far as its marker of focus. Its groups are what stays. */
  focus?: RegExp;
}
