import { sumOf } from "../base/order.js";
import type { Facts } from "../model/detector.js";
import type { Test } from "../model/facts.js";
import type { Evidence } from "../model/grounds.js";
import type { ReasonId } from "../model/reasons.js";
import { verdictOf } from "../verdict/judge.js";
import type { Judged } from "./assess.js";
import type { Harm } from "./report.js";
import { hiddenBy } from "./scorecard.js";

/** How much harm the findings of one cause do. The figures only order causes, and never change a severity. */

export type Accused = Pick<Judged, "finding" | "test">;

/** A check that is written and cannot work misleads more than one that is missing or loose. */
const BY_RULE = new Map<string, [weight: number, kind?: Harm["kind"]]>([
  ["ignored-test-failure", [20, "disarms-suite"]],
  ["focused-test", [12, "disarms-suite"]],
  ["inert-assertion", [7, "pretends"]],
  ["uncollected-test", [6, "never-runs"]],
  ["self-mock", [5, "pretends"]],
  ["never-run-test", [5, "never-runs"]],
  ["coverage-omit", [4]],
  ["conditional-assertion", [4, "pretends"]],
  ["tautology", [4, "pretends"]],
  ["skipped-test", [2]],
]);
const BY_EVIDENCE: Partial<Record<Evidence, [weight: number, kind: Harm["kind"]]>> = {
  "failures-swallowed": [5, "cannot-fail"],
  "error-dropped": [4, "cannot-fail"],
  empty: [3.5, "cannot-fail"],
  "no-production-code": [2.5, "cannot-fail"],
};
const OWN_DATA = new Set<ReasonId | undefined>(["own-literals", "read-back"]);
const USUAL = 2.5;
const OWN_DATA_ONLY = 2;
/** The test still has a real check, so the finding is about its style, or about one check of several. */
const MINOR = 0.5;
/** Hiding this many lines from coverage weighs as much as one more test. */
const LINES_PER_TEST = 50;
const HIGH_STAKES = 1.75;
const SENSITIVE =
  /secur|injection|traversal|xss|csrf|ssrf|privilege|permission|auth(?!or(?!i[sz]))|password|secret|encrypt|saniti[sz]|payment|billing|delet|remov|destroy|purge|overwrit/i;

function weightOf({ finding, test }: Accused): [weight: number, kind?: Harm["kind"]] {
  const known = BY_RULE.get(finding.rule);
  if (test && verdictOf(test) === "real" && (!known || known[1] === "pretends")) return [MINOR];
  // It checks only data of its own, so little code is wrongly thought to be tested.
  if (finding.rule === "tautology" && test?.checks.every(({ reason }) => OWN_DATA.has(reason?.is)))
    return [OWN_DATA_ONLY, "pretends"];
  const evidence = test?.grounds?.evidence;
  return known ?? (evidence && BY_EVIDENCE[evidence]) ?? [USUAL];
}

function isSensitive({ test }: Accused): boolean {
  return test !== undefined && SENSITIVE.test([test.location.file, ...test.suite, test.name].join(" "));
}

/**
 * The names of the production code that a test uses, and that no test which may notice a bug uses. Names are compared
 * without their files, since one function can be imported from several.
 */
function unprotectedIn(facts: Facts | undefined, neverRun: Set<Test | undefined>): (test?: Test) => string[] {
  // With a part of the suite, the other tests are not known.
  if (!facts?.whole || facts.untouched) return () => [];
  const protectedNames = new Set<string>();
  for (const test of facts.tests) {
    if (neverRun.has(test) || !["real", "unknown"].includes(verdictOf(test))) continue;
    for (const { name } of test.targets) protectedNames.add(name);
  }
  return (test) =>
    (test?.targets ?? []).map(({ name }) => name).filter((name) => name !== "default" && !protectedNames.has(name));
}

export interface Weighed {
  /** The finding that best shows the cause. */
  lead: Accused;
  harm: Harm;
  score: number;
}

/** Each doubling adds the same, so that a hundred mild cases do not bury one that is bad. */
function growth(amount: number, step: number): number {
  return 1 + step * Math.log2(1 + amount);
}

/** `neverRun` are the tests that no CI job runs. */
export function weigher(facts: Facts | undefined, neverRun: Set<Test | undefined>): (cause: Accused[]) => Weighed {
  const unprotectedOf = unprotectedIn(facts, neverRun);
  const placeOf = ({ file, line, column }: Accused["finding"] | Test["location"]): string =>
    `${line}:${column}:${file}`;
  return (cause) => {
    const members = cause.map((accused) => {
      const [weight, kind] = weightOf(accused);
      const [sensitive, unprotected] = [isSensitive(accused), unprotectedOf(accused.test)];
      return { accused, kind, sensitive, unprotected, weight: weight * (sensitive ? HIGH_STAKES : 1) };
    });
    const lead = members.reduce((best, each) =>
      (each.weight - best.weight || each.unprotected.length - best.unprotected.length) > 0 ? each : best,
    );
    const unprotected = [...new Set([lead, ...members].flatMap((member) => member.unprotected))];
    const omits = new Set(cause.flatMap(({ finding }) => (finding.rule === "coverage-omit" ? placeOf(finding) : [])));
    const hiddenLines =
      facts && omits.size > 0
        ? hiddenBy(facts.coverage.omits.filter(({ location }) => omits.has(placeOf(location))))?.lines
        : undefined;
    const others = hiddenLines === undefined ? cause.length - 1 : hiddenLines / LINES_PER_TEST;
    // One bad test does not make all the others of its cause as bad.
    const mean = sumOf(members, ({ weight }) => weight) / members.length;
    return {
      lead: lead.accused,
      harm: { kind: lead.kind, findings: cause.length, unprotected, hiddenLines, sensitive: lead.sensitive },
      score: ((lead.weight + mean) / 2) * growth(others, 0.5) * growth(unprotected.length, 0.25),
    };
  };
}
