import { sumOf } from "../../core/base/order.js";
import type { PatternScore, Report, Scorecard, Section, Start } from "../../core/findings/report.js";
import { markup } from "../escape.js";
import type { View } from "../formats.js";
import { nextCommand, reasonsFor, startsOf } from "../start-here.js";
import * as words from "../wording.js";

/** The parts of the page that no filter changes. They need no script. */

/** A number or date that must stay on one line. The script uses the same pattern. */
export const NUMBER = /(\d(?:[\d,.-]{0,14}\d)?%?)/;
/** Where a long path or name may break: after a slash, and between its words. */
export const JOINT = /(?<=\/|[a-z\d]_(?!_))|(?<=[a-z])(?=[A-Z])/;
/** A table with more columns than this, or with two columns of long text, does not fit a phone. */
const NARROW_COLUMNS = 5;
const LONG_CELL = 16;

export function text(plain: string): string {
  return plain
    .split(NUMBER)
    .map((part, index) => (index % 2 ? `<span class="n">${part}</span>` : part.split(JOINT).map(markup).join("<wbr>")))
    .join("");
}

function prose(plain: string): string {
  return words
    .splitCode(plain)
    .map((part, index) => (index % 2 ? `<code>${text(part)}</code>` : text(part)))
    .join("");
}

/** The address of the list of findings with one filter. */
export function findingsWith(filter: Record<string, string> = {}): string {
  return markup(`#${new URLSearchParams({ ...filter, at: "findings" })}`);
}

function drawTable({ columns, rows }: NonNullable<Section["table"]>): string {
  const cellsOf = (index: number): string[] => rows.map((row) => row[index] ?? "");
  const kinds = columns.map((_, index) => (cellsOf(index).every(words.isFigure) ? "number" : "words"));
  const long = columns.filter((_, index) => cellsOf(index).some((cell) => cell.length > LONG_CELL));
  const head = columns.map((name, index) => `<th class="${kinds[index]}">${markup(name)}</th>`);
  const drawCell = (cell: string, index: number): string =>
    `<td class="${kinds[index]}${/^(better|worse)$/.test(cell) ? ` ${cell}` : ""}" data-column="${markup(columns[index] ?? "")}">${text(cell)}</td>`;
  const body = rows.map((row) => `<tr>${row.map(drawCell).join("")}</tr>`);
  const isWide = columns.length > NARROW_COLUMNS || long.length > 1;
  return `<table${isWide ? ' class="wide"' : ""}><thead><tr>${head.join("")}</tr></thead><tbody>${body.join("")}</tbody></table>`;
}

export function drawSection({ title, table, lines = [], prominent }: Section, footer = ""): string {
  const list = lines.length === 0 ? "" : `<ul>${lines.map((line) => `<li>${prose(line)}</li>`).join("")}</ul>`;
  return `<section${prominent ? ' class="prominent"' : ""}><h2>${text(title)}</h2>${table ? drawTable(table) : ""}${list}${footer}</section>`;
}

function drawCause(start: Start): string {
  const { rank, severity, rule, test, message } = start;
  const place = text(words.place(start));
  return `<li><a href="${findingsWith({ cause: String(rank) })}">${test ? text(words.titleOf(test)) : place}</a>
<div class="label"><b class="${severity}">${severity}</b> <span>${markup(rule)}</span> ${test ? `<span class="place">${place}</span>` : ""}</div>
<p>${prose(message)}</p><p class="soft">${prose(reasonsFor(start))}</p></li>`;
}

export function drawStart(report: Report, view: View): string {
  const starts = startsOf(report);
  if (starts.length === 0) return "";
  const command = nextCommand(report, view);
  return `<section id="start"><h2>Start here</h2><ol>${starts.map(drawCause).join("")}</ol>
${command ? `<p class="soft">Next: <code>${text(command)}</code></p>` : ""}</section>`;
}

function drawPattern(pattern: PatternScore): string {
  const { name, status, shown } = pattern;
  const gaps = words.patternUnexamined(pattern);
  const content = `<span>${name}</span><b class="${status === "found" && shown === 0 ? "accepted" : status}">${text(words.patternResult(pattern))}</b>
<small>${text(`${words.patternExamined(pattern) || "nothing"} examined${gaps && `. Not examined: ${gaps}`}`)}</small>`;
  return shown === 0
    ? `<div class="card">${content}</div>`
    : `<a class="card" href="${findingsWith({ pattern: name })}">${content}</a>`;
}

/** The name of the filter for the rules that are in no pattern. */
export const OTHER_RULES = "other rules";

export function drawScorecard(scorecard: Scorecard, { findings }: Report): string {
  const { declared, run, canFail, unknown } = scorecard.tests;
  const weak = declared - canFail - unknown;
  const figures: [number, string][] = [
    [declared, `tests declared, of which ${words.figure(run)} run`],
    [canFail, `can fail on a wrong value (${words.percent(canFail, declared)})`],
    [weak, "are weak: they do not run, or have no real check"],
    [unknown, "run, but are unknown: crucible cannot analyse them"],
  ];
  const cards = figures.map(
    ([value, label]) =>
      `<div class="card figure"><b>${text(words.figure(value))}</b><small>${text(label)}</small></div>`,
  );
  const notes = words.realNumbers(scorecard).slice(1);
  const others = findings.length - sumOf(scorecard.patterns, ({ shown }) => shown);
  const link = `<a href="${findingsWith({ pattern: OTHER_RULES })}">${text(words.count(others, "finding"))}</a>`;
  return `<section><h2>Tests</h2><div class="cards">${cards.join("")}</div>
<p class="soft">${notes.map((line) => `${text(line)}.`).join(" ")}</p></section>
<section id="scorecard"><h2>Scorecard</h2><div class="cards">${scorecard.patterns.map(drawPattern).join("")}</div>
${others > 0 ? `<p class="soft">Rules outside these patterns have ${link}.</p>` : ""}</section>`;
}

/** Why the list has fewer findings than the scorecard, or none. */
export function drawLeftOut({ counts: { baselined, suppressed, preexisting }, findings, verdict }: Report): string {
  const sentences = [
    findings.length === 0 && verdict === "pass" && "There are no findings to list.",
    baselined > 0 &&
      `The baseline accepts ${words.count(baselined, "finding")}, which this report leaves out. Accepting a finding does not fix it. To list them, run crucible with \`--no-baseline\`.`,
    suppressed > 0 && `Comments in the code suppress ${words.count(suppressed, "finding")}.`,
    preexisting > 0 &&
      `${words.count(preexisting, "finding is", "findings are")} older than the change, and not listed.`,
  ].filter(Boolean);
  return sentences.length === 0 ? "" : `<p id="left-out" class="note">${prose(sentences.join(" "))}</p>`;
}
