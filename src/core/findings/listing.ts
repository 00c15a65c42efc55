import { comparePlaces } from "../base/order.js";
import type { Check, Strength, Test, Tier } from "../model/facts.js";
import type { LanguageId, Location } from "../model/snapshot.js";
import { verdictOf } from "../verdict/judge.js";
import { wordsFor } from "../verdict/wording.js";

export interface ListedTest extends Location {
  name: string;
  suite: string[];
  language: LanguageId;
  runner?: string;
  tier: Tier;
  /** `real`, `unknown`, or the id of the rule that judged it. */
  verdict: string;
  /** Its strongest check. `why` is its reason in words. */
  check: (Check & { why?: string }) | null;
  checks: number;
  /** Why it does not run, or could not be judged. */
  reason?: string;
}

const STRONGEST_FIRST: Strength[] = ["real", "ran", "called", "hollow", "mocked", "tautology", "inert"];

function rankOf({ strength, conditional }: Check): number {
  return 2 * STRONGEST_FIRST.indexOf(strength) + Number(conditional);
}

export function listTests(tests: Test[]): ListedTest[] {
  return tests
    .map((test): ListedTest => {
      const { location, name, suite, language, runner, tier, checks } = test;
      const verdict = verdictOf(test);
      const [strongest] = checks.toSorted((a, b) => rankOf(a) - rankOf(b));
      const check = strongest ? { ...strongest, why: strongest.reason && wordsFor(strongest.reason) } : null;
      const reason = verdict === "unknown" ? test.unknown[0]?.reason : (test.uncollected?.why ?? test.skip?.reason);
      return { ...location, name, suite, language, runner, tier, verdict, check, checks: checks.length, reason };
    })
    .sort(comparePlaces);
}
