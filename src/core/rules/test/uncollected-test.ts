import type { Rule } from "../../model/detector.js";
import type { Uncollected } from "../../model/facts.js";
import { onVerdict } from "./each-test.js";
import { go, js, PINNED, py, rs, samples } from "./samples.js";

function including(pattern: string): Record<string, string> {
  return { "vitest.config.js": `export default { test: { include: ["${pattern}"] } };\n` };
}

export const uncollectedTest: Rule = {
  id: "uncollected-test",
  severity: "error",
  summary: "a test that the test runner never finds",
  examines: "tests",
  detect: onVerdict("uncollected-test", (test) => {
    const { why, fix } = test.uncollected as Uncollected;
    return { message: `The test never runs: ${why}. The code that it tests can break unnoticed.`, fix };
  }),
  page: {
    why: "The test runner says nothing about a test that it does not find. It does not even count it as skipped.",
    firesWhen:
      "A function looks like a test, but the test runner never finds it. For example, a later definition has the same name, its pytest class has an `__init__`, it is named `Testfoo`, it has no `#[test]`, no `mod` declares its file, or its file does not match the runner's patterns.\n\nIn JavaScript and Python, it is a warning when the runner leaves out a whole folder of three or more test files and finds tests elsewhere, or a file whose name starts with `_`, because people may start those by hand. It is also a warning when an identical test of the same name does run.",
    silentOn:
      "The rule does not report helpers that tests call, or mixins and abstract base classes that a collected class inherits. It ignores fixture and testdata folders, and the inputs of compile tests. It reports nothing when it cannot evaluate the runner's configuration.",
  },
  samples: [
    ...samples({ javascript: [js(PINNED.javascript), js(PINNED.javascript)] }).map((sample) => ({
      ...sample,
      shared: { ...sample.shared, "test/receipt.spec.js": `${Object.values(sample.good)[0]}` },
      bad: { ...sample.bad, ...including("test/**/*.spec.js") },
      good: { ...sample.good, ...including("test/**/*.{spec,test}.js") },
    })),
    ...samples({
      python: [
        `${py(PINNED.python)}\n\n${py("assert fare(6) == 490")}`,
        `${py(PINNED.python)}\n\n${py("assert fare(6) == 490", "test_six_kilometres")}`,
      ],
      go: [go(PINNED.go, "TestfiveKilometres"), go(PINNED.go, "Test_fiveKilometres")],
      rust: [rs(PINNED.rust, "test_five_kilometres", ""), rs(PINNED.rust, "test_five_kilometres")],
    }),
  ],
};
