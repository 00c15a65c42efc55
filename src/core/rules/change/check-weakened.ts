import type { Weakening } from "../../change/compare-tests.js";
import type { Change } from "../../change/model.js";
import { demandOf, orAllow } from "../../change/wording.js";
import { counted } from "../../coverage/wording.js";
import type { Detection, Rule } from "../../model/detector.js";
import type { Test } from "../../model/facts.js";
import type { LanguageId } from "../../model/snapshot.js";
import { wordsFor } from "../../verdict/wording.js";
import { changeOfTests, LANGUAGES, named, ride } from "./samples.js";

function describe({ old, next, how }: Weakening): string {
  const was = `check that ${demandOf(old)}${old.helper ? `, in the helper \`${old.helper}\`,` : ""}`;
  if (!next) return `The ${was} is gone`;
  if (how === "conditional") return `The ${was} now runs only under a condition on the result`;
  if (how === "widened" && next.tolerance) return `The tolerance of the ${was} was widened to ${next.tolerance}`;
  const why = next.reason && wordsFor(next.reason);
  if (next.strength === "inert") return `The ${was} can no longer fail: ${why}`;
  return `The ${was} became looser: now ${why ? `\`${next.subject}\` ${why}` : demandOf(next)}`;
}

function word(test: Test, all: Weakening[]): Detection {
  const [first, ...others] = all.toSorted((a, b) => Number(Boolean(a.excuse)) - Number(Boolean(b.excuse))) as [
    Weakening,
  ];
  const more = others.length > 0 ? `, and ${counted(others.length, "other check")} lost ground too` : "";
  const doubt =
    first.excuse === "shrunk"
      ? "Code that the test reached was removed too."
      : "Other checks were added, which may cover it.";
  return {
    location: first.next?.location ?? test.location,
    test,
    message: `${describe(first)}${more}. ${first.excuse ? doubt : "A wrong result that failed the test before can now pass."}`,
    fix: `Restore the check, with a new expected value if the behaviour changed. ${orAllow("check-weakened")}`,
    mild: first.excuse !== undefined,
    evidence: (others as Weakening[]).map((other) => ({
      location: other.next?.location ?? test.location,
      note: describe(other),
    })),
  };
}

const LOOSER: Record<LanguageId, string> = {
  javascript: "expect(fare(5)).toBeTruthy();",
  python: "assert fare(5)",
  go: 'if got := Fare(5); got <= 0 {\n\tt.Errorf("got %d", got)\n}',
  rust: "assert!(fare(5) > 0);",
};

export const checkWeakened: Rule<Pick<Change, "tests">> = {
  id: "check-weakened",
  severity: "error",
  summary: "a check became looser, or was dropped",
  examines: "tests of the base revision",
  detect({ tests }) {
    const byTest = new Map<Test, Weakening[]>();
    for (const each of tests.weakened) byTest.set(each.test, [...(byTest.get(each.test) ?? []), each]);
    return { examined: tests.compared, detections: Array.from(byTest, ([test, all]) => word(test, all)) };
  },
  page: {
    why: "A failing check can be made to pass by asking less. The test keeps its name and its place in the count, and no longer says what the name promises.",
    firesWhen:
      "An exact check became a looser one, or one that cannot fail; a check was dropped or put under a condition; a tolerance or a bound was widened. Checks are followed into helpers, so gutting a shared helper is reported for each test that used it, in files that the change never touched too. It is a warning when the test was rewritten with other real checks, and when a check is dropped as code that the test reached is removed.",
    silentOn:
      "An equivalent spelling; a new expected value; a check that moved into a helper, a table or another test; a guard such as `toBeDefined()` dropped from beside a real check; a check on something that the change removes.",
  },
  samples: LANGUAGES.map((language) =>
    changeOfTests(
      language,
      ride(language, "short ride", 5),
      named(language, "short ride", LOOSER[language]),
      ride(language, "short ride", 6),
    ),
  ),
};
