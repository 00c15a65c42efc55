import type { Rule } from "../../model/detector.js";
import type { Check, Test } from "../../model/facts.js";
import type { Grounds } from "../../model/grounds.js";
import { sentenceFor } from "../../verdict/grounds-wording.js";
import { onVerdict } from "./each-test.js";
import { go, js, PINNED, py, rs, samples } from "./samples.js";
import { equalityFor, whatWeSaw } from "./spelling.js";

function fixFor(test: Test, check: Check): string {
  const { evidence, modesty } = test.grounds as Grounds;
  if (modesty === "existence" || evidence === "repeated-existence")
    return `Use it, and compare what it does with what you expect: ${equalityFor(test, check, "result")}.`;
  return check.reason?.is === "result-unread"
    ? `Compare the value that it returns with the one you expect: ${equalityFor(test, check, "value")}.`
    : `Compare it with the value you expect: ${equalityFor(test, check)}.`;
}

export const hollowAssertion: Rule = {
  id: "hollow-assertion",
  severity: "error",
  summary: "a test that only shows that a value is there",
  examines: "tests",
  detect: onVerdict("hollow-assertion", (test, check) => ({
    message: `${whatWeSaw(check)}. ${sentenceFor(test.grounds as Grounds)}`,
    fix: fixFor(test, check),
  })),
  page: {
    why: "Code that returns the wrong amount, the wrong user or an empty shell still returns something that is defined, truthy and of the right type.",
    firesWhen:
      "Every check only shows that a value with more content is present, truthy, of some type, or `Ok`: `toBeDefined`, `assert x`, `is not None`, `isinstance`, `is_some()`, `is_ok()`, or a lone `got == nil` or `err != nil`. crucible reads what the production function returns from its declaration or its body.\n\nIt is an error when the function computed data from the test's input, or when several tests of a file make the same existence check under different names. It is a warning when the value is an import, a new object, a handle or one field of the result, and when the function may also answer with nothing or an error.",
    silentOn:
      "A boolean predicate or comparison. Exact negatives such as `is None`. A lookup whose key is the claim (`find`, `re.search`, `getByText`). Rejection of bad input. Success of a function whose whole result is success. A result or a success, when another test in the file pins that the same function can give nothing or an error. A type check where choosing the type is the behaviour. Any such check beside a real one.",
  },
  samples: samples({
    javascript: [js("expect(fare(5)).toBeDefined();"), js(`expect(fare(5)).toBeDefined();\n${PINNED.javascript}`)],
    python: [py("assert fare(5) is not None"), py(PINNED.python)],
    go: [
      go('if _, err := Parse("5"); err != nil {\n\tt.Fatal(err)\n}'),
      go('if got, err := Parse("5"); err != nil || got != 450 {\n\tt.Fatal(got, err)\n}'),
    ],
    rust: [rs('assert!(parse("5").is_ok());'), rs('assert_eq!(parse("5"), Ok(450));')],
  }),
};
