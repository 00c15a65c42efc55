import { causesOf } from "../core/findings/ranking.js";
import type { Finding, Report } from "../core/findings/report.js";
import type { Location } from "../core/model/snapshot.js";
import { printableJson, visible } from "./escape.js";
import type { View } from "./formats.js";
import { count, summaryLines, titleOf } from "./wording.js";

/** GitHub refuses an upload with more results than this, and shows no more related locations. */
const MAX_RESULTS = 25_000;
const MAX_RELATED = 100;

/** In a SARIF message, `[text](target)` is a link and `{0}` a placeholder. */
function message(...lines: string[]): { text: string } {
  const plain = lines.map(visible).join("\n");
  const text = plain.includes("](") ? plain.replace(/[[\]\\]/g, "\\$&") : plain;
  return { text: /\{\d+\}/.test(text) ? text.replace(/[{}]/g, "$&$&") : text };
}

function locationOf({ file, line, column }: Location): object {
  const uri = file.split("/").map(encodeURIComponent).join("/");
  return {
    physicalLocation: {
      artifactLocation: { uri, uriBaseId: "%SRCROOT%" },
      region: { startLine: line, startColumn: column },
    },
  };
}

function resultOf(finding: Finding, ruleIndex: number): object {
  const { rule, severity, test, fix, fingerprint, evidence } = finding;
  const related = evidence.slice(0, MAX_RELATED);
  return {
    ruleId: rule,
    ruleIndex,
    level: severity,
    message: message(finding.message, ...(test ? [`Test: ${titleOf(test)}`] : []), `Fix: ${fix}`),
    locations: [locationOf(finding)],
    relatedLocations: related.map((step, index) => ({
      id: index + 1,
      ...locationOf(step),
      message: message(step.note),
    })),
    // GitHub computes `primaryLocationLineHash` itself, and warns about each result that has another.
    partialFingerprints: { "crucible/v1": fingerprint },
  };
}

export function render(report: Report, view: View): string {
  const { rules, findings, verdict, examined, counts, scorecard, sections, unchanged } = report;
  const dropped = findings.length - MAX_RESULTS;
  const notices = [{ level: "note", message: message(...summaryLines(report)) }];
  if (dropped > 0) notices.push({ level: "warning", message: message(`${count(dropped, "finding")} did not fit.`) });
  const driver = {
    name: "crucible",
    semanticVersion: view.version,
    rules: rules.map(({ id, severity, summary }) => ({
      id,
      shortDescription: { text: summary },
      fullDescription: { text: summary },
      help: { text: view.hasPage(id) ? `Run \`crucible explain ${id}\` for the reasons and examples.` : summary },
      defaultConfiguration: { level: severity },
    })),
  };
  const ids = rules.map(({ id }) => id);
  const executionSuccessful = verdict !== "nothing-examined" || unchanged === true;
  return printableJson({
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver },
        invocations: [{ executionSuccessful, toolExecutionNotifications: notices }],
        columnKind: "utf16CodeUnits",
        results: causesOf(report)
          .flat()
          .slice(0, MAX_RESULTS)
          .map((finding) => resultOf(finding, ids.indexOf(finding.rule))),
        properties: { verdict, examined, counts, scorecard, sections },
      },
    ],
  });
}
