import type { CoverageFigures } from "../model/coverage.js";
import type { Severity, Unexamined } from "../model/detector.js";
import type { PassedOver, Tier } from "../model/facts.js";
import type { LanguageId, Location, Unknown } from "../model/snapshot.js";

/** The one value that every format shows. It is plain data, and `--format json` prints it as it is. */
export interface Report {
  schemaVersion: 1;
  verdict: "pass" | "fail" | "nothing-examined";
  failOn: Severity;
  /** Which findings are shown, when it is not all: "new in the staged changes". */
  scope?: string;
  /** The files and folders that were audited, when that is not the whole repository. */
  paths?: string[];
  /** Nothing was examined because nothing relevant changed, which is no failure. */
  unchanged?: true;
  examined: Examined;
  languages: LanguageSummary[];
  counts: Counts;
  /** Absent when a command has no use for it. */
  scorecard?: Scorecard;
  sections: Section[];
  rules: RuleSummary[];
  unknown: Unknown[];
  /** Absent when every test file was examined. */
  passedOver?: PassedOver[];
  /** The causes that do the most harm, worst first. */
  startHere?: Start[];
  /** Only with `--compare`. */
  comparison?: Comparison;
  findings: Finding[];
  /** Baseline entries whose finding is gone. */
  fixed: Identity[];
}

export interface Finding extends Location {
  rule: string;
  severity: Severity;
  test: { name: string; line: number; suite: string[] } | null;
  message: string;
  fix: string;
  /** Unique in a report, and the same after lines move. */
  fingerprint: string;
  evidence: (Location & { note: string })[];
  /** In a report: the place of its cause in the order of harm, from 1. Findings with one cause have one rank. */
  rank?: number;
}

/** Enough of a finding to name it. */
export type Mention = Omit<Finding, "fix" | "evidence" | "rank">;

/** Why a cause has its rank. */
export interface Harm {
  kind?: "disarms-suite" | "pretends" | "never-runs" | "cannot-fail";
  /** How many findings share the cause. */
  findings: number;
  /** Production code that its tests use, and that no test with a real check uses directly. */
  unprotected: string[];
  /** Lines of production code that it hides from coverage. */
  hiddenLines?: number;
  /** The test's name or path is about security, payments or deletion. */
  sensitive: boolean;
}

/** A cause, and the finding that best shows it. */
export interface Start extends Mention {
  rank: number;
  harm: Harm;
}

export interface Comparison {
  /** The name of the earlier report's file. */
  with: string;
  /** Only those that changed. */
  measures: { name: string; before: number; after: number; trend?: "better" | "worse" }[];
  /** The fingerprints of the findings that are new, or were warnings and are now errors. */
  added: string[];
  /** The earlier findings that are no longer reported. */
  gone: Mention[];
}

/** What a finding is, apart from where in its file it stands. A baseline is a list of these. */
export interface Identity {
  file: string;
  rule: string;
  suite?: string;
  test?: string;
  key?: string;
  /** The digest of the test's body, by which it is known again in another file. */
  body?: string;
  /** It was at most a warning. */
  mild?: true;
}

export interface Examined {
  files: number;
  tests: number;
  checks: number;
  configs: number;
}

export interface LanguageSummary extends Examined {
  language: LanguageId;
  sourceFiles: number;
}

export interface Counts {
  errors: number;
  warnings: number;
  suppressed: number;
  baselined: number;
  /** Left out because the base revision has them too. */
  preexisting: number;
  /** Only for `gate`: how many waivers count, and how many findings they let through. */
  waivers?: number;
  waived?: number;
}

export interface RuleSummary {
  id: string;
  severity: Severity;
  summary: string;
  examined: number;
  errors: number;
  warnings: number;
}

/** What a command adds to the report. Every format shows it; all of its text is plain. */
export interface Section {
  title: string;
  lines?: string[];
  table?: { columns: string[]; rows: string[][] };
  /** A reviewer must not miss it. */
  prominent?: boolean;
}

export interface PatternScore {
  name: string;
  /** Only `clean` says that everything was examined and nothing found. */
  status: "clean" | "found" | "partly-examined" | "not-examined" | "not-applicable";
  /** With those that are suppressed, baselined or older than the change: accepting a finding does not mend it. */
  found: number;
  /** How many of them are in `findings`. */
  shown: number;
  examined: { count: number; what: string }[];
  unexamined: Unexamined[];
  rules: string[];
}

export interface FolderScore {
  path: string;
  tests: number;
  /** Tests that do not run, or that have no real check. */
  weak: number;
}

export interface Scorecard {
  patterns: PatternScore[];
  tests: { declared: number; run: number; canFail: number; unknown: number; tiers: Record<Tier, number> };
  folders: FolderScore[];
  /** The same figures for each test file that has a weak test or a finding. */
  files: FolderScore[];
  /** The production code that coverage settings hide. Absent when they hide none. */
  hidden?: { files: number; lines: number };
  coverage?: CoverageFigures;
}
