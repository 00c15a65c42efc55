import { groupBy } from "../core/base/order.js";
import type { Finding } from "../core/findings/report.js";

/** One cause, such as a skipped suite or an uncollected file, gives each of its tests a finding of these rules. */
const WHOLESALE_RULES = new Set(["uncollected-test", "never-run-test", "mocked-integration"]);

/** Findings that read alike, together: those at one place, and a file's wholesale ones with the same message. */
export function fold(findings: Finding[]): [Finding, ...Finding[]][] {
  const causeOf = ({ rule, severity, file, line, column, test, message, fix, fingerprint }: Finding): string => {
    if (!test) return fingerprint;
    return JSON.stringify([rule, severity, file, fix, WHOLESALE_RULES.has(rule) ? message : [line, column]]);
  };
  return [...groupBy(findings, causeOf).values()] as [Finding, ...Finding[]][];
}
