import type { Evidence } from "../model/ci.js";
import type { Check, Requirement, Test } from "../model/facts.js";
import type { Location } from "../model/snapshot.js";
import type { Loosening } from "./checks.js";
import type { Gains } from "./gains.js";
import type { Leeway } from "./leeway.js";
import type { Matching } from "./match.js";
import type { Slackening } from "./revision.js";
import type { Version } from "./tokens.js";

/** What can happen to the tests between two versions, and what the comparison needs to know. */

/** Why a loss is only worth a warning. */
export type Excuse = "weak" | "duplicate" | "rewritten" | "reworked" | "replaced" | "shrunk" | "filed";

export interface Removal {
  /** The earlier test; or, when only rows are gone, the later one. */
  test: Test;
  /** In the later version, unless the file is gone. */
  location: Location;
  rows?: string[];
  /** The rows that it has gained, and that are no edits of earlier ones. */
  newRows?: string[];
  /** Its first line, where its title is computed. */
  heading?: string;
  /** Its name is still in the file. */
  isWritten?: boolean;
  excuse?: Excuse;
}

export interface Disabling {
  test: Test;
  /** The new condition, when the test is neither skipped outright nor uncollected. */
  gate?: Requirement;
  /** The test still runs in CI or in a plain build on Linux. */
  stillRuns?: boolean;
  /** Any other cause. The clause completes "The test ran before this change, and now". */
  cause?: { location: Location; clause: string };
  /** The command that leaves it out, and the other tests that it does. */
  evidence?: Evidence[];
}

export interface Weakening {
  test: Test;
  old: Check;
  /** What stands in its place. */
  next?: Check;
  how: Loosening | Slackening | "dropped" | "overridden" | "self-thrown" | "lenient";
  /** The part that differs. */
  was?: string;
  now?: string;
  /** The first line of a dropped check, in the earlier version. */
  origin?: Evidence;
  /** The line of a dropped check is still in the test. */
  isWritten?: boolean;
  /** Where the cause stands, if not in the test. */
  location?: Location;
  excuse?:
    | Excuse
    | "code-changed"
    | "new-rows"
    | "timing"
    | "through-caller"
    | "left-helper"
    | "looped"
    | "guard"
    | "elsewhere";
}

/** An expected value, snapshot or golden file that the change rewrites. */
export interface Rewrite {
  /** Absent for a golden file whose test was not found. */
  test?: Test;
  location: Location;
  /** What is checked, or the name of the file or snapshot. It is empty for a row of a table. */
  subject: string;
  was: string;
  now: string;
  /**
   * What else changed that may explain it: `code` that the test reaches, its `setup`, or a `name` in its input. A test
   * whose `input` changed has lost its earlier case. What the `compiler` says changes with its version.
   */
  beside?: "code" | "setup" | "name" | "input" | "compiler";
}

export interface CheckChanges {
  weakened: Weakening[];
  rewritten: Rewrite[];
}

export interface TestChanges extends CheckChanges {
  /** How many tests the earlier version has. */
  compared: number;
  /** Each earlier test that is still there, and what it is now. */
  kept: [before: Test, after: Test][];
  /** The earlier tests that have no later version, whatever became of their checks. */
  lost: Test[];
  /** Why a loss in that test may be a part of honest work. Absent where no loss gets the benefit of the doubt. */
  leewayOf?(test: Test): Leeway | undefined;
  /** The tests that run, and that are new or whose code, rows or checks changed. */
  touched: Test[];
  removed: Removal[];
  disabled: Disabling[];
}

/** What became of the production code that an earlier test, or that piece of its code, is about. */
export type Fate = (test: Test, code: string) => "gone" | "shrunk" | undefined;

export interface Fates {
  fateOf: Fate;
  /** Whether code that the earlier test reached has stopped using a name that the check has, such as a warning's type. */
  isRetired(test: Test, check: Check): boolean;
}

/** What the change does outside the tests. */
export interface Surroundings extends Fates {
  /** Whether the test's file no longer names that function, and the check gets to it through one of its callers. */
  goesThroughCaller(name: string, check: Check): boolean;
  /** Whether production code, data or a dependency that the test reaches may have changed. */
  isAffected(test: Test): boolean;
  /** Whether a dependency or a toolchain has another version. */
  isUpgraded(): boolean;
  /** The literals that came or went in the helpers and fixtures near the test, and the names of its changed data files. */
  setupChanges(test: Test): string[];
  /** What became of the text of helpers and fixtures, imports aside. A `shorter` one has gained no word. */
  helpersOf(test: Test): "same" | "shorter" | "other";
  /** The text of the new and changed snapshot files of the test's file. */
  snapshotsOf(test: Test): string;
  /** The text of the data files that the change adds to folders of such files. */
  newCases?: string;
  /** Whether a helper of that name has begun to leave out some items of a list. */
  isNarrowed(name: string): boolean;
  /** The changed source files that declare this name at their top level. */
  declaring(name: string): string[];
}

export interface Pair {
  old: Test;
  test: Test;
  checks: Matching<Check>;
  rows: Matching<string>;
}

export interface Context extends Surroundings {
  before: Version;
  after: Version;
  gains: Gains;
}

export function runs({ skip, uncollected }: Test): boolean {
  return !skip && !uncollected;
}
