import { isOwnSource } from "../base/file-kinds.js";
import { compareText, distinct, groupBy, sumOf } from "../base/order.js";
import { directoryOf } from "../base/paths.js";
import type { Omit } from "../model/coverage.js";
import type { Unexamined } from "../model/detector.js";
import type { Test, Tier } from "../model/facts.js";
import { verdictOf } from "../verdict/judge.js";
import type { Assessment, RuleRun } from "./assess.js";
import type { Finding, FolderScore, PatternScore, Scorecard } from "./report.js";

/** The kinds of input that an audit may have been unable to read. */
type Gap = "tests" | "files" | "coverage" | "entries" | "badges" | "elsewhere";

const PATTERNS: Record<string, { rules: string[]; gaps: Gap[] }> = {
  "coverage gaming": { rules: ["coverage-omit", "coverage-floor"], gaps: ["coverage", "elsewhere"] },
  "hollow assertions": {
    rules: ["no-assertion", "hollow-assertion", "tautology", "inert-assertion", "conditional-assertion"],
    gaps: ["tests", "files"],
  },
  "mock proliferation": { rules: ["self-mock", "mock-only-assertion", "mock-proliferation"], gaps: ["tests", "files"] },
  "dead tests": {
    rules: ["skipped-test", "focused-test", "uncollected-test", "never-run-test", "ignored-test-failure"],
    gaps: ["files"],
  },
  "mocked integration": { rules: ["mocked-integration", "misclassified-unit"], gaps: ["files"] },
  "untested entry points": { rules: ["untested-entry-point"], gaps: ["entries", "elsewhere"] },
  "unverified output": { rules: ["unverified-output"], gaps: ["tests", "files"] },
  "badge fraud": { rules: ["badge-mismatch"], gaps: ["badges", "elsewhere"] },
};

function gapsOf({ facts, runs, snapshot, reported }: Assessment): Record<Gap, Unexamined> {
  const { tests, files, coverage, product } = facts;
  const gap = (items: unknown[], what: string, why: string): Unexamined => ({ count: items.length, what, why });
  const compared = runs.find(({ id }) => id === "badge-mismatch")?.examined ?? product.badges.length;
  return {
    tests: gap(
      tests.filter((test) => verdictOf(test) === "unknown"),
      "tests",
      "verdict unknown",
    ),
    files: gap(
      files.filter(({ unreadable }) => unreadable),
      "test files",
      "unreadable",
    ),
    coverage: gap(coverage.unknown, "coverage settings", "cannot be evaluated"),
    entries: gap(
      product.entryPoints.filter(({ reach }) => reach === "unknown"),
      "entry points",
      "may or may not be reached by a test",
    ),
    badges: gap(product.badges.slice(compared), "badges", "no figure to compare with"),
    elsewhere: gap(
      facts.whole ? [] : snapshot.paths.filter((path) => !reported(path) && isOwnSource(path)),
      "source files",
      "outside this audit",
    ),
  };
}

/** Rules that count the same thing look at the same ones, so the largest count stands for them all. */
function examinedBy(runs: RuleRun[]): PatternScore["examined"] {
  const active = runs.filter(({ examined }) => examined > 0);
  return [...groupBy(active, ({ examines }) => String(examines))].map(([what, alike]) => ({
    count: Math.max(...alike.map(({ examined }) => examined)),
    what,
  }));
}

function silenceOf(examined: unknown[], unexamined: unknown[]): PatternScore["status"] {
  if (unexamined.length > 0) return examined.length > 0 ? "partly-examined" : "not-examined";
  return examined.length > 0 ? "clean" : "not-applicable";
}

function scorePatterns(assessment: Assessment, findings: Finding[]): PatternScore[] {
  const all = [...assessment.open, ...assessment.suppressed];
  const known = gapsOf(assessment);
  return Object.entries(PATTERNS).map(([name, { rules, gaps }]) => {
    const runs = assessment.runs.filter(({ id }) => rules.includes(id));
    const examined = examinedBy(runs);
    const unexamined = [
      ...gaps.map((gap) => known[gap]),
      ...runs.flatMap((run) => run.unexamined ?? []),
      {
        count: rules.filter((rule) => assessment.policy.levelOf(rule) === "off").length,
        what: "rules",
        why: "turned off",
      },
    ].filter(({ count }) => count > 0);
    const found = all.filter(({ finding }) => rules.includes(finding.rule)).length;
    const shown = findings.filter(({ rule }) => rules.includes(rule)).length;
    const status = found > 0 ? "found" : silenceOf(examined, unexamined);
    return { name, status, found, shown, examined, unexamined, rules };
  });
}

/** A file that several tools hide counts once. */
export function hiddenBy(omits: Omit[]): Scorecard["hidden"] {
  const files = distinct(
    omits.flatMap(({ hidden }) => hidden),
    ({ file }) => file,
  );
  return files.length > 0 ? { files: files.length, lines: sumOf(files, ({ lines }) => lines) } : undefined;
}

/** The tests that no CI job runs, whether or not that was accepted. */
export function neverRunIn({ runs }: Assessment): Set<Test | undefined> {
  return new Set(
    runs.filter(({ id }) => id === "never-run-test").flatMap((run) => run.detections.map(({ test }) => test)),
  );
}

export function scorecardOf(assessment: Assessment, findings: Finding[]): Scorecard {
  const { tests, coverage } = assessment.facts;
  const neverRun = neverRunIn(assessment);
  const runs = (test: Test): boolean =>
    !test.uncollected && !neverRun.has(test) && (!test.skip || test.skip.form === "xfail");
  const scored = tests.map((test) => ({ file: test.location.file, verdict: verdictOf(test), runs: runs(test) }));
  const running = scored.filter(({ runs }) => runs);
  const tiers: Record<Tier, number> = { unit: 0, integration: 0, e2e: 0, unfiled: 0 };
  for (const { tier } of tests) tiers[tier]++;
  const scoresBy = (pathOf: (file: string) => string): FolderScore[] =>
    [...groupBy(scored, ({ file }) => pathOf(file))]
      .map(([path, members]) => ({
        path,
        tests: members.length,
        weak: members.filter(({ verdict, runs }) => !runs || (verdict !== "real" && verdict !== "unknown")).length,
      }))
      .sort((a, b) => compareText(a.path, b.path));
  const accused = new Set(findings.map(({ file }) => file));
  const isJudged = (file: string): boolean =>
    assessment.reported(file) && assessment.policy.levelOf("coverage-omit", file) !== "off";
  return {
    patterns: scorePatterns(assessment, findings),
    tests: {
      declared: tests.length,
      run: running.length,
      canFail: running.filter(({ verdict }) => verdict === "real").length,
      unknown: running.filter(({ verdict }) => verdict === "unknown").length,
      tiers,
    },
    folders: scoresBy(directoryOf),
    files: scoresBy(String).filter(({ path, weak }) => weak > 0 || accused.has(path)),
    hidden: hiddenBy(coverage.omits.filter(({ location }) => isJudged(location.file))),
    coverage: coverage.figures,
  };
}
