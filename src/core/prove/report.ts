import { UsageError } from "../base/errors.js";
import { comparePlaces, groupBy } from "../base/order.js";
import { rankFindings } from "../findings/ranking.js";
import type { Report, Section } from "../findings/report.js";
import type { Test } from "../model/facts.js";
import type { FailedCheck, FunctionVerdict, Outcome, Verdict } from "../model/prove.js";
import type { Location } from "../model/snapshot.js";
import { AUDIT_RULES } from "../rules/index.js";
import { UNNOTICED_CHANGE } from "../rules/prove/unnoticed-change.js";
import { judge } from "../verdict/judge.js";
import type { Shard } from "./select.js";
import { mergeFunctions } from "./sweep.js";

export interface ProvenTest extends Location {
  name: string;
  suite: string[];
  outcome: Outcome;
  reason?: string;
  /** The change that it noticed, or the ones that it missed. */
  changes: { function: string; file: string; line: number; change: string }[];
  /** For a proven test: its check that failed. */
  check?: FailedCheck;
  /** For a proven test that the audit reports as an error: the rule. */
  audit?: string;
  /** How many mutants it ran against. */
  trials: number;
}

export interface ProveReport extends Report {
  shard?: Shard;
  /** How many verdicts come from the cache. */
  remembered?: number;
  outcomes: Partial<Record<Outcome, number>>;
  tests: ProvenTest[];
  functions: FunctionVerdict[];
}

const OUTCOMES: Outcome[] = ["proven", "survived", "unreached", "inconclusive"];
const QUICK_OUTCOMES: Outcome[] = ["executed", "unreached", "inconclusive"];
const MAX_LINES = 20;

function auditErrorOf(test: Test): string | undefined {
  const { verdict, mild } = judge(test);
  return !mild && AUDIT_RULES.some(({ id, severity }) => id === verdict && severity === "error") ? verdict : undefined;
}

/** The reasons for the inconclusive tests: a runner that cannot be used first, then the most frequent. */
export function reasonsAmong(tests: ProvenTest[]): string[] {
  const undecided = tests.filter(({ outcome }) => outcome === "inconclusive");
  const isTheRunner = (reason: string): number => Number(/ is not (supported|installed)/.test(reason));
  return [...groupBy(undecided, ({ reason }) => String(reason))]
    .sort(([a, some], [b, others]) => isTheRunner(b) - isTheRunner(a) || others.length - some.length)
    .map(([reason, group]) => {
      const { file, line, name } = group[0] as ProvenTest;
      const more = group.length > 1 ? ` (and ${group.length - 1} more)` : "";
      return isTheRunner(reason) ? `${reason}: ${file}:${line}${more}` : `${file}:${line}  ${name}${more}: ${reason}`;
    });
}

function disagreementOf({ file, line, name, audit, check, changes }: ProvenTest): string[] {
  const place = `${file}:${line}  ${name}`;
  return changes.flatMap((change) =>
    audit
      ? [
          `${place}: the audit says ${audit}, but line ${check?.line} failed when \`${change.function}\` ${change.change}`,
        ]
      : [],
  );
}

export function describeVerdict({ test, outcome, reason, changes, check, trials }: Verdict): ProvenTest {
  return {
    ...test.location,
    name: test.name,
    suite: test.suite,
    outcome,
    reason,
    changes: changes.map(({ function: { name, file, line }, change }) => ({ function: name, file, line, change })),
    check,
    audit: outcome === "proven" ? auditErrorOf(test) : undefined,
    trials,
  };
}

function listing(title: string, lines: string[]): Section[] {
  const more = lines.length > MAX_LINES ? [`… and ${lines.length - MAX_LINES} more, which --format json lists`] : [];
  return lines.length > 0 ? [{ title, lines: [...lines.slice(0, MAX_LINES), ...more] }] : [];
}

