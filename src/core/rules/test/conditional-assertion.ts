import type { Rule } from "../../model/detector.js";
import { onVerdict } from "./each-test.js";
import { go, js, py, rs, samples } from "./samples.js";

export const conditionalAssertion: Rule = {
  id: "conditional-assertion",
  severity: "warning",
  summary: "a test that can pass without running any of its assertions",
  examines: "tests",
  detect: onVerdict("conditional-assertion", (_, check) =>
    check.inCallback
      ? {
          message: `The check on \`${check.subject}\` is in a callback, so the test also passes when the callback is never called.`,
          fix: "Record what the callback receives, and check that after the call.",
        }
      : {
          message: `The check on \`${check.subject}\` runs on one path only, so a result that takes the other path passes unchecked.`,
          fix: "Make the other path fail, or check the condition itself first.",
        },
  ),
  page: {
    why: "If the code returns nothing or stops throwing, the branch with the assertions does not run, and the test passes.",
    firesWhen:
      "Every assertion is under a condition on the result, and another path passes with no assertion. Examples are `if (r) expect(…)`, assertions only in `catch`, and `if let Ok(v)` with no `else`. The rule also fires when every assertion is in a callback, and nothing shows that the callback was called.",
    silentOn:
      "The rule does not report a loop over a literal table, Go's `if got != want`, or a condition on the platform or on the table's row. It also accepts a test with `expect.assertions(n)`, `t.plan(n)`, or a `done` that only one path reaches.",
  },
  samples: samples({
    javascript: [
      js("const cents = fare(5);\nif (cents) expect(cents).toBe(450);"),
      js("expect.assertions(1);\nconst cents = fare(5);\nif (cents) expect(cents).toBe(450);"),
    ],
    python: [py("cents = fare(5)\nif cents:\n    assert cents == 450"), py("cents = fare(5)\nassert cents == 450")],
    go: [
      go('if got, err := Parse("5"); err == nil {\n\tif got != 450 {\n\t\tt.Error(got)\n\t}\n}'),
      go('if got, err := Parse("5"); err != nil {\n\tt.Fatal(err)\n} else if got != 450 {\n\tt.Error(got)\n}'),
    ],
    rust: [
      rs('if let Ok(cents) = parse("5") {\n    assert_eq!(cents, 450);\n}'),
      rs('let cents = parse("5").unwrap();\nassert_eq!(cents, 450);'),
    ],
  }),
};
