import type { Rule } from "../../model/detector.js";
import { onVerdict } from "./each-test.js";
import { go, js, PINNED, py, rs, samples } from "./samples.js";
import { equalityFor, whatWeSaw } from "./spelling.js";

export const hollowAssertion: Rule = {
  id: "hollow-assertion",
  severity: "error",
  summary: "a test that only shows that a value is there",
  examines: "tests",
  detect: onVerdict("hollow-assertion", (test, check) => ({
    message: `${whatWeSaw(check)}, so any wrong value passes.`,
    fix:
      /^["']?function/i.test(check.expected ?? "") || test.targets.some(({ name }) => name === check.subject)
        ? `Use it, and compare the result with the value you expect: ${equalityFor(test, check, "result")}.`
        : `Compare it with the value you expect: ${equalityFor(test, check, check.reason?.is === "result-unread" ? "value" : undefined)}.`,
  })),
  page: {
    why: "Code that returns the wrong amount, the wrong user or an empty shell still returns something that is defined, truthy and of the right type.",
    firesWhen:
      "Every check only shows that a value with more content is present, truthy, of some type, or `Ok`: `toBeDefined`, `assert x`, `is not None`, `isinstance`, `is_some()`, `is_ok()`, a lone `got == nil` or `err != nil` guard. What the production function returns, declared or evident from its body, decides. It is a warning when the name or a comment claims only acceptance, not crashing, or the very presence or type that is checked, and when another test in the file wants nothing from the same function.",
    silentOn:
      "A boolean predicate or comparison. Exact negatives such as `is None`. A lookup whose key is the claim (`find`, `re.search`, `getByText`). Rejection of bad input. Success of a function whose whole result is success. A type check where choosing the type is the behaviour. Any such check beside a real one.",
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
