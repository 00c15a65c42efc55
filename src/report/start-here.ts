import type { Harm, Report, Start } from "../core/findings/report.js";
import { CANNOT_FAIL } from "../core/findings/rule-families.js";
import { quoted } from "../shell/words.js";
import type { View } from "./formats.js";
import { count, figure, isLong } from "./wording.js";

const NAMED_TARGETS = 3;
const KINDS: Record<NonNullable<Harm["kind"]>, string> = {
  "disarms-suite": "It affects many tests at once.",
  pretends: "It looks like a working test.",
  "never-runs": "No test run reports that it is missing.",
  "cannot-fail": "It passes even when the code fails.",
};

/** A few findings about a change need no guide. */
export function startsOf(report: Report): Start[] {
  return report.scope && !isLong(report) ? [] : (report.startHere ?? []);
}

/** Why it is among the first, in sentences. Code stands in backticks. */
export function reasonsFor({ harm: { kind, findings, unprotected, hiddenLines, sensitive } }: Start): string {
  const named = unprotected.slice(0, NAMED_TARGETS).map((name) => `\`${name}\``);
  const rest = unprotected.length > NAMED_TARGETS ? ` or ${figure(unprotected.length - NAMED_TARGETS)} more` : "";
  return [
    kind && KINDS[kind],
    sensitive && "Its name or path is about security, payments or deletion.",
    findings > 1 && `${figure(findings)} findings have this cause.`,
    findings > 1 && hiddenLines && `Together they hide ${count(hiddenLines, "line")}.`,
    named.length > 0 && `No test with a real check uses ${named.join(", ")}${rest} directly.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** The command that says more about the first of them. */
export function nextCommand({ startHere = [] }: Report, { link, root, hasPage }: View): string | undefined {
  const start = startHere.find(({ rule }) => hasPage(rule));
  if (!start) return undefined;
  if (!start.test || !CANNOT_FAIL.includes(start.rule)) return `crucible explain ${start.rule}`;
  const place = `${link(start.file).replace(/^-/, "./-")}:${start.test.line}`;
  return `crucible explain ${quoted([...(root === undefined ? [] : ["--root", root]), place])}`;
}
