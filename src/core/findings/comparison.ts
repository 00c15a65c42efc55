import { groupBy } from "../base/order.js";
import type { Comparison, Counts, Mention, Scorecard } from "./report.js";

/** What a comparison needs of a report. Every JSON report of version 1 has it. */
export interface Comparable {
  counts: Pick<Counts, "errors" | "warnings" | "baselined" | "suppressed">;
  scorecard: {
    tests: Pick<Scorecard["tests"], "declared" | "canFail">;
    patterns: { name: string; found: number }[];
  };
  findings: Mention[];
}

/** A fingerprint changes with the path, so a test that only moved is known by what else is the same. */
const LIKENESSES: ((finding: Mention) => unknown)[] = [
  ({ fingerprint }) => fingerprint,
  ({ rule, test, message }) => [rule, test?.suite, test?.name, message],
];

export function mention({ fingerprint, rule, severity, file, line, column, test, message }: Mention): Mention {
  return { fingerprint, rule, severity, file, line, column, test, message };
}

/** Each with whether a higher value is better. */
function measuresOf({ counts, scorecard }: Comparable): Map<string, [value: number, isGood?: boolean]> {
  const { tests, patterns } = scorecard;
  return new Map<string, [number, boolean?]>([
    ["errors", [counts.errors, false]],
    ["warnings", [counts.warnings, false]],
    ["baselined or suppressed", [counts.baselined + counts.suppressed, false]],
    ["tests declared", [tests.declared]],
    ["tests that can fail on a wrong value", [tests.canFail, true]],
    ...patterns.map(({ name, found }): [string, [number, boolean]] => [name, [found, false]]),
  ]);
}

function changedMeasures(now: Comparable, earlier: Comparable): Comparison["measures"] {
  const old = measuresOf(earlier);
  return [...measuresOf(now)].flatMap(([name, [after, isGood]]) => {
    const [before] = old.get(name) ?? [after];
    if (before === after) return [];
    const trend = after > before === isGood ? "better" : "worse";
    return { name, before, after, trend: isGood === undefined ? undefined : trend };
  });
}

/** What got better and worse since an earlier report on the same paths. */
export function compareReports(now: Comparable, earlier: Comparable, name: string): Comparison {
  const paired = new Map<Mention, Mention>();
  const free = new Set(earlier.findings);
  for (const likeness of LIKENESSES) {
    const keyOf = (finding: Mention): string => JSON.stringify(likeness(finding));
    const waiting = groupBy(free, keyOf);
    for (const finding of now.findings) {
      const match = paired.has(finding) ? undefined : waiting.get(keyOf(finding))?.pop();
      if (!match) continue;
      paired.set(finding, match);
      free.delete(match);
    }
  }
  const isNew = (finding: Mention): boolean => {
    const old = paired.get(finding);
    return !old || (old.severity === "warning" && finding.severity === "error");
  };
  return {
    with: name,
    measures: changedMeasures(now, earlier),
    added: now.findings.filter(isNew).map(({ fingerprint }) => fingerprint),
    gone: [...free].map(mention),
  };
}
