import { groupBy } from "../base/order.js";
import type { Facts } from "../model/detector.js";
import type { Test } from "../model/facts.js";
import { mention } from "./comparison.js";
import { type Accused, type Weighed, weigher } from "./harm.js";
import type { Finding, Report } from "./report.js";

const START_HERE = 5;
/** What is left of a cause's score for each earlier pick of the same rule, and for each in the same file. */
const SAME_RULE = 0.7;
const SAME_FILE = 0.7;
/** One setting or CI step causes these in any number of files, and the message names it. */
const ACROSS_FILES = new Set(["uncollected-test", "never-run-test"]);

/** Findings have one cause when one decision fixes them, or when one file repeats the same mistake. */
function causeOf({ finding: { rule, severity, file, message } }: Accused): string {
  return JSON.stringify([rule, severity, ACROSS_FILES.has(rule) ? message : file]);
}

/** An error is certain, so it comes before every warning. */
function worstFirst(scoreOf: (cause: Weighed) => number): (a: Weighed, b: Weighed) => number {
  const isError = ({ lead }: Weighed): number => Number(lead.finding.severity === "error");
  return (a, b) => isError(b) - isError(a) || scoreOf(b) - scoreOf(a);
}

/** The worst few, where a cause counts for less once the reader has seen one like it. */
function pickVaried<Cause extends Weighed>(causes: Cause[]): Cause[] {
  const picked: Cause[] = [];
  const compare = worstFirst(({ lead: { finding }, score }) =>
    picked.reduce(
      (left, { lead: { finding: seen } }) =>
        left * (seen.rule === finding.rule ? SAME_RULE : 1) * (seen.file === finding.file ? SAME_FILE : 1),
      score,
    ),
  );
  while (picked.length < Math.min(START_HERE, causes.length)) {
    const rest = causes.filter((cause) => !picked.includes(cause));
    picked.push(rest.reduce((best, cause) => (compare(cause, best) < 0 ? cause : best)));
  }
  return picked;
}

/** Gives each finding the rank of its cause, and keeps their order. Without `facts`, only the findings are weighed. */
export function rankFindings(
  accused: Accused[],
  facts?: Facts,
  neverRun = new Set<Test | undefined>(),
): Pick<Report, "findings" | "startHere"> {
  if (accused.length === 0) return { findings: [], startHere: [] };
  const weigh = weigher(facts, neverRun);
  const causes = [...groupBy(accused, causeOf).values()].map((members) => ({ members, ...weigh(members) }));
  const first = pickVaried(causes);
  const ranked = [...new Set([...first, ...causes.sort(worstFirst(({ score }) => score))])];
  const ranks = new Map(ranked.flatMap(({ members }, index) => members.map((member) => [member, index + 1])));
  return {
    findings: accused.map((each) => ({ ...each.finding, rank: ranks.get(each) })),
    startHere: first.map(({ lead, harm }, index) => ({ rank: index + 1, ...mention(lead.finding), harm })),
  };
}

/** The findings of each cause, worst cause first. The one that `startHere` names leads its cause. */
export function causesOf({ findings, startHere = [] }: Pick<Report, "findings" | "startHere">): Finding[][] {
  const leads = new Set(startHere.map(({ fingerprint }) => fingerprint));
  const leading = ({ fingerprint }: Finding): number => Number(leads.has(fingerprint));
  const sorted = findings.toSorted((a, b) => Number(a.rank) - Number(b.rank) || leading(b) - leading(a));
  return [...groupBy(sorted, ({ rank }) => String(rank)).values()];
}
