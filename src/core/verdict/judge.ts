import type { Check, Strength, Test } from "../model/facts.js";

/** One defect gives one finding: this is the order of precedence among the rules about whether a test can fail. */

export interface Judgement {
  /** `real`, `unknown`, or the id of a rule. */
  verdict: string;
  /** The check that earned it. */
  check?: Check;
  /** The finding is at most a warning. */
  mild?: boolean;
}

export function judge(test: Test): Judgement {
  const { checks, skip } = test;
  if (test.uncollected) return { verdict: "uncollected-test" };
  if (skip)
    return {
      verdict: "skipped-test",
      mild: skip.reason !== undefined || test.empty || skip.form === "todo" || skip.form === "xfail",
    };
  const first = (strength: Strength): Check | undefined => checks.find((check) => check.strength === strength);
  const real = checks.find((check) => check.strength === "real" && !check.helper) ?? first("real");
  if (real && !real.conditional) return { verdict: "real", check: real };
  const live = checks.filter((check) => ["real", "ran", "called", "hollow"].includes(check.strength));
  const conditional = live.length > 0 && live.every((check) => check.conditional);
  if (real) return { verdict: conditional ? "conditional-assertion" : "real", check: real };
  if (test.delegates) return { verdict: "real" };
  if (test.unknown.length > 0) return { verdict: "unknown" };
  const [ran, called, hollow] = [first("ran"), first("called"), first("hollow")];
  const weak = ran ?? called;
  const excused = test.claimsOnlySurvival && !test.swallowsFailure;
  const [mocked, inert, tautology] = [first("mocked"), first("inert"), first("tautology")];
  if (mocked && !weak) return { verdict: "self-mock", check: mocked };
  if (inert) return { verdict: "inert-assertion", check: inert, mild: weak !== undefined };
  if (tautology) return { verdict: "tautology", check: tautology, mild: excused || weak !== undefined };
  if (live.length === 0) return { verdict: "no-assertion", mild: excused };
  if (!weak) return { verdict: "hollow-assertion", check: hollow, mild: excused };
  if (conditional) return { verdict: "conditional-assertion", check: weak };
  return called && !ran
    ? { verdict: "mock-only-assertion", check: called }
    : { verdict: "unverified-output", check: ran };
}

export function verdictOf(test: Test): string {
  return judge(test).verdict;
}
