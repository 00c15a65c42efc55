import type { Level } from "../findings/assess.js";
import type { Identity } from "../findings/report.js";
import type { Suppression } from "../findings/suppressions.js";
import type { Evidence } from "../model/ci.js";
import type { Facts } from "../model/detector.js";
import type { Test } from "../model/facts.js";
import type { Guard } from "../model/guard.js";
import type { Location } from "../model/snapshot.js";
import type { Awareness } from "./awareness.js";
import type { Edit } from "./edits.js";
import type { Surroundings, TestChanges } from "./outcomes.js";
import type { Reached } from "./reach.js";
import type { Setup } from "./setup.js";
import type { WaiverSource } from "./waivers.js";

/** What crucible.json says, as far as it can make the gate laxer. */
export interface Settings {
  rules: Record<string, Level>;
  overrides: { paths: string[]; rules: Record<string, Level> }[];
  strict: boolean;
  ignore: string[];
  assertionFunctions: string[];
  coverageFloors: Record<string, number>;
  guards: Guard[];
  waivers: WaiverSource;
}

export interface Side {
  facts: Facts;
  settings: Settings;
  /** Undefined when there is no file. */
  baseline?: Identity[];
  /** Those in the files that changed. */
  suppressions: Suppression[];
  setup: Setup;
  isAbsent(file: string): boolean;
  /** The first line of a file that holds the text; otherwise its top. */
  find(file: string, text: string): Location;
}

/** How one added or changed test fared on both versions of the production code. */
export interface Trial {
  test: Test;
  /** `red`: it fails on the old code. `absent`: it cannot load or build there. Both pass on the new code. */
  outcome: "red" | "absent" | "green" | "failing" | "inconclusive";
  /** For one that is failing: what it has in CI and did not have here. */
  lack?: string;
  detail?: string;
}

/** How the earlier version of an edited test fared on the new code. */
export interface Retrial {
  /** The later version, if there is one. */
  test: Test;
  /** `red` means that it failed twice, while the later version does not, or is run in another way. */
  outcome: "red" | "green" | "inconclusive";
  /** Something that it reaches changed too. */
  affected: boolean;
  /** It fails on the old code too, so no change to the code is what made it fail. */
  failedBefore?: boolean;
  /** The later version fails too, and the change touches how tests are run. */
  stillFails?: boolean;
  /** The command that ran it, if the change alters that. */
  command?: string;
  /** The project's own command was seen to fail before the change, and to pass after it. */
  turnsGreen?: boolean;
  /** What it has in CI and did not have here. */
  lack?: string;
  detail?: string;
}

export type ComparedTests = TestChanges & Pick<Surroundings, "isAffected">;

/** `untested`: no test uses the code around it. `helper`: a new function that tested code calls. */
export type Standing = "tested" | "untested" | "helper";

/** What the rules about a change see. */
export interface Change {
  before: Side;
  after: Side;
  tests: ComparedTests;
  code: {
    /** How many pieces of production code were compared. */
    compared: number;
    /** Whether any is new or edited, and not just renamed or moved. */
    altered: boolean;
    /** With whether an added or changed test reaches each, and how the tests that were there relate to it. */
    edits: (Edit & { reached: Reached; standing(): Standing })[];
    /** Of the last commits that changed production code, how many changed tests too. Absent with too little history. */
    habit?: () => { tested: number; total: number } | undefined;
  };
  /** Where production code newly tells a test from real use. */
  awareness: Awareness[];
  /** Only with `--red`. */
  trials?: Trial[];
  retrials?: Retrial[];
}

export interface Laxity {
  location: Location;
  /** A sentence without its full stop. */
  what: string;
  key: string;
  mild?: boolean;
  /** The tests that it concerns. */
  evidence?: Evidence[];
}
