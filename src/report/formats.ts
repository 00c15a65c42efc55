import type { Report } from "../core/findings/report.js";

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
