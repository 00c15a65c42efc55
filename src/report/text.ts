import picocolors from "picocolors";
import { groupBy } from "../core/base/order.js";
import type { Finding, Mention, Report, Section } from "../core/findings/report.js";
import { comparisonSection } from "./comparison.js";
import { visible } from "./escape.js";
import { fold } from "./fold.js";
import type { View } from "./formats.js";
import { type FrameLine, framer } from "./frame.js";
import { nextCommand, reasonsFor, startsOf } from "./start-here.js";
import * as words from "./wording.js";

type Colors = ReturnType<typeof picocolors.createColors>;

const WIDEST = 120;
const NARROWEST = 50;
const FOLDED_NAMES = 3;
/** A place this close to the start of its line, such as the name after `def`, needs no pointer. */
const NEAR_START = 10;

function wrap(text: string, width: number | undefined): string[] {
  if (width === undefined) return [text];
  const room = Math.max(NARROWEST, Math.min(width, WIDEST)) - 6;
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + word.length < room) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return lines;
}

function prose(text: string, view: View, colors: Colors): string[] {
  const parts = words.splitCode(wrap(visible(text), view.width).join("\n"));
  return parts
    .map((part, index) => (index % 2 ? colors.cyan(`\`${part}\``) : part))
    .join("")
    .split("\n");
}

function drawFrame(frame: FrameLine[], mark: (text: string) => string, colors: Colors): string[] {
  const digits = String(frame.at(-1)?.number).length;
  const gutter = (label: string | number, bar = "│"): string => colors.dim(`${String(label).padStart(digits)} ${bar}`);
  return frame.flatMap(({ number, text, caret }, index) => {
    const gap = index > 0 && number > (frame[index - 1] as FrameLine).number + 2 ? [`  ${gutter("", "┆")}`] : [];
    if (caret === undefined) return [...gap, `  ${gutter(number)} ${colors.dim(text)}`];
    const pointer = caret > text.search(/\S/) + NEAR_START ? [`  ${gutter("")} ${" ".repeat(caret)}${mark("^")}`] : [];
    return [...gap, `${mark(">")} ${gutter(number)} ${text}`, ...pointer];
  });
}

function placeOf(finding: Mention, view: View): string {
  return visible(words.place({ ...finding, file: view.link(finding.file) }));
}

function drawFinding(group: [Finding, ...Finding[]], frame: FrameLine[], view: View, colors: Colors): string[] {
  const [finding] = group;
  const { severity, rule, test, message, fix } = finding;
  const tint = severity === "error" ? colors.red : colors.yellow;
  const subject =
    group.length > 1 ? `${words.count(group.length, "test")} with the same finding` : test && words.titleOf(test);
  const names = group.length > 1 ? group.map(({ test }) => `· ${test && words.titleOf(test)}`) : [];
  const details = [...words.abridge(names, FOLDED_NAMES), ...words.evidenceLines(finding)];
  const [firstFix = "", ...moreFix] = prose(`Fix: ${fix}`, view, colors);
  const body = [
    ...(subject ? [colors.bold(visible(subject))] : []),
    ...drawFrame(frame, tint, colors),
    ...prose(message, view, colors),
    ...details.map((line) => `  ${colors.dim(visible(line))}`),
    firstFix.replace("Fix:", colors.green("Fix:")),
    ...moreFix,
  ];
  return [
    `  ${placeOf(finding, view)}  ${tint(colors.bold(severity))}  ${tint(visible(rule))}`,
    ...body.map((line) => `    ${line}`),
    "",
  ];
}

function tintOf(cell: string, colors: Colors): (text: string) => string {
  if (cell === "clean" || cell === "better") return colors.green;
  if (cell === "worse") return colors.red;
  if (/^(partly|not) examined$/.test(cell)) return colors.yellow;
  if (/^[\d,]+ found/.test(cell)) return cell.endsWith("none new") ? colors.yellow : colors.red;
  return cell === "not applicable" || cell === "0" ? colors.dim : String;
}

