import { causesOf } from "../core/findings/ranking.js";
import type { Finding, Report, Section } from "../core/findings/report.js";
import { comparisonSection } from "./comparison.js";
import { visible } from "./escape.js";
import { fold } from "./fold.js";
import { closingSections, count, describe, flatten, scorecardSection, verdictLine } from "./wording.js";

function command(name: string, properties: Record<string, string | number>, lines: string[]): string {
  const data = (text: string): string => visible(text).replaceAll("%", "%25");
  const fields = Object.entries(properties).map(
    ([key, value]) => `${key}=${data(String(value)).replaceAll(":", "%3A").replaceAll(",", "%2C")}`,
  );
  return `::${name} ${fields.join(",")}::${lines.map(data).join("%0A")}\n`;
}

function annotate([finding, ...alike]: [Finding, ...Finding[]]): string {
  const { severity, file, line, column, rule } = finding;
  const also = alike.length > 0 ? [`The same is true of ${count(alike.length, "more test")}.`] : [];
  return command(severity, { file, line, col: column, title: `crucible ${rule}` }, [...describe(finding), ...also]);
}

function announce(section: Section): string {
  return command(section.prominent ? "warning" : "notice", { title: section.title }, flatten(section));
}

/**
 * Workflow commands, which GitHub Actions turns into annotations. It shows only the first ten of each level, so every
 * cause gets one, worst first, before any gets a second.
 */
export function render(report: Report): string {
  const groups = causesOf(report)
    .flatMap((cause) => fold(cause).map((group, turn) => ({ group, turn })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ group }) => group);
  const annotations = (level: Finding["severity"]): string[] =>
    groups.filter(([{ severity }]) => severity === level).map(annotate);
  const sections = [...scorecardSection(report), ...comparisonSection(report), ...closingSections(report)];
  return [
    ...annotations("error"),
    ...sections.filter(({ prominent }) => prominent).map(announce),
    ...annotations("warning"),
    ...sections.filter(({ prominent }) => !prominent).map(announce),
    command("notice", { title: "crucible" }, [verdictLine(report)]),
  ].join("");
}
