import type { Test } from "../../model/facts.js";
import type { Change } from "../../model/prove.js";
import { judge } from "../../verdict/judge.js";
import { eachVerdict, type ProveRule } from "./verdicts.js";

function sentenceOf({ function: broken, change }: Change): string {
  return `\`${broken.name}\` ${change}`;
}

/** Why the audit has no finding for it. */
function besideAudit(test: Test): string {
  const { verdict, check } = judge(test);
  return verdict === "real" && check
    ? ` The audit accepts the assertion on line ${check.location.line}, but it holds for this wrong behaviour too.`
    : "";
}

export const SURVIVED: ProveRule = {
  id: "survived",
  severity: "error",
  summary: "a test stays green when the code that it calls is broken",
  examines: "tests with a verdict",
  page: {
    why: "A useful test fails when the code that it tests is broken. This test ran the broken code and passed.",
    firesWhen:
      "`crucible prove` changed the functions that the test calls, and no assertion failed. It made them return wrong values of the same shape, removed their side effects, and turned their errors into success. It is a warning for a test that claims little, such as a smoke test, a race test, or a test that only checks that nothing is thrown or that a number is above zero.",
    silentOn:
      "The rule does not report a test if one of its own assertions fails twice on the same change. A test is inconclusive if it already fails, is flaky, times out, runs code that crucible cannot follow, or reads a value that no mutant made wrong, such as a function, a sentinel or the keys of a map.",
  },
  detect: eachVerdict(
    ({ outcome }) => outcome === "survived",
    ({ test, changes }) => ({
      message: `It stayed green when ${sentenceOf(changes[0] as Change)}.${besideAudit(test)}`,
      fix: "Compare the result, or the effect, with the exact value that it should have.",
      evidence: changes.map((change) => {
        const { file, line, column } = change.function;
        return { location: { file, line, column }, note: sentenceOf(change) };
      }),
    }),
  ),
};
