import type { Detection, Detector } from "../../model/detector.js";
import type { Change, Outcome, Verdict } from "../../model/prove.js";

type ProveRule = Detector<Verdict[]> & { examines: string; page: { why: string; firesWhen: string; silentOn: string } };

export function sentenceOf({ function: broken, change }: Change): string {
  return `\`${broken.name}\` ${change}`;
}

function detecting(
  outcome: Outcome,
  describe: (verdict: Verdict) => Omit<Detection, "location" | "test">,
): ProveRule["detect"] {
  return (verdicts) => ({
    examined: verdicts.filter((verdict) => verdict.outcome !== "inconclusive").length,
    detections: verdicts
      .filter((verdict) => verdict.outcome === outcome)
      .map((verdict) => ({ location: verdict.test.location, test: verdict.test, ...describe(verdict) })),
  });
}

const SURVIVED: ProveRule = {
  id: "survived",
  severity: "error",
  summary: "a test stays green when the code that it calls is broken",
  examines: "tests with a verdict",
  page: {
    why: "A test is real if it fails when the thing it names is broken. This one ran the broken code and passed.",
    firesWhen:
      "`crucible prove` gave the functions that the test calls wrong results of the same shape, dropped their effects and turned their errors into success, and no check failed.",
    silentOn:
      "A test that notices any one change. A test that is red, flaky or timed out, that may run the code in a subprocess, or for which no mutation is suitable is inconclusive.",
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
    why: "No change to the product can fail a test that runs none of it.",
    firesWhen:
      "`crucible prove` saw the test run and pass, and no production function was called by it or by its setup.",
    silentOn: "A test of a production constant, and one that starts a subprocess: those are inconclusive.",
  },
  detect: detecting("unreached", () => ({
    message: "It passed without calling any production function, so no bug in one can fail it.",
    fix: "Call the real code, not a mock or a copy of it, and check its result.",
  })),
};

/** The rules of `crucible prove`. */
export const PROVE_RULES: ProveRule[] = [SURVIVED, UNREACHED];
