import { wordsOf } from "../../grade/names.js";
import type { Rule } from "../../model/detector.js";
import type { Test } from "../../model/facts.js";
import { runs } from "../../verdict/summary.js";
import { eachTest } from "./each-test.js";
import { go, js, PINNED, py, rs, samples } from "./samples.js";

const FILLER = /^(tests?|it|should|works?|working|case|foo|bar|baz|stuff|things?|something|my|dummy|asdf|xxx|\d{1,2})$/;

function meaningfulWords(name: string): string[] {
  const words = wordsOf(name.replace(/(?<=test)(?=\d)/i, " ")).split(" ");
  // A title of symbols alone, such as an operator, names its subject.
  return words.filter((word) => !FILLER.test(word));
}

/** `works` is completed by any suite that names a unit; `test_1` needs one that states a behaviour. */
function isPlaceholder(name: string): boolean {
  return /^test[\W_]*\d+$/i.test(name);
}

/** Go reports a failure under its package, and a bare `Test` is the usual entry to that package's suite. */
function standsForItsPackage({ language, name }: Test): boolean {
  return language === "go" && name === "Test";
}

export const vagueName: Rule = {
  id: "vague-name",
  severity: "warning",
  summary: "a test whose name does not say what it tests",
  examines: "tests",
  detect: eachTest((test) => {
    const vague =
      runs(test) &&
      !test.delegates &&
      !standsForItsPackage(test) &&
      test.name !== "" &&
      meaningfulWords(test.name).length === 0 &&
      test.suite.flatMap(meaningfulWords).length < (isPlaceholder(test.name) ? 3 : 1);
    if (!vague) return undefined;
    return {
      message: `The name \`${test.name}\` does not say what is tested, so a failure will not tell you what broke.`,
      fix: "Name the test after the behaviour that it checks.",
    };
  }),
  page: {
    why: "When a test called `test_1` fails, nobody knows whether the code or the test is wrong, and the test gets changed to pass.",
    firesWhen:
      "The name is made only of words such as `test`, `works`, `case` and `foo`, and numbers of up to two digits.",
    silentOn:
      "The rule does not report a name that is clear together with the name of its suite, or a test that is named after the code under test or a bug's number. It also does not report a test that only starts a suite, or a Go function that is named just `Test`.",
  },
  samples: samples({
    javascript: [js(PINNED.javascript, "works"), js(PINNED.javascript)],
    python: [py(PINNED.python, "test_1"), py(PINNED.python)],
    go: [go(PINNED.go, "Test1"), go(PINNED.go, "TestFare")],
    rust: [rs(PINNED.rust, "it_works"), rs(PINNED.rust)],
  }),
};