function drawTable({ columns, rows }: NonNullable<Section["table"]>, colors: Colors): string[] {
  const cells = [columns, ...rows].map((row) => row.map(visible));
  const layout = columns.map((_, index) => ({
    width: cells.reduce((widest, row) => Math.max(widest, row[index]?.length ?? 0), 0),
    isNumeric: rows.every((row) => words.isFigure(row[index] ?? "")),
  }));
  return cells.map((row, number) =>
    layout
      .map(({ width, isNumeric }, index) => {
        const cell = row[index] ?? "";
        const padding = " ".repeat(width - cell.length);
        const tinted = (number === 0 ? colors.dim : tintOf(cell, colors))(cell);
        return isNumeric ? padding + tinted : tinted + padding;
      })
      .join("  ")
      .trimEnd(),
  );
}

function drawSection({ title, table, lines = [], prominent }: Section, colors: Colors): string[] {
  const heading = colors.bold(prominent ? colors.yellow(`!! ${visible(title)}`) : visible(title));
  const body = [
    ...(table ? drawTable(table, colors) : []),
    ...(table && lines.length > 0 ? [""] : []),
    ...lines.map(visible),
  ];
  return [heading, ...body.map((line) => line && `  ${line}`), ""];
}

export function renderSections(sections: Section[], view: View): string {
  const colors = picocolors.createColors(view.color);
  return sections.flatMap((section) => drawSection(section, colors)).join("\n");
}

function foldedSection(warnings: Finding[], view: View): Section[] {
  if (warnings.length === 0) return [];
  const rows = [...groupBy(warnings, ({ rule }) => rule)]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([rule, group]) => {
      const worst = group.reduce((best, each) => (Number(each.rank) < Number(best.rank) ? each : best));
      const files = new Set(group.map(({ file }) => file)).size;
      return [words.figure(group.length), words.figure(files), rule, `${view.link(worst.file)}:${worst.line}`];
    });
  return [
    {
      title: `${words.count(warnings.length, "warning")}, folded by rule`,
      table: { columns: ["warnings", "files", "rule", "worst one"], rows },
      lines: ["To see each of them, add --warnings all."],
    },
  ];
}

/** Its headings differ from those of findings, so that a program which looks for those finds each finding once. */
function drawStart(report: Report, view: View, colors: Colors): string[] {
  const starts = startsOf(report);
  if (!starts[0]) return [];
  const entries = starts.flatMap((start) => {
    const reasons = reasonsFor(start);
    const body = [
      ...(start.test ? [colors.bold(visible(words.titleOf(start.test)))] : []),
      ...prose(start.message, view, colors),
      ...(reasons ? wrap(visible(reasons), view.width).map(colors.dim) : []),
    ];
    const tint = start.severity === "error" ? colors.red : colors.yellow;
    return [
      `  ${start.rank}. ${tint(`${visible(start.rule)} (${start.severity})`)} at ${placeOf(start, view)}`,
      ...body.map((line) => `     ${line}`),
      "",
    ];
  });
  const command = nextCommand(report, view);
  return [colors.bold("Start here"), ...entries, ...(command ? [`  Next: ${colors.cyan(visible(command))}`, ""] : [])];
}

/** Findings first and the summary last, where a terminal leaves the eye. */
export function render(report: Report, view: View): string {
  const colors = picocolors.createColors(view.color);
  const frameOf = framer(view, Math.max(NARROWEST, Math.min(view.width ?? WIDEST, WIDEST) - 14));
  const isFolded = ({ severity }: Finding): boolean => severity === "warning" && view.foldWarnings === true;
  const shown = report.findings.filter((finding) => !isFolded(finding));
  const files = [...groupBy(shown, ({ file }) => file)].flatMap(([file, findings]) => [
    colors.bold(colors.underline(visible(view.link(file)))),
    "",
    ...fold(findings).flatMap((group) => drawFinding(group, frameOf(group[0]), view, colors)),
  ]);
  // Someone making a commit asked about that commit, not about the state of the repository.
  const overview = [...(report.scope ? [] : words.scorecardSection(report)), ...words.closingSections(report)];
  const folded = foldedSection(report.findings.filter(isFolded), view);
  // The folded warnings take the place of the counts by rule.
  const index = words.indexSections(report).slice(folded.length);
  const sections = [...folded, ...index, ...overview, ...comparisonSection(report)].flatMap((section) =>
    drawSection(section, colors),
  );
  const tint = report.verdict === "pass" || report.unchanged ? colors.green : colors.red;
  return `${[...files, ...sections, ...drawStart(report, view, colors), colors.bold(tint(visible(words.verdictLine(report))))].join("\n")}\n`;
}
