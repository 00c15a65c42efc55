import { groupBy } from "../../base/order.js";
import type { Change } from "../../change/model.js";
import type { Rewrite } from "../../change/outcomes.js";
import { contrasted, heirNote, orAllow } from "../../change/wording.js";
import { counted } from "../../coverage/wording.js";
import type { Detection, Rule } from "../../model/detector.js";
import { changeOfTests, LANGUAGES, ride } from "./samples.js";

const ALONE = "crucible found no change to the code or data that it could follow from the test.";
const WHY: Partial<Record<string, string>> = {
  input: `Its input changed too. ${ALONE}`,
  setup: `${ALONE} Other values in the test or its setup changed, which may explain it.`,
  compiler: `${ALONE} A new version of the compiler may word its messages otherwise.`,
};

function describe(rewrite: Rewrite): string {
  const [was, now] = contrasted(rewrite.was, rewrite.now);
  const how =
    was === "" ? `gained \`${now}\`` : now === "" ? `lost \`${was}\`` : `changed from \`${was}\` to \`${now}\``;
  return `${rewrite.subject ? `What is expected of \`${rewrite.subject}\`` : "An entry that the test goes through"} ${how}`;
}

function word(all: Rewrite[], { kept }: Change["tests"]): Detection {
  const isMild = ({ beside }: Rewrite): boolean => beside === "setup" || beside === "compiler";
  const [first, ...others] = all.toSorted((a, b) => Number(isMild(a)) - Number(isMild(b))) as [Rewrite, ...Rewrite[]];
  const more = others.length > 0 ? `, and ${counted(others.length, "other expectation")} changed too` : "";
  return {
    location: first.location,
    test: first.test,
    message: `${describe(first)}${more}.${heirNote(kept, first.test)} ${WHY[String(first.beside)] ?? ALONE}`,
    fix: `Restore the expected value, and fix the code. ${orAllow("expectation-changed")}`,
    mild: isMild(first),
    evidence: others.map((other) => ({ location: other.location, note: describe(other) })),
  };
}

export const expectationChanged: Rule<Pick<Change, "tests">> = {
  id: "expectation-changed",
  severity: "error",
  summary: "a test expects another value, and nothing that it reaches changed",
  examines: "tests of the base revision",
  detect({ tests }) {
    const unexplained = tests.rewritten.filter(({ beside }) => beside !== "code" && beside !== "name");
    const byTest = groupBy(unexplained, ({ test, location }) => JSON.stringify(test?.location ?? location.file));
    return { examined: tests.compared, detections: Array.from(byTest.values(), (all) => word(all, tests)) };
  },
  page: {
    why: "The quickest way to make a failing test pass is to copy the wrong output into it. If the code is the same, then either the old expectation or the new one is wrong, and a person should say which.",
    firesWhen:
      "An existing test's expected value changed, and no production code, data or dependency that the test reaches did. The value may stand in the check, a constant, a helper, a row of a table, an inline or file snapshot, a golden file or a Go `// Output:` comment. It is a warning when the test's setup or input data changed too, for the recorded messages of the Rust compiler, and when more than three tests got a new input together with a new value.",
    silentOn:
      "The same value in another spelling; a name that is replaced in both the input and the expected value; a new test, row or snapshot. When code that the test reaches changed too, there is no finding, and the report lists the old value beside the new one.",
  },
  samples: LANGUAGES.map((language) =>
    changeOfTests(
      language,
      ride(language, "short ride", 5),
      ride(language, "short ride", 5, 500),
      ride(language, "short ride", 5).replace("450", "250 + 200"),
    ),
  ),
};
