/** The spellings, in one language, by which a change gives a shortcut away. All match source text without comments. */
export interface Telltales {
  /** Code asks whether it runs under a test if it matches every pattern of one entry. */
  probes: RegExp[][];
  /** Matches code that reads a variable of the environment, or a global one. */
  readsSetting: RegExp;
  /** Matches the end of the text before a declaration that test builds leave out. */
  notUnderTest?: RegExp;
  /** Matches a call that ends the process with a success status. */
  endsRun: RegExp;
  /** The methods by which a type defines its equality, each with the answer that means "equal". */
  equality: Record<string, boolean>;
  /** Matches the name of a library function or method that compares two values, or looks one up in the other. */
  compares: RegExp;
  settings: LaxSetting[];
  /** Each matches one word about a run: `program option`, as `optionName` spells that, or `VARIABLE=value`. */
  options: [RegExp, Effect][];
  /** The options that let a test fail where it would pass without them, each with what it finds. */
  detectors?: Record<string, string>;
}

/** What a setting does to a run of the tests. */
export type Effect =
  "passes-empty" | "updates-snapshots" | "rewrites-outcome" | "ignores-errors" | "selects" | "retries";

/** A setting or hook with which failing tests can pass. */
export interface LaxSetting {
  /** The files in which it counts; otherwise `tests` for any test code, or `setup` for code that the runner loads first. */
  in: RegExp | "tests" | "setup";
  /** Global. */
  pattern: RegExp;
  /** Global. It counts only inside what this matches. */
  within?: RegExp;
  /** It counts only in a file that also matches this. */
  beside?: RegExp;
  effect: Effect;
}
