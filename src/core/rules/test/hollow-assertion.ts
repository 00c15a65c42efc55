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
  summary: "a test that only checks that a value exists",
  examines: "tests",
  detect: onVerdict("hollow-assertion", (test, check) => ({
    message: `${whatWeSaw(check)}. ${sentenceFor(test.grounds as Grounds)}`,
    fix: fixFor(test, check),
  })),
  page: {
    why: "Code that returns the wrong amount, the wrong user or an empty object still returns a value that is defined, truthy and of the right type.",
    firesWhen:
      "The result holds data, but every assertion only shows that it exists, is truthy, has some type or is `Ok`. Examples are `toBeDefined`, `assert x`, `is not None`, `isinstance`, `is_some()`, `is_ok()`, or `got == nil` or `err != nil` with no other assertion. crucible reads what the production function returns from its declaration or its body.\n\nIt is an error when the function computed data from the test's input, or when several tests of a file make the same existence check under different names. It is a warning when the value is an import, a new object, a handle or one field of the result, and when the function may also return nothing or an error.",
    silentOn:
      "The rule does not report these assertions:\n\n- a check of a boolean function, a comparison, or a number that is only a flag;\n- an exact negative, such as `is None`, or a check that bad input is rejected;\n- a lookup where finding the key is the point (`find`, `re.search`, `getByText`);\n- a check for success, when the function returns nothing else;\n- a check for a result or for success, when another test in the file asserts that the same function can return nothing or an error;\n- a type check, when choosing the type is the behaviour under test: the function can return several types, or another test in the file expects a different one;\n- any weak assertion in a test that also has a real one.",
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
