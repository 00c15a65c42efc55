import type { Report } from "../core/findings/report.js";

/** What was audited, and when. It is no part of the report, which the cache may have kept from an earlier commit. */
export interface Origin {
  repository: string;
  /** Absent outside git, and before the first commit. */
  commit?: string;
  /** Files that bear on the audit differ from that commit. */
  modified?: boolean;
  /** As YYYY-MM-DD. */
  date: string;
}

/** What a format needs beside the report. */
export interface View {
  version: string;
  /** The text of a file as it was judged, for code frames. */
  read(file: string): string | undefined;
  color: boolean;
  /** The terminal's columns. With none, no line is wrapped. */
  width?: number;
  /** The path that opens the file from where the reader is. */
  link(file: string): string;
  /** For the text format: warnings are counted by rule, and not shown one by one. */
  foldWarnings?: boolean;
  /** Whether `crucible explain` knows the rule, as it does not know a team's own. */
  hasPage(rule: string): boolean;
  /** The `--root` that a later command needs in order to see the same repository. */
  root?: string;
  /** For the formats that are made to be shared. */
  origin?: Origin;
}

type Renderer = { render(report: Report, view: View): string };

export const FORMATS = {
  text: () => import("./text.js"),
  json: () => import("./json.js"),
  sarif: () => import("./sarif.js"),
  github: () => import("./github.js"),
  gitlab: () => import("./gitlab.js"),
  junit: () => import("./junit.js"),
  markdown: () => import("./markdown.js"),
  html: () => import("./html/page.js"),
} satisfies Record<string, () => Promise<Renderer>>;

export type Format = keyof typeof FORMATS;
