import type { Detection, Detector } from "../../model/detector.js";
import type { Test } from "../../model/facts.js";
import type { Change, Outcome, Verdict } from "../../model/prove.js";

type ProveRule = Detector<Verdict[]> & { examines: string; page: { why: string; firesWhen: string; silentOn: string } };

export function sentenceOf({ function: broken, change }: Change): string {
  return `\`${broken.name}\` ${change}`;
}

/** A test that claims little gets the warning that the audit gives it. */
function severityOf({ checks, grounds }: Test): Pick<Detection, "mild" | "modest"> {
  if (checks.length > 0 && checks.every(({ claim, negated }) => claim === "throws" && negated)) return { mild: true };
  return grounds?.modesty ? { mild: true, modest: true } : {};
}

function detecting(
  outcome: Outcome,
  describe: (verdict: Verdict) => Omit<Detection, "location" | "test">,
): ProveRule["detect"] {
  return (verdicts) => ({
    examined: verdicts.filter((verdict) => verdict.outcome !== "inconclusive").length,
    detections: verdicts
      .filter((verdict) => verdict.outcome === outcome)
      .map((verdict) => ({
        location: verdict.test.location,
        test: verdict.test,
        ...severityOf(verdict.test),
        ...describe(verdict),
      })),
  });
}

const SURVIVED: ProveRule = {
  id: "survived",
  severity: "error",
  summary: "a test stays green when the code that it calls is broken",
  examines: "tests with a verdict",
  page: {
    why: "A useful test fails when the code that it tests is broken. This test ran the broken code and passed.",
    firesWhen:
      "`crucible prove` changed the functions that the test calls, and no assertion failed. It made them return wrong values of the same shape, removed their side effects, and turned their errors into success. It is a warning for a test that claims little, such as a smoke test, a race test or a test that only checks that nothing is thrown.",
    silentOn:
      "The rule does not report a test if one of its own assertions fails twice on the same change. A test is inconclusive if it already fails, is flaky, times out, may run the code in a subprocess, or has no suitable mutation.",
  },
  detect: detecting("survived", ({ changes }) => ({
    message: `It stayed green when ${sentenceOf(changes[0] as Change)}.`,
    fix: "Compare the result, or the effect, with the exact value that it should have.",
    evidence: changes.map((change) => {
      const { file, line, column } = change.function;
      return { location: { file, line, column }, note: sentenceOf(change) };
    }),
  })),
};

const UNREACHED: ProveRule = {
  id: "unreached",
  severity: "error",
  summary: "a test runs no production code",
  examines: "tests with a verdict",
  page: {
    why: "If a test runs no production code, no bug in that code can make it fail.",
    firesWhen:
      "`crucible prove` saw the test run and pass, and no production function was called by it or by its setup.",
    silentOn:
      "The rule does not report a test of a production constant, or a test that starts a subprocess. Those tests are inconclusive.",
  },
  detect: detecting("unreached", () => ({
    message: "It passed without calling any production function, so no bug in one can fail it.",
    fix: "Call the real code, not a mock or a copy of it, and check its result.",
  })),
};

/** The rules of `crucible prove`. */
export const PROVE_RULES: ProveRule[] = [SURVIVED, UNREACHED];
