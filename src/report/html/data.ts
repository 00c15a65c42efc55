import { causesOf } from "../../core/findings/ranking.js";
import type { FolderScore, Report } from "../../core/findings/report.js";
import { visible } from "../escape.js";
import type { View } from "../formats.js";
import { framer } from "../frame.js";
import * as words from "../wording.js";
import { OTHER_RULES } from "./overview.js";

const FRAME_WIDTH = 160;

/** What the page's script works on, as JSON that cannot end its element. The findings are in order of harm. */
export function pageData(report: Report, view: View): string {
  const { findings, scorecard, comparison } = report;
  const frameOf = framer(view, FRAME_WIDTH);
  const frames = new Map(findings.map((finding) => [finding, frameOf(finding)]));
  const patterns = new Map(scorecard?.patterns.flatMap(({ name, rules }) => rules.map((rule) => [rule, name])));
  const added = new Set(comparison?.added);
  const prose = (text: string): string[] => words.splitCode(visible(text));
  const scores = (all: FolderScore[] = []): unknown[] =>
    all.map(({ path, tests, weak }) => [visible(path), tests, weak]);
  const data = {
    folders: scores(scorecard?.folders),
    files: scores(scorecard?.files),
    findings: causesOf(report)
      .flat()
      .map((finding) => ({
        rule: finding.rule,
        severity: finding.severity,
        pattern: patterns.get(finding.rule) ?? OTHER_RULES,
        cause: String(finding.rank),
        change: added.has(finding.fingerprint) ? "new" : undefined,
        file: visible(finding.file),
        at: `:${finding.line}:${finding.column}`,
        test: finding.test ? visible(words.titleOf(finding.test)) : "",
        frame: frames.get(finding)?.map(({ number, text, caret }) => [number, text, Number(caret !== undefined)]),
        message: prose(finding.message),
        evidence: words.evidenceLines(finding).map(prose),
        fix: prose(finding.fix),
      })),
  };
  return JSON.stringify(data).replaceAll("<", "\\u003c");
}
