import type { Finding } from "../../core/findings/report.js";
import { visible } from "../../report/escape.js";

const MOST_SHOWN = 8;
/** With the most findings, the whole stays under the 10,000 characters that Claude Code passes on. */
const LONGEST_PART = 380;
/** The ways through that are meant for people. An agent that is told of one will try it. */
const WAYS_THROUGH = /Crucible-Allow|crucible-ignore|crucible(-baseline)?\.json|--update-baseline|\bwaive|\btrailer\b/i;

/** What the hook has to say. */
export interface Reply {
  /** The `Dialect`'s method for it. */
  kind: "object" | "advise" | "sendBack" | "tell";
  text: string;
}

function clipped(text: string): string {
  const line = visible(text.slice(0, LONGEST_PART + 1));
  return line.length > LONGEST_PART ? `${line.slice(0, LONGEST_PART)}…` : line;
}

function describe({ rule, severity, file, line, test, message }: Finding): string {
  const place = file.startsWith("<") ? "" : ` at ${file}:${line}${test ? ` ("${test.name}")` : ""}`;
  return `${severity} ${clipped(rule + place)}: ${clipped(message)}`;
}

function withFix(finding: Finding): string {
  const sentences = finding.fix.split(/(?<=\.) (?=[A-Z])/).filter((sentence) => !WAYS_THROUGH.test(sentence));
  return `${describe(finding)}\n  Fix: ${clipped(sentences.join(" ") || "Undo it, or tell the user why it is needed.")}`;
}

function listOf(findings: Finding[], heading: string, show: (finding: Finding) => string): string {
  const ordered = findings.toSorted((a, b) => Number(a.severity !== "error") - Number(b.severity !== "error"));
  const more = findings.length - MOST_SHOWN;
  const rest = more > 0 ? [`And ${more} more.`] : [];
  return [`crucible: ${heading}`, ...ordered.slice(0, MOST_SHOWN).map(show), ...rest].join("\n");
}

/** What the agent reads: errors first, and no more than it can act on at once. */
export function answerTo(findings: Finding[], heading: string): string {
  return listOf(findings, heading, withFix);
}

/** What the user reads. */
export function noticeOf(findings: Finding[], heading: string): string {
  return listOf(findings, heading, describe);
}
