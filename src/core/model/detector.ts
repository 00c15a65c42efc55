import type { CiFacts } from "./ci.js";
import type { CoverageFacts } from "./coverage.js";
import type { AgentEvent } from "./events.js";
import type { FileSummary, PassedOver, Test, TestFile } from "./facts.js";
import type { ProductFacts } from "./product.js";
import type { LanguageId, Location } from "./snapshot.js";

/** Everything that is known about one snapshot. */
export interface Facts {
  files: TestFile[];
  tests: Test[];
  passedOver?: PassedOver[];
  /** In the audit of a change: the test files that it leaves alone. They are not among `files`. */
  untouched?: FileSummary[];
  /** False when only some of the repository's test files were judged, so that counts over the suite are partial. */
  whole: boolean;
  ci: CiFacts;
  coverage: CoverageFacts;
  product: ProductFacts;
}

/** The facts, and what else a detector of a team's own may need. Every detector of facts is one of these too. */
export interface Context extends Facts {
  sources: {
    /** The files being judged, of any kind: in an audit those that are reported on, and in a hook the event's one. */
    paths: readonly string[];
    /** The text of any file of the repository, with LF line ends; undefined if there is none. */
    read(path: string): string | undefined;
  };
  /** What the agent did. Absent in an audit. */
  event?: AgentEvent;
}

/** When a detector is run. */
export type Occasion = "audit" | AgentEvent["kind"];

export type Severity = "error" | "warning";

export interface Detection {
  /** The text to change. */
  location: Location;
  test?: Test;
  /** What we saw, then the bug that would get through. Code stands in backticks. */
  message: string;
  fix: string;
  /** This one is at most a warning, whatever the rule's severity. */
  mild?: boolean;
  /** It is mild only because the test is modest, or by the benefit of the doubt, which the `strict` setting overrules. */
  modest?: boolean;
  /** What tells it from another detection of the rule in the same file and test, and outlasts moved lines. */
  key?: string;
  /** The chain of evidence, or the files concerned. */
  evidence?: { location: Location; note: string }[];
}

export interface Outcome {
  /** How many things the detector looked at. Zero means that it does not apply, never that all is well. */
  examined: number;
  /** What it should have looked at, and could not. */
  unexamined?: Unexamined[];
  detections: Detection[];
}

export interface Unexamined {
  count: number;
  /** In the plural: "tests". */
  what: string;
  /** A short phrase that fits one thing or many: "cannot be followed". */
  why: string;
}

/** The interface of every rule, built in or not. */
export interface Detector<Input = Facts> {
  id: string;
  severity: Severity;
  /** One line: what it finds. */
  summary: string;
  detect(input: Input): Outcome;
}

/** A detector that says when it is run. */
export interface ContextDetector extends Detector<Context> {
  /** By default `audit`, `write` and `edit`. */
  on?: Occasion[];
  /** What `examined` counts, in the plural. */
  examines?: string;
  /** How long one call of `detect` may take; 10,000 by default. */
  timeLimitMs?: number;
}

/** Path to content: a whole small repository. */
export type SampleFiles = Record<string, string>;

export interface Sample {
  language: LanguageId;
  /** What both versions need. */
  shared: SampleFiles;
  /** With these, the rule fires. */
  bad: SampleFiles;
  /** With these instead, it stays silent. */
  good: SampleFiles;
}

/** A built-in rule carries its own page, whose samples run as tests. */
export interface Rule<Input = Facts> extends Detector<Input> {
  /** What `examined` counts, in the plural: "tests", "CI test steps". */
  examines: string;
  /** Markdown paragraphs. */
  page: { why: string; firesWhen: string; silentOn: string };
  /** At least one for each language that the rule claims. */
  samples: Sample[];
}

/** A built-in rule about one kind of event. Its examples are that event's text. */
export interface EventRule extends Omit<Rule<Context>, "samples"> {
  on: ["command" | "output"];
  examples: { bad: string; good: string };
}
