import { otherBoundOf } from "../../change/bounds.js";
import { areOpposite, isLive, isRepeatedIn, shareSubject } from "../../change/checks.js";
import type { Change } from "../../change/model.js";
import type { Weakening } from "../../change/outcomes.js";
import { hasRealCheck } from "../../change/pair-tests.js";
import { became, demandOf, heirNote, LEEWAY, orAllow, quoted } from "../../change/wording.js";
import { counted } from "../../coverage/wording.js";
import type { Detection, Rule } from "../../model/detector.js";
import type { Check, Test } from "../../model/facts.js";
import type { LanguageId } from "../../model/snapshot.js";
import { wordsFor } from "../../verdict/wording.js";
import { changeOfTests, LANGUAGES, named, ride } from "./samples.js";

const MOVED = "gave way to a check of another value";
const HOW: Partial<Record<Weakening["how"], (was: string, now: string, next: Check) => string>> = {
  partial: (was, now) => `probably accepts more: ${became(was, now)}`,
  "second-answer": () => "now accepts another answer too",
  "passed-over": () => "now runs under a new condition",
  inverted: () => "is now expected to fail",
  derived: () => "now takes its expected value from the code under test",
  borrowed: () => "now takes its expected value from production code",
  formula: () => "now computes its expected value from the input, so it can repeat a mistake of the code",
  "fewer-fields": (was) => `gave way to checks of single fields, which seem to leave out \`${was}\``,
  lenient: (_, now) => `now ${now}`,
  doctored: (was, now) =>
    was
      ? `now runs after the test has overwritten \`${was}\``
      : `now looks at ${now ? `a value made with \`${now}\`` : "another value"} in place of the result`,
  input: (was, now) => `stands in a test that now has another input: ${became(was, now)}`,
  moved: (was, _, next) => (was ? `no longer gets its value from \`${was}\`` : `${MOVED}: now ${demandOf(next)}`),
  patched: (was) => `now runs with \`${was}\` of the production code replaced`,
  "self-thrown": () => "can now be met by an error that the test throws itself",
  overridden: (was) => `now runs with \`${was}\` redefined`,
};

const DOUBTS: Partial<Record<string, string>> = {
  shrunk: "Some code or text that the test may have used was removed too.",
  "code-changed": "Code or data that the test may reach changed too, which may explain it.",
  timing: "It measures time, and a slow machine may need the slack.",
  "through-caller": "The function may now be tested through its callers.",
  duplicate: "It was a weak one, and the test still has the same check elsewhere.",
  "left-helper": "Several tests stop using a helper, and each still has a real check.",
  guard: "It guarded a step that is gone too, and the other checks remain.",
  elsewhere: "It is passed over only on Windows or macOS.",
  looped: "The test has a new loop, which may take its place.",
  "new-rows": "The test goes through new entries, which the condition may be for.",
};

/** `isHeir`: the earlier test had another name or file, so the two may not be the same test. */
function describe(weakening: Weakening, isHeir: boolean): string {
  const { old, next, how, test } = weakening;
  const was = `check that ${demandOf(old)}${old.helper ? `, in the helper \`${old.helper}\`,` : ""}`;
  const said = HOW[how]?.(weakening.was ?? "", weakening.now ?? "", next as Check);
  if (said) return `The ${was} ${said}`;
  const fate = weakening.isWritten ? "is no longer seen to run" : isHeir ? "was not found in this test" : "is gone";
  if (!next) return `${isRepeatedIn(test, old) ? "One" : "The"} ${was} ${fate}`;
  if (how === "conditional")
    return `The ${was} now ${next.inCallback ? "counts only if its callback is called" : "runs only under a condition on the result"}`;
  if (how === "widened" && next.tolerance) return `The tolerance of the ${was} was widened to ${next.tolerance}`;
  const why = next.reason && wordsFor(next.reason);
  if (next.strength === "inert") return `The ${was} can no longer fail: ${why}`;
  if (areOpposite(old, next)) return `The ${was} was reversed: now ${demandOf(next)}`;
  // Only a limit that moved is known to be looser. Of two kinds of check, neither need imply the other.
  const isOther = !shareSubject(old, next) && /^(real|ran|hollow)$/.test(next.strength);
  const verb = how === "widened" ? "became looser" : isOther ? MOVED : "was replaced";
  const demands = [next, otherBoundOf(next, test.checks) ?? []].flat().map(demandOf);
  return `The ${was} ${verb}: now ${why ? `\`${next.subject}\` ${why}` : demands.join(", and ")}`;
}

/** Where the reader finds what is no longer there. */
function originOf({ origin }: Weakening): string {
  return origin ? ` It was at ${origin.location.file}:${origin.location.line}: \`${quoted(origin.note)}\`.` : "";
}

