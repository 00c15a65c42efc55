import type { Check, Skip, Strength, Test } from "../model/facts.js";

/** One defect gives one finding: this is the order of precedence among the rules about whether a test can fail. */

export interface Judgement {
  /** `real`, `unknown`, or the id of a rule. */
  verdict: string;
  /** The check that earned it. */
  check?: Check;
  /** The finding is at most a warning. */
  mild?: boolean;
  /** It is mild only because the test is modest, which the `strict` setting overrules. */
  modest?: boolean;
}

/** The other forms say that the test is unwritten, known to fail, opt-in, or not for this class. */
const ALWAYS_DEAD = new Set<Skip["form"]>(["skip", "empty-table", "commented-out"]);

const isReal = ({ strength }: Check): boolean => strength === "real";
const isOwnAndReal = (check: Check): boolean => isReal(check) && !check.helper;

export function judge(test: Test): Judgement {
  const { checks, skip } = test;
  if (test.uncollected) return { verdict: "uncollected-test", mild: test.uncollected.harmless };
  if (skip)
    return {
      verdict: "skipped-test",
      mild: skip.reason !== undefined || skip.leftover || test.empty || !ALWAYS_DEAD.has(skip.form),
    };
  const real = checks.find(isOwnAndReal) ?? checks.find(isReal);
  if (real && !real.conditional) return { verdict: "real", check: real };
  const first = (strength: Strength): Check | undefined => checks.find((check) => check.strength === strength);
  // A helper's check is more often about the setup.
  const own = (strength: Strength): Check | undefined =>
    checks.find((check) => check.strength === strength && !check.helper) ?? first(strength);
  const live = checks.filter((check) => ["real", "ran", "called", "hollow"].includes(check.strength));
  const conditional = live.length > 0 && live.every((check) => check.conditional);
  if (real) return { verdict: conditional ? "conditional-assertion" : "real", check: real };
  if (test.delegates) return { verdict: "real" };
  if (test.unknown.length > 0) return { verdict: "unknown" };
  // A check of success is the least that a test says.
  const saysMore = checks.find(
    ({ strength, helper, reason }) => strength === "ran" && !helper && reason?.is !== "only-succeeds",
  );
  const [ran, called] = [saysMore ?? own("ran"), own("called")];
  const hollow = checks[test.grounds?.check ?? -1] ?? own("hollow");
  const weak = ran ?? called;
  const modest = test.grounds?.evidence === undefined;
  const severity = weak ? { mild: true } : { mild: modest, modest };
  const [mocked, inert, tautology] = [first("mocked"), first("inert"), first("tautology")];
  if (mocked && !weak) return { verdict: "self-mock", check: mocked, ...severity };
  if (inert) return { verdict: "inert-assertion", check: inert, ...severity };
  if (tautology) return { verdict: "tautology", check: tautology, ...severity };
  if (live.length === 0) return { verdict: "no-assertion", ...severity };
  if (!weak) return { verdict: "hollow-assertion", check: hollow, ...severity };
  if (conditional) return { verdict: "conditional-assertion", check: weak };
  return called && !ran
    ? { verdict: "mock-only-assertion", check: called }
    : { verdict: "unverified-output", check: ran };
}

export function verdictOf(test: Test): string {
  return judge(test).verdict;
}
