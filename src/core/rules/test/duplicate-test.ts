import type { Detection, Rule } from "../../model/detector.js";
import type { Test } from "../../model/facts.js";
import { verdictOf } from "../../verdict/judge.js";
import { go, js, PINNED, py, rs, samples } from "./samples.js";

function copiesAmong(tests: Test[]): Detection[] {
  const originals = new Map<string, Test>();
  return tests.flatMap((test) => {
    if (verdictOf(test) !== "real") return [];
    const key = `${test.bodyDigest} ${test.setupDigest}`;
    const original = originals.get(key) ?? test;
    originals.set(key, original);
    // Tests that one macro call generates stand at one place.
    if (original.startLine === test.startLine) return [];
    return {
      location: test.location,
      test,
      message: `The test has the same body and inputs as "${original.name}", so it tests no case of its own.`,
      fix: "Give it the inputs that its name describes, or delete it.",
      evidence: [{ location: original.location, note: "the first copy" }],
    };
  });
}

function six(check: string): string {
  return check.replace("(5)", "(6)").replace("450", "490");
}

export const duplicateTest: Rule = {
  id: "duplicate-test",
  severity: "warning",
  summary: "a test with the same body and inputs as another",
  examines: "tests",
  detect: ({ files, tests }) => ({
    examined: tests.length,
    detections: files.flatMap((file) => copiesAmong(file.tests)),
  }),
  page: {
    why: "If a test is copied and then not edited, the case that its new name describes is not tested.",
    firesWhen:
      "A test has the same body, suite, parameters and decorators as an earlier one in its file. Layout and comments do not count.",
    silentOn:
      "The rule does not report the same body with a different fixture, table or setup. It also skips a body with no real assertion, because another rule reports that.",
  },
  samples: samples({
    javascript: [
      `${js(PINNED.javascript)}\n${js(PINNED.javascript, "prices six kilometres")}`,
      `${js(PINNED.javascript)}\n${js(six(PINNED.javascript), "prices six kilometres")}`,
    ],
    python: [
      `${py(PINNED.python)}\n\n${py(PINNED.python, "test_six_kilometres")}`,
      `${py(PINNED.python)}\n\n${py(six(PINNED.python), "test_six_kilometres")}`,
    ],
    go: [
      `${go(PINNED.go)}\n\n${go(PINNED.go, "TestSixKilometres")}`,
      `${go(PINNED.go)}\n\n${go(six(PINNED.go), "TestSixKilometres")}`,
    ],
    rust: [
      `${rs(PINNED.rust)}\n\n${rs(PINNED.rust, "six_kilometres")}`,
      `${rs(PINNED.rust)}\n\n${rs(six(PINNED.rust), "six_kilometres")}`,
    ],
  }),
};
