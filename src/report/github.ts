import type { Report } from "../core/findings/report.js";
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

/** Workflow commands, which GitHub Actions turns into annotations. */
export function render(report: Report): string {
  const findings = fold(report.findings).map(([finding, ...alike]) => {
    const { severity, file, line, column, rule } = finding;
    const also = alike.length > 0 ? [`The same is true of ${count(alike.length, "more test")}.`] : [];
    return command(severity, { file, line, col: column, title: `crucible ${rule}` }, [...describe(finding), ...also]);
  });
  const sections = [...scorecardSection(report), ...closingSections(report)].map((section) =>
    command(section.prominent ? "warning" : "notice", { title: section.title }, flatten(section)),
  );
  return [...findings, ...sections, command("notice", { title: "crucible" }, [verdictLine(report)])].join("");
}
