import { causesOf } from "../core/findings/ranking.js";
import type { Finding, Report, Section } from "../core/findings/report.js";
import { comparisonSection } from "./comparison.js";
import { visible } from "./escape.js";
import { fold } from "./fold.js";
import type { View } from "./formats.js";
import { type FrameLine, framer } from "./frame.js";
import { nextCommand, reasonsFor, startsOf } from "./start-here.js";
import * as words from "./wording.js";

/** A pull request comment holds 65,536 characters. */
const MAX_CHARACTERS = 60_000;
const FRAME_WIDTH = 110;
const MARKUP = { "<": "&lt;", ">": "&gt;", "&": "&amp;" } as Record<string, string>;

/** Nothing in it becomes markup, a link or a mention. */
function plain(text: string): string {
  return visible(text)
    .replace(/[\\`*_[\]|~$<>&]|^[-+#=]/g, (character) => MARKUP[character] ?? `\\${character}`)
    .replace(/[@#](?=\w)|:(?=\/\/)|www(?=\.)/g, "$&&#8203;");
}

function fenceFor(text: string, least: number): string {
  return "`".repeat((text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), least));
}

function code(text: string): string {
  const fence = fenceFor(text, 1);
  return [fence, visible(text), fence].join(fence.length > 1 ? " " : "");
}

function prose(text: string): string {
  return words
    .splitCode(text)
    .map((part, index) => (index % 2 ? code(part) : plain(part)))
    .join("");
}

function drawSection({ title, table, lines = [], prominent }: Section): string {
  const row = (cells: string[]): string => `| ${cells.map(plain).join(" | ")} |`;
  const grid = table ? [row(table.columns), `|${" --- |".repeat(table.columns.length)}`, ...table.rows.map(row)] : [];
  const list = lines.map((line) => `- ${plain(line)}`);
  return [`### ${prominent ? "⚠️ " : ""}${plain(title)}`, grid.join("\n"), list.join("\n")].filter(Boolean).join("\n\n");
}

function drawFinding([finding, ...alike]: [Finding, ...Finding[]], frame: FrameLine[]): string {
  const { severity, rule, test, message, fix } = finding;
  const source = frame
    .map(({ number, text, caret }) => `${caret === undefined ? " " : ">"} ${number} | ${text}`)
    .join("\n");
  const fence = fenceFor(source, 3);
  const more = alike.length > 0 ? ` and ${words.count(alike.length, "more test")}` : "";
  return [
    `**${severity}** ${code(rule)} at ${code(words.place(finding))}${test ? `: ${plain(words.titleOf(test))}${more}` : ""}`,
    source && `${fence}text\n${source}\n${fence}`,
    `${prose(message)} **Fix:** ${prose(fix)}`,
    words
      .evidenceLines(finding)
      .map((line) => `- ${prose(line)}`)
      .join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function drawStart(report: Report, view: View): string[] {
  const entries = startsOf(report).map((start) => {
    const { rank, rule, test, message } = start;
    const heading = `${rank}. ${code(rule)} at ${code(words.place(start))}${test ? `: **${plain(words.titleOf(test).trim())}**` : ""}`;
    return [heading, prose(message), prose(reasonsFor(start))].filter(Boolean).join("<br>");
  });
  if (entries.length === 0) return [];
  const command = nextCommand(report, view);
  return ["### Start here", entries.join("\n"), ...(command ? [`Next: ${code(command)}`] : [])];
}

export function render(report: Report, view: View): string {
  const sections = [
    ...words.scorecardSection(report),
    ...words.indexSections(report),
    ...words.closingSections(report),
  ];
  const head = ["## crucible", `**${plain(words.verdictLine(report))}**`];
  if (view.origin) head.push(`Audited: ${words.originPhrases(report, view.origin).map(plain).join(" · ")}`);
  head.push(...sections.filter(({ prominent }) => prominent).map(drawSection));
  head.push(...drawStart(report, view), ...comparisonSection(report).map(drawSection));
  const tail = sections.filter(({ prominent }) => !prominent).map(drawSection);
  const frameOf = framer(view, FRAME_WIDTH);
  const entries: string[] = [];
  let room = MAX_CHARACTERS - [...head, ...tail].join("\n\n").length;
  let left = report.findings.length;
  for (const group of causesOf(report).flatMap(fold)) {
    const entry = drawFinding(group, frameOf(group[0]));
    room -= entry.length + 2;
    if (room < 0) break;
    entries.push(entry);
    left -= group.length;
  }
  if (left > 0) entries.push(`… and ${words.count(left, "more finding")}, which \`--format html\` shows.`);
  return `${[...head, ...tail, ...(entries.length > 0 ? ["### Findings", ...entries] : [])].join("\n\n")}\n`;
}
