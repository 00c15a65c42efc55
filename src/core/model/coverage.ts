import type { Location, Unknown } from "./snapshot.js";

/** A file of production code, and its lines that are neither blank nor comment. */
export interface SourceSize {
  file: string;
  lines: number;
}

/** One entry of a coverage configuration, or one pragma, that leaves files out. */
export interface Omit {
  tool: string;
  /** `include` is a list that leaves code out by not naming it; `tag` is a build tag of the coverage run. */
  kind: "exclude" | "include" | "pragma" | "tag";
  /** As written. */
  pattern: string;
  location: Location;
  /** From a comment beside it. */
  reason?: string;
  /** It narrows a command that CI does not run, or one beside CI that we could not follow. */
  tentative?: boolean;
  /** How many of the hidden lines are for another operating system, or deprecated. */
  explainedLines?: number;
  /** Its configuration hides less than a tenth of the lines that it ought to cover without saying why. */
  slight?: boolean;
  /** May be empty. Within one configuration, a file is listed under one entry only. */
  hidden: SourceSize[];
}

/** A percentage under which a coverage tool fails. The tool, the file and `name` identify it across revisions. */
export interface Threshold {
  tool: string;
  /** The setting, such as `fail_under` or `global.lines`. */
  name: string;
  percent: number;
  location: Location;
  /** The tool only reports on it, and passes at any figure. `percent` is then 0. */
  informational?: true;
}

/** Lines, or statements where the report counts those. */
export interface Tally {
  covered: number;
  total: number;
}

export interface Share extends Tally {
  /** Rounded down to one decimal, so that 100 means all. */
  percent: number;
}

export interface CoverageFigures {
  reports: string[];
  /** How many of the repository's files the reports measure. */
  files: number;
  /** What the reports say, merged. */
  claimed: Share;
  /** An estimate: production code only, with `missing` counted as uncovered. */
  honest: Share;
  /** Production files that the reports lack, largest first. */
  missing: SourceSize[];
}

/** One entry of `coverageFloors`, measured. */
export interface Floor {
  pattern: string;
  percent: number;
  location: Location;
  measured: (Tally & { file: string })[];
  missing: SourceSize[];
}

export interface CoverageFacts {
  /** The files that were read. */
  configs: string[];
  omits: Omit[];
  thresholds: Threshold[];
  /** Only when a report was given. */
  figures?: CoverageFigures;
  floors: Floor[];
  unknown: Unknown[];
}
