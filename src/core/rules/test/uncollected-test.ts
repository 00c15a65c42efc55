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
  summary: "a test that its runner never finds",
  examines: "tests",
  detect: onVerdict("uncollected-test", (test) => {
    const { why, fix } = test.uncollected as Uncollected;
    return { message: `The test never runs: ${why}. Whatever it guards can break unnoticed.`, fix };
  }),
  page: {
    why: "Nothing reports a test that is never found: it is not even counted as skipped.",
    firesWhen:
      "It looks like a test, but its runner never finds it: a later definition of the same name shadows it, its pytest class has an `__init__`, it is named `Testfoo`, it lacks `#[test]`, no `mod` declares its file, or its file is outside the runner's patterns.",
    silentOn:
      "Helpers that tests call. Mixins and abstract bases that a collected class inherits. Fixture and testdata trees, and the inputs of compile tests. Configuration that cannot be evaluated.",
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
