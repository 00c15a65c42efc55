import { isOwnSource } from "../base/file-kinds.js";
import { compareText, distinct, groupBy, sumOf } from "../base/order.js";
import { languageOf } from "../base/paths.js";
import type { Severity } from "../model/detector.js";
import type { FileSummary } from "../model/facts.js";
import type { LanguageId, Unknown } from "../model/snapshot.js";
import { verdictOf } from "../verdict/judge.js";
import { summariesOf } from "../verdict/summary.js";
import { type Assessment, configsOf, type Subject } from "./assess.js";
import { recognise, recogniseFromBase } from "./baseline.js";
import { rankFindings } from "./ranking.js";
import type { Examined, Finding, Identity, LanguageSummary, Report, Section } from "./report.js";
import { neverRunIn, scorecardOf } from "./scorecard.js";

export interface ReportOptions {
  failOn: Severity;
  baseline: Identity[];
  /** The findings of a base revision, under today's paths. They are left out. */
  preexisting?: Identity[];
  scope?: string;
  sections?: Section[];
}

export function fails({ severity }: Finding, failOn: Severity): boolean {
  return severity === "error" || failOn === "warning";
}

function tally(files: FileSummary[], configs: Set<string>): Examined {
  const [tests, checks] = [sumOf(files, (file) => file.tests), sumOf(files, (file) => file.checks)];
  return { files: files.length, tests, checks, configs: configs.size };
}

function languagesOf({ snapshot, reported }: Subject, summaries: FileSummary[]): LanguageSummary[] {
  const sources = snapshot.paths.filter((path) => reported(path) && isOwnSource(path));
  return [...groupBy(sources, (path) => languageOf(path) as LanguageId)]
    .sort(([a], [b]) => compareText(a, b))
    .map(([language, paths]) => {
      const files = summaries.filter((file) => file.language === language);
      const configs = new Set(files.flatMap((file) => file.configs));
      return { language: language as LanguageId, ...tally(files, configs), sourceFiles: paths.length };
    });
}

function unknownOf({ facts, reported }: Subject): Unknown[] {
  const { files, tests, ci, coverage, product } = facts;
  // What a test hands to unread code does not matter once another check of it is real.
  const undecided = tests.filter((test) => verdictOf(test) === "unknown");
  const all = [
    ...[...files, ...undecided, ci].flatMap((part) => part.unknown),
    ...[coverage, product].flatMap((part) => part.unknown).filter(({ file }) => reported(file)),
  ];
  const places = distinct(all.map(({ file, line, reason }) => ({ file, line, reason })));
  return places.sort((a, b) => compareText(a.file, b.file) || a.line - b.line);
}

function severities(findings: Finding[]): { errors: number; warnings: number } {
  const errors = findings.filter(({ severity }) => severity === "error").length;
  return { errors, warnings: findings.length - errors };
}

export function buildReport(assessment: Assessment, options: ReportOptions): Report {
  const { facts, runs, open, suppressed } = assessment;
  const { failOn, scope, sections = [] } = options;
  const baseline = recognise(assessment, options.baseline);
  const base = recogniseFromBase(assessment, options.preexisting ?? []);
  const unaccepted = open.filter(({ identity }) => !baseline.known.has(identity));
  const shown = unaccepted.filter(({ identity }) => !base.known.has(identity));
  const { findings, startHere } = rankFindings(shown, facts, neverRunIn(assessment));
  const byRule = groupBy(findings, ({ rule }) => rule);
  const outcome = findings.some((finding) => fails(finding, failOn)) ? "fail" : "pass";
  const summaries = summariesOf(facts);
  const examined = tally(summaries, configsOf(facts));
  return {
    schemaVersion: 1,
    verdict: examined.tests === 0 ? "nothing-examined" : outcome,
    failOn,
    scope,
    examined,
    languages: languagesOf(assessment, summaries),
    counts: {
      ...severities(findings),
      suppressed: suppressed.length,
      baselined: baseline.known.size,
      preexisting: unaccepted.length - findings.length,
    },
    scorecard: facts.untouched ? undefined : scorecardOf(assessment, findings),
    sections,
    rules: runs.map(({ id, severity, summary, examined }) => ({
      id,
      severity,
      summary,
      examined,
      ...severities(byRule.get(id) ?? []),
    })),
    unknown: unknownOf(assessment),
    passedOver: facts.passedOver?.length ? facts.passedOver : undefined,
    startHere,
    findings,
    fixed: baseline.gone,
  };
}

/** Of what was not judged, the report on a change shows only what lies in the changed files. */
export function gapsIn({ unknown, passedOver }: Report, paths: string[]): Pick<Report, "unknown" | "passedOver"> {
  const changed = new Set(paths);
  const isChanged = ({ file }: { file: string }): boolean => changed.has(file);
  return { unknown: unknown.filter(isChanged), passedOver: passedOver?.filter(isChanged) };
}

/** For a change that touches nothing that bears on tests. */
export function unchangedReport(failOn: Severity, scope: string): Report {
  return {
    schemaVersion: 1,
    verdict: "nothing-examined",
    failOn,
    scope,
    unchanged: true,
    examined: tally([], new Set()),
    languages: [],
    counts: { errors: 0, warnings: 0, suppressed: 0, baselined: 0, preexisting: 0 },
    sections: [],
    rules: [],
    unknown: [],
    startHere: [],
    findings: [],
    fixed: [],
  };
}

export function exitStatusOf({ verdict, unchanged }: Report): number {
  return unchanged ? 0 : { pass: 0, fail: 1, "nothing-examined": 2 }[verdict];
}
