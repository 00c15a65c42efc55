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
  detect: ({ tests }) => {
    // A focused suite is one fault, however many tests it holds.
    const focused = tests.filter((test) => test.focus);
    const detections = firstAtEachLine(focused, (test) => test.focus as Location).map((test) => ({
      location: test.focus as Location,
      test,
      message: "This focus marker stops the other tests from running, so they can all break unnoticed.",
      fix: "Remove the focus marker: `.only`, or the leading `f` or `F`.",
    }));
    return { examined: tests.length, detections };
  },
  page: {
    why: "A focus marker that is left after debugging disables the other tests of the file or the suite, and the run still passes.",
    firesWhen: "A test or suite is marked with `.only`, `fit`, `fdescribe`, or ginkgo's `FIt` and `FDescribe`.",
    silentOn: "The rule does not report an unrelated function or method named `fit` or `only`.",
  },
  samples: samples({
    javascript: [js(PINNED.javascript, undefined, "test.only"), js(PINNED.javascript)],
    go: [spec("FIt"), spec("It")],
  }),
};
