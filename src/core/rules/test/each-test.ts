import type { Detection, Facts, Outcome } from "../../model/detector.js";
import type { Check, Test } from "../../model/facts.js";
import { judge } from "../../verdict/judge.js";

type Wording = Pick<Detection, "message" | "fix"> & Partial<Detection>;

/** A detector that looks at one test at a time. */
export function eachTest(
  look: (test: Test) => Wording | undefined,
  applies?: (test: Test) => boolean,
): (facts: Facts) => Outcome {
  return (facts) => {
    const tests = applies ? facts.tests.filter(applies) : facts.tests;
    const detections: Detection[] = [];
    for (const test of tests) {
      const found = look(test);
      if (found) detections.push({ location: test.location, test, ...found });
    }
    return { examined: tests.length, detections };
  };
}

/**
 * A detector for the tests whose verdict is this rule. With `beside`, a check of that strength is also worth a warning
 * in a test that holds a real one.
 */
export function onVerdict(
  id: string,
  word: (test: Test, check: Check) => Wording,
  beside?: Check["strength"],
): (facts: Facts) => Outcome {
  return eachTest((test) => {
    const judgement = judge(test);
    const stray = judgement.verdict === "real" ? test.checks.find((check) => check.strength === beside) : undefined;
    if (judgement.verdict !== id && !stray) return undefined;
    const check = stray ?? judgement.check;
    const mild = stray !== undefined || judgement.mild;
    return {
      location: check?.location ?? test.location,
      mild,
      modest: judgement.modest,
      ...word(test, check as Check),
    };
  });
}