function sectionsOf({ tests, functions, outcomes, remembered }: Omit<ProveReport, keyof Report>): Section[] {
  const unnoticed = functions
    .filter(({ status }) => status === "unnoticed")
    .map(({ file, line, name, tests: count }) => `${file}:${line}  ${name} (run by ${count})`);
  return [
    ...listing("Inconclusive", reasonsAmong(tests)),
    ...listing("Proven, although the audit reports an error", tests.flatMap(disagreementOf)),
    ...listing("Functions that can be broken without failing any of these tests", unnoticed),
    {
      title: remembered ? `Outcomes (${remembered} from the cache)` : "Outcomes",
      table: { columns: Object.keys(outcomes), rows: [Object.values(outcomes).map(String)] },
    },
  ];
}

/** Adds what only `prove` has to a report of findings. */
export function proveReport(
  report: Report,
  tests: ProvenTest[],
  functions: FunctionVerdict[],
  { shard, remembered }: Pick<ProveReport, "shard" | "remembered"> = {},
): ProveReport {
  const possible = tests.some(({ outcome }) => outcome === "executed") ? QUICK_OUTCOMES : OUTCOMES;
  const tally = possible.map((outcome) => [outcome, tests.filter((test) => test.outcome === outcome).length]);
  const own = { outcomes: Object.fromEntries(tally), tests: tests.toSorted(comparePlaces), functions, remembered };
  // A change that no test runs has no verdicts, and is examined all the same.
  const decided =
    tests.some(({ outcome }) => outcome !== "inconclusive") ||
    (tests.length === 0 && report.rules.some(({ id, examined }) => id === UNNOTICED_CHANGE.id && examined > 0));
  return {
    ...report,
    verdict: decided ? report.verdict : "nothing-examined",
    // What the audit cannot read is settled by running it.
    unknown: [],
    scorecard: undefined,
    // From the findings alone, so that merged shards are ranked as one run is.
    ...rankFindings(report.findings.map((finding) => ({ finding }))),
    sections: tests.length > 0 ? sectionsOf(own) : [],
    shard,
    ...own,
  };
}

/** Adds up the numbers of like records, and keeps the rest of the first. */
function sum<Counts extends object>(parts: Counts[]): Counts {
  const total = (key: string): number => parts.reduce((all, part) => all + (part[key as keyof Counts] as number), 0);
  const entries = Object.entries(parts[0] as Counts);
  return Object.fromEntries(
    entries.map(([key, value]) => [key, typeof value === "number" ? total(key) : value]),
  ) as Counts;
}

/** A missing shard would pass for a clean one. */
function requireAllShards(reports: ProveReport[]): void {
  const given = reports.map(({ shard }) => (shard ? `${shard.index}/${shard.count}` : "whole")).sort();
  const needed = reports.map((_, at) => `${at + 1}/${reports.length}`).sort();
  if (reports.some(({ shard }) => shard) && String(given) !== String(needed)) {
    throw new UsageError(`--merge needs the report of each shard once, but was given ${given.join(", ")}`);
  }
}

export function mergeReports(reports: ProveReport[]): ProveReport {
  requireAllShards(reports);
  const all = <Item>(of: (report: ProveReport) => Item[]): Item[] => reports.flatMap(of);
  const tests = all((report) => report.tests);
  const filesAmong = (some: ProvenTest[]): number => new Set(some.map(({ file }) => file)).size;
  const examined = sum(reports.map((report) => report.examined));
  const merged: Report = {
    ...(reports[0] as Report),
    verdict: reports.some(({ verdict }) => verdict === "fail") ? "fail" : "pass",
    unchanged: reports.every(({ unchanged }) => unchanged) || undefined,
    examined: {
      ...examined,
      files: filesAmong(tests),
      configs: Math.max(...reports.map((part) => part.examined.configs)),
    },
    // A file may be split between shards, so its language's figures do not add up.
    languages: [],
    counts: sum(reports.map((report) => report.counts)),
    rules: [
      ...groupBy(
        all((report) => report.rules),
        ({ id }) => id,
      ).values(),
    ].map(sum),
    findings: all((report) => report.findings).sort(comparePlaces),
    fixed: all((report) => report.fixed),
  };
  return proveReport(merged, tests, mergeFunctions(all((report) => report.functions)));
}