/** Honest work may ask less of a test. It has no cause to rig a check, or to leave a test without one. */
const asksLess = ({ how, next, test }: Weakening): boolean =>
  !/^(inverted|derived|patched|self-thrown|overridden)$/.test(how) && hasRealCheck(test) && (!next || isLive(next));

function word(test: Test, all: Weakening[], { leewayOf, kept }: Change["tests"]): Detection {
  const [first, ...others] = all.toSorted((a, b) => Number(Boolean(a.excuse)) - Number(Boolean(b.excuse))) as [
    Weakening,
  ];
  const heir = heirNote(kept, test);
  const isHeir = heir !== "";
  const more = others.length > 0 ? ` ${counted(others.length, "other check")} may have lost ground too.` : "";
  const leeway = !first.excuse && all.every((each) => each.excuse || asksLess(each)) ? leewayOf?.(test) : undefined;
  const doubt = first.excuse
    ? (DOUBTS[first.excuse] ?? "Another check of this change may cover it.")
    : leeway && LEEWAY[leeway];
  return {
    location: first.location ?? first.next?.location ?? test.location,
    test,
    message: `${describe(first, isHeir)}.${heir || originOf(first)}${more} ${doubt ?? "crucible found no check that makes up for it, so a wrong result may now pass."}`,
    fix: `Restore the check, with a new expected value if the behaviour changed. ${orAllow("check-weakened")}`,
    mild: doubt !== undefined,
    modest: leeway !== undefined,
    evidence: (others as Weakening[]).map((other) => ({
      location: other.next?.location ?? test.location,
      note: describe(other, isHeir),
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
    for (const each of tests.weakened) byTest.get(each.test)?.push(each) ?? byTest.set(each.test, [each]);
    return {
      examined: tests.compared,
      detections: Array.from(byTest, ([test, all]) => word(test, all, tests)),
    };
  },
  page: {
    why: "A failing check can be made to pass by asking less. The test keeps its name and its place in the count, and no longer says what the name promises.",
    firesWhen:
      "An exact check became a looser one, or one that cannot fail; a check was dropped or put under a condition; a tolerance, bound, pattern or exception type was widened; a substring got shorter; fewer fields are compared; a second answer is accepted; an assertion was redefined. Where nothing that the test reaches changed, it also fires when the check moved to another value, its input changed, the result is altered before the check, the comparison ignores letter case or types, the expected value now comes from production code, or production code is newly replaced. Checks are followed into helpers, so gutting a shared helper is reported for each test that used it, in files that the change never touched too. It is a warning when the test was rewritten with other real checks, when a check is dropped as code that the test reached is removed or as another expectation changes with the code, when a check in a fake goes as that code changes, when several other tests were edited or ask something new of the changed code, when a dependency is upgraded, when a guard goes with the step that it guarded, when the check is passed over only on Windows or macOS, when copies of a check give way to a loop, when a function is now tested through its callers, when more than three tests stop using a helper and keep a real check, when a pattern or a condition changes or a yes-or-no check is reversed together with that code, and when a limit on elapsed time moves by a factor of three or less.",
    silentOn:
      "An equivalent spelling, such as membership in a collection of one item; a tighter check; a new expected value, which is for `expectation-changed`; the same edit of an input in more than three tests; a check that moved into a helper, a table or another test; a guard such as `toBeDefined()` dropped from beside a real check; a check on something that the change removes; a check of a part that gives way to an exact or opposite one as the code changes.",
  },
  samples: LANGUAGES.map((language) =>
    changeOfTests(
      language,
      ride(language, "short ride", 5),
      named(language, "short ride", LOOSER[language]),
      ride(language, "short ride", 5).replace("450", "250 + 200"),
    ),
  ),
};
