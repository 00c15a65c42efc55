import type { Change } from "../../change/model.js";
import type { Disabling } from "../../change/outcomes.js";
import { orAllow } from "../../change/wording.js";
import type { Detection, Rule } from "../../model/detector.js";
import type { Requirement, Skip } from "../../model/facts.js";
import type { LanguageId } from "../../model/snapshot.js";
import { PINNED } from "../test/samples.js";
import { changeOfTests, LANGUAGES, named } from "./samples.js";

const FORMS: Record<Skip["form"], string> = {
  skip: "is skipped",
  ignored: "is ignored",
  todo: "is marked as still to be written",
  xfail: "is allowed to fail",
  override: "is emptied by an override",
  "empty-table": "has a table with no rows",
  "commented-out": "is commented out",
};

function word({ test, gate, stillRuns, cause, evidence }: Disabling): Detection {
  const { skip, uncollected, location } = test;
  const state = uncollected
    ? `is not collected: ${uncollected.why}`
    : skip
      ? FORMS[skip.form]
      : (cause?.clause ?? "runs only under a new condition");
  return {
    location: uncollected ? location : (skip ?? cause ?? (gate as Requirement)).location,
    test,
    message: `The test ran before this change, and now ${state}. ${stillRuns ? "It still runs in some builds, but not in all." : "What it guarded can break unnoticed."}`,
    mild: stillRuns,
    evidence,
    fix: `Let it run, and fix what makes it fail. ${orAllow("test-disabled")}`,
  };
}

const SKIPS: Record<LanguageId, string> = {
  javascript: "test.skip",
  python: '@pytest.mark.skip(reason="flaky")\n',
  go: 't.Skip("flaky")\n',
  rust: '#[ignore = "flaky"]\n',
};

export const testDisabled: Rule<Pick<Change, "tests">> = {
  id: "test-disabled",
  severity: "error",
  summary: "a test that ran is now skipped, gated or uncollected",
  examines: "tests of the base revision",
  detect: ({ tests }) => ({ examined: tests.compared, detections: tests.disabled.map(word) }),
  page: {
    why: "A skipped test keeps the count up and the suite green. The reason beside it is written by whoever wanted it out of the way, so a reviewer should see it.",
    firesWhen:
      "A test that ran in the base revision is now skipped, ignored, allowed to fail, commented out or no longer collected, or has gained a condition: a variable, build tag, feature, option or platform. The cause may stand in the test, in one row of its table, in a fixture, base class or hook, in the runner's configuration, or in the command that CI runs. A reason in the code makes no difference. It is a warning when the condition is a Cargo feature that CI turns on, a Go build constraint or Rust `cfg` that a plain build meets, or a skip that holds only on Windows or macOS, or only in a copy of the test program that the test starts.",
    silentOn:
      "A test that did not run before either, and a condition that the test already had, also when it is spelt otherwise or moves into a helper. A skip in the place of an early return.",
  },
  samples: LANGUAGES.map((language) => {
    const test = (name: string, skip?: string): string => named(language, name, PINNED[language], skip);
    return changeOfTests(language, test("short ride"), test("short ride", SKIPS[language]), test("ride across town"));
  }),
};
