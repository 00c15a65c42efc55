import type { Report } from "../core/findings/report.js";
import { printableJson, visible } from "./escape.js";
import { describe, titleOf } from "./wording.js";

/** GitLab Code Quality. It is a bare list of findings, with no room for a summary. */
export function render({ findings }: Report): string {
  return printableJson(
    findings.map((finding) => ({
      type: "issue",
      check_name: finding.rule,
      description: visible(`${finding.test ? `${titleOf(finding.test)}: ` : ""}${finding.message} ${finding.fix}`),
      content: { body: describe(finding).map(visible).join("\n") },
      fingerprint: finding.fingerprint,
      severity: finding.severity === "error" ? "major" : "minor",
      location: { path: finding.file, lines: { begin: finding.line } },
    })),
  );
}
