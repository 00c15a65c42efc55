import { groupBy } from "../core/base/order.js";
import type { Examined, Finding, PatternScore, Report, Scorecard, Section } from "../core/findings/report.js";
import type { PassedOver } from "../core/model/facts.js";
import type { LanguageId, Location } from "../core/model/snapshot.js";
import type { Origin } from "./formats.js";

/** The words that all formats share. Everything here is plain text, which each format escapes in its own way. */

const LANGUAGE_NAMES: Record<LanguageId, string> = {
  javascript: "TypeScript/JavaScript",
  python: "Python",
  go: "Go",
  rust: "Rust",
};
const WORST_FILES = 10;
const UNKNOWN_REASONS = 5;
const PASSED_OVER_FOLDERS = 10;
const FIXED_ENTRIES = 5;
const EVIDENCE_LINES = 8;
const NAMED_PATHS = 5;
/** Fewer findings than this need no index. */
const INDEXED_FROM = 10;

export function figure(value: number): string {
  return String(value).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** A column of such cells is aligned to the right. */
export function isFigure(cell: string): boolean {
  return /^[-+\d,.%]+$/.test(cell);
}

export function count(value: number, singular: string, plural = `${singular}s`): string {
  return `${figure(value)} ${value === 1 ? singular : plural}`;
}

/** Rounded down, so that 100% means all. */
export function percent(part: number, whole: number): string {
  return `${whole === 0 ? 0 : Math.floor((1000 * part) / whole) / 10}%`;
}

export function place({ file, line, column }: Location): string {
  return `${file}:${line}:${column}`;
}

export function titleOf({ name, suite }: { name: string; suite: string[] }): string {
  return [...suite, name].join(" › ");
}

/** Cuts a list short, and says how many are left out. */
export function abridge(lines: string[], most: number): string[] {
  return lines.length <= most + 1 ? lines : [...lines.slice(0, most), `… and ${figure(lines.length - most)} more`];
}

export function evidenceLines({ evidence }: Finding): string[] {
  return abridge(
    evidence.map(({ file, line, note }) => `${file}:${line}  ${note}`),
    EVIDENCE_LINES,
  );
}

/** A finding in full, for formats that give it one text field. */
export function describe(finding: Finding): string[] {
  const { test, message, fix } = finding;
  return [...(test ? [`Test: ${titleOf(test)}`] : []), message, ...evidenceLines(finding), `Fix: ${fix}`];
}

export function examinedLine({ tests, files, checks, configs }: Examined): string {
  return `${count(tests, "test")} in ${count(files, "file")}, ${count(checks, "check")}, ${count(configs, "config")}`;
}

/** The verdict, and the figures that qualify it. */
export function verdictParts(report: Report, unknownAs = "unknown"): [headline: string, details?: string] {
  const { verdict, counts, examined, scope, unchanged, unknown, passedOver = [] } = report;
  if (unchanged) return [`Nothing relevant changed ${scope}, so there was nothing to audit`];
  if (verdict === "nothing-examined") return ["Nothing examined: no test got a verdict"];
  const found = [counts.errors && count(counts.errors, "error"), counts.warnings && count(counts.warnings, "warning")];
  const none = counts.baselined > 0 && !scope ? "no new findings" : "no findings";
  const what = `${found.filter(Boolean).join(" and ") || none}${scope ? ` introduced ${scope}` : ""}`;
  const aside = Object.entries({
    baselined: counts.baselined,
    suppressed: counts.suppressed,
    "older than the change": counts.preexisting,
    [unknownAs]: unknown.length,
  }).flatMap(([label, value]) => (value > 0 ? [`${figure(value)} ${label}`] : []));
  if (counts.waivers)
    aside.unshift(`${count(Number(counts.waived), "finding")} allowed by ${count(counts.waivers, "waiver")}`);
  if (passedOver.length > 0) aside.push(`${count(passedOver.length, "test file")} not examined`);
  const tail = [`${count(examined.tests, "test")} examined`, ...aside].join(", ");
  return [`${verdict === "pass" ? "Passed" : "Failed"}: ${what}`, tail];
}

export function verdictLine(report: Report): string {
  const [headline, details] = verdictParts(report);
  return details ? `${headline} (${details}).` : `${headline}.`;
}

/** What was audited and when, as phrases. */
export function originPhrases({ paths, scope }: Report, origin?: Origin): string[] {
  if (!origin) return [];
  const { repository, commit, modified, date } = origin;
  return [
    repository,
    commit ? `commit ${commit.slice(0, 12)}${modified ? " with uncommitted changes" : ""}` : "no commit",
    date,
    paths ? `only ${abridge(paths, NAMED_PATHS).join(", ")}` : scope ? `findings introduced ${scope}` : "all paths",
  ];
}

export function patternResult({ status, found, shown }: PatternScore): string {
  if (status !== "found") return status.replace("-", " ");
  return `${figure(found)} found${shown === found ? "" : `, ${shown === 0 ? "none" : figure(shown)} new`}`;
}

function amount({ count: value, what }: PatternScore["examined"][number]): string {
  const parts = what.split(" and ").map((part) => part.replace(/ies\b/, "y").replace(/(?<!s)s\b/, ""));
  return count(value, parts.join(" or "), what);
}

export function patternExamined({ examined }: PatternScore): string {
  return examined.map(amount).join(", ");
}

export function patternUnexamined({ unexamined }: PatternScore): string {
  return unexamined.map((gap) => `${amount(gap)} (${gap.why})`).join(", ");
}

export function realNumbers({ tests, coverage, hidden }: Scorecard): string[] {
  const { declared, run, canFail, unknown, tiers } = tests;
  const share = percent(canFail, declared);
  const mix = Object.entries(tiers).map(
    ([tier, value]) => `${figure(value)} ${tier === "unfiled" ? "not marked" : tier}`,
  );
  const lines = [
    `${count(declared, "test")} declared, ${figure(run)} run, ${figure(canFail)} can fail on a wrong value (${share})${unknown > 0 ? `, ${figure(unknown)} unknown` : ""}`,
    tiers.unfiled === declared ? "No test is marked as unit, integration or e2e" : `Test types: ${mix.join(", ")}`,
  ];
  if (hidden)
    lines.push(
      `Coverage settings hide ${count(hidden.lines, "line")} of production code in ${count(hidden.files, "file")}`,
    );
  if (!coverage) return lines;
  const lacking = count(coverage.missing.length, "unmeasured production file");
  return [
    ...lines,
    `Coverage: ${coverage.claimed.percent}% claimed, ${coverage.honest.percent}% honest (an estimate, with ${lacking} counted as uncovered); ${share} of tests have a real check`,
  ];
}

export function scorecardSection({ scorecard }: Report): Section[] {
  if (!scorecard) return [];
  const rows = scorecard.patterns.map((pattern) => [pattern.name, patternResult(pattern), patternExamined(pattern)]);
  const gaps = [...groupBy(scorecard.patterns, patternUnexamined)].flatMap(([gap, patterns]) =>
    gap ? `Not examined for ${patterns.map(({ name }) => name).join(", ")}: ${gap}` : [],
  );
  const lines = [...gaps, ...realNumbers(scorecard)];
  return [{ title: "Scorecard", table: { columns: ["pattern", "result", "examined"], rows }, lines }];
}

function tallyTable(title: string, column: string, groups: Map<string, Finding[]>, most: number): Section {
  const rows = [...groups]
    .map(([name, group]) => ({ name, all: group.length, errors: group.filter((f) => f.severity === "error").length }))
    .sort((a, b) => b.errors - a.errors || b.all - a.all)
    .slice(0, most)
    .map(({ name, all, errors }) => [figure(errors), figure(all - errors), name]);
  return { title, table: { columns: ["errors", "warnings", column], rows } };
}

export function isLong({ findings }: Report): boolean {
  return findings.length >= INDEXED_FROM;
}

/** The way into a long report. */
export function indexSections(report: Report): Section[] {
  if (!isLong(report)) return [];
  const { findings } = report;
  const byFile = groupBy(findings, ({ file }) => file);
  const byRule = tallyTable(
    "By rule",
    "rule",
    groupBy(findings, ({ rule }) => rule),
    findings.length,
  );
  const title = byFile.size > WORST_FILES ? `Worst files (${WORST_FILES} of ${figure(byFile.size)})` : "Worst files";
  return byFile.size > 1 ? [byRule, tallyTable(title, "file", byFile, WORST_FILES)] : [byRule];
}

function examinedSection({ languages, examined }: Report): Section[] {
  if (languages.length === 0) return [];
  const row = (name: string, { files, tests, checks, configs }: Examined): string[] => [
    name,
    ...[files, tests, checks, configs].map(figure),
  ];
  const tested = languages.filter(({ tests }) => tests > 0);
  const rows = tested.map((summary) => row(LANGUAGE_NAMES[summary.language], summary));
  if (tested.length !== 1 || tested[0]?.configs !== examined.configs) rows.push(row("whole repository", examined));
  const lines = languages
    .filter(({ tests }) => tests === 0)
    .map(
      ({ language, sourceFiles }) =>
        `${LANGUAGE_NAMES[language]} has ${count(sourceFiles, "source file")}, but no test was examined.`,
    );
  return [{ title: "Examined", table: { columns: ["language", "files", "tests", "checks", "configs"], rows }, lines }];
}

function unknownSection({ unknown }: Report): Section[] {
  if (unknown.length === 0) return [];
  const reasons = [...groupBy(unknown, ({ reason }) => reason)].sort(([, a], [, b]) => b.length - a.length);
  const lines = reasons.slice(0, UNKNOWN_REASONS).map(([reason, [first, ...others]]) => {
    return `${first?.file}:${first?.line}  ${reason}${others.length > 0 ? ` (and ${figure(others.length)} like it)` : ""}`;
  });
  const rest = reasons.slice(UNKNOWN_REASONS).flatMap(([, group]) => group).length;
  if (rest > 0) lines.push(`… and ${figure(rest)} more, which --format json lists`);
  return [
    {
      title: `Unknown: ${count(unknown.length, "place")} could not be analysed, and no finding is reported there`,
      lines,
    },
  ];
}

const PASSED_OVER: Record<PassedOver["reason"], string> = {
  "other-project": "of another project, which has its own licence or manifest",
  generated: "that a tool generated or copied",
  "not-run": "that no test runner is known to run",
  unreadable: "that cannot be read",
  link: "whose symbolic link is broken or leads out of the repository",
  "not-fetched": "that this partial clone has not fetched",
};

export function passedOverSection({ passedOver = [] }: Pick<Report, "passedOver">): Section[] {
  if (passedOver.length === 0) return [];
  const lines = [...groupBy(passedOver, ({ folder, reason }) => `${reason} ${folder}`).values()].map((files) => {
    const { folder, reason } = files[0] as PassedOver;
    return `${folder || "."}  ${count(files.length, "file")} ${PASSED_OVER[reason]}`;
  });
  return [
    { title: `Not examined: ${count(passedOver.length, "test file")}`, lines: abridge(lines, PASSED_OVER_FOLDERS) },
  ];
}

function fixedSection({ fixed }: Report): Section[] {
  if (fixed.length === 0) return [];
  const entries = fixed.map(({ file, rule, test }) => [file, rule, test].filter(Boolean).join("  "));
  const lines = [...abridge(entries, FIXED_ENTRIES), "Remove them from the baseline with --update-baseline."];
  return [{ title: `Fixed: ${count(fixed.length, "baseline entry", "baseline entries")}`, lines }];
}

/** What every report ends with. The command's own sections come last, nearest the verdict. */
export function closingSections(report: Report): Section[] {
  return [
    ...examinedSection(report),
    ...passedOverSection(report),
    ...unknownSection(report),
    ...fixedSection(report),
    ...report.sections,
  ];
}

/** A section as bare lines, for formats with no tables. */
export function flatten({ table, lines = [] }: Section): string[] {
  const labelled = (cell: string, index: number): string => (cell ? `${table?.columns[index]}: ${cell}` : "");
  return [...(table?.rows ?? []).map((row) => row.map(labelled).filter(Boolean).join(", ")), ...lines];
}

/** The whole summary as bare lines. */
export function summaryLines(report: Report): string[] {
  const sections = [...scorecardSection(report), ...closingSections(report)];
  return [verdictLine(report), ...sections.flatMap((section) => ["", section.title, ...flatten(section)])];
}

/** Splits a message so that the odd parts are the code that stood in backticks. */
export function splitCode(text: string): string[] {
  return text.split(/`([^`]+)`/);
}
