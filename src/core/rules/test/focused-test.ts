import type { Rule } from "../../model/detector.js";
import type { Location } from "../../model/snapshot.js";
import { firstAtEachLine } from "../places.js";
import { js, PINNED, samples } from "./samples.js";

function spec(opener: string): string {
  return `var _ = ${opener}("prices five kilometres", func() {\n\tExpect(Fare(5)).To(Equal(450))\n})`;
}

export const focusedTest: Rule = {
  id: "focused-test",
  severity: "error",
  summary: "a focused test (such as `.only`) that stops the other tests from running",
  examines: "tests",
  detect: ({ files, tests }) => {
    // A focused suite is one fault, however many tests it holds.
    const focused = tests.filter((test) => test.focus);
    // jest's focus only reaches the other tests of its file.
    const harmless = new Set(
      files.flatMap((file) => (file.tests.every(({ focus, runner }) => focus && runner === "jest") ? file.tests : [])),
    );
    const detections = firstAtEachLine(focused, (test) => test.focus as Location).map((test) => ({
      location: test.focus as Location,
      test,
      mild: harmless.has(test),
      message: harmless.has(test)
        ? "This focus marker will stop any test that is added to this file from running."
        : "This focus marker stops the other tests from running, so they can all break unnoticed.",
      fix: "Remove the focus marker: `.only`, or the leading `f` or `F`.",
    }));
    return { examined: tests.length, detections };
  },
  page: {
    why: "A focus marker that is left after debugging disables the other tests of the file or the suite, and the run still passes.",
    firesWhen:
      "A test or suite is marked with `.only`, `fit`, `fdescribe`, or ginkgo's `FIt` and `FDescribe`. Under jest, it is a warning when every test of the file is focused.",
    silentOn: "The rule does not report an unrelated function or method named `fit` or `only`.",
  },
  samples: samples({
    javascript: [js(PINNED.javascript, undefined, "test.only"), js(PINNED.javascript)],
    go: [spec("FIt"), spec("It")],
  }),
};
