import type { Finding } from "../../core/findings/report.js";
import { visible } from "../../report/escape.js";

const MOST_SHOWN = 8;
/** With the most findings, the whole stays under the 10,000 characters that Claude Code passes on. */
const LONGEST_PART = 380;

function clipped(text: string): string {
  const line = visible(text.slice(0, LONGEST_PART + 1));
  return line.length > LONGEST_PART ? `${line.slice(0, LONGEST_PART)}…` : line;
}

function describe({ rule, severity, file, line, test, message, fix }: Finding): string {
  const place = file.startsWith("<") ? "" : ` at ${file}:${line}${test ? ` ("${test.name}")` : ""}`;
  return `${severity} ${clipped(rule + place)}: ${clipped(message)}\n  Fix: ${clipped(fix)}`;
}

/** What the agent reads: errors first, and no more than it can act on at once. */
export function answerTo(findings: Finding[], heading: string): string {
  const ordered = findings.toSorted((a, b) => Number(a.severity !== "error") - Number(b.severity !== "error"));
  const more = findings.length - MOST_SHOWN;
  const rest = more > 0 ? [`And ${more} more: \`crucible audit\` on the file lists its findings.`] : [];
  return [`crucible: ${heading}`, ...ordered.slice(0, MOST_SHOWN).map(describe), ...rest].join("\n");
}
