import { groupBy } from "../core/base/order.js";
import { exitStatusOf, fails } from "../core/findings/build-report.js";
import type { Finding, Report } from "../core/findings/report.js";
import { markup } from "./escape.js";
import { describe, examinedLine, place, summaryLines, titleOf, verdictLine } from "./wording.js";

function element(name: string, attributes: Record<string, string | number>, content: string): string {
  const pairs = Object.entries(attributes).map(([key, value]) => ` ${key}="${markup(String(value))}"`);
  return `<${name}${pairs.join("")}>${content}</${name}>\n`;
}

function testCase(finding: Finding, failing: boolean): string {
  const { rule, file, line, column, test, message } = finding;
  const details = [place(finding), ...describe(finding)].map(markup).join("\n");
  const name = `${rule} at ${line}:${column}${test ? `: ${titleOf(test)}` : ""}`;
  const content = failing ? element("failure", { type: rule, message }, details) : element("system-out", {}, details);
  return element("testcase", { name, classname: file, file, line }, content);
}

/** A case for each finding, failed if it fails the run, and one for the run itself, so that the file is never empty. */
export function render(report: Report): string {
  const failing = (finding: Finding): boolean => fails(finding, report.failOn);
  const files = [...groupBy(report.findings, ({ file }) => file)].map(([name, findings]) => {
    const cases = findings.map((finding) => testCase(finding, failing(finding)));
    const totals = { tests: findings.length, failures: findings.filter(failing).length, errors: 0 };
    return element("testsuite", { name, ...totals }, `\n${cases.join("")}`);
  });
  const errors = Number(exitStatusOf(report) === 2);
  const summary =
    element("error", { message: verdictLine(report) }, "").repeat(errors) +
    element("system-out", {}, summaryLines(report).map(markup).join("\n"));
  const runCase = element(
    "testcase",
    { name: `examined ${examinedLine(report.examined)}`, classname: "crucible" },
    summary,
  );
  const run = element("testsuite", { name: "crucible", tests: 1, failures: 0, errors }, `\n${runCase}`);
  const totals = { tests: report.findings.length + 1, failures: report.findings.filter(failing).length, errors };
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element("testsuites", { name: "crucible", ...totals }, `\n${run}${files.join("")}`)}`;
}
