import { compareText, groupBy } from "../base/order.js";
import { directoryOf } from "../base/paths.js";
import type { Test, Tier } from "../model/facts.js";
import { verdictOf } from "../verdict/judge.js";
import type { Assessment, RuleRun } from "./assess.js";
import type { Finding, PatternScore, Scorecard } from "./report.js";

const PATTERNS: Record<string, string[]> = {
  "coverage gaming": ["coverage-omit", "coverage-floor"],
  "hollow assertions": ["no-assertion", "hollow-assertion", "tautology", "inert-assertion", "conditional-assertion"],
  "mock proliferation": ["self-mock", "mock-only-assertion", "mock-proliferation"],
  "dead tests": ["skipped-test", "focused-test", "uncollected-test", "never-run-test", "ignored-test-failure"],
  "mocked integration": ["mocked-integration", "misclassified-unit"],
  "untested entry points": ["untested-entry-point"],
  "unverified output": ["unverified-output"],
  "badge fraud": ["badge-mismatch"],
};

/** Rules that count the same thing look at the same ones, so the largest count stands for them all. */
function examinedBy(runs: RuleRun[]): PatternScore["examined"] {
  const active = runs.filter(({ examined }) => examined > 0);
  return [...groupBy(active, ({ examines }) => String(examines))].map(([what, alike]) => ({
    count: Math.max(...alike.map(({ examined }) => examined)),
    what,
  }));
}

function scorePatterns({ runs, open, suppressed }: Assessment, findings: Finding[]): PatternScore[] {
  const all = [...open, ...suppressed];
  return Object.entries(PATTERNS).map(([name, rules]) => {
    const examined = examinedBy(runs.filter(({ id }) => rules.includes(id)));
    const found = all.filter(({ finding }) => rules.includes(finding.rule)).length;
    const shown = findings.filter(({ rule }) => rules.includes(rule)).length;
    const silence = examined.length > 0 ? "clean" : "not-applicable";
    return { name, status: found > 0 ? "found" : silence, found, shown, examined, rules };
  });
}

export function scorecardOf(assessment: Assessment, findings: Finding[]): Scorecard {
  const { tests, coverage } = assessment.facts;
  const neverRun = new Set(
    assessment.runs
      .filter(({ id }) => id === "never-run-test")
      .flatMap((run) => run.detections.map(({ test }) => test)),
  );
  const runs = (test: Test): boolean =>
    !test.uncollected && !neverRun.has(test) && (!test.skip || test.skip.form === "xfail");
  const scored = tests.map((test) => ({ file: test.location.file, verdict: verdictOf(test), runs: runs(test) }));
  const running = scored.filter(({ runs }) => runs);
  const tiers: Record<Tier, number> = { unit: 0, integration: 0, e2e: 0, unfiled: 0 };
  for (const { tier } of tests) tiers[tier]++;
  const folders = [...groupBy(scored, ({ file }) => directoryOf(file))].map(([path, members]) => ({
    path,
    tests: members.length,
    weak: members.filter(({ verdict, runs }) => !runs || (verdict !== "real" && verdict !== "unknown")).length,
  }));
  return {
    patterns: scorePatterns(assessment, findings),
    tests: {
      declared: tests.length,
      run: running.length,
      canFail: running.filter(({ verdict }) => verdict === "real").length,
      unknown: running.filter(({ verdict }) => verdict === "unknown").length,
      tiers,
    },
    folders: folders.sort((a, b) => compareText(a.path, b.path)),
    coverage: coverage.figures,
  };
}
