import { causesOf } from "../core/findings/ranking.js";
import type { Mention, Report, Section } from "../core/findings/report.js";
import { abridge, count, figure, titleOf } from "./wording.js";

const NAMED_FINDINGS = 5;

function listed(label: string, findings: Mention[]): string[] {
  return abridge(
    findings.map(
      ({ file, line, rule, test }) => `${label}: ${file}:${line}  ${rule}${test ? `  ${titleOf(test)}` : ""}`,
    ),
    NAMED_FINDINGS,
  );
}

/** What got better and worse since the report that `--compare` names. */
export function comparisonSection(report: Report): Section[] {
  if (!report.comparison) return [];
  const { measures, added, gone } = report.comparison;
  const title = `Since ${report.comparison.with}`;
  if (measures.length + added.length + gone.length === 0) return [{ title, lines: ["Nothing got better or worse."] }];
  const rows = measures.map(({ name, before, after, trend }) => [name, figure(before), figure(after), trend ?? ""]);
  const isAdded = new Set(added);
  const worst = causesOf(report)
    .flat()
    .filter(({ fingerprint }) => isAdded.has(fingerprint));
  const lines = [
    `${count(added.length, "finding is", "findings are")} new or more severe, and ${count(gone.length, "is", "are")} no longer reported.`,
    ...listed("New", worst),
    ...listed("Gone", gone),
  ];
  return [{ title, table: rows.length > 0 ? { columns: ["what", "before", "now", "trend"], rows } : undefined, lines }];
}
